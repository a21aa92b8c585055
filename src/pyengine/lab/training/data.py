"""From self-play games to samples with their targets."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import NamedTuple

from pyengine._native import core
from pyengine.board import Rule
from pyengine.engine import Score
from pyengine.errors import InvalidValueError
from pyengine.lab.selfplay import Batch, Record, stored_batches

_HELD_OUT_ONE_IN = 40
_MOST_HELD_OUT = 120  # batches, whose samples stay in memory
_CERTAIN = 0.999  # a proven result: short of 1, so that values stay finite
_NO_MOVE = -1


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
    for played, best, value in zip(
        record.played[::-1], record.best[::-1], record.scores[::-1], strict=True
    ):
        score = Score(value)
        target = min(max(score.win_probability, 1 - _CERTAIN), _CERTAIN)
        if targets and played == best and score.mate_plies is None:
            target += foresight * (1 - targets[-1] - target)
        targets.append(target)
    return targets[::-1]


def make_samples(batches: Iterable[Batch], foresight: float, for_network: bool) -> core.Samples:
    samples = core.Samples(for_network)
    lost = Score.mate(-1000).value  # in a lost position every move is as bad
    for batch in batches:
        for game in batch.records():
            moves = zip(game.best, game.scores, strict=True)
            best = [_NO_MOVE if value <= lost else move for move, value in moves]
            samples.add_game(game.board()._core, game.played, best, value_targets(game, foresight))
    return samples
