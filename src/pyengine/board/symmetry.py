"""BRIDGE: use pyengine.board.symmetries."""

from pyengine.board.move import symmetries

__all__ = ["symmetries"]
