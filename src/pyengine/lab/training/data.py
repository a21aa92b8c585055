"""From self-play games to samples with their targets."""

from __future__ import annotations

import os
import random
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pyengine._native import core
from pyengine.board import Rule
from pyengine.engine import Params, Score, native_settings
from pyengine.errors import InvalidValueError
from pyengine.lab.selfplay import Batch, Record, stored_batches

if TYPE_CHECKING:
    from pyengine._native.weights import Weights

_HELD_OUT_ONE_IN = 40
_MOST_HELD_OUT = 120  # batches, whose samples stay in memory
_CERTAIN = 0.999  # a proven result: short of 1, so that values stay finite
_UNKNOWN = -1  # a best move or a draw
_LOST = Score.mate(-1000).value  # in a lost position every move is as bad
_ALWAYS_DRAWN_ROOM, _NEVER_DRAWN_ROOM = 125, 275
_WALK_NODES = 300
_LEVEL_SCORE = 450
_LAST_WALK_PLY = 60  # later ones would mostly be in drawn endings


class Games(NamedTuple):
    """Where the batches of games are. The games themselves stay on disk."""

    taught: list[Batch]
    held_out: list[Batch]
    counts: list[int]
    """How many batches of each run these are."""
    has_renju: bool


def find_games(runs: Iterable[tuple[str | os.PathLike[str], int | None]]) -> Games:
    """The batches of each folder: all of them, or as many as were the first to be written."""
    taught: list[Batch] = []
    held_out: list[Batch] = []
    counts, rules = [], set()
    for folder, most in runs:
        kept = sorted(sorted(stored_batches(folder), key=lambda batch: batch.line)[:most])
        counts.append(len(kept))
        for batch in kept:
            (taught if batch.number % _HELD_OUT_ONE_IN else held_out).append(batch)
        rules |= {record.rule for batch in kept[:1] for record in batch.records()}
    if not taught or not held_out:
        raise InvalidValueError("there are too few games to train on and hold some out: 50 will do")
    step = -(-len(held_out) // _MOST_HELD_OUT)
    return Games(taught, held_out[::step], counts, Rule.RENJU in rules)


def value_targets(record: Record, foresight: float) -> list[float]:
    """The mover's expected points in each position: its search's score, blended with those that
    followed (TD-lambda). A proof stands alone, and what follows a stray move does not count."""
    targets: list[float] = []
    for played, best, score in reversed(record.turns()):
        target = min(max(score.win_probability, 1 - _CERTAIN), _CERTAIN)
        if targets and played == best and score.mate_plies is None:
            target += foresight * (1 - targets[-1] - target)
        targets.append(target)
    return targets[::-1]


def draw_target(record: Record) -> float:
    """1 for a draw, and 0 for a win. Where self-play cut a long game short, it is the share of such
    games that are drawn when played out, which falls with the empty cells that were left."""
    if record.is_proved:
        return 0
    room = record.width * record.height - len(record.opening) - len(record.played)
    return float(np.interp(room, (_ALWAYS_DRAWN_ROOM, _NEVER_DRAWN_ROOM), (1, 0)))


@dataclass(frozen=True)
class Lessons:
    """How games become samples."""

    foresight: float
    for_network: bool = True
    walks: float = 0
    """The share of the games' level positions from which a walk starts: see training/walks.hpp."""
    teacher: Weights | None = None
    """Scores the walks. By default the shipped weights do."""

    def samples(self, batches: Iterable[Batch], seed: int = 0) -> core.Samples:
        samples, rng = core.Samples(self.for_network), random.Random(seed)
        walker = core.Walker(native_settings(Params(), self.teacher), _WALK_NODES)
        for batch in batches:
            for game in batch.records():
                empty = game.board([])._core
                self._add(samples, empty, game, draw_target(game))
                for ply, score in enumerate(game.scores[:_LAST_WALK_PLY]):
                    if abs(score) < _LEVEL_SCORE and rng.random() < self.walks:
                        opening = game.opening + game.played[:ply]
                        found = walker.walk(empty, opening, rng.getrandbits(63))
                        walk = Record(game.width, game.height, game.rule, opening, *found)
                        self._add(samples, empty, walk, _UNKNOWN)
        return samples

    def _add(self, samples: core.Samples, empty: core.Board, game: Record, draw: float) -> None:
        moves = zip(game.best, game.scores, strict=True)
        best = [_UNKNOWN if value <= _LOST else move for move, value in moves]
        targets = value_targets(game, self.foresight)
        samples.add_game(empty, game.opening, game.played, best, targets, draw)
