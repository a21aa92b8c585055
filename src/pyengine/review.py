"""A game gone through move by move: the score after each, and the mistakes."""

from pyengine.game.review import MISTAKE, ReviewedMove, annotated, plot, review

__all__ = ["MISTAKE", "ReviewedMove", "annotated", "plot", "review"]
