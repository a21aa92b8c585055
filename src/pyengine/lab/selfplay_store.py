"""BRIDGE: use pyengine.lab.selfplay.stored_batches."""

import os

from pyengine.lab.journal import Place
from pyengine.lab.selfplay import Record, stored_batches
from pyengine.lab.selfplay import _records_in as records_in

__all__ = ["Record", "batch_places", "records_in"]


def batch_places(folder: str | os.PathLike[str]) -> dict[int, Place]:
    return {batch.number: Place(*batch[1:]) for batch in stored_batches(folder)}
