"""What a review says: the words for a score, the verdict on each move, and on the whole game."""

from __future__ import annotations

import math
import re
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pyengine.board import Color, Move, Outcome, Word
from pyengine.engine import Line, Score

Names = Mapping[Color, str]
"""What to call each side, such as `tictactoe.MARKS`."""
COLORS: Names = {Color.BLACK: "Black", Color.WHITE: "White"}

_BAD, _HOPELESS = -400, -1_500  # in points: chances of 12% and of 0.06%
_SURE_WIN = 3  # in the winner's moves: up to here, the win that a search finds is the fastest
_DISTANT_WIN = 11  # from here on, a search says little about how long a win takes
_ACCURACY_DECAY = 5.0  # an inaccuracy is 61% accurate, a mistake 37% and a blunder 17%
_SHOWN_PLIES = 9
_DECIDED = 0.2  # a side that ends with a lower win probability has lost
_PLAYABLE = 0.3
_STEADY_MOVES = 2


def moves_to_win(plies: int) -> int:
    """How many of a forced win's plies are the winner's own moves."""
    return (abs(plies) + 1) // 2


def win_words(winner: Color, plies: int, names: Names = COLORS, *, within: bool = False) -> str:
    """A forced win, counted in the winner's own moves. Say `within` if a faster one may exist.

    >>> win_words(Color.BLACK, 5)
    'Black wins in 3 moves'
    """
    if not (moves := moves_to_win(plies)):
        return f"{names[winner]} has won"
    return f"{names[winner]} wins {'within' if within else 'in'} {moves} move{'s' * (moves != 1)}"


def score_words(score: Score, side: Color = Color.BLACK, names: Names = COLORS) -> str:
    """A forced win, or else the chances of `side`. Only a forced result counts as 0% or 100%.

    >>> score_words(Score(200, Color.WHITE))
    'Black 27%'
    >>> score_words(Score.mate(-2, Color.BLACK))
    'White wins in 1 move'
    >>> score_words(Score.mate(9, Color.BLACK))
    'Black wins within 5 moves'
    """
    if (plies := score.mate_plies) is not None:
        winner = score.color if score > 0 else score.color.opponent
        return win_words(winner, plies, names, within=moves_to_win(plies) > _SURE_WIN)
    return f"{names[side]} {min(max(score.pov(side).win_probability, 0.01), 0.99):.0%}"


class Judgement(Word):
    """How good a move was."""

    __module__ = "pyengine.review"

    BEST = "best"
    """The engine found nothing better."""
    GOOD = "good"
    """It gave away little."""
    TOO_LATE = "too late"
    """The opponent wins within two moves, and nothing but a vain four would have put that off."""
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"
    MISSED_WIN = "missed win"
    """The engine found a forced win before the move and none after it, whatever the score."""

    @property
    def mark(self) -> str:
        """What annotators write after an error: `?!`, `?` or `??`. Other moves get nothing."""
        return {"inaccuracy": "?!", "mistake": "?", "blunder": "??", "missed win": "??"}.get(
            self, ""
        )


_LEAST_COSTS = {Judgement.BLUNDER: 0.35, Judgement.MISTAKE: 0.2, Judgement.INACCURACY: 0.1}
_LEAST_SINGLED_OUT = 0.08


def is_win(score: Score) -> bool:
    """Is it a forced win for the score's side?"""
    return score.mate_plies is not None and score > 0


def _danger(score: Score, vain_fours: int = 0) -> float:
    """How near defeat is. It goes on rising where the win probability has nothing left to lose.

    It rises by an inaccuracy for each 300 points between a bad score and a hopeless one, and then
    each time that the opponent's forced win gets a third shorter.
    """
    danger = (_BAD - min(max(score.value, _HOPELESS), _BAD)) / 3_000
    if is_win(-score):
        moves = max(moves_to_win(score.mate_plies or 0) - vain_fours, 1)
        danger += max(math.log(_DISTANT_WIN / moves), 0) / 4
    return danger


