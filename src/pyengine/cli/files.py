"""The games that commands start from, as moves, a link or a file; and the files that they write.

With `--flip`, row 1 is at the bottom, as on renju sites. A game that is given by the names of its
points keeps them. Any other is a picture, whose points get the names of its mirror image.
"""

# ruff: noqa: B008, RUF009 (an option is declared as its parameter's default)
from __future__ import annotations

import io
import itertools
import os
import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyengine as pe
from pyengine._util.checks import require_int, short_repr
from pyengine._util.files import write_atomic
from pyengine.board import iter_moves
from pyengine.cli import note, options
from pyengine.cli.options import argument, board_option, group

MOVE_TEXT = ("moves", "pos", "offsets", "xy", "diagram")
"""These formats name points, and do not say which way up the board is. The others do."""
FLIP_MARK = "PYFLIP"
"""An SGF property: this game was played with --flip, so its points have those names already."""
GAME_SUFFIXES = (".sgf", ".psq", ".rec", ".txt", ".lib")
_FORMAT_SUFFIXES = {
    *GAME_SUFFIXES,
    *(".rif", ".sav", ".pos", ".bdt", ".proof", ".weights", ".toml", ".py"),
    *(".json", ".jsonl", ".csv", ".tsv", ".xml", ".html", ".npz", ".zip", ".gz"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf"),
}
_PATH_MARKS = re.compile(r"[/\\]|\.[a-zA-Z]{3,}$")
_LINK = re.compile(r"https?://|www\.")
_MOST_COUNTED = 20


@dataclass(frozen=True, eq=False)
class Source:
    """A game that a command was given, and where it came from."""

    game: pe.Game
    flip: bool
    path: Path | None = None
    index: int = 0
    """Its place in the file, from 0."""
    encoding: str | None = None
    notes: Sequence[str] = ()

    def announce(self) -> None:
        """Say what was assumed or left out. Call it last, so that a refusal stays one line."""
        for text in self.notes:
            note(text)

    def named(self) -> pe.Game:
        """The game, with its points named as the user counts the rows."""
        is_picture = self.game.source_format not in ("", *MOVE_TEXT)
        return turned(self.game) if self.flip and is_picture else self.game

    def position(self) -> pe.Board:
        """The position to search, with those names."""
        board = self.named().board
        if (outcome := board.outcome()) is not None:
            raise pe.GameOverError(
                f"the game is over: {outcome}; --ply N takes an earlier position"
            )
        self.announce()
        return board

    def picture(self) -> pe.Board:
        """The same with row 1 at the top, as a certificate has it."""
        return pe.Game(self.position()).flipped().board if self.flip else self.position()


@dataclass(frozen=True)
class Reader:
    """The options that say how to read a game."""

    variant: dict[str, Any] = group(options.variant)
    index: int | None = board_option("--index N", "Which game of the file, counting from 1.", min=1)
    flip: bool = options.FLIP
    encoding: str | None = board_option("--encoding NAME", "The file's, if it is guessed wrongly.")

    def read(self, words: Sequence[str], blocked: str | None = None) -> Source:
        """The whole game that a command's arguments give."""
        text, path = " ".join(words), game_file(words[0]) if words else None
        if path and len(words) > 1:
            other = next((word for word in words if not game_file(word)), None)
            cause = f"{short_repr(other)} is not a file" if other else "this command takes one"
            raise pe.InvalidValueError(f"{path} is a file, and {cause}")
        # Numbered moves, say, are read as a file of them would be.
        if path or _LINK.match(text) or (len(text.split()) > 1 and not _is_moves(text)):
            if blocked is not None:
                raise pe.InvalidValueError("--blocked goes with plain moves: a file has its own")
            return self._read_file(path, text)
        if self.index is not None:
            raise pe.InvalidValueError("--index picks a game from a file, and no file was given")
        board = pe.Board.setup(moves=text, blocked=blocked or "", **self.variant)
        return Source(pe.Game(board), self.flip)

    def pick(self, games: Iterable[pe.Game], name: Path | str) -> pe.Game:
        """The game that `--index` names; by default the first."""
        for number, game in enumerate(games, 1):
            if number == (self.index or 1):
                return game
        raise pe.FormatError(f"{name} has no game number {self.index or 1}")

    def _read_file(self, path: Path | None, text: str) -> Source:
        file, name = path or io.BytesIO(text.encode(errors="replace")), str(path or "the text")
        encoding = self.encoding if path else "utf-8"
        warnings: list[Warning] = []
        games = pe.read_games(
            file, name=name, encoding=encoding, on_warning=warnings.append, **self.variant
        )
        game = self.pick(games, name)
        notes = [*(f"warning: {each}" for each in warnings), *assumptions(game, name)]
        if self.index is None and (count := _count_with_first(games)):
            notes.append(f"{name} has {count} games, and this is the first; --index picks another")
        return Source(game, self.flip, path, (self.index or 1) - 1, encoding, notes)


POSITION = argument(
    "[MOVES | FILE]", "Moves such as 'h8 i9', or a game file. By default, the empty board.", None
)
PLY = board_option("--ply N", "The position after the first N moves.")


def start(
    reader: Reader = group(Reader),
    position: tuple[str, ...] = POSITION,
    ply: int | None = PLY,
    blocked: str | None = options.BLOCKED,
) -> Source:
    """The game that a command starts from, standing after `--ply` moves."""
    source = reader.read(position, blocked)
    if ply is not None:
        source.game.goto(require_int("--ply", ply, 0, source.game.ply))
    return source


def game_file(word: str) -> Path | None:
    """The file that an argument names, or None if it is meant as moves or is a link."""
    if _LINK.match(word) or _is_moves(word):
        return None
    try:
        return Path(word) if _PATH_MARKS.search(word) or Path(word).exists() else None
    except OSError:  # too long for a file's name
        return None


def turned(game: pe.Game) -> pe.Game:
    """From a picture to the names of --flip, or back."""
    return game if FLIP_MARK in game.root.properties else game.flipped()


def assumptions(game: pe.Game, path: Path | str) -> list[str]:
    """A note on the size or the rule, if neither the file nor an option gave it."""
    from pyengine.formats import describe_assumed

    if not (assumed := describe_assumed(game)):
        return []
    advice = " or ".join(f"--{name}" for name in sorted(game.assumed, reverse=True))
    return [f"{path}: {assumed}; give {advice} if that is wrong"]


def _is_moves(text: str) -> bool:
    try:
        list(iter_moves(text))
    except pe.InvalidMoveError:
        return False
    return True


def _count_with_first(rest: Iterator[pe.Game]) -> str:
    """In words, and empty if there is only the first. A long file is not read to its end."""
    try:
        count = 1 + sum(1 for _ in itertools.islice(rest, _MOST_COUNTED))
    except pe.FormatError:
        return "several"
    return f"more than {_MOST_COUNTED}" if count > _MOST_COUNTED else str(count) * (count > 1)


def check_output(
    path: Path, suffixes: Collection[str], reads: Iterable[Path | str | None] = ()
) -> None:
    """Refuse a file that should not or could not be written, before the work that would fill it.

    `suffixes` name the formats that the command writes. A name that promises another format is
    refused, and so is a file that the command `reads`. A name that promises nothing is accepted.
    """
    folder, suffix = Path(os.path.realpath(path)).parent, path.suffix.lower()
    if path.is_dir():
        problem = "it is a folder"
    elif not folder.is_dir():
        problem = f"there is no folder {path.parent}"
    elif not all(os.access(each, os.W_OK) for each in _must_be_writable(path, folder)):
        problem = "permission is denied"
    elif suffix in _FORMAT_SUFFIXES and suffix not in suffixes:
        problem = f"the output is not a {suffix} file; use {', '.join(suffixes)}"
    elif any(each is not None and same_file(path, Path(each)) for each in reads):
        problem = "the command reads that file, and would lose what is in it"
    else:
        return
    raise pe.InvalidValueError(f"cannot write {path}: {problem}")


def _must_be_writable(path: Path, folder: Path) -> list[Path]:
    """A file is replaced by a new one in its folder. A pipe or a device is written directly."""
    return [path, folder] if path.is_file() else [path] if path.exists() else [folder]


def same_file(one: Path, other: Path) -> bool:
    """Also through a link, and for a file that is yet to be written."""
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)  # `resolve` raises on a loop of links


