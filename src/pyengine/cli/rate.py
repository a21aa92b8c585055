"""pyengine rate."""

from __future__ import annotations

from typing import Annotated

import typer

from pyengine.cli import lab_options, options
from pyengine.lab.match import GAMES
from pyengine.lab.rating import LIMIT, rate


def command(
    player: Annotated[
        str,
        typer.Argument(
            metavar="PLAYER", help="module:callable, or any player of `pyengine match`."
        ),
    ],
    margin: Annotated[
        float, typer.Option(metavar="ELO", help="Stop once the 95% interval is this near.")
    ] = 100,
    games: Annotated[int, typer.Option(metavar="N", help="The most games to play.")] = 400,
    time: options.Time = None,
    nodes: options.Nodes = None,
    depth: options.Depth = None,
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    out: lab_options.Folder = None,
    seed: lab_options.Seed = 0,
    workers: lab_options.Workers = None,
    json: options.Json = False,
) -> None:
    """Find a player's Elo on the ladder of the engine's levels, where level 1 is 0.

    Each game is against the level that the results so far make the most even. The limit is the
    player's alone, and is 0.1 s a move by default. The same command resumes a killed run.
    """
    variant = options.variant(size, connect, rule)
    rating = rate(
        player,
        lab_options.limit_or(LIMIT, time=time, nodes=nodes, depth=depth),
        margin=margin,
        games=games,
        seed=seed,
        folder=out,
        workers=workers,
        **variant,
    )
    if json:
        options.print_json(rating.to_json())
        return
    print(f"{rating}\nThe games are in {rating.folder / GAMES}")
    if variant:
        print("The levels' Elo was measured on 18x18 freestyle: elsewhere it is only a guide.")
