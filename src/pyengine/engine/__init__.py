"""The engine, its limits and parameters, and its results."""

from pyengine.engine.engine import MAX_LEVEL, MAX_THREADS, Engine
from pyengine.engine.limit import Limit, require_limit
from pyengine.engine.params import EVALUATIONS, RETIRED, Params, Tunable, tunables
from pyengine.engine.result import MATE, Line, Player, Result, Score, StoppedBy
from pyengine.engine.search import Analysis, Search

__all__ = [
    "EVALUATIONS",
    "MATE",
    "MAX_LEVEL",
    "MAX_THREADS",
    "RETIRED",
    "Analysis",
    "Engine",
    "Limit",
    "Line",
    "Params",
    "Player",
    "Result",
    "Score",
    "Search",
    "StoppedBy",
    "Tunable",
    "require_limit",
    "tunables",
]
