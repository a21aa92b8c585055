"""Game files and opening lists: SGF, RenLib, Piskvork's, move text, and what sites hand out.

This file tells one format from another, and hands each to the module that reads and writes it.
"""

from __future__ import annotations

import gc
import io
import itertools
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path, PurePath
from typing import Any, BinaryIO

from pyengine._util.checks import require_type, short_repr
from pyengine._util.files import AnyPath, open_atomic
from pyengine.board import Board, Rule, Size
from pyengine.errors import FormatError, InvalidValueError
from pyengine.formats import plain, psq, renlib, sgf, sites
from pyengine.formats.sgf import puzzle_game
from pyengine.formats.source import CHUNK_BYTES, FormatWarning, Source, check_size
from pyengine.game import Game

__all__ = [
    "FORMATS",
    "READ_FORMATS",
    "FormatWarning",
    "describe_assumed",
    "format_for",
    "format_games",
    "games_bytes",
    "losses",
    "parse_games",
    "puzzle_game",
    "read_games",
    "read_openings",
    "write_games",
    "write_openings",
]

FORMATS = ("sgf", "psq", "rec", *plain.NOTATIONS, "renlib")
"""Those that are both read and written."""
READ_FORMATS = (*FORMATS, "rif", "playok", "diagram")

_PATHS = (str, os.PathLike)
_READERS = {
    "sgf": sgf.read_sgf,
    "psq": psq.read_psq,
    "rec": psq.read_rec,
    "renlib": renlib.read_renlib,
    "rif": sites.read_rif,
    "playok": sites.read_playok,
    "diagram": plain.read_diagrams,
}
_SUFFIXES = {".sgf": "sgf", ".psq": "psq", ".rec": "rec", ".txt": "moves", ".lib": "renlib"}
_NOT_WRITTEN = (".rif", ".sav", ".pos", ".bdt")
_WITH_MANY_GAMES = ("sgf", "pos", "offsets")
_WITH_PASSES = ("sgf", "moves", "pos", "renlib")
_WITHOUT_RULE = (*plain.NOTATIONS, "renlib")

# What a text is: by the first sign that it shows, since files get renamed, or else by its suffix.
_SIGNS = {
    "psq": psq.PSQ_START,
    "log": psq.LOG_START,
    "rec": psq.REC_START,
    "rtf": re.compile(r"\A\{\\rtf"),
    "rif": sites.XML_START,
    "playok": sites.PLAYOK_START,
    "sgf": sgf.GAME_START,
    "bdt": re.compile(r"^[^=\n]{0,200}=\[(?:[^,\n]{0,200},){3}[0-9A-Fa-f]*,", re.MULTILINE),
    "diagram": plain.DIAGRAM_START,
}
_TELLING_SUFFIXES = (".sgf", ".psq", ".rec", ".rif", ".sav", ".bdt")
_REFUSALS = {
    "log": "this is a log of Gomocup protocol commands: save the game as psq or SGF",
    "rtf": "this is rich text: save it as plain text",
    "sav": "Yixin's .sav files are not supported: export the games as SGF",
    "bdt": "ShowRenju's .bdt files are not supported: export the games as SGF",
}


# Reading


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
    READ_FORMATS) and the `encoding` are found out unless given. `size`, `connect` and `rule` are
    for files that store none; `rule` also overrules a file's own. Failing both, they are those of
    the board `defaults`, or else the format's, and the game's `assumed` says so. `flip` reads move
    text and opening lists with row 1 at the bottom.

    A game that cannot be read raises FormatError; with `on_error`, that gets the error, and the
    reading goes on if the next game can be found. `on_warning` gets each FormatWarning in place of
    Python's `warnings`, before the game that it is about arrives.
    """
    if isinstance(file, _PATHS):
        check_size(name := name or os.fspath(file), Path(file).stat().st_size)
    elif not hasattr(file, "read"):
        raise TypeError(f"expected a path or a binary file, not {short_repr(file)}")
    name = name or str(getattr(file, "name", "the stream"))
    source = Source(name, size, connect, rule, flip, encoding, defaults, on_error, on_warning)
    return _read(file, source, format and _as_format(format, READ_FORMATS))


def parse_games(data: str | bytes, name: str = "the text", **options: Any) -> Iterator[Game]:
    """`read_games` for a file's contents, with the same options."""
    if not isinstance(data, (str, bytes, bytearray, memoryview)):
        raise TypeError(f"expected text or bytes, not {short_repr(data)}")
    check_size(name, len(data))
    if isinstance(data, str):
        data, options["encoding"] = data.encode(errors="replace"), "utf-8"
    return read_games(io.BytesIO(data), name=name, **options)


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
    check_size(os.fspath(path), Path(path).stat().st_size)
    source = Source(os.fspath(path), size, connect, rule, flip, wants_list=True)
    for game in _read(path, source, format and _as_format(format, READ_FORMATS)):
        boards.append(game.board)
        if boards[-1].is_game_over() or game.node.foul:
            cause = f"the game is already over ({game.outcome()})"
            raise source.error(f"opening {len(boards)}", cause)
    return boards


