"""Splits a long proof into cases: one position for each distinct reply to the first move.

Each case is turned or reflected about the first move, so that its reply lies in one eighth of the
plane. Replies that then lie at the same offset differ only in where the board's edges are, and the
proof of one nearly serves for the others, on boards of any size.
"""

from __future__ import annotations

from dataclasses import dataclass

from pyengine.board import Board, Color, Move

Offset = tuple[int, int]
_SYMMETRIES = range(8)


@dataclass(frozen=True)
class Case:
    """A position with the winner to move, as its steps see it."""

    size: tuple[int, int]
    origin: Offset
    """The point of the first move."""
    reply: Offset
    """Counted from the origin."""

    @property
    def name(self) -> str:
        (width, height), (x, y) = self.size, self.origin
        return f"{width}x{height}-{Move(x, y)}-{Move(x + self.reply[0], y + self.reply[1])}"

    def board(self, played: Board) -> Board:
        """`played` is the whole proof's position after its first move."""
        first, (x, y) = played.peek(), self.origin
        black, white = (
            [Move(stone.x - first.x + x, stone.y - first.y + y) for stone in played.stones(color)]
            for color in (Color.BLACK, Color.WHITE)
        )
        reply = Move(x + self.reply[0], y + self.reply[1])
        return Board.setup(black, white, played.turn, self.size, played.connect, moves=[reply])


def seen_as(offset: Offset, symmetry: int) -> Offset:
    """What an offset on the board is to the steps of a case with this symmetry."""
    x = -offset[0] if symmetry & 1 else offset[0]
    y = -offset[1] if symmetry & 2 else offset[1]
    return (y, x) if symmetry & 4 else (x, y)


def offset_of(point: Move, origin: Move) -> Offset:
    return point.x - origin.x, point.y - origin.y


def cases_of(played: Board) -> dict[Move, tuple[int, Case]]:
    """The symmetry and the case of each legal reply to the last move."""
    first = played.peek()
    stones = [{offset_of(stone, first) for stone in played.stones(color)} for color in Color]
    allowed = [
        symmetry
        for symmetry in _SYMMETRIES
        if all({seen_as(stone, symmetry) for stone in side} == side for side in stones)
    ]

    def view(reply: Move, symmetry: int) -> tuple[int, Case]:
        ends = (Move(0, 0), Move(played.width - 1, played.height - 1))
        xs, ys = zip(*(seen_as(offset_of(end, first), symmetry) for end in ends), strict=True)
        size = max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
        origin = -min(xs), -min(ys)
        return symmetry, Case(size, origin, seen_as(offset_of(reply, first), symmetry))

    def rank(option: tuple[int, Case]) -> tuple[Offset, ...]:
        return option[1].reply, option[1].size, option[1].origin

    return {
        reply: max((view(reply, symmetry) for symmetry in allowed), key=rank)
        for reply in played.legal_moves
    }


def in_order(cases: set[Case]) -> list[Case]:
    """One placing of the board at a time, and the easy, far replies first."""
    return sorted(
        cases, key=lambda case: (case.size, case.origin, -distance(case.reply, (0, 0)), case.reply)
    )


def distance(one: Offset, other: Offset) -> int:
    """Squared."""
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2
