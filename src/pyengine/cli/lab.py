"""The commands for long runs: match, rate, openings, tune, selfplay, train and prove."""

# ruff: noqa: B008, RUF009 (an option is declared as its parameter's default)
from __future__ import annotations

import dataclasses
import re
import sys
from pathlib import Path
from typing import Any

import pyengine as pe
from pyengine._util.checks import import_extra, require_int, short_repr
from pyengine._util.files import open_atomic
from pyengine._util.progress import progress_bar
from pyengine.board import as_rule
from pyengine.cli import UNFINISHED, files, options, print_json
from pyengine.cli.options import argument, board_option, flag, group, option
from pyengine.formats import write_games
from pyengine.lab import selfplay as self_play
from pyengine.lab.match import Match, Sprt
from pyengine.lab.openings import DEEP_NODES, JUDGE_HASH_MB, Book, Recipe, generate_openings
from pyengine.lab.prove import LongProof
from pyengine.lab.referee import GAMES
from pyengine.lab.run import Run, stored_header
from pyengine.lab.tuning import PLOT, Tuning, choose_tunables
from pyengine.players import Entrant, parse_entrant

_GAMES, _SPRT_GAMES = 100, 20_000

FOLDER = option("--out FOLDER", "Keeps the run; by default under runs/.", panel="Run")
SEED = option("--seed N", "Decides every random choice.", 0, panel="Run")
WORKERS = option("--workers N", "Jobs at once; by default one to a core.", panel="Run")
SCHEDULER = option("--scheduler ADDRESS", "Run on this Dask cluster.", panel="Run")


@dataclasses.dataclass(frozen=True)
class _Terms:
    """The options that say how and where the games of a match or a tuning are played."""

    game: dict[str, Any] = group(options.setup)
    openings: Path | None = board_option("--openings FILE", "A list or games; by default new ones.")
    format: str | None = board_option("--from FORMAT", "That of --openings: pos, offsets, xy...")
    each_move: pe.Limit | None = group(options.limit)
    clock: float | None = options.CLOCK
    increment: float = options.INCREMENT
    out: Path | None = FOLDER
    seed: int = SEED
    workers: int | None = WORKERS
    scheduler: str | None = SCHEDULER

    def limit(self, default: pe.Limit) -> pe.Limit:
        each_move = self.each_move or pe.Limit()
        limit = dataclasses.replace(each_move, clock=self.clock, increment=self.increment)
        return default if limit.is_empty else limit

    def book(self) -> Book:
        return Book.for_run(self.out, self.game, self.openings, self.format)


def _report(run: Run, json: bool) -> None:
    if json:
        print_json(run.summary())
    else:
        print(run)


def _engine(params: pe.Params, weights: Path | None, hash_mb: int, threads: int = 1) -> Entrant:
    given = {"params": params, "weights": weights, "hash_mb": hash_mb, "threads": threads}
    return Entrant("engine", given)


