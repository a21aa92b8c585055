"""Draws a Table as styled text: its board, and a frame that fits a terminal of any size."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import pyengine as pe
from pyengine.board import column_name, move_text
from pyengine.cli import review
from pyengine.cli.options import wrapped
from pyengine.cli.terminal import commands
from pyengine.cli.terminal.table import Table
from pyengine.review import score_words

Text = list[tuple[str, str]]
"""Pieces of text, each after its prompt_toolkit style."""

_FAINT = "fg:#808080"
_CURSOR, _LAST, _WINNING, _HINT = "bg:#d70000", "bg:#0087ff", "bg:#00af5f", "bg:#af5fd7"
_MARGIN = 4
"""The columns left of the first point."""
_WOOD = "bg:#d7af5f"
_GRID = "fg:#875f00"
_STONES = {pe.Color.BLACK: "fg:#000000", pe.Color.WHITE: "fg:#ffffff"}
_BRACKETS = {_WINNING: "[{}]", _LAST: "({})", _HINT: "<{}>"}
_CROSSINGS = ("┌┬┐", "├┼┤", "└┴┘")
_SQUARE = 11  # the width of a tic-tac-toe square: room for "loss in 2"
_Marks = dict[pe.Move, str]
_KEYS = (
    "Arrows and Enter, or type {move}, undo, redo, hint, review, help or quit",
    "Arrows and Enter, or type {move} or help",
    "Type help",
)
_REVIEW_KEYS = (
    "Left and Right step, Up and Down go to the errors, Enter returns to the game",
    "Arrows step, Enter returns",
)
_SCROLL_MARGIN = 2  # points kept in view beyond the cursor
_FEWEST_ROWS = 3
_NARROWEST_NOTES = 34
_GAP = 2
_SQUARE_HEIGHT = 4  # of a tic-tac-toe square, with the rule below it
_BETTER_PLIES = 5


@dataclass(frozen=True)
class _Part:
    """The columns and rows of the board that are in view."""

    columns: range
    rows: range


def _shown_board(table: Table) -> pe.Board:
    game = table.game
    return game.board_at(game.mainline()[table.review_index]) if table.review else game.board


def draw(table: Table, coloured: bool = True) -> Text:
    """The whole board. Without colour, stones are X and O, and brackets do the marking."""
    return [piece for line in _board_lines(table, None, coloured) for piece in (*line, ("", "\n"))]


def _board_lines(
    table: Table, cursor: pe.Move | None = None, coloured: bool = True, part: _Part | None = None
) -> list[Text]:
    """The board, or a part of it, with the column letters on top."""
    board = _shown_board(table)
    outcome = board.outcome()
    hint = next(iter(table.review[table.review_index].better), None) if table.review else table.hint
    marks = dict.fromkeys(outcome.winning_line if outcome else (), _WINNING)
    marks = dict.fromkeys(board.moves[-1:], _LAST) | marks
    marks |= {move: style for move, style in ((hint, _HINT), (cursor, _CURSOR)) if move}
    part = part or _Part(range(board.width), range(board.height))
    rows = part.rows[::-1] if table.flip else part.rows
    if table.is_tictactoe:
        return _squares(table, board, marks, rows)
    if not coloured:
        return [*_header(board, part.columns, 3), *_letters(board, marks, rows)]
    header = _header(board, part.columns, 2)
    header[-1][0] = ("bold", _arrows(board, part, table.flip).ljust(_MARGIN))
    return [*header, *_crossings(board, marks, part.columns, rows, table.flip)]


def _header_height(board: pe.Board) -> int:
    """Two letters side by side would run together, so a second row takes the first of them."""
    return len(column_name(board.width - 1))


def _header(board: pe.Board, columns: range, pitch: int) -> list[Text]:
    height = _header_height(board)
    names = [column_name(x).rjust(height) for x in columns]
    rows = ("".join(name[row].ljust(pitch) for name in names) for row in range(height))
    return [[("", " " * _MARGIN), ("", row.rstrip())] for row in rows]


def _arrows(board: pe.Board, part: _Part, flip: bool) -> str:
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


def _letters(board: pe.Board, marks: _Marks, rows: range) -> list[Text]:
    cells = [[" . "] * board.width for _ in range(board.height)]
    for color, cell in zip(pe.Color, (" X ", " O "), strict=True):
        for stone in board.stones(color):
            cells[stone.y][stone.x] = cell
    for move, style in marks.items():
        cells[move.y][move.x] = _BRACKETS[style].format(cells[move.y][move.x].strip())
    return [[("", f"{y + 1:2} {''.join(cells[y]).rstrip()}")] for y in rows]


def _squares(table: Table, board: pe.Board, marks: _Marks, rows: range) -> list[Text]:
    """An empty square has its number in a corner."""
    drawn = [[("", "   " + " ".join(name.center(_SQUARE) for name in "abc").rstrip())]]
    scores = {} if table.is_reviewing else table.scores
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
            top += [(style or _FAINT, number.ljust(_SQUARE)), bar]
            middle += [(f"{style} bold" if stone else style, label.center(_SQUARE)), bar]
            bottom += [(style, " " * _SQUARE), bar]
        drawn += [top, middle, bottom]
    return drawn


def ranked(table: Table) -> str:
    """The scores that the board has no room for."""
    if table.is_tictactoe or table.is_reviewing:
        return ""
    return "   ".join(f"{move} {score}" for move, score in table.scores.items())


class Frame:
    """It keeps the cursor, and scrolls a board that does not fit, below its column letters."""

    def __init__(self, table: Table) -> None:
        self._table = table
        width, height = self._size = table.game.board.size
        self.cursor = pe.Move(width // 2, height // 2)
        self._corner: tuple[int, int] | None = None
        self._last: list[pe.Move] = []
        self._settled: object = None  # the cursor and the room, when it last scrolled

    def move_cursor(self, across: int, down: int) -> None:
        x, y = self.cursor.x + across, self.cursor.y + (-down if self._table.flip else down)
        self.cursor = pe.Move(_within(x, range(self._size[0])), _within(y, range(self._size[1])))

    def step_review(self, across: int, down: int) -> None:
        """Across is a move earlier or later, and down is to the nearest error that way."""
        table = self._table
        stops = [each.number - 1 for each in table.review or () if across or each.is_flagged]
        ahead = [stop for stop in stops if (stop - table.review_index) * (across or down) > 0]
        table.review_index = (min if across + down > 0 else max)(ahead, default=table.review_index)

    def enter(self, line: str) -> bool:
        """`commands.enter`. The cursor goes to a hint, or to a move that was typed."""
        table, before = self._table, self._table.game.moves
        changed = commands.enter(table, line)
        played = table.game.moves[-1:] if table.game.moves[:-1] == before else []
        self.cursor = table.hint or next(iter(played), self.cursor)
        return changed

    def lines(self, typed: str, width: int, height: int) -> list[Text]:
        table = self._table
        verdict = table.review and review.verdict(table.review, table.side, table.names)
        notes = "\n".join(verdict or table.notes)
        beside = width - _GAP - max(map(_length, _board_lines(table)))
        footer = self._footer(typed, width)
        header = _header_height(table.game.board)
        panel = wrapped(notes, beside) if beside >= _NARROWEST_NOTES else []
        if not panel or len(panel) > height - len(footer):
            panel, below = [], [[("", line)] for line in wrapped(notes, width)]
            if header + _FEWEST_ROWS + len(below) + len(footer) <= height:
                footer = [*below, *footer]
        board = self._board(width, height - len(footer) - header)
        return [*_side_by_side(board, panel), *footer][-height:]

    def _board(self, width: int, height: int) -> list[Text]:
        table = self._table
        columns, rows = (width - _MARGIN) // 2, height
        if table.is_tictactoe:
            columns, rows = 3, (height + 1) // _SQUARE_HEIGHT
        part = self._part(_within(columns, range(1, 33)), _within(rows, range(1, 33)))
        playing = table.has_person and not table.game.is_game_over() and not table.is_reviewing
        just_played = self._last == [self.cursor] and table.computer is not None
        return _board_lines(table, self.cursor if playing and not just_played else None, part=part)

    def _part(self, columns: int, rows: int) -> _Part:
        """Scroll to a new last move, taking the cursor along if need be; or to a moved cursor."""
        last = _shown_board(self._table).moves[-1:]
        follows_move = last != self._last or self._table.is_reviewing
        self._last = last
        follows_cursor = self._settled != (self.cursor, columns, rows)
        targets = [self.cursor] * follows_cursor + last * follows_move
        left, top = self._corner or (self.cursor.x - columns // 2, self.cursor.y - rows // 2)
        across = _scrolled(left, columns, self._size[0], [each.x for each in targets])
        down = _scrolled(top, rows, self._size[1], [each.y for each in targets])
        self._corner = across.start, down.start
        self.cursor = pe.Move(_within(self.cursor.x, across), _within(self.cursor.y, down))
        self._settled = self.cursor, columns, rows
        return _Part(across, down)

    def _footer(self, typed: str, width: int) -> list[Text]:
        table = self._table
        status, message = _reviewed_move(table) or (table.status(), table.message)
        lines = [[("", line)] for line in wrapped(ranked(table), width)]
        lines += _headed(status, message, width)
        if clocks := table.clocks():
            ticking = None if table.game.is_game_over() else table.game.turn
            lines.append([])
            for color, time in clocks.items():
                lines[-1] += [("reverse" if color is ticking else "", f" {time} "), ("", " ")]
        offered = "" if typed or table.is_reviewing else str(self.cursor)
        start = max(0, len(typed) + len("> ") + 1 - width)
        lines.append([("", f"> {typed[start:]}"), ("[SetCursorPosition]", ""), (_FAINT, offered)])
        move = "1 to 9" if table.is_tictactoe else "a move"
        choices = [each.format(move=move) for each in _KEYS]
        if table.is_reviewing:
            choices = list(_REVIEW_KEYS) if table.review else ["Enter cancels"]
        return [*lines, [(_FAINT, next((each for each in choices if len(each) <= width), ""))]]


def _reviewed_move(table: Table) -> tuple[str, str] | None:
    """The status and the message, while a review is shown."""
    if not table.review:
        return None
    move = table.review[table.review_index]
    text = f"{score_words(move.after, table.side, table.names)}. {move.advice(table.names)}"
    if move.better:
        instead = score_words(move.best.score, table.side, table.names)
        text += f" Better: {move_text(move.better[:_BETTER_PLIES])} ({instead})."
    return f"{move}{move.judgement.mark} {review.judgement(table.review, move)}", text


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
