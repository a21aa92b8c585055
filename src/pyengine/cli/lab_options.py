"""BRIDGE: use pyengine.cli.lab."""

from pathlib import Path
from typing import Any

from pyengine.cli.lab import Seed
from pyengine.lab.openings import Book

__all__ = ["Seed", "make_book"]


def make_book(path: Path, variant: dict[str, Any], format: str | None = None) -> Book:
    return Book.for_run(None, variant, path, format)
