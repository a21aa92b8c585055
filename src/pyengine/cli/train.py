"""pyengine train."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from pyengine._util.checks import import_extra, require_int
from pyengine._util.files import open_atomic
from pyengine.cli import options
from pyengine.cli.lab import Seed


def command(
    runs: Annotated[
        list[Path], typer.Argument(metavar="FOLDER...", help="Runs of `pyengine selfplay`.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The weights file to write.")],
    start: Annotated[
        str | None,
        typer.Option(
            metavar="FILE|RULE", help="A network to go on from, or a rule for its shipped one."
        ),
    ] = None,
    patterns: Annotated[
        bool, typer.Option("--patterns", help="Fit the pattern tables, and not the network.")
    ] = False,
    epochs: Annotated[int, typer.Option(metavar="N", help="Passes over the games.")] = 8,
    batch: Annotated[int, typer.Option(metavar="N", help="Positions in one step.")] = 2_048,
    rate: Annotated[float, typer.Option(metavar="X", help="The highest learning rate.")] = 0.006,
    foresight: Annotated[
        float, typer.Option(metavar="X", help="0 learns the search's scores, 1 the games' results.")
    ] = 0.4,
    threads: Annotated[int, typer.Option(metavar="N", help="PyTorch's threads.")] = 1,
    seed: Seed = 0,
    confidence: Annotated[
        float, typer.Option(metavar="X", help="A factor on the finished network's scores.")
    ] = 1.0,
    walks: Annotated[
        float, typer.Option(metavar="X", help="The share of level positions that start a walk.")
    ] = 0.0,
) -> None:
    """Train weights on self-play games. The same command resumes a killed run."""
    options.check_output(out, [".weights"], reads=[start])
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
