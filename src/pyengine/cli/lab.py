"""The commands that play in bulk: match, rate, openings, tune and selfplay."""

from __future__ import annotations

import dataclasses
import re
import sys
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

import pyengine as pe
from pyengine._util.checks import short_repr
from pyengine._util.progress import progress_bar
from pyengine.board import as_rule
from pyengine.cli import options
from pyengine.cli.options import Group, option
from pyengine.formats import write_games
from pyengine.lab import selfplay as self_play
from pyengine.lab.match import Match, Sprt
from pyengine.lab.openings import DEEP_NODES, JUDGE_HASH_MB, Book, Recipe, generate_openings
from pyengine.lab.referee import GAMES
from pyengine.lab.run import Run, stored_header
from pyengine.lab.tuning import PLOT, Tuning, choose_tunables
from pyengine.players import Entrant, parse_entrant

_GAMES, _SPRT_GAMES = 100, 20_000
_UNFINISHED = 1

Folder = Annotated[
    Path | None, option("Run", "--out", "FOLDER", "Keeps the run; by default under runs/.")
]
Seed = Annotated[int, option("Run", "--seed", "N", "Decides every random choice.")]
Workers = Annotated[
    int | None, option("Run", "--workers", "N", "Jobs at once; by default one to a core.")
]
Scheduler = Annotated[
    str | None, option("Run", "--scheduler", "ADDRESS", "Run on this Dask cluster.")
]


def _game(
    variant: options.Variant,
    blocked: Annotated[str, option("Board", "--blocked", "POINTS", "They count as the edge.")] = "",
) -> dict[str, Any]:
    """Those options that were given, as keywords for `Board.setup`."""
    return variant | ({"blocked": blocked} if blocked else {})


Game = Annotated[dict[str, Any], Group(_game)]


class _Terms(NamedTuple):
    """How the games of a match or a tuning are played."""

    limit: pe.Limit | None
    book: Book
    seed: int
    where: tuple[Path | None, int | None, str | None]
    """The folder, the workers and the scheduler."""


def _terms(
    game: Game,
    openings: Annotated[
        Path | None, option("Board", "--openings", "FILE", "A list or games; by default new ones.")
    ] = None,
    format: Annotated[
        str | None, option("Board", "--from", "FORMAT", "That of --openings: pos, offsets, xy...")
    ] = None,
    time: options.Time = None,
    nodes: options.Nodes = None,
    depth: options.Depth = None,
    clock: options.Clock = None,
    increment: options.Increment = 0.0,
    out: Folder = None,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> _Terms:
    limit = options.limit_or(
        None, time=time, nodes=nodes, depth=depth, clock=clock, increment=increment
    )
    return _Terms(limit, Book.for_run(out, game, openings, format), seed, (out, workers, scheduler))


Terms = Annotated[_Terms, Group(_terms)]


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
        typer.Option(metavar="ELO0,ELO1[,ALPHA,BETA]", help="Stop once either gain is shown."),
    ] = None,
    swap2: Annotated[bool, typer.Option("--swap2", help="The players open, by Swap2.")] = False,
    shuffle: Annotated[bool, typer.Option("--shuffle", help="Mix the --openings.")] = False,
    *,
    terms: Terms,
    json: options.Json = False,
) -> int:
    """Play a match, with each opening from both sides, and rate the first player.

    A player is module:callable, a Gomocup brain's command line, or a kind with options:

    \b
      engine:params=FILE,weights=FILE,level=N,threads=N,hash=MB,defence=X,TUNABLE=N
      rule:level=N
      minimax:depth=N,crop_margin=N,evaluation=NAME
      connect5
      gomocup:threads=N,grace=SECONDS,info.KEY=VALUE,cmd=COMMAND LINE

    Every kind takes name=, and time=, nodes=, depth=, clock= and increment= in place of the
    match's limit, which is 0.1 s a move by default. The same command resumes a killed match.
    """
    test = None if sprt is None else _parse_sprt(sprt)
    contest = Match(
        parse_entrant(first),
        parse_entrant(second),
        (_SPRT_GAMES if test else _GAMES) if games is None else games,
        test,
        swap2,
        limit=terms.limit or pe.Limit(time=0.1),
        book=terms.book.shuffled(terms.seed) if shuffle else terms.book,
        seed=terms.seed,
    )
    try:
        contest.run(*terms.where)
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
        example = "0,10 or 0,10,0.05,0.1"
        raise pe.InvalidValueError(f"--sprt must be like {example}, not {short_repr(text)}")
    return Sprt(*numbers)


