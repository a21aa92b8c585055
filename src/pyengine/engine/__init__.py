"""The engine, its limits and parameters, and its results.

The modules that are not imported here are loaded on first use, to keep `import pyengine` quick.
"""

from pyengine.engine.engine import MAX_LEVEL, MAX_THREADS, Engine
from pyengine.engine.params import Params, Tunable, native_settings, tunables
from pyengine.engine.search import (
    MATE,
    POINTS_PER_LOGIT,
    Limit,
    Line,
    Player,
    Progress,
    Result,
    Score,
    StoppedBy,
    StopToken,
    require_limit,
    seconds_for,
    wait_for_task,
)

__all__ = [
    "MATE",
    "MAX_LEVEL",
    "MAX_THREADS",
    "POINTS_PER_LOGIT",
    "Engine",
    "Limit",
    "Line",
    "Params",
    "Player",
    "Progress",
    "Result",
    "Score",
    "StopToken",
    "StoppedBy",
    "Tunable",
    "native_settings",
    "require_limit",
    "seconds_for",
    "tunables",
    "wait_for_task",
]
