"""The Gomocup protocol: other brains as players here, any player here as a brain, and our engine
as one in `brain`."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyengine.gomocup.brain import serve
    from pyengine.gomocup.player import BrainError, Fault, GomocupPlayer

__all__ = ["BrainError", "Fault", "GomocupPlayer", "serve"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # Loaded on first use: our own brain has no need of them, and must start quickly.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = "brain" if name == "serve" else "player"
        return getattr(importlib.import_module(f"{__name__}.{home}"), name)
