"""A computer player at the terminal: its name, its level and its own limit."""

from __future__ import annotations

import contextlib
from time import perf_counter
from typing import cast

import pyengine as pe
from pyengine._util.checks import whole
from pyengine.classic import RulePlayer
from pyengine.players import KINDS
from pyengine.review import score_words


class Computer:
    """`limit`, if given, replaces the game's. `perfect` plays for an engine that has no level set.

    With no `name`, it is pyengine, and its name gives its level.
    """

    def __init__(
        self,
        player: pe.Player,
        name: str = "",
        limit: pe.Limit | None = None,
        perfect: pe.Player | None = None,
    ) -> None:
        self._player, self._limit, self._perfect = player, limit, perfect
        self.name = name or f"pyengine level {self.level}"
        if (swap2 := getattr(player, "swap2", None)) is not None:
            self.swap2 = lambda board, given: swap2(board, limit or given)

    @property
    def levels(self) -> int | None:
        """Its highest level, if it has levels."""
        kind = {pe.Engine: "engine", RulePlayer: "rule"}.get(type(self._player))
        return None if kind is None else KINDS[kind].levels

    @property
    def level(self) -> int | None:
        return self.levels and (getattr(self._player, "level", None) or self.levels)

    def set_level(self, level: int) -> None:
        assert isinstance(self._player, (pe.Engine, RulePlayer))
        self._player.level = whole("the level", level, 1, self.levels)
        self._perfect = None
        self.name = f"{self.name.partition(':')[0].partition(' level ')[0]} level {level}"

    def play(self, board: pe.Board, limit: pe.Limit) -> pe.Result:
        return (self._perfect or self._player).play(board, self._limit or limit)

    def timed_play(self, board: pe.Board, limit: pe.Limit) -> tuple[pe.Result, float]:
        """`play`, and the seconds to charge for it. A brain's own count leaves out its start-up."""
        began = perf_counter()
        result = self.play(board, limit)
        itself = getattr(self._player, "times_itself", False)
        return result, result.time if itself else perf_counter() - began

    def words(self, score: pe.Score) -> str | None:
        """Its score as chances. None if its scores are not on the engine's scale."""
        return score_words(score) if isinstance(self._player, pe.Engine) else None

    def ponder(self, board: pe.Board, last: pe.Result) -> None:
        if isinstance(self._player, pe.Engine) and self._perfect is None:
            self._player.ponder(board, next(iter(last.pv[1:]), None))

    def stop_pondering(self) -> None:
        if isinstance(self._player, pe.Engine) and self._player.is_pondering:
            self._player.stop()

    def stopping(self) -> contextlib.AbstractContextManager[object]:
        """As `Engine.stopping`. Another player may have only a `stop`, or neither."""
        if hasattr(self._player, "stopping"):
            return cast("pe.Engine", self._player).stopping()
        getattr(self._player, "stop", lambda: None)()
        return contextlib.nullcontext()
