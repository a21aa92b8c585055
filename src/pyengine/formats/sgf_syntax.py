"""SGF's syntax, both ways: a stream as games of properties, and the values of those."""

from __future__ import annotations

import functools
import re
import string
from collections.abc import Iterator

from pyengine._util.checks import short_repr
from pyengine.board import Move
from pyengine.errors import FormatError, InvalidValueError
from pyengine.formats.source import CHUNK_BYTES, Source

MAX_DEPTH = 2_000
MAX_GAME_BYTES = 32 << 20
MAX_GAME_VALUES = 1_000_000
"""Together these keep the one game that is in memory well under 1 GB."""

GAME_START = re.compile(r"\(\s{0,99}(?:;\s{0,999}[\w;()]|[A-Z]{1,2}\[)", re.ASCII)
_ROOT = re.compile(r"\(\s{0,99};[^;]{0,999}?(?<![A-Z])(?:GM|FF|SZ)\[", re.IGNORECASE)
_LOOKAHEAD = 2048  # longer than any match of GAME_START, _ROOT or _STRAY
_STRAY = re.compile(r";\s{0,99}[BWbw]\s{0,9}\[[a-zA-Z]{2}\]|\]\s{0,99}[BW]\[[a-zA-Z]{2}\]")
_BLANK = " \t\n\0\x1a\ufeff"
_SPACE = re.compile(r"\s*")
# A bracket or semicolon, or a property's next value: whole if it is plain, else just opened.
_TOKEN = re.compile(r"\s*(?:([;()])|(?:([0-9A-Z_a-z]{1,64})\s*)?\[(?:([^\[\]\\]*)\])?)")
_GOES_ON = re.compile(r"[\s;(]*(?:\w{0,64}\s*\[|\Z)|[\s;(]*\)(?![^\[\]()]{0,999}\])", re.ASCII)
_LOST_END = re.compile(r";\s{0,99}[BW]\[")  # in a value, this is a move after a missing bracket
_MOST_BRACKETS = 20

OPEN, CLOSE, NODE = "(", ")", ";"
Token = tuple[str, str, int]
"""OPEN, CLOSE, NODE or a property's name; one value, unescaped; the offset in the buffer."""


class _SyntaxError(Exception):
    """The offset and the cause."""


class _CutShortError(Exception):
    """The buffer ends inside the game: the offset and the cause, if the file ends there too."""


@functools.lru_cache(maxsize=512)
def _property_name(name: str) -> str:
    """Old SGF pads names with small letters, as in AddBlack; a hand may write them all small."""
    capitals = "".join(char for char in name if not char.islower())
    return capitals if len(name) > 2 and 1 <= len(capitals) <= 2 else name.upper()


def _unescaped_bracket(buffer: str, at: int) -> int:
    """Escapes are blanked out of ever longer stretches, which is quick however many there are."""
    width = 64
    while at < len(buffer):
        stretch = buffer[at : at + width].replace("\\\\", "  ").replace("\\]", "  ")
        if (found := stretch.find("]")) >= 0:
            return at + found
        at += len(stretch) + stretch.endswith("\\")
        width = min(2 * width, CHUNK_BYTES)
    return -1


def _value_end(buffer: str, start: int) -> int:
    """Where the value that starts at `start` ends, or -1."""
    end = _unescaped_bracket(buffer, start)
    # Some programs do not escape a bracket that closes one in the text, as in PB[anna[3k]].
    for _ in range(_MOST_BRACKETS):
        if end < 0 or buffer.count("[", start, end) <= buffer.count("]", start, end):
            break
        if _GOES_ON.match(buffer, end + 1) or _LOST_END.search(buffer, start, end):
            break
        end = _unescaped_bracket(buffer, end + 1)
    return end


