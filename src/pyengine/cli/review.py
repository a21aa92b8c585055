"""The command `review`."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

import pyengine as pe
from pyengine import jsonable
from pyengine import review as reviews
from pyengine._util.checks import import_extra, short_repr
from pyengine.cli import files, options
from pyengine.cli.options import printable
from pyengine.cli.report import ending, reasons, rows, verdict
from pyengine.cli.saving import GameFile
from pyengine.review import SECONDS, Review


def review(
    *,
    position: Annotated[
        list[str],
        typer.Argument(metavar="FILE... | MOVES", help="Game files, or moves such as 'h8 i9'."),
    ],
    side: Annotated[
        str, typer.Option("--side", metavar="SIDE", help="Whose chances to show: black or white.")
    ] = "black",
    opening: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Do not judge the first N moves: an agreed opening."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the annotated games: .sgf or .lib.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw Black's chances over the game.")
    ] = None,
    reader: files.Reading,
    total_time: Annotated[
        float | None,
        options.option(
            "Limits", "--total-time", "SECONDS", f"For each whole game; {SECONDS:g} by default."
        ),
    ] = None,
    limit: options.Limit,
    make_engine: options.EngineMaker,
    json: options.Json = False,
) -> None:
    """Judge each move of a game, and find the one that lost it."""
    if (color := options.SIDES.get(side.lower())) is None:
        raise pe.InvalidValueError(f"--side must be black or white, not {short_repr(side)}")
    if total_time is not None and limit is not None:
        raise pe.InvalidValueError("--total-time does not go with --time, --depth or --nodes")
    if total_time is not None and not total_time > 0:
        raise pe.InvalidValueError(f"--total-time must be above zero, not {total_time:g}")
    games = [[word] for word in position] if all(map(files.game_file, position)) else [position]
    sources = [reader.read(words) for words in games]
    table = functools.partial(_print_table, side=color, headed=len(sources) > 1)
    settings = {"limit": limit, "seconds": total_time or SECONDS, "opening": opening}
    with make_engine() as engine:
        review_games(sources, engine, print_json if json else table, out, plot, **settings)


def review_games(
    sources: Sequence[files.Source],
    engine: pe.Engine,
    show: Callable[[files.Source, Review], None],
    out: Path | None,
    plot: Path | None,
    **settings: Any,
) -> None:
    """Review, save and show each game, but first refuse what would fail only after the wait."""
    for source in sources:
        if not source.game.mainline():
            place = f" in {source.path}" if source.path else ""
            raise pe.InvalidValueError(f"there are no moves to review{place}")
    if plot is not None:
        _check_plot(plot, sources, out)
    file = None if out is None else _notes_file(out, sources)
    for source in sources:
        source.announce()
        engine.new_game()  # so that a review does not depend on the files before it
        done = reviews.review(game := source.named(), engine, **settings)
        try:
            show(source, done)
        finally:  # even if nobody reads the output any more
            if file is not None:
                notes = reviews.annotated(game, done)
                file.put(file.place_of(source), files.turned(notes) if source.flip else notes)
                for text in file.write(is_last=source is sources[-1]):
                    options.note(text)
            if plot is not None:
                reviews.plot(done, plot)


def _check_plot(plot: Path, sources: Sequence[files.Source], out: Path | None) -> None:
    if len(sources) > 1:
        raise pe.InvalidValueError("--plot draws one game, and several were given")
    canvas = import_extra("matplotlib.backend_bases", "plot").FigureCanvasBase
    suffixes = [f".{name}" for name in canvas.get_supported_filetypes()]
    if plot.suffix and plot.suffix.lower() not in suffixes:
        raise pe.InvalidValueError(f"cannot write {plot}: a plot is a .png, .svg or .pdf file")
    options.check_output(plot, suffixes, reads=[sources[0].path, out])


def _notes_file(out: Path, sources: Sequence[files.Source]) -> GameFile:
    """Only SGF and RenLib hold comments and variations."""
    options.check_output(out, [".sgf"] if len(sources) > 1 else [".sgf", ".lib"])
    file = GameFile(out, sources, overwrite=True)
    for text in file.check(sources[0].game):
        options.note(text)
    return file


def print_json(source: files.Source, done: Review) -> None:
    options.print_json({"file": source.path, **jsonable.review(done)})


def print_comments(_: files.Source, done: Review) -> None:
    """The plain line for each move that `analyse --review` prints."""
    for each in done:
        print(f"{each.number:3}. {each.move or 'pass'!s:4} {each.comment()}")


def _print_table(source: files.Source, done: Review, side: pe.Color, headed: bool) -> None:
    game, names = source.game, jsonable.names_on(source.game.board)
    if headed:
        print(f"\n== {printable(str(source.path))} ==")
    players = zip(pe.Color, (game.black_name, game.white_name), strict=True)
    if title := "   ".join(f"{names[color]}: {printable(name)}" for color, name in players if name):
        options.say(title)
    print(*rows(done, side, names), "", sep="\n")
    depth = f" Reviewed at depth {done.depth}." if done.depth else ""
    result = ending(done.outcome, names) + depth
    options.say("\n".join([*reasons(done, names), result, *verdict(done, side, names)]))
