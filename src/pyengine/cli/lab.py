"""The commands that play in bulk: match, rate, openings, tune and selfplay."""

from __future__ import annotations

import contextlib
import dataclasses
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

import pyengine as pe
from pyengine._util.checks import short_repr
from pyengine._util.progress import progress_bar
from pyengine.board import as_rule
from pyengine.cli import options
from pyengine.formats import write_games
from pyengine.lab import selfplay as self_play
from pyengine.lab.match import Match
from pyengine.lab.openings import DEEP_NODES, JUDGE_HASH_MB, Book, Recipe, generate_openings
from pyengine.lab.referee import GAMES
from pyengine.lab.run import Run, stored_header
from pyengine.lab.statistics import Sprt
from pyengine.lab.tuning import PLOT, Tuning, choose_tunables, plot_tuning
from pyengine.players import Entrant, parse_entrant

_GAMES, _SPRT_GAMES = 100, 20_000
_UNFINISHED = 1

Openings = Annotated[
    Path | None,
    options.option(
        "Board",
        "--openings",
        "FILE",
        "An opening list or game file. By default each pair gets a new balanced opening.",
    ),
]
OpeningsFormat = Annotated[
    str | None,
    options.option("Board", "--from", "FORMAT", "That of --openings, such as pos, offsets or xy."),
]
Folder = Annotated[
    Path | None,
    options.option(
        "Run", "--out", "FOLDER", "Where the run is kept and resumed; by default under runs/."
    ),
]
Seed = Annotated[int, options.option("Run", "--seed", "N", "Decides every random choice.")]
Workers = Annotated[
    int | None,
    options.option("Run", "--workers", "N", "Jobs at once; by default they fill the cores."),
]
Scheduler = Annotated[
    str | None, options.option("Run", "--scheduler", "ADDRESS", "Run on this Dask cluster.")
]


def _report(run: Run, json: bool) -> None:
    if json:
        options.print_json(run.summary())
    else:
        print(run)


def _engine(params: pe.Params, weights: Path | None, hash_mb: int, threads: int = 1) -> Entrant:
    given = {"params": params, "weights": weights, "hash_mb": hash_mb, "threads": threads}
    return Entrant("engine", given)


