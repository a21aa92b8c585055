"""The values of SGF properties, both ways: text, points and results."""

from __future__ import annotations

import functools
import re
import string

from pyengine._util.checks import shown
from pyengine.board import Color, Move, Outcome, Termination
from pyengine.errors import InvalidValueError

VERSION = 1
"""Of the private properties, whose names start with PY. It is stored as PYFORMAT."""
HEADERS = {"PB": "black_name", "PW": "white_name", "EV": "event", "DT": "date"}
LETTERS = {Color.BLACK: "B", Color.WHITE: "W"}

_AXIS = string.ascii_lowercase + string.ascii_uppercase
_LINE_BREAK = re.compile(r"\r\n|[\r\n\t\v\f]")
_DIVIDER = re.compile(r"(?<!\\):")
_MOST_PARTS = 99
_REASON_LETTERS = {Termination.RESIGNATION: "R", Termination.TIME: "T", Termination.FORFEIT: "F"}
_REASON_WORDS = (
    (Termination.TIME, re.compile(r"^t$|\btime|超时")),
    (Termination.RESIGNATION, re.compile("^r$|resign|中盘")),
    (Termination.FORFEIT, re.compile("^f$|forfeit|illegal|forbidden|crash|disconnect")),
)
_WINS = (
    (
        Color.BLACK,
        re.compile(r"b\s*\+|b$|black\s*(?:\+|$|win|won)|1\s*[-:]\s*0$|[黑黒].{0,3}[胜勝]"),
    ),
    (Color.WHITE, re.compile(r"w\s*\+|w$|white\s*(?:\+|$|win|won)|0\s*[-:]\s*1$|白.{0,3}[胜勝]")),
    (None, re.compile(r"0$|d$|draw|jigo|1/2|0\.5\s*[-:]|½|和")),
)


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


def unescape(text: str) -> str:
    text = with_line_feeds(text)
    if "\\" not in text:
        return text
    # No CR is left, so it can stand for an escaped backslash while the others are dropped.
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


def read_point(value: bytes, large: bool) -> Move:
    """Capitals count on from z on a `large` board, and are small letters on any other."""
    return _point(value.strip(), large)


@functools.lru_cache(maxsize=4096)
def _point(letters: bytes, large: bool) -> Move:
    if len(letters) != 2 or not letters.isalpha():
        text = shown(letters[:50].decode(errors="replace"))
        raise InvalidValueError(f"cannot read {text} as a point: SGF writes two letters, as in hh")
    x, y = (_AXIS.index(letter) for letter in (letters if large else letters.lower()).decode())
    return Move(x, y)


def read_points(value: bytes, large: bool) -> list[Move]:
    """A point, or the rectangle between two."""
    if not value.strip():
        return []
    corners = [read_point(corner, large) for corner in value.split(b":", 1)]
    xs, ys = sorted(move.x for move in corners), sorted(move.y for move in corners)
    return [Move(x, y) for y in range(ys[0], ys[-1] + 1) for x in range(xs[0], xs[-1] + 1)]


def result_text(outcome: Outcome) -> str:
    if outcome.winner is None:
        return "0"
    return f"{LETTERS[outcome.winner]}+{_REASON_LETTERS.get(outcome.termination, '')}"


def read_result(text: str, explanation: str = "") -> Outcome | None:
    """What RE says, or None if it names no result. Its reason may be in the `explanation`."""
    words = text.strip().lower()
    for winner, pattern in _WINS:
        if found := pattern.match(words):
            reasons = (words[found.end() :].strip(), explanation.lower()) if winner else ()
            ends = (end for said in reasons for end, word in _REASON_WORDS if word.search(said))
            return Outcome(winner, next(ends, Termination.RECORDED))
    return None


def number_text(seconds: float) -> str:
    """SGF's reals have no exponent."""
    if "e" in (text := repr(float(seconds))):
        from decimal import Decimal

        text = format(Decimal(text), "f")
    return text.removesuffix(".0")


def read_seconds(text: str) -> float | None:
    return float(text) if re.fullmatch(r"\s*[0-9]{1,30}(\.[0-9]{0,400})?\s*", text) else None
