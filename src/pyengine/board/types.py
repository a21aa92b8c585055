"""The game's plain values: moves and their text, colours, rules, sizes, threats and outcomes."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import NamedTuple, overload

from pyengine._util.checks import require_int, short_repr
from pyengine.errors import InvalidMoveError, InvalidValueError

Size = int | tuple[int, int]
MIN_SIDE, MAX_SIDE = 3, 32

_MOVE = re.compile(r"[\s,]*([a-zA-Z]{1,2})([1-9][0-9]{0,2})(?![0-9])")
_JOINER = re.compile(r"\s*[-_](?=\s*[a-zA-Z])")
_SEPARATORS = re.compile(r"[\s,]*")


def column_name(x: int) -> str:
    """The letters of column `x`, from 0: a to z, then aa, ab and so on. `i` is not skipped."""
    high, low = divmod(x, 26)
    return (column_name(high - 1) if high else "") + chr(ord("a") + low)


@dataclass(frozen=True, order=True)
class Move:
    """A point: column `x` and row `y`, both from 0 at the top left. `Move(0, 0)` is `a1`."""

    __module__ = "pyengine"

    x: int
    y: int

    def __post_init__(self) -> None:
        if type(self.x) is not int or type(self.y) is not int:
            object.__setattr__(self, "x", require_int("x", self.x))
            object.__setattr__(self, "y", require_int("y", self.y))

    @staticmethod
    def parse(text: str) -> Move:
        """The one move that `text` names, such as `"j10"`, in any letter case."""
        if not isinstance(text, str):
            raise InvalidMoveError(f"move text must be a string, not {short_repr(text)}")
        return _parse_one(text) if len(text) < 16 else _parse_one.__wrapped__(text)

    def __str__(self) -> str:
        if 0 <= self.x < 26 * 27 and 0 <= self.y < 999:
            return f"{column_name(self.x)}{self.y + 1}"
        return f"({short_repr(self.x)}, {short_repr(self.y)})"

    def __reduce__(self) -> tuple[type[Move], tuple[int, int]]:
        return Move, (self.x, self.y)


@functools.lru_cache(maxsize=4096)
def _named(column: str, row: str) -> Move:
    x = -1
    for letter in column.lower():
        x = 26 * (x + 1) + ord(letter) - ord("a")
    return Move(x, int(row) - 1)


def iter_moves(text: str) -> Iterator[Move]:
    """The moves in `text`, with spaces, commas, line ends, `-`, `_` or nothing between them."""
    at = 0
    while found := _MOVE.match(text, at):
        yield _named(found[1], found[2])
        at = (_JOINER.match(text, found.end()) or found).end()
    if not _SEPARATORS.fullmatch(text, at):
        rest = text[at:].replace(",", " ").split(None, 1)[0]
        raise InvalidMoveError(
            f"cannot read {short_repr(rest)} as a move: write the column's letter and the row's"
            " number, as in h8"
        )


@functools.lru_cache(maxsize=4096)
def _parse_one(text: str) -> Move:
    moves = list(itertools.islice(iter_moves(text), 2))
    if len(moves) != 1:
        raise InvalidMoveError(f"expected one move, such as h8, not {short_repr(text)}")
    return moves[0]


def as_move(move: object) -> Move:
    """A Move from a Move or its text. A tuple is refused: it could as well be (row, column)."""
    if isinstance(move, Move):
        return move
    if isinstance(move, str):
        return Move.parse(move)
    raise InvalidMoveError(
        f"{short_repr(move)} is not a move: pass text such as 'h8', or Move(x=column, y=row)"
    )


def as_moves(moves: str | Iterable[Move | str]) -> Iterator[Move]:
    """Moves from move text, or from a collection of Moves and single moves' texts."""
    if isinstance(moves, str):
        return iter_moves(moves)
    if not isinstance(moves, Iterable):
        raise InvalidMoveError(f"expected move text or a list of moves, not {short_repr(moves)}")
    return map(as_move, moves)


def move_text(moves: Iterable[Move]) -> str:
    """The moves, separated by spaces."""
    return " ".join(map(str, moves))


@functools.lru_cache(maxsize=64)
def points(width: int, height: int) -> tuple[Move, ...]:
    """Every point of a board, in reading order."""
    return tuple(Move(x, y) for y in range(height) for x in range(width))


def apply_symmetry(offset: tuple[int, int], symmetry: int) -> tuple[int, int]:
    """The image of a step `(x, y)` under a symmetry, which is a number from 0 to 7.

    Bit 1 negates x, bit 2 negates y, and then bit 4 swaps them.
    """
    x = -offset[0] if symmetry & 1 else offset[0]
    y = -offset[1] if symmetry & 2 else offset[1]
    return (y, x) if symmetry & 4 else (x, y)


@functools.lru_cache(maxsize=64)
def symmetries(width: int, height: int) -> tuple[tuple[int, ...], ...]:
    """The eight symmetries of a square, or the four of a rectangle, numbered as in
    `apply_symmetry`. Each lists, for every point's index, the index of its image."""
    found = []
    for symmetry in range(8 if width == height else 4):
        steps = (apply_symmetry(step, symmetry) for step in ((1, 0), (0, 1)))
        across, down = (y * width + x for x, y in steps)
        corner = max(0, -across) * (width - 1) + max(0, -down) * (height - 1)
        rows = range(corner, corner + down * height, down)
        found.append(tuple(i for row in rows for i in range(row, row + across * width, across)))
    return tuple(found)


class LegalMoves(Sequence[Move]):
    """The legal moves of one position, in reading order. Later moves do not change it."""

    __slots__ = ("_mask", "_points")

    def __init__(self, board_points: tuple[Move, ...], mask: bytes) -> None:
        self._points = board_points
        self._mask = mask

    def __len__(self) -> int:
        return self._mask.count(1)

    def __iter__(self) -> Iterator[Move]:
        return itertools.compress(self._points, self._mask)

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> list[Move]: ...
    def __getitem__(self, index: int | slice) -> Move | list[Move]:
        if isinstance(index, int) and index >= 0:
            # Skip ahead by the illegal points passed so far, until no new one is passed.
            at, skipped = index, 0
            while (illegal := self._mask.count(0, 0, at + 1)) != skipped:
                at, skipped = index + illegal, illegal
            if at < len(self._points):
                return self._points[at]
        return list(self)[index]

    def __contains__(self, move: object) -> bool:
        point, last = as_move(move), self._points[-1]
        inside = 0 <= point.x <= last.x and 0 <= point.y <= last.y
        return inside and self._mask[point.y * (last.x + 1) + point.x] == 1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (LegalMoves, list, tuple)) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<LegalMoves: {move_text(self) or 'none'}>"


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
