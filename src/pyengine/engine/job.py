"""Work that waits for one of a pool's engines: the handle that its caller keeps."""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextlib
import functools
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Coroutine, Generator, Iterator
from typing import Any, TypeVar

from pyengine._util.checks import finite
from pyengine.engine.result import Result

_T = TypeVar("_T")
_POLL_SECONDS = 0.1  # Python handles Ctrl-C between waits


class Job(Coroutine[Any, None, _T]):
    """An answer to come. Await it, or block on `result()`. Its methods suit any thread.

    It is already queued, and counts as a coroutine so that `asyncio.create_task` takes it.
    Cancelling the task that awaits it cancels the job, and so does Ctrl-C in `result()`.
    """

    def __init__(self, withdraw: Callable[[Job[Any]], None]) -> None:
        self._withdraw = withdraw
        self._lock = threading.RLock()
        self._waiters: list[Callable[[], object]] = []
        self._stoppers: list[Callable[[], object]] = []
        self._steps: Generator[Any, None, _T] | None = None
        self._started = self._stopping = self._done = False
        self._error: BaseException | None = None
        self._value: _T

    def done(self) -> bool:
        """Has it ended, in any way? Never blocks."""
        return self._done

    def cancelled(self) -> bool:
        return isinstance(self._error, concurrent.futures.CancelledError)

    def stop(self) -> None:
        """Ask for the best answer so far, as soon as there is one. Never blocks."""
        with self._lock:
            self._stopping = True
            while self._stoppers:
                self._stoppers.pop()()

    def cancel(self) -> bool:
        """Leave the queue, or end the search and drop its answer. False if the job has ended."""
        return self._fail(concurrent.futures.CancelledError("the job was cancelled"))

    def result(self, timeout: float | None = None) -> _T:
        """Wait for the answer. After `timeout` seconds, raise TimeoutError; the job goes on."""
        if not self._block(self.done, None if timeout is None else finite("timeout", timeout)):
            raise TimeoutError(f"the job has not ended after {timeout:g} s")
        if self._error is not None:
            raise self._error
        return self._value

    async def started(self) -> None:
        """Wait until it has left the queue. `asyncio.wait_for` on this bounds the time queued."""
        await self._until(lambda: self._started or self._done)

    async def _awaited(self) -> _T:
        await self._until(self.done)
        if self.cancelled():
            raise asyncio.CancelledError
        return self.result()

    def __await__(self) -> Generator[Any, None, _T]:
        return self._awaited().__await__()

    def send(self, value: None) -> Any:
        self._steps = self._steps or self.__await__()
        return self._steps.send(value)

    def throw(self, *error: Any) -> Any:  # type: ignore[override]
        self.cancel()  # a task that is cancelled before its first step never reaches _until
        self._steps = self._steps or self.__await__()
        return self._steps.throw(*error)

    def close(self) -> None:
        self.cancel()

    def _block(self, ready: Callable[[], bool], timeout: float | None = None) -> bool:
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        try:
            while not ready() and time.monotonic() < deadline:
                changed = threading.Event()
                self._listen(ready, changed.set)
                while (left := deadline - time.monotonic()) > 0:
                    if changed.wait(min(left, _POLL_SECONDS)):
                        break
                self._unlisten(changed.set)
        except BaseException:
            self.cancel()
            raise
        return ready()

    async def _until(self, ready: Callable[[], bool]) -> None:
        loop = asyncio.get_running_loop()
        try:
            while not ready():
                changed = loop.create_future()
                self._listen(ready, functools.partial(_wake, changed))
                await changed
        except BaseException:
            self.cancel()
            raise

    def _listen(self, ready: Callable[[], bool], wake: Callable[[], object]) -> None:
        """Call `wake` at the next change, or now if the awaited one has just happened."""
        with self._lock:
            self._waiters.append(wake)
            if ready():
                self._announce()

    def _unlisten(self, wake: Callable[[], object]) -> None:
        with self._lock, contextlib.suppress(ValueError):
            self._waiters.remove(wake)

    def _announce(self) -> None:
        with self._lock:
            waiters, self._waiters = self._waiters, []
        for wake in waiters:
            wake()

    def _fail(self, error: BaseException) -> bool:
        with self._lock:
            if self._done:
                return False
            self._error, self._done = error, True
        self._withdraw(self)
        self.stop()
        self._announce()
        return True

    @contextlib.contextmanager
    def _on_stop(self, stopper: Callable[[], object]) -> Iterator[None]:
        """Inside this block `stop()` calls the stopper, even a `stop()` that has already come."""
        with self._lock:
            self._stoppers.append(stopper)
            if self._stopping:
                self.stop()
        try:
            yield
        finally:
            with self._lock, contextlib.suppress(ValueError):
                self._stoppers.remove(stopper)

    def _run(self, work: Callable[[Job[_T]], _T]) -> None:
        """On the worker's thread."""
        self._started = True
        self._announce()
        try:
            value = work(self)
        except BaseException as error:
            self._fail(error)
            return
        with self._lock:
            self._value, self._done = value, True
        self._announce()


def _wake(changed: asyncio.Future[None]) -> None:
    with contextlib.suppress(RuntimeError):  # its loop has closed
        changed.get_loop().call_soon_threadsafe(lambda: changed.done() or changed.set_result(None))


class PoolAnalysis:
    """An analysis on a pool. `for` and `async for` give a Result per depth, the final one last.

    Leaving its `with` or `async with` block, or dropping it, frees the engine.
    """

    def __init__(self, job: Job[Result], unread: deque[Result]) -> None:
        self.job = job
        """Has the final Result, `stop()`, `cancel()` and `started()`."""
        self._unread = unread
        weakref.finalize(self, job.cancel)

    def _ready(self) -> bool:
        return self.job.done() or bool(self._unread)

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
