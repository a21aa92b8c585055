"""Draws a board as styled text: in colour, in plain letters, or as tic-tac-toe's squares."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import pyengine as pe
from pyengine import tictactoe
from pyengine.board import column_name
from pyengine.cli.table import Table

Text = list[tuple[str, str]]
"""Pieces of text, each after its prompt_toolkit style."""
Marks = Mapping[pe.Move, str]
"""The style of each point that stands out."""

FAINT = "fg:#808080"
CURSOR, HINT, _THREAT = "bg:#d70000", "bg:#af5fd7", "bg:#d75f00"
_LAST, _WINNING, _WOOD, _GRID = "bg:#0087ff", "bg:#00af5f", "bg:#d7af5f", "fg:#875f00"
_STONES = {pe.Color.BLACK: "fg:#000000", pe.Color.WHITE: "fg:#ffffff"}
_BRACKETS = {_WINNING: "[{}]", _LAST: "({})", HINT: "<{}>", _THREAT: "{{{}}}"}
_CROSSINGS = ("┌┬┐", "├┼┤", "└┴┘")
_SQUARE = 11  # the width of a tic-tac-toe square: room for "loss in 2"


class Picture(NamedTuple):
    """A board in three parts, so that the letters and the numbers can stay while it scrolls."""

    letters: list[str]
    numbers: list[str]
    """One for each line of `points`."""
    points: list[Text]

    def whole(self) -> Text:
        text = [("", f"   {line.rstrip()}\n") for line in self.letters]
        for number, line in zip(self.numbers, self.points, strict=True):
            text += [("", f"{number:>2} "), *line, ("", "\n")]
        return text


def advice(table: Table) -> Marks:
    """A hint, and the stones of any threat that it answers."""
    if table.hint is None:
        return {}
    threats = () if table.is_tictactoe else table.game.board.threats(table.game.turn.opponent)
    stones = (stone for each in threats if table.hint in each.defences for stone in each.stones)
    return {**dict.fromkeys(stones, _THREAT), table.hint: HINT}


def ranked(table: Table) -> str:
    """The scores that the board has no room for."""
    scores = {} if table.is_tictactoe else table.scores
    return "   ".join(f"{move} {score}" for move, score in scores.items())


def draw(table: Table, board: pe.Board, marks: Marks, coloured: bool = True) -> Picture:
    """It marks the last move and a winning line too. Without colour, brackets do the marking."""
    outcome = board.outcome()
    winning = dict.fromkeys(outcome.winning_line if outcome else (), _WINNING)
    marks = {**dict.fromkeys(board.moves[-1:], _LAST), **winning, **marks}
    rows = range(board.height)[:: -1 if table.flip else 1]
    if table.is_tictactoe:
        return _squares(board, marks, rows, table.scores)
    # Two letters side by side would run together, so a second line takes the first of them.
    height = len(column_name(board.width - 1))
    names = [column_name(x).rjust(height) for x in range(board.width)]
    gap = " " if coloured else "  "
    letters = [f" {gap.join(line)} " for line in zip(*names, strict=True)]
    points = _crossings(board, marks, rows) if coloured else _plain(board, marks, rows)
    return Picture(letters, [str(y + 1) for y in rows], points)


def _crossings(board: pe.Board, marks: Marks, rows: range) -> list[Text]:
    signs = {stone: (_STONES[color], "●") for color in pe.Color for stone in board.stones(color)}
    signs |= dict.fromkeys(board.forbidden_moves, ("fg:#870000 bold", "x"))
    signs |= dict.fromkeys(board.blocked, ("fg:#4e4e4e", "■"))
    drawn = []
    for y in rows:
        edges = _CROSSINGS[(y != rows[0]) + (y == rows[-1])]
        line = [(_WOOD, " ")]
        for x in range(board.width):
            move, is_last = pe.Move(x, y), x == board.width - 1
            ink, sign = signs.get(move, (_GRID, edges[(x > 0) + is_last]))
            line.append((f"{marks.get(move, _WOOD)} {ink}", sign))
            line.append((f"{_WOOD} {_GRID}", " " if is_last else "─"))
        drawn.append(line)
    return drawn


def _plain(board: pe.Board, marks: Marks, rows: range) -> list[Text]:
    signs = {stone: tictactoe.MARKS[color] for color in pe.Color for stone in board.stones(color)}
    signs |= dict.fromkeys(board.blocked, "#")
    cells = [[" . "] * board.width for _ in rows]
    for move in {*signs, *marks}:
        brackets = _BRACKETS.get(marks.get(move, ""), " {} ")
        cells[move.y][move.x] = brackets.format(signs.get(move, "."))
    return [[("", "".join(cells[y]).rstrip())] for y in rows]


def _squares(board: pe.Board, marks: Marks, rows: range, scores: Mapping[pe.Move, str]) -> Picture:
    """An empty square has its number in a corner."""
    labels = {**scores, **dict.fromkeys(board.blocked, "#")}
    numbers, drawn = [], []
    for y in rows:
        top, middle, bottom = [], [], []
        for move in (pe.Move(x, y) for x in range(3)):
            stone, bar = board[move], ("", "|" * (move.x < 2))
            style = f"{marks[move]} fg:#ffffff" if move in marks else ""
            number = f" {board.index(move) + 1}" if stone is None else ""
            label = labels.get(move, "") if stone is None else tictactoe.MARKS[stone]
            top += [(style or FAINT, number.ljust(_SQUARE)), bar]
            middle += [(f"{style} bold" if stone else style, label.center(_SQUARE)), bar]
            bottom += [(style, " " * _SQUARE), bar]
        drawn += [top, middle, bottom, [("", "+".join(["-" * _SQUARE] * 3))]]
        numbers += ["", str(y + 1), "", ""]
    return Picture([" ".join(name.center(_SQUARE) for name in "abc")], numbers[:-1], drawn[:-1])
