"""Opening lists: one position a line, as `h8i9j10` or as offsets from the centre."""

from __future__ import annotations

import os
from collections.abc import Iterable

from pyengine._util.atomic import AnyPath
from pyengine._util.checks import shown
from pyengine.board import Board, Rule, Size
from pyengine.errors import FormatError, InvalidValueError
from pyengine.game import Game
from pyengine.notation.reading import as_format, make_options, read_as
from pyengine.notation.source import printable
from pyengine.notation.writing import write_games

NOTATIONS = ("pos", "offsets")


def read_openings(
    path: AnyPath,
    size: Size | None = None,
    connect: int | None = None,
    rule: Rule | str | None = None,
    *,
    flip: bool = False,
    format: str | None = None,
) -> list[Board]:
    """The positions of a list in either notation, or the last one of each game in a game file.

    Lists store no size and no rule: the defaults are those of `Board`. `flip` puts row 1 at the
    bottom. The `format` is found out unless given. An opening that has ended the game is refused.
    """
    boards = []
    options, format = make_options(size, connect, rule, flip), format and as_format(format)
    for game in read_as(path, format, options, text_format="list"):
        boards.append(game.board)
        if outcome := boards[-1].outcome():
            place = f"{printable(os.fspath(path))}, opening {len(boards)}"
            raise FormatError(f"{place}: the game is already over ({outcome})")
    return boards


def write_openings(boards: Iterable[Board], path: AnyPath, format: str = "pos") -> int:
    """Write a list, atomically, and return its length. `format` is "pos" or "offsets"."""
    if format not in NOTATIONS:
        raise InvalidValueError(f"format must be pos or offsets, not {shown(format)}")
    return write_games(map(Game, boards), path, format)
