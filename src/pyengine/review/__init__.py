"""A game gone through move by move: each move's score and judgement, and the turning point."""

from pyengine.review.export import annotated, plot
from pyengine.review.moves import BLUNDER, INACCURACY, MISTAKE, Judgement, ReviewedMove
from pyengine.review.report import Review
from pyengine.review.search import ReviewCancelledError, review
from pyengine.review.words import score_words, win_words

__all__ = [
    "BLUNDER",
    "INACCURACY",
    "MISTAKE",
    "Judgement",
    "Review",
    "ReviewCancelledError",
    "ReviewedMove",
    "annotated",
    "plot",
    "review",
    "score_words",
    "win_words",
]