def describe_assumed(game: Game) -> str:
    """What its reader had to assume about a game, in words; or nothing."""
    board = game.board
    values = {"size": f"{board.width}x{board.height}", "rule": str(board.rule)}
    if not (names := [name for name in values if name in game.assumed]):
        return ""
    chosen = " ".join(values[name] for name in names)
    return f"no {' or '.join(names)} is stored, so it was read as {chosen}"


def _as_format(format: str, choices: tuple[str, ...] = FORMATS) -> str:
    name = str(format).lower().lstrip(".")
    if (name := "renlib" if name == "lib" else name) not in choices:
        is_read = name in READ_FORMATS
        problem = f"{name} is only read" if is_read else f"unknown format {short_repr(format)}"
        raise InvalidValueError(f"{problem}: choose {', '.join(choices)}")
    return name


def _read(file: AnyPath | BinaryIO, source: Source, format: str | None) -> Iterator[Game]:
    with Path(file).open("rb") if isinstance(file, _PATHS) else nullcontext(file) as stream:
        start = source.open(stream)
        format = format or ("renlib" if _is_library(source, start) else None)
        if format != "renlib":
            text = source.decode(start)
            format = format or _format_of(source, text)
        if format in _REFUSALS:
            raise source.error("", _REFUSALS[format])
        if source.flip and format in FORMATS and format not in plain.NOTATIONS:
            raise source.error("", f"flip is for move text and opening lists, and this is {format}")
        games = _READERS[format](source) if format in _READERS else plain.read_list(source, format)
        if (first := _first_game(games, is_large=len(start) == CHUNK_BYTES)) is None:
            hint = ": an SGF game starts with '(;'" * (format == "sgf" and bool(source.unread))
            raise source.error("", f"holds no game that can be read{hint}")
        for game in itertools.chain([first], games):
            game.source_format, game.unread = game.source_format or format or "", source.unread
            yield game


def _first_game(games: Iterator[Game], is_large: bool) -> Game | None:
    """Python's cycle collector would go over a growing tree again and again, and find nothing."""
    if not is_large or not gc.isenabled():
        return next(games, None)
    gc.disable()
    try:
        return next(games, None)
    finally:
        gc.enable()


def _is_library(source: Source, start: bytes) -> bool:
    """RenLib's oldest files have no header, so their suffix has to do."""
    is_text = start.lstrip(b"\xef\xbb\xbf \r\n").startswith((b"(", b"Piskvorky"))
    is_named = PurePath(source.name).suffix.lower() == ".lib" and not is_text
    return is_named or start.startswith(renlib.MAGIC[:-1])


def _format_of(source: Source, start: str) -> str | None:
    """None is one of the lists' notations."""
    # An SGF value can hold any text, so what follows the first one's start is no evidence.
    if game := sgf.GAME_START.search(start):
        start = start[: start.find("[", game.start()) + 1 or None]
    suffix = PurePath(source.name).suffix.lower()
    shown = (format for format, sign in _SIGNS.items() if sign.search(start))
    return next(shown, suffix[1:] if suffix in _TELLING_SUFFIXES else None)


# Writing


