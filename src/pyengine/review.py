"""A game gone through move by move: each move's score and judgement, and the turning point."""

from pyengine.game.review.export import annotated, plot
from pyengine.game.review.moves import BLUNDER, INACCURACY, MISTAKE, Judgement, ReviewedMove
from pyengine.game.review.report import Review
from pyengine.game.review.search import ReviewCancelledError, review
from pyengine.game.review.words import score_words, win_words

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
