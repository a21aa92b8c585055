"""Loads the best compiled core that this CPU runs. `PYENGINE_CPU` overrides the choice."""

from __future__ import annotations

import importlib
import importlib.util
import os
from typing import TYPE_CHECKING

from pyengine._native._cpu import level_count

ALL_LEVELS = ("baseline", "avx2", "avx512")
LEVELS = tuple(
    level
    for level in ALL_LEVELS[:level_count]
    if importlib.util.find_spec(f"pyengine._native._core_{level}")
)
"""The levels that are built and that this CPU runs, slowest first."""


def _chosen_level() -> str:
    if not LEVELS:
        raise ImportError("pyengine was built with no core that this CPU runs")
    level = os.environ.get("PYENGINE_CPU", "").strip().lower() or LEVELS[-1]
    if level not in LEVELS:
        raise ImportError(f"PYENGINE_CPU is {level!r}, but this CPU runs {', '.join(LEVELS)}")
    return level


if TYPE_CHECKING:
    from pyengine._native import _core_baseline as core
else:
    core = importlib.import_module(f"pyengine._native._core_{_chosen_level()}")

__all__ = ["LEVELS", "core"]
