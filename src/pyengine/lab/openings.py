"""Balanced openings: clusters of random stones that our engine's search scores as about even."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import random
from collections.abc import Generator
from dataclasses import dataclass, field

from pyengine._util.checks import instance, positive, whole
from pyengine.board import Board, Move
from pyengine.board.symmetry import symmetries
from pyengine.engine import Engine, Limit
from pyengine.errors import InvalidValueError
from pyengine.lab.referee import seed_for
from pyengine.lab.workers import run_jobs
from pyengine.players.entrants import EngineEntrant

JUDGE_HASH_MB = 4
DEEP_NODES = 400_000
"""A judge for openings that must stay level in real games. Many that a short search finds even are
already lost, and such a pair of games ends 1-1 whoever plays."""
_JUDGE_SEAT = 2  # beside the two players of a game
_CLUSTERS = 200  # to try, for one opening
_GLANCE = 16  # a search with this many times fewer nodes comes first, and turns most clusters away
_LONG_GLANCE = 5_000  # nodes from which that search has one before it in turn
_MOST_SLACK = 0.1  # for the first search: twice a wide margin would turn no cluster away
_EDGE_SHARE = 0.25
_PATIENCE = 100  # recipes in a row that give nothing new


@dataclass(frozen=True)
class Recipe:
    """How to make one opening on an `empty` board. The same recipe gives the same opening."""

    empty: Board = field(default_factory=Board)
    seed: int = 0
    fewest: int = 3
    most: int = 8
    nodes: int = 20_000
    """Of the search that judges the balance."""
    margin: float = 0.1
    """How far the mover's expected share of the points may be from a half."""
    judge: EngineEntrant = field(default_factory=lambda: EngineEntrant(hash_mb=JUDGE_HASH_MB))

    def __post_init__(self) -> None:
        instance("empty", self.empty, Board)
        whole("seed", self.seed)
        whole("the most stones", self.most, whole("the fewest stones", self.fewest, 1), 100)
        whole("nodes", self.nodes, 1)
        positive("margin", self.margin, 0.5)


def some_opening(source: Board | Recipe) -> Board:
    """A board as it is, or a recipe's opening: the most even one tried, if none is balanced."""
    return source if isinstance(source, Board) else _most_even(source)[0]


def generate_openings(
    count: int,
    recipe: Recipe | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Generator[Board, None, None]:
    """`count` balanced openings, no two alike under the board's symmetries.

    The recipe's seed decides them, and the number of workers does not. A longer list starts with
    the shorter one.
    """
    count = whole("count", count, 1)
    base = Recipe() if recipe is None else recipe
    jobs = ((n, dataclasses.replace(base, seed=seed_for(base.seed, n))) for n in itertools.count())
    early: dict[int, Board | None] = {}
    seen: set[bytes] = set()
    turn = misses = 0
    with contextlib.closing(run_jobs(_balanced, jobs, workers, scheduler)) as results:
        for (number, _), found in results:
            early[number] = found
            while turn in early:
                opening = early.pop(turn)
                turn += 1
                if opening is not None and (key := canonical(opening)) not in seen:
                    seen.add(key)
                    misses = 0
                    yield opening
                elif (misses := misses + 1) == _PATIENCE:
                    raise InvalidValueError(
                        f"found only {len(seen)} different balanced openings on this board:"
                        " ask for fewer, or widen the margin or the range of stones"
                    )
                if len(seen) == count:
                    return


def canonical(board: Board) -> bytes:
    """The same for positions that are turns or reflections of each other."""
    cells = board._core.stones()
    return min(bytes(cells[index] for index in image) for image in symmetries(*board.size))


def _balanced(job: tuple[int, Recipe]) -> Board | None:
    opening, bias = _most_even(job[1])
    return opening if bias <= job[1].margin else None


def _most_even(recipe: Recipe) -> tuple[Board, float]:
    rng = random.Random(recipe.seed)
    engine = recipe.judge.engine(_JUDGE_SEAT)
    room = max(1, recipe.empty.width * recipe.empty.height // 3)
    # Chosen once, or the kinds of opening that are most often even would crowd out the others.
    stones = rng.randint(min(recipe.fewest, room), min(recipe.most, room))
    by_edge = rng.random() < _EDGE_SHARE
    best, least = recipe.empty, 1.0
    for _ in range(_CLUSTERS):
        board = _cluster(recipe.empty, stones, by_edge, rng)
        if board.is_game_over():
            continue
        for nodes, most in _stages(recipe):
            if (bias := _bias(engine, board, nodes)) > most:
                break
        if bias < least:
            best, least = board, bias
        if bias <= recipe.margin:
            break
    return best, least


def _stages(recipe: Recipe) -> list[tuple[int, float]]:
    """The searches that an opening must pass, and the most bias that it may show in each."""
    nodes, margin = recipe.nodes, recipe.margin
    glance, loose = max(1, nodes // _GLANCE), margin + min(margin, _MOST_SLACK)
    if glance < _LONG_GLANCE:
        return [(glance, loose), (nodes, margin)]
    return [(glance // _GLANCE, loose), (glance, margin), (nodes, margin)]


def _bias(engine: Engine, board: Board, nodes: int) -> float:
    engine.new_game()
    return abs(engine.analyse(board, Limit(nodes=nodes)).score.win_probability - 0.5)


def _cluster(empty: Board, stones: int, by_edge: bool, rng: random.Random) -> Board:
    board = empty.copy()
    centre = [rng.randrange(side // 4, side - side // 4) for side in board.size]
    if by_edge:
        axis, depth = rng.randrange(2), rng.randrange(3)
        centre = [rng.randrange(side) for side in board.size]
        centre[axis] = rng.choice((depth, board.size[axis] - 1 - depth))
    reach = float(rng.randint(2, 4))
    while len(board.moves) < stones and not board.is_game_over():
        move = Move(*(middle + rng.randint(-int(reach), int(reach)) for middle in centre))
        if board.is_legal(move):
            board.push(move)
        else:
            reach += 0.05  # a crowded cluster spreads
    return board
