"""pyengine tune."""

from __future__ import annotations

import dataclasses
import sys
from typing import Annotated

import typer

import pyengine as pe
from pyengine._util.checks import shown
from pyengine.cli import lab_options, options
from pyengine.errors import MissingExtraError
from pyengine.lab.tuning import PARAMS, Tuning, choose_tunables
from pyengine.lab.tuning_plot import plot_course
from pyengine.players.entrants import EngineEntrant

_PLOT = "tune.png"


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME[=START]]...",
            help="The tunables; * and ? are wildcards. By default, all of them.",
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
    clock: lab_options.Clock = None,
    increment: lab_options.Increment = 0.0,
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    openings: lab_options.Openings = None,
    format: lab_options.OpeningsFormat = None,
    params: options.Params = None,
    weights: options.Weights = None,
    threads: options.Threads = 1,
    hash_mb: options.Hash = 16,
    out: lab_options.Folder = None,
    seed: lab_options.Seed = 0,
    workers: lab_options.Workers = None,
    scheduler: lab_options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Tune search constants by SPSA, in games of 10,000 nodes a move by default.

    The run's folder gets params.toml, for --params, and a plot. The same command resumes it.
    """
    patterns, base = _starting_point(names or ["*"], options.load_params(params))
    if show:
        _list(choose_tunables(patterns), json)
        return
    limits = {"time": time, "nodes": nodes, "depth": depth, "clock": clock, "increment": increment}
    tuning = Tuning(
        patterns,
        EngineEntrant(params=base, weights=weights, threads=threads, hash_mb=hash_mb),
        lab_options.limit_or(pe.Limit(nodes=10_000), **limits),
        pairs,
        lab_options.make_book(openings, options.variant(size, connect, rule), format),
        rate,
        seed,
    )
    course = tuning.run(out, workers, scheduler)
    if json:
        options.print_json(course.to_json())
    else:
        print(f"{course}\nThe parameters are in {course.folder / PARAMS}")
    try:
        plot_course(course, course.folder / _PLOT)
    except MissingExtraError as error:
        print(f"No plot: {error}", file=sys.stderr)
    else:
        print(f"The plot is in {course.folder / _PLOT}", file=sys.stderr if json else None)


def _starting_point(words: list[str], base: pe.Params) -> tuple[list[str], pe.Params]:
    starts = {}
    for name, equals, value in (word.partition("=") for word in words):
        if equals:
            try:
                starts[name] = int(value)
            except ValueError:
                problem = f"{name} must start at a whole number, not {shown(value)}"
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
