"""Reads a grid of numbers as stones."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyengine.board.move import Move
from pyengine.board.size import sides
from pyengine.errors import InvalidValueError


def read_grid(array: ArrayLike) -> tuple[tuple[int, int], list[Move], list[Move]]:
    """The size, black stones and white stones of a grid of 0, 1 and either -1 or 2."""
    _size(_nested_shape(array))  # before a huge list is converted
    try:
        grid = np.asarray(array)
    except ValueError:
        raise InvalidValueError("the grid's rows must all have the same length") from None
    size = _size(grid.shape)
    if grid.dtype.kind not in "iuf":
        raise InvalidValueError(f"the grid must hold numbers, not {grid.dtype}")
    strange = np.argwhere(~np.isin(grid, (-1, 0, 1, 2)))
    if len(strange):
        y, x = strange[0]
        raise InvalidValueError(
            f"the grid holds {grid[y, x]} at [{y}, {x}]: use 0 for empty, 1 for Black,"
            " and -1 or 2 for White"
        )
    if (grid < 0).any() and (grid == 2).any():
        raise InvalidValueError("the grid holds both -1 and 2: use one of them for White")
    black, white = (
        [Move(x, y) for y, x in np.argwhere(stones).tolist()]
        for stones in (grid == 1, (grid < 0) | (grid == 2))
    )
    return size, black, white


def _size(shape: tuple[int, ...]) -> tuple[int, int]:
    if len(shape) != 2:
        raise InvalidValueError(f"the grid must have two dimensions, not shape {shape}")
    return sides((shape[1], shape[0]))


def _nested_shape(rows: Any) -> tuple[int, ...]:
    """Judged by the first item at each level."""
    shape: list[int] = []
    while isinstance(rows, list | tuple | range) and len(shape) < 4:
        shape.append(len(rows))
        rows = rows[0] if rows else 0
    return (*shape, *(() if isinstance(rows, list | tuple | range) else np.shape(rows)))
