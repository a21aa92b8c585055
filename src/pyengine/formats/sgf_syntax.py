"""SGF's syntax, both ways: a stream as games of properties, and the values of those."""

from __future__ import annotations

import functools
import re
import string
from collections.abc import Iterator
from decimal import Decimal

from pyengine._util.checks import short_repr
from pyengine.board import Move
from pyengine.errors import FormatError, InvalidValueError
from pyengine.formats.source import CHUNK_BYTES, Source

MAX_DEPTH = 2_000
MAX_GAME_BYTES = 32 << 20
MAX_GAME_VALUES = 1_000_000
"""Together these keep the one game that is in memory well under 1 GB."""

OPEN, CLOSE, NODE = "(", ")", ";"
Token = tuple[str, str, int]
"""OPEN, CLOSE, NODE or a property's name; one value, unescaped; the offset in the buffer."""

GAME_START = re.compile(r"\(\s{0,99}(?:;\s{0,999}[\w;()]|[A-Z]{1,2}\[)", re.ASCII)
_STRAY_MOVE = r"(?:;\s{0,99}[BWbw]\s{0,9}|\]\s{0,99}[BW])\[[a-zA-Z]{2}\]"
_GAME_OR_MOVE = re.compile(rf"{GAME_START.pattern}|\(\s?;\s{{0,99}}\Z|{_STRAY_MOVE}", re.ASCII)
_ROOT = re.compile(r"\(\s{0,99};[^;]{0,999}?(?<![A-Z])(?:GM|FF|SZ)\[", re.IGNORECASE)
_NOT_BLANK = re.compile("[^ \t\n\0\x1a\ufeff]")
_LOOKAHEAD = 2048  # longer than any match of those

# The source has no CR. So in the buffer, CR hides the escapes that would confuse a pattern.
_BACKSLASH, _BRACKET = "\r\r", "\\\r"
_TOKEN = re.compile(
    r"""\s*(?: ([;()]) | (?:(\w{1,64})\s*)? \[ (
        [^\[\]]*
        # Some programs leave the inner bracket of PB[anna[3k]] bare. No SGF follows such a one.
      | [^\[\]]* (?:
            (?<!;[BW]) \[ [^\[\]]* \]
            (?! [\s;(]* (?: \w{1,64}\s*\[ | \[ | \Z | \)(?![^\[\]()]{0,999}\]) ) )
            [^\[\]]*
        ){0,20} (?:\[[^\]]*)?
    ) \] | )""",
    re.ASCII | re.VERBOSE,
)
_UNFINISHED = re.compile(r"\w{0,64}\s*(?:(\[)|\Z)", re.ASCII)


class _SyntaxError(Exception):
    """The offset and the cause."""


class _CutShortError(_SyntaxError):
    """The buffer ends inside the game, which is an error if the file ends there too."""


class Scanner:
    """Holds one game and a chunk or two, however long the stream is."""

    def __init__(self, source: Source) -> None:
        self.number = 0
        """Of the latest game, from 1."""
        self._source, self._buffer, self._is_exhausted = source, "", False
        self._at = self._sure = 0  # what starts before `_sure` is whole, or too long to be right
        self._origin = 0, 0  # the line and column of the buffer's start

    def __iter__(self) -> Iterator[list[Token]]:
        """Each game's tokens, without its outer brackets."""
        while self._seek(_NOT_BLANK):
            if not GAME_START.match(self._buffer, self._at):
                self._source.unread.add("text outside the games")
                if not self._seek(_GAME_OR_MOVE):
                    return
            try:
                if self._buffer[self._at] != OPEN:
                    raise _SyntaxError(self._at, "a move outside any game: a bracket is wrong")
                self.number += 1
                yield self._game()
            except _SyntaxError as fault:
                self._source.refuse(self.error(*fault.args))
                self._at += 1
                self._seek(_ROOT)  # now only its header tells a game from a variation

    def error(self, offset: int, cause: object) -> FormatError:
        """An error at a token of the latest game."""
        line, column = self._position(offset)
        place = f"game {max(self.number, 1)}, line {line + 1}, column {column + 1}"
        return self._source.error(place, cause)

    def _position(self, offset: int) -> tuple[int, int]:
        (line, column), last = self._origin, self._buffer.rfind("\n", 0, offset)
        column = column + offset if last < 0 else offset - last - 1
        return line + self._buffer.count("\n", 0, offset), column

    def _refill(self, wanted: int) -> None:
        """Drop what is done with, and read that many more letters."""
        self._origin = self._position(self._at)
        pieces, self._at = [self._buffer[self._at :]], 0
        while wanted > 0 and not self._is_exhausted:
            self._is_exhausted = (chunk := next(self._source.texts, None)) is None
            pieces.append(chunk or "")
            wanted -= len(pieces[-1])
        self._buffer = "".join(pieces).replace("\\\\", _BACKSLASH).replace("\\]", _BRACKET)
        self._sure = len(self._buffer) - (0 if self._is_exhausted else _LOOKAHEAD)

    def _seek(self, pattern: re.Pattern[str]) -> bool:
        """Go on to the next match, or else to the end of the file."""
        while True:
            found = pattern.search(self._buffer, self._at)
            self._at = max(self._at, min(found.start(), self._sure) if found else self._sure)
            if self._at < self._sure or self._is_exhausted:
                return found is not None
            self._refill(CHUNK_BYTES)

    def _game(self) -> list[Token]:
        while True:
            try:
                return self._scan()
            except _CutShortError:
                if (held := len(self._buffer) - self._at) > MAX_GAME_BYTES:
                    cause = f"one game is larger than the limit of {MAX_GAME_BYTES >> 20} MB"
                    raise _SyntaxError(self._at, cause) from None
                if self._is_exhausted:
                    raise
                # The scan starts over, so a large game gets all its room at once.
                self._refill(CHUNK_BYTES if held < 2 * CHUNK_BYTES else MAX_GAME_BYTES)

    def _scan(self) -> list[Token]:
        """The game's tokens. If it is whole, the scan goes on after it."""
        tokens: list[Token] = []
        depth, name, room, sure = 0, "", MAX_GAME_VALUES, self._sure
        for token in _TOKEN.finditer(self._buffer, self._at + 1):
            (mark, written, value), at = token.groups(), token.end()
            if at > sure or (value is None and not mark):
                break
            if mark:
                name, start = "", at - 1
                if mark == NODE and tokens and tokens[-1][0] == NODE:
                    continue
                if (depth := depth + (mark == OPEN) - (mark == CLOSE)) < 0:
                    self._at = at
                    return tokens
                room -= mark == OPEN
                tokens.append((mark, "", start))
            else:
                start = token.start(2) if written else token.start(3) - 1
                if not (name := _property_name(written) if written else name):
                    raise _SyntaxError(start, "a value has no property name before it")
                room -= 1
                is_escaped = "\\" in value or "\r" in value
                tokens.append((name, _unescaped(value) if is_escaped else value, start))
            if depth > MAX_DEPTH:
                raise _SyntaxError(start, f"variations are deeper than the limit of {MAX_DEPTH:,}")
            if room < 0:
                raise _SyntaxError(start, f"one game has more than {MAX_GAME_VALUES:,} values")
        if (cut := _UNFINISHED.match(self._buffer, at)) or at > sure:
            inside = "a value" if cut and cut[1] else "the game: it is cut short, or lacks a ')'"
            raise _CutShortError(at, f"the file ends inside {inside}")
        found = short_repr(self._buffer[at : at + 30].partition("\n")[0], 20)
        raise _SyntaxError(at, f"expected a property or one of ; ( ), but found {found}")


