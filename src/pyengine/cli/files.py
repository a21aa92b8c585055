"""The games that commands read, and the files that they save games in without losing any.

With `--flip`, row 1 is at the bottom, as on renju sites. A game that is given by the names of its
points keeps them. Any other is a picture, whose points get the names of its mirror image.

`formats` is imported where it is used, since a command that starts from moves does without it.
"""

from __future__ import annotations

import io
import itertools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyengine as pe
from pyengine._util.atomic import write_atomic
from pyengine._util.checks import require_int, short_repr
from pyengine.board import iter_moves
from pyengine.cli import describe, options

if TYPE_CHECKING:
    from collections.abc import Hashable, Iterable, Iterator, Sequence

MOVE_TEXT = ("moves", "pos", "offsets", "xy", "diagram")
"""These formats name points, and do not say which way up the board is. The others do."""
FLIP_MARK = "PYFLIP"
"""An SGF property: this game was played with --flip, so its points have those names already."""
_PATH_MARKS = re.compile(r"[/\\]|\.[a-zA-Z]{3,}$")
_LINK = re.compile(r"https?://|www\.")
_MOST_COUNTED = 20


@dataclass(frozen=True, eq=False)
class Source:
    """A game that a command was given, and where it came from."""

    game: pe.Game
    path: Path | None = None
    index: int = 0
    """Its place in the file, from 0."""
    encoding: str | None = None
    notes: Sequence[str] = ()

    def announce(self) -> None:
        """Say what was assumed or left out. Call it last, so that a refusal stays one line."""
        for text in self.notes:
            options.note(text)


def game_file(word: str) -> Path | None:
    """The file that an argument names, or None if it is meant as moves or is a link."""
    if _LINK.match(word) or _is_moves(word):
        return None
    try:
        return Path(word) if _PATH_MARKS.search(word) or Path(word).exists() else None
    except OSError:  # too long for a file's name
        return None


def _is_moves(text: str) -> bool:
    try:
        list(iter_moves(text))
    except pe.InvalidMoveError:
        return False
    return True


def load_game(
    position: Sequence[str] | None,
    variant: dict[str, Any],
    *,
    index: int | None = None,
    ply: int | None = None,
    encoding: str | None = None,
) -> Source:
    """The whole game that moves, a link or a file give, standing after `ply` moves."""
    text = " ".join(position or ())
    if position and (path := game_file(position[0])):
        if len(position) > 1:
            other = next((word for word in position if not game_file(word)), None)
            cause = f"{short_repr(other)} is not a file" if other else "this command takes one"
            raise pe.InvalidValueError(f"{path} is a file, and {cause}")
        source = _read(path, variant, index, encoding)
    elif _LINK.match(text) or (len(text.split()) > 1 and not _is_moves(text)):
        source = _read(text, variant, index, "utf-8")  # such as numbered moves, or with a pass
    elif index is not None:
        raise pe.InvalidValueError("--index picks a game from a file, and no file was given")
    else:
        source = Source(pe.Game(pe.Board(text, **variant)))
    if ply is not None:
        source.game.goto(require_int("--ply", ply, 0, source.game.ply))
    return source


def load_board(
    position: Sequence[str] | None, variant: dict[str, Any], flip: bool = False, **choice: Any
) -> pe.Board:
    """The position to search, as a picture has it. The keywords are those of `load_game`."""
    source = load_game(position, variant, **choice)
    if (outcome := source.game.board.outcome()) is not None:
        raise pe.GameOverError(f"the game is over: {outcome}; --ply N takes an earlier position")
    source.announce()
    return (source.game.flipped() if flip and keeps_names(source.game) else source.game).board


def keeps_names(game: pe.Game) -> bool:
    """Do its points have the same names with --flip as without?"""
    return game.source_format in ("", *MOVE_TEXT) or FLIP_MARK in game.root.properties


def turned(game: pe.Game) -> pe.Game:
    """From a picture to the names of --flip, or back."""
    return game if FLIP_MARK in game.root.properties else game.flipped()


def pick_game(games: Iterable[pe.Game], name: Path | str, index: int | None) -> pe.Game:
    """The game of a file that `--index` names; by default the first."""
    for number, game in enumerate(games, 1):
        if number == (index or 1):
            return game
    raise pe.FormatError(f"{name} has no game" + f" number {index}" * bool(index))


def assumptions(game: pe.Game, path: Path | str) -> list[str]:
    """A note on the size or the rule, if neither the file nor an option gave it."""
    from pyengine.formats import describe_assumed

    if not (assumed := describe_assumed(game)):
        return []
    advice = " or ".join(f"--{name}" for name in sorted(game.assumed, reverse=True))
    return [f"{path}: {assumed}; give {advice} if that is wrong"]


def _read(
    given: Path | str, variant: dict[str, Any], index: int | None, encoding: str | None
) -> Source:
    """A file, or text that a file might hold."""
    path = given if isinstance(given, Path) else None
    file, name = path or io.BytesIO(str(given).encode(errors="replace")), str(path or "the text")
    warnings: list[Warning] = []
    games = pe.read_games(file, name=name, encoding=encoding, on_warning=warnings.append, **variant)
    game = pick_game(games, name, index)
    notes = [*(f"warning: {describe(each)}" for each in warnings), *assumptions(game, name)]
    if index is None and (count := _count_with_first(games)):
        notes.append(f"{name} has {count} games, and this is the first; --index picks another")
    return Source(game, path, (index or 1) - 1, encoding, notes)


