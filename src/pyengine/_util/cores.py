"""BRIDGE: use pyengine._util.machine."""

from pyengine._util.machine import available_cores, worker_count

__all__ = ["available_cores", "worker_count"]
