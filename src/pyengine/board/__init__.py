"""The board, its moves and its rules."""

from pyengine.board.board import Board, Moves, as_grids, require_unfinished
from pyengine.board.move import (
    Move,
    apply_symmetry,
    as_move,
    as_moves,
    column_name,
    iter_moves,
    move_text,
    symmetries,
)
from pyengine.board.rules import (
    MAX_SIDE,
    MIN_SIDE,
    Color,
    Outcome,
    Rule,
    Size,
    Termination,
    Word,
    as_color,
    as_rule,
    default_size,
    sides,
)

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
    "apply_symmetry",
    "as_color",
    "as_grids",
    "as_move",
    "as_moves",
    "as_rule",
    "column_name",
    "default_size",
    "iter_moves",
    "move_text",
    "require_unfinished",
    "sides",
    "symmetries",
]