def _count_with_first(rest: Iterator[pe.Game]) -> str:
    """In words, and empty if there is only the first. A long file is not read to its end."""
    try:
        count = 1 + sum(1 for _ in itertools.islice(rest, _MOST_COUNTED))
    except pe.FormatError:
        return "several"
    return f"more than {_MOST_COUNTED}" if count > _MOST_COUNTED else str(count) * (count > 1)


class GameFile:
    """A file that a command saves games in, once or after every move.

    If it is the file of one of the `sources`, its other games stay, and so does the old form of a
    game that has lost something. Whatever else a save would destroy is first copied to a numbered
    name beside it. That goes for a file that was not read too, unless `overwrite` is set.
    A format that holds one game gets a numbered file for each further game.
    """

    def __init__(self, path: Path, sources: Sequence[Source], overwrite: bool = False) -> None:
        from pyengine.formats import format_for

        self.path, self.format = path, format_for(path)
        options.check_output(path, options.GAME_SUFFIXES)
        self._own = [each for each in sources if each.path and options.same_file(path, each.path)]
        self._overwrite = overwrite and not self._own
        self._held: list[bytes] = []  # the games that were read from it
        self._expendable: dict[Path, bytes] = {}  # what a file may hold and still be replaced
        if self._own:
            self._read_back(self._own[0].encoding)
        self._games: dict[Hashable, bytes] = dict(enumerate(self._held))
        self._saved = {path: b"".join(self._held)}
        self._paths = [path]
        self.is_new = not (path.is_file() and path.stat().st_size)

    def check(self, game: pe.Game) -> list[str]:
        """Refuse a game that the format cannot hold. Returns a note on what it leaves out."""
        from pyengine.formats import losses

        try:
            dropped = losses(game, self.format)
        except pe.InvalidValueError as error:
            raise pe.InvalidValueError(f"cannot write {self.path}: {error}") from None
        return [f"{self.path} leaves out: {', '.join(dropped)}; SGF holds all"] if dropped else []

    def put(self, key: Hashable, game: pe.Game | None, source: Source | None = None) -> None:
        """Set the game of that key, for the next `write`. None takes it out again.

        A game that was made from a `source` in this file takes that one's place.
        """
        if source is not None and source in self._own:
            old, place = self._held[source.index], source.index
            self._games.pop(("old", place), None)
            self._games[place] = old if game is None or game is source.game else self._bytes(game)
            if game is not None and not _has_all_of(game, source.game):
                self._games["old", place] = old
        elif game is None:
            self._games.pop(("new", key), None)
        else:
            self._games["new", key] = self._bytes(game)

    def write(self, is_last: bool = True) -> list[str]:
        """Write what has changed. Returns a sentence on each further file that this made."""
        if not is_last and self.path.exists() and not self.path.is_file():
            return []  # a pipe or a device cannot be written over
        games, notes = list(self._games.values()), []
        for number, content in enumerate([b"".join(games)] if self.format == "sgf" else games):
            if number == len(self._paths):
                self._paths.append(self._free_path())
                notes.append(f"{self.path} holds one game, so another is in {self._paths[-1]}")
            if content and content != self._saved.get(path := self._paths[number]):
                notes += self._keep_copy(path)
                write_atomic(path, content)
                self._saved[path] = self._expendable[path] = content
        return notes

    def _bytes(self, game: pe.Game) -> bytes:
        from pyengine.formats import games_bytes

        if self.format in MOVE_TEXT and not game.mainline():
            return b""
        return games_bytes([game], self.format, name=self.path.name)

    def _read_back(self, encoding: str | None) -> None:
        contents, is_sgf = self.path.read_bytes(), self.format == "sgf"
        warnings: list[Warning] = []
        game = own = self._own[0].game
        defaults = None if is_sgf else own.start  # --size and --rule are meant for that game alone
        try:
            for game in pe.read_games(
                self.path, encoding=encoding, defaults=defaults, on_warning=warnings.append
            ):
                self._held.append(self._bytes(game))
            if len(self._held) > 1 and not is_sgf:
                raise pe.InvalidValueError(f"it has several games, and {self.format} holds one")
        except pe.Error as error:
            advice = "saving over it would lose games: choose another file"
            raise pe.InvalidValueError(f"{describe(error)}; {advice}") from None
        is_understood = is_sgf and own.source_format == "sgf" and not (warnings or game.unread)
        if is_understood or contents == b"".join(self._held):
            self._expendable[self.path] = contents

    def _keep_copy(self, path: Path) -> list[str]:
        if self._overwrite or not path.is_file():
            return []
        if not (contents := path.read_bytes()) or contents == self._expendable.get(path):
            return []
        write_atomic(copy := self._free_path(), contents)
        return [f"what was in {path} is kept in {copy}"]

    def _free_path(self) -> Path:
        names = (self.path.with_stem(f"{self.path.stem}-{n}") for n in itertools.count(2))
        return next(each for each in names if not each.exists() and each not in self._paths)


def _has_all_of(new: pe.Game, old: pe.Game) -> bool:
    """Does a changed copy of a game still have its names, main line, result and every note?"""
    headers = ("black_name", "white_name", "event", "date")
    if any(getattr(old, name) not in ("", getattr(new, name)) for name in headers):
        return False
    pending = [(new.root, old.root)]
    while pending:
        node, was = pending.pop()
        children = {child.move: child for child in node.children}
        if (
            was.comment not in node.comment
            or was.properties.keys() - node.properties.keys()
            or was.ending not in (None, node.ending)
            or was.time not in (None, node.time)
            or was.time_left not in (None, node.time_left)
            or any(child.move not in children for child in was.children)
            or (was.main is not None and node.main is not children[was.main.move])
        ):
            return False
        pending += ((children[child.move], child) for child in was.children)
    return True
