"""One search: its limit, its result, who can do it, and how to stop it or wait for it."""

from __future__ import annotations

import contextlib
import functools
import math
from _thread import RLock  # `threading` would slow the import
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Protocol, runtime_checkable

from pyengine._native import core
from pyengine._util.checks import require_finite, require_int, require_type
from pyengine.board import Board, Color, Move, Word, as_color
from pyengine.errors import InvalidValueError

MATE = 30_000
"""A win in n plies has the value `MATE - n`."""
POINTS_PER_LOGIT = core.POINTS_PER_LOGIT
"""The points of score for which the odds of a win grow e times."""
_LONGEST_MATE = 2_000
POLL_SECONDS = 0.02
"""No wait is longer, since Python handles Ctrl-C only between waits."""


@functools.total_ordering
@dataclass(frozen=True, eq=False)
class Score:
    """How good a position is for `color`. A search gives it for the side to move.

    `value` is in points: 0 is even, and +200 is about a 73% chance to win. A forced win, or mate,
    is near +30,000, and a forced loss near -30,000. Scores compare by `value`, with each other and
    with plain numbers; to compare the two sides' scores, first turn one with `pov`.

    >>> score = Score(200, Color.WHITE)
    >>> round(score.win_probability, 2), score.pov(Color.BLACK).value
    (0.73, -200)
    >>> print(Score.mate(3))
    win in 3
    """

    __module__ = "pyengine"

    value: int
    color: Color = Color.BLACK
    _draw: int | None = field(default=None, repr=False)  # the network's logit, in points

    @staticmethod
    def mate(plies: int, color: Color = Color.BLACK) -> Score:
        """A forced win for `color` in that many plies, or a forced loss if `plies` is negative."""
        return Score((MATE if plies > 0 else -MATE) - plies, color)

    @property
    def mate_plies(self) -> int | None:
        """Both sides' moves to the end of a forced win, or None if no forced result is known.

        3: the side to move wins with its second move. -2: it loses to the opponent's next one.
        The result is certain, but a shorter win may exist.
        """
        if abs(self.value) < MATE - _LONGEST_MATE:
            return None
        return (MATE if self.value > 0 else -MATE) - self.value

    @property
    def win_probability(self) -> float:
        """The chance that `color` wins, from 0 to 1, with a draw counted as half a win."""
        return core.win_probability(self.value)

    @property
    def draw_probability(self) -> float | None:
        """The chance of a draw, from 0 to 1. None if the evaluation knows nothing of draws, as the
        pattern tables do not. `color` wins outright with `win_probability` less half of this."""
        return core.draw_probability(self.value, self._draw)

    def pov(self, color: Color) -> Score:
        """The score from the point of view of `color`: +50 for Black is -50 for White."""
        return self if as_color("color", color) == self.color else -self

    def __neg__(self) -> Score:
        return Score(-self.value, self.color.opponent, self._draw)

    def __int__(self) -> int:
        return self.value

    def __hash__(self) -> int:
        return hash(self.value)

    def __eq__(self, other: object) -> bool:
        return self.value == (other.value if isinstance(other, Score) else other)

    def __lt__(self, other: Score | float) -> bool:
        return self.value < (other.value if isinstance(other, Score) else other)

    def __str__(self) -> str:
        if (plies := self.mate_plies) is None:
            return f"{self.value:+d}"
        return f"{'win' if plies > 0 else 'loss'} in {abs(plies)}"


class StoppedBy(Word):
    """What ended a search."""

    __module__ = "pyengine"

    DEPTH = "depth"
    TIME = "time"
    NODES = "nodes"
    STOP = "stop"
    MATE = "mate"
    """A win or a loss was found, and searching on found nothing better."""
    FORCED = "forced"
    """There was only one move to play."""
    EXHAUSTED = "exhausted"
    """Every line was followed to the end of the game, or to the greatest depth."""
    MEMORY = "memory"
    """A proof outgrew the room that `hash_mb` gives it."""
    PROOF = "proof"
    """There was no search: the move is from a proof in the engine's book, so the game is won."""


