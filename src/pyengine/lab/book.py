"""Where the pairs of a match or a tuning run get their openings."""

from __future__ import annotations

import os
import random
from collections.abc import Iterable
from typing import Any

from pyengine._util.checks import instance
from pyengine.board import Board
from pyengine.errors import InvalidValueError
from pyengine.lab.journal import fingerprint
from pyengine.lab.openings import Recipe
from pyengine.lab.referee import board_to_json, seed_for


class Book:
    """The given openings in turn, round and round; or else a generated one for each pair.

    `size`, `connect` and `rule` are for the generated ones.
    """

    def __init__(self, openings: Iterable[Board] | None = None, **variant: Any) -> None:
        self._empty = Board(**variant)
        self._openings = None if openings is None else list(openings)
        if self._openings == []:
            raise InvalidValueError("there are no openings")
        for number, opening in enumerate(self._openings or (), 1):
            instance("an opening", opening, Board)
            if opening.is_game_over():
                raise InvalidValueError(f"opening {number} is a finished game")

    @staticmethod
    def read(path: str | os.PathLike[str], **options: Any) -> Book:
        """The openings in a file. The options are those of `formats.read_openings`."""
        from pyengine.formats import read_openings

        return Book(read_openings(path, **options))

    def shuffled(self, seed: int) -> Book:
        if self._openings is None:
            return self
        return Book(random.Random(seed).sample(self._openings, len(self._openings)))

    def opening(self, pair: int, seed: int) -> Board | Recipe:
        """A recipe leaves the work to the worker: see `openings.some_opening`."""
        if self._openings is None:
            return Recipe(self._empty, seed_for("book", seed, pair))
        return self._openings[pair % len(self._openings)]

    def settings(self) -> dict[str, Any]:
        """What a resumed run must share with the first, as JSON."""
        if self._openings is None:
            return {"generated": board_to_json(self._empty)}
        digest = fingerprint([board_to_json(opening) for opening in self._openings])
        return {"count": len(self._openings), "digest": digest}
