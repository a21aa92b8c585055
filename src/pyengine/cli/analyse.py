"""pyengine analyse."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import pyengine as pe
from pyengine.board import move_text
from pyengine.cli import options

_REVIEW_TIME = 0.25


def command(
    position: options.Position = None,
    multipv: Annotated[int, typer.Option(metavar="N", help="How many best moves to show.")] = 1,
    review: Annotated[
        bool, typer.Option("--review", help="Score every move. `pyengine review` says more.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --review: write annotated SGF.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --review: draw the scores.")
    ] = None,
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    index: options.Index = None,
    ply: options.Ply = None,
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
    limit = options.make_limit(time, depth, nodes, _REVIEW_TIME if review else 1)
    with options.make_engine(threads, hash_mb, params, weights) as engine:
        if review:
            game = options.load_game(position, size, connect, rule, index)
            _review(game, engine, limit, out, plot, json)
        else:
            board = options.load_board(position, size, connect, rule, index, ply)
            _analyse(board, engine, limit, multipv, json)


def _analyse(board: pe.Board, engine: pe.Engine, limit: pe.Limit, multipv: int, json: bool) -> None:
    with engine.analysis(board, limit, multipv) as stream:
        try:
            if not json:
                print(f"{'depth':>5} {'score':>11} {'nodes':>13} {'time':>8}  line")
            for result in stream:
                for line in () if json else result.lines:
                    figures = f"{result.depth:5} {line.score!s:>11} {result.nodes:13,}"
                    print(f"{figures} {result.time:7.3f}s  {move_text(line.pv)}", flush=True)
        except KeyboardInterrupt:  # the best so far is still an answer
            stream.stop()
        result = stream.result()
    if json:
        figures_json = {name: getattr(result, name) for name in ("depth", "nodes", "time")}
        lines = [options.line_json(line) for line in result.lines]
        options.print_json(
            {**lines[0], **figures_json, "stopped_by": result.stopped_by, "lines": lines}
        )
    else:
        chance = f"{result.score.win_probability:.0%} for {board.turn}"
        print(f"Best move: {result.move} ({result.score}, {chance})")


def _review(
    game: pe.Game,
    engine: pe.Engine,
    limit: pe.Limit,
    out: Path | None,
    plot: Path | None,
    json: bool,
) -> None:
    """`pyengine review`, with a plain line for each move in place of its table."""
    from pyengine.cli import review

    moves = review.run(game, engine, limit, out, plot)
    if json:
        options.print_json(review.as_json(moves))
    else:
        for each in moves:
            print(f"{each.number:3}. {each.move!s:4} {each.comment()}")
    review.write(game, moves, out, plot)