@dataclass(frozen=True)
class Line:
    """One line of a MultiPV search: a move, its score, and its principal variation (PV).

    `pv` is the play that the search expects, and starts with `move`. `score` is for the side that
    makes the move, and is exact at its depth, not an alpha-beta bound.
    """

    __module__ = "pyengine"

    move: Move
    score: Score
    pv: list[Move]


@dataclass(frozen=True)
class Result:
    """What a search found. A player of your own need give only the move: `Result(move)`."""

    __module__ = "pyengine"

    move: Move
    """The best move, or the one that a lower level chose."""
    score: Score = field(default=Score(0))
    """For the side to move."""
    pv: list[Move] = field(default_factory=list)
    """The principal variation: `move`, and then the play that the search expects."""
    depth: int = 0
    """The depth reached, in plies. Forcing lines are searched further, and dull ones less far."""
    nodes: int = 0
    """The positions visited: one for each move that the search tried."""
    time: float = 0.0
    """The seconds taken."""
    stopped_by: StoppedBy | None = None
    """What ended the search. None while it goes on, or if the player does not say."""
    lines: list[Line] = field(default_factory=list)
    """The `multipv` best moves, each with its score and PV, best first."""
    evaluations: int = 0
    """How many of the nodes needed a static evaluation."""

    def __post_init__(self) -> None:
        if not self.pv:
            object.__setattr__(self, "pv", [self.move])
        if not self.lines:
            object.__setattr__(self, "lines", [Line(self.move, self.score, self.pv)])

    @property
    def nodes_per_second(self) -> float:
        return self.nodes / self.time if self.time > 0 else 0.0


Progress = Callable[[Result], object]
"""Is shown a search's Result at each depth, and the final one last."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Limit:
    """When a search must end. Give any of the fields: the first one reached ends it.

    `Limit(time=0.5)` is half a second for this move. With `Limit(clock=60, increment=1)`, the
    engine decides how much of its minute to spend.
    """

    __module__ = "pyengine"

    time: float | None = None
    """The most seconds to spend on this move."""
    depth: int | None = None
    """The last depth to search, in plies. A ply is one side's move."""
    nodes: int | None = None
    """The most positions to visit. Unlike a time, it gives the same search on every machine."""
    clock: float | None = None
    """The seconds that the side to move has left for the game. At zero it still gets a move."""
    increment: float = 0.0
    """The seconds added to `clock` after each move."""

    def __post_init__(self) -> None:
        for name in ("depth", "nodes"):
            if (count := getattr(self, name)) is not None:
                object.__setattr__(self, name, require_int(name, count, 1))
        for name in ("time", "clock"):
            if (seconds := getattr(self, name)) is not None:
                object.__setattr__(self, name, require_finite(name, seconds))
        increment = 0.0 if self.increment is None else require_finite("increment", self.increment)
        object.__setattr__(self, "increment", increment)
        if self.time is not None and self.time <= 0:
            raise InvalidValueError(f"time must be above zero, not {self.time:g}")
        if increment < 0:
            raise InvalidValueError(f"increment must not be negative, not {increment:g}")
        if increment and self.clock is None:
            raise InvalidValueError("an increment needs a clock")

    @property
    def is_empty(self) -> bool:
        """Does nothing limit the search?"""
        return (self.time, self.depth, self.nodes, self.clock) == (None, None, None, None)

    def __repr__(self) -> str:
        given = (field.name for field in fields(self) if getattr(self, field.name) != field.default)
        return f"Limit({', '.join(f'{name}={getattr(self, name)!r}' for name in given)})"


def require_limit(limit: Limit) -> None:
    """Refuse what is not a Limit, or would never end a search."""
    require_type("limit", limit, Limit)
    if limit.is_empty:
        raise InvalidValueError("the limit is empty: give a time, depth, nodes or clock")


