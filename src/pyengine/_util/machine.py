"""How many cores, and how much memory, this process may use.

psutil would report the whole machine's, also inside a container that allows far less.
"""

from __future__ import annotations

import functools
import os
import time
from collections.abc import Iterator
from pathlib import Path

from pyengine._util.checks import require_int

MAX_WORKERS = 1024
_CGROUPS = Path("/sys/fs/cgroup")


def available_cores() -> int:
    """The cores that the affinity mask and a container's quota leave to this process."""
    from loky import cpu_count

    return int(cpu_count())


def worker_count(workers: int | None, tasks: int = MAX_WORKERS) -> int:
    """A `workers` argument, checked, and cut down to the number of tasks. None is one per core."""
    if workers is None:
        workers = min(available_cores(), MAX_WORKERS) if tasks > 1 else 1
    return max(1, min(tasks, require_int("workers", workers, 1, MAX_WORKERS)))


def _fields(path: Path) -> dict[str, int]:
    """A kernel file of lines that start with a name and a number."""
    rows = (line.split() for line in path.read_text().splitlines())
    return {row[0].rstrip(":"): int(row[1]) for row in rows}


def _system_room() -> Iterator[int]:
    try:
        yield 1024 * _fields(Path("/proc/meminfo"))["MemAvailable"]
    except (OSError, KeyError):
        if hasattr(os, "sysconf"):
            yield os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def container_room(memberships: str, root: Path = _CGROUPS) -> Iterator[int]:
    """The room under each control group's limit, given the text of /proc/self/cgroup."""
    for line in memberships.splitlines():
        _, controllers, own = line.split(":", 2)
        if not controllers:
            top, names = root, ("memory.max", "memory.current", "inactive_file")
        elif "memory" in controllers.split(","):
            top = root / "memory"
            names = ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file")
        else:
            continue
        path = Path(own.lstrip("/"))
        for group in (top / part for part in (path, *path.parents)):
            try:
                limit, used = (int((group / name).read_text()) for name in names[:2])
                yield limit - used + _fields(group / "memory.stat").get(names[2], 0)
            except (OSError, ValueError):  # no such group here, or its limit is "max"
                continue


def available_mb() -> int | None:
    """Megabytes that can be taken without swapping or being killed; None if there is no telling."""
    return _available_mb(int(time.monotonic()))


@functools.lru_cache(maxsize=1)
def _available_mb(second: int) -> int | None:
    """Read once a second, since that takes ten times as long as making an engine."""
    rooms = list(_system_room())
    if (memberships := Path("/proc/self/cgroup")).exists():
        rooms += container_room(memberships.read_text())
    return max(0, min(rooms)) >> 20 if rooms else None
