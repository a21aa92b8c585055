"""The games that commands start from: moves, a link or a file.

With `--flip`, row 1 is at the bottom, as on renju sites. A game that is given by the names of its
points keeps them. Any other is a picture, whose points get the names of its mirror image.
"""

from __future__ import annotations

import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import pyengine as pe
from pyengine._util.checks import require_int, short_repr
from pyengine.board import iter_moves
from pyengine.cli import options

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
    flip: bool
    path: Path | None = None
    index: int = 0
    """Its place in the file, from 0."""
    encoding: str | None = None
    notes: Sequence[str] = ()

    def announce(self) -> None:
        """Say what was assumed or left out. Call it last, so that a refusal stays one line."""
        for text in self.notes:
            options.note(text)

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

    variant: options.Variant
    index: options.Index = None
    flip: options.Flip = False
    encoding: Annotated[
        str | None,
        options.option("Board", "--encoding", "NAME", "The file's, if it is guessed wrongly."),
    ] = None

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


Reading = Annotated[Reader, options.Group(Reader)]
Blocked = Annotated[
    str | None,
    options.option("Board", "--blocked", "POINTS", "Such as 'h8 j10'. They count as the edge."),
]


def start(
    reader: Reading,
    position: options.Position = None,
    ply: options.Ply = None,
    blocked: Blocked = None,
) -> Source:
    """The game that a command starts from, standing after `--ply` moves."""
    source = reader.read(position or (), blocked)
    if ply is not None:
        source.game.goto(require_int("--ply", ply, 0, source.game.ply))
    return source


Start = Annotated[Source, options.Group(start)]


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
