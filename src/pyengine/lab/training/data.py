"""From self-play games to samples with their targets."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import NamedTuple

from pyengine._native import core
from pyengine.board import Rule
from pyengine.engine import Score
from pyengine.errors import InvalidValueError
from pyengine.lab.journal import Place
from pyengine.lab.selfplay_store import Record, batch_places, records_in

_HELD_OUT_ONE_IN = 40
_MOST_HELD_OUT = 120  # batches, whose samples stay in memory
_CERTAIN = 0.999  # a proven result: short of 1, so that values stay finite
_NO_MOVE = -1


class Shelf(NamedTuple):
    """Where the batches of games are. The games themselves stay on disk."""

    taught: list[Place]
    held_out: list[Place]
    counts: list[int]
    """How many batches of each run these are."""
    has_renju: bool


def find_games(runs: Iterable[tuple[str | os.PathLike[str], int | None]]) -> Shelf:
    """The batches of each folder: all of them, or as many as were the first to be written."""
    taught: list[Place] = []
    held_out: list[Place] = []
    counts, rules = [], set()
    for folder, most in runs:
        places = batch_places(folder)
        kept = set(sorted(places.values())[:most])
        counts.append(len(kept))
        for number, place in places.items():
            if place in kept:
                (taught if number % _HELD_OUT_ONE_IN else held_out).append(place)
        rules |= {record.rule for place in sorted(kept)[:1] for record in place.read(records_in)}
    if not taught or not held_out:
        raise InvalidValueError("there are too few games to train on and hold some out: 50 will do")
    step = -(-len(held_out) // _MOST_HELD_OUT)
    return Shelf(taught, held_out[::step], counts, Rule.RENJU in rules)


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


def make_samples(places: Iterable[Place], foresight: float, for_network: bool) -> core.Samples:
    samples = core.Samples(for_network)
    lost = Score.mate(-1000).value  # in a lost position every move is as bad
    for place in places:
        for game in place.read(records_in):
            moves = zip(game.best, game.scores, strict=True)
            best = [_NO_MOVE if value <= lost else move for move, value in moves]
            samples.add_game(game.board()._core, game.played, best, value_targets(game, foresight))
    return samples
