"""Checks the shape and type of grids. The core reads their numbers as stones."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.board.size import sides
from pyengine.errors import InvalidValueError

_SHAPES = {
    2: "the grid must have two dimensions",
    3: "the grids must have three dimensions, [n, y, x]",
}


def as_grids(array: ArrayLike, dimensions: int = 3) -> NDArray[Any]:
    """An array of numbers whose last two dimensions are a board's rows and columns."""
    if type(array) is not np.ndarray:
        shape = _nested_shape(array)
        _require_dimensions(shape, dimensions)
        sides((shape[-1], shape[-2]))  # before a huge list is converted
        try:
            array = np.asarray(array)
        except ValueError:
            raise InvalidValueError("the grid's rows must all have the same length") from None
    _require_dimensions(array.shape, dimensions)
    if array.dtype.kind not in "iuf":
        raise InvalidValueError(f"the grid must hold numbers, not {array.dtype}")
    return array


def _require_dimensions(shape: tuple[int, ...], dimensions: int) -> None:
    if len(shape) != dimensions:
        raise InvalidValueError(f"{_SHAPES[dimensions]}, not shape {shape}")


def _nested_shape(rows: Any) -> tuple[int, ...]:
    """Judged by the first item at each level."""
    shape: list[int] = []
    while isinstance(rows, list | tuple | range) and len(shape) < 4:
        shape.append(len(rows))
        rows = rows[0] if rows else 0
    return (*shape, *(() if isinstance(rows, list | tuple | range) else np.shape(rows)))
