"""BRIDGE: use pyengine.engine.proof. Only tests/solver/test_book.py needs this."""

from pyengine.engine.proof import SHIPPED

__all__ = ["SHIPPED"]
