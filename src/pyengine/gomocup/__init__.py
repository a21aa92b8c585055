"""The Gomocup protocol: other brains as players here, and our engine as a brain in `brain`."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyengine.gomocup.player import BrainError, Fault, GomocupPlayer

__all__ = ["BrainError", "Fault", "GomocupPlayer"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # Loaded on first use: our own brain has no need of it, and must start quickly.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.player"), name)
