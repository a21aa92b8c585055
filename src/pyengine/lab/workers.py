"""Runs jobs in local processes or on a Dask cluster."""

from __future__ import annotations

import contextlib
import itertools
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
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
_JOBS_PER_THREAD = 2  # one running and one waiting hides the network's delay

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")
_Pool = tuple[Callable[..., Future[Any]], Callable[[], int]]
"""An executor's `submit`, and what says how many jobs should be in flight."""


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
    pool = _local_processes(count) if scheduler is None else _cluster(scheduler)
    with pool as (submit, capacity):
        while True:
            room = capacity() if workers is None else count
            for job in itertools.islice(waiting, max(0, room - len(running))):
                running[submit(function, job)] = job, 1
            if not running:
                return
            for future in list(wait(running, _POLL_SECONDS, FIRST_COMPLETED).done)[:1]:
                job, attempts = running.pop(future)
                if not isinstance(error := future.exception(), loky.BrokenProcessPool):
                    yield job, future.result()
                elif attempts < _ATTEMPTS:
                    running[submit(function, job)] = job, attempts + 1
                else:
                    raise WorkerError(f"{attempts} workers in a row died on one job: {error}")


@contextlib.contextmanager
def _local_processes(count: int) -> Iterator[_Pool]:
    """Starts a process whenever none is idle. Each is a loky executor of its own, since one killed
    worker breaks a whole executor, and would lose the games of the others."""
    last_call: dict[loky.ProcessPoolExecutor, Future[Any]] = {}
    lifeline, our_end = Pipe(duplex=False)

    def submit(*call: Any) -> Future[Any]:
        while True:
            idle = (worker for worker, last in last_call.items() if last.done())
            worker = next(idle, None) or loky.ProcessPoolExecutor(
                1, initializer=_follow_parent, initargs=(lifeline,), env=_ENVIRONMENT
            )
            try:
                last_call[worker] = worker.submit(*call)
                return last_call[worker]
            except loky.BrokenProcessPool:
                last_call.pop(worker, None)
                worker.shutdown()

    with lifeline, our_end:
        try:
            yield submit, lambda: count
        finally:
            for worker, last in last_call.items():
                worker.shutdown(kill_workers=not last.done())


def _follow_parent(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does. loky does neither."""

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # a job's print() must not end up in a command's JSON
    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def _cluster(address: str) -> Iterator[_Pool]:
    """A Dask scheduler, which itself runs a dead worker's jobs again. Workers may come and go."""
    if not address.strip():
        raise InvalidValueError("the scheduler's address is empty")
    dask = import_extra("dask.distributed", "cluster")
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise ConnectionError(f"no Dask scheduler answers at {address}") from error

    def capacity() -> int:
        threads: int = sum(client.nthreads().values())
        return _JOBS_PER_THREAD * max(1, threads)

    try:
        yield client.get_executor(pure=False).submit, capacity
    except dask.KilledWorker as error:
        raise WorkerError("a job killed every Dask worker that took it") from error
    except CancelledError as error:
        raise ConnectionError(f"lost the Dask scheduler at {address}") from error
    finally:
        client.close()
