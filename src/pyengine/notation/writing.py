"""Writes games in any format, to a file or as text."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from pyengine._util.atomic import AnyPath, open_atomic
from pyengine._util.checks import shown
from pyengine.board import Board
from pyengine.errors import InvalidValueError
from pyengine.game import Game
from pyengine.notation.move_lists import line_text
from pyengine.notation.piskvork_writer import psq_text, rec_text
from pyengine.notation.reading import as_format
from pyengine.notation.renlib_writer import renlib_bytes
from pyengine.notation.sgf_syntax import MAX_GAME_BYTES, MAX_GAME_VALUES
from pyengine.notation.sgf_writer import sgf_text
from pyengine.notation.source import FormatWarning

_SUFFIXES = {".psq": "psq", ".rec": "rec", ".txt": "moves", ".lib": "renlib"}
_MANY_GAMES = ("sgf", "pos", "offsets")
_MOVE_LISTS = ("moves", "pos", "offsets", "xy")
_WITH_PASSES = ("moves", "renlib")
_KEPT = {
    "renlib": ("variations", "comments"),
    "psq": ("names", "result", "times"),
    "rec": ("names", "result", "times"),
}
_UNSUPPORTED = (".rif", ".sav", ".pos")


def format_for(path: AnyPath, format: str | None = None) -> str:
    """`format` if given, or the one that the path's suffix names, or SGF."""
    if format is not None:
        return as_format(format)
    if (suffix := PurePath(path).suffix.lower()) in _UNSUPPORTED:
        raise InvalidValueError(
            f"{suffix} files are not supported: use .sgf, {', '.join(_SUFFIXES)}"
        )
    return _SUFFIXES.get(suffix, "sgf")


def write_games(
    games: Iterable[Game],
    path: AnyPath,
    format: str | None = None,
    *,
    flip: bool = False,
    encoding: str | None = None,
) -> int:
    """Write games as they come, and return how many. The file appears whole, or not at all.

    Only SGF keeps everything. SGF, pos and offsets hold many games, and the other formats one.
    Text is UTF-8, except that a RenLib library keeps the encoding that it was read in, or takes
    `encoding`: RenLib itself shows only the code page of the Windows that it runs on.
    """
    contents = game_bytes(games, format_for(path, format), flip, os.fspath(path), encoding)
    count = 0
    with open_atomic(path) as file:
        for content in contents:
            file.write(content)
            count += 1
    return count


def format_games(games: Iterable[Game], format: str = "sgf", *, flip: bool = False) -> str:
    """What `write_games` would write, in any format but the binary "renlib"."""
    if (format := as_format(format)) == "renlib":
        raise InvalidValueError("a RenLib library is not text: use write_games")
    return b"".join(game_bytes(games, format, flip)).decode()


def game_bytes(
    games: Iterable[Game], format: str, flip: bool, name: str = "", encoding: str | None = None
) -> Iterator[bytes]:
    """Each game's part of the file called `name`."""
    if flip and format not in _MOVE_LISTS:
        raise InvalidValueError(f"flip is for move text and opening lists, not for {format}")
    if encoding is not None and format != "renlib":
        raise InvalidValueError(f"only a RenLib library takes an encoding: {format} is UTF-8")
    number = 0
    for number, game in enumerate(games, 1):
        if not isinstance(game, Game):
            raise TypeError(f"a game must be a pyengine.Game, not {shown(game)}")
        if number > 1 and format not in _MANY_GAMES:
            raise InvalidValueError(f"the format {format} holds one game: use sgf or pos for more")
        if format != "sgf":
            _require_fit(game, format, f"game {number}")
        if format == "renlib":
            yield renlib_bytes(game, encoding)
        else:
            yield _text(game, format, flip, name).encode(errors="replace")
    if not number:
        raise InvalidValueError("there is no game to write")


def _text(game: Game, format: str, flip: bool, name: str) -> str:
    if format in _MOVE_LISTS:
        return line_text(game, format, flip)
    if format == "sgf":
        return _readable(sgf_text(game))
    return psq_text(game) if format == "psq" else rec_text(game, name)


def _readable(sgf: str) -> str:
    """A large library makes a game that is past the limits of the SGF reader: say so now."""
    # Every value ends with a bracket, and every variation starts a line.
    values = sgf.count("]") - sgf.count("\\]") + sgf.count("\n(;")
    if values > MAX_GAME_VALUES or len(sgf.encode()) > MAX_GAME_BYTES:
        cause = f"more than {MAX_GAME_VALUES:,} values or {MAX_GAME_BYTES >> 20} MB"
        warnings.warn(
            FormatWarning(f"pyengine cannot read back an SGF game of {cause}"), stacklevel=2
        )
    return sgf


def _require_fit(game: Game, format: str, name: str = "the game") -> None:
    """Refuse a game whose moves a format other than SGF cannot hold."""
    start = game.start
    if start != Board(size=start.size, connect=start.connect, rule=start.rule):
        raise InvalidValueError(f"{name} starts from a set-up position, which only SGF can hold")
    if format not in _WITH_PASSES and any(node.is_pass for node in game.mainline()):
        raise InvalidValueError(f"{name} has a pass, which {format} cannot hold: use SGF")
    if format == "renlib" and (start.size != (15, 15) or start.connect != 5):
        raise InvalidValueError(
            f"a RenLib library is five in a row on 15x15, and {name} is {start.connect} in a row"
            f" on {start.width}x{start.height}: use SGF, or give the size if its file stores none"
        )


def losses(game: Game, format: str) -> list[str]:
    """What writing the game in that format would drop, such as "comments"; for SGF, nothing.
    Raises InvalidValueError, as writing would, if the format cannot hold its moves."""
    if (format := as_format(format)) == "sgf":
        return []
    _require_fit(game, format)
    nodes, last = list(game.root.walk()), game.last
    marks = {name for node in nodes for name in node.properties} - {"RU", "RE"}
    held = {
        "variations": len(nodes) > 1 + len(game.mainline()) + (last.foul is not None),
        "comments": any(node.comment for node in nodes),
        "marks": bool(marks - ({"LB", "MA", "PYRENLIB"} if format == "renlib" else set())),
        "names": bool(game.black_name or game.white_name or game.event),
        "date": bool(game.date),
        "result": last.ending is not None and not (format == "renlib" and last.foul),
        "times": any(node.time for node in nodes),
    }
    return [what for what, is_held in held.items() if is_held and what not in _KEPT.get(format, ())]


def games_bytes(
    games: Iterable[Game],
    format: str = "sgf",
    *,
    flip: bool = False,
    encoding: str | None = None,
    name: str = "",
) -> bytes:
    """What `write_games` would write to a file called `name`."""
    return b"".join(game_bytes(games, as_format(format), flip, name, encoding))
