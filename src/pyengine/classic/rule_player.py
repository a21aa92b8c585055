"""A player that follows three rules, and never looks ahead."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterator

from pyengine._util.checks import random_for, require_int
from pyengine.board import Board, require_unfinished
from pyengine.classic.grid import Grid
from pyengine.engine import Limit, Result, Score


class RulePlayer:
    """Wins if it can, else blocks, else takes the most central free cell.

    That is level 3. Level 2 never blocks, and level 1 skips every rule and plays anywhere.
    `seed` makes its choice among equal cells repeat.
    """

    def __init__(self, level: int = 3, seed: int | None = None) -> None:
        self.level = require_int("level", level, 1, 3)
        self._random = random_for(seed)

    def play(self, board: Board, limit: Limit | None = None) -> Result:
        """Choose a move. That takes no search, so `limit` is not needed."""
        start = time.perf_counter()
        require_unfinished(board)
        grid = Grid(board)
        cell = self._random.choice(self._candidates(grid, board))
        score = Score.mate(1, board.turn) if grid.wins(cell, grid.turn) else Score(0, board.turn)
        return Result(grid.move(cell), score, time=time.perf_counter() - start)

    def _candidates(self, grid: Grid, board: Board) -> list[int]:
        """The legal cells of the first rule that has any. Only those are tested for fouls."""
        for cells in self._by_rule(grid, board):
            if legal := [cell for cell in cells if board.is_legal(grid.move(cell))]:
                return legal
        raise AssertionError("a game that is not over has a legal move")

    def _by_rule(self, grid: Grid, board: Board) -> Iterator[list[int]]:
        free = [cell for cell, stone in enumerate(grid.cells) if not stone]
        if self.level == 1:
            yield free
        yield [cell for cell in free if grid.wins(cell, grid.turn)]
        if self.level == 3:
            yield [cell for cell in free if grid.wins(cell, 3 - grid.turn)]

        def distance(cell: int) -> float:
            move = grid.move(cell)
            return (move.x - (board.width - 1) / 2) ** 2 + (move.y - (board.height - 1) / 2) ** 2

        for _, ring in itertools.groupby(sorted(free, key=distance), distance):
            yield list(ring)

    def __repr__(self) -> str:
        return f"RulePlayer(level={self.level})"
