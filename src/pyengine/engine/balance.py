"""Finds the stones that bring a position nearest to a wanted score, as opening rules need.

It is a knock-out: many candidates get a glance, and each round searches the best quarter of them
four times as long.
"""

from __future__ import annotations

import itertools
import math
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from pyengine.board import Board, Move
from pyengine.engine.limit import Limit
from pyengine.engine.result import Result, Score, StoppedBy

Analyse = Callable[[Board, Limit], Result]

_MOST_CANDIDATES = 512
_GLANCE_NODES = 250
_GLANCE_SHARE = 1 / 4  # of the budget
_SURVIVORS = 4  # one in so many goes on to the next round
_FINALISTS = 3
_MEMORY = 0.3  # the weight of earlier rounds: a score that is steady is more likely to last
_CLOCK_SHARE = 1 / 12
_SHORTEST = 1e-5
_SPREAD = 3  # how far a random stone lies from another


class Budget:
    """One limit, shared among many searches."""

    def __init__(self, analyse: Analyse, limit: Limit) -> None:
        seconds = min(
            math.inf if limit.time is None else limit.time,
            math.inf if limit.clock is None else limit.clock * _CLOCK_SHARE,
        )
        self._analyse = analyse
        self._deadline = time.perf_counter() + seconds
        self._nodes: float = limit.nodes or math.inf
        self._depth = limit.depth
        self._stopped = False

    def left(self) -> tuple[float, float]:
        """Seconds and nodes. Either may be infinite."""
        return self._deadline - time.perf_counter(), self._nodes

    @property
    def is_spent(self) -> bool:
        return self._stopped or min(self.left()) <= 0

    def search(
        self, board: Board, share: float, shallower: int = 0, most_nodes: float = math.inf
    ) -> Result:
        """Analyse with that share of what is left, and `shallower` plies under any depth limit."""
        seconds, nodes = self.left()
        nodes = min(nodes * share, most_nodes)
        limit = Limit(
            time=None if math.isinf(seconds) else max(_SHORTEST, seconds * share),
            nodes=None if math.isinf(nodes) else max(1, int(nodes)),
            depth=self._depth and max(1, self._depth - shallower),
        )
        result = self._analyse(board, limit)
        self._nodes -= result.nodes
        self._stopped |= result.stopped_by is StoppedBy.STOP
        return result


class Balanced(NamedTuple):
    """Stones to add, the score after them, and how far that has been from the target."""

    moves: list[Move]
    score: Score
    error: float


def balance(
    budget: Budget, board: Board, candidates: Iterable[Sequence[Move]], target: Score
) -> Balanced | None:
    """The candidate after which the score is nearest to `target`. None if each is illegal or ends
    the game. Put the likeliest first: a short limit may not reach the others."""

    def judged(moves: Sequence[Move], result: Result) -> Balanced:
        score = result.score.pov(target.color)
        return Balanced(list(moves), score, abs(score.value - target.value))

    field = []
    reserve = [(1 - _GLANCE_SHARE) * amount for amount in budget.left()]
    for moves in itertools.islice(candidates, _MOST_CANDIDATES):
        if (after := _after(board, moves)) is None:
            continue
        field.append(judged(moves, budget.search(after, _GLANCE_SHARE, most_nodes=_GLANCE_NODES)))
        if budget.is_spent or any(a < b for a, b in zip(budget.left(), reserve, strict=True)):
            break

    sizes = _round_sizes(len(field))
    for rounds_left, size in zip(range(len(sizes), 0, -1), sizes, strict=True):
        field = sorted(field, key=_error)[:size]
        for place, earlier in enumerate(field):
            if budget.is_spent:
                return min(field[: place + 1], key=_error)
            after = _after(board, earlier.moves)
            assert after is not None
            share = 1 / (rounds_left * size - place)
            now = judged(earlier.moves, budget.search(after, share, 2 * (rounds_left - 1)))
            field[place] = now._replace(error=(1 - _MEMORY) * now.error + _MEMORY * earlier.error)
    return min(field, key=_error, default=None)


def random_stones(board: Board, count: int, rng: random.Random) -> Iterator[list[Move]]:
    """Endless candidates of `count` empty points, near the stones or, with none, near each other.
    There must be that many empty points."""
    empty = [*board.legal_moves, *board.forbidden_moves]
    stones = board.stones(board.turn) + board.stones(board.turn.opponent)
    while True:
        centre = rng.choice(stones or empty)
        near = [p for p in empty if abs(p.x - centre.x) <= _SPREAD >= abs(p.y - centre.y)]
        yield rng.sample(near if len(near) >= count else empty, count)


def _error(candidate: Balanced) -> float:
    return candidate.error


def _round_sizes(candidates: int) -> list[int]:
    sizes = [candidates // _SURVIVORS]
    while sizes[-1] > _FINALISTS:
        sizes.append(sizes[-1] // _SURVIVORS)
    return [*sizes[:-1], min(candidates, _FINALISTS)]


def _after(board: Board, moves: Sequence[Move]) -> Board | None:
    after = board.copy()
    for move in moves:
        if not after.is_legal(move):
            return None
        after.push(move)
    return None if after.is_game_over() else after