def rate(
    player: Annotated[str, typer.Argument(help="module:callable, or any player of `match`.")],
    margin: Annotated[
        float, typer.Option(metavar="ELO", help="Stop once the 95% interval is this near.")
    ] = 100,
    games: Annotated[int, typer.Option(metavar="N", help="The most games to play.")] = 400,
    *,
    limit: options.Limit,
    game: Game,
    out: Folder = None,
    seed: Seed = 0,
    workers: Workers = None,
    json: options.Json = False,
) -> None:
    """Find a player's Elo on the ladder of the engine's levels, where level 1 is 0.

    Each game is against the level that the results so far make the most even. The limit is the
    player's alone, and is 0.1 s a move by default. The same command resumes a killed run.
    """
    limit = limit or pe.Limit(time=0.1)
    rating = pe.rate(
        player, limit, margin=margin, games=games, seed=seed, folder=out, workers=workers, **game
    )
    if json:
        options.print_json(rating.to_json())
        return
    print(f"{rating}\nThe games are in {rating.folder / GAMES}")
    if game:
        print("The levels' Elo was measured on 18x18 freestyle: elsewhere it is only a guide.")


def openings(
    count: Annotated[int, typer.Argument(help="How many openings.")] = 100,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="A list, or SGF.")] = None,
    stones: Annotated[
        str, typer.Option(metavar="N[-M]", help="Stones in an opening.")
    ] = f"{Recipe.fewest}-{Recipe.most}",
    nodes: Annotated[
        int, typer.Option(metavar="N", help="Nodes of the search that judges the balance.")
    ] = DEEP_NODES,
    margin: Annotated[
        float, typer.Option(metavar="X", help="How far from 0.5 the chance of winning may be.")
    ] = Recipe.margin,
    *,
    game: Game,
    params: options.Params = None,
    weights: options.Weights = None,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Generate level openings for matches and tuning, one to a line."""
    if not (span := re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?", stones)):
        raise pe.InvalidValueError(f"--stones must be like 5 or 3-8, not {short_repr(stones)}")
    empty = Book.for_run(None, game).sample
    judge = _engine(options.load_params(params), weights, JUDGE_HASH_MB)
    recipe = Recipe(empty, seed, int(span[1]), int(span[2] or span[1]), nodes, margin, judge)
    if out is not None:
        options.check_output(out, [".txt", ".pos", ".sgf"], reads=[params, weights])
    is_sgf = out is not None and out.suffix.lower() == ".sgf"
    if empty.blocked and not is_sgf:
        raise pe.InvalidValueError("a list cannot hold blocked points: use --out FILE.sgf")
    show = False if out is None and sys.stdout.isatty() else None  # the lines are progress enough
    games = []
    with progress_bar("Openings", count, show=show) as advance:
        for board in generate_openings(count, recipe, workers, scheduler):
            if out is None:
                print("".join(map(str, board.moves)), flush=True)
            else:
                games.append(pe.Game(board))
            advance()
    if out is not None:
        write_games(games, out, "sgf" if is_sgf else "pos")


def tune(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME[=START]]...", help="Take * and ?; by default all."),
    ] = None,
    pairs: Annotated[int, typer.Option(metavar="N", help="Pairs of games.")] = Tuning.pairs,
    rate: Annotated[
        float | None,
        typer.Option(metavar="X", help="How fast values move; 0.5/sqrt(pairs) by default."),
    ] = None,
    show: Annotated[bool, typer.Option("--list", help="List the tunables, and stop.")] = False,
    params: options.Params = None,
    weights: options.Weights = None,
    threads: options.Threads = 1,
    hash_mb: options.Hash = 16,
    *,
    terms: Terms,
    json: options.Json = False,
) -> None:
    """Tune search constants by SPSA, in games of 10,000 nodes a move by default.

    The run's folder gets params.toml, for --params, and a plot. The same command resumes it.
    """
    # A run keeps its tunables, though a later release may have more.
    names = names or stored_header(terms.where[0])["settings"].get("tunables", ["*"])
    base = _starting_point(names, options.load_params(params))
    chosen = choose_tunables(word.partition("=")[0] for word in names)
    if show:
        _list(chosen, json)
        return
    engine, limit = _engine(base, weights, hash_mb, threads), terms.limit or pe.Limit(nodes=10_000)
    tuning = Tuning(chosen, engine, pairs, rate, limit=limit, book=terms.book, seed=terms.seed)
    tuning.run(*terms.where)
    _report(tuning, json)
    try:
        tuning.plot()
    except pe.MissingExtraError as error:
        print(f"No plot: {error}", file=sys.stderr)
    else:
        print(f"The plot is in {tuning.folder / PLOT}", file=sys.stderr if json else None)


def _starting_point(words: list[str], base: pe.Params) -> pe.Params:
    starts = {}
    for name, equals, value in (word.partition("=") for word in words):
        if equals:
            try:
                starts[name] = int(value)
            except ValueError:
                problem = f"{name} must start at a whole number, not {short_repr(value)}"
                raise pe.InvalidValueError(problem) from None
    return dataclasses.replace(base, tuning={**base.tuning, **starts})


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
        games,
        nodes,
        _engine(options.load_params(params), weights, self_play.HASH_MB),
        None if size is None else options.parse_size(size),
        as_rule("freestyle" if rule is None else rule),
        seed,
    )
    run.run(out, workers, scheduler)
    print(f"{run.positions:,} positions are in {run.folder}")
