"""Local processes as a pool, through loky.

Each worker is an executor of its own, since one killed worker breaks a whole executor and would
lose the games of the others.
"""

from __future__ import annotations

import contextlib
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from multiprocessing import Pipe
from typing import Any, NamedTuple

import loky

from pyengine.lab.pools import WorkerError

_ATTEMPTS = 4
_POLL_SECONDS = 0.2  # on Windows, Ctrl-C does not interrupt a wait
# loky takes a worker that has grown by 300 MB for a leak, and restarts it. Ours fill hash tables.
_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}


class _Task(NamedTuple):
    ticket: int
    call: Callable[[], Any]
    attempt: int
    worker: loky.ProcessPoolExecutor


def _follow_parent(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does. loky does neither."""

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # a job's print() must not end up in a command's JSON
    threading.Thread(target=watch, daemon=True).start()


class LocalPool:
    """Starts a process only when a call needs one."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._lifeline = Pipe(duplex=False)
        self._idle: list[loky.ProcessPoolExecutor] = []
        self._running: dict[Future[Any], _Task] = {}

    def capacity(self) -> int:
        return self._size

    def submit(self, ticket: int, call: Callable[[], Any], attempt: int = 1) -> None:
        while True:
            worker = self._idle.pop() if self._idle else self._new_worker()
            with contextlib.suppress(loky.BrokenProcessPool):  # it died while it was idle
                self._running[worker.submit(call)] = _Task(ticket, call, attempt, worker)
                return

    def _new_worker(self) -> loky.ProcessPoolExecutor:
        return loky.ProcessPoolExecutor(
            1, initializer=_follow_parent, initargs=self._lifeline[:1], env=_ENVIRONMENT
        )

    def take(self) -> tuple[int, Any]:
        while True:
            for future in wait(self._running, _POLL_SECONDS, FIRST_COMPLETED).done:
                ticket, call, attempt, worker = self._running.pop(future)
                if not isinstance(error := future.exception(), loky.BrokenProcessPool):
                    self._idle.append(worker)
                    return ticket, future.result()
                worker.shutdown()
                if attempt == _ATTEMPTS:
                    raise WorkerError(f"{attempt} workers in a row died on one job: {error}")
                self.submit(ticket, call, attempt + 1)

    def close(self) -> None:
        for task in self._running.values():
            task.worker.shutdown(kill_workers=True)
        for worker in self._idle:
            worker.shutdown()
        for end in self._lifeline:
            end.close()
