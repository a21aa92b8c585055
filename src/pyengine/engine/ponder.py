"""Pondering: a search in the opponent's time. Its result is never played. It only fills the hash
table, so that the next search gets deep sooner."""

from __future__ import annotations

import dataclasses
import time
from typing import TYPE_CHECKING

from pyengine.board import Board, Move
from pyengine.engine.limit import Limit
from pyengine.engine.search import halt

if TYPE_CHECKING:
    from pyengine._native import core

LONGEST = Limit(time=300)
"""So that a game which was walked away from does not keep the cores busy for ever."""
_SHORTEST = 1e-5


def position_to_ponder(board: Board, expected: Move | str | None) -> Board | None:
    """The position after the expected reply; without one, the opponent's own."""
    position = board.copy()
    if expected is not None and not position.is_game_over():
        position.push(expected)
    return None if position.is_game_over() else position


def interrupt(task: core.Task, limit: Limit) -> Limit:
    """End the pondering. The wait for that comes out of the next search's time."""
    began = time.perf_counter()
    halt(task)
    return remainder(limit, began)


def remainder(limit: Limit, began: float) -> Limit:
    """What is left of a limit that has run since that reading of `time.perf_counter`."""
    waited = time.perf_counter() - began
    return dataclasses.replace(
        limit,
        time=limit.time and max(_SHORTEST, limit.time - waited),
        clock=limit.clock and limit.clock - waited,
    )