def match(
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
    clock: options.Clock = None,
    increment: options.Increment = 0.0,
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    openings: Openings = None,
    format: OpeningsFormat = None,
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
    out: Folder = None,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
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
    book = Book.for_run(out, options.variant(size, connect, rule), openings, format)
    limits = {"time": time, "nodes": nodes, "depth": depth, "clock": clock, "increment": increment}
    contest = Match(
        parse_entrant(first),
        parse_entrant(second),
        (_SPRT_GAMES if test else _GAMES) if games is None else games,
        test,
        swap2,
        limit=options.limit_or(pe.Limit(time=0.1), **limits),
        book=book.shuffled(seed) if shuffle else book,
        seed=seed,
    )
    try:
        contest.run(out, workers, scheduler)
    except KeyboardInterrupt:
        if contest.points:
            _report(contest, json)
            print("Interrupted: the same command resumes the match.", file=sys.stderr)
        raise
    _report(contest, json)
    return _UNFINISHED if contest.is_abandoned else 0


def _parse_sprt(text: str) -> Sprt:
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in (2, 4):
        raise pe.InvalidValueError(
            f"--sprt must be like 0,10 or 0,10,0.05,0.1, not {short_repr(text)}"
        )
    return Sprt(*numbers)


def rate(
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
    out: Folder = None,
    seed: Seed = 0,
    workers: Workers = None,
    json: options.Json = False,
) -> None:
    """Find a player's Elo on the ladder of the engine's levels, where level 1 is 0.

    Each game is against the level that the results so far make the most even. The limit is the
    player's alone, and is 0.1 s a move by default. The same command resumes a killed run.
    """
    variant = options.variant(size, connect, rule)
    rating = pe.rate(
        player,
        options.limit_or(pe.Limit(time=0.1), time=time, nodes=nodes, depth=depth),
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


def openings(
    count: Annotated[int, typer.Argument(help="How many openings.")] = 100,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write them here, not to standard output.")
    ] = None,
    stones: Annotated[
        str, typer.Option(metavar="N[-M]", help="Stones in an opening.")
    ] = f"{Recipe.fewest}-{Recipe.most}",
    nodes: Annotated[
        int, typer.Option(metavar="N", help="Nodes of the search that judges the balance.")
    ] = DEEP_NODES,
    margin: Annotated[
        float, typer.Option(metavar="X", help="How far from 0.5 the chance of winning may be.")
    ] = Recipe.margin,
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    params: options.Params = None,
    weights: options.Weights = None,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Generate level openings for matches and tuning, one to a line."""
    if not (span := re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?", stones)):
        raise pe.InvalidValueError(f"--stones must be like 5 or 3-8, not {short_repr(stones)}")
    empty = pe.Board(**options.variant(size, connect, rule))
    judge = _engine(options.load_params(params), weights, JUDGE_HASH_MB)
    recipe = Recipe(empty, seed, int(span[1]), int(span[2] or span[1]), nodes, margin, judge)
    if out is not None:
        options.check_output(out, [".txt", ".pos", ".sgf"], reads=[params, weights])
    # Lines on a terminal are progress enough.
    show = False if out is None and sys.stdout.isatty() else None
    with (
        progress_bar("Openings", count, show=show) as advance,
        contextlib.closing(generate_openings(count, recipe, workers, scheduler)) as boards,
    ):

        def counted() -> Iterator[pe.Board]:
            for board in boards:
                yield board
                advance()

        if out is None:
            for board in counted():
                print("".join(map(str, board.moves)), flush=True)
        else:
            format = "sgf" if out.suffix.lower() == ".sgf" else "pos"
            write_games(map(pe.Game, counted()), out, format)


def tune(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME[=START]]...",
            help="The tunables; * and ? are wildcards. By default, the run's, or all.",
            show_default=False,
        ),
    ] = None,
    pairs: Annotated[int, typer.Option(metavar="N", help="Pairs of games.")] = Tuning.pairs,
    rate: Annotated[
        float | None,
        typer.Option(metavar="X", help="How fast values move; 0.5/sqrt(pairs) by default."),
    ] = None,
    show: Annotated[bool, typer.Option("--list", help="List the tunables, and stop.")] = False,
    time: options.Time = None,
    nodes: options.Nodes = None,
    depth: options.Depth = None,
    clock: options.Clock = None,
    increment: options.Increment = 0.0,
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    openings: Openings = None,
    format: OpeningsFormat = None,
    params: options.Params = None,
    weights: options.Weights = None,
    threads: options.Threads = 1,
    hash_mb: options.Hash = 16,
    out: Folder = None,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    json: options.Json = False,
) -> None:
    """Tune search constants by SPSA, in games of 10,000 nodes a move by default.

    The run's folder gets params.toml, for --params, and a plot. The same command resumes it.
    """
    # A run keeps its tunables, though a later release may have more.
    names = names or stored_header(out)["settings"].get("tunables", ["*"])
    patterns, base = _starting_point(names, options.load_params(params))
    if show:
        _list(choose_tunables(patterns), json)
        return
    limits = {"time": time, "nodes": nodes, "depth": depth, "clock": clock, "increment": increment}
    tuning = Tuning(
        patterns,
        _engine(base, weights, hash_mb, threads),
        pairs,
        rate,
        limit=options.limit_or(pe.Limit(nodes=10_000), **limits),
        book=Book.for_run(out, options.variant(size, connect, rule), openings, format),
        seed=seed,
    )
    tuning.run(out, workers, scheduler)
    _report(tuning, json)
    try:
        plot_tuning(tuning)
    except pe.MissingExtraError as error:
        print(f"No plot: {error}", file=sys.stderr)
    else:
        print(f"The plot is in {tuning.folder / PLOT}", file=sys.stderr if json else None)


def _starting_point(words: list[str], base: pe.Params) -> tuple[list[str], pe.Params]:
    starts = {}
    for name, equals, value in (word.partition("=") for word in words):
        if equals:
            try:
                starts[name] = int(value)
            except ValueError:
                problem = f"{name} must start at a whole number, not {short_repr(value)}"
                raise pe.InvalidValueError(problem) from None
    names = [word.partition("=")[0] for word in words]
    return names, dataclasses.replace(base, tuning={**base.tuning, **starts})


def _list(tunables: list[pe.Tunable], json: bool) -> None:
    if json:
        options.print_json([tunable._asdict() for tunable in tunables])
        return
    width = max(len(tunable.name) for tunable in tunables)
    print(f"{'name':{width}} default     low    high    step  meaning")
    for name, *numbers, meaning in tunables:
        print(f"{name:{width}}{''.join(f'{number:8}' for number in numbers)}  {meaning}")


def selfplay(
    games: Annotated[int, typer.Argument(help="How many games the run should hold.")] = 10_000,
    nodes: Annotated[
        int, typer.Option(metavar="N", help="Nodes for each move.")
    ] = self_play.SelfPlay.nodes,
    size: Annotated[
        str | None, typer.Option(metavar="N|WxH", help="One board size; by default they vary.")
    ] = None,
    rule: options.Rule = None,
    params: options.Params = None,
    weights: options.Weights = None,
    out: Folder = None,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Play games for `pyengine train` to learn from. The same command resumes or extends a run."""
    run = self_play.SelfPlay(
        nodes,
        _engine(options.load_params(params), weights, self_play.HASH_MB),
        None if size is None else options.parse_size(size),
        as_rule("freestyle" if rule is None else rule),
        seed,
    )
    folder, positions = run.run(games, out, workers, scheduler)
    print(f"{positions:,} positions are in {folder}")
