"""Guesses at who stands better, for a search that stops before the end of the game."""

from __future__ import annotations

from collections.abc import Callable

from pyengine._util.checks import require_finite
from pyengine.board import Board, Color, as_color
from pyengine.classic import _uncompiled as cython
from pyengine.classic.grid import SIDES, Grid
from pyengine.errors import InvalidValueError

if cython.compiled:
    import cython  # type: ignore[no-redef, import-untyped]


class Evaluation:
    """What one side's stones are worth, less `defence` times what the other's are."""

    def __init__(self, worth: Callable[[Grid, int], float], defence: float = 1) -> None:
        if not 0 <= require_finite("defence", defence) <= 100:
            raise InvalidValueError(f"defence must be from 0 to 100, not {defence:g}")
        self.worth = worth
        self.defence = defence

    def __call__(self, board: Board, color: Color) -> float:
        """The board's value for `color`."""
        return self.on_grid(Grid(board), SIDES[as_color("color", color)])

    def on_grid(self, grid: Grid, side: int) -> float:
        return self.worth(grid, side) - self.defence * self.worth(grid, 3 - side)

    def with_defence(self, defence: float) -> Evaluation:
        """The same evaluation, with another weight on the opponent's stones."""
        return Evaluation(self.worth, defence)


def unblocked_lines(grid: Grid, side: cython.int) -> list[int]:
    """Of the lines that this side could still fill, how many hold 0, 1, 2... of its stones."""
    cells: bytearray = grid.cells
    connect: cython.int = grid.connect
    counts = [0] * (connect + 1)
    step: cython.int
    start: cython.int
    for step in grid.steps:
        for start in range(len(cells)):
            cell: cython.int = start
            length: cython.int = 0
            marks: cython.int = 0
            while length < connect and (cells[cell] == 0 or cells[cell] == side):
                marks += cells[cell] == side
                length += 1
                cell += step
            if length == connect:
                counts[marks] += 1
    return counts


def count_open_lines(grid: Grid, side: int) -> int:
    return sum(unblocked_lines(grid, side))


def weigh_lines(grid: Grid, side: int) -> int:
    total = 0
    for marks, count in enumerate(unblocked_lines(grid, side)[1:], 1):
        total += 10**marks * count
    return total


def weigh_runs(grid: Grid, side: cython.int) -> int:
    cells: bytearray = grid.cells
    steps: tuple[int, ...] = grid.steps
    connect: cython.int = grid.connect
    total: cython.longlong = 0
    first: cython.int
    step: cython.int
    for first in grid.stones:
        if cells[first] != side:
            continue
        for step in steps:
            if cells[first - step] == side:
                continue  # this run is counted from its first stone
            end: cython.int = first + step
            length: cython.int = 1
            worth: cython.longlong = 1
            while cells[end] == side:
                end += step
                length += 1
                worth *= 10 if length <= connect else 1
            open_ends: cython.int = (cells[first - step] == 0) + (cells[end] == 0)
            if length >= connect:
                total += 10 * worth if grid.wins(first, side) else 0
            elif open_ends:
                total += 10 * worth if open_ends == 2 else worth
    return total


open_lines = Evaluation(count_open_lines)
"""The lines still open to me, less those open to the opponent."""

line_counts = Evaluation(weigh_lines)
"""10, 100, 1000... for one, two, three... marks in an unblocked line."""

runs = Evaluation(weigh_runs, defence=1.5)
"""10, 100, 1000... for a run of one, two, three... that is open at both ends, a tenth of that if
one end is blocked, and nothing if both are. The opponent's runs weigh half as much again."""
