"""The verdict on a whole game."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Iterable

from pyengine.board import Color, Outcome
from pyengine.engine import Score
from pyengine.review.moves import Judgement, ReviewedMove, is_win
from pyengine.review.words import COLORS, Names, score_words

_DECIDED = 0.2  # a side that ends with a lower win probability has lost
_PLAYABLE = 0.3
_STEADY_MOVES = 2


class Review(list[ReviewedMove]):
    """A list with a ReviewedMove for each move of the main line, and what they add up to."""

    __module__ = "pyengine.review"

    def __init__(
        self,
        moves: Iterable[ReviewedMove] = (),
        *,
        depth: int | None = None,
        outcome: Outcome | None = None,
        foul: ReviewedMove | None = None,
        foul_words: str = "",
    ) -> None:
        super().__init__(moves)
        self.depth = depth
        """The depth of every position's search. None if time, nodes or a stop limited them."""
        self.outcome = outcome
        """How the game ended. None if it is unfinished."""
        self.foul = foul
        """The forbidden move that ended a renju game. It follows the list, and is not in it."""
        self.foul_words = foul_words
        """If Black lost by a foul, or because its only block was one: a sentence that says so."""

    @property
    def scores(self) -> list[Score]:
        """For a graph: Black's score at the start, and then after each move of the list."""
        start = [each.best.score for each in self[:1]]
        return [score.pov(Color.BLACK) for score in (*start, *(each.after for each in self))]

    @property
    def played(self) -> list[ReviewedMove]:
        """The list, and the foul after it if there is one."""
        return [*self, *filter(None, [self.foul])]

    def accuracy(self, color: Color) -> float | None:
        """The mean accuracy of a side's moves, from 0 to 100. None if it made none.

        The opening is left out. So are moves in a position already lost by force, unless there
        are no others: they can lose nothing more, and would flatter the loser.
        """
        own = [each for each in self.played if each.color == color and not each.in_opening]
        counted = [each for each in own if not is_win(-each.best.score)] or own
        return statistics.fmean(each.accuracy for each in counted) if counted else None

    def judgements(self, color: Color) -> Counter[Judgement]:
        """How many of a side's moves got each judgement."""
        return Counter(each.judgement for each in self.played if each.color == color)

    @property
    def loser(self) -> Color | None:
        """The side whose position is lost at the end, whatever the recorded result."""
        for last in self.played[-1:]:
            for color in Color:
                if last.score.pov(color).win_probability < _DECIDED:
                    return color
        return None

    @property
    def turning_point(self) -> ReviewedMove | None:
        """The loser's worst move since it was last in the game; with no loser, the worst of all.

        A side is in the game if it is level or ahead, or has kept a playable position for two
        moves. One move is not enough: a search often sees a loss a move late.
        None if none of those moves is flagged.
        """
        loser, steady = self.loser, 0
        suspects: list[ReviewedMove] = []
        for each in (each for each in self.played if loser in (None, each.color)):
            if loser is not None and (each.best.score >= 0 or steady >= _STEADY_MOVES):
                suspects.clear()
            if each.is_flagged:
                suspects.append(each)
            playable = not each.is_flagged and each.score.win_probability >= _PLAYABLE
            steady = steady + 1 if playable else 0
        return max(suspects, key=lambda each: each.loss, default=None)

    def summary(self, side: Color = Color.BLACK, names: Names = COLORS) -> list[str]:
        """Sentences on the turning point and on any foul, with the chances of `side`."""
        return [self._turning_words(side, names), *filter(None, [self.foul_words])]

    def _turning_words(self, side: Color, names: Names) -> str:
        loser = self.loser
        if (point := self.turning_point) is None:
            if loser is None:
                return "No turning point: neither side made a serious error."
            return f"No turning point: no single move lost the game for {names[loser]}."
        lost = loser is not None and self.outcome and self.outcome.winner is loser.opponent
        mover = names[point.color]
        verdict = f"lost the game for {mover}" if lost else "was the turning point"
        if point.best.score.win_probability < _DECIDED:
            verdict = f"was {mover}'s worst move, in a position that was already bad"
        slip = ", and missed a forced win" * (point.judgement is Judgement.MISSED_WIN)
        after, instead = (score_words(s, side, names) for s in (point.after, point.best.score))
        return f"{point} {verdict}{slip} ({after}). {point.best.move} was better ({instead})."
