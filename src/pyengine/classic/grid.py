"""The board as a textbook keeps it: an array of cells, and a loop that counts stones in a row.

The rows lie end to end with a wall around them, so a walk in any direction stops by itself.
A blocked point is a wall too. For 3x3, with `#` for a wall:

    # # # # #      A step right is +1, and a step down is +5.
    # . X . #      The diagonals are +6 and +4.
    # . O . #
    # . . . #
    # # # # #
"""

from __future__ import annotations

from collections.abc import Callable

from pyengine._util.checks import require_type
from pyengine.board import Board, Color, Move, Rule
from pyengine.classic import _uncompiled as cython
from pyengine.classic.fouls import is_foul

if cython.compiled:
    import cython  # type: ignore[no-redef, import-untyped]

COMPILED: bool = cython.compiled
EMPTY, BLACK, WHITE, WALL = range(4)  # the other side is `3 - side`
SIDES = {Color.BLACK: BLACK, Color.WHITE: WHITE}


def _go_on() -> None:
    pass


@cython.final
@cython.cclass
class Grid:
    """A copy of a board's stones, on which moves are tried and taken back."""

    cells = cython.declare(bytearray, visibility="readonly")
    stones = cython.declare(list, visibility="readonly")  # their cells, the newest last
    steps = cython.declare(tuple, visibility="readonly")  # the four directions
    connect = cython.declare(cython.int, visibility="readonly")
    turn = cython.declare(cython.int, visibility="readonly")
    empties = cython.declare(cython.int, visibility="readonly")
    width: cython.int
    height: cython.int
    exact: tuple[bool, ...]  # by side: does a line that is too long fail to win?
    renju: cython.bint
    caro: cython.bint  # does a five fail to win if the opponent is at both its ends?
    check: Callable[[], None]  # called while fouls are judged; it raises to end a search

    def __init__(self, board: Board, check: Callable[[], None] = _go_on) -> None:
        require_type("board", board, Board)
        self.width, self.height, self.connect = board.width, board.height, board.connect
        self.steps = (1, self.width + 1, self.width + 2, self.width + 3)
        self.check = check
        self.turn = SIDES[board.turn]
        self.renju = board.rule is Rule.RENJU
        self.caro = board.rule in (Rule.CARO, Rule.CARO6)
        exact = board.rule in (Rule.STANDARD, Rule.CARO)
        self.exact = (False, exact or self.renju, exact)
        wall = bytes([WALL])
        edge, row = wall * (self.width + 2), wall + bytes(self.width) + wall
        self.cells = bytearray(edge + row * self.height + edge)
        self.stones = []
        for color, side in SIDES.items():
            for move in board.stones(color):
                self.stones.append(self.cell(move))
                self.cells[self.cell(move)] = side
        for move in board.blocked:
            self.cells[self.cell(move)] = WALL
        self.empties = self.cells.count(EMPTY)

    def cell(self, move: Move) -> int:
        return (move.y + 1) * (self.width + 2) + move.x + 1

    def move(self, cell: int) -> Move:
        y, x = divmod(cell, self.width + 2)
        return Move(x - 1, y - 1)

    def push(self, cell: cython.int) -> bool:
        """Play a move, and say whether it wins."""
        side: cython.int = self.turn
        self.cells[cell] = side
        self.stones.append(cell)
        self.turn = 3 - side
        self.empties -= 1
        return self.wins(cell, side)

    def pop(self) -> None:
        """Take the last move back."""
        cell: cython.int = self.stones.pop()
        self.cells[cell] = 0
        self.turn = 3 - self.turn
        self.empties += 1

    @cython.ccall
    def wins(self, cell: cython.int, side: cython.int) -> cython.bint:
        """Would that side's stone on this cell complete a line?"""
        step: cython.int
        for step in self.steps:
            ahead: cython.int = cell + step
            behind: cython.int = cell - step
            length: cython.int = 1
            while self.cells[ahead] == side:
                ahead += step
                length += 1
            while self.cells[behind] == side:
                behind -= step
                length += 1
            if length > self.connect and not self.exact[side]:
                return True
            if length == self.connect:
                shut_in: cython.bint = self.cells[ahead] == self.cells[behind] == 3 - side
                if not (self.caro and shut_in):
                    return True
        return False

    def moves(self, margin: int | None = None) -> list[int]:
        """The legal moves in reading order: all, or those within `margin` of the stones' box."""
        stride: cython.int = self.width + 2
        left: cython.int = 1
        top: cython.int = 1
        right: cython.int = self.width
        bottom: cython.int = self.height
        if margin is not None:
            stones = self.stones or [self.cell(Move(self.width // 2, self.height // 2))]
            columns = [stone % stride for stone in stones]
            left, right = max(left, min(columns) - margin), min(right, max(columns) + margin)
            top = max(top, min(stones) // stride - margin)
            bottom = min(bottom, max(stones) // stride + margin)
        found = []
        y: cython.int
        cell: cython.int
        for y in range(top, bottom + 1):
            for cell in range(y * stride + left, y * stride + right + 1):
                if not self.cells[cell]:
                    found.append(cell)
        if self.renju and self.turn == BLACK:
            found = [
                free for free in found if not is_foul(self.cells, self.steps, free, self.check)
            ]
        return found if found or margin is None else self.moves()
