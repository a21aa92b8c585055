"""Handles on a search that runs in the background."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from pyengine._native import core
from pyengine._util.checks import finite
from pyengine.board import Move
from pyengine.engine.result import Line, Result, Score, StoppedBy

if TYPE_CHECKING:
    from pyengine.board import Color
    from pyengine.engine.book import Answered

_POLL_SECONDS = 0.02  # Python handles Ctrl-C between waits
_ASYNC_POLL_SECONDS = 0.002


def finish(task: core.Task | Answered) -> None:
    """Wait for a native task. If the wait is interrupted, the task ends with it."""
    try:
        while not task.wait(_POLL_SECONDS):
            pass
    except BaseException:
        halt(task)
        raise


def halt(task: core.Task | Answered) -> None:
    """Stop a native task, and return once it has ended."""
    task.stop()
    while not task.wait(_POLL_SECONDS):
        pass


class Search:
    """A running search, from `Engine.start_play`. It can be polled, waited for or awaited."""

    def __init__(self, task: core.Search | Answered, points: Sequence[Move], turn: Color) -> None:
        self._task = task
        self._points = points
        self._turn = turn

    def done(self) -> bool:
        """Is the result ready? Never blocks."""
        return self._task.done()

    def stop(self) -> None:
        """End the search now. The engine is free on return, and `result()` has its best so far."""
        halt(self._task)

    def result(self, timeout: float | None = None) -> Result:
        """Wait for the result. After `timeout` seconds, raise TimeoutError and search on."""
        if timeout is None:
            finish(self._task)
        else:
            self._wait(finite("timeout", timeout))
        return self._convert(self._task.result())

    def _wait(self, timeout: float) -> None:
        import time

        deadline = time.monotonic() + timeout
        while not self._task.wait(min(_POLL_SECONDS, max(0.0, deadline - time.monotonic()))):
            if time.monotonic() >= deadline:
                raise TimeoutError(f"the search is still running after {timeout:g} s")

    def __await__(self) -> Generator[Any, None, Result]:
        return self._awaited().__await__()

    # With these three, asyncio takes a Search for a coroutine and does not wrap it in one.
    # A wrapper that is cancelled before its first step would never tell the search.

    def send(self, value: None) -> object:
        import asyncio

        if self.done():
            raise StopIteration(self.result())
        return next(asyncio.ensure_future(asyncio.sleep(_ASYNC_POLL_SECONDS)).__await__())

    def throw(self, error: BaseException, *rest: object) -> NoReturn:
        self.stop()
        raise error

    def close(self) -> None:
        self.stop()

    async def _awaited(self) -> Result:
        import asyncio

        try:
            while not self.done():
                await asyncio.sleep(_ASYNC_POLL_SECONDS)
        finally:
            self.stop()
        return self.result()

    def _convert(self, report: core.Report) -> Result:
        found, depth, nodes, evaluations, seconds, reason = report
        lines = []
        for value, indices in found:
            pv = [self._points[index] for index in indices]
            lines.append(Line(pv[0], Score(value, self._turn), pv))
        best = lines[0]
        stopped_by = None if reason is None else StoppedBy(reason)
        return Result(
            best.move, best.score, best.pv, depth, nodes, seconds, stopped_by, lines, evaluations
        )


class Analysis(Search):
    """A running analysis, from `Engine.analysis`. `for` and `async for` give a Result per depth.

    The last Result is the final one, and the only one whose `stopped_by` is set.
    An Analysis that nothing refers to any more is stopped.
    """

    send = None  # type: ignore[assignment]  # not a coroutine: asyncio would call __next__ on it

    def __init__(self, task: core.Search | Answered, points: Sequence[Move], turn: Color) -> None:
        super().__init__(task, points, turn)
        self._unread: deque[Result] = deque()
        self._latest: Result | None = None
        self._leash = core.Leash(task) if isinstance(task, core.Task) else None

    @property
    def latest(self) -> Result | None:
        """The newest Result, or None before the first. Never blocks."""
        self._collect()
        return self._latest

    def _collect(self) -> None:
        for report in self._task.take_reports():
            self._latest = self._convert(report)
            self._unread.append(self._latest)

    def __iter__(self) -> Analysis:
        return self

    def __next__(self) -> Result:
        try:
            while True:
                ended = self._task.done()
                self._collect()
                if self._unread or ended:
                    break
                self._task.wait_for_report(_POLL_SECONDS)
        except BaseException:
            self.stop()
            raise
        if not self._unread:
            raise StopIteration
        return self._unread.popleft()

    def __enter__(self) -> Analysis:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def __aiter__(self) -> Analysis:
        return self

    async def __anext__(self) -> Result:
        import asyncio

        try:
            while not self.done():
                self._collect()
                if self._unread:
                    break
                await asyncio.sleep(_ASYNC_POLL_SECONDS)
        except BaseException:
            self.stop()
            raise
        if (result := next(self, None)) is None:
            raise StopAsyncIteration
        return result

    async def __aenter__(self) -> Analysis:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.stop()
