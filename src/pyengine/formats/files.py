"""Games from a file or from text, in any format."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from pyengine._util.atomic import AnyPath
from pyengine._util.checks import shown
from pyengine.board import Board, Rule, Size
from pyengine.errors import FormatError, InvalidValueError
from pyengine.game import Game
from pyengine.notation.reading import as_format, make_options, parse_records, read_as
from pyengine.notation.source import FormatWarning, printable
from pyengine.notation.writing import write_games


def read_games(
    file: AnyPath | BinaryIO,
    *,
    format: str | None = None,
    size: Size | None = None,
    connect: int | None = None,
    rule: Rule | str | None = None,
    flip: bool = False,
    encoding: str | None = None,
    name: str | None = None,
    defaults: Board | None = None,
    on_error: Callable[[FormatError], object] | None = None,
    on_warning: Callable[[FormatWarning], object] | None = None,
) -> Iterator[Game]:
    """The games in a file, one at a time, each standing at the end of its main line.

    `file` is a path or a binary stream, and `name` is what messages call it. The `format` (one of
    FORMATS) and the `encoding` are found out unless given. `size`, `connect` and `rule` are for
    files that store none; `rule` also overrules a file's own. `flip` reads move text and opening
    lists with row 1 at the bottom. A game that cannot be read raises FormatError; with `on_error`,
    that gets the error, and the reading goes on if the next game can be found. `on_warning` gets
    each FormatWarning in place of Python's `warnings`, before the game that it is about arrives.
    A game's `assumed` tells whether its size and its rule are only the defaults.
    """
    options = make_options(size, connect, rule, flip, on_error, on_warning, defaults)
    format = None if format is None else as_format(format)
    return read_as(file, format, options, encoding, name)


def parse_games(
    data: str | bytes,
    name: str = "the text",
    *,
    format: str | None = None,
    size: Size | None = None,
    connect: int | None = None,
    rule: Rule | str | None = None,
    flip: bool = False,
    encoding: str | None = None,
    defaults: Board | None = None,
    on_error: Callable[[FormatError], object] | None = None,
    on_warning: Callable[[FormatWarning], object] | None = None,
) -> Iterator[Game]:
    """`read_games` for a file's contents."""
    options = make_options(size, connect, rule, flip, on_error, on_warning, defaults)
    format = None if format is None else as_format(format)
    return parse_records(data, name, format, options, encoding)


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


def describe_assumed(game: Game) -> str:
    """What its reader had to assume about a game, in words; or nothing."""
    board = game.board
    values = {"size": f"{board.width}x{board.height}", "rule": str(board.rule)}
    if not (names := [name for name in values if name in game.assumed]):
        return ""
    chosen = " ".join(values[name] for name in names)
    return f"no {' or '.join(names)} is stored, so it was read as {chosen}"
