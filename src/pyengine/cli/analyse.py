"""The commands that search positions: analyse, solve and bench."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import Annotated

import typer

import pyengine as pe
from pyengine.board import move_text
from pyengine.cli import files, options
from pyengine.engine import benchmark


def analyse(
    *,
    source: files.Start,
    multipv: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many best moves to show.")
    ] = 1,
    review: Annotated[
        bool, typer.Option("--review", help="Score every move. `pyengine review` says more.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --review: write the annotated game.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --review: draw the scores.")
    ] = None,
    limit: options.Limit,
    make_engine: options.EngineMaker,
    json: options.Json = False,
) -> None:
    """Find the best move, with a line for each depth. One second by default."""
    if not review and (out or plot):
        raise pe.InvalidValueError("--out and --plot go with --review")
    if review and (source.game.node is not source.game.last or multipv != 1):
        raise pe.InvalidValueError("--ply and --multipv do not go with --review")
    with make_engine() as engine:
        if review:
            from pyengine.cli.review import print_comments, print_json, review_games

            show = print_json if json else print_comments
            review_games([source], engine, show, out, plot, limit=limit or pe.Limit(time=0.25))
        else:
            _analyse(source.position(), engine, limit or pe.Limit(time=1), multipv, json)


def _analyse(board: pe.Board, engine: pe.Engine, limit: pe.Limit, multipv: int, json: bool) -> None:
    results: list[pe.Result] = []

    def show(result: pe.Result) -> None:
        results.append(result)
        for line in () if json else result.lines:
            figures = f"{result.depth:5} {line.score!s:>11} {result.nodes:13,}"
            print(f"{figures} {result.time:7.3f}s  {move_text(line.pv)}", flush=True)

    if not json:
        print(f"{'depth':>5} {'score':>11} {'nodes':>13} {'time':>8}  line")
    try:
        result = engine.analyse(board, limit, multipv, progress=show)
    except KeyboardInterrupt:  # the best so far is still an answer
        if not results:
            raise
        result = dataclasses.replace(results[-1], stopped_by=pe.StoppedBy.STOP)
    if json:
        from pyengine import jsonable

        options.print_json(jsonable.result(result))
    else:
        chance = result.score.win_probability
        if result.score.mate_plies is None:
            chance = min(max(chance, 0.01), 0.99)  # only a forced result is certain
        print(f"Best move: {result.move} ({result.score}, {chance:.0%} for {board.turn})")


def solve(
    *,
    source: files.Start,
    method: Annotated[
        str, typer.Option(metavar="any|fours", help="fours: only a win by fours (a VCF) will do.")
    ] = "any",
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a win or a loss as a certificate.")
    ] = None,
    limit: options.Limit,
    threads: options.Threads = 1,
    hash_mb: options.Hash = 256,
    json: options.Json = False,
) -> None:
    """Prove a win, a loss or a draw for the side to move. Ten seconds by default."""
    if out is not None:
        options.check_output(out, [".proof"], reads=[source.path])
    with pe.Engine(threads, hash_mb) as engine:
        board = source.picture()
        solution = engine.solve(board, limit or pe.Limit(time=10), method)
    if source.flip:
        named = [pe.Move(move.x, board.height - 1 - move.y) for move in solution.pv]
        solution = dataclasses.replace(solution, pv=named)
    if json:
        from pyengine import jsonable

        options.print_json(jsonable.solution(solution))
    else:
        print(f"{solution.verdict.name}: {_meaning(solution, board.turn, method)}")
        print(f"{solution.nodes:,} nodes in {solution.time:.3f} s", flush=True)
    if out is None:
        return
    report = options.note if json else print
    if solution.proof is None:
        report(f"With no win, {out} was not written")
    else:
        solution.proof.save(out)
        report(f"The certificate is in {out}")


def _meaning(solution: pe.Solution, turn: pe.Color, method: str) -> str:
    side = turn.name.title()
    if solution.proof is not None:
        verb = "wins" if solution.verdict is pe.Verdict.WIN else "loses"
        return f"{side} {verb} within {_plies(solution.proof.plies)}: {move_text(solution.pv)}"
    if solution.verdict is pe.Verdict.DRAW:
        return f"neither side can force a win; {solution.move} keeps the draw"
    if method == "fours" and solution.stopped_by is pe.StoppedBy.EXHAUSTED:
        return f"{side} has no win by fours"
    return f"nothing was proved (stopped by: {solution.stopped_by})"


def _plies(count: int) -> str:
    return "1 ply" if count == 1 else f"{count} plies"


def bench(
    depth: Annotated[int, typer.Option(metavar="PLIES", help="Of each search.")] = benchmark.DEPTH,
    size: Annotated[
        str | None, typer.Option(metavar="N|WxH", help="The board; 18 by default.")
    ] = None,
    threads: options.Threads = 1,
    params: options.Params = None,
    weights: options.Weights = None,
    json: options.Json = False,
) -> None:
    """Measure the engine's speed, and give the node count that fingerprints its search."""
    result = pe.bench(
        depth, threads, options.load_params(params), size=options.parse_size(size), weights=weights
    )
    if json:
        derived = {"nodes_per_second": result.nodes_per_second, "signature": result.signature}
        options.print_json({**vars(result), **derived, **pe.build_info()})
    else:
        print(result)
