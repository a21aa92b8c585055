"""A fast, strong five-in-a-row engine.

>>> import pyengine as pe
>>> board = pe.Board("h8 a1 i8 a2 j8 a3 k8 r18")
>>> pe.Engine().play(board, pe.Limit(time=0.1)).score.mate_plies
1
"""

from __future__ import annotations

import importlib
import sys
from typing import TYPE_CHECKING, Any

from pyengine._moved import OldModules
from pyengine._util import VERSION
from pyengine.board import Board, Color, Move, Outcome, Rule, Termination, Threat
from pyengine.engine import (
    Engine,
    Limit,
    Line,
    Params,
    Player,
    Result,
    Score,
    StoppedBy,
    Tunable,
    evaluate_many,
    tunables,
)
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
    PlayerError,
    ProofError,
)

if TYPE_CHECKING:
    from pyengine.engine.benchmark import Bench, bench, build_info
    from pyengine.engine.job import Analysis, Job, Search
    from pyengine.engine.players import RandomPlayer, as_player
    from pyengine.engine.pool import EnginePool, analyse_many
    from pyengine.engine.solver import Proof, Puzzle, Solution, Verdict, Verified, puzzles, verify
    from pyengine.engine.swap2 import Swap2Choice
    from pyengine.formats import read_games
    from pyengine.game import Game, Swap2
    from pyengine.lab.rating import Rating, rate
    from pyengine.lab.selfplay import SelfPlayBatch, selfplay_batches, selfplay_games

__version__ = VERSION

sys.meta_path.append(OldModules())

# Loaded on first use, to keep the import quick.
_LAZY = {
    "engine.benchmark": ["Bench", "bench", "build_info"],
    "engine.job": ["Analysis", "Job", "Search"],
    "engine.players": ["RandomPlayer", "as_player"],
    "engine.pool": ["EnginePool", "analyse_many"],
    "engine.solver": ["Proof", "Puzzle", "Solution", "Verdict", "Verified", "puzzles", "verify"],
    "engine.swap2": ["Swap2Choice"],
    "formats": ["read_games"],
    "game": ["Game", "Swap2"],
    "lab.rating": ["Rating", "rate"],
    "lab.selfplay": ["SelfPlayBatch", "selfplay_batches", "selfplay_games"],
}
_HOMES = {name: module for module, names in _LAZY.items() for name in names}

__all__ = [
    "Analysis",
    "Bench",
    "Board",
    "Color",
    "Engine",
    "EngineBusyError",
    "EngineClosedError",
    "EnginePool",
    "Error",
    "FormatError",
    "Game",
    "GameOverError",
    "IllegalMoveError",
    "InvalidMoveError",
    "InvalidValueError",
    "Job",
    "Limit",
    "Line",
    "MissingExtraError",
    "Move",
    "NoMoveError",
    "Outcome",
    "Params",
    "Player",
    "PlayerError",
    "Proof",
    "ProofError",
    "Puzzle",
    "RandomPlayer",
    "Rating",
    "Result",
    "Rule",
    "Score",
    "Search",
    "SelfPlayBatch",
    "Solution",
    "StoppedBy",
    "Swap2",
    "Swap2Choice",
    "Termination",
    "Threat",
    "Tunable",
    "Verdict",
    "Verified",
    "analyse_many",
    "as_player",
    "bench",
    "build_info",
    "evaluate_many",
    "puzzles",
    "rate",
    "read_games",
    "selfplay_batches",
    "selfplay_games",
    "tunables",
    "verify",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'pyengine' has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module(f"pyengine.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
