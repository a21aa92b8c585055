"""A review in the terminal: its progress, and then a place in it."""

from __future__ import annotations

import contextlib
import threading

import pyengine as pe
from pyengine.board import move_text
from pyengine.cli import review_table
from pyengine.cli.terminal.task import Finish, Task
from pyengine.review import Review, ReviewedMove, review, score_words

_LINE_PLIES = 5


class Study:
    """Every percentage is for `side`. With no `limit`, it takes the review's usual time."""

    def __init__(self, game: pe.Game, side: pe.Color, limit: pe.Limit | None) -> None:
        if not game.mainline():
            raise pe.NoMoveError("there are no moves to review")
        self._game, self._side, self._limit = game.copy(), side, limit
        self._names = review_table.names_on(game.board)
        self._share = 0.0
        self._index = len(game.mainline()) - 1
        self.review: Review | None = None

    def task(self, own_progress: bool) -> Task:
        """Without `own_progress`, the review draws its bar on a terminal."""
        cancel = threading.Event()

        def note(share: float, _: Review | None) -> None:
            self._share = share

        def run() -> Finish:
            with pe.Engine() as engine:
                progress = note if own_progress else None
                done = review(self._game, engine, self._limit, progress=progress, cancel=cancel)
            return lambda: self._open(done)

        def stopping() -> contextlib.AbstractContextManager[object]:
            cancel.set()
            return contextlib.nullcontext()

        return Task(run, stopping)

    @property
    def board(self) -> pe.Board:
        return self._game.board_at(self._game.mainline()[self._index])

    @property
    def better(self) -> pe.Move | None:
        return next(iter(self._move.better), None) if self._move else None

    def step(self, moves: int) -> None:
        if self.review is not None:
            self._index = min(max(self._index + moves, 0), len(self.review) - 1)

    def jump(self, direction: int) -> None:
        """To the next flagged move that way, if there is one."""
        offsets = (each.number - 1 - self._index for each in self.review or () if each.is_flagged)
        self.step(min((each for each in offsets if each * direction > 0), key=abs, default=0))

    def status(self) -> str:
        if self.review is None or (move := self._move) is None:
            return f"Reviewing: {self._share:.0%}"
        return f"{move}{move.judgement.mark} {review_table.judgement(self.review, move)}"

    def detail(self) -> str:
        if (move := self._move) is None:
            return ""
        text = f"{score_words(move.after, self._side, self._names)}."
        if move.better:
            instead = score_words(move.best.score, self._side, self._names)
            text += f" Better: {move_text(move.better[:_LINE_PLIES])} ({instead})."
        return text

    def rows(self) -> list[str]:
        return review_table.rows(self.review, self._side, self._names) if self.review else []

    def verdict(self) -> list[str]:
        return review_table.verdict(self.review, self._side, self._names) if self.review else []

    @property
    def _move(self) -> ReviewedMove | None:
        return self.review[self._index] if self.review else None

    def _open(self, done: Review) -> None:
        self.review = done
        if (point := done.turning_point) is not None:
            self._index = point.number - 1