def seconds_for(limit: Limit, moves: int) -> float:
    """What a search outside the core may spend, if the clock must last for that many more."""
    if limit.clock is None:
        return limit.time or math.inf
    return min(limit.time or math.inf, limit.clock / moves + limit.increment, limit.clock / 2)


@runtime_checkable
class Player(Protocol):
    """Anything that can choose a move. It must leave the board as it was."""

    def play(self, board: Board, limit: Limit) -> Result: ...


class StopToken:
    """A request to stop that cannot be lost, even if it comes before the work has begun.

    The worker plays inside `with token.stops(player)`, and any thread may call `token.set()`.
    """

    def __init__(self) -> None:
        self._lock = RLock()
        self._actions: list[Callable[[], object]] = []
        self._is_set = False

    def set(self) -> None:
        """Ask for the stop, and return without waiting for it."""
        with self._lock:
            self._is_set = True
            while self._actions:
                self._actions.pop(0)()

    def is_set(self) -> bool:
        return self._is_set

    @contextlib.contextmanager
    def calling(self, action: Callable[[], object]) -> Iterator[None]:
        """Inside this block `set()` calls `action`, as does a `set()` that has already come."""
        try:
            with self._lock:
                self._actions.append(action)
                if self._is_set:
                    self.set()
            yield
        finally:
            with self._lock:
                if action in self._actions:
                    self._actions.remove(action)

    @contextlib.contextmanager
    def stops(self, player: object) -> Iterator[None]:
        """Once the token is set, each of the player's searches in this block ends at once.

        That takes a `stopping` method, as an Engine has. With only a `stop`, the search that is
        running ends; a player with neither plays on.
        """

        def stop() -> None:
            if hasattr(player, "stopping"):
                held.enter_context(player.stopping())
            elif hasattr(player, "stop"):
                player.stop()

        with contextlib.ExitStack() as held, self.calling(stop):
            yield


def wait_for_task(task: core.Task) -> None:
    """Wait for a native task. If the wait is interrupted, the task ends with it."""
    try:
        while not task.wait(POLL_SECONDS):
            pass
    except BaseException:
        stop_task(task)
        raise


def stop_task(task: core.Task) -> None:
    """Stop a native task, and return once it has ended."""
    task.stop()
    while not task.wait(POLL_SECONDS):
        pass


class NativeSearch:
    """A search in the core, whose reports are read as Results, through one of the board's
    symmetries if `mirror` is given."""

    def __init__(self, task: core.Search, board: Board, mirror: Sequence[int] | None) -> None:
        self.task = task
        self._points, self._turn = board._points, board.turn
        self._mirror = mirror or range(len(self._points))

    def result(self, progress: Progress | None = None) -> Result:
        """Wait for the end. If the wait is interrupted, or `progress` raises, the search ends."""
        if progress is None:
            wait_for_task(self.task)
            return self.answer()
        try:
            has_ended = False
            while not has_ended:
                self.task.wait_for_report(POLL_SECONDS)
                has_ended = self.task.done()
                for depth in self.depths():
                    progress(depth)
        except BaseException:
            stop_task(self.task)
            raise
        progress(answer := self.answer())
        return answer

    def answer(self) -> Result:
        """The final Result, once the search has ended."""
        return self._read(self.task.result())

    def depths(self) -> list[Result]:
        """The Results that have come since the last call, but for the final one."""
        return [self._read(report) for report in self.task.take_reports() if report[-1] is None]

    def _read(self, report: core.Report) -> Result:
        found, draw, depth, nodes, evaluations, seconds, reason = report
        lines = []
        for value, indices in found:
            pv = [self._points[self._mirror[index]] for index in indices]
            lines.append(Line(pv[0], Score(value, self._turn, draw), pv))
        best = lines[0]
        stopped_by = None if reason is None else StoppedBy(reason)
        return Result(
            best.move, best.score, best.pv, depth, nodes, seconds, stopped_by, lines, evaluations
        )
