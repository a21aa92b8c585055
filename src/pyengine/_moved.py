"""Opens the pickles of releases 1.0 and 1.1, which name each class by the module that defined it.

Later pickles name a public module, as every public class sets its `__module__`. So this table is
complete, and files may move freely, as long as one that keeps its name keeps its classes too.
"""

from __future__ import annotations

import functools
import importlib
from importlib.machinery import ModuleSpec
from types import ModuleType

# For each public module, the old modules whose classes it has.
_OLD_MODULES = {
    "pyengine": """
        benchmark limit move params result rules solution swap2 board.board board.move board.rules
        engine.benchmark engine.limit engine.params engine.result engine.solution
        engine.swap2 engine.verification game.game game.swap2 lab.rating lab.selfplay_data
    """,
    "pyengine.classic.players": "classic.budget classic.minimax_player classic.rule_player",
    "pyengine.engine.players": "engine.adapters",
    "pyengine.formats": "notation notation.source",
    "pyengine.formats.sgf": "notation.sgf_values",
    "pyengine.game": "game_clock game_tree record record.clock record.tree",
    "pyengine.gomocup": "gomocup.player",
    "pyengine.review": "game.review game.review.moves game.review.report game.review.search",
}
_HOMES = {f"pyengine.{old}": home for home, names in _OLD_MODULES.items() for old in names.split()}


class OldModules:
    """An import hook, asked last, that stands in for an old module which is gone."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in _HOMES:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        home = importlib.import_module(_HOMES[module.__name__])
        vars(module)["__getattr__"] = functools.partial(getattr, home)
