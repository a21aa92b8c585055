"""The handle on work that runs in the background, for threads and for asyncio alike."""

from __future__ import annotations

import _thread
import contextlib
import functools
import math
import os
import queue
import time
import weakref
from collections.abc import Callable, Generator, Iterator
from concurrent import futures
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from pyengine._util.checks import require_finite
from pyengine.engine.search import POLL_SECONDS, NativeSearch, Result, StopToken, stop_task
from pyengine.errors import EngineClosedError

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

_T = TypeVar("_T")
_Found = TypeVar("_Found")


class Job(futures.Future[_T]):
    """An answer to come. Await it, or block on `result()`. Its methods suit any thread.

    It is a `concurrent.futures.Future` that can also be stopped or cancelled while it runs.
    Cancelling the task that awaits it cancels the job, and so does Ctrl-C in `result()`.
    """

    def __init__(self) -> None:
        super().__init__()
        self.token = StopToken()
        """Is set once the job has been told to stop, or has failed."""
        self._has_started = False
        self._loop: AbstractEventLoop | None = None  # the one that awaits it
        self._process = os.getpid()
        self._listeners: list[futures.Future[None]] = []
        self.add_done_callback(_on_end)

    def running(self) -> bool:
        return self._has_started and not self.done()

    def stop(self) -> None:
        """Ask for the best answer so far, as soon as there is one. Never blocks."""
        self.token.set()

    def cancel(self) -> bool:
        """Leave the queue, or end the search and drop its answer. False if the job has ended."""
        return not self.done() and super().cancel()

    def result(self, timeout: float | None = None) -> _T:
        """Wait for the answer. After `timeout` seconds, raise TimeoutError; the job goes on."""
        self.exception(timeout)
        return super().result()

    def exception(self, timeout: float | None = None) -> BaseException | None:
        """Wait as `result` does, and return what the job raised, or None."""
        seconds = math.inf if timeout is None else require_finite("timeout", timeout)
        return super().exception() if self.done() else self._block(super().exception, seconds)

    async def started(self) -> None:
        """Wait until it has left the queue. `asyncio.wait_for` on this bounds the time queued."""
        await self._until(lambda: self._has_started or self.done())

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

    def _block(self, wait: Callable[[float], _Found], seconds: float = math.inf) -> _Found:
        """What `wait(timeout)` returns, in slices short enough for Ctrl-C on every system."""
        self._require_own_process()
        deadline = time.monotonic() + seconds
        try:
            while True:
                with contextlib.suppress(futures.TimeoutError, queue.Empty):
                    return wait(max(0.0, min(POLL_SECONDS, deadline - time.monotonic())))
                if time.monotonic() >= deadline:
                    break
        except BaseException:
            self.cancel()
            raise
        raise TimeoutError(f"the job has not ended after {seconds:g} s")

    async def _until(self, ready: Callable[[], bool]) -> None:
        """Wait for an `_announce` after which `ready()` holds."""
        import asyncio

        self._require_own_process()
        try:
            while True:
                news: futures.Future[None] = futures.Future()
                self._listeners.append(news)
                if ready():
                    # So that no run of quick answers keeps the event loop from its other work.
                    return await asyncio.sleep(0)
                await asyncio.wrap_future(news)
        except BaseException:
            self.cancel()
            raise

    def _announce(self) -> None:
        while self._listeners:
            with contextlib.suppress(IndexError, futures.InvalidStateError):
                self._listeners.pop().set_result(None)

    def _require_own_process(self) -> None:
        if os.getpid() != self._process and not self.done():
            raise EngineClosedError("this job stayed behind in the parent process")

    def _run(self, work: Callable[[], _T], caught: type[BaseException] = Exception) -> None:
        """Do the work on this thread, and give its answer unless the job has ended meanwhile.
        By default Ctrl-C is not caught, since it is meant for the caller."""
        self._has_started = True
        self._announce()
        try:
            answer = work()
        except caught as error:
            self._fail(error)
        else:
            with contextlib.suppress(futures.InvalidStateError):
                self.set_result(answer)

    def _fail(self, error: BaseException) -> None:
        with contextlib.suppress(futures.InvalidStateError):
            self.set_exception(error)
            self.token.set()


def _on_end(job: Any) -> None:
    job._announce()
    if job.cancelled():
        job.set_running_or_notify_cancel()  # tells `futures.wait` and `as_completed`
        job.token.set()


class Search(Job[Result]):
    """The Job of an engine's own search, from `Engine.start_play`. It always has an answer."""

    _native: NativeSearch

    def follow(self, search: NativeSearch, stream: Stream | None = None) -> None:
        """Take the search's answer when it comes, and meanwhile pass its reports to `stream`."""
        wait = search.result if stream is None else functools.partial(stream.follow, search)
        self._native, self._has_started = search, True
        if search.task.done():
            return self._run(wait)
        try:
            # Not threading.Thread, whose start waits in a way that Ctrl-C can break.
            _thread.start_new_thread(self._run, (wait,))
        except RuntimeError:
            self.stop()
            raise

    def stop(self) -> None:
        """End the search now. The engine is free on return, and `result()` has its best so far."""
        if self.running():
            stop_task(self._native.task)
            self._run(self._native.result)

    def cancel(self) -> bool:
        """As `stop`. It returns False, since the answer is kept."""
        self.stop()
        return False


class Stream:
    """The searching thread's side of an Analysis, which it does not keep from being dropped."""

    def __init__(self, reader: Analysis, job: Job[Result]) -> None:
        self.job = job
        self.unread: queue.SimpleQueue[Result | None] = queue.SimpleQueue()
        """None stands for the job's end."""
        self.dropped: list[object] = []
        """Is empty while the reader lives. A finalizer in Python could swallow a Ctrl-C."""
        self._reader = weakref.ref(reader, self.dropped.append)
        job.add_done_callback(functools.partial(_add_unread, self.unread))

    def follow(self, search: NativeSearch) -> Result:
        def report(result: Result) -> None:
            if result.stopped_by is None:
                _add_unread(self.unread, self.job, result)

        return search.result(report, self.dropped)


def _add_unread(
    unread: queue.SimpleQueue[Result | None], job: Any, result: Result | None = None
) -> None:
    unread.put(result)
    job._announce()


class Analysis:
    """A running analysis, from an engine or a pool. `for` and `async for` give a Result per depth.

    The last Result is the final one, and the only one whose `stopped_by` is set.
    Leaving its `with` or `async with` block, or dropping it, frees the engine.
    """

    def __init__(self, job: Job[Result]) -> None:
        self.job = job
        """Has the final Result, `cancel()` and `started()`."""
        self._stream = Stream(self, job)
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
        result = self.job._block(lambda seconds: self._stream.unread.get(timeout=seconds))
        self._is_read = result is None
        return result or self.job.result()

    def __aiter__(self) -> Analysis:
        return self

    async def __anext__(self) -> Result:
        if self._is_read:
            raise StopAsyncIteration
        await self.job._until(lambda: not self._stream.unread.empty())
        result = self._stream.unread.get()
        self._is_read = result is None
        return result or await self.job

    def __enter__(self) -> Analysis:
        return self

    def __exit__(self, *exception: object) -> None:
        self.job.cancel()

    async def __aenter__(self) -> Analysis:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.job.cancel()
