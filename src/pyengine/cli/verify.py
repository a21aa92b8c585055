"""pyengine verify."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Annotated

import typer

import pyengine as pe


def command(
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
) -> None:
    """Check a certificate against every legal reply, with a checker apart from the engine."""
    start = time.monotonic()
    found = pe.verify(file, threads=threads, sample=sample, seed=seed, progress=None)
    for claim in found:
        print(_describe(claim))
    positions = sum(claim.positions for claim in found)
    print(f"{positions:,} positions in {time.monotonic() - start:,.1f} s")


def _describe(claim: pe.Verified) -> str:
    board = claim.board
    game = f"{board.width}x{board.height} {board.rule}, {board.connect} in a row"
    empty = not any(map(board.stones, pe.Color))
    where = "from the empty board" if empty else f"with {board.turn.name.title()} to move in"
    whole = claim.checked == claim.parts
    verdict = "VERIFIED" if whole else f"SAMPLED ({claim.checked} of {claim.parts} replies)"
    text = f"{verdict}: {game}: {claim.winner.name.title()} wins within {claim.plies} plies {where}"
    return text if empty else f"{text}\n{board}"
