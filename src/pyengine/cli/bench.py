"""pyengine bench."""

from __future__ import annotations

from typing import Annotated

import typer

from pyengine.cli import options
from pyengine.engine import benchmark


def command(
    depth: Annotated[int, typer.Option(metavar="PLIES", help="Of each search.")] = benchmark.DEPTH,
    threads: options.Threads = 1,
    params: options.Params = None,
    json: options.Json = False,
) -> None:
    """Measure the engine's speed, and give the node count that fingerprints its search."""
    result = benchmark.bench(depth, threads, options.load_params(params))
    if json:
        derived = {"nodes_per_second": result.nodes_per_second, "signature": result.signature}
        options.print_json({**vars(result), **derived, **benchmark.build_info()})
    else:
        print(result)
