"""The Swap2 opening: one player sets three stones, and the other chooses a colour or adds two."""

from __future__ import annotations

import dataclasses
import random
from collections.abc import Callable
from dataclasses import dataclass

from pyengine._util.checks import instance
from pyengine.board import Board, Color, Move
from pyengine.engine.limit import Limit, require_limit
from pyengine.engine.result import Result, Score, StoppedBy
from pyengine.errors import InvalidValueError

Analyse = Callable[[Board, Limit], Result]

_ROUNDS = (64, 16, 4, 2)  # how many openings each round of the search for a fair one looks at
_SPREAD = 3
_CLOCK_SHARE = 1 / 12


@dataclass(frozen=True)
class Swap2Choice:
    """What the engine does at its turn in a Swap2 opening."""

    moves: list[Move]
    """The stones to add: three on the empty board, one if it takes White, none if it swaps."""
    score: Score
    """Of the position that was judged, for White."""

    @property
    def swap(self) -> bool:
        """It takes Black, and the opponent moves next as White."""
        return not self.moves


def choose(analyse: Analyse, board: Board, limit: Limit, rng: random.Random) -> Swap2Choice:
    instance("board", board, Board)
    require_limit(limit)
    counts = [len(board.stones(color)) for color in Color]
    if counts not in ([0, 0], [2, 1], [3, 2]) or (board.turn is Color.WHITE) != any(counts):
        raise InvalidValueError(
            "Swap2 decides on the empty board, or with White to move after 3 or 5 stones, not with"
            f" {counts[0]} black and {counts[1]} white stones and {board.turn} to move"
        )
    if not any(counts):
        return _propose(analyse, board, limit, rng)
    result = analyse(board, limit)
    return Swap2Choice([result.move] if result.score >= 0 else [], result.score)


def _propose(analyse: Analyse, empty: Board, limit: Limit, rng: random.Random) -> Swap2Choice:
    """The opponent will take the better side, so the best opening is the most even one."""
    choices = [Swap2Choice(_cluster(empty, rng), Score(0, Color.WHITE)) for _ in range(_ROUNDS[0])]
    for count in _ROUNDS:
        share = _share(limit, 1 / (count * (len(_ROUNDS) + 1)))
        judged = []
        for choice in choices[:count]:
            board = empty.copy()
            for move in choice.moves:
                board.push(move)
            result = analyse(board, share)
            judged.append(Swap2Choice(choice.moves, result.score))
            if result.stopped_by is StoppedBy.STOP:
                return min(judged, key=_bias)
        choices = sorted(judged, key=_bias)
    return choices[0]


def _bias(choice: Swap2Choice) -> int:
    return abs(choice.score.value)


def _cluster(empty: Board, rng: random.Random) -> list[Move]:
    points = list(empty.legal_moves)
    first = rng.choice(points)
    near = [p for p in points if 0 < max(abs(p.x - first.x), abs(p.y - first.y)) <= _SPREAD]
    return [first, *rng.sample(near, 2)]


def _share(limit: Limit, share: float) -> Limit:
    seconds = [] if limit.time is None else [limit.time]
    seconds += [] if limit.clock is None else [max(limit.clock, 0.001) * _CLOCK_SHARE]
    return dataclasses.replace(
        limit,
        time=share * min(seconds) if seconds else None,
        nodes=limit.nodes and max(1, int(limit.nodes * share)),
        clock=None,
        increment=0.0,
    )
