"""The evaluation's opinion with no search: win probabilities and policies, as arrays."""

from __future__ import annotations

import functools
import os
import threading

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine._native import core
from pyengine._native.weights import load_weights
from pyengine._util.checks import require_type, short_repr
from pyengine.board import Board, Color, Rule, as_color, as_grids
from pyengine.engine.params import Params, native_settings
from pyengine.errors import InvalidValueError

_CHUNK = 2048  # positions between two looks for Ctrl-C


class _PerThread(threading.local):
    """An appraiser takes longer to make than a hundred positions take to judge."""

    def __init__(self) -> None:
        self.appraiser = core.Appraiser()


this_thread = _PerThread()


def evaluate_many(
    grids: ArrayLike,
    turn: Color | ArrayLike | None = None,
    rule: Rule | str = "freestyle",
    connect: int = 5,
    *,
    params: Params | None = None,
    weights: str | os.PathLike[str] | None = None,
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The mover's win probabilities `[n]` and policies `[n, y, x]` for grids `[n, y, x]`.

    Each grid is read as `Board.from_numpy` reads it, and judged as `Engine.evaluate` and
    `Engine.policy` would. `turn` is one Color, or one for each grid; by default the counts of the
    stones decide. A finished game gives 1, 0 or 0.5, and a policy of zeros. The GIL is released,
    so several threads can share the work.
    """
    cells = as_grids(grids)
    empty = Board(size=(cells.shape[2], cells.shape[1]), connect=connect, rule=rule)
    turns = _turns(turn, len(cells))
    if params is None and weights is None:
        settings = _default_settings(empty.rule)
    else:
        params = Params() if params is None else params
        require_type("params", params, Params)
        own = None if weights is None else load_weights(weights)
        settings = native_settings(params, own, empty.rule)
    chances, policies = np.empty(len(cells), np.float32), np.empty(cells.shape, np.float32)
    for first in range(0, len(cells), _CHUNK):
        part = slice(first, first + _CHUNK)
        this_thread.appraiser.grids(
            empty._core, settings, cells[part], turns[part], first, chances[part], policies[part]
        )
    return chances, policies


@functools.cache
def _default_settings(rule: Rule) -> core.Settings:
    return native_settings(Params(), rule=rule)


def _turns(turn: Color | ArrayLike | None, count: int) -> NDArray[np.int8]:
    """1 or -1 for each grid, or 0 to let its stones decide."""
    if turn is None or np.ndim(turn) == 0:
        return np.full(count, 0 if turn is None else as_color("turn", turn), np.int8)
    turns = np.asarray(turn)
    if turns.shape != (count,):
        raise InvalidValueError(f"turn has shape {turns.shape}, but there are {count} grids")
    if turns.dtype.kind not in "iuf" or (np.abs(turns) != 1).any():
        raise InvalidValueError(
            f"turn must hold 1 for Black and -1 for White, not {short_repr(turn)}"
        )
    return turns.astype(np.int8)
