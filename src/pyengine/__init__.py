"""A fast, strong five-in-a-row engine.

>>> import pyengine as pe
>>> board = pe.Board("h8 a1 i8 a2 j8 a3 k8 r18")
>>> pe.Engine().play(board, pe.Limit(time=0.1)).score.mate_plies
1
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from pyengine.board import Board
from pyengine.errors import (
    EngineBusyError,
    EngineClosedError,
    Error,
    FormatError,
    GameOverError,
    IllegalMoveError,
    InvalidMoveError,
    InvalidValueError,
    MissingExtraError,
    NoMoveError,
)
from pyengine.limit import Limit
from pyengine.move import Move
from pyengine.params import Params, Tunable, tunables
from pyengine.result import Line, Player, Result, Score, StoppedBy
from pyengine.rules import Color, Outcome, Rule, Termination

if TYPE_CHECKING:
    from pyengine.batch import analyse_many
    from pyengine.benchmark import Bench, bench, build_info
    from pyengine.engine import Engine
    from pyengine.formats import read_games
    from pyengine.game import Game
    from pyengine.search import Analysis, Search
    from pyengine.solution import Proof, Solution, Verdict
    from pyengine.swap2 import Swap2Choice

__version__ = "1.0.0"

# Loaded on first use, to keep the import quick.
_HOMES = {
    "Analysis": "search",
    "Bench": "benchmark",
    "Engine": "engine",
    "Game": "game",
    "Proof": "solution",
    "Search": "search",
    "Solution": "solution",
    "Swap2Choice": "swap2",
    "Verdict": "solution",
    "analyse_many": "batch",
    "bench": "benchmark",
    "build_info": "benchmark",
    "read_games": "formats",
}

__all__ = [
    "Analysis",
    "Bench",
    "Board",
    "Color",
    "Engine",
    "EngineBusyError",
    "EngineClosedError",
    "Error",
    "FormatError",
    "Game",
    "GameOverError",
    "IllegalMoveError",
    "InvalidMoveError",
    "InvalidValueError",
    "Limit",
    "Line",
    "MissingExtraError",
    "Move",
    "NoMoveError",
    "Outcome",
    "Params",
    "Player",
    "Proof",
    "Result",
    "Rule",
    "Score",
    "Search",
    "Solution",
    "StoppedBy",
    "Swap2Choice",
    "Termination",
    "Tunable",
    "Verdict",
    "analyse_many",
    "bench",
    "build_info",
    "read_games",
    "tunables",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'pyengine' has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module(f"pyengine.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
