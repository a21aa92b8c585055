"""BRIDGE: use pyengine.lab.rating.ladder."""

from pyengine.lab.rating import ladder as ratings

__all__ = ["ratings"]