class Scanner:
    """Holds one game and a chunk or two, however long the stream is."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.number = 0
        """Of the latest game, from 1."""
        self._buffer = ""
        self._at = 0
        self._lines = self._column = 0
        self._exhausted = False

    def __iter__(self) -> Iterator[list[Token]]:
        """Each game's tokens, without its outer brackets."""
        while True:
            try:
                if not self._find_game():
                    return
                self.number += 1
                yield self._game()
            except _SyntaxError as fault:
                self._source.refuse(self.error(*fault.args))
                self._skip_to_root()

    def error(self, offset: int, cause: object) -> FormatError:
        """An error at a token of the latest game."""
        lines, column = self._position(offset)
        place = f"game {max(self.number, 1)}, line {lines + 1}, column {column + 1}"
        return self._source.error(place, cause)

    def _position(self, offset: int) -> tuple[int, int]:
        """The line and the column, from 0."""
        last = self._buffer.rfind("\n", 0, offset)
        column = offset + self._column if last < 0 else offset - last - 1
        return self._lines + self._buffer.count("\n", 0, offset), column

    def _skip_to_root(self) -> None:
        """Once the brackets cannot be trusted, only its header tells a game from a variation."""
        self._at += 1
        while not (root := _ROOT.search(self._buffer, self._at)) and not self._exhausted:
            self._at = max(self._at, len(self._buffer) - _LOOKAHEAD)
            self._refill(CHUNK_BYTES)
        self._at = root.start() if root else len(self._buffer)

    def _refill(self, wanted: int) -> None:
        """Drop what is done with, and read until `wanted` letters lie ahead."""
        self._lines, self._column = self._position(self._at)
        pieces, self._at = [self._buffer[self._at :]], 0
        ahead = len(pieces[0])
        while ahead < wanted and not self._exhausted:
            chunk = next(self._source.texts, None)
            self._exhausted = chunk is None
            pieces.append(chunk or "")
            ahead += len(pieces[-1])
        self._buffer = "".join(pieces)

    def _find_game(self) -> bool:
        """Skip the text between games, which must hold no moves."""
        while True:
            start = GAME_START.search(self._buffer, self._at)
            stop = start.start() if start else len(self._buffer)
            if stray := _STRAY.search(self._buffer, self._at, stop):
                self._at = stray.start()
                raise _SyntaxError(self._at, "a move outside any game: a bracket is wrong")
            passed = stop if start or self._exhausted else -_LOOKAHEAD
            if self._buffer[self._at : passed].strip(_BLANK):
                self._source.unread.add("text outside the games")
            if start:
                self._at = stop
                return True
            if self._exhausted:
                if cut := re.search(r"\(\s*;\s*\Z", self._buffer[self._at :][-_LOOKAHEAD:]):
                    self._at = len(self._buffer) - len(cut[0])
                return cut is not None
            self._at = max(self._at, stop - _LOOKAHEAD)
            self._refill(CHUNK_BYTES)

    def _game(self) -> list[Token]:
        while True:
            try:
                return self._scan()
            except _CutShortError as cut:
                held = len(self._buffer) - self._at
                if held > MAX_GAME_BYTES:
                    cause = f"one game is larger than the limit of {MAX_GAME_BYTES >> 20} MB"
                    raise _SyntaxError(self._at, cause) from None
                if self._exhausted:
                    raise _SyntaxError(*cut.args) from None
                # The scan starts over, so a large game gets all its room at once.
                self._refill(CHUNK_BYTES + (held if held < 2 * CHUNK_BYTES else MAX_GAME_BYTES))

    def _scan(self) -> list[Token]:
        """The game's tokens. If it is whole, the scan goes on after it."""
        buffer, tokens, match = self._buffer, list[Token](), _TOKEN.match
        sure = len(buffer) if self._exhausted else len(buffer) - _LOOKAHEAD
        at, depth, name, room = self._at + 1, 0, "", MAX_GAME_VALUES
        while (token := match(buffer, at)) and (at := token.end()) <= sure:
            mark, raw_name, value = token.groups()
            if mark == ";":
                name = ""
                if not tokens or tokens[-1][0] != NODE:
                    tokens.append((NODE, "", at - 1))
            elif mark == ")":
                if not depth:
                    self._at = at
                    return tokens
                name, depth = "", depth - 1
                tokens.append((CLOSE, "", at - 1))
            else:
                start = token.start(2) if raw_name else at - 1
                if (room := room - 1) < 0:
                    cause = f"one game has more than {MAX_GAME_VALUES:,} values and variations"
                    raise _SyntaxError(start, cause)
                if mark:
                    name, depth = "", depth + 1
                    if depth > MAX_DEPTH:
                        cause = f"variations are nested deeper than the limit of {MAX_DEPTH:,}"
                        raise _SyntaxError(start, cause)
                    tokens.append((OPEN, "", start))
                    continue
                name = _property_name(raw_name) if raw_name else name
                if not name:
                    raise _SyntaxError(start, "a value has no property name before it")
                if value is None:
                    if (end := _value_end(buffer, at)) < 0 or end >= sure:
                        raise _CutShortError(start, f"the file ends inside the value of {name}")
                    value, at = _unescape(buffer[at:end]), end + 1
                tokens.append((name, value, start))
        at = space.end() if (space := _SPACE.match(buffer, at)) else at
        rest = buffer[at : at + _LOOKAHEAD]
        if token or at >= sure or re.fullmatch(r"\w{1,64}\s*", rest, re.ASCII):
            raise _CutShortError(
                at, "the file ends inside the game: it is cut short, or lacks a ')'"
            )
        found = short_repr(rest.partition("\n")[0], 20)
        raise _SyntaxError(at, f"expected a property or one of ; ( ), but found {found}")


# Values

_AXIS = string.ascii_lowercase + string.ascii_uppercase
_LINE_BREAK = re.compile(r"\r\n|[\r\n\t\v\f]")
_DIVIDER = re.compile(r"(?<!\\):")
_MOST_PARTS = 99


