"""pyengine prove."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from pyengine.board import move_text
from pyengine.cli import lab_options, options
from pyengine.lab.prove import HASH_MB, prove

_UNFINISHED = 1


def command(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where the certificate goes.")],
    position: options.Position = None,
    size: options.Size = None,
    connect: options.Connect = None,
    index: options.Index = None,
    ply: options.Ply = None,
    move: Annotated[
        str | None, typer.Option(metavar="POINT", help="The first move; by default the engine's.")
    ] = None,
    extend: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A certificate to learn from, and to copy into the new."),
    ] = None,
    nodes: Annotated[
        int | None, typer.Option(metavar="N", help="Leave a reply open after this many nodes.")
    ] = None,
    hash_mb: Annotated[
        int, typer.Option("--hash", metavar="MB", help="The size of each worker's tables.")
    ] = HASH_MB,
    folder: Annotated[
        Path | None,
        typer.Option("--folder", metavar="FOLDER", help="Keeps the run; by default under runs/."),
    ] = None,
    workers: lab_options.Workers = None,
    scheduler: lab_options.Scheduler = None,
) -> int:
    """Prove a freestyle win for the side to move, however long it takes. Repeat it to resume."""
    board = options.load_board(position, size, connect, None, index, ply)
    done = prove(
        board,
        out,
        move=move,
        extend=extend,
        nodes=nodes,
        hash_mb=hash_mb,
        folder=folder,
        workers=workers,
        scheduler=scheduler,
    )
    closed = done.cases - len(done.open)
    print(f"{closed} of the {done.cases} distinct replies to {done.move} are proved to lose")
    print(f"{done.nodes:,} nodes in {done.seconds:,.0f} CPU seconds; the run is in {done.folder}")
    if done.open:
        print(f"No win was found after: {move_text(done.open)}")
        return _UNFINISHED
    print(f"The certificate is in {out}. To check it: pyengine verify {out}")
    return 0
