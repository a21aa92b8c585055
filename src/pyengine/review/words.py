"""BRIDGE: use pyengine.review."""

from pyengine.review.report import COLORS, Names, moves_to_win

__all__ = ["COLORS", "Names", "moves_to_win"]
