"""The commands that make and check a long proof: prove and verify."""

from __future__ import annotations

from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

import pyengine as pe
from pyengine.cli import files, options
from pyengine.cli.lab import Scheduler, Workers
from pyengine.lab.prove import LongProof

_UNFINISHED = 1


def prove(
    *,
    source: files.Start,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where the certificate goes.")],
    move: Annotated[
        str | None, typer.Option(metavar="POINT", help="The first move; by default the engine's.")
    ] = None,
    unbounded: Annotated[
        bool, typer.Option("--unbounded", help="For every larger board too, bounded or not.")
    ] = False,
    extend: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A certificate to learn from, and to copy into the new."),
    ] = None,
    nodes: Annotated[
        int | None, typer.Option(metavar="N", help="Leave a reply open after this many nodes.")
    ] = None,
    hash_mb: Annotated[
        int, typer.Option("--hash", metavar="MB", help="The size of each worker's tables.")
    ] = LongProof.hash_mb,
    folder: Annotated[
        Path | None,
        typer.Option("--folder", metavar="FOLDER", help="Keeps the run; by default under runs/."),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> int:
    """Prove a freestyle win for the side to move, however long it takes. Repeat it to resume."""
    # The certificate that it extends is copied into the new one, so that may be replaced.
    options.check_output(out, [".proof"], reads=[source.path])
    run = LongProof(source.picture(), out, move, extend, nodes, hash_mb, source.flip, unbounded)
    run.run(folder, workers, scheduler)
    print(run)
    return 0 if run.is_proved else _UNFINISHED


def verify(
    file: Annotated[
        Path | None,
        typer.Argument(help="A certificate. By default, the shipped proofs.", show_default=False),
    ] = None,
    threads: Annotated[
        int | None, typer.Option(metavar="N", help="By default, one for each core.")
    ] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="Check only N first replies of each proof.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Chooses the sample.")] = 0,
    flip: options.Flip = False,
) -> None:
    """Check a certificate against every legal reply, with a checker apart from the engine."""
    start = monotonic()
    found = pe.verify(file, threads=threads, sample=sample, seed=seed, progress=None)
    for claim in found:
        print(_claim_text(claim, flip))
    positions = sum(claim.positions for claim in found)
    print(f"{positions:,} positions in {monotonic() - start:,.1f} s")


def _claim_text(claim: pe.Verified, flip: bool) -> str:
    board = pe.Game(claim.board).flipped().board if flip else claim.board
    game = f"{board.width}x{board.height} {board.rule}, {board.connect} in a row"
    if claim.unbounded:
        game += ", and on every board that contains it, bounded or not"
    whole = claim.checked == claim.parts
    verdict = "VERIFIED" if whole else f"SAMPLED ({claim.checked} of {claim.parts} replies)"
    plies = "1 ply" if claim.plies == 1 else f"{claim.plies} plies"
    text = f"{verdict}: {game}: {claim.winner.name.title()} wins within {plies}"
    if not any(map(board.stones, pe.Color)) and not board.blocked:
        return f"{text} from the empty board"
    return f"{text} with {board.turn.name.title()} to move in\n{board.diagram(flip)}"
