"""The handle on work that runs in the background, for threads and for asyncio alike."""

from __future__ import annotations

import _thread
import contextlib
import math
import operator
import os
import time
from collections.abc import Callable, Generator, Iterator
from concurrent import futures
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from pyengine._util.checks import require_finite
from pyengine.engine.search import POLL_SECONDS, NativeSearch, Result, StopToken, stop_task
from pyengine.errors import EngineClosedError

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from threading import Condition

_T = TypeVar("_T")


class Job(futures.Future[_T]):
    """An answer to come. Await it, or block on `result()`. Its methods suit any thread.

    It is a `concurrent.futures.Future` that can also be stopped or cancelled while it runs.
    Cancelling the task that awaits it cancels the job, and so does Ctrl-C in `result()`.
    """

    def __init__(self, queued: bool = True) -> None:
        super().__init__()
        self._token = StopToken()
        self._process = os.getpid()
        self._loop: AbstractEventLoop | None = None  # the one that awaits it
        self._start: futures.Future[None] | None = None  # is there only while the job is queued
        if queued:
            self._start = futures.Future()
            self._start.set_running_or_notify_cancel()  # so that no waiter can cancel it
            self.add_done_callback(_on_end)

    def running(self) -> bool:
        return self._start is None and not self.done()

    def stop(self) -> None:
        """Ask for the best answer so far, as soon as there is one. Never blocks."""
        self._token.set()

    def cancel(self) -> bool:
        """Leave the queue, or end the search and drop its answer. False if the job has ended."""
        return not self.done() and super().cancel()

    def result(self, timeout: float | None = None) -> _T:
        """Wait for the answer. After `timeout` seconds, raise TimeoutError; the job goes on."""
        self._block(self._wait, timeout)
        return super().result()

    def exception(self, timeout: float | None = None) -> BaseException | None:
        """Wait as `result` does, and return what the job raised, or None."""
        self._block(self._wait, timeout)
        return super().exception()

    async def started(self) -> None:
        """Wait until it has left the queue. `asyncio.wait_for` on this bounds the time queued."""
        import asyncio

        self._require_own_process()
        try:
            await (asyncio.wrap_future(start) if (start := self._start) else asyncio.sleep(0))
        except BaseException:
            self.cancel()
            raise

    def __await__(self) -> Generator[Any, None, _T]:
        import asyncio

        self._require_own_process()
        self._loop = asyncio.get_running_loop()
        return asyncio.wrap_future(self).__await__()

    # With these three, asyncio takes a Job for a coroutine, and does not wrap it in one. A wrapper
    # that is cancelled before its first step would never tell the job.

    def send(self, value: None) -> object:
        if self.done() and not self.cancelled():
            raise StopIteration(self.result())
        return next(self.__await__())

    def throw(self, error: BaseException, *rest: object) -> NoReturn:
        self.cancel()
        raise error

    def close(self) -> None:
        self.cancel()

    def _wait(self, seconds: float) -> bool:
        """Has it ended within that time?"""
        with contextlib.suppress(futures.TimeoutError):
            super().exception(seconds)
            return True
        return False

    def _block(self, wait: Callable[[float], bool], timeout: float | None = None) -> None:
        """Until `wait(seconds)` is true, in slices short enough for Ctrl-C on every system."""
        seconds = math.inf if timeout is None else max(0.0, require_finite("timeout", timeout))
        left, deadline = seconds, time.monotonic() + seconds
        try:
            while not wait(min(left, POLL_SECONDS)):
                if (left := deadline - time.monotonic()) <= 0 or os.getpid() != self._process:
                    break
            else:
                return
        except BaseException:
            self.cancel()
            raise
        self._require_own_process()
        raise TimeoutError(f"the job has not ended after {seconds:g} s")

    def _require_own_process(self) -> None:
        if os.getpid() != self._process and not super().done():
            raise EngineClosedError("this job stayed behind in the parent process")

    def _leave_queue(self) -> None:
        start, self._start = self._start, None
        if start is not None:
            with contextlib.suppress(futures.InvalidStateError):
                start.set_result(None)

    def _run(self, work: Callable[[], _T], caught: type[BaseException] = Exception) -> None:
        """Do the work on this thread, and give its answer unless the job has ended meanwhile.
        By default Ctrl-C is not caught, since it is meant for the caller."""
        try:
            self.set_result(work())
        except caught as error:  # a job that has ended takes neither answer nor error
            self._fail(error)

    def _fail(self, error: BaseException) -> None:
        with contextlib.suppress(futures.InvalidStateError):
            self.set_exception(error)
            self._token.set()