@functools.lru_cache(maxsize=512)
def _property_name(name: str) -> str:
    """Old SGF pads names with small letters, as in AddBlack; a hand may write them all small."""
    capitals = "".join(char for char in name if not char.islower())
    return capitals if len(name) > 2 and 1 <= len(capitals) <= 2 else name.upper()


# Values

_AXIS = string.ascii_lowercase + string.ascii_uppercase
_DIVIDER = re.compile(r"(?<!\\):")
_MOST_PARTS = 99


class Composed(str):
    """A value with an escaped colon. It remembers which of its colons divide it."""

    parts: list[str]


def _unescaped(text: str) -> str:
    text = text.replace(_BRACKET, "]").replace("\\\n", "")
    parts = _DIVIDER.split(text, _MOST_PARTS) if "\\:" in text else [text]
    parts = [part.replace("\\", "").replace(_BACKSLASH, "\\") for part in parts]
    if "\\:" not in text:
        return parts[0]
    value = Composed(":".join(parts))
    value.parts = parts
    return value


def _escaped(text: str) -> str:
    if isinstance(text, Composed):
        return ":".join(_escaped(part).replace(":", "\\:") for part in text.parts)
    return with_line_feeds(text).replace("\\", "\\\\").replace("]", "\\]")


def property_text(name: str, *values: str) -> str:
    return f"{name}[{']['.join(map(_escaped, values))}]" if values else ""


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def one_line(text: str) -> str:
    """SGF's simple text, such as a name, has spaces for line breaks and tabs."""
    return re.sub(r"\r\n|[\r\n\t\v\f]", " ", text)


def point_text(move: Move) -> str:
    return _AXIS[move.x] + _AXIS[move.y]


@functools.lru_cache(maxsize=4096)
def read_point(letters: str, side: int) -> Move:
    """Capitals count on from z where the board's `side` needs that. Elsewhere case is ignored."""
    if not re.fullmatch("[a-zA-Z]{2}", letters := letters.strip()):
        text = short_repr(letters)
        raise InvalidValueError(f"cannot read {text} as a point: SGF writes two letters, as in hh")
    return Move(*map(_AXIS.index, letters if side > 26 else letters.lower()))


def read_points(value: str, side: int) -> list[Move]:
    """A point, or the rectangle between two."""
    if not value.strip():
        return []
    corners = [read_point(corner, side) for corner in value.split(":", 1)]
    xs, ys = sorted(move.x for move in corners), sorted(move.y for move in corners)
    return [Move(x, y) for y in range(ys[0], ys[-1] + 1) for x in range(xs[0], xs[-1] + 1)]


def number_text(seconds: float) -> str:
    """SGF's reals have no exponent."""
    return format(Decimal(repr(float(seconds))), "f").removesuffix(".0")


def read_seconds(text: str) -> float | None:
    return float(text) if re.fullmatch(r"\s*[0-9]{1,30}(\.[0-9]{0,400})?\s*", text) else None
