"""The board as pyengine prints it. It shows no order of moves, so it is a set-up position."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pyengine.board import MAX_SIDE, Color, Move, column_name
from pyengine.errors import InvalidValueError
from pyengine.formats.rules import with_stones
from pyengine.formats.source import Source
from pyengine.game import Game

START = re.compile(
    r"(?<![^\s>])a\s+b\s+c(?:\s+[a-z]{1,2}){0,29}\s+[0-9]{1,2}[\s(\[<]+[.XO#][\s)\]>(\[<]"
)

_USUAL_SIDE = 15  # boards this wide are seldom oblong
_COLUMNS = re.compile(r"a +b +c(?: +[a-z]{1,2}){0,29}")
_ROW = re.compile(r"([0-9]{1,2})([ (\[<]+[.XO#][.XO# ()\[\]<>]*)")
_TURN = re.compile(r"\b(black|white)(?: \([XO]\))? to (?:move|play)\b", re.IGNORECASE)
_LIKE_MOVES = re.compile(r"(?:\W*[a-z]{1,2}[0-9]{1,2})+\W*", re.IGNORECASE)


def read_diagrams(source: Source) -> Iterator[Game]:
    """A line below a diagram may say whose move it is; so may one above the first."""
    first, width, rows, turn = 0, 0, list[tuple[int, str]](), None
    for number, line in source.lines():
        text = line.replace("\xa0", " ")  # as a web page spaces it
        if _COLUMNS.fullmatch(text):
            if rows:
                yield from _position(source, first, width, rows, turn)
                rows, turn = [], None
            first, width = number, len(text.split())
        elif width and (row := _ROW.fullmatch(text)) and len(rows) <= MAX_SIDE:
            rows.append((int(row[1]) - 1, re.sub("[^.XO#]", "", row[2])))
        elif said := _TURN.search(text):
            turn = Color[said[1].upper()]
        elif width and re.match(r"[0-9]{1,2}[ (\[<]+\S[ )\]>]", text):
            raise source.error(f"line {number}", "a diagram's rows hold only X, O, # and dots")
        elif _LIKE_MOVES.fullmatch(text[:99]):
            raise source.error(f"line {number}", "give a diagram or moves, but not both")
        else:
            source.unread.add("text outside the games")
    if rows:
        yield from _position(source, first, width, rows, turn)


def _position(
    source: Source, line: int, width: int, rows: list[tuple[int, str]], turn: Color | None
) -> Iterator[Game]:
    """The diagram as a game, or nothing if it is refused and the caller goes on."""
    with source.at(f"line {line}", may_skip=True):
        if sorted(y for y, _ in rows) != list(range(len(rows))):
            raise InvalidValueError("a row of the diagram is missing, or is there twice")
        for y, marks in rows:
            if len(marks) != width:
                last = column_name(width - 1)
                raise InvalidValueError(f"row {y + 1} of the diagram does not run from a to {last}")
        black, white, blocked = (
            [Move(x, y) for y, marks in rows for x, mark in enumerate(marks) if mark == wanted]
            for wanted in "XO#"
        )
        game = source.game((width, len(rows)))
        if len(rows) < width >= _USUAL_SIDE and source.size is None:
            source.warn(f"line {line}", f"the diagram is {width}x{len(rows)}: is it cut short?")
        yield with_stones(game, black, white, blocked, turn, "'Black to move' or 'White to move'")
