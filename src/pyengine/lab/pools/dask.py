"""A Dask cluster as a pool. Its scheduler runs a dead worker's jobs again."""

from __future__ import annotations

import time
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

from pyengine._util.extras import optional
from pyengine.errors import InvalidValueError
from pyengine.lab.pools import WorkerError

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5  # workers may join and leave during a run
_JOBS_PER_THREAD = 2  # one running and one waiting hides the network's delay


class DaskPool:
    def __init__(self, address: str, most: int | None) -> None:
        if not address.strip():
            raise InvalidValueError("the scheduler's address is empty")
        self._dask = optional("dask.distributed", "cluster")
        try:
            self._client = self._dask.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except OSError as error:
            raise ConnectionError(f"no Dask scheduler answers at {address}") from error
        self._address = address
        self._most = most
        self._threads = 0
        self._counted = -float("inf")
        self._tickets: dict[str, int] = {}
        self._finished = self._dask.as_completed(loop=self._client.loop)

    def capacity(self) -> int:
        if self._most is not None:
            return self._most
        if time.monotonic() - self._counted > _RECOUNT_SECONDS or not self._threads:
            self._threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return _JOBS_PER_THREAD * max(1, self._threads)

    def submit(self, ticket: int, call: Callable[[], Any]) -> None:
        key = f"pyengine-{uuid.uuid4().hex}"
        self._tickets[key] = ticket
        self._finished.add(self._client.submit(call, key=key))

    def take(self) -> tuple[int, Any]:
        future = next(self._finished)
        try:
            return self._tickets.pop(future.key), future.result()
        except self._dask.KilledWorker as error:
            raise WorkerError("a job killed every Dask worker that took it") from error
        except CancelledError as error:
            raise ConnectionError(f"lost the Dask scheduler at {self._address}") from error

    def close(self) -> None:
        self._client.close()
