"""Imports the packages that come with an extra."""

from __future__ import annotations

import importlib
from types import ModuleType

from pyengine.errors import MissingExtraError


def optional(module: str, extra: str) -> ModuleType:
    """Import `module`, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module.partition('.')[0]}, which comes with the extra '{extra}':"
            f" in pyengine's source folder, run pip install '.[{extra}]'"
        ) from error
