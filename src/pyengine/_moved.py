"""Module names that a release had. Old pickles and programs still find them."""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "arrays": "board.arrays",
    "batch": "engine.batch",
    "benchmark": "engine.benchmark",
    "drawing": "board.drawing",
    "game_clock": "record.clock",
    "game_tree": "record.tree",
    "lab.entrant_text": "players.parsing",
    "lab.entrants": "players.entrants",
    "limit": "engine.limit",
    "move": "board.move",
    "params": "engine.params",
    "result": "engine.result",
    "rules": "board.rules",
    "search": "engine.search",
    "solution": "engine.solution",
    "swap2": "engine.swap2",
    "symmetry": "board.symmetry",
    "weights": "_native.weights",
}
_PREFIX = "pyengine."


class OldNames:
    """An import hook that gives, for an old name, the very module that took its place."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        moved = name.startswith(_PREFIX) and name.removeprefix(_PREFIX) in MOVED
        return ModuleSpec(name, self) if moved else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        new_name = _PREFIX + MOVED[module.__name__.removeprefix(_PREFIX)]
        sys.modules[module.__name__] = importlib.import_module(new_name)
