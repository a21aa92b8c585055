"""The moves that a user of Yixin-Board has barred, to see what the engine would do without them."""

from __future__ import annotations

from collections.abc import Sequence

from pyengine.board import Board, Move
from pyengine.errors import InvalidValueError

# Black's stones and White's, whatever their order.
_Position = tuple[frozenset[Move], frozenset[Move]]


class Blocked:
    def __init__(self) -> None:
        self.moves: set[Move] = set()
        """Barred in every position."""
        self.paths: dict[_Position, set[Move]] = {}
        """Barred in one position."""

    def bar(self, path: Sequence[Move]) -> bool:
        """Bar the last move of a line from the start. True if it is the first bar there."""
        position = _position(path[:-1])
        first = position not in self.paths
        self.paths.setdefault(position, set()).update(path[-1:])
        return first

    def free(self, path: Sequence[Move]) -> None:
        self.paths.get(_position(path[:-1]), set()).difference_update(path[-1:])

    def leaves(self, board: Board) -> list[Move] | None:
        """The legal moves that are not barred, or None if that is all of them."""
        barred = self.moves | self.paths.get(_position(board.moves), set())
        if not any(map(board.is_legal, barred)):
            return None
        if not (left := [move for move in board.legal_moves if move not in barred]):
            raise InvalidValueError("every legal move is blocked")
        return left


def _position(moves: Sequence[Move]) -> _Position:
    return frozenset(moves[::2]), frozenset(moves[1::2])
