"""Renju games that Black lost by a forbidden point."""

from __future__ import annotations

from pyengine.board import Board, Color, Move
from pyengine.errors import IllegalMoveError
from pyengine.record import Node


def foul_after(last: Node) -> Move | None:
    """The forbidden move that a file shows at the end of its main line."""
    fouled = last.children and last.children[0].forbidden and not last.closed
    return last.children[0].move if fouled else None


def foul_words(board: Board, foul: Move | None) -> str:
    """How a forbidden point decided the game that ended on `board`, or nothing if none did."""
    if foul is not None:
        return f"Black lost by a foul: {len(board.moves) + 1}. {_refusal(board, foul)}."
    outcome, earlier = board.outcome(), board.copy()
    if outcome is None or outcome.winner is not Color.WHITE or len(board.moves) < 2:
        return ""
    five, _ = earlier.pop(), earlier.pop()
    if five not in earlier.forbidden_moves:
        return ""
    return f"Black could not block without a foul: {_refusal(earlier, five)}."


def _refusal(board: Board, move: Move) -> str:
    """Such as "h8 is forbidden to Black: a double three"."""
    try:
        board.copy().push(move)
    except IllegalMoveError as error:
        return str(error).replace(" to Black:", " as")
    return f"{move} is marked as forbidden"