def _on_end(job: Any) -> None:
    job._leave_queue()
    if job.cancelled():
        job.set_running_or_notify_cancel()  # tells `futures.wait` and `as_completed`
        job._token.set()


class Search(Job[Result]):
    """The Job of an engine's own search, from `Engine.start_play`. It always has an answer.

    Its own methods ask the core. A thread passes the answer to the Future only if something waits
    on that, as `await` and `futures.wait` do, since a thread costs more than a short search.
    """

    def __init__(self, found: NativeSearch | Result) -> None:
        super().__init__(queued=False)
        self._found, self._is_watched = found, False

    def done(self) -> bool:
        return isinstance(self._found, Result) or self._found.task.done()

    def result(self, timeout: float | None = None) -> Result:
        if isinstance(found := self._found, NativeSearch):
            self._block(found.task.wait, timeout)
            found = self._found = found.answer()
        return found

    def stop(self) -> None:
        """End the search now. The engine is free on return, and `result()` has its best so far."""
        if isinstance(found := self._found, NativeSearch):
            stop_task(found.task)

    def cancel(self) -> bool:
        """As `stop`. It returns False, since the answer is kept."""
        self.stop()
        return False

    @property
    def _condition(self) -> Condition:
        """A Future's lock, which is taken before any look at its state."""
        if not self._is_watched:
            try:
                self._is_watched = True
                if self.done():
                    self._run(self.result)
                else:  # not threading.Thread, whose start waits in a way that Ctrl-C can break
                    _thread.start_new_thread(self._run, (self.result,))
            except BaseException:
                self._is_watched = False
                raise
        return self._lock

    @_condition.setter
    def _condition(self, lock: Condition) -> None:
        self._lock = lock


class Analysis:
    """A running analysis, from an engine or a pool. `for` and `async for` give a Result per depth.

    The last Result is the final one, and the only one whose `stopped_by` is set.
    Leaving its `with` or `async with` block, or dropping it, frees the engine.
    """

    # Dropping it calls `_on_drop` with no Python code between, which could swallow a Ctrl-C.
    __del__ = property(operator.attrgetter("_on_drop"))
    _on_drop: Callable[[], object] = object

    def __init__(self, job: Job[Result]) -> None:
        self.job = job
        """Has the final Result, `cancel()` and `started()`."""
        self._search: NativeSearch | None = None
        self._unread: list[Result] = []
        self._is_read = False

    def done(self) -> bool:
        """Has it ended? Never blocks."""
        return self.job.done()

    def stop(self) -> None:
        """End the search, and keep its best so far."""
        self.job.stop()

    def result(self, timeout: float | None = None) -> Result:
        """Wait for the final Result. After `timeout` seconds, raise TimeoutError and search on."""
        return self.job.result(timeout)

    def __await__(self) -> Generator[Any, None, Result]:
        return (yield from self.job.__await__())  # a generator, to keep `self` from being dropped

    def __iter__(self) -> Iterator[Result]:
        return self

    def __next__(self) -> Result:
        if self._is_read:
            raise StopIteration
        self.job._block(self._wait)
        self._is_read = not self._unread
        return self.job.result() if self._is_read else self._unread.pop(0)

    def __aiter__(self) -> Analysis:
        return self

    async def __anext__(self) -> Result:
        import asyncio

        if self._is_read:
            raise StopAsyncIteration
        await self.job.started()  # which also lets the loop run between two quick depths
        try:
            while not self._wait(0) and self._search is not None:
                await asyncio.to_thread(self._search.task.wait_for_report, POLL_SECONDS)
        except BaseException:
            self.job.cancel()
            raise
        self._is_read = not self._unread
        return await self.job if self._is_read else self._unread.pop(0)

    def __enter__(self) -> Analysis:
        return self

    def __exit__(self, *exception: object) -> None:
        self.job.cancel()

    async def __aenter__(self) -> Analysis:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.job.cancel()

    def _follow(self, search: NativeSearch) -> None:
        """Take the search that has begun. A pool's job counts as queued until then."""
        self._search, self._on_drop = search, search.task.stop

    def _wait(self, seconds: float) -> bool:
        """Is there a depth to read within that time, or has the search ended?"""
        if (start := self.job._start) is not None and not futures.wait([start], seconds).done:
            return False
        if self._unread or (search := self._search) is None:
            return True
        if seconds:
            search.task.wait_for_report(seconds)
        has_ended = search.task.done()
        self._unread += search.depths()
        return has_ended or bool(self._unread)
