"""pyengine match."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

import pyengine as pe
from pyengine._util.checks import shown
from pyengine.cli import lab_options, options
from pyengine.lab.match import GAMES, Interrupted, Match
from pyengine.lab.standing import Standing
from pyengine.lab.statistics import Sprt
from pyengine.players.parsing import parse_entrant

_GAMES, _SPRT_GAMES = 100, 20_000


def command(
    first: Annotated[str, typer.Argument(metavar="PLAYER", help="Results are from its side.")],
    second: Annotated[str, typer.Argument(metavar="OPPONENT", help="The other player.")] = "engine",
    games: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"{_GAMES} by default, or up to {_SPRT_GAMES} with --sprt."),
    ] = None,
    sprt: Annotated[
        str | None,
        typer.Option(
            metavar="ELO0,ELO1[,ALPHA,BETA]",
            help="Stop once the gain is shown to be the one or the other, as in 0,10.",
        ),
    ] = None,
    time: options.Time = None,
    nodes: options.Nodes = None,
    depth: options.Depth = None,
    clock: lab_options.Clock = None,
    increment: lab_options.Increment = 0.0,
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    openings: lab_options.Openings = None,
    format: lab_options.OpeningsFormat = None,
    swap2: Annotated[
        bool,
        typer.Option(
            "--swap2", help="The players make the openings, by Swap2.", rich_help_panel="Board"
        ),
    ] = False,
    shuffle: Annotated[
        bool,
        typer.Option(
            "--shuffle", help="Take the openings in random order.", rich_help_panel="Board"
        ),
    ] = False,
    out: lab_options.Folder = None,
    seed: lab_options.Seed = 0,
    workers: lab_options.Workers = None,
    scheduler: lab_options.Scheduler = None,
    json: options.Json = False,
) -> int:
    """Play a match, with each opening from both sides, and rate the first player.

    A player is a Gomocup brain's command line, or a kind with options:

    \b
      engine:params=FILE,weights=FILE,level=N,threads=N,hash=MB,defence=X,TUNABLE=N
      rule:level=N
      minimax:depth=N,crop_margin=N,evaluation=NAME
      connect5
      gomocup:threads=N,grace=SECONDS,info.KEY=VALUE,cmd=COMMAND LINE

    \b
    Every kind takes name=, and time=, nodes=, depth=, clock= and increment= in place of the
    match's limit, which is 0.1 s a move by default. The same command resumes a killed match.
    """
    test = None if sprt is None else _parse_sprt(sprt)
    book = lab_options.make_book(openings, options.variant(size, connect, rule), format)
    limits = {"time": time, "nodes": nodes, "depth": depth, "clock": clock, "increment": increment}
    match = Match(
        parse_entrant(first),
        parse_entrant(second),
        lab_options.limit_or(pe.Limit(time=0.1), **limits),
        (_SPRT_GAMES if test else _GAMES) if games is None else games,
        book.shuffled(seed) if shuffle else book,
        test,
        seed,
        swap2,
    )
    try:
        standing = match.run(out, workers, scheduler)
    except Interrupted as stop:
        if stop.standing.games:
            _report(stop.standing, json)
            print("Interrupted: the same command resumes the match.", file=sys.stderr)
        raise
    _report(standing, json)
    return int(standing.abandoned)


def _parse_sprt(text: str) -> Sprt:
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in (2, 4):
        raise pe.InvalidValueError(f"--sprt must be like 0,10 or 0,10,0.05,0.1, not {shown(text)}")
    return Sprt(*numbers)


def _report(standing: Standing, json: bool) -> None:
    if json:
        options.print_json(standing.to_json())
    else:
        print(f"{standing}\nThe games are in {standing.folder / GAMES}")
