"""Measures the ladder: each level against the one below, on 18x18 freestyle.

    python bench/ladder.py          # prints the table
    python bench/ladder.py --save   # and writes it to docs/apps.md, and its Elo for pyengine rate

Every game is limited by nodes, so a busy machine changes nothing but the times. The levels
themselves are the table kLevels in src/cpp/search/levels.cpp.
"""

import json
import math
import re
import sys
import time
from pathlib import Path
from typing import NamedTuple

import typer

import pyengine as pe
from pyengine.lab.match import estimate_elo
from pyengine.lab.openings import Recipe, generate_openings
from pyengine.lab.rating import TOP_NODES, opponent_at
from pyengine.lab.workers import run_jobs

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))
HEADER = "| Level | Nodes a move | Time a move | Score against the level below | Elo |"


class Step(NamedTuple):
    pairs: list[int]
    """How many pairs of games gave the higher level 0, 1/2, 1, 3/2 and 2 points."""
    costs: dict[int, tuple[float, float]]
    """Each level's mean nodes and CPU seconds a move."""


def play_step(job: tuple[int, list[pe.Board]]) -> Step:
    level, openings = job
    pairs, limit = [0] * 5, pe.Limit(nodes=TOP_NODES)
    spent: dict[int, list[tuple[int, float]]] = {level: [], level - 1: []}
    for number, opening in enumerate(openings):
        half_points = 0
        for side in pe.Color:
            board = opening.copy()
            engines = {
                color: opponent_at(level - (color is not side)).engine(
                    seat, 4 * number + seat + side + 1
                )
                for seat, color in enumerate(pe.Color)
            }
            while not board.is_game_over():
                engine, began = engines[board.turn], time.process_time()
                result = engine.play(board, limit)
                spent[engine.level].append((result.nodes, time.process_time() - began))
                board.push(result.move)
            half_points += (board.outcome().winner or 0) * side + 1
        pairs[half_points] += 1
    costs = {n: tuple(sum(x) / len(x) for x in zip(*spent[n], strict=True)) for n in spent}
    return Step(pairs, costs)


def table(steps: dict[int, Step]) -> tuple[str, list[int]]:
    """As Markdown, and each level's Elo: the sum of the steps up to it."""
    rows, elos, variance = [HEADER, "|---" * 5 + "|"], [0], 0.0
    for level in range(1, max(steps) + 1):
        nodes, seconds = steps[max(level, 2)].costs[level]
        score = elo = ""
        if level > 1:
            pairs = steps[level].pairs
            gain = estimate_elo(pairs)
            share = sum(count * n / 4 for n, count in enumerate(pairs)) / sum(pairs)
            if math.isinf(gain.value):
                raise SystemExit(f"level {level} scored {share:.0%}: that gives no Elo")
            elos.append(elos[-1] + round(gain.value / 10) * 10)
            variance += ((gain.high - gain.low) / 2) ** 2
            score, elo = f"{share:.0%} of {2 * sum(pairs)}", f" ± {round(variance**0.5, -1):.0f}"
        cost = f"{float(f'{nodes:.2g}'):,.0f} | {float(f'{1000 * seconds:.2g}'):g} ms"
        rows.append(f"| {level} | {cost} | {score} | {elos[-1]}{elo} |")
    return "\n".join(rows) + "\n", elos


def main(pairs: int = 600, seed: int = 0, workers: int | None = None, save: bool = False) -> None:
    """Levels 9 and 10 take most of the time, and play half as many pairs."""
    from opponents import beginners_share, repeats

    openings = list(generate_openings(pairs, Recipe(seed=seed), workers))
    jobs = [(n, openings[: pairs // 2] if n >= 9 else openings) for n in range(10, 1, -1)]
    text, elos = table({job[0]: step for job, step in run_jobs(play_step, jobs, workers)})
    print(text)
    if save:
        page = ROOT / "docs" / "apps.md"
        old = page.read_text(encoding="utf-8")
        page.write_text(re.sub(rf"{re.escape(HEADER)}\n(\|.*\n)*", text, old), encoding="utf-8")
        (ROOT / "src/pyengine/data/ladder.json").write_text(json.dumps({"elo": elos}) + "\n")
    print(f"A beginner who never blocks scores {beginners_share(400):.0%} of 400 against level 1.")
    print("Of 20 games, a memorised win repeats in", [repeats(level) for level in range(1, 10)])


if __name__ == "__main__":
    typer.run(main)
