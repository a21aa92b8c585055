"""A file that a command saves games in, once or after every move, without losing any."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Sequence
from pathlib import Path

import pyengine as pe
from pyengine._util.files import write_atomic
from pyengine.cli import options
from pyengine.cli.files import MOVE_TEXT, Source
from pyengine.formats import format_for, games_bytes, losses


class GameFile:
    """Each game has a place: those that the file had are 0, 1 and so on, and any other key adds
    one at the end. A format that holds one game gets a numbered file for each further game.

    If it is the file of one of the `sources`, its games stay. Whatever else a save would destroy
    is first copied to a numbered name beside it. That goes for a file that was not read too,
    unless `overwrite` is set.
    """

    def __init__(self, path: Path, sources: Sequence[Source], overwrite: bool = False) -> None:
        self.path, self._format = path, format_for(path)
        options.check_output(path, options.GAME_SUFFIXES)
        self.is_new = not (path.is_file() and path.stat().st_size)
        self._own = [each for each in sources if each.path and options.same_file(path, each.path)]
        self._overwrite = overwrite and not self._own
        self._expendable: dict[Path, bytes] = {}  # what a file may hold and still be replaced
        self._held = self._read_back(self._own[0]) if self._own else {}
        self._games = dict(self._held)
        self._saved = {path: b"".join(self._held.values())}

    def check(self, game: pe.Game) -> list[str]:
        """Refuse a game that the format cannot hold. Returns a note on what it leaves out."""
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
