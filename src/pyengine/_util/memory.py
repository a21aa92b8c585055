"""BRIDGE: use pyengine._util.machine."""

from pyengine._util.machine import available_mb

__all__ = ["available_mb"]