def match(
    first: str = argument("PLAYER", "Results are from its side."),
    second: str = argument("[OPPONENT]", "The other player.", "engine"),
    games: int | None = option(
        "--games N", f"{_GAMES} by default, or up to {_SPRT_GAMES} with --sprt."
    ),
    sprt: str | None = option("--sprt ELO0,ELO1[,ALPHA,BETA]", "Stop once either gain is shown."),
    swap2: bool = flag("--swap2", "The players open, by Swap2."),
    shuffle: bool = flag("--shuffle", "Mix the --openings."),
    terms: _Terms = group(_Terms),
    json: bool = options.JSON,
) -> int:
    """Play a match, with each opening from both sides, and rate the first player.

    A player is module:callable, a Gomocup brain's command line, or a kind with options:

    \b
      engine:params=FILE,weights=FILE,level=N,threads=N,hash=MB,defence=X,TUNABLE=N
      rule:level=N
      minimax:depth=N,crop_margin=N,evaluation=NAME
      connect5, random, perfect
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
        limit=terms.limit(pe.Limit(time=0.1)),
        book=terms.book().shuffled(terms.seed) if shuffle else terms.book(),
        seed=terms.seed,
    )
    try:
        contest.run(terms.out, terms.workers, terms.scheduler)
    except KeyboardInterrupt:
        if contest.points:
            _report(contest, json)
            print("Interrupted: the same command resumes the match.", file=sys.stderr)
        raise
    _report(contest, json)
    return UNFINISHED if contest.is_abandoned else 0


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
    player: str = argument("PLAYER", "module:callable, or any player of `match`."),
    margin: float = option("--margin ELO", "Stop once the 95% interval is this near.", 100),
    games: int = option("--games N", "The most games to play.", 400),
    limit: pe.Limit | None = group(options.limit),
    game: dict[str, Any] = group(options.setup),
    out: Path | None = FOLDER,
    seed: int = SEED,
    workers: int | None = WORKERS,
    json: bool = options.JSON,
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
        print_json(rating.to_json())
        return
    print(f"{rating}\nThe games are in {rating.folder / GAMES}")
    if game:
        print("The levels' Elo was measured on 18x18 freestyle: elsewhere it is only a guide.")


def openings(
    count: int = argument("[COUNT]", "How many openings.", 100),
    out: Path | None = option("--out FILE", "A list, or SGF."),
    stones: str = option(
        "--stones N[-M]", "Stones in an opening.", f"{Recipe.fewest}-{Recipe.most}"
    ),
    nodes: int = option("--nodes N", "Nodes of the search that judges the balance.", DEEP_NODES),
    margin: float = option(
        "--margin X", "How far from 0.5 the chance of winning may be.", Recipe.margin
    ),
    game: dict[str, Any] = group(options.setup),
    params: Path | None = options.PARAMS,
    weights: Path | None = options.WEIGHTS,
    seed: int = SEED,
    workers: int | None = WORKERS,
    scheduler: str | None = SCHEDULER,
) -> None:
    """Generate level openings for matches and tuning, one to a line."""
    if not (span := re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?", stones)):
        raise pe.InvalidValueError(f"--stones must be like 5 or 3-8, not {short_repr(stones)}")
    empty = Book.for_run(None, game).sample
    judge = _engine(options.load_params(params), weights, JUDGE_HASH_MB)
    recipe = Recipe(empty, seed, int(span[1]), int(span[2] or span[1]), nodes, margin, judge)
    if out is not None:
        files.check_output(out, [".txt", ".pos", ".sgf"], reads=[params, weights])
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
    names: tuple[str, ...] = argument("[NAME[=START]]...", "Take * and ?; by default all.", None),
    pairs: int = option("--pairs N", "Pairs of games.", Tuning.pairs),
    rate: float | None = option("--rate X", "How fast values move; 0.5/sqrt(pairs) by default."),
    show: bool = flag("--list", "List the tunables, and stop."),
    params: pe.Params = group(options.load_params),
    weights: Path | None = options.WEIGHTS,
    threads: int = options.THREADS,
    hash_mb: int = options.hash_option(16),
    terms: _Terms = group(_Terms),
    json: bool = options.JSON,
) -> None:
    """Tune search constants by SPSA, in games of 10,000 nodes a move by default.

    The run's folder gets params.toml, for --params, and a plot. The same command resumes it.
    """
    # A run keeps its tunables, though a later release may have more.
    names = names or stored_header(terms.out)["settings"].get("tunables", ["*"])
    base = _starting_point(names, params)
    chosen = choose_tunables(word.partition("=")[0] for word in names)
    if show:
        _list(chosen, json)
        return
    engine, limit = _engine(base, weights, hash_mb, threads), terms.limit(pe.Limit(nodes=10_000))
    tuning = Tuning(chosen, engine, pairs, rate, limit=limit, book=terms.book(), seed=terms.seed)
    tuning.run(terms.out, terms.workers, terms.scheduler)
    _report(tuning, json)
    try:
        tuning.plot()
    except pe.MissingExtraError as error:
        print(f"No plot: {error}", file=sys.stderr)
    else:
        print(f"The plot is in {tuning.folder / PLOT}", file=sys.stderr if json else None)


def _starting_point(words: tuple[str, ...], base: pe.Params) -> pe.Params:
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
        print_json([tunable._asdict() for tunable in tunables])
        return
    width = max(len(tunable.name) for tunable in tunables)
    print(f"{'name':{width}} default     low    high    step  meaning")
    for name, *numbers, meaning in tunables:
        print(f"{name:{width}}{''.join(f'{number:8}' for number in numbers)}  {meaning}")


def selfplay(
    games: int = argument("[GAMES]", "How many games the run should hold.", 10_000),
    nodes: int = option("--nodes N", "Nodes for each move.", self_play.SelfPlay.nodes),
    size: str | None = option("--size N|WxH", "One board size; by default they vary."),
    rule: str | None = options.RULE,
    params: pe.Params = group(options.load_params),
    weights: Path | None = options.WEIGHTS,
    out: Path | None = FOLDER,
    seed: int = SEED,
    workers: int | None = WORKERS,
    scheduler: str | None = SCHEDULER,
) -> None:
    """Play games for `pyengine train` to learn from. The same command resumes or extends a run."""
    run = self_play.SelfPlay(
        games,
        nodes,
        _engine(params, weights, self_play.HASH_MB),
        None if size is None else options.parse_size(size),
        as_rule("freestyle" if rule is None else rule),
        seed,
    )
    run.run(out, workers, scheduler)
    print(f"{run.positions:,} positions are in {run.folder}")


def train(
    runs: tuple[Path, ...] = argument("FOLDER...", "Runs of `pyengine selfplay`."),
    out: Path = option("--out FILE", "The weights file to write.", ...),
    start: str | None = option(
        "--start FILE|RULE", "A network to go on from, or a rule for its shipped one."
    ),
    patterns: bool = flag("--patterns", "Fit the pattern tables, and not the network."),
    epochs: int = option("--epochs N", "Passes over the games.", 8),
    batch: int = option("--batch N", "Positions in one step.", 2_048),
    rate: float = option("--rate X", "The highest learning rate.", 0.006),
    foresight: float = option(
        "--foresight X", "0 learns the search's scores, 1 the games' results.", 0.4
    ),
    threads: int = option("--threads N", "PyTorch's threads.", 1),
    seed: int = SEED,
    confidence: float = option("--confidence X", "A factor on the finished network's scores.", 1.0),
    walks: float = option("--walks X", "The share of level positions that start a walk.", 0.0),
) -> None:
    """Train weights on self-play games. The same command resumes a killed run."""
    files.check_output(out, [".weights"], reads=[start])
    import_extra("torch", "train").set_num_threads(require_int("--threads", threads, 1, 256))
    from pyengine.lab.training import Training

    training = Training(patterns, epochs, batch, rate, foresight, seed, start, confidence, walks)
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    with open_atomic(out) as file:
        for progress in training.run(runs, checkpoint):
            print(progress, flush=True)
        file.write(progress.model.export())
    checkpoint.unlink(missing_ok=True)
    print(f"The weights are in {out}")


def prove(
    source: files.Source = group(files.start),
    out: Path = option("--out FILE", "Where the certificate goes.", ...),
    move: str | None = option("--move POINT", "The first move; by default the engine's."),
    unbounded: bool = flag("--unbounded", "For every larger board too, bounded or not."),
    extend: Path | None = option(
        "--extend FILE", "A certificate to learn from, and to copy into the new."
    ),
    nodes: int | None = option("--nodes N", "Leave a reply open after this many nodes."),
    hash_mb: int = option("--hash MB", "The size of each worker's tables.", LongProof.hash_mb),
    folder: Path | None = option("--folder FOLDER", "Keeps the run; by default under runs/."),
    workers: int | None = WORKERS,
    scheduler: str | None = SCHEDULER,
) -> int:
    """Prove a freestyle win for the side to move, however long it takes. Repeat it to resume."""
    # The certificate that it extends is copied into the new one, so that may be replaced.
    files.check_output(out, [".proof"], reads=[source.path])
    run = LongProof(source.picture(), out, move, extend, nodes, hash_mb, source.flip, unbounded)
    run.run(folder, workers, scheduler)
    print(run)
    return 0 if run.is_proved else UNFINISHED
