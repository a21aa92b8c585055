"""Measures our engine, with any Gomocup engine beside it. Run nothing else meanwhile."""

from __future__ import annotations

import contextlib
import itertools
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from intervals import grouped_mean, median_interval
from labelled import labelled_positions

import pyengine as pe
from pyengine.board import iter_moves
from pyengine.engine.benchmark import middlegames
from pyengine.gomocup import BrainError, GomocupPlayer
from pyengine.lab.openings import Recipe, some_opening
from pyengine.lab.workers import run_jobs

app = typer.Typer(help=__doc__, add_completion=False, no_args_is_help=True)
Peer = Annotated[str | None, typer.Option(metavar="COMMAND", help="A Gomocup brain.")]


def cold(engine: pe.Engine, board: pe.Board, limit: pe.Limit) -> pe.Result:
    engine.new_game()
    return engine.play(board, limit)


@app.command()
def speed(peer: Peer = None, seconds: float = 1.0) -> None:
    """Median nodes a second on the middlegames, and the median of the ratios to the peer's."""
    engines = {
        "network": pe.Engine(),
        "network, two threads": pe.Engine(threads=2),
        "patterns": pe.Engine(params=pe.Params(evaluation="patterns")),
        "patterns, not selective": pe.Engine(params=pe.Params(2, False, evaluation="patterns")),
    }
    limit = pe.Limit(time=seconds)
    results: dict[str, list[pe.Result]] = {name: [] for name in engines}
    for board in middlegames():
        for name, engine in engines.items():
            engine.new_game()
            results[name].append(engine.analyse(board, limit))
        if peer:
            with GomocupPlayer(peer) as brain:
                results.setdefault("peer", []).append(brain.play(board, limit))
    for name, found in results.items():
        line = f"{name:24} {statistics.median(r.nodes_per_second for r in found):12,.0f} nodes/s"
        line += f", depth {statistics.median(r.depth for r in found):.0f}"
        if name != "peer":
            line += (
                f", {sum(r.evaluations for r in found) / sum(r.nodes for r in found):.0%} evaluated"
            )
            pairs = zip(found, results.get("peer", []), strict=False)
            if ratios := [a.nodes_per_second / b.nodes_per_second for a, b in pairs if b.nodes]:
                low, high = median_interval(ratios)
                line += f", {statistics.median(ratios):.2f}x [{low:.2f}, {high:.2f}] the peer"
        print(line)


@app.command()
def tactics(seconds: float = 0.05) -> None:
    """The short tactics that get a right move."""
    engine, limit, rows = (
        pe.Engine(),
        pe.Limit(time=seconds),
        labelled_positions("short-tactics-18.tsv"),
    )
    moves = ((cold(engine, row["board"], limit).move, row) for row in rows)
    print(f"{sum(move in iter_moves(row['right_moves']) for move, row in moves)} of {len(rows)}")


@app.command()
def wins(peer: Peer = None, seconds: float = 3.0) -> None:
    """The time to a first winning score in each forced win, by each engine's own clock."""
    engine, limit = pe.Engine(), pe.Limit(time=seconds)
    times: dict[str, list[float]] = {"ours": [], "peer": []}
    for row in labelled_positions("forced-wins-18.tsv"):
        board = row["board"]
        engine.new_game()
        with engine.analysis(board, limit) as stream:
            found = (result.time for result in stream if is_win(result.score))
            times["ours"].append(next(found, math.inf))
        if peer:
            with (
                GomocupPlayer(peer) as brain,
                contextlib.closing(brain.think(board, limit)) as said,
            ):
                found = (r.own_time or r.elapsed for r in said if r.score and is_win(r.score))
                times["peer"].append(next(found, math.inf))
    for name, taken in times.items():
        if taken:
            count, median = sum(map(math.isfinite, taken)), 1000 * statistics.median(taken)
            print(f"{name}: {count} of {len(taken)}, median {median:.1f} ms")
    if peer:
        ratios = [a / min(b, seconds) for a, b in zip(*times.values(), strict=True)]
        print(f"median of our time over the peer's: {statistics.median(ratios):.3f}")


def is_win(score: pe.Score) -> bool:
    return (score.mate_plies or 0) > 0


