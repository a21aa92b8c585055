"""The built-in benchmark, and what this build is."""

from __future__ import annotations

import os
import platform
from dataclasses import dataclass
from pathlib import Path

from pyengine._native import LEVELS, core
from pyengine._util import VERSION
from pyengine.board import Board, Move, Size, iter_moves, sides
from pyengine.engine.engine import Engine
from pyengine.engine.params import Params
from pyengine.engine.search import Limit
from pyengine.errors import InvalidValueError

DEPTH = 16
_SIDE, _LEAST_SIDE = 18, 15
_POSITIONS = Path(__file__).parents[1] / "data" / "middlegames.txt"


@dataclass(frozen=True)
class Bench:
    """A fixed search's figures. A node is a move made on the board."""

    __module__ = "pyengine"

    nodes: int
    evaluations: int
    time: float
    cpu_level: str

    @property
    def signature(self) -> int:
        """The node count. On one thread it is the same on every machine, and it changes with any
        change to the search or the weights."""
        return self.nodes

    @property
    def nodes_per_second(self) -> float:
        return self.nodes / self.time

    def __str__(self) -> str:
        return (
            f"Nodes/s    {self.nodes_per_second:,.0f}\n"
            f"Evaluated  {self.evaluations / self.nodes:.0%}\n"
            f"Time       {self.time:.2f} s\n"
            f"CPU level  {self.cpu_level}\n"
            f"Signature  {self.signature}"
        )


def middlegames(size: Size = _SIDE) -> list[Board]:
    """The benchmark's positions: 20 stones each, from the engine's games against itself on 18x18.

    On another board each moves with the centre, and further where a stone would fall off.
    """
    width, height = sides(size)
    boards = []
    for line in _POSITIONS.read_text(encoding="ascii").splitlines():
        moves = list(iter_moves(line))
        right = _shift([move.x for move in moves], width)
        down = _shift([move.y for move in moves], height)
        boards.append(Board([Move(move.x + right, move.y + down) for move in moves], size))
    return boards


def _shift(coordinates: list[int], side: int) -> int:
    if side < _LEAST_SIDE:
        raise InvalidValueError(f"the benchmark needs a side of {_LEAST_SIDE} or more, not {side}")
    return max(-min(coordinates), min((side - _SIDE) // 2, side - 1 - max(coordinates)))


def bench(
    depth: int = DEPTH,
    threads: int = 1,
    params: Params | None = None,
    *,
    size: Size = _SIDE,
    weights: str | os.PathLike[str] | None = None,
) -> Bench:
    """Search each of `middlegames(size)` to `depth`, from a cold hash table."""
    limit, results = Limit(depth=depth), []
    with Engine(threads, params=params, weights=weights) as engine:
        for board in middlegames(size):
            engine.new_game()
            results.append(engine.analyse(board, limit))
    return Bench(
        sum(result.nodes for result in results),
        sum(result.evaluations for result in results),
        sum(result.time for result in results),
        core.LEVEL,
    )


def build_info() -> dict[str, str | list[str]]:
    """The version, the core in use, the cores that this CPU could run, and what built them."""
    return {
        "version": VERSION,
        "cpu_level": core.LEVEL,
        "cpu_levels": list(LEVELS),
        "compiler": core.COMPILER,
        "machine": platform.machine(),
        "python": platform.python_version(),
    }
