"""The verdict on one move."""

from __future__ import annotations

import math
from dataclasses import dataclass

from pyengine.board import Color, Move, Word
from pyengine.engine import Line, Score

INACCURACY = 0.1
"""A move that lowers its side's win probability by this much is an inaccuracy."""
MISTAKE = 0.2
"""By this much, a mistake."""
BLUNDER = 0.35
"""By this much, a blunder."""
_ACCURACY_DECAY = 5.0  # an inaccuracy is 61% accurate, a mistake 37% and a blunder 17%
_SHOWN_PLIES = 9


class Judgement(Word):
    """How good a move was."""

    __module__ = "pyengine.review"

    BEST = "best"
    """The engine found nothing better."""
    GOOD = "good"
    """It gave away little, or nothing: no move in a lost position is worse than this."""
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"
    MISSED_WIN = "missed win"
    """The engine found a forced win before the move and none after it, whatever the score."""

    @property
    def mark(self) -> str:
        """What annotators write after such a move: `?!`, `?`, `??` or nothing."""
        return _MARKS.get(self, "")


_MARKS = {
    Judgement.INACCURACY: "?!",
    Judgement.MISTAKE: "?",
    Judgement.BLUNDER: "??",
    Judgement.MISSED_WIN: "??",
}
_THRESHOLDS = (
    (BLUNDER, Judgement.BLUNDER),
    (MISTAKE, Judgement.MISTAKE),
    (INACCURACY, Judgement.INACCURACY),
)


def is_win(score: Score) -> bool:
    """Is it a forced win for the score's side?"""
    return score.mate_plies is not None and score > 0


@dataclass(frozen=True)
class ReviewedMove:
    """A move that was played, beside the engine's choice."""

    __module__ = "pyengine.review"

    number: int
    """From 1, counting both sides' moves."""
    move: Move
    score: Score
    """For the side that made the move. A mate's plies include the move itself."""
    best: Line
    """The engine's choice in its place. It is the move played if nothing was better."""
    in_opening: bool = False
    """It belongs to an agreed opening, such as Swap2's stones, and is never held against a side."""

    @property
    def color(self) -> Color:
        """The side that made the move."""
        return self.score.color

    @property
    def after(self) -> Score:
        """The score of the position after the move, for the side that moves next."""
        step = 0 if self.score.mate_plies is None else 1 if self.score > 0 else -1
        return Score(-self.score.value - step, self.color.opponent)

    @property
    def loss(self) -> float:
        """How far the move lowered its side's win probability, from 0 to 1."""
        gap = self.best.score.win_probability - self.score.win_probability
        return 0.0 if self.move == self.best.move else max(0.0, gap)

    @property
    def judgement(self) -> Judgement:
        if self.move == self.best.move or self.score >= self.best.score:
            return Judgement.BEST
        if self.in_opening:
            return Judgement.GOOD
        if is_win(self.best.score) and not is_win(self.score):
            return Judgement.MISSED_WIN
        return next((word for least, word in _THRESHOLDS if self.loss >= least), Judgement.GOOD)

    @property
    def is_mistake(self) -> bool:
        """Did it lose `MISTAKE` or more? A missed win that keeps a large lead does not."""
        return self.loss >= MISTAKE and not self.in_opening

    @property
    def is_flagged(self) -> bool:
        """Is it an inaccuracy, a mistake, a blunder or a missed win?"""
        return self.judgement not in (Judgement.BEST, Judgement.GOOD)

    @property
    def better(self) -> list[Move]:
        """For a flagged move, the start of the line to play in its place. Otherwise empty."""
        return self.best.pv[:_SHOWN_PLIES] if self.is_flagged else []

    @property
    def accuracy(self) -> float:
        """From 0 to 100. A missed win counts as a mistake at least."""
        least = MISTAKE if self.judgement is Judgement.MISSED_WIN else 0.0
        return 100 * math.exp(-_ACCURACY_DECAY * max(least, self.loss))

    def comment(self) -> str:
        """The score for the mover, and for a flagged move, the better one."""
        text = f"{self.color.name.title()}: {self.score} ({self.score.win_probability:.0%})."
        if not self.is_flagged:
            return text
        missed = self.judgement is Judgement.MISSED_WIN
        fault = "A mistake" if self.is_mistake else "A missed win" if missed else "An inaccuracy"
        text += f" {fault}: {self.best.move} was better ({self.best.score})."
        return text + " A missed win." * (missed and self.is_mistake)

    def __str__(self) -> str:
        return f"{self.number}. {self.move}"
