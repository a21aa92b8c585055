"""What an SGF game says before its moves: the board, the rule and the set-up stones."""

from __future__ import annotations

import re
from collections.abc import Callable

from pyengine._util.checks import shown
from pyengine.board import Board, Color, Move, Rule, as_rule
from pyengine.errors import InvalidValueError
from pyengine.notation.rule_names import described_rule
from pyengine.notation.sgf_values import VERSION, read_points
from pyengine.notation.variant import Options

SETUP = frozenset({"AB", "AW", "AE"})
SINGLE = frozenset({"GM", "FF", "CA", "SZ", "RU", "RE", "PYFORMAT", "PYCONNECT", "PYRULE"})
"""Properties of the whole game that can have just one value."""

# Gomoku is 4, but Go editors leave it at 1, and ZJRenju writes 5.
_GAMES = ("", "1", "4", "5")
_SIZE = re.compile(r"([0-9]{1,6})(?:\s*[:xX*]\s*([0-9]{1,6}))?")
_TURNS = {"b": Color.BLACK, "1": Color.BLACK, "w": Color.WHITE, "2": Color.WHITE}


def _number(header: dict[str, str], name: str) -> int | None:
    if name not in header:
        return None
    if not re.fullmatch("[0-9]{1,6}", text := header[name].strip()):
        raise InvalidValueError(f"{name} must be a whole number, not {shown(text)}")
    return int(text)


def _rule(header: dict[str, str], warn: Callable[[str], None]) -> Rule | None:
    if "PYRULE" in header:
        return as_rule(header["PYRULE"])
    rule, doubt = described_rule(header.get("RU", ""))
    if doubt and "PYFORMAT" not in header:
        warn(f"{doubt}: give the rule")
    return rule


def empty_board(
    header: dict[str, str], options: Options, warn: Callable[[str], None]
) -> tuple[Board, frozenset[str]]:
    """The board that the SINGLE properties describe, and what had to be assumed."""
    if (version := _number(header, "PYFORMAT") or VERSION) > VERSION:
        raise InvalidValueError(f"written by a newer pyengine (format {version})")
    if (kind := header.get("GM", "").strip()) not in _GAMES:
        raise InvalidValueError(f"not five in a row: GM is {shown(kind)}, and gomoku is 4")
    size = None
    if "SZ" in header:
        if not (found := _SIZE.fullmatch(header["SZ"].strip())):
            given = shown(header["SZ"])
            raise InvalidValueError(f"SZ must be like 15 or 7:6, with sides 3 to 32, not {given}")
        size = int(found[1]), int(found[2] or found[1])
    rule = options.rule or _rule(header, warn)
    board = options.board(size, rule, _number(header, "PYCONNECT"), 19 if kind == "1" else 15)
    return board, options.assumed(size is not None, rule is not None)


def read_turn(value: bytes) -> Color:
    text = value.decode(errors="replace").strip().lower()
    if (turn := _TURNS.get({"black": "b", "white": "w"}.get(text, text))) is None:
        raise InvalidValueError(f"PL must be B or W, not {shown(text)}")
    return turn


class Setup:
    """The stones that stand before the first move."""

    def __init__(self, empty: Board) -> None:
        self._empty = empty
        self._stones: dict[Move, str] = {}
        self._in_node: dict[Move, str] = {}
        self._room = 16 * empty.width * empty.height

    def next_node(self) -> None:
        """A later node may change what an earlier one set up."""
        self._in_node.clear()

    def add(self, name: str, value: bytes) -> None:
        for point in read_points(value, max(self._empty.size) > 26):
            self._empty.index(point)
            if (room := self._room - 1) < 0:
                raise InvalidValueError("the same points are set up over and over")
            self._room = room
            if name == "AE":
                self._stones.pop(point, None)
            elif self._in_node.setdefault(point, name) == name:
                self._stones[point] = name
            else:
                raise InvalidValueError(f"{point} is set up as both black and white")

    def board(self, turn: Color | None) -> Board:
        empty = self._empty
        if not self._stones and turn is not Color.WHITE:
            return empty
        black, white = (
            [point for point, name in self._stones.items() if name == wanted]
            for wanted in ("AB", "AW")
        )
        if turn is None and len(black) - len(white) not in (0, 1):
            raise InvalidValueError(
                f"{len(black)} black and {len(white)} white stones do not say whose move it is:"
                " add PL[B] or PL[W]"
            )
        return Board.setup(black, white, turn, empty.size, empty.connect, empty.rule)
