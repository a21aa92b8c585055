"""The two players: one that follows three rules, and minimax with its options and its limit.

This file is never compiled: Python notices Ctrl-C, and lets other threads run, only while it
interprets something, and a search's calls to its `Budget` are its chance.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
import numbers
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from pyengine._util.checks import random_for, require_int, require_type, short_repr
from pyengine.board import Board, Move, require_unfinished
from pyengine.classic.evaluations import Evaluation, open_lines, runs
from pyengine.classic.grid import Grid
from pyengine.classic.search import Search, Variation
from pyengine.engine import Limit, Line, Result, Score, StoppedBy, seconds_for
from pyengine.errors import InvalidValueError

_DEEPEST = 200  # two frames a ply must fit on Python's stack
_GREAT_WIN = 10**12  # beyond any evaluation
_GREATEST_GUESS = 20_000  # a Score near 30,000 would mean a mate
_SMALL_TREE = 10**6
_MOST_CELLS_TO_SOLVE = 25
_DEFAULT_LIMIT = Limit(time=5)
_NODES_PER_POLL = 16
_MOVES_TO_PLAN = 20


class RulePlayer:
    """Wins if it can, else blocks, else takes the most central free cell.

    That is level 3. Level 2 never blocks, and level 1 skips every rule and plays anywhere.
    `seed` makes its choice among equal cells repeat.
    """

    __module__ = "pyengine.classic"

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


@dataclass(frozen=True)
class MinimaxResult(Result):
    """A Result with the textbook's figures. Its `nodes` count the root."""

    __module__ = "pyengine.classic"

    values: dict[Move, float] = field(default_factory=dict)
    """The moves' minimax values, best first. In a search to the end of the game a win is worth 1,
    or the number of cells plus one less its depth: on 3x3, 10 - depth. In a shallower one, it is
    worth 10**12 in place of that 1 or 10, so as to outrank any evaluation."""
    games: int = 0
    """How many of the nodes ended a game."""


class MinimaxPlayer:
    """Tries every move, every reply, and so on: `depth` plies deep, or to the end of the game.

    `evaluation(board, color)` guesses what an unfinished position is worth to `color`, the player.
    `crop_margin` leaves out the cells further than that from the stones' bounding box.
    `scoring` is "depth", which prefers the fastest win and the slowest loss, or "unit", which
    scores them +1 and -1 and stops at the first win that it finds.
    `all_scores` gets an exact score for every move, and picks at random among the best, which
    `seed` makes repeat. Without it alpha-beta prunes more, and the first best move is played.
    """

    __module__ = "pyengine.classic"

    def __init__(
        self,
        depth: int | None = None,
        alpha_beta: bool = True,
        evaluation: Callable[..., float] = open_lines,
        crop_margin: int | None = None,
        seed: int | None = None,
        *,
        scoring: str = "depth",
        all_scores: bool = True,
    ) -> None:
        for name, switch in (("alpha_beta", alpha_beta), ("all_scores", all_scores)):
            if not isinstance(switch, bool):
                raise TypeError(f"{name} must be True or False, not {short_repr(switch)}")
        if not callable(evaluation):
            raise TypeError(f"evaluation must be a function, not {short_repr(evaluation)}")
        if scoring not in ("depth", "unit"):
            raise InvalidValueError(f"scoring must be 'depth' or 'unit', not {short_repr(scoring)}")
        self.depth = None if depth is None else require_int("depth", depth, 1, _DEEPEST)
        self.alpha_beta = alpha_beta
        self.evaluation = evaluation
        self.crop_margin = (
            None if crop_margin is None else require_int("crop_margin", crop_margin, 1, 32)
        )
        self.scoring = scoring
        self.all_scores = all_scores
        self._random = random_for(seed)
        self._budget: Budget | None = None
        self._holds: list[None] = []  # one for each `stopping` block that is open

    @classmethod
    def connect5(cls, seed: int | None = None) -> MinimaxPlayer:
        """The usual hobby Connect-5 program: two plies of `runs`, near the stones."""
        return cls(depth=2, evaluation=runs, crop_margin=2, seed=seed)

    def play(self, board: Board, limit: Limit | None = None) -> MinimaxResult:
        """Choose a move. If the limit comes first, the deepest finished search chooses, and if
        none finished, the rules of `RulePlayer` do.

        A search to the end of a game with more than 25 empty cells would never finish. With no
        depth and no limit, such a search gets 5 seconds, and its `stopped_by` says "time".
        """
        limit = Limit() if limit is None else limit
        require_type("limit", limit, Limit)
        require_unfinished(board)
        grid = Grid(board)
        empties = grid.empties
        if self.depth is None and limit.is_empty and empties > _MOST_CELLS_TO_SOLVE:
            limit = _DEFAULT_LIMIT
        budget = self._budget = Budget(limit)
        if self._holds:
            self.stop()
        goal = min(self.depth or _DEEPEST, limit.depth or _DEEPEST, empties)
        stopped_by = None
        found: list[tuple[float, Variation]] = []
        reached = games = evaluations = 0
        for depth, share in _plan(goal, empties, budget):
            budget.share = share
            search = self._search(board, depth, budget)
            try:
                found = search.every_move() if self.all_scores else search.best_move()
                reached, stopped_by = depth, _verdict(found, depth, goal, empties)
            except OutOfBudgetError as error:
                stopped_by = error.reason
            budget.nodes_spent += search.nodes
            games += search.games
            evaluations += search.evaluations
            if stopped_by and (reached == depth or share == 1 or budget.is_spent):
                break
        ranked = sorted(found, key=lambda line: (-line[0], self._random.random()))
        lines = [self._line(board, grid, reached, value, cells) for value, cells in ranked]
        best = lines[0] if lines else RulePlayer(seed=self._random.getrandbits(32)).play(board)
        return MinimaxResult(
            best.move,
            best.score,
            best.pv,
            reached,
            budget.nodes_spent,
            budget.elapsed,
            stopped_by,
            lines,
            evaluations,
            {grid.move(cells[0]): value + 0.0 for value, cells in ranked},
            games,
        )

    def stop(self) -> None:
        """End the running search, from another thread, as if its limit had come."""
        if self._budget is not None:
            self._budget.stopped = True

    @contextlib.contextmanager
    def stopping(self) -> Iterator[None]:
        """As `Engine.stopping`: inside this block, even a search that has yet to begin is ended."""
        self._holds.append(None)
        try:
            self.stop()
            yield
        finally:
            self._holds.pop()

    def _win(self, board: Board, grid: Grid, depth: int) -> int:
        if depth < grid.empties:
            return _GREAT_WIN
        return 1 if self.scoring == "unit" else board.width * board.height + 1

    def _search(self, board: Board, depth: int, budget: Budget) -> Search:
        grid = Grid(board, budget.check_time)
        if isinstance(self.evaluation, Evaluation):
            evaluate = functools.partial(self.evaluation.on_grid, grid, grid.turn)
        else:
            evaluate = functools.partial(self._ask_user, board, grid, len(grid.stones), budget)
        win, delay = self._win(board, grid, depth), int(self.scoring == "depth")
        return Search(
            grid, depth, self.alpha_beta, self.crop_margin, win, delay, evaluate, budget.poll
        )

    def _ask_user(self, root: Board, grid: Grid, first: int, budget: Budget) -> float:
        """The user's own evaluation gets a real Board, which it may keep or change."""
        budget.check_time()
        board = root.copy()
        for cell in grid.stones[first:]:
            board.push(grid.move(cell))
        value = self.evaluation(board, root.turn)
        if not isinstance(value, numbers.Real) or value != value:
            raise InvalidValueError(f"the evaluation must return a number, not {short_repr(value)}")
        return float(min(max(value, -_GREAT_WIN), _GREAT_WIN))

    def _line(self, board: Board, grid: Grid, depth: int, value: float, cells: Variation) -> Line:
        win = self._win(board, grid, depth)
        if abs(value) <= (win / 2 if win == _GREAT_WIN else 0):
            score = Score(round(min(max(value, -_GREATEST_GUESS), _GREATEST_GUESS)), board.turn)
        else:
            # Unit scores know no distance: only that the winner's last move in reach will do.
            latest = depth - (depth + (value > 0)) % 2
            plies = latest if self.scoring == "unit" else round(win - abs(value))
            score = Score.mate(plies if value > 0 else -plies, board.turn)
        pv = [grid.move(cell) for cell in cells]
        return Line(pv[0], score, pv)

    def __repr__(self) -> str:
        return f"<MinimaxPlayer depth={self.depth} crop_margin={self.crop_margin}>"


