"""BRIDGE: use pyengine.lab.selfplay.stored_batches."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pyengine.lab.selfplay import Batch, Record


class Place(NamedTuple):
    path: Path
    line: int
    offset: int

    def read(self, _: Callable[..., object]) -> list[Record]:
        return Batch(0, *self).records()
