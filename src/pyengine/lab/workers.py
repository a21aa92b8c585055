"""Runs jobs in local processes or on a Dask cluster, through the same code.

For a progress bar over the results, see `pyengine._util.progress.progress_bar`.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Callable, Generator, Iterable
from typing import Any, Protocol, TypeVar

from pyengine._util.cores import available_cores, worker_count
from pyengine.lab.pools.dask import DaskPool
from pyengine.lab.pools.local import LocalPool

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


class Pool(Protocol):
    """Somewhere to run calls. A call whose worker dies is run again."""

    def capacity(self) -> int:
        """How many calls should be in flight."""

    def submit(self, ticket: int, call: Callable[[], Any]) -> None: ...

    def take(self) -> tuple[int, Any]:
        """Wait for any call to end. Returns its ticket and result, or raises what it raised."""

    def close(self) -> None: ...


def workers_for(threads: int, workers: int | None, scheduler: str | None) -> int | None:
    """`run_jobs`'s `workers`, for jobs that each keep `threads` cores busy."""
    if workers is None and scheduler is None:
        return max(1, available_cores() // threads)
    return workers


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
    count = worker_count(workers)
    pool: Pool = LocalPool(count) if scheduler is None else DaskPool(scheduler, workers)
    waiting = enumerate(jobs)
    in_flight: dict[int, _Job] = {}
    with contextlib.closing(pool):
        while True:
            for ticket, job in itertools.islice(waiting, max(0, pool.capacity() - len(in_flight))):
                in_flight[ticket] = job
                pool.submit(ticket, functools.partial(function, job))
            if not in_flight:
                return
            ticket, result = pool.take()
            yield in_flight.pop(ticket), result
