"""Scores in words, the same for every front end."""

from __future__ import annotations

from collections.abc import Mapping

from pyengine.board import Color
from pyengine.engine import Score

Names = Mapping[Color, str]
"""What to call each side, such as `tictactoe.MARKS`."""
COLORS: Names = {Color.BLACK: "Black", Color.WHITE: "White"}


def moves_to_win(plies: int) -> int:
    """How many of a forced win's plies are the winner's own moves."""
    return (abs(plies) + 1) // 2


def win_words(winner: Color, plies: int, names: Names = COLORS) -> str:
    """A forced win, counted in the winner's own moves.

    >>> win_words(Color.BLACK, 5)
    'Black wins in 3 moves'
    """
    if not (moves := moves_to_win(plies)):
        return f"{names[winner]} has won"
    return f"{names[winner]} wins in {moves} move{'s' * (moves != 1)}"


def score_words(score: Score, side: Color = Color.BLACK, names: Names = COLORS) -> str:
    """A forced win, or else the chances of `side`. Only a forced result counts as 0% or 100%.

    >>> score_words(Score(200, Color.WHITE))
    'Black 27%'
    >>> score_words(Score.mate(-2, Color.BLACK))
    'White wins in 1 move'
    """
    if (plies := score.mate_plies) is not None:
        return win_words(score.color if score > 0 else score.color.opponent, plies, names)
    return f"{names[side]} {min(max(score.pov(side).win_probability, 0.01), 0.99):.0%}"
