"""What the environments share: start positions, actions, masks, rewards and pictures."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from pyengine._util.checks import require_int, short_repr
from pyengine.board import Board, Color, Moves, Rule, Size
from pyengine.errors import GameOverError, IllegalMoveError, InvalidValueError

RENDER_MODES = ["human", "ansi", "rgb_array"]


def one_of(name: str, value: Any, choices: Collection[Any]) -> Any:
    if value not in choices:
        listed = ", ".join(map(repr, choices))
        raise InvalidValueError(f"{name} must be one of {listed}, not {short_repr(value)}")
    return value


def first_board(board: Board | Moves, size: Size | None, connect: int, rule: Rule | str) -> Board:
    """Where an environment's games start. A Board decides each option that is at its default."""
    if isinstance(board, Board):
        size = board.size if size is None else size
        connect = board.connect if connect == 5 else connect
        rule = board.rule if rule == "freestyle" else rule
    return start_board(board, Board(size=size, connect=connect, rule=rule))


def start_board(given: Board | Moves, like: Board) -> Board:
    """A new board for an unfinished game of the same kind as `like`. Moves are played among the
    blocked points of `like`; a Board has its own."""
    if isinstance(given, Board):
        board = given.copy()
    else:
        game = like.size, like.connect, like.rule
        board = Board.setup((), (), Color.BLACK, *game, moves=given, blocked=like.blocked)
    if _kind(board) != _kind(like):
        raise InvalidValueError(f"the board is {_kind(board)}, and the environment {_kind(like)}")
    if board.is_game_over():
        raise GameOverError(f"a game cannot start from a finished board: {board.outcome()}")
    return board


def _kind(board: Board) -> str:
    return f"{board.width}x{board.height} {board.rule} with {board.connect} in a row"


def planes_space(board: Board) -> spaces.Space[Any]:
    return spaces.Box(0, 1, board.planes().shape, np.float32)


def action_mask(board: Board) -> NDArray[np.int8]:
    return np.frombuffer(board._core.legal(), np.int8).copy()


def planes_for(board: Board, side: Color) -> NDArray[np.float32]:
    """`Board.planes()`, with that side's stones first whoever is to move."""
    planes = board.planes()
    return planes if side is board.turn else planes[[1, 0, 2, 3]]


def as_action(action: Any) -> int:
    if getattr(action, "shape", ()) != ():
        raise TypeError(f"an action must be one whole number, not an array of shape {action.shape}")
    return require_int("an action", action)


def act(board: Board, action: Any) -> None:
    """Play an action, or raise and change nothing."""
    index = as_action(action)
    last = board.width * board.height - 1
    if not 0 <= index <= last:
        raise IllegalMoveError(f"action {short_repr(index)} is off the board: use 0 to {last}")
    try:
        board.push(board._points[index])
    except IllegalMoveError as error:
        raise IllegalMoveError(f"action {index} is masked out: {error}") from None


def reward(board: Board, side: Color) -> float:
    outcome = board.outcome()
    return 0.0 if outcome is None or outcome.winner is None else float(outcome.winner * side)


def render(board: Board, mode: str | None) -> str | NDArray[np.uint8] | None:
    if mode == "human":
        print(board, end="\n\n")
    if mode == "rgb_array":
        return np.array(board.image())
    return str(board) if mode == "ansi" else None
