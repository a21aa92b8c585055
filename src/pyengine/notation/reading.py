"""Reads games in any format, from a file or from text."""

from __future__ import annotations

import codecs
import functools
import gc
import io
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath
from typing import BinaryIO

from pyengine._util.atomic import AnyPath
from pyengine._util.checks import shown, whole
from pyengine.board import Board, Rule, Size, as_rule, sides
from pyengine.errors import FormatError, InvalidValueError
from pyengine.game import Game
from pyengine.notation.move_lists import read_text
from pyengine.notation.piskvork_reader import read_psq, read_rec
from pyengine.notation.renlib_reader import read_renlib
from pyengine.notation.sgf_reader import read_sgf
from pyengine.notation.sgf_syntax import GAME_START
from pyengine.notation.source import FormatWarning, Source, check_encoding, check_size
from pyengine.notation.variant import Options

FORMATS = ("sgf", "psq", "rec", "moves", "pos", "offsets", "xy", "renlib")

_PSQ = re.compile(rb"(?:^|[\r\n])[ \t]*piskvorky\s+[0-9]", re.IGNORECASE)
_REC = re.compile(
    rb"\s*(?:(?![-0-9 \t]{0,20}[0-9][ \t]*,)\S[^\r\n]{0,4999}[\r\n]\s{0,99}){2}"  # two names
    rb"(?:[0-9]+,[0-9]+,[0-9]+\s*(?:[\r\n]|\Z)|-1\s*(?:pyengine \{|\Z))"  # a move or the end
)
_FOREIGN_STARTS = {
    b"\x1f\x8b": "a gzip file: unpack it first",
    b"PK\x03\x04": "a zip file: unpack it first",
    b"<?xml": "XML, such as a RenjuNet database, which is not supported",
    b"{\\rtf": "rich text: save it as plain text",
}
_FOREIGN_SUFFIXES = {".rif": "RenjuNet", ".sav": "Yixin"}


def as_format(format: str) -> str:
    name = str(format).lower().lstrip(".")
    if (name := "renlib" if name == "lib" else name) not in FORMATS:
        raise InvalidValueError(f"unknown format {shown(format)}: choose {', '.join(FORMATS)}")
    return name


def parse_records(
    data: str | bytes,
    name: str,
    format: str | None,
    options: Options | None = None,
    encoding: str | None = None,
) -> Iterator[Game]:
    """`read_as` for a file's contents."""
    if not isinstance(data, (str, bytes, bytearray, memoryview)):
        raise TypeError(f"expected text or bytes, not {shown(data)}")
    check_size(name, len(data))
    if isinstance(data, str):
        data, encoding = data.encode(errors="replace"), "utf-8"
    return read_as(io.BytesIO(data), format, options or Options(), encoding, name)


def make_options(
    size: Size | None,
    connect: int | None,
    rule: Rule | str | None,
    flip: bool,
    on_error: Callable[[FormatError], object] | None = None,
    on_warning: Callable[[FormatWarning], object] | None = None,
    defaults: Board | None = None,
) -> Options:
    return Options(
        None if size is None else sides(size),
        None if connect is None else whole("connect", connect, 3, 6),
        None if rule is None else as_rule(rule),
        flip,
        on_error,
        defaults,
        on_warning,
    )


def read_as(
    file: AnyPath | BinaryIO,
    format: str | None,
    options: Options,
    encoding: str | None = None,
    name: str | None = None,
    text_format: str | None = None,
) -> Iterator[Game]:
    """Refuses a missing or oversized file now, and opens it only when a game is asked for."""
    check_encoding(encoding)
    if isinstance(file, (str, os.PathLike)):
        name = name or os.fspath(file)
        check_size(name, Path(file).stat().st_size)
    elif not hasattr(file, "read"):
        raise TypeError(f"expected a path or a binary file, not {shown(file)}")
    label = name or str(getattr(file, "name", "the stream"))

    def games_in(stream: BinaryIO) -> Iterator[Game]:
        source = Source(stream, label, encoding, options.on_warning)
        found = format or _binary_format_of(source)
        if found != "renlib":
            source.as_text()
        yield from _games(source, found or _format_of(source) or text_format, options)

    def games_at(path: AnyPath) -> Iterator[Game]:
        with Path(path).open("rb") as stream:
            yield from games_in(stream)

    return games_at(file) if isinstance(file, (str, os.PathLike)) else games_in(file)


def _games(source: Source, format: str | None, options: Options) -> Iterator[Game]:
    readers = {"sgf": read_sgf, "psq": read_psq, "rec": read_rec, "renlib": read_renlib}
    if format in readers and options.flip:
        raise source.error("", f"flip is for move text and opening lists, and this is {format}")
    read = readers.get(format or "") or functools.partial(read_text, format=format)
    games, is_first = read(source, options), True
    while game := _next_tree(games, is_large=is_first and source.is_long):
        is_first, game.source_format = False, game.source_format or format or ""
        yield game
    if is_first:
        hint = ": an SGF game starts with '(;'" * (format == "sgf" and bool(source.start.strip()))
        raise source.error("", f"holds no game that can be read{hint}")


def _next_tree(games: Iterator[Game], is_large: bool) -> Game | None:
    """Python's cycle collector would go over a growing tree again and again, and find nothing."""
    if not is_large or not gc.isenabled():
        return next(games, None)
    gc.disable()
    try:
        return next(games, None)
    finally:
        gc.enable()


def _binary_format_of(source: Source) -> str | None:
    """The oldest libraries have no header, so their suffix has to do."""
    start = source.start.removeprefix(codecs.BOM_UTF8).lstrip()
    is_text = GAME_START.match(start) or _PSQ.match(start)
    named = PurePath(source.name).suffix.lower() == ".lib" and not is_text
    return "renlib" if named or source.start.startswith(b"\xffRenLib") else None


def _format_of(source: Source) -> str | None:
    """By the contents first, since files get renamed. None is one of the plain-text formats."""
    start, suffix = source.start, PurePath(source.name).suffix.lower()
    sgf = GAME_START.search(start)
    # An SGF value can hold any text, so what follows the first one's start is no evidence.
    value = start.find(b"[", sgf.start()) if sgf else -1
    for format, mark in (("psq", _PSQ.search(start)), ("rec", _REC.match(start))):
        if mark and not 0 <= value < mark.end():
            return format
    for magic, what in _FOREIGN_STARTS.items():
        if start.startswith(magic):
            raise source.error("", f"this is {what}")
    if sgf and (value >= 0 or suffix != ".rec"):
        return "sgf"
    if suffix in _FOREIGN_SUFFIXES:
        raise source.error("", f"{_FOREIGN_SUFFIXES[suffix]} files are not supported")
    return suffix[1:] if suffix in (".sgf", ".psq", ".rec") else None
