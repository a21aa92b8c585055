"""Pictures of a board: a text diagram and an SVG."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyengine.move import Move, column_name
from pyengine.rules import Color

if TYPE_CHECKING:
    from pyengine.board import Board

_MARKS = {Color.BLACK: "X", Color.WHITE: "O", None: "."}
_PITCH = 28  # pixels between lines


def diagram(board: Board, flip: bool) -> str:
    """Black is X and White is O."""
    width = len(column_name(board.width - 1)) + 1
    rows = [
        f"{y + 1:2}" + "".join(_MARKS[board[Move(x, y)]].rjust(width) for x in range(board.width))
        for y in range(board.height)
    ]
    header = "  " + "".join(column_name(x).rjust(width) for x in range(board.width))
    return "\n".join([header, *(reversed(rows) if flip else rows)])


def svg(board: Board, flip: bool) -> str:
    """The last move has a blue dot, and the winning line red rings."""

    def across(x: int) -> int:
        return round((x + 1.5) * _PITCH)

    def down(y: int) -> int:
        return across(board.height - 1 - y if flip else y)

    def circle(move: Move, radius: int, style: str) -> str:
        return f'<circle cx="{across(move.x)}" cy="{down(move.y)}" r="{radius}" {style}/>'

    width, height = across(board.width), across(board.height)
    columns, rows = range(board.width), range(board.height)
    grid = [f"M{across(x)} {down(0)}V{down(rows[-1])}" for x in columns]
    grid += [f"M{across(0)} {down(y)}H{across(columns[-1])}" for y in rows]
    parts = [
        f'<rect width="{width}" height="{height}" rx="6" fill="#e3bc74"/>',
        f'<path d="{"".join(grid)}" stroke="#5c4420"/>',
        *(f'<text x="{across(x)}" y="19">{column_name(x)}</text>' for x in columns),
        *(f'<text x="15" y="{down(y) + 4}">{y + 1}</text>' for y in rows),
    ]
    for color, fill in ((Color.BLACK, "#1b1b1b"), (Color.WHITE, "#fafafa")):
        parts += [circle(m, 13, f'fill="{fill}" stroke="#333"') for m in board.stones(color)]
    if outcome := board.outcome():
        ring = 'fill="none" stroke="#e03131" stroke-width="3"'
        parts += [circle(move, 13, ring) for move in outcome.winning_line]
    parts += [circle(move, 4, 'fill="#1c7ed6"') for move in board.moves[-1:]]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12"'
        f' text-anchor="middle">{"".join(parts)}</svg>'
    )
