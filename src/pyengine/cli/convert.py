"""The commands that write a file of games: convert, export and puzzles."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

import pyengine as pe
from pyengine.cli import files, options
from pyengine.cli.options import describe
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
    *,
    source: Annotated[Path, typer.Argument(metavar="FILE", help="A game file or opening list.")],
    target: Annotated[
        Path | None, typer.Argument(metavar="[OUT]", help="By default, standard output.")
    ] = None,
    to: Annotated[
        str | None, typer.Option(metavar="FORMAT", help=f"{_WRITTEN}; by default OUT's suffix.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option("--from", metavar="FORMAT", help=f"{_READ}; by default it is found out."),
    ] = None,
    to_encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="OUT's, for RenLib; by default the library's, or UTF-8."),
    ] = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Report a game that cannot be read, and go on.")
    ] = False,
    reader: files.Reading,
) -> None:
    """Convert games between SGF, RenLib, psq, rec, move text and opening lists."""
    written = format_for(target or "", to)
    if target is not None:
        _check_target(target, written)
        options.check_output(target, (*options.GAME_SUFFIXES, ".pos"), reads=[source])
    games: Iterable[pe.Game] = pe.read_games(
        source,
        format=format,
        encoding=reader.encoding,
        on_error=(lambda error: options.note(f"skipped: {describe(error)}")) if skip_bad else None,
        on_warning=lambda warning: options.note(f"warning: {describe(warning)}"),
        **reader.variant,
    )
    if reader.index is not None:
        games = [reader.pick(games, source)]
    if reader.flip:
        games = (_flipped(game, written) for game in games)
    _write(games, source, target, written, to_encoding)


def _check_target(target: Path, written: str) -> None:
    """A .txt file may hold any format that is text."""
    if (suffix := target.suffix.lower()) in options.GAME_SUFFIXES:
        is_text = suffix == ".txt" and written != "renlib"
        if not is_text and format_for(target) != written:
            raise pe.InvalidValueError(f"--to {written} does not go with the name {target}")


def _flipped(game: pe.Game, written: str) -> pe.Game:
    if game.source_format not in files.MOVE_TEXT and written not in files.MOVE_TEXT:
        both = f"{game.source_format} and {written}"
        raise pe.InvalidValueError(f"--flip is for move text, and {both} have none")
    return files.turned(game)


def export(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A run of `pyengine selfplay`.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="A file such as games.sgf.")],
) -> None:
    """Write a self-play run's games as SGF, with the search's scores as comments."""
    run = (path for path in folder.glob("*") if path.suffix not in options.GAME_SUFFIXES)
    options.check_output(target, options.GAME_SUFFIXES, reads=run)
    _write(pe.selfplay_games(folder), folder, target, format_for(target))


def puzzles(
    *,
    count: Annotated[int, typer.Argument(metavar="[COUNT]", min=1, help="How many.")] = 1,
    moves: Annotated[
        int, typer.Option(metavar="N", help="The winner's moves, 1 to 7, the last one included.")
    ] = 3,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An SGF file; by default, standard output.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat the same puzzles.")] = None,
    variant: options.Variant,
    blocked: files.Blocked = None,
) -> None:
    """Make puzzles, each with one fastest win, as SGF with the solution."""
    from pyengine.engine.solver import find_puzzles

    if out is not None:
        options.check_output(out, [".sgf"])
    found = find_puzzles(pe.Board.setup(blocked=blocked or "", **variant), count, moves, seed)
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
        options.note(text)
    if dropped:
        options.note(f"the format {format} leaves out: {', '.join(dropped)}")
