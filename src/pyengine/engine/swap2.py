"""The Swap2 opening: one player sets three stones, and the other chooses a colour or adds two.

Stones that leave the game level are found by a knock-out: many candidates get a glance, and each
round searches the best quarter of them four times as long.
"""

from __future__ import annotations

import itertools
import math
import operator
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pyengine._util.checks import require_type
from pyengine.board import Board, Color, Move
from pyengine.engine.search import (
    Limit,
    Player,
    Result,
    Score,
    StoppedBy,
    require_limit,
    seconds_for,
)
from pyengine.errors import InvalidValueError

Analyse = Callable[[Board, Limit], Result]

OFFER, COUNTER_OFFER = 3, 5
"""The stones on the board when a colour is chosen."""
STONES_TO_ADD = {0: (OFFER,), OFFER: (0, 1, 2), COUNTER_OFFER: (0, 1)}
"""For the stones on the board, how many a turn may add."""

_LEVEL = Score(0, Color.WHITE)
# What it is worth, in points, to leave a position that the opponent picked and may have studied.
_SURPRISE = 50
_MAX_CANDIDATES = 512
_GLANCE_NODES = 250
_GLANCE_SHARE = 1 / 4  # of the budget
_SURVIVORS = 4  # one in so many goes on to the next round
_FINALISTS = 3
_MEMORY = 0.3  # the weight of earlier rounds: a score that is steady is more likely to last
_MOVES_TO_PLAN = 12
_SHORTEST = 1e-5
_SPREAD = 3  # how far a random stone lies from another
_error = operator.attrgetter("error")


@dataclass(frozen=True)
class Swap2Choice:
    """What a player does at its turn in a Swap2 opening."""

    __module__ = "pyengine"

    moves: list[Move]
    """The stones to add: three on the empty board; one if it takes White; none if it takes Black;
    two if it leaves the choice to the opponent."""
    score: Score = _LEVEL
    """Of the position that was judged, for White."""
    time: float = field(default=0.0, compare=False)
    """The seconds that it took, if the player says."""

    @property
    def swap(self) -> bool:
        """It takes Black, and the opponent moves next as White."""
        return not self.moves

    @property
    def color(self) -> Color | None:
        """The colour that it takes. None if the opponent is to choose."""
        return {0: Color.BLACK, 1: Color.WHITE}.get(len(self.moves))


def stones_at_turn(board: Board) -> int:
    """0, 3 or 5. Refuses a position at which no turn of a Swap2 opening begins."""
    require_type("board", board, Board)
    if board.width * board.height - len(board.blocked) <= COUNTER_OFFER:
        raise InvalidValueError(f"Swap2 needs over {COUNTER_OFFER} points that are not blocked")
    counts = [len(board.stones(color)) for color in Color]
    if counts not in ([0, 0], [2, 1], [3, 2]) or (board.turn is Color.WHITE) != any(counts):
        raise InvalidValueError(
            "Swap2 decides on the empty board, or with White to move after 3 or 5 stones, not with"
            f" {counts[0]} black and {counts[1]} white stones and {board.turn} to move"
        )
    return sum(counts)


def choose(
    analyse: Analyse, board: Board, limit: Limit, rng: random.Random, add_two: bool = True
) -> Swap2Choice:
    """The engine's turn. The opponent will take the better side, so an offer should be level."""
    stones = stones_at_turn(board)
    require_limit(limit)
    budget = Budget(analyse, limit)
    if not stones:
        offer = balance(budget, board, random_stones(board, OFFER, rng), _LEVEL)
        assert offer is not None  # three stones end no game
        return Swap2Choice(offer.moves, offer.score)
    if stones == COUNTER_OFFER or not add_two:
        return _better_side(analyse(board, limit))
    result = budget.search(board, 1 / 2)
    advantage = abs(result.score.value)
    if advantage < _SURPRISE and not budget.is_spent:
        offer = balance(budget, board, random_stones(board, 2, rng), _LEVEL)
        if offer is not None and _SURPRISE - offer.error > advantage:
            return Swap2Choice(offer.moves, offer.score)
    return _better_side(result)


def improvise(player: Player, board: Board, limit: Limit, rng: random.Random) -> Swap2Choice:
    """The turn of a player that knows only `play`: it offers random stones, and trusts its own
    score to choose a colour."""
    if not stones_at_turn(board):
        return Swap2Choice(next(random_stones(board, OFFER, rng)))
    return _better_side(player.play(board, limit))


def _better_side(result: Result) -> Swap2Choice:
    """`result` is White's."""
    score = Score(result.score.value, Color.WHITE)
    return Swap2Choice([result.move] if score >= 0 else [], score)


class Budget:
    """One limit, shared among many searches."""

    def __init__(self, analyse: Analyse, limit: Limit) -> None:
        self._analyse = analyse
        self._deadline = time.perf_counter() + seconds_for(limit, _MOVES_TO_PLAN)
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
    """Stones to add, the position and its score, and how far that has been from the target."""

    moves: list[Move]
    after: Board
    score: Score
    error: float


def balance(
    budget: Budget, board: Board, candidates: Iterable[Sequence[Move]], target: Score
) -> Balanced | None:
    """The candidate after which the score is nearest to `target`. None if each is illegal or ends
    the game. Put the likeliest first: a short limit may not reach the others."""

    def judged(after: Board, result: Result) -> Balanced:
        score = result.score.pov(target.color)
        return Balanced(after.moves[played:], after, score, abs(score.value - target.value))

    ranked, played = [], len(board.moves)
    reserve = [(1 - _GLANCE_SHARE) * amount for amount in budget.left()]
    for moves in itertools.islice(candidates, _MAX_CANDIDATES):
        if (after := _after(board, moves)) is None:
            continue
        ranked.append(judged(after, budget.search(after, _GLANCE_SHARE, most_nodes=_GLANCE_NODES)))
        if budget.is_spent or any(a < b for a, b in zip(budget.left(), reserve, strict=True)):
            break

    sizes = _round_sizes(len(ranked))
    for rounds_left, size in zip(range(len(sizes), 0, -1), sizes, strict=True):
        ranked = sorted(ranked, key=_error)[:size]
        for place, earlier in enumerate(ranked):
            if budget.is_spent:
                return min(ranked[: place + 1], key=_error)
            share = 1 / (rounds_left * size - place)
            now = judged(earlier.after, budget.search(earlier.after, share, 2 * (rounds_left - 1)))
            ranked[place] = now._replace(error=(1 - _MEMORY) * now.error + _MEMORY * earlier.error)
    return min(ranked, key=_error, default=None)


def random_stones(board: Board, count: int, rng: random.Random) -> Iterator[list[Move]]:
    """Endless candidates of `count` empty points, near the stones or, with none, near each other.
    There must be that many empty points."""
    empty = [*board.legal_moves, *board.forbidden_moves]
    stones = board.stones(board.turn) + board.stones(board.turn.opponent)
    while True:
        centre = rng.choice(stones or empty)
        near = [p for p in empty if abs(p.x - centre.x) <= _SPREAD >= abs(p.y - centre.y)]
        yield rng.sample(near if len(near) >= count else empty, count)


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
