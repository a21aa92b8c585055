"""Pictures of a board: a text diagram and an SVG."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from pyengine.board.move import Move, column_name
from pyengine.board.rules import Color

_MARKS = {Color.BLACK: "X", Color.WHITE: "O"}
_FILLS = {Color.BLACK: "#1b1b1b", Color.WHITE: "#fafafa"}
_PITCH = 28  # pixels between lines


def diagram(size: tuple[int, int], stones: Mapping[Move, Color], flip: bool) -> str:
    """Black is X and White is O."""
    columns, rows = map(range, size)
    width = len(column_name(columns[-1])) + 1
    cells = [[".".rjust(width)] * len(columns) for _ in rows]
    for move, color in stones.items():
        cells[move.y][move.x] = _MARKS[color].rjust(width)
    lines = [f"{y + 1:2}" + "".join(cells[y]) for y in rows]
    header = "  " + "".join(column_name(x).rjust(width) for x in columns)
    return "\n".join([header, *(reversed(lines) if flip else lines)])


def svg(
    size: tuple[int, int],
    stones: Mapping[Move, Color],
    dotted: Iterable[Move],
    ringed: Iterable[Move],
    flip: bool,
) -> str:
    """A blue dot marks the last move, and red rings the winning line."""
    columns, rows = map(range, size)

    def across(x: int) -> int:
        return round((x + 1.5) * _PITCH)

    def down(y: int) -> int:
        return across(rows[-1] - y if flip else y)

    def circle(move: Move, radius: int, style: str) -> str:
        return f'<circle cx="{across(move.x)}" cy="{down(move.y)}" r="{radius}" {style}/>'

    width, height = map(across, size)
    grid = [f"M{across(x)} {down(0)}V{down(rows[-1])}" for x in columns]
    grid += [f"M{across(0)} {down(y)}H{across(columns[-1])}" for y in rows]
    parts = [
        f'<rect width="{width}" height="{height}" rx="6" fill="#e3bc74"/>',
        f'<path d="{"".join(grid)}" stroke="#5c4420"/>',
        *(f'<text x="{across(x)}" y="19">{column_name(x)}</text>' for x in columns),
        *(f'<text x="15" y="{down(y) + 4}">{y + 1}</text>' for y in rows),
    ]
    parts += [circle(move, 13, f'fill="{_FILLS[stones[move]]}" stroke="#333"') for move in stones]
    parts += [circle(move, 13, 'fill="none" stroke="#e03131" stroke-width="3"') for move in ringed]
    parts += [circle(move, 4, 'fill="#1c7ed6"') for move in dotted]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12"'
        f' text-anchor="middle">{"".join(parts)}</svg>'
    )
