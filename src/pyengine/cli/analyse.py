"""The commands that search a position: analyse, solve and bench."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import Annotated

import typer

import pyengine as pe
from pyengine.board import move_text
from pyengine.cli import files, options
from pyengine.engine import benchmark

_ANALYSE_LIMIT = pe.Limit(time=1)
_REVIEW_LIMIT = pe.Limit(time=0.25)
_SOLVE_LIMIT = pe.Limit(time=10)


def analyse(
    position: options.Position = None,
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
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    index: options.Index = None,
    ply: options.Ply = None,
    flip: options.Flip = False,
    encoding: options.Encoding = None,
    time: options.Time = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    threads: options.Threads = 1,
    hash_mb: options.Hash = 64,
    params: options.Params = None,
    weights: options.Weights = None,
    json: options.Json = False,
) -> None:
    """Find the best move, with a line for each depth. One second by default."""
    if not review and (out or plot):
        raise pe.InvalidValueError("--out and --plot go with --review")
    if review and (ply is not None or multipv != 1):
        raise pe.InvalidValueError("--ply and --multipv do not go with --review")
    default = _REVIEW_LIMIT if review else _ANALYSE_LIMIT
    limit = options.limit_or(default, time=time, depth=depth, nodes=nodes)
    variant = options.variant(size, connect, rule)
    with options.make_engine(threads, hash_mb, params, weights) as engine:
        if review:
            from pyengine.cli.review import print_comments, print_json, review_games

            source = files.load_game(position, variant, index=index, encoding=encoding)
            show = print_json if json else print_comments
            review_games([source], engine, show, out, plot, flip, limit=limit)
        else:
            board = files.load_board(
                position, variant, flip, index=index, ply=ply, encoding=encoding
            )
            _analyse(board, engine, limit, multipv, flip, json)


def _analyse(
    board: pe.Board, engine: pe.Engine, limit: pe.Limit, multipv: int, flip: bool, json: bool
) -> None:
    results: list[pe.Result] = []

    def show(result: pe.Result) -> None:
        renamed = ((_named(line.pv, board, flip), line.score) for line in result.lines)
        lines = [pe.Line(pv[0], score, pv) for pv, score in renamed]
        results.append(dataclasses.replace(result, move=lines[0].move, pv=lines[0].pv, lines=lines))
        for line in () if json else lines:
            figures = f"{result.depth:5} {line.score!s:>11} {result.nodes:13,}"
            print(f"{figures} {result.time:7.3f}s  {move_text(line.pv)}", flush=True)

    if not json:
        print(f"{'depth':>5} {'score':>11} {'nodes':>13} {'time':>8}  line")
    try:
        engine.analyse(board, limit, multipv, progress=show)
    except KeyboardInterrupt:  # the best so far is still an answer
        if not results:
            raise
        results.append(dataclasses.replace(results[-1], stopped_by=pe.StoppedBy.STOP))
    result = results[-1]
    if json:
        from pyengine import jsonable

        options.print_json(jsonable.result(result))
    else:
        chance = result.score.win_probability
        if result.score.mate_plies is None:
            chance = min(max(chance, 0.01), 0.99)  # only a forced result is certain
        print(f"Best move: {result.move} ({result.score}, {chance:.0%} for {board.turn})")


def _named(moves: list[pe.Move], board: pe.Board, flip: bool) -> list[pe.Move]:
    return [pe.Move(move.x, board.height - 1 - move.y) for move in moves] if flip else moves


def solve(
    position: options.Position = None,
    method: Annotated[
        str, typer.Option(metavar="any|fours", help="fours: only a win by fours (a VCF) will do.")
    ] = "any",
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a win or a loss as a certificate.")
    ] = None,
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    index: options.Index = None,
    ply: options.Ply = None,
    flip: options.Flip = False,
    encoding: options.Encoding = None,
    time: options.Time = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    threads: options.Threads = 1,
    hash_mb: options.Hash = 256,
    json: options.Json = False,
) -> None:
    """Prove a win, a loss or a draw for the side to move. Ten seconds by default."""
    limit = options.limit_or(_SOLVE_LIMIT, time=time, depth=depth, nodes=nodes)
    if out is not None:
        options.check_output(out, [".proof"], reads=map(files.game_file, position or ()))
    variant = options.variant(size, connect, rule)
    with options.make_engine(threads, hash_mb) as engine:
        board = files.load_board(position, variant, flip, index=index, ply=ply, encoding=encoding)
        solution = engine.solve(board, limit, method)
    solution = dataclasses.replace(solution, pv=_named(solution.pv, board, flip))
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
