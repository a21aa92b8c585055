"""The commands that write a file of games: convert, export and puzzles."""

# ruff: noqa: B008 (an option is declared as its parameter's default)
from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyengine as pe
from pyengine.cli import describe, files, note, options
from pyengine.cli.options import argument, flag, group, option
from pyengine.formats import (
    FORMATS,
    READ_FORMATS,
    format_for,
    games_bytes,
    losses,
    puzzle_game,
    write_games,
)

_GAMES_COMPARED = 50  # to see what a format leaves out; all would double a long file's time
_READ, _WRITTEN = ", ".join(READ_FORMATS), ", ".join(FORMATS)


def convert(
    source: Path = argument("FILE", "A game file or opening list."),
    target: Path | None = argument("[OUT]", "By default, standard output.", None),
    to: str | None = option("--to FORMAT", f"{_WRITTEN}; by default OUT's suffix."),
    format: str | None = option("--from FORMAT", f"{_READ}; by default it is found out."),
    to_encoding: str | None = option(
        "--to-encoding NAME", "OUT's, for RenLib; by default the library's, or UTF-8."
    ),
    skip_bad: bool = flag("--skip-bad", "Report a game that cannot be read, and go on."),
    reader: files.Reader = group(files.Reader),
) -> None:
    """Convert games between SGF, RenLib, psq, rec, move text and opening lists."""
    written = format_for(target or "", to)
    if target is not None:
        _check_target(target, written)
        files.check_output(target, (*files.GAME_SUFFIXES, ".pos"), reads=[source])
    games: Iterable[pe.Game] = pe.read_games(
        source,
        format=format,
        encoding=reader.encoding,
        on_error=(lambda error: note(f"skipped: {describe(error)}")) if skip_bad else None,
        on_warning=lambda warning: note(f"warning: {describe(warning)}"),
        **reader.variant,
    )
    if reader.index is not None:
        games = [reader.pick(games, source)]
    if reader.flip:
        games = (_flipped(game, written) for game in games)
    _write(games, source, target, written, to_encoding)


def _check_target(target: Path, written: str) -> None:
    """A .txt file may hold any format that is text."""
    if (suffix := target.suffix.lower()) in files.GAME_SUFFIXES:
        is_text = suffix == ".txt" and written != "renlib"
        if not is_text and format_for(target) != written:
            raise pe.InvalidValueError(f"--to {written} does not go with the name {target}")


def _flipped(game: pe.Game, written: str) -> pe.Game:
    if game.source_format not in files.MOVE_TEXT and written not in files.MOVE_TEXT:
        both = f"{game.source_format} and {written}"
        raise pe.InvalidValueError(f"--flip is for move text, and {both} have none")
    return files.turned(game)


def export(
    folder: Path = argument("FOLDER", "A run of `pyengine selfplay`."),
    target: Path = argument("OUT", "A file such as games.sgf."),
) -> None:
    """Write a self-play run's games as SGF, with the search's scores as comments."""
    run = (path for path in folder.glob("*") if path.suffix not in files.GAME_SUFFIXES)
    files.check_output(target, files.GAME_SUFFIXES, reads=run)
    _write(pe.selfplay_games(folder), folder, target, format_for(target))


def puzzles(
    count: int = argument("[COUNT]", "How many.", 1, min=1),
    moves: int = option("--moves N", "The winner's moves, 1 to 7, the last one included.", 3),
    out: Path | None = option("--out FILE", "An SGF file; by default, standard output."),
    seed: int | None = option("--seed N", "Repeat the same puzzles."),
    game: dict[str, Any] = group(options.setup),
) -> None:
    """Make puzzles, each with one fastest win, as SGF with the solution."""
    from pyengine.engine.solver import find_puzzles

    if out is not None:
        files.check_output(out, [".sgf"])
    found = find_puzzles(pe.Board.setup(**game), count, moves, seed)
    _write(map(puzzle_game, found), Path(), out, "sgf")


def _write(
    games: Iterable[pe.Game],
    source: Path,
    target: Path | None,
    format: str,
    encoding: str | None = None,
) -> None:
    """Write the games as they come. Then say what was assumed, and what the format left out."""
    notes: dict[str, None] = {}
    dropped: dict[str, None] = {}

    def noted() -> Iterator[pe.Game]:
        for number, game in enumerate(games):
            yield game
            notes.update(dict.fromkeys(files.assumptions(game, source)))
            if number < _GAMES_COMPARED:
                dropped.update(dict.fromkeys(losses(game, format)))

    if target is None:
        sys.stdout.buffer.write(games_bytes(noted(), format, encoding=encoding))
    else:
        count = write_games(noted(), target, format, encoding=encoding)
        print(f"Wrote {count:,} game{'s' * (count != 1)} to {target}")
    for text in notes:
        note(text)
    if dropped:
        note(f"the format {format} leaves out: {', '.join(dropped)}")
