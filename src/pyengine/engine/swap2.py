"""The Swap2 opening: one player sets three stones, and the other chooses a colour or adds two."""

from __future__ import annotations

import random
import time
from dataclasses import dataclass, field, replace

from pyengine._util.checks import instance
from pyengine.board import Board, Color, Move
from pyengine.engine.balance import Analyse, Budget, balance, random_stones
from pyengine.engine.limit import Limit, require_limit
from pyengine.engine.result import Player, Result, Score
from pyengine.errors import InvalidValueError

OFFER, COUNTER_OFFER = 3, 5
"""The stones on the board when a colour is chosen."""
STONES_TO_ADD = {0: (OFFER,), OFFER: (0, 1, 2), COUNTER_OFFER: (0, 1)}
"""For the stones on the board, how many a turn may add."""

_LEVEL = Score(0, Color.WHITE)
# What it is worth, in points, to leave a position that the opponent picked and may have studied.
_SURPRISE = 50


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
    instance("board", board, Board)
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
    began = time.perf_counter()
    choice = _decide(analyse, board, limit, rng, add_two)
    return replace(choice, time=time.perf_counter() - began)


def _decide(
    analyse: Analyse, board: Board, limit: Limit, rng: random.Random, add_two: bool
) -> Swap2Choice:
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
