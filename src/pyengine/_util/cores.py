"""How many cores this process may use."""

from __future__ import annotations

from pyengine._util.checks import whole

MAX_WORKERS = 1024


def available_cores() -> int:
    """The cores that the affinity mask and a container's quota leave to this process."""
    from loky import cpu_count

    return int(cpu_count())


def worker_count(workers: int | None) -> int:
    """A `workers` argument, checked. None is one per core."""
    return available_cores() if workers is None else whole("workers", workers, 1, MAX_WORKERS)
