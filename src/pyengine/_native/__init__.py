"""Loads the best compiled core that this CPU runs. `PYENGINE_CPU` overrides the choice."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import os
from pathlib import Path
from typing import TYPE_CHECKING

from pyengine._native._cpu import level_count

ALL_LEVELS = ("baseline", "avx2", "avx512")
_CORES = {level: importlib.util.find_spec(f"{__name__}._core_{level}") for level in ALL_LEVELS}
LEVELS = tuple(level for level in ALL_LEVELS[:level_count] if _CORES[level])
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

__all__ = ["LEVELS", "build_digest", "core"]


@functools.cache
def build_digest() -> str:
    """What tells this build and its weights from any other, on every CPU."""
    import hashlib

    files = [Path(spec.origin) for spec in _CORES.values() if spec and spec.origin]
    files += sorted((Path(__file__).parents[1] / "data").glob("*.weights"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
