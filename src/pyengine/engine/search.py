"""One search: its limit, who can do it, how to stop it, and how to wait for it."""

from __future__ import annotations

import contextlib
import math
from _thread import RLock  # `threading` would slow the import
from collections.abc import Callable, Iterator, Sequence, Sized
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from pyengine._util.checks import require_finite, require_int, require_type
from pyengine.engine.result import Line, Result, Score, StoppedBy
from pyengine.errors import InvalidValueError

if TYPE_CHECKING:
    from pyengine._native import core
    from pyengine.board import Board

Progress = Callable[[Result], object]
"""Is shown a search's Result at each depth, and the final one last."""

POLL_SECONDS = 0.02
"""No wait is longer, since Python handles Ctrl-C only between waits."""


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
        return all(value is None for value in (self.time, self.depth, self.nodes, self.clock))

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

    def result(self, progress: Progress | None = None, dropped: Sized = ()) -> Result:
        """Wait for the end. If the wait is interrupted, or `progress` raises, the search ends. So
        does a search with `progress` once anything is put in `dropped`."""
        try:
            while progress is not None:
                ended = self.task.done()
                for report in self.task.take_reports():
                    progress(self._read(report))
                if ended:
                    break
                if dropped:
                    self.task.stop()
                self.task.wait_for_report(POLL_SECONDS)
        except BaseException:
            stop_task(self.task)
            raise
        wait_for_task(self.task)
        return self._read(self.task.result())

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
