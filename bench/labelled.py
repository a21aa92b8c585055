"""Reads the position files, for the benchmarks and the tests."""

import csv
from pathlib import Path
from typing import Any

import pyengine as pe


def labelled_positions(name: str) -> list[dict[str, Any]]:
    """The rows of one of the files, with a `board` each."""
    with (Path(__file__).with_name("positions") / name).open(encoding="ascii") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [{**row, "board": pe.Board(row["position"])} for row in rows]
