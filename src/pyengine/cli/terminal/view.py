"""Draws a Table as styled text."""

from __future__ import annotations

import pyengine as pe
from pyengine.board import column_name
from pyengine.cli.terminal.table import Table

Text = list[tuple[str, str]]
"""Pieces of text, each after its prompt_toolkit style."""

_WOOD = "bg:#d7af5f"
_GRID = "fg:#875f00"
_STONES = {pe.Color.BLACK: "fg:#000000", pe.Color.WHITE: "fg:#ffffff"}
CURSOR, LAST, WINNING, HINT = "bg:#d70000", "bg:#0087ff", "bg:#00af5f", "bg:#af5fd7"
_CROSSINGS = ("┌┬┐", "├┼┤", "└┴┘")
_SQUARE = 11  # the width of a tic-tac-toe square: room for "loss in 2"


def draw(table: Table, cursor: pe.Move | None = None, coloured: bool = True) -> Text:
    """The board. Without colour, stones are X and O, and brackets do the marking."""
    board = table.game.board
    outcome = board.outcome()
    marks = dict.fromkeys(outcome.winning_line if outcome else (), WINNING)
    marks = dict.fromkeys(board.moves[-1:], LAST) | marks
    marks |= {move: style for move, style in ((table.hint, HINT), (cursor, CURSOR)) if move}
    if table.is_tictactoe:
        return _squares(table, board, marks)
    text = _crossings(board, marks) if coloured else _letters(board, marks)
    ranked = "   ".join(f"{move} {score}" for move, score in table.scores.items())
    return [*text, ("", f"{ranked}\n")] if ranked else text


def _header(board: pe.Board, pitch: int) -> str:
    """Two letters side by side would run together, so a second row takes the first of them."""
    names = [column_name(x).rjust(2) for x in range(board.width)]
    rows = ("".join(name[row].ljust(pitch) for name in names) for row in (0, 1))
    return "".join(f"    {row.rstrip()}\n" for row in rows if row.strip())


def _crossings(board: pe.Board, marks: dict[pe.Move, str]) -> Text:
    forbidden = board.forbidden_moves
    text = [("", _header(board, 2))]
    for y in range(board.height):
        text += [("", f"{y + 1:2} "), (_WOOD, " ")]
        for x in range(board.width):
            move = pe.Move(x, y)
            ground = marks.get(move, _WOOD)
            if (stone := board[move]) is not None:
                text.append((f"{ground} {_STONES[stone]}", "●"))
            elif move in forbidden:
                text.append((f"{ground} fg:#870000 bold", "x"))
            else:
                edges = _CROSSINGS[(y > 0) + (y == board.height - 1)]
                text.append((f"{ground} {_GRID}", edges[(x > 0) + (x == board.width - 1)]))
            if ground == CURSOR:
                text.insert(-1, ("[SetCursorPosition]", ""))  # scrolls a small terminal
            text.append((f"{_WOOD} {_GRID}", "─" if x < board.width - 1 else " "))
        text.append(("", "\n"))
    return text


def _letters(board: pe.Board, marks: dict[pe.Move, str]) -> Text:
    rows = [_header(board, 3)]
    for y in range(board.height):
        cells = []
        for move in (pe.Move(x, y) for x in range(board.width)):
            letter = {pe.Color.BLACK: "X", pe.Color.WHITE: "O", None: "."}[board[move]]
            around = {WINNING: "[]", LAST: "()", HINT: "<>"}.get(marks.get(move, ""), "  ")
            cells.append(f"{around[0]}{letter}{around[1]}")
        rows.append(f"{y + 1:2} {''.join(cells).rstrip()}\n")
    return [("", "".join(rows))]


def _squares(table: Table, board: pe.Board, marks: dict[pe.Move, str]) -> Text:
    text = [("", "   " + " ".join(name.center(_SQUARE) for name in "abc").rstrip() + "\n")]
    for y in range(3):
        for row in range(3):
            text.append(("", f" {y + 1} " if row == 1 else "   "))
            for move in (pe.Move(x, y) for x in range(3)):
                stone = board[move]
                label = table.scores.get(move, "") if stone is None else table.side(stone)
                style = f"{marks[move]} fg:#ffffff" if move in marks else ""
                text.append(
                    (f"{style} bold" if stone else style, (label * (row == 1)).center(_SQUARE))
                )
                text.append(("", "|" if move.x < 2 else "\n"))
        if y < 2:
            text.append(("", "   " + "+".join(["-" * _SQUARE] * 3) + "\n"))
    return text
