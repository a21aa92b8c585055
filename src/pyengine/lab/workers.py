"""Runs jobs in local processes or on a Dask cluster, each of which is an `Executor`."""

from __future__ import annotations

import contextlib
import itertools
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from multiprocessing import Pipe
from typing import Any, TypeVar

import loky

from pyengine._util.checks import import_extra
from pyengine._util.machine import worker_count
from pyengine.errors import Error, InvalidValueError

_ATTEMPTS = 4
_POLL_SECONDS = 0.2  # on Windows, Ctrl-C does not interrupt a wait
# loky takes a worker that has grown by 300 MB for a leak, and restarts it. Ours fill hash tables.
_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5  # a cluster's workers may join and leave during a run
_JOBS_PER_THREAD = 2  # one running and one waiting hides the network's delay

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


class WorkerError(Error, RuntimeError):
    """A job kills every worker that takes it."""


def run_jobs(
    function: Callable[[_Job], _Result],
    jobs: Iterable[_Job],
    workers: int | None = None,
    scheduler: str | None = None,
) -> Generator[tuple[_Job, _Result], None, None]:
    """Yield `(job, function(job))` for each job, in the order in which they finish.

    The jobs run in `workers` local processes (default: one per core), or on the Dask cluster at
    `scheduler`, where `workers` caps the jobs in flight. The function, jobs and results must
    pickle. A worker lives for the whole run, so the function may cache an engine in it; use
    `threading.local`, because a Dask worker has several threads.

    A job is drawn only when there is room for it, and after the caller has dealt with the last
    result, so `jobs` may be endless or depend on the results so far. A job whose worker is killed
    runs again; an exception in the function is raised here. The workers end when the iterator is
    exhausted or closed, and when this process ends, however it does.
    """
    count, waiting = worker_count(workers), iter(jobs)
    running: dict[Future[_Result], tuple[_Job, int]] = {}  # each with its attempts
    with contextlib.ExitStack() as stack:
        cluster = None if scheduler is None else stack.enter_context(_Cluster(scheduler))
        executor = stack.enter_context(_LocalExecutor()) if cluster is None else cluster.executor
        while True:
            room = cluster.capacity() if cluster is not None and workers is None else count
            for job in itertools.islice(waiting, max(0, room - len(running))):
                running[executor.submit(function, job)] = job, 1
            if not running:
                return
            for future in list(wait(running, _POLL_SECONDS, FIRST_COMPLETED).done)[:1]:
                job, attempts = running.pop(future)
                if not isinstance(error := future.exception(), loky.BrokenProcessPool):
                    yield job, future.result()
                elif attempts < _ATTEMPTS:
                    running[executor.submit(function, job)] = job, attempts + 1
                else:
                    raise WorkerError(f"{attempts} workers in a row died on one job: {error}")


class _LocalExecutor(Executor):
    """Starts a process whenever none is idle. Each is a loky executor of its own, since one killed
    worker breaks a whole executor, and would lose the games of the others."""

    def __init__(self) -> None:
        self._lifeline = Pipe(duplex=False)
        self._last_call: dict[loky.ProcessPoolExecutor, Future[Any]] = {}

    def submit(self, fn: Callable[..., _Result], /, *args: Any, **kwargs: Any) -> Future[_Result]:
        while True:
            idle = (worker for worker, call in self._last_call.items() if call.done())
            worker = next(idle, None) or loky.ProcessPoolExecutor(
                1, initializer=_follow_parent, initargs=self._lifeline[:1], env=_ENVIRONMENT
            )
            try:
                self._last_call[worker] = worker.submit(fn, *args, **kwargs)
                return self._last_call[worker]
            except loky.BrokenProcessPool:
                self._last_call.pop(worker, None)
                worker.shutdown()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Kills the calls that are still running."""
        for worker, call in self._last_call.items():
            worker.shutdown(kill_workers=not call.done())
        for end in self._lifeline:
            end.close()


def _follow_parent(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does. loky does neither."""

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # a job's print() must not end up in a command's JSON
    threading.Thread(target=watch, daemon=True).start()


class _Cluster:
    """A connection to a Dask scheduler, which itself runs a dead worker's jobs again."""

    def __init__(self, address: str) -> None:
        if not address.strip():
            raise InvalidValueError("the scheduler's address is empty")
        self._dask, self._address = import_extra("dask.distributed", "cluster"), address
        try:
            self._client = self._dask.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except OSError as error:
            raise ConnectionError(f"no Dask scheduler answers at {address}") from error
        self.executor: Executor = self._client.get_executor(pure=False)
        self._threads, self._counted = 0, 0.0

    def capacity(self) -> int:
        """How many jobs should be in flight."""
        if not self._threads or time.monotonic() - self._counted > _RECOUNT_SECONDS:
            self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return _JOBS_PER_THREAD * max(1, self._threads)

    def __enter__(self) -> _Cluster:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._client.close()
        if isinstance(error, self._dask.KilledWorker):
            raise WorkerError("a job killed every Dask worker that took it") from error
        if isinstance(error, CancelledError):
            raise ConnectionError(f"lost the Dask scheduler at {self._address}") from error
