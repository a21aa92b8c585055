"""The board, its moves and its rules."""

from pyengine.board.board import Board, Moves
from pyengine.board.move import Move, as_move, as_moves, column_name, iter_moves, move_text
from pyengine.board.rules import Color, Outcome, Rule, Termination, Word, as_color, as_rule
from pyengine.board.size import MAX_SIDE, MIN_SIDE, Size, sides

__all__ = [
    "MAX_SIDE",
    "MIN_SIDE",
    "Board",
    "Color",
    "Move",
    "Moves",
    "Outcome",
    "Rule",
    "Size",
    "Termination",
    "Word",
    "as_color",
    "as_move",
    "as_moves",
    "as_rule",
    "column_name",
    "iter_moves",
    "move_text",
    "sides",
]