class Composed(str):
    """A value with an escaped colon. It remembers which of its colons divide it."""

    parts: list[str]

    @classmethod
    def of(cls, parts: list[str]) -> Composed:
        value = cls(":".join(parts))
        value.parts = parts
        return value


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _unescape(text: str) -> str:
    # The source has no CR, so it can stand for an escaped backslash while the others are dropped.
    text = text.replace("\\\\", "\r").replace("\\\n", "")
    parts = _DIVIDER.split(text, _MOST_PARTS) if "\\:" in text else [text]
    plain = [part.replace("\\", "").replace("\r", "\\") for part in parts]
    return Composed.of(plain) if "\\:" in text else plain[0]


def one_line(text: str) -> str:
    """SGF's simple text, such as a name, has spaces for line breaks and tabs."""
    return _LINE_BREAK.sub(" ", text)


def escape(text: str) -> str:
    return with_line_feeds(text).replace("\\", "\\\\").replace("]", "\\]")


def point_text(move: Move) -> str:
    return _AXIS[move.x] + _AXIS[move.y]


@functools.lru_cache(maxsize=4096)
def read_point(letters: str, large: bool) -> Move:
    """Capitals count on from z on a `large` board, and are small letters on any other."""
    if not re.fullmatch("[a-zA-Z]{2}", letters := letters.strip()):
        text = short_repr(letters)
        raise InvalidValueError(f"cannot read {text} as a point: SGF writes two letters, as in hh")
    return Move(*map(_AXIS.index, letters if large else letters.lower()))


def read_points(value: str, large: bool) -> list[Move]:
    """A point, or the rectangle between two."""
    if not value.strip():
        return []
    corners = [read_point(corner, large) for corner in value.split(":", 1)]
    xs, ys = sorted(move.x for move in corners), sorted(move.y for move in corners)
    return [Move(x, y) for y in range(ys[0], ys[-1] + 1) for x in range(xs[0], xs[-1] + 1)]


def number_text(seconds: float) -> str:
    """SGF's reals have no exponent."""
    if "e" in (text := repr(float(seconds))):
        from decimal import Decimal

        text = format(Decimal(text), "f")
    return text.removesuffix(".0")


def read_seconds(text: str) -> float | None:
    return float(text) if re.fullmatch(r"\s*[0-9]{1,30}(\.[0-9]{0,400})?\s*", text) else None


# Writing properties

_NAME = re.compile("[A-Z]{1,64}")
_ODD_NAME = re.compile("[A-Z0-9_]{1,64}")
_COMPOSED = frozenset({"AP", "AR", "FG", "LB", "LN"})
_ONE_LINE = frozenset("AN BR BT CP DT EV GN N ON OT PB PC PW RE RO RU SO US WR WT".split())  # noqa: SIM905
# A node may have one value from each of these groups.
_GROUPS = {
    **{name: name for name in _ONE_LINE},
    **{name: name for name in "AP BL FG GC HA HO KM MN OB OW PM ST TM V WL".split()},  # noqa: SIM905
    **dict.fromkeys(("DM", "GB", "GW", "UC"), "position"),
    **dict.fromkeys(("BM", "DO", "IT", "TE"), "move"),
}
# A point may have one value from each of these.
_POINT_GROUPS = {
    **dict.fromkeys(("CR", "MA", "SL", "SQ", "TR"), "mark"),
    **{name: name for name in ("AR", "DD", "LB", "LN", "VW")},
}


def property_text(name: str, *values: str) -> str:
    return f"{name}[{']['.join([_value(name, value) for value in values])}]" if values else ""


def properties_text(properties: dict[str, list[str]], reserved: frozenset[str]) -> str:
    """What one node cannot hold, and the `reserved` names, go into PYPROPERTY as `name:value`."""
    text, odd = "", []
    taken: set[object] = set()
    seen: set[tuple[str, str]] = set()
    for name, values in sorted(properties.items()):
        if not _ODD_NAME.fullmatch(name) or name in ("B", "W", "C") or isinstance(values, str):
            raise InvalidValueError(
                f"cannot write the property {name!r}: it needs a name in capitals other than B, W"
                " and C, and a list of texts"
            )
        if name in reserved or not _NAME.fullmatch(name):
            odd += [f"{name}:{value}" for value in values]
            continue
        fitting = []
        for value in values:
            slot = _slot(name, value)
            if slot is None or slot not in taken:
                taken.add(slot)
                fitting.append(value)
            elif (name, value) not in seen:
                odd.append(f"{name}:{value}")
            seen.add((name, value))
        text += property_text(name, *fitting)
    return text + property_text("PYPROPERTY", *odd)


def _slot(name: str, value: str) -> object:
    """What this value shares with those that it excludes, or None."""
    if name in _POINT_GROUPS:
        return _POINT_GROUPS[name], value.partition(":")[0] if name == "LB" else value
    return _GROUPS.get(name)


def _value(name: str, value: str) -> str:
    if isinstance(value, Composed):
        parts = value.parts
    elif name in _COMPOSED and value.count(":") > 1:
        parts = value.split(":", 1)
    else:
        return escape(one_line(value) if name in _ONE_LINE else value)
    return ":".join(escape(part).replace(":", "\\:") for part in parts)
