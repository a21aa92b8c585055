"""Colours, rules, and how a game ends."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import TYPE_CHECKING

from pyengine._util.checks import shown
from pyengine.errors import InvalidValueError

if TYPE_CHECKING:
    from pyengine.board.move import Move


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
        raise TypeError(f"{name} must be Color.BLACK or Color.WHITE, not {shown(value)}")
    if value not in (1, -1):
        raise InvalidValueError(
            f"{name} must be Color.BLACK (1) or Color.WHITE (-1), not {shown(value)}"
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


def as_rule(value: object) -> Rule:
    """The rule of that name, in any letter case."""
    name = value.strip().lower() if isinstance(value, str) else None
    for rule in Rule:
        if rule == name:
            return rule
    problem = "the caro rule is not supported" if name == "caro" else f"unknown rule {shown(value)}"
    raise InvalidValueError(f"{problem}: choose freestyle, standard or renju")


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
