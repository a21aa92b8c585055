"""The turns and reflections of a board."""

from __future__ import annotations

import functools
from typing import Protocol

from pyengine._native import core

Mapping = tuple[int, ...]
"""For each point's index, the index of its image."""


class _Board(Protocol):
    """What is needed of a Board, which itself needs this module."""

    _core: core.Board
    _width: int
    _height: int


@functools.lru_cache(maxsize=64)
def symmetries(width: int, height: int) -> tuple[Mapping, ...]:
    """The eight symmetries of a square, or the four of a rectangle. The identity is first."""
    xs, ys = range(width), range(height)
    flips = [(across, down) for down in (ys, ys[::-1]) for across in (xs, xs[::-1])]
    found = [tuple(y * width + x for y in down for x in across) for across, down in flips]
    if width == height:
        found += [tuple(x * width + y for y in down for x in across) for across, down in flips]
    return tuple(found)


def symmetries_of(board: _Board) -> list[Mapping]:
    """The symmetries that leave every stone where it is."""
    cells = board._core.stones()
    stones = [index for index, stone in enumerate(cells) if stone]
    return [
        mapping
        for mapping in symmetries(board._width, board._height)
        if all(cells[mapping[index]] == cells[index] for index in stones)
    ]