def format_for(path: AnyPath, format: str | None = None) -> str:
    """What to write: `format` if given, or the one that the path's suffix names, or SGF."""
    if format is not None:
        return _as_format(format)
    if (suffix := PurePath(path).suffix.lower()) in _NOT_WRITTEN:
        raise InvalidValueError(
            f"{suffix} files are not supported for writing: use {', '.join(_SUFFIXES)}"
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

    Only SGF keeps everything: see `losses`. SGF, pos and offsets hold many games, and the other
    formats one. Text is UTF-8, except that a RenLib library keeps the encoding that it was read in,
    or takes `encoding`: RenLib itself shows only the code page of the Windows that it runs on.
    """
    contents = _contents(games, format_for(path, format), flip, os.fspath(path), encoding)
    count = 0
    with open_atomic(path) as file:
        for content in contents:
            file.write(content)
            count += 1
    return count


def games_bytes(
    games: Iterable[Game],
    format: str = "sgf",
    *,
    flip: bool = False,
    encoding: str | None = None,
    name: str = "",
) -> bytes:
    """What `write_games` would write to a file called `name`."""
    return b"".join(_contents(games, _as_format(format), flip, name, encoding))


def format_games(games: Iterable[Game], format: str = "sgf", *, flip: bool = False) -> str:
    """The same as text, in any format but the binary "renlib"."""
    if _as_format(format) == "renlib":
        raise InvalidValueError("a RenLib library is not text: use write_games")
    return games_bytes(games, format, flip=flip).decode()


def write_openings(boards: Iterable[Board], path: AnyPath, format: str = "pos") -> int:
    """Write a list, atomically, and return its length. `format` is "pos" or "offsets"."""
    if format not in ("pos", "offsets"):
        raise InvalidValueError(f"format must be pos or offsets, not {short_repr(format)}")
    return write_games(map(Game, boards), path, format)


def losses(game: Game, format: str) -> list[str]:
    """What writing the game in that format would drop, such as "comments"; for SGF, nothing.
    Raises InvalidValueError, as writing would, if the format cannot hold its moves."""
    if (format := _as_format(format)) == "sgf":
        return []
    _require_fit(game, format, "the game")
    kept = Game(start := game.start)
    if game.root.next or format not in plain.NOTATIONS:
        known: dict[str, Any] = {"size": start.size, "connect": start.connect, "rule": start.rule}
        (kept,) = parse_games(games_bytes([game], format), format=format, on_warning=str, **known)
    before, after = _details(game), _details(kept)
    dropped = [what for what in before if before[what] - after[what]]
    had_rule = start.rule is not Rule.FREESTYLE and game.source_format not in _WITHOUT_RULE
    return ["rule", *dropped] if had_rule and format in _WITHOUT_RULE else dropped


def _details(game: Game) -> dict[str, Counter[object]]:
    """How much a game has of each thing that a format may drop."""
    nodes, names = list(game.root.walk()), (game.black_name, game.white_name, game.event)
    marks = (name for node in nodes for name, values in node.properties.items() for _ in values)
    details: dict[str, Iterable[object]] = {
        "variations": (node.move for node in nodes),
        "comments": (word for node in nodes for word in node.comment.split()),
        "marks": (name for name in marks if name not in ("RU", "RE")),
        "names": filter(None, names),
        "date": filter(None, [game.date]),
        "result": [str(ending)] if (ending := game.last.ending) else [],
        "times": (True for node in nodes if round(node.time or 0, 3)),
    }
    return {what: Counter(items) for what, items in details.items()}


def _contents(
    games: Iterable[Game], format: str, flip: bool, name: str = "", encoding: str | None = None
) -> Iterator[bytes]:
    """Each game's part of the file called `name`."""
    if flip and format not in plain.NOTATIONS:
        raise InvalidValueError(f"flip is for move text and opening lists, not for {format}")
    if encoding is not None and format != "renlib":
        raise InvalidValueError(f"only a RenLib library takes an encoding: {format} is UTF-8")
    number = 0
    for number, game in enumerate(games, 1):
        require_type("a game", game, Game)
        if number > 1 and format not in _WITH_MANY_GAMES:
            raise InvalidValueError(f"the format {format} holds one game: use sgf or pos for more")
        _require_fit(game, format, f"game {number}")
        if format == "renlib":
            yield renlib.renlib_bytes(game, encoding)
        elif format in plain.NOTATIONS:
            yield plain.list_text(game, format, flip).encode()
        elif format == "sgf":
            yield sgf.sgf_text(game).encode()
        else:
            yield (psq.psq_text(game) if format == "psq" else psq.rec_text(game, name)).encode()
    if not number:
        raise InvalidValueError("there is no game to write")


def _require_fit(game: Game, format: str, name: str) -> None:
    """Refuse a game whose moves the format cannot hold."""
    if format == "sgf":
        return
    start = game.start
    if start.blocked:
        raise InvalidValueError(f"{name} has blocked points, which only SGF can hold")
    if start != Board(size=start.size, connect=start.connect, rule=start.rule):
        raise InvalidValueError(f"{name} starts from a set-up position, which only SGF can hold")
    if format not in _WITH_PASSES and any(node.is_pass for node in game.mainline()):
        raise InvalidValueError(f"{name} has a pass, which {format} cannot hold: use SGF")
    if format == "renlib" and (start.size != (renlib.SIDE, renlib.SIDE) or start.connect != 5):
        raise InvalidValueError(
            f"a RenLib library is five in a row on 15x15, and {name} is {start.connect} in a row"
            f" on {start.width}x{start.height}: use SGF, or give the size if its file stores none"
        )
