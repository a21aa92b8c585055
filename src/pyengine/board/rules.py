"""Colours, rules, sizes, threats, and how a game ends."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import TYPE_CHECKING, NamedTuple

from pyengine._util.checks import require_int, short_repr
from pyengine.errors import InvalidValueError

if TYPE_CHECKING:
    from pyengine.board.move import Move

Size = int | tuple[int, int]
MIN_SIDE, MAX_SIDE = 3, 32


class Color(IntEnum):
    """A side. The values are those of `Board.to_numpy()`."""

    __module__ = "pyengine"

    BLACK = 1
    WHITE = -1

    @property
    def opponent(self) -> Color:
        """The other side."""
        return Color.WHITE if self is Color.BLACK else Color.BLACK

    def __str__(self) -> str:
        return self.name.lower()

    def __format__(self, spec: str) -> str:
        return format(int(self) if spec.endswith("d") else str(self), spec)


def as_color(name: str, value: object) -> Color:
    """`value` as a Color. Its numbers, 1 and -1, will do; a string or a bool will not."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be Color.BLACK or Color.WHITE, not {short_repr(value)}")
    if value not in (1, -1):
        raise InvalidValueError(
            f"{name} must be Color.BLACK (1) or Color.WHITE (-1), not {short_repr(value)}"
        )
    return Color.BLACK if value == 1 else Color.WHITE


class Word(str, Enum):
    """An enum whose members equal, and print as, their lower-case words."""

    def __str__(self) -> str:
        return str(self.value)


class Rule(Word):
    """What wins, and what is forbidden."""

    __module__ = "pyengine"

    FREESTYLE = "freestyle"
    """`connect` or more in a row."""
    STANDARD = "standard"
    """Exactly five."""
    RENJU = "renju"
    """Black needs exactly five, and may not play an overline, double four or double three."""
    CARO = "caro"
    """Exactly five, unless the opponent has a stone at each of its ends."""
    CARO6 = "caro6"
    """As caro, but six or more always win."""


def as_rule(value: object) -> Rule:
    """The rule of that name, in any letter case."""
    if isinstance(value, Rule):
        return value
    name = value.strip().lower() if isinstance(value, str) else None
    for rule in Rule:
        if rule == name:
            return rule
    raise InvalidValueError(
        f"unknown rule {short_repr(value)}: choose freestyle, standard, renju, caro or caro6"
    )


def default_size(rule: Rule | str = "freestyle") -> int:
    """The side of a board whose size is not given: 15 in renju, as its rules say, or else 18."""
    return 15 if as_rule(rule) is Rule.RENJU else 18


def sides(size: Size) -> tuple[int, int]:
    """The width and height that `size` stands for."""
    pair = size if isinstance(size, (tuple, list)) else (size, size)
    if len(pair) != 2:
        raise TypeError(f"size must be a number or (width, height), not {short_repr(size)}")
    width, height = (require_int("a board's side", side, MIN_SIDE, MAX_SIDE) for side in pair)
    return width, height


class Threat(NamedTuple):
    """Stones in a line that the opponent must mind. Whatever the board's `connect`, a four is one
    stone short of a win, and an open three is one short of an open four."""

    kind: str
    """`"open four"`, `"four"` or `"open three"`."""
    stones: list[Move]
    defences: list[Move]
    """The points of its line where the opponent may put an end to it. An open four has none, nor
    has a four whose block renju forbids."""


Threat.__module__ = "pyengine"


class Termination(Word):
    """Why a game ended. A board knows the first three; a `Game` knows them all."""

    __module__ = "pyengine"

    LINE = "line"
    FULL_BOARD = "full board"
    NO_LEGAL_MOVE = "no legal move"
    """Renju: every empty point is forbidden to Black. A draw."""
    RESIGNATION = "resignation"
    TIME = "time"
    FORFEIT = "forfeit"
    """A player crashed, hung or made an illegal move."""
    RECORDED = "recorded"
    """A file gives the result, but not the reason."""


@dataclass(frozen=True)
class Outcome:
    """The end of a game. `winner` is None for a draw."""

    __module__ = "pyengine"

    winner: Color | None
    termination: Termination
    winning_line: list[Move] = field(default_factory=list)

    def __str__(self) -> str:
        verdict = "Draw" if self.winner is None else f"{self.winner.name.title()} wins"
        if self.termination is Termination.LINE:
            return f"{verdict} with {len(self.winning_line)} in a row"
        if self.termination is Termination.RECORDED:
            return verdict
        return f"{verdict} ({self.termination})"
