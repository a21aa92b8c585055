"""pyengine solve."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import pyengine as pe
from pyengine.board import move_text
from pyengine.cli import options

_DEFAULT_TIME = 10


def command(
    position: options.Position = None,
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    index: options.Index = None,
    ply: options.Ply = None,
    time: options.Time = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    threads: options.Threads = 1,
    hash_mb: options.Hash = 256,
    json: options.Json = False,
    method: Annotated[
        str, typer.Option(metavar="any|fours", help="fours: only a win by fours (a VCF) will do.")
    ] = "any",
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a win or a loss as a certificate.")
    ] = None,
) -> None:
    """Prove a win, a loss or a draw for the side to move. Ten seconds by default."""
    board = options.load_board(position, size, connect, rule, index, ply)
    limit = options.make_limit(time, depth, nodes, _DEFAULT_TIME)
    with options.make_engine(threads, hash_mb) as engine:
        solution = engine.solve(board, limit, method)
    if out is not None and solution.proof is not None:
        solution.proof.save(out)
    plies = solution.proof and solution.proof.plies
    if json:
        fields = ("verdict", "move", "pv", "nodes", "time", "stopped_by")
        options.print_json({name: getattr(solution, name) for name in fields} | {"plies": plies})
        return
    side = board.turn.name.title()
    meaning = {
        pe.Verdict.WIN: f"{side} wins within {plies} plies: {move_text(solution.pv)}",
        pe.Verdict.LOSS: f"{side} loses within {plies} plies: {move_text(solution.pv)}",
        pe.Verdict.DRAW: f"neither side can force a win; {solution.move} keeps the draw",
        pe.Verdict.UNKNOWN: f"nothing was proved (stopped by: {solution.stopped_by})",
    }
    if method == "fours" and solution.stopped_by is pe.StoppedBy.EXHAUSTED:
        meaning[pe.Verdict.UNKNOWN] = f"{side} has no win by fours"
    print(f"{solution.verdict.name}: {meaning[solution.verdict]}")
    print(f"{solution.nodes:,} nodes in {solution.time:.3f} s")
    if out is not None:
        saved = solution.proof is not None
        print(f"The certificate is in {out}" if saved else f"With no win, {out} was not written")
