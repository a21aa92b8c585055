"""pyengine openings."""

from __future__ import annotations

import contextlib
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

import pyengine as pe
from pyengine._util.atomic import open_atomic
from pyengine._util.checks import shown
from pyengine._util.progress import progress_bar
from pyengine.cli import lab_options, options
from pyengine.lab.openings import DEEP_NODES, JUDGE_HASH_MB, Recipe, generate_openings
from pyengine.players.entrants import EngineEntrant


def command(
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
    seed: lab_options.Seed = 0,
    workers: lab_options.Workers = None,
    scheduler: lab_options.Scheduler = None,
) -> None:
    """Generate level openings for matches and tuning, one to a line."""
    if not (span := re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?", stones)):
        raise pe.InvalidValueError(f"--stones must be like 5 or 3-8, not {shown(stones)}")
    empty = pe.Board(**options.variant(size, connect, rule))
    judge = EngineEntrant(
        params=options.load_params(params), weights=weights, hash_mb=JUDGE_HASH_MB
    )
    recipe = Recipe(empty, seed, int(span[1]), int(span[2] or span[1]), nodes, margin, judge)
    with contextlib.ExitStack() as stack:
        file = None if out is None else stack.enter_context(open_atomic(out))
        # Lines on a terminal are progress enough.
        show = False if file is None and sys.stdout.isatty() else None
        advance = stack.enter_context(progress_bar("Openings", count, show=show))
        found = generate_openings(count, recipe, workers, scheduler)
        for opening in stack.enter_context(contextlib.closing(found)):
            line = "".join(map(str, opening.moves))
            if file is None:
                print(line, flush=True)
            else:
                file.write(f"{line}\n".encode())
            advance()
