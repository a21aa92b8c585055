"""Certificate files, and playing from their proofs. verify/certificate.hpp has the format."""

from __future__ import annotations

import contextlib
import functools
import math
import mmap
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from pyengine._native import core
from pyengine._util.checks import short_repr
from pyengine.board import Board, Color, Rule
from pyengine.engine.search import Limit, Result, Score, StoppedBy
from pyengine.errors import InvalidValueError, ProofError

BookChoice = bool | str | os.PathLike[str]

SHIPPED = Path(__file__).parents[1] / "data" / "freestyle.proof"
"""The proofs that come with pyengine."""


def read_certificate(path: str | os.PathLike[str]) -> bytes:
    """The file's bytes. An oversized file is refused without being read."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"a certificate is named by its path, not by {short_repr(path)}")
    with Path(path).open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size > core.LARGEST_CERTIFICATE:
            raise ProofError(f"{os.fspath(path)}: it is larger than 256 MB")
        return file.read(size or core.LARGEST_CERTIFICATE + 1)  # a pipe has no size


@contextlib.contextmanager
def as_proof_error(name: object) -> Iterator[None]:
    """Turns what the core says against a certificate into a ProofError that names it."""
    try:
        yield
    except (InvalidValueError, ProofError) as error:
        raise ProofError(f"{name}: {error}") from None


def open_certificate(path: str | os.PathLike[str]) -> core.Guide:
    """A file whose checksum is right. Only `verify` tells whether its proofs are."""
    data = read_certificate(path)
    with as_proof_error(os.fspath(path)):
        return core.Guide(data, check_sum=True)


class Book:
    """The shipped proofs (True), none (False), or those of a certificate file."""

    def __init__(self, choice: BookChoice) -> None:
        if not isinstance(choice, bool | str | os.PathLike):
            raise TypeError(f"book must be True, False or a path, not {short_repr(choice)}")
        self.choice = choice
        self._own = None if isinstance(choice, bool) else open_certificate(choice)

    def find(self, board: Board, limit: Limit) -> tuple[core.Place, list[int]] | None:
        """The place in a proof, for either side, that leads to this position, and its main line."""
        guide = self._own
        if self.choice is True and (board.rule, board.connect) == (Rule.FREESTYLE, 5):
            guide = _shipped()
        if guide is None:
            return None
        seconds = min(limit.time or math.inf, math.inf if limit.clock is None else limit.clock / 40)
        with as_proof_error(SHIPPED if self._own is None else self.choice):
            return guide.look_up(board._core, seconds)

    def look_up(self, board: Board, limit: Limit, mirror: Sequence[int]) -> Result | None:
        """The winning move, seen through that symmetry, if a proof leads to this position."""
        if self.choice is True and board.turn is Color.WHITE:
            return None
        start, found = time.perf_counter(), self.find(board, limit)
        if found is None or found[0].move < 0:
            return None
        place, line = found
        pv = [board.move_at(mirror[index]) for index in line]
        score, seconds = Score.mate(place.plies, board.turn), time.perf_counter() - start
        return Result(pv[0], score, pv, time=seconds, stopped_by=StoppedBy.PROOF)


@functools.cache
def _shipped() -> core.Guide:
    """Mapped, and not summed, so that a move reads only the few pages that it needs."""
    with SHIPPED.open("rb") as file, as_proof_error(SHIPPED):
        return core.Guide(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), check_sum=False)
