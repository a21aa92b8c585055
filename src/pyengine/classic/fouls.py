"""Renju's forbidden moves, straight from their definitions. Skip this file on a first reading."""

from __future__ import annotations

from collections.abc import Callable, Sequence

_EMPTY, _BLACK = 0, 1  # as in a Grid's cells


def is_foul(cells: bytearray, steps: Sequence[int], cell: int, check: Callable[[], None]) -> bool:
    """Would Black's stone here make an overline, two fours or two open threes, and no five?

    One such question can lead to any number of others. Each calls `check`, which may raise.
    """
    check()
    lengths = [_length(cells, cell, step) for step in steps]
    if max(lengths) >= 5:
        return 5 not in lengths
    cells[cell] = _BLACK
    try:
        if sum(_fours(cells, cell, step) for step in steps) > 1:
            return True
        # Making sure that a three is real is costly, and matters only if there seem to be two.
        threes = [found for step in steps if (found := _to_straight_four(cells, cell, step))]
        real = 0
        while real < 2 <= real + len(threes):
            real += _is_real(cells, steps, threes.pop(), check)
        return real == 2
    finally:
        cells[cell] = _EMPTY


def _end(cells: bytearray, cell: int, step: int) -> int:
    """The first cell past the black stones that follow this cell."""
    cell += step
    while cells[cell] == _BLACK:
        cell += step
    return cell


def _length(cells: bytearray, cell: int, step: int) -> int:
    return (_end(cells, cell, step) - _end(cells, cell, -step)) // step - 1


def _open_ends(cells: bytearray, cell: int, step: int) -> list[int]:
    return [end for way in (step, -step) if cells[end := _end(cells, cell, way)] == _EMPTY]


def _to_five(cells: bytearray, cell: int, step: int) -> list[int]:
    """The cells that would make this stone's run exactly five."""
    return [end for end in _open_ends(cells, cell, step) if _length(cells, end, step) == 5]


def _fours(cells: bytearray, cell: int, step: int) -> int:
    """A straight four has two ways to five, but is one four. `X.XXX.X` is two."""
    ways = len(_to_five(cells, cell, step))
    return min(ways, 1) if _length(cells, cell, step) == 4 else ways


def _to_straight_four(cells: bytearray, cell: int, step: int) -> list[int]:
    """The cells that would make this stone's run a four with two ways to five."""
    found = []
    for end in _open_ends(cells, cell, step):
        if _length(cells, end, step) == 4:
            cells[end] = _BLACK
            found += [end] * (len(_to_five(cells, end, step)) == 2)
            cells[end] = _EMPTY
    return found


def _is_real(
    cells: bytearray, steps: Sequence[int], completions: list[int], check: Callable[[], None]
) -> bool:
    """A three counts only if a legal move, and not one that wins, makes it a straight four."""
    return any(
        all(_length(cells, cell, step) != 5 for step in steps)
        and not is_foul(cells, steps, cell, check)
        for cell in completions
    )