class GameFile:
    """A file that a command saves games in, once or after every move, without losing any.

    Each game has a place: those that the file had are 0, 1 and so on, and any other key adds one
    at the end. A format that holds one game gets a numbered file for each further game.

    If it is the file of one of the `sources`, its games stay. Whatever else a save would destroy
    is first copied to a numbered name beside it. That goes for a file that was not read too,
    unless `overwrite` is set.
    """

    def __init__(self, path: Path, sources: Sequence[Source], overwrite: bool = False) -> None:
        from pyengine.formats import format_for

        self.path, self._format = path, format_for(path)
        check_output(path, GAME_SUFFIXES)
        self.is_new = not (path.is_file() and path.stat().st_size)
        self._own = [each for each in sources if each.path and same_file(path, each.path)]
        self._overwrite = overwrite and not self._own
        self._expendable: dict[Path, bytes] = {}  # what a file may hold and still be replaced
        self._held = self._read_back(self._own[0]) if self._own else {}
        self._games = dict(self._held)
        self._saved = {path: b"".join(self._held.values())}

    def check(self, game: pe.Game) -> list[str]:
        """Refuse a game that the format cannot hold. Returns a note on what it leaves out."""
        from pyengine.formats import losses

        try:
            dropped = losses(game, self._format)
        except pe.InvalidValueError as error:
            raise pe.InvalidValueError(f"cannot write {self.path}: {error}") from None
        return [f"{self.path} leaves out: {', '.join(dropped)}; SGF holds all"] if dropped else []

    def place_of(self, source: Source) -> Hashable:
        """Its place in this file, or else a new one."""
        return source.index if source in self._own else source

    def put(self, place: Hashable, game: pe.Game | None, keep_old: bool = False) -> None:
        """Set a game for the next `write`; None leaves the place as the file had it.
        With `keep_old`, the game that it replaces moves to the end."""
        old = self._held.get(place, b"")
        self._games[place] = old if game is None else self._bytes(game)
        self._games["old", place] = old if keep_old and game is not None else b""

    def write(self, is_last: bool = True) -> list[str]:
        """Write what has changed. Returns a sentence on each further file that this made."""
        if not is_last and self.path.exists() and not self.path.is_file():
            return []  # a pipe or a device cannot be written over
        games, notes = [game for game in self._games.values() if game], []
        contents = [b"".join(games)] if games and self._format == "sgf" else games
        for number, content in enumerate(contents):
            if number == len(self._saved):
                self._saved[further := self._free_path()] = b""
                notes.append(f"{self.path} holds one game, so another is in {further}")
            if content != self._saved[path := list(self._saved)[number]]:
                notes += self._keep_copy(path)
                write_atomic(path, content)
                self._saved[path] = self._expendable[path] = content
        return notes

    def _bytes(self, game: pe.Game) -> bytes:
        from pyengine.formats import games_bytes

        if self._format in MOVE_TEXT and not game.mainline():
            return b""
        return games_bytes([game], self._format, name=self.path.name)

    def _read_back(self, source: Source) -> dict[Hashable, bytes]:
        """The file's games as we would write them. If that is all it holds, it needs no copy."""
        contents, is_sgf, game = self.path.read_bytes(), self._format == "sgf", source.game
        defaults = None if is_sgf else game.start  # --size and --rule are meant for that game alone
        warnings: list[Warning] = []
        held = []
        try:
            for game in pe.read_games(
                self.path, encoding=source.encoding, defaults=defaults, on_warning=warnings.append
            ):
                held.append(self._bytes(game))
            if len(held) > 1 and not is_sgf:
                raise pe.InvalidValueError(f"it has several games, and {self._format} holds one")
        except pe.Error as error:
            advice = "saving over it would lose games: choose another file"
            raise pe.InvalidValueError(f"{error}; {advice}") from None
        is_understood = is_sgf and game.source_format == "sgf" and not (warnings or game.unread)
        if is_understood or contents == b"".join(held):
            self._expendable[self.path] = contents
        return dict(enumerate(held))

    def _keep_copy(self, path: Path) -> list[str]:
        if self._overwrite or not path.is_file():
            return []
        if not (contents := path.read_bytes()) or contents == self._expendable.get(path):
            return []
        write_atomic(copy := self._free_path(), contents)
        return [f"what was in {path} is kept in {copy}"]

    def _free_path(self) -> Path:
        names = (self.path.with_stem(f"{self.path.stem}-{n}") for n in itertools.count(2))
        return next(each for each in names if not each.exists() and each not in self._saved)
