"""pyengine review."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import pyengine as pe
from pyengine import review
from pyengine._util.checks import shown
from pyengine._util.extras import optional
from pyengine.cli import options, review_table
from pyengine.cli.terminal.wrap import say
from pyengine.review.search import SECONDS

_SIDES = {
    "black": pe.Color.BLACK,
    "x": pe.Color.BLACK,
    "white": pe.Color.WHITE,
    "o": pe.Color.WHITE,
}


def command(
    position: Annotated[
        list[str],
        typer.Argument(metavar="FILE | MOVES", help="A game file, or moves such as 'h8 i9'."),
    ],
    side: Annotated[
        str, typer.Option("--side", metavar="SIDE", help="Whose chances to show: black or white.")
    ] = "black",
    opening: Annotated[
        int | None,
        typer.Option(metavar="N", help="Do not judge the first N moves: an agreed opening."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the game as annotated SGF.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw Black's chances over the game.")
    ] = None,
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    index: options.Index = None,
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The file's text encoding, if it is guessed wrongly."),
    ] = None,
    total_time: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help=f"Time for the whole game; {SECONDS:g} if no other limit is given.",
            rich_help_panel="Limits",
        ),
    ] = None,
    time: options.Time = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    threads: options.Threads = 1,
    hash_mb: options.Hash = 64,
    params: options.Params = None,
    weights: options.Weights = None,
    json: options.Json = False,
) -> None:
    """Judge each move of a game, and find the one that lost it."""
    if (color := _SIDES.get(side.lower())) is None:
        raise pe.InvalidValueError(f"--side must be black or white, not {shown(side)}")
    limit = pe.Limit(time=time, depth=depth, nodes=nodes)
    if total_time is not None and not limit.is_empty:
        raise pe.InvalidValueError("--total-time does not go with --time, --depth or --nodes")
    if total_time is not None and not total_time > 0:
        raise pe.InvalidValueError(f"--total-time must be above zero, not {total_time:g}")
    game = options.load_game(position, size, connect, rule, index, encoding)
    with options.make_engine(threads, hash_mb, params, weights) as engine:
        done = run(game, engine, None if limit.is_empty else limit, out, plot, total_time, opening)
    if json:
        options.print_json(as_json(done))
    else:
        _print(game, done, color)
    write(game, done, out, plot)


def run(
    game: pe.Game,
    engine: pe.Engine,
    limit: pe.Limit | None,
    out: Path | None,
    plot: Path | None,
    seconds: float | None = None,
    opening: int | None = None,
) -> review.Review:
    """Review the game, but first refuse what would fail only after the wait."""
    if not game.mainline():
        raise pe.InvalidValueError("there are no moves to review")
    if out is not None:
        options.require_folder("--out", out)
    if plot is not None:
        options.require_folder("--plot", plot)
        optional("matplotlib", "plot")
    return review.review(game, engine, limit, seconds=seconds or SECONDS, opening=opening)


def write(game: pe.Game, done: review.Review, out: Path | None, plot: Path | None) -> None:
    if out is not None:
        review.annotated(game, done).save(out, "sgf")
    if plot is not None:
        review.plot(done, plot)


def as_json(done: review.Review) -> dict[str, Any]:
    """A move's scores are for the side that made it."""

    def row(each: review.ReviewedMove) -> dict[str, Any]:
        return {
            "number": each.number,
            "move": each.move,
            "color": str(each.color),
            **options.score_json(each.score),
            "judgement": each.judgement,
            "in_opening": each.in_opening,
            "mistake": each.is_mistake,
            "best": options.line_json(each.best),
        }

    accuracy = {str(color): done.accuracy(color) for color in pe.Color}
    return {
        "moves": [row(each) for each in done],
        "foul": done.foul and row(done.foul),
        "depth": done.depth,
        "accuracy": {side: value and round(value, 1) for side, value in accuracy.items()},
        "turning_point": done.turning_point and done.turning_point.number,
        "summary": done.summary(),
    }


def _print(game: pe.Game, done: review.Review, side: pe.Color) -> None:
    names = review_table.names_on(game.board)
    if game.black_name or game.white_name:
        players = zip(pe.Color, (game.black_name, game.white_name), strict=True)
        title = "   ".join(f"{names[color]}: {name}" for color, name in players if name)
        say("".join(char if char.isprintable() else " " for char in title))
    print(*review_table.rows(done, side, names), "", sep="\n")
    depth = f" Reviewed at depth {done.depth}." if done.depth else ""
    say(review_table.ending(done.outcome, names) + depth)
    say("\n".join(review_table.verdict(done, side, names)))
