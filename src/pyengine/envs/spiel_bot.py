"""One of our players in OpenSpiel's own games."""

from __future__ import annotations

from typing import Any

import pyspiel  # type: ignore[import-not-found]

from pyengine.board import Board
from pyengine.engine import Limit, Player, require_limit
from pyengine.errors import InvalidValueError


class OpenSpielBot(pyspiel.Bot):  # type: ignore[misc]
    """Plays either side of `gomoku`, `mnk` or `tic_tac_toe`. `engine` may be any Player."""

    def __init__(self, game: pyspiel.Game, engine: Player, limit: Limit) -> None:
        pyspiel.Bot.__init__(self)
        require_limit(limit)
        self._empty, self._engine, self._limit = _empty_board(game), engine, limit

    def step(self, state: pyspiel.State) -> int:
        board = self._empty.copy()
        for action in state.history():  # OpenSpiel numbers the points as we do
            board.push(board.move_at(action))
        return board.index(self._engine.play(board, self._limit).move)

    def restart(self) -> None:
        """The bot keeps no position: `step` reads each from its state."""

    def restart_at(self, state: pyspiel.State) -> None:
        self.restart()


def _empty_board(game: pyspiel.Game) -> Board:
    name: str = game.get_type().short_name
    given: dict[str, Any] = game.get_parameters()
    if name == "tic_tac_toe":
        return Board(size=3, connect=3)
    if name == "mnk":
        return Board(size=(given.get("m", 15), given.get("n", 15)), connect=given.get("k", 5))
    if name == "gomoku" and given["dims"] == 2 and not given["wrap"] and not given["anti"]:
        return Board(size=given["size"], connect=given["connect"])
    raise InvalidValueError(
        f"the bot cannot play {game}: it knows tic_tac_toe, mnk, and gomoku in two dimensions"
        " without wrap or anti"
    )
