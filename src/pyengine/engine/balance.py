"""BRIDGE: use pyengine.engine.swap2."""

from pyengine.engine.swap2 import Budget, balance, random_stones

__all__ = ["Budget", "balance", "random_stones"]