@app.command()
def proofs(seconds: float = 5.0) -> None:
    """The solver on the small boards, and on the forced wins."""
    engine = pe.Engine()
    for width, height, connect in ("333", "444", "554", "665", "433", "654", "775"):
        board = pe.Board(size=(int(width), int(height)), connect=int(connect))
        solution = engine.solve(board, pe.Limit(time=60))
        print(f"({width},{height},{connect}): {solution.verdict} in {solution.time:.3f} s")
    boards = [row["board"] for row in labelled_positions("forced-wins-18.tsv")]
    solutions = [engine.solve(board, pe.Limit(time=seconds)) for board in boards]
    won = [each for each in solutions if each.verdict is pe.Verdict.WIN]
    times = [each.time for each in won]
    print(
        f"{len(won)} of {len(boards)} proved, median {1000 * statistics.median(times):.1f} ms,"
        f" {sum(each.time for each in solutions):.1f} s in all"
    )
    print(f"{sum(len(pe.verify(each.proof, threads=1)) for each in won)} certificates verified")


def claims(
    engine: pe.Engine, limit: pe.Limit, empty: pe.Board, seed: int
) -> Iterator[tuple[pe.Board, int]]:
    """The first claimed win of each self-play game, if it is of 9 plies or more."""
    for number in itertools.count(seed):
        board = some_opening(Recipe(empty, number, nodes=2_000, margin=0.25))
        engine.new_game()
        while not board.is_game_over() and len(board.moves) < 100:
            result = engine.play(board, limit)
            if is_win(result.score):
                if (plies := result.score.mate_plies or 0) >= 9:
                    yield board, plies
                break
            board.push(result.move)


@app.command()
def mates(
    peer: Peer = None,
    count: int = 1000,
    nodes: int = 10_000,
    seed: int = 0,
    rule: str = "freestyle",
    size: int = 18,
) -> None:
    """Plays claimed wins out against the peer, or else our engine uncropped, with ten times the
    nodes. The claimant keeps its hash table and its limit, as in a game."""
    engine, limit = pe.Engine(), pe.Limit(nodes=nodes)
    empty, longest, late = pe.Board(size=size, rule=rule), 0, 0
    with GomocupPlayer(peer) if peer else pe.Engine(params=pe.Params(None)) as defender:
        for start, plies in itertools.islice(claims(engine, limit, empty, seed), count):
            board, longest = start.copy(), max(longest, plies)
            try:
                while not board.is_game_over() and len(board.moves) < len(start.moves) + plies:
                    if board.turn is start.turn:
                        board.push(engine.play(board, limit).move)
                    else:
                        board.push(defender.play(board, pe.Limit(nodes=10 * nodes)).move)
            except BrainError as error:
                raise SystemExit(f"{error}, in {board!r}") from None
            if getattr(board.outcome(), "winner", None) is not start.turn:
                late += 1
                print(f"not won in {plies} plies: {start!r}", flush=True)
    print(
        f"{count - late} of {count} won within the plies claimed; the longest claim was {longest}"
    )


@app.command()
def timing(searches: int = 400) -> None:
    """How well time limits are kept, by the caller's clock, and how soon things start."""
    engine = pe.Engine()
    for seconds in (0.01, 0.03, 0.1):
        spent, used = [], []
        for board in itertools.islice(itertools.cycle(middlegames()), searches):
            began = time.perf_counter()
            result = cold(engine, board, pe.Limit(time=seconds))
            spent.append(time.perf_counter() - began)
            used += spent[-1:] * (result.stopped_by is pe.StoppedBy.TIME)
        late = 1000 * (statistics.quantiles(spent, n=100)[-1] - seconds)
        print(
            f"{seconds} s: 99% at most {late:.2f} ms late; {min(used) / seconds:.0%} used at least"
        )

    def first_line(*words: str) -> float:
        began = time.perf_counter()
        with subprocess.Popen([sys.executable, *words], stdin=-1, stdout=-1, bufsize=0) as process:
            assert process.stdin
            assert process.stdout
            process.stdin.write(b"START 20\n")
            process.stdout.readline()
            return 1000 * (time.perf_counter() - began)

    starts = {
        "import pyengine": ("-c", "import pyengine; print(flush=True)"),
        "the brain's first OK": ("-m", "pyengine.gomocup.brain"),
    }
    for name, words in starts.items():
        taken = statistics.median(first_line(*words) for _ in range(15))
        print(f"{name}, with the interpreter's start: {taken:.0f} ms")


