"""Games from a file or from text, in any format."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import BinaryIO

from pyengine._util.atomic import AnyPath
from pyengine.board import Rule, Size
from pyengine.errors import FormatError
from pyengine.game import Game
from pyengine.notation.reading import as_format, make_options, parse_records, read_as
from pyengine.notation.source import FormatWarning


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
    options = make_options(size, connect, rule, flip, on_error, on_warning)
    format = None if format is None else as_format(format)
    return (Game._of(each) for each in read_as(file, format, options, encoding, name))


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
    on_error: Callable[[FormatError], object] | None = None,
    on_warning: Callable[[FormatWarning], object] | None = None,
) -> Iterator[Game]:
    """`read_games` for a file's contents."""
    options = make_options(size, connect, rule, flip, on_error, on_warning)
    format = None if format is None else as_format(format)
    return (Game._of(each) for each in parse_records(data, name, format, options, encoding))
