"""pyengine selfplay."""

from __future__ import annotations

from typing import Annotated

import typer

from pyengine.board import as_rule
from pyengine.cli import lab_options, options
from pyengine.lab.selfplay import HASH_MB, SelfPlay
from pyengine.players.entrants import EngineEntrant


def command(
    games: Annotated[int, typer.Argument(help="How many games the run should hold.")] = 10_000,
    nodes: Annotated[int, typer.Option(metavar="N", help="Nodes for each move.")] = SelfPlay.nodes,
    size: Annotated[
        str | None, typer.Option(metavar="N|WxH", help="One board size; by default they vary.")
    ] = None,
    rule: options.Rule = None,
    params: options.Params = None,
    weights: options.Weights = None,
    out: lab_options.Folder = None,
    seed: lab_options.Seed = 0,
    workers: lab_options.Workers = None,
    scheduler: lab_options.Scheduler = None,
) -> None:
    """Play games for `pyengine train` to learn from. The same command resumes or extends a run."""
    run = SelfPlay(
        nodes,
        EngineEntrant(params=options.load_params(params), weights=weights, hash_mb=HASH_MB),
        None if size is None else options.parse_size(size),
        as_rule("freestyle" if rule is None else rule),
        seed,
    )
    folder, positions = run.run(games, out, workers, scheduler)
    print(f"{positions:,} positions are in {folder}")