@app.command()
def memory(hash_mb: int = 64) -> None:
    """The peak memory of a whole process that searches, beyond its hash table. Linux only."""
    code = (
        f"import pyengine as pe; engine = pe.Engine(hash_mb={hash_mb})\n"
        "for rule in pe.Rule: engine.play(pe.Board('j10', rule=rule), pe.Limit(time=1))\n"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", code]))
    print(f"{peak / 1024 - hash_mb:.0f} MB")


def forecasts(job: tuple[pe.Board, int, int]) -> list[tuple[float, float]]:
    """A self-play game: each unproved score's `win_probability`, and the points its side got."""
    empty, nodes, seed = job
    board = some_opening(Recipe(empty, seed, nodes=nodes, margin=0.25))
    engine, scores = pe.Engine(hash_mb=4), []
    while (outcome := board.outcome()) is None:
        result = engine.play(board, pe.Limit(nodes=nodes))
        scores.append(result.score)
        board.push(result.move)
    points = {
        color: 0.5 if outcome.winner is None else outcome.winner is color for color in pe.Color
    }
    return [(s.win_probability, points[s.color]) for s in scores if s.mate_plies is None]


@app.command()
def calibration(
    rule: str = "freestyle", size: int = 18, games: int = 3000, nodes: int = 4000, seed: int = 0
) -> None:
    """Each tenth of `win_probability` against the results of new games."""
    jobs = ((pe.Board(size=size, rule=rule), nodes, seed * 10**7 + game) for game in range(games))
    tenths: dict[int, dict[int, list[float]]] = {}
    for (_, _, game), rows in run_jobs(forecasts, jobs, None, None):
        for chance, points in rows:
            errors = tenths.setdefault(min(9, int(10 * chance)), {}).setdefault(game, [])
            errors.append(100 * (points - chance))
    for tenth, by_game in sorted(tenths.items()):
        mean, margin = grouped_mean(list(by_game.values()))
        print(
            f"{10 * tenth:2}-{10 * tenth + 10:<3} scored less forecast: {mean:+.1f} ± {margin:.1f}"
            f" points, in {sum(map(len, by_game.values())):,} positions"
        )


@app.command()
def strength(release: str, peer: Peer = None, workers: int = 2) -> None:
    """Matches against RELEASE, the path of the last release's `pbrain-pyengine`, and of our brain
    at 5 ms a move against the peer at 1 s."""

    def match(ours: str, theirs: str, games: int, *game: object) -> None:
        words = ("match", ours, theirs, "--games", games, "--workers", workers, *game)
        subprocess.run([sys.executable, "-m", "pyengine", *map(str, words)], check=True)

    level = ("--openings", Path(__file__).with_name("positions") / "openings-18-even.txt")
    # A brain keeps a little of each move back, so it is given that much more.
    matches = [(0.1, 0.103, 720, level), (1, 1.012, 200, level), (0.001, 0.003, 720, level)]
    for size, rule in (32, "freestyle"), (15, "renju"), (15, "standard"):
        matches.append((0.1, 0.103, 200, ("--size", size, "--rule", rule, "--seed", 900)))
    for ours, theirs, games, game in matches:
        match(
            f"engine:book=false,time={ours}", f"gomocup:time={theirs},cmd={release}", games, *game
        )
    if peer:
        brain = f'"{sys.executable}" -m pyengine.gomocup.brain'
        match(
            f"gomocup:name=ours,time=0.005,cmd={brain}", f"gomocup:time=1,cmd={peer}", 200, *level
        )


@app.command()
def everything(release: str, peer: Peer = None) -> None:
    """Every figure of docs/performance.md, in about five hours of two cores."""
    strength(release, peer)
    speed(peer, seconds=0.25)
    tactics()
    mates(nodes=3000)
    mates(nodes=3000, rule="caro", size=15)
    timing()
    memory()
    proofs()
    for rule, size in ("freestyle", 18), ("standard", 15), ("renju", 15):
        calibration(rule, size, games=1500, seed=7)
    calibration("caro", 15, games=500, seed=8)


if __name__ == "__main__":
    app()
