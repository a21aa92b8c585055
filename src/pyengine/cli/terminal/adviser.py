"""Hints, and the scores that `--explain` shows."""

from __future__ import annotations

import dataclasses
import functools

import pyengine as pe
from pyengine import tictactoe

_SECONDS = 0.5
_EXPLAINED_MOVES = 5


class Adviser:
    """It has an engine of its own, at full strength whatever the opponent's level."""

    def hint(self, game: pe.Game) -> pe.Move:
        perfect = tictactoe.is_tictactoe(game.board)
        return game.hint(_short_limit(game), tictactoe.PerfectPlayer() if perfect else self._engine)

    def scores(self, game: pe.Game) -> dict[pe.Move, str]:
        """For the side to move: every move's in tic-tac-toe, and else a person's best few."""
        if tictactoe.is_tictactoe(board := game.board):
            exact = tictactoe.PerfectPlayer().scores(board)
            return {move: tictactoe.verdict(score) for move, score in exact.items()}
        if game.player is not None:
            return {}
        lines = self._engine.analyse(board, _short_limit(game), _EXPLAINED_MOVES).lines
        return {line.move: str(line.score) for line in lines}

    @functools.cached_property
    def _engine(self) -> pe.Engine:
        return pe.Engine(hash_mb=16)


def _short_limit(game: pe.Game) -> pe.Limit:
    limit = game.next_limit()
    return dataclasses.replace(limit, time=min(_SECONDS, limit.time or _SECONDS))
