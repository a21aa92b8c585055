"""How many cores this process may use."""

from __future__ import annotations

import math
import os
from pathlib import Path

from pyengine._util.checks import whole

MAX_WORKERS = 1024


def available_cores(quota_file: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """The cores that the affinity mask and a container's quota leave to this process."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        quota, period = map(int, quota_file.read_text().split())
    except (OSError, ValueError):  # no container, or its quota is "max"
        return cores or 1
    return min(cores or 1, math.ceil(quota / period))


def worker_count(workers: int | None) -> int:
    """A `workers` argument, checked. None is one per core."""
    return available_cores() if workers is None else whole("workers", workers, 1, MAX_WORKERS)