@dataclass(frozen=True)
class ReviewedMove:
    """A move that was played, beside the engine's choice."""

    __module__ = "pyengine.review"

    number: int
    """From 1, counting both sides' moves."""
    move: Move | None
    """None is a pass."""
    score: Score
    """For the side that made the move. A mate's plies include the move itself."""
    best: Line
    """The engine's choice in its place. It is the move played if nothing was better."""
    in_opening: bool = False
    """It belongs to an agreed opening, such as Swap2's stones, and is never held against a side."""
    vain_fours: int = 0
    """How many fours `best` starts with, if it loses all the same. They are no defence."""
    singled_out: bool = False
    """Its side lost by small steps, and this was the largest: a little less cost flags it."""
    reason: str = ""
    """For a flagged move, what the better one does, such as "blocks an open three"."""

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
    def cost(self) -> float:
        """What the move is judged by: its `loss` or, if more, how much nearer it brought defeat."""
        hastened = _danger(self.score) - _danger(self.best.score, self.vain_fours)
        return 0.0 if self.move == self.best.move else max(self.loss, hastened)

    @property
    def judgement(self) -> Judgement:
        if not self.in_opening:
            if is_win(self.best.score) and not is_win(self.score):
                return Judgement.MISSED_WIN
            for error, least in _LEAST_COSTS.items():
                if self.cost >= least:
                    return error
            if self.singled_out and self.cost >= _LEAST_SINGLED_OUT:
                return Judgement.INACCURACY
        if self.score <= Score.mate(-4):
            return Judgement.TOO_LATE
        as_good = self.score >= self.best.score and not is_win(-self.score)
        return Judgement.BEST if as_good or self.move == self.best.move else Judgement.GOOD

    @property
    def is_flagged(self) -> bool:
        """Is it an inaccuracy, a mistake, a blunder or a missed win?"""
        return bool(self.judgement.mark)

    @property
    def better(self) -> list[Move]:
        """For a flagged move, the start of the line to play in its place. Otherwise empty."""
        return self.best.pv[:_SHOWN_PLIES] if self.is_flagged else []

    @property
    def accuracy(self) -> float:
        """From 0 to 100. A missed win counts as a mistake at least."""
        least = _LEAST_COSTS[Judgement.MISTAKE] if self.judgement is Judgement.MISSED_WIN else 0.0
        return 100 * math.exp(-_ACCURACY_DECAY * max(least, self.cost))

    def advice(self, names: Names = COLORS) -> str:
        """For a flagged move, what is wrong with it, what to play and why. Otherwise empty."""
        if not self.is_flagged:
            return ""
        harm = f"Now {score_words(self.after, self.color, names)}. "
        gain = f": {score_words(self.best.score, self.color, names)}"
        if self.judgement is Judgement.MISSED_WIN:
            harm = ""
        elif is_win(-self.score):
            gain = ": it holds out longer" if is_win(-self.best.score) else ": it holds on"
        elif self.cost > self.loss:
            harm, gain = "It makes a bad position worse. ", ""
        return f"{harm}{self.best.move} was better{gain}.{self._why(names)}"

    def _why(self, names: Names) -> str:
        reason = re.sub("Black|White", lambda side: names[Color[side[0].upper()]], self.reason)
        return f" It {reason}." if reason else ""

    def comment(self) -> str:
        """The score for the mover, and for a flagged move, the judgement and the advice."""
        text = f"{COLORS[self.color]}: {self.score} ({self.score.win_probability:.0%})."
        return f"{text} {self.judgement.capitalize()}. {self.advice()}" if self.is_flagged else text

    def __str__(self) -> str:
        return f"{self.number}. {self.move or 'pass'}"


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

        The opening is left out. So are moves that came too late, unless there are no others: they
        can lose nothing more, and would flatter the loser.
        """
        own = [each for each in self.played if each.color == color and not each.in_opening]
        counted = [each for each in own if each.judgement is not Judgement.TOO_LATE] or own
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
        The move that lost real chances comes before any that only hastened the end. If none of
        those moves is flagged, it is the loser's worst error of the game, or else its weakest move.
        """
        loser, steady = self.loser, 0
        own = [each for each in self.played if loser in (None, each.color)]
        suspects: list[ReviewedMove] = []
        for each in own:
            if loser is not None and (each.best.score >= 0 or steady >= _STEADY_MOVES):
                suspects.clear()
            if each.is_flagged:
                suspects.append(each)
            playable = not each.is_flagged and each.score.win_probability >= _PLAYABLE
            steady = steady + 1 if playable else 0

        def gravity(each: ReviewedMove) -> tuple[float, float]:
            return max(each.loss, _LEAST_COSTS[Judgement.INACCURACY]), each.cost

        errors = [each for each in own if each.is_flagged]
        lesser = [each for each in own if loser is not None and each.cost and not each.in_opening]
        return max(suspects or errors or lesser, key=gravity, default=None)

    def summary(self, side: Color = Color.BLACK, names: Names = COLORS) -> list[str]:
        """Sentences on the turning point and on any foul, with the chances of `side`."""
        return [self._turning_words(side, names), *filter(None, [self.foul_words])]

    def _turning_words(self, side: Color, names: Names) -> str:
        loser = self.loser
        if (point := self.turning_point) is None:
            if loser is None:
                return "No turning point: neither side made a serious error."
            return f"No turning point: the engine found no better move for {names[loser]}."
        mover = names[point.color]
        if not point.is_flagged:
            better = f"{point.best.move} was a little better"
            return f"{mover} made no clear error. {point} was its weakest move: {better}."
        if point.best.score.win_probability < _DECIDED:
            verdict = f"was {mover}'s worst move, in a position that was already bad"
            return f"{point} {verdict}. {point.advice(names)}"
        lost = loser is not None and self.outcome and self.outcome.winner is loser.opponent
        verdict = f"lost the game for {mover}" if lost else "was the turning point"
        slip = ", and missed a forced win" * (point.judgement is Judgement.MISSED_WIN)
        after, instead = (score_words(s, side, names) for s in (point.after, point.best.score))
        better = f"{point.best.move} was better ({instead}).{point._why(names)}"
        return f"{point} {verdict}{slip} ({after}). {better}"
