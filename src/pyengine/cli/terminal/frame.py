"""Fits the board, the notes and the status lines into the terminal, whatever its size."""

from __future__ import annotations

import itertools

import pyengine as pe
from pyengine.cli.terminal import view
from pyengine.cli.terminal.table import Table
from pyengine.cli.terminal.view import FAINT, Part, Text
from pyengine.cli.terminal.wrap import wrapped

_KEYS = (
    "Arrows and Enter, or type {move}, undo, redo, hint, review, help or quit",
    "Arrows and Enter, or type {move} or help",
    "Type help",
)
_STUDY_KEYS = (
    "Left and Right step, Up and Down go to the errors, Enter returns to the game",
    "Arrows step, Enter returns",
)
_SCROLL_MARGIN = 2  # points kept in view beyond the cursor
_FEWEST_ROWS = 3
_NARROWEST_NOTES = 34
_GAP = 2
_SQUARE_HEIGHT = 4  # of a tic-tac-toe square, with the rule below it


class Frame:
    """It keeps the cursor, and scrolls a board that does not fit, below its column letters."""

    def __init__(self, table: Table) -> None:
        self._table = table
        width, height = self._size = table.game.board.size
        self.cursor = pe.Move(width // 2, height // 2)
        self._corner: tuple[int, int] | None = None
        self._last: list[pe.Move] = []

    def move_cursor(self, across: int, down: int) -> None:
        x, y = self.cursor.x + across, self.cursor.y + (-down if self._table.flip else down)
        self.cursor = pe.Move(_within(x, range(self._size[0])), _within(y, range(self._size[1])))

    def enter(self, line: str) -> bool:
        """`Table.enter`. The cursor goes to a hint, or to a move that was typed."""
        table, before = self._table, self._table.game.moves
        changed = table.enter(line)
        played = table.game.moves[-1:] if table.game.moves[:-1] == before else []
        self.cursor = table.hint or next(iter(played), self.cursor)
        return changed

    def lines(self, typed: str, width: int, height: int) -> list[Text]:
        table = self._table
        notes = "\n".join(table.notes if table.study is None else table.study.verdict())
        beside = width - _GAP - max(map(_length, view.lines(table)))
        footer = self._footer(typed, width)
        header = view.header_height(table.game.board)
        panel = wrapped(notes, beside) if beside >= _NARROWEST_NOTES else []
        if not panel or len(panel) > height - len(footer):
            panel, below = [], [[("", line)] for line in wrapped(notes, width)]
            if header + _FEWEST_ROWS + len(below) + len(footer) <= height:
                footer = [*below, *footer]
        board = self._board(width, height - len(footer) - header)
        return [*_side_by_side(board, panel), *footer][-height:]

    def _board(self, width: int, height: int) -> list[Text]:
        table = self._table
        columns, rows = (width - view.MARGIN) // 2, height
        if table.is_tictactoe:
            columns, rows = 3, (height + 1) // _SQUARE_HEIGHT
        part = self._part(_within(columns, range(1, 33)), _within(rows, range(1, 33)))
        playing = table.sitting.has_person and not table.game.is_game_over() and not table.study
        just_played = self._last == [self.cursor] and table.sitting.computer is not None
        return view.lines(table, self.cursor if playing and not just_played else None, part=part)

    def _part(self, columns: int, rows: int) -> Part:
        """Scroll to a new last move, taking the cursor along if need be; or else to the cursor."""
        last = view.shown_board(self._table).moves[-1:]
        follows_move = last != self._last or self._table.study is not None
        self._last = last
        targets = [self.cursor] * (self._table.study is None) + last * follows_move
        left, top = self._corner or (self.cursor.x - columns // 2, self.cursor.y - rows // 2)
        across = _scrolled(left, columns, self._size[0], [each.x for each in targets])
        down = _scrolled(top, rows, self._size[1], [each.y for each in targets])
        self._corner = across.start, down.start
        self.cursor = pe.Move(_within(self.cursor.x, across), _within(self.cursor.y, down))
        return Part(across, down)

    def _footer(self, typed: str, width: int) -> list[Text]:
        table, study = self._table, self._table.study
        status, message = (study.status(), study.detail()) if study else (table.status(), "")
        lines = [[("", line)] for line in wrapped(view.ranked(table), width)]
        lines += _headed(status, message or table.message, width)
        if clocks := table.clocks():
            ticking = None if table.game.is_game_over() else table.game.turn
            lines.append([])
            for color, time in clocks.items():
                lines[-1] += [("reverse" if color is ticking else "", f" {time} "), ("", " ")]
        offered = "" if typed or study else str(self.cursor)
        start = max(0, len(typed) + len("> ") + 1 - width)
        lines.append([("", f"> {typed[start:]}"), ("[SetCursorPosition]", ""), (FAINT, offered)])
        move = "1 to 9" if table.is_tictactoe else "a move"
        choices = [each.format(move=move) for each in _KEYS]
        if study is not None:
            choices = list(_STUDY_KEYS) if study.review else ["Enter cancels"]
        return [*lines, [(FAINT, next((each for each in choices if len(each) <= width), ""))]]


def _within(value: int, span: range) -> int:
    return min(max(value, span.start), span.stop - 1)


def _scrolled(start: int, room: int, total: int, targets: list[int]) -> range:
    """The least scrolling that shows each target in turn."""
    room = min(room, total)
    margin = min(_SCROLL_MARGIN, (room - 1) // 2)
    for target in targets:
        start = _within(start, range(target + margin + 1 - room, target - margin + 1))
    start = _within(start, range(total - room + 1))
    return range(start, start + room)


def _length(line: Text) -> int:
    return sum(len(piece) for _, piece in line)


def _headed(status: str, message: str, width: int) -> list[Text]:
    """The status in bold, and the message beside it if that fits, or else below."""
    if len(status) + _GAP + len(message) <= width:
        return [[("bold", status), ("", " " * _GAP + message)]]
    parts = (("bold", status), ("", message))
    return [[(style, line)] for style, text in parts for line in wrapped(text, width)]


def _side_by_side(board: list[Text], panel: list[str]) -> list[Text]:
    width = max(map(_length, board)) + _GAP
    return [
        [*(line or ()), ("", " " * (width - _length(line or [])) + note if note else "")]
        for line, note in itertools.zip_longest(board, panel)
    ]
