"""Playing from a proof, in place of a search."""

from __future__ import annotations

import functools
import mmap
import os
import time
from typing import TYPE_CHECKING

from pyengine._native import core
from pyengine._util.checks import shown
from pyengine.board import Color, Rule
from pyengine.engine.certificates import SHIPPED, blaming, open_certificate
from pyengine.engine.result import MATE, StoppedBy

if TYPE_CHECKING:
    from pyengine.board import Board
    from pyengine.engine.limit import Limit

BookChoice = bool | str | os.PathLike[str]


class Book:
    """The shipped proofs (True), none (False), or those of a certificate file."""

    def __init__(self, choice: BookChoice) -> None:
        if not isinstance(choice, bool | str | os.PathLike):
            raise TypeError(f"book must be True, False or a path, not {shown(choice)}")
        self.choice = choice
        self._own = None if isinstance(choice, bool) else open_certificate(choice)

    def look_up(self, board: Board, limit: Limit) -> Answered | None:
        """The winning move, if a proof leads to this position."""
        start, guide = time.perf_counter(), self._own
        game = board.turn, board.rule, board.connect
        if self.choice is True and game == (Color.BLACK, Rule.FREESTYLE, 5) and SHIPPED.exists():
            guide = _shipped()
        if guide is None:
            return None
        with blaming(SHIPPED if self._own is None else self.choice):
            found = guide.look_up(board._core, _effort(limit))
        if found is None:
            return None
        plies, line = found
        seconds = time.perf_counter() - start
        return Answered(([(MATE - plies, line)], 0, 0, 0, seconds, StoppedBy.PROOF.value))


class Answered:
    """Stands in for a native search that has ended with this report."""

    def __init__(self, report: core.Report) -> None:
        self._report = report
        self._unread = [report]

    def done(self) -> bool:
        return True

    def wait(self, seconds: float) -> bool:
        return True

    def stop(self) -> None:
        """There is nothing left to stop."""

    def wait_for_report(self, seconds: float) -> None:
        """There is nothing to wait for."""

    def result(self) -> core.Report:
        return self._report

    def take_reports(self) -> list[core.Report]:
        reports, self._unread = self._unread, []
        return reports


def _effort(limit: Limit) -> int:
    """The moves that a look-up may spend on transpositions: about a fiftieth of the move's time."""
    seconds = min(limit.time or 2, 2 if limit.clock is None else limit.clock / 40)
    return max(500, int(100_000 * min(seconds, 2)))


@functools.cache
def _shipped() -> core.Guide:
    """Mapped, and not summed, so that a move reads only the few pages that it needs."""
    with SHIPPED.open("rb") as file, blaming(SHIPPED):
        return core.Guide(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), check_sum=False)