def _plan(goal: int, empties: int, budget: Budget) -> list[tuple[int, float]]:
    """The depths to search, each with the share of the budget that may be gone when it ends.

    Under a limit, go a ply deeper each time, so as always to have an answer. A small tree will
    most likely fit, so try it whole first: then no node is counted twice.
    """
    if budget.is_endless:
        return [(goal, 1)]
    deepening = [(depth, 1.0) for depth in range(1, goal + 1)]
    return [(goal, 0.95), *deepening] if math.perm(empties, goal) <= _SMALL_TREE else deepening


def _verdict(
    found: list[tuple[float, Variation]], depth: int, goal: int, empties: int
) -> StoppedBy | None:
    """Why to search no deeper than this, if there is a reason."""
    if depth == goal:
        return StoppedBy.EXHAUSTED if goal == empties else StoppedBy.DEPTH
    return StoppedBy.MATE if abs(max(found)[0]) > _GREAT_WIN / 2 else None


class OutOfBudgetError(Exception):
    """Unwinds a search."""

    def __init__(self, reason: StoppedBy) -> None:
        self.reason = reason


class Budget:
    """The time and nodes for one move, which may take several searches."""

    def __init__(self, limit: Limit) -> None:
        self._start = time.perf_counter()
        self._nodes = min(limit.nodes, 2**62) if limit.nodes else math.inf
        self._seconds = seconds_for(limit, _MOVES_TO_PLAN)
        self.nodes_spent = 0
        """By the searches that have ended."""
        self.share = 1.0
        """How much of the budget may be used for now."""
        self.stopped = False

    @property
    def is_endless(self) -> bool:
        return self._nodes == self._seconds == math.inf

    @property
    def is_spent(self) -> bool:
        return self.stopped or self.nodes_spent >= self._nodes or self.elapsed >= self._seconds

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._start

    def check_time(self) -> None:
        if self.stopped:
            raise OutOfBudgetError(StoppedBy.STOP)
        if time.perf_counter() - self._start >= self._seconds * self.share:
            raise OutOfBudgetError(StoppedBy.TIME)

    def poll(self, nodes: int) -> int:
        """Hear a search's node count, and say at which count to ask again."""
        self.check_time()
        left = self._nodes * self.share - self.nodes_spent - nodes
        if left < 1:
            raise OutOfBudgetError(StoppedBy.NODES)
        return nodes + (_NODES_PER_POLL if left > _NODES_PER_POLL else int(left))
