"""Work that waits for one of a pool's engines: the handle that its caller keeps."""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextlib
import threading
import time
import types
import weakref
from collections import deque
from collections.abc import Callable, Coroutine, Generator, Iterator
from typing import Any, TypeVar

from pyengine._util.checks import finite
from pyengine.engine.result import Result

_T = TypeVar("_T")
_Test = Callable[["Job[Any]"], bool]
_Waiter = tuple[_Test, "asyncio.Future[None] | threading.Event"]
_POLL_SECONDS = 0.1  # Python handles Ctrl-C between waits


class Job(Coroutine[Any, None, _T]):
    """An answer to come. Await it, or block on `result()`. Its methods suit any thread.

    It is already queued, and counts as a coroutine so that `asyncio.create_task` takes it.
    Cancelling the task that awaits it cancels the job, and so does Ctrl-C in `result()`.
    """

    # Thousands of jobs may wait, and the garbage collector stops the event loop while it looks at
    # each object that they hold. So these are tuples, shared until a job has something to keep.
    _waiters: tuple[_Waiter, ...] = ()
    _stoppers: tuple[Callable[[], object], ...] = ()
    _steps: Generator[Any, None, _T] | None = None
    _started = _stopping = _done = False
    _error: BaseException | None = None
    _value: _T

    def __init__(self, withdraw: Callable[[Job[Any]], None]) -> None:
        self._withdraw = withdraw
        self._lock = threading.RLock()

    def done(self) -> bool:
        """Has it ended, in any way? Never blocks."""
        return self._done

    def cancelled(self) -> bool:
        return isinstance(self._error, concurrent.futures.CancelledError)

    def stop(self) -> None:
        """Ask for the best answer so far, as soon as there is one. Never blocks."""
        with self._lock:
            self._stopping, stoppers, self._stoppers = True, self._stoppers, ()
            for stopper in stoppers:
                stopper()

    def cancel(self) -> bool:
        """Leave the queue, or end the search and drop its answer. False if the job has ended."""
        return self._fail(concurrent.futures.CancelledError("the job was cancelled"))

    def result(self, timeout: float | None = None) -> _T:
        """Wait for the answer. After `timeout` seconds, raise TimeoutError; the job goes on."""
        if not self._done:
            self._block(Job.done, float("inf") if timeout is None else finite("timeout", timeout))
        if not self._done:
            raise TimeoutError(f"the job has not ended after {timeout:g} s")
        if self._error is not None:
            raise self._error
        return self._value

    async def started(self) -> None:
        """Wait until it has left the queue. `asyncio.wait_for` on this bounds the time queued."""
        await self._until(lambda job: job._started or job._done)

    def __await__(self) -> Generator[Any, None, _T]:
        yield from self._until(Job.done)
        if self.cancelled():
            raise asyncio.CancelledError
        return self.result()

    def send(self, value: None) -> Any:
        self._steps = self._steps or self.__await__()
        return self._steps.send(value)

    def throw(self, *error: Any) -> Any:
        self.cancel()  # a task that is cancelled before its first step never reaches _until
        self._steps = self._steps or self.__await__()
        return self._steps.throw(*error)

    def close(self) -> None:
        self.cancel()

    def _block(self, ready: _Test, seconds: float = float("inf")) -> None:
        deadline, event = time.monotonic() + seconds, threading.Event()
        try:
            self._listen(ready, event)
            while not event.is_set() and (left := deadline - time.monotonic()) > 0:
                event.wait(min(left, _POLL_SECONDS))
        except BaseException:
            self.cancel()
            raise
        with self._lock:
            self._waiters = tuple(each for each in self._waiters if each[1] is not event)

    @types.coroutine
    def _until(self, ready: _Test) -> Generator[Any, None, None]:
        try:
            future = asyncio.get_running_loop().create_future()
            self._listen(ready, future)
            yield from future
        except BaseException:
            self.cancel()
            raise

    def _listen(self, ready: _Test, signal: asyncio.Future[None] | threading.Event) -> None:
        """Set the signal once the test holds. Even if it does now, a coroutine yields once, so
        that no run of quick answers keeps the event loop from its other work."""
        with self._lock:
            self._waiters += ((ready, signal),)
            if ready(self):
                self._announce()

    def _announce(self) -> threading.Lock | None:
        """Wake those whose wait is over. Returns a lock that is released when an event loop has
        heard, if one is listening."""
        heard = None
        with self._lock:
            waiters, self._waiters = self._waiters, ()
            for ready, signal in waiters:
                if not ready(self):
                    self._waiters += ((ready, signal),)
                elif isinstance(signal, threading.Event):
                    signal.set()
                else:
                    heard = _wake(signal)
        return heard

    def _fail(self, error: BaseException) -> bool:
        with self._lock:
            if self._done:
                return False
            self._error, self._done = error, True
        self._withdraw(self)
        try:
            self.stop()
        finally:
            self._announce()
        return True

    @contextlib.contextmanager
    def _on_stop(self, stopper: Callable[[], object]) -> Iterator[None]:
        """Inside this block `stop()` calls the stopper, even a `stop()` that has already come."""
        with self._lock:
            self._stoppers += (stopper,)
            if self._stopping:
                self.stop()
        try:
            yield
        finally:
            with self._lock:
                self._stoppers = self._stoppers[:-1]

    def _run(self, work: Callable[[], _T]) -> threading.Lock | None:
        """On the worker's thread. Returns the lock of its last `_announce`."""
        self._started = True
        self._announce()
        try:
            self._value = work()
        except BaseException as error:
            self._fail(error)
            return None
        with self._lock:
            self._done = True
            return self._announce()


def _wake(future: asyncio.Future[None]) -> threading.Lock | None:
    heard = threading.Lock()
    heard.acquire()
    try:
        future.get_loop().call_soon_threadsafe(_hear, future, heard)
    except RuntimeError:  # its loop has closed
        return None
    return heard


def _hear(future: asyncio.Future[None], heard: threading.Lock) -> None:
    heard.release()
    if not future.done():
        future.set_result(None)


class PoolAnalysis:
    """An analysis on a pool. `for` and `async for` give a Result per depth, the final one last.

    Leaving its `with` or `async with` block, or dropping it, frees the engine.
    """

    def __init__(self, job: Job[Result], unread: deque[Result]) -> None:
        self.job = job
        """Has the final Result, `stop()`, `cancel()` and `started()`."""
        self._unread = unread
        self._ready: _Test = lambda job: job.done() or bool(unread)
        weakref.finalize(self, job.cancel)

    def __iter__(self) -> PoolAnalysis:
        return self

    def __next__(self) -> Result:
        self.job._block(self._ready)
        if self._unread:
            return self._unread.popleft()
        self.job.result()
        raise StopIteration

    def __aiter__(self) -> PoolAnalysis:
        return self

    async def __anext__(self) -> Result:
        await self.job._until(self._ready)
        if self._unread:
            return self._unread.popleft()
        await self.job
        raise StopAsyncIteration

    def __enter__(self) -> PoolAnalysis:
        return self

    def __exit__(self, *exception: object) -> None:
        self.job.cancel()

    async def __aenter__(self) -> PoolAnalysis:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.job.cancel()
