"""The commands that search positions, or check a search: analyse, solve, verify and bench."""

# ruff: noqa: B008 (an option is declared as its parameter's default)
from __future__ import annotations

import dataclasses
from collections.abc import Callable
from pathlib import Path
from time import monotonic

import pyengine as pe
from pyengine.board import move_text
from pyengine.cli import files, note, options, print_json
from pyengine.cli.options import argument, flag, group, option
from pyengine.engine import benchmark


def analyse(
    source: files.Source = group(files.start),
    multipv: int = option("--multipv N", "How many best moves to show.", 1, min=1),
    review: bool = flag("--review", "Score every move. `pyengine review` says more."),
    out: Path | None = option("--out FILE", "With --review: write the annotated game."),
    plot: Path | None = option("--plot FILE", "With --review: draw the scores."),
    limit: pe.Limit | None = group(options.limit),
    make_engine: Callable[..., pe.Engine] = group(options.engine_maker),
    json: bool = options.JSON,
) -> None:
    """Find the best move, with a line for each depth. One second by default."""
    if not review and (out or plot):
        raise pe.InvalidValueError("--out and --plot go with --review")
    if review and (source.game.node is not source.game.last or multipv != 1):
        raise pe.InvalidValueError("--ply and --multipv do not go with --review")
    with make_engine() as engine:
        if review:
            from pyengine.cli.review import review_games, show_comments, show_json

            show = show_json if json else show_comments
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

        print_json(jsonable.result(result))
    else:
        chance = result.score.win_probability
        if result.score.mate_plies is None:
            chance = min(max(chance, 0.01), 0.99)  # only a forced result is certain
        print(f"Best move: {result.move} ({result.score}, {chance:.0%} for {board.turn})")


def solve(
    source: files.Source = group(files.start),
    method: str = option(
        "--method any|fours", "fours: only a win by fours (a VCF) will do.", "any"
    ),
    out: Path | None = option("--out FILE", "Save a win or a loss as a certificate."),
    limit: pe.Limit | None = group(options.limit),
    threads: int = options.THREADS,
    hash_mb: int = options.hash_option(256),
    json: bool = options.JSON,
) -> None:
    """Prove a win, a loss or a draw for the side to move. Ten seconds by default."""
    if out is not None:
        files.check_output(out, [".proof"], reads=[source.path])
    with pe.Engine(threads, hash_mb) as engine:
        board = source.picture()
        solution = engine.solve(board, limit or pe.Limit(time=10), method)
    if source.flip:
        named = [pe.Move(move.x, board.height - 1 - move.y) for move in solution.pv]
        solution = dataclasses.replace(solution, pv=named)
    if json:
        from pyengine import jsonable

        print_json(jsonable.solution(solution))
    else:
        print(f"{solution.verdict.name}: {_meaning(solution, board.turn, method)}")
        print(f"{solution.nodes:,} nodes in {solution.time:.3f} s", flush=True)
    if out is None:
        return
    report = note if json else print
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


def verify(
    file: Path | None = argument("[FILE]", "A certificate. By default, the shipped proofs.", None),
    threads: int | None = option("--threads N", "By default, one for each core."),
    sample: int | None = option("--sample N", "Check only N first replies of each proof."),
    seed: int = option("--seed N", "Chooses the sample.", 0),
    flip: bool = options.FLIP,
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
    text = f"{verdict}: {game}: {claim.winner.name.title()} wins within {_plies(claim.plies)}"
    if not any(map(board.stones, pe.Color)) and not board.blocked:
        return f"{text} from the empty board"
    return f"{text} with {board.turn.name.title()} to move in\n{board.diagram(flip)}"


def bench(
    depth: int = option("--depth PLIES", "Of each search.", benchmark.DEPTH),
    size: str | None = option("--size N|WxH", "The board; 18 by default."),
    threads: int = options.THREADS,
    params: pe.Params = group(options.load_params),
    weights: Path | None = options.WEIGHTS,
    json: bool = options.JSON,
) -> None:
    """Measure the engine's speed, and give the node count that fingerprints its search."""
    result = pe.bench(depth, threads, params, size=options.parse_size(size), weights=weights)
    if json:
        derived = {"nodes_per_second": result.nodes_per_second, "signature": result.signature}
        print_json({**vars(result), **derived, **pe.build_info()})
    else:
        print(result)
