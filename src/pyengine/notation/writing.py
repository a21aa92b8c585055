"""Writes games in any format, to a file or as text."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from pyengine._util.atomic import AnyPath, open_atomic
from pyengine._util.checks import shown
from pyengine.board import Board
from pyengine.errors import InvalidValueError
from pyengine.notation.move_lists import line_text
from pyengine.notation.piskvork import psq_text, rec_text
from pyengine.notation.reading import as_format
from pyengine.notation.sgf_writer import sgf_text
from pyengine.record import Record

_SUFFIXES = {".psq": "psq", ".rec": "rec", ".txt": "moves"}
_ONE_GAME = ("psq", "rec", "moves")
_UNSUPPORTED = (".lib", ".rif", ".sav", ".pos")


def format_for(path: AnyPath, format: str | None = None) -> str:
    """`format` if given, or the one that the path's suffix names, or SGF."""
    if format is not None:
        return as_format(format)
    if (suffix := PurePath(path).suffix.lower()) in _UNSUPPORTED:
        raise InvalidValueError(f"{suffix} files are not supported: use .sgf, .psq, .rec or .txt")
    return _SUFFIXES.get(suffix, "sgf")


def write_games(
    games: Iterable[Record], path: AnyPath, format: str | None = None, *, flip: bool = False
) -> int:
    """Write games as they come, and return how many. The file appears whole, or not at all.

    Only SGF keeps everything. psq, rec and moves hold one game; pos and offsets one a line.
    """
    texts = game_texts(games, format_for(path, format), flip, os.fspath(path))
    count = 0
    with open_atomic(path) as file:
        for text in texts:
            file.write(text.encode(errors="replace"))
            count += 1
    return count


def format_games(games: Iterable[Record], format: str = "sgf", *, flip: bool = False) -> str:
    """What `write_games` would write."""
    return "".join(game_texts(games, as_format(format), flip))


def game_texts(games: Iterable[Record], format: str, flip: bool, name: str = "") -> Iterator[str]:
    if flip and format in ("sgf", "psq", "rec"):
        raise InvalidValueError(f"flip is for move text and opening lists, not for {format}")
    number = 0
    for number, game in enumerate(games, 1):
        if not isinstance(game, Record):
            raise TypeError(f"a game must be a pyengine.Game, not {shown(game)}")
        if number > 1 and format in _ONE_GAME:
            raise InvalidValueError(f"the format {format} holds one game: use sgf or pos for more")
        if format == "sgf":
            yield sgf_text(game)
            continue
        start = game.board_at(game.root)
        if start != Board(size=start.size, connect=start.connect, rule=start.rule):
            raise InvalidValueError(
                f"game {number} starts from a set-up position, which only SGF can hold"
            )
        if format == "psq":
            yield psq_text(game)
        else:
            yield rec_text(game, name) if format == "rec" else line_text(game, format, flip)
    if not number:
        raise InvalidValueError("there is no game to write")
