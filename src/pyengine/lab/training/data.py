"""From self-play games to samples with their targets."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyengine._native import core
from pyengine.board import Rule
from pyengine.engine import Score
from pyengine.errors import InvalidValueError
from pyengine.lab.selfplay import Record, read_records

_HELD_OUT_ONE_IN = 40
_CERTAIN = 0.999  # a proven result: short of 1, so that values stay finite
_NO_MOVE = -1


@dataclass(frozen=True, slots=True)
class Lesson:
    """One game, packed small."""

    variant: tuple[int, int, int, Rule]
    opening: list[int]
    moves: NDArray[np.int16]
    """Two rows: the moves played, and those to learn."""
    targets: NDArray[np.float32]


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


def load_lessons(
    folders: Iterable[str | os.PathLike[str]], foresight: float
) -> tuple[list[Lesson], list[Lesson]]:
    """The games to train on, and those held out. A game's moves decide which it is."""
    taught: list[Lesson] = []
    held_out: list[Lesson] = []
    for folder in folders:
        for record in read_records(folder):
            lesson = _lesson(record, foresight)
            aside = zlib.crc32(lesson.moves.tobytes()) % _HELD_OUT_ONE_IN == 0
            (held_out if aside else taught).append(lesson)
    if not taught or not held_out:
        count = len(taught) + len(held_out)
        raise InvalidValueError(f"{count} games are too few to train on and hold some out")
    return taught, held_out


def make_samples(lessons: Sequence[Lesson], for_network: bool) -> core.Samples:
    samples = core.Samples(for_network)
    for lesson in lessons:
        width = lesson.variant[0]
        board = core.Board(*lesson.variant, [], [], False)
        for index in lesson.opening:
            board.push(index % width, index // width)
        played, best = lesson.moves.tolist()
        samples.add_game(board, played, best, lesson.targets.tolist())
    return samples


def _lesson(record: Record, foresight: float) -> Lesson:
    # In a lost position every move is as bad.
    best = [
        _NO_MOVE if (Score(value).mate_plies or 0) < 0 else move
        for move, value in zip(record.best, record.scores, strict=True)
    ]
    return Lesson(
        (record.width, record.height, 5, record.rule),
        record.opening,
        np.array([record.played, best], np.int16),
        np.array(value_targets(record, foresight), np.float32),
    )
