"""Draws a Table's board as styled text."""

from __future__ import annotations

from dataclasses import dataclass

import pyengine as pe
from pyengine.board import column_name
from pyengine.cli.terminal.table import Table

Text = list[tuple[str, str]]
"""Pieces of text, each after its prompt_toolkit style."""

FAINT = "fg:#808080"
CURSOR, LAST, WINNING, HINT = "bg:#d70000", "bg:#0087ff", "bg:#00af5f", "bg:#af5fd7"
MARGIN = 4
"""The columns left of the first point."""
_WOOD = "bg:#d7af5f"
_GRID = "fg:#875f00"
_STONES = {pe.Color.BLACK: "fg:#000000", pe.Color.WHITE: "fg:#ffffff"}
_CROSSINGS = ("┌┬┐", "├┼┤", "└┴┘")
_SQUARE = 11  # the width of a tic-tac-toe square: room for "loss in 2"
_Marks = dict[pe.Move, str]


@dataclass(frozen=True)
class Part:
    """The columns and rows of the board that are in view."""

    columns: range
    rows: range


def shown_board(table: Table) -> pe.Board:
    return table.game.board if table.study is None else table.study.board


def draw(table: Table, cursor: pe.Move | None = None, coloured: bool = True) -> Text:
    """The whole board. Without colour, stones are X and O, and brackets do the marking."""
    return [piece for line in lines(table, cursor, coloured) for piece in (*line, ("", "\n"))]


def lines(
    table: Table, cursor: pe.Move | None = None, coloured: bool = True, part: Part | None = None
) -> list[Text]:
    """The board, or a part of it, with the column letters on top."""
    board = shown_board(table)
    outcome = board.outcome()
    hint = table.hint if table.study is None else table.study.better
    marks = dict.fromkeys(outcome.winning_line if outcome else (), WINNING)
    marks = dict.fromkeys(board.moves[-1:], LAST) | marks
    marks |= {move: style for move, style in ((hint, HINT), (cursor, CURSOR)) if move}
    part = part or Part(range(board.width), range(board.height))
    rows = part.rows[::-1] if table.flip else part.rows
    if table.is_tictactoe:
        return _squares(table, board, marks, rows)
    if not coloured:
        return [*_header(board, part.columns, 3), *(_letters(board, marks, y) for y in rows)]
    header = _header(board, part.columns, 2)
    header[-1][0] = ("bold", _arrows(board, part, table.flip).ljust(MARGIN))
    return [*header, *_crossings(board, marks, part.columns, rows, table.flip)]


def header_height(board: pe.Board) -> int:
    """Two letters side by side would run together, so a second row takes the first of them."""
    return len(column_name(board.width - 1))


def _header(board: pe.Board, columns: range, pitch: int) -> list[Text]:
    height = header_height(board)
    names = [column_name(x).rjust(height) for x in columns]
    rows = ("".join(name[row].ljust(pitch) for name in names) for row in range(height))
    return [[("", " " * MARGIN), ("", row.rstrip())] for row in rows]


def _arrows(board: pe.Board, part: Part, flip: bool) -> str:
    """They point to the rest of the board."""
    before, after = part.rows.start > 0, part.rows.stop < board.height
    up, down = (after, before) if flip else (before, after)
    left, right = part.columns.start > 0, part.columns.stop < board.width
    return "←" * left + "↑" * up + "↓" * down + "→" * right


def _crossings(
    board: pe.Board, marks: _Marks, columns: range, rows: range, flip: bool
) -> list[Text]:
    forbidden, drawn = board.forbidden_moves, []
    for y in rows:
        edges = _CROSSINGS[:: -1 if flip else 1][(y > 0) + (y == board.height - 1)]
        text = [("", f"{y + 1:2} "), (f"{_WOOD} {_GRID}", "─" if columns.start else " ")]
        for x in columns:
            move = pe.Move(x, y)
            ground = marks.get(move, _WOOD)
            if (stone := board[move]) is not None:
                text.append((f"{ground} {_STONES[stone]}", "●"))
            elif move in forbidden:
                text.append((f"{ground} fg:#870000 bold", "x"))
            else:
                text.append((f"{ground} {_GRID}", edges[(x > 0) + (x == board.width - 1)]))
            text.append((f"{_WOOD} {_GRID}", "─" if x < board.width - 1 else " "))
        drawn.append(text)
    return drawn


def _letters(board: pe.Board, marks: _Marks, y: int) -> Text:
    cells = []
    for move in (pe.Move(x, y) for x in range(board.width)):
        letter = {pe.Color.BLACK: "X", pe.Color.WHITE: "O", None: "."}[board[move]]
        around = {WINNING: "[]", LAST: "()", HINT: "<>"}.get(marks.get(move, ""), "  ")
        cells.append(f"{around[0]}{letter}{around[1]}")
    return [("", f"{y + 1:2} {''.join(cells).rstrip()}")]


def _squares(table: Table, board: pe.Board, marks: _Marks, rows: range) -> list[Text]:
    """An empty square has its number in a corner."""
    drawn = [[("", "   " + " ".join(name.center(_SQUARE) for name in "abc").rstrip())]]
    scores = table.scores if table.study is None else {}
    for y in rows:
        if y != rows[0]:
            drawn.append([("", "   " + "+".join(["-" * _SQUARE] * 3))])
        top, middle, bottom = [("", "   ")], [("", f" {y + 1} ")], [("", "   ")]
        for move in (pe.Move(x, y) for x in range(3)):
            stone = board[move]
            style = f"{marks[move]} fg:#ffffff" if move in marks else ""
            number = f" {board.index(move) + 1}" if stone is None else ""
            label = scores.get(move, "") if stone is None else table.names[stone]
            bar = ("", "|" * (move.x < 2))
            top += [(style or FAINT, number.ljust(_SQUARE)), bar]
            middle += [(f"{style} bold" if stone else style, label.center(_SQUARE)), bar]
            bottom += [(style, " " * _SQUARE), bar]
        drawn += [top, middle, bottom]
    return drawn


def ranked(table: Table) -> str:
    """The scores that the board has no room for."""
    if table.is_tictactoe or table.study is not None:
        return ""
    return "   ".join(f"{move} {score}" for move, score in table.scores.items())
