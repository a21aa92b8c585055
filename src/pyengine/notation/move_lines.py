"""Finds the lines of moves in a text as people, spreadsheets and scripts write it."""

from __future__ import annotations

import itertools
import json
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from pyengine._util.checks import shown
from pyengine.notation.source import Source

MAX_JSON_BYTES = 32 << 20

RESULT = re.compile(
    r"(?<![^\s,])[({]?(1\s*[-:]\s*0|0\s*[-:]\s*1|(?:1/2|0\.5)\s*[-:]\s*(?:1/2|0\.5)|1/2|\*|draw"
    r"|[bw]\+\w{0,10}|(?:(?:black|white)\s+)?resign(?:s|ed)?|(?:black|white)\s+(?:wins|won))[)}.]?$",
    re.IGNORECASE,
)
"""How a game may end."""

_LIKE_DATA = re.compile(r"(?<![a-z0-9.])[a-z]{1,2}[0-9]{1,2}(?![0-9.])|[0-9],\s*-?[0-9]", re.I)
_PASS = re.compile(r"(?:[0-9]+\W+)?(?:pass\W*)+", re.I)
_TITLE = re.compile(r"[^\W\d_]{3}|^[-=*_~` ]{3,}$|^d?x\W+d?y$", re.I)
_SPELLINGS = str.maketrans(
    dict.fromkeys(";|\u3001", ",")
    | dict.fromkeys("\"'\u2018\u2019\u201c\u201d\u2192\u200b", " ")
    | dict.fromkeys("\u2010\u2212\u2013\u2014", "-")
    | {"\u2044": "/"}
)
# What a spreadsheet shows for a broken formula, in any language, or for a narrow column.
_ERROR_CELL = re.compile(
    r"(?:^|(?<=[,;\t\"]))\s?(#[¡¿]?[^\s#,;!?a-z\u0430-\u044f]{2,15}[!?]|#N/[A-Z]|#NV|#\u041d/\u0414"
    r"|Err:[0-9]{3})(?=\s*(?:[,;\t\"]|$))|(?:^|(?<=[,;\t]))(#{3,})(?=[,;])|(?<=[,;])(#{3,})$"
    r"|(#(?:REF!|VALUE!|DIV/0!|NUM!|NULL!|NAME\?|N/A))"
)
_JSON = re.compile(r"""\{\s*(?:["']|$)|\[[\[(\s]*(?:["'{\]]|$|-?[0-9]+\s*,)""")
_PYTHON_AS_JSON = str.maketrans("()'\u201c\u201d", '[]"""')
_ONE_MOVE = re.compile(r"\s*(?:[a-z]{1,2}[0-9]{1,3}|pass)\s*", re.I)


class Line(NamedTuple):
    place: str
    text: str
    fault: str = ""
    """Why it cannot be read."""
    is_item: bool = False
    """It is a whole entry of a JSON list."""


def move_lines(source: Source) -> Iterator[Line]:
    """Without comments, a title, or text at the end. A result joins the line before it."""
    last: Line | None = None
    for line in _data_lines(source):
        if last and not line.fault and RESULT.fullmatch(line.text):
            if re.search("[a-zA-Z]", last.text) and not RESULT.search(last.text):
                last = last._replace(text=f"{last.text} {line.text}")
                continue
            if re.search("[a-zA-Z*]", line.text):
                continue
        if last:
            yield last
        last = line
    if last:
        yield last


def _cleaned(text: str) -> str:
    text = text if text.isascii() else unicodedata.normalize("NFKC", text)
    return text.translate(_SPELLINGS).strip(", \t")


def _data_lines(source: Source) -> Iterator[Line]:
    title: Line | None = None
    aside: Line | None = None
    began, lines = False, source.lines()
    for number, raw in lines:
        place, text, fault = f"line {number}", raw.partition("#")[0], ""
        if not began and _JSON.match(raw):
            yield from _json_lines(source, itertools.chain([(number, raw)], lines))
            return
        if ("#" in raw or "Err:" in raw) and (cell := _ERROR_CELL.search(raw)):
            word = cell.lastindex or 0
            if cell.start(word) <= len(text):  # and not inside a comment
                fault = f"{cell[word]} is a spreadsheet's error in place of a move: mend that cell"
        if not (text := _cleaned(text)) and not fault:
            continue
        is_data = fault or _PASS.fullmatch(text) or (began and not aside and RESULT.fullmatch(text))
        if not is_data and _TITLE.search(text) and not _LIKE_DATA.search(text):
            title = title or Line(place, raw)
            aside = aside or (Line(place, raw) if began else None)
            continue
        if aside is not None:
            raise source.error(aside.place, f"expected moves, not {shown(aside.text)}")
        began = True
        yield Line(place, text, fault)
    if title is not None and not began:
        cause = f"expected SGF, psq, rec, moves or openings, not {shown(title.text)}"
        raise source.error(title.place, cause)


def _json_lines(source: Source, lines: Iterator[tuple[int, str]]) -> Iterator[Line]:
    """One or more lists, in JSON or as Python prints them."""
    pieces, size, last = [], 0, 1
    for number, raw in lines:
        pieces.append("\n" * (number - last) + raw * (not raw.startswith(("#", "//", "```"))))
        size, last = size + len(pieces[-1]), number
        if size > MAX_JSON_BYTES:
            raise source.error("", f"JSON is larger than the limit of {MAX_JSON_BYTES >> 20} MB")
    text = re.sub(r",(\s*\])", r" \1", "".join(pieces).translate(_PYTHON_AS_JSON))
    at, count, gap = 0, itertools.count(1), re.compile(r"[^\s,]")
    while start := gap.search(text, at):
        try:
            if start[0] == "{":
                raise ValueError("it holds objects")
            value, at = json.JSONDecoder().raw_decode(text, start.start())
            for moves in _games_in(value):
                yield Line(f"entry {next(count)}", _cleaned(moves), is_item=True)
        except (ValueError, RecursionError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
            raise source.error(
                "", f'cannot read this JSON as a list such as ["h8i9j10", "h8h9"]: {cause[:99]}'
            ) from None


def _games_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield from [value] * bool(value.strip())
    elif not isinstance(value, list):
        raise ValueError("it holds objects" if isinstance(value, dict) else f"it holds {value}")
    elif value and all(_is_step(item) for item in value):
        yield " ".join(map(str, value)) if isinstance(value[0], str) else str(value)
    else:
        for item in value:
            yield from _games_in(item)


def _is_step(item: object) -> bool:
    """A part of one game: a move, a coordinate, a pair of them, or the result."""
    if isinstance(item, str):
        return bool(_ONE_MOVE.fullmatch(item) or RESULT.fullmatch(item))
    pair = isinstance(item, list) and len(item) == 2 and all(type(n) is int for n in item)
    return pair or type(item) is int
