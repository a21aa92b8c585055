"""A game gone through move by move: each move's score and judgement, and the turning point."""

from pyengine.review.export import annotated, plot
from pyengine.review.report import (
    COLORS,
    Judgement,
    Names,
    Review,
    ReviewedMove,
    moves_to_win,
    score_words,
    win_words,
)
from pyengine.review.search import SECONDS, ReviewCancelledError, review

__all__ = [
    "COLORS",
    "SECONDS",
    "Judgement",
    "Names",
    "Review",
    "ReviewCancelledError",
    "ReviewedMove",
    "annotated",
    "moves_to_win",
    "plot",
    "review",
    "score_words",
    "win_words",
]
