"""Puzzles: positions from the engine's games against itself, with one fastest way to win."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from pyengine._native import core
from pyengine._util.checks import random_for, require_int
from pyengine.board import Board, Rule, Size
from pyengine.engine.params import Params, native_settings
from pyengine.engine.proof import Solution, read_solution
from pyengine.engine.search import StopToken, wait_for_task
from pyengine.errors import InvalidValueError

_MOST_REPEATS = 100  # in a row, before it concludes that a small board has no more


@dataclass(frozen=True)
class Puzzle:
    """The side to move wins. No first move but `solution.move` does it as fast."""

    __module__ = "pyengine"

    board: Board
    """With the moves of the game that led to it."""
    solution: Solution = field(compare=False)
    """Its `pv` is the play against the longest defence, and its `proof` answers any other."""


def puzzles(
    count: int,
    moves: int = 3,
    seed: int | None = None,
    size: Size | None = None,
    rule: Rule | str = "freestyle",
    connect: int = 5,
) -> list[Puzzle]:
    """Puzzles that take exactly `moves` moves of the winner, from 1 to 7, the last one included.

    No two are mirror images. Within a release, a `seed` gives the same ones on every machine.
    """
    return list(find_puzzles(Board(size=size, connect=connect, rule=rule), count, moves, seed))


def find_puzzles(
    start: Board, count: int, moves: int, seed: int | None = None, token: StopToken | None = None
) -> Iterator[Puzzle]:
    """Each of `puzzles` as it is found, in games from `start`. It ends early if `token` is set."""
    count = require_int("count", count, 0)
    moves = require_int("moves", moves, 1, core.MOST_PUZZLE_MOVES)
    settings, rng, token = (
        native_settings(Params(), rule=start.rule),
        random_for(seed),
        token or StopToken(),
    )
    seen: set[int] = set()
    repeats = 0
    while len(seen) < count:
        task = core.Puzzle(settings, start._core, moves, rng.getrandbits(64))
        with token.calling(task.stop):
            wait_for_task(task)
        if token.is_set():
            return
        board = start.copy()
        for index in task.moves()[len(start.moves) :]:
            board.push(board.move_at(index))
        if not task.is_shortest() or repeats == _MOST_REPEATS:
            raise InvalidValueError(
                f"games on {start.width}x{start.height} gave {len(seen) or 'no'} wins in {moves}"
                " with one first move: try a larger board, or another number of moves"
            )
        if (key := board.key(symmetric=True)) in seen:
            repeats += 1
        else:
            seen.add(key)
            repeats = 0
            yield Puzzle(board, read_solution(task, board.copy()))
