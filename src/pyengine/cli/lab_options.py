"""The options that the lab's commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import pyengine as pe
from pyengine.cli.options import _option
from pyengine.lab.book import Book

Clock = Annotated[
    float | None, _option("Limits", "--clock", "SECONDS", "Each side's time for the game.")
]
Increment = Annotated[
    float, _option("Limits", "--increment", "SECONDS", "Added to the clock after each move.")
]
Openings = Annotated[
    Path | None,
    _option(
        "Board",
        "--openings",
        "FILE",
        "An opening list or game file. By default each pair gets a new balanced opening.",
    ),
]
OpeningsFormat = Annotated[
    str | None,
    _option("Board", "--from", "FORMAT", "That of --openings, such as pos, offsets or xy."),
]
Folder = Annotated[
    Path | None,
    _option("Run", "--out", "FOLDER", "Where the run is kept and resumed; by default under runs/."),
]
Seed = Annotated[int, _option("Run", "--seed", "N", "Decides every random choice.")]
Workers = Annotated[
    int | None, _option("Run", "--workers", "N", "Jobs at once; by default they fill the cores.")
]
Scheduler = Annotated[
    str | None, _option("Run", "--scheduler", "ADDRESS", "Run on this Dask cluster.")
]


def make_book(openings: Path | None, variant: dict[str, Any], format: str | None = None) -> Book:
    """The book that `--openings` and the board's options describe."""
    if openings is not None:
        return Book.read(openings, format=format, **variant)
    if format is not None:
        raise pe.InvalidValueError("--from names the format of --openings, which is not given")
    return Book(**variant)


def limit_or(default: pe.Limit, **given: Any) -> pe.Limit:
    limit = pe.Limit(**given)
    return default if limit.is_empty else limit
