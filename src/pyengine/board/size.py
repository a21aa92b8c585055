"""The size of a board."""

from __future__ import annotations

from pyengine._util.checks import shown, whole

Size = int | tuple[int, int]
MIN_SIDE, MAX_SIDE = 3, 32


def sides(size: Size) -> tuple[int, int]:
    """The width and height that `size` stands for."""
    pair = tuple(size) if isinstance(size, (tuple, list)) else (size, size)
    if len(pair) != 2:
        raise TypeError(f"size must be a number or (width, height), not {shown(size)}")
    width, height = (whole("a board's side", side, MIN_SIDE, MAX_SIDE) for side in pair)
    return width, height
