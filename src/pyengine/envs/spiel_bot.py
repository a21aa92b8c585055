"""One of our players in OpenSpiel's own games."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyspiel  # type: ignore[import-not-found]

from pyengine.board import Board, Color
from pyengine.engine import Limit, Player, require_limit
from pyengine.errors import GameOverError, InvalidValueError


class OpenSpielBot(pyspiel.Bot):  # type: ignore[misc]
    """Plays either side of `gomoku`, `mnk` or `tic_tac_toe`. `engine` may be any Player."""

    def __init__(self, game: pyspiel.Game, engine: Player, limit: Limit) -> None:
        pyspiel.Bot.__init__(self)
        require_limit(limit)
        _empty_board(game)  # to refuse another game now
        self._engine, self._limit = engine, limit

    def step(self, state: pyspiel.State) -> int:
        board = _position(state)
        return board.index(self._engine.play(board, self._limit).move)

    def restart(self) -> None:
        """The bot keeps no position: `step` reads each from its state."""

    def restart_at(self, state: pyspiel.State) -> None:
        self.restart()


def _position(state: pyspiel.State) -> Board:
    """The history lacks the stones that a state was set up with, so those come from its planes.
    OpenSpiel numbers the points as we do."""
    game, played = state.get_game(), state.history()
    empty = _empty_board(game)
    if state.is_terminal():
        raise GameOverError("the game is over")
    planes = np.reshape(state.observation_tensor(0), (-1, empty.width * empty.height))
    planes[:, played] = 0
    sides = planes[[0, 1] if game.get_type().short_name == "gomoku" else [2, 1]]
    black, white = (map(empty.move_at, np.flatnonzero(side).tolist()) for side in sides)
    first = Color.WHITE if (state.current_player() + len(played)) % 2 else Color.BLACK
    moves = map(empty.move_at, played)
    return Board.setup(black, white, first, empty.size, empty.connect, moves=moves)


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
