"""The two forms that a Proof's strategy takes. Each object is one place in it.

Points are board indices. Unless it says otherwise, a method's board is the one before `move`.
"""

from __future__ import annotations

from array import array
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pyengine._native import core
from pyengine.engine.certificates import blaming

if TYPE_CHECKING:
    from pyengine.board import Board

_MOVE, _PLIES, _COUNT, _REPLIES = range(4)
_NAME = "this proof"


@dataclass(frozen=True)
class Listed:
    """A strategy without zones: a flat array of steps, each named by its offset.

    A step is its move, plies and count, then a (reply, step) pair for each defence. Any other reply
    loses to a win that one look at the board shows.
    """

    steps: array[int]
    at: int
    short_wins: core.ShortWins = field(default_factory=core.ShortWins)

    @property
    def move(self) -> int:
        """-1 at the root of a loss."""
        return self.steps[self.at + _MOVE]

    @property
    def plies(self) -> int:
        return self.steps[self.at + _PLIES]

    def defences(self, board: Board) -> list[tuple[int, int]]:
        """Each with the plies that are left after it."""
        return [(reply, self.steps[at + _PLIES]) for reply, at in self._answers().items()]

    def after(self, reply: int, board: Board) -> Listed:
        """`board` is the one after the reply."""
        if (at := self._answers().get(reply)) is not None:
            return Listed(self.steps, at, self.short_wins)
        return Listed(array("i", [*self.short_wins.find(board._core), 0]), 0, self.short_wins)

    def line(self, board: Board) -> list[int]:
        board, place, start = board.copy(), self, len(board.moves)
        while True:
            if place.move >= 0:
                board.push(board.move_at(place.move))
            if board.is_game_over():
                return [board.index(move) for move in board.moves[start:]]
            reply, place = place._longest_defence(board)
            board.push(board.move_at(reply))

    def certificate(self, board: Board) -> bytes:
        with blaming(_NAME):
            return core.certify(board._core, self.steps.tolist(), self.at)

    def _longest_defence(self, played: Board) -> tuple[int, Listed]:
        def option(reply: int) -> tuple[int, Listed]:
            played.push(played.move_at(reply))
            place = self.after(reply, played)
            played.pop()
            return reply, place

        # With no defence left, block where the winner would play next.
        other = option(played.index(played.legal_moves[0]))
        ranked = [reply for reply, _ in sorted(self.defences(played), key=lambda pair: -pair[1])]
        legal = [
            [reply for reply in replies if played.is_legal(played.move_at(reply))][:1]
            for replies in (ranked, [other[1].move])
        ]
        return max([*map(option, legal[0] + legal[1]), other], key=lambda pair: pair[1].plies)

    def _answers(self) -> dict[int, int]:
        first = self.at + _REPLIES
        pairs = self.steps[first : first + 2 * self.steps[self.at + _COUNT]]
        return dict(zip(pairs[::2], pairs[1::2], strict=True))


@dataclass(frozen=True)
class Certified:
    """A strategy that is read from a certificate. It has the methods of Listed."""

    guide: core.Guide
    place: core.Place

    @staticmethod
    def start(data: bytes) -> Certified:
        """The first claim of a certificate."""
        with blaming(_NAME):
            guide = core.Guide(data, check_sum=True)
            return Certified(guide, guide.start(0))

    @property
    def move(self) -> int:
        *_, move, _ = self.place
        return move

    @property
    def plies(self) -> int:
        return self.place[-1]

    def defences(self, board: Board) -> list[tuple[int, int]]:
        with blaming(_NAME):
            return self.guide.defences(self.place, board._core)

    def after(self, reply: int, board: Board) -> Certified:
        with blaming(_NAME):
            return Certified(self.guide, self.guide.after(self.place, board._core, reply))

    def line(self, board: Board) -> list[int]:
        with blaming(_NAME):
            return self.guide.line(self.place, board._core)

    def certificate(self, board: Board) -> bytes:
        with blaming(_NAME):
            return self.guide.extract(self.place, board._core)
