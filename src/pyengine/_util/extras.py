"""BRIDGE: use pyengine._util.checks.import_extra."""

from pyengine._util.checks import import_extra as optional

__all__ = ["optional"]
