"""Our brain's board. The protocol tells whose each stone is, and not its colour."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from pyengine._util.checks import shown
from pyengine.board import Board, Color, Move, Rule
from pyengine.errors import IllegalMoveError, InvalidMoveError
from pyengine.gomocup import wire


@dataclass(frozen=True)
class Stones:
    size: tuple[int, int]
    ours: dict[Move, bool] = field(default_factory=dict)
    """In playing order, as far as it is known."""

    def point(self, text: str) -> Move:
        if (numbers := wire.read_numbers(text, 2)) is None:
            raise InvalidMoveError(f"expected a point as x,y, not {shown(text)}")
        if not all(0 <= number < side for number, side in zip(numbers, self.size, strict=True)):
            raise IllegalMoveError(f"{shown(text)} is off the {self.size[0]}x{self.size[1]} board")
        return Move(*numbers)

    def adding(self, stones: Iterable[tuple[Move, bool]]) -> Stones:
        ours = dict(self.ours)
        for move, own in stones:
            if move in ours:
                raise IllegalMoveError(f"{wire.point_text(move)} is occupied")
            ours[move] = own
        return replace(self, ours=ours)

    def without(self, move: Move) -> Stones:
        if move not in self.ours:
            raise IllegalMoveError(f"there is no stone on {wire.point_text(move)}")
        return replace(self, ours={at: own for at, own in self.ours.items() if at != move})

    def with_last(self, *, ours: bool) -> Stones:
        """The same stones, with the sides exchanged if need be, to make the last ours or not."""
        if next(reversed(self.ours.values()), ours) == ours:
            return self
        return replace(self, ours={at: not own for at, own in self.ours.items()})

    def stone(self, row: str) -> tuple[Move, bool]:
        """Reads a line that follows BOARD."""
        if (numbers := wire.read_numbers(row, 3)) is None:
            raise InvalidMoveError(f"expected a stone as x,y,owner, not {shown(row)}")
        if numbers[2] not in (wire.OWN, wire.OPPONENT):
            why = ": continuous games are not supported" * (numbers[2] == wire.DEAD)
            raise InvalidMoveError(f"a stone's owner must be 1 or 2, not {numbers[2]}{why}")
        return self.point(row.rpartition(",")[0]), numbers[2] == wire.OWN

    def board(self, rule: Rule) -> Board:
        """The position with us to move."""
        owners = list(self.ours.values())
        if all(own == (back % 2 == 1) for back, own in enumerate(reversed(owners))):
            # The order helps the search, but may be made up, or hold a foul that was let stand.
            with contextlib.suppress(IllegalMoveError):
                return Board(list(self.ours), self.size, rule=rule)
        own, other = (
            [at for at, whose in self.ours.items() if whose is us] for us in (True, False)
        )
        we_are_black = {0: True, 1: False}.get(len(other) - len(own), owners[0])
        black, white, turn = (
            (own, other, Color.BLACK) if we_are_black else (other, own, Color.WHITE)
        )
        return Board.setup(black, white, turn, self.size, rule=rule)
