"""What a search found."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass, field

from pyengine.board import Color, Move, Word, as_color

MATE = 30_000
"""A win in n plies has the value `MATE - n`."""
POINTS_PER_LOGIT = 200
"""The points of score for which the odds of a win grow e times."""
_LONGEST_MATE = 2_000


@functools.total_ordering
@dataclass(frozen=True, eq=False)
class Score:
    """How good a position is for `color`. A search gives it for the side to move.

    `value` is in points: 0 is even, and +200 is about a 73% chance to win. A forced win, or mate,
    is near +30,000, and a forced loss near -30,000. Scores compare by `value`, with each other and
    with plain numbers; to compare the two sides' scores, first turn one with `pov`.

    >>> score = Score(200, Color.WHITE)
    >>> round(score.win_probability, 2), score.pov(Color.BLACK).value
    (0.73, -200)
    >>> print(Score.mate(3))
    win in 3
    """

    __module__ = "pyengine"

    value: int
    color: Color = Color.BLACK
    _draw: int | None = field(default=None, repr=False)  # the network's logit, in points

    @staticmethod
    def mate(plies: int, color: Color = Color.BLACK) -> Score:
        """A forced win for `color` in that many plies, or a forced loss if `plies` is negative."""
        return Score((MATE if plies > 0 else -MATE) - plies, color)

    @property
    def mate_plies(self) -> int | None:
        """Both sides' moves to the end of a forced win, or None if no forced result is known.

        3: the side to move wins with its second move. -2: it loses to the opponent's next one.
        The result is certain, but a shorter win may exist.
        """
        if abs(self.value) < MATE - _LONGEST_MATE:
            return None
        return (MATE if self.value > 0 else -MATE) - self.value

    @property
    def win_probability(self) -> float:
        """The chance that `color` wins, from 0 to 1, with a draw counted as half a win."""
        if self.mate_plies is not None:
            return float(self.value > 0)
        return 1 / (1 + math.exp(-self.value / POINTS_PER_LOGIT))

    @property
    def draw_probability(self) -> float | None:
        """The chance of a draw, from 0 to 1. None if the evaluation knows nothing of draws, as the
        pattern tables do not. `color` wins outright with `win_probability` less half of this."""
        if self.mate_plies is not None:
            return 0.0
        if self._draw is None:
            return None
        lesser = min(self.win_probability, 1 - self.win_probability)
        return min(2 * lesser, (1 + math.tanh(self._draw / POINTS_PER_LOGIT / 2)) / 2)

    def pov(self, color: Color) -> Score:
        """The score from the point of view of `color`: +50 for Black is -50 for White."""
        return self if as_color("color", color) == self.color else -self

    def __neg__(self) -> Score:
        return Score(-self.value, self.color.opponent, self._draw)

    def __int__(self) -> int:
        return self.value

    def __hash__(self) -> int:
        return hash(self.value)

    def __eq__(self, other: object) -> bool:
        return self.value == (other.value if isinstance(other, Score) else other)

    def __lt__(self, other: Score | float) -> bool:
        return self.value < (other.value if isinstance(other, Score) else other)

    def __str__(self) -> str:
        if (plies := self.mate_plies) is None:
            return f"{self.value:+d}"
        return f"{'win' if plies > 0 else 'loss'} in {abs(plies)}"


class StoppedBy(Word):
    """What ended a search."""

    __module__ = "pyengine"

    DEPTH = "depth"
    TIME = "time"
    NODES = "nodes"
    STOP = "stop"
    MATE = "mate"
    """A win or a loss was found, and searching on found nothing better."""
    FORCED = "forced"
    """There was only one move to play."""
    EXHAUSTED = "exhausted"
    """Every line was followed to the end of the game, or to the greatest depth."""
    MEMORY = "memory"
    """A proof outgrew the room that `hash_mb` gives it."""
    PROOF = "proof"
    """There was no search: the move is from a proof in the engine's book, so the game is won."""


@dataclass(frozen=True)
class Line:
    """One line of a MultiPV search: a move, its score, and its principal variation (PV).

    `pv` is the play that the search expects, and starts with `move`. `score` is for the side that
    makes the move, and is exact at its depth, not an alpha-beta bound.
    """

    __module__ = "pyengine"

    move: Move
    score: Score
    pv: list[Move]


@dataclass(frozen=True)
class Result:
    """What a search found. A player of your own need give only the move: `Result(move)`."""

    __module__ = "pyengine"

    move: Move
    """The best move, or the one that a lower level chose."""
    score: Score = field(default=Score(0))
    """For the side to move."""
    pv: list[Move] = field(default_factory=list)
    """The principal variation: `move`, and then the play that the search expects."""
    depth: int = 0
    """The depth reached, in plies. Forcing lines are searched further, and dull ones less far."""
    nodes: int = 0
    """The positions visited: one for each move that the search tried."""
    time: float = 0.0
    """The seconds taken."""
    stopped_by: StoppedBy | None = None
    """What ended the search. None while it goes on, or if the player does not say."""
    lines: list[Line] = field(default_factory=list)
    """The `multipv` best moves, each with its score and PV, best first."""
    evaluations: int = 0
    """How many of the nodes needed a static evaluation."""

    def __post_init__(self) -> None:
        if not self.pv:
            object.__setattr__(self, "pv", [self.move])
        if not self.lines:
            object.__setattr__(self, "lines", [Line(self.move, self.score, self.pv)])

    @property
    def nodes_per_second(self) -> float:
        return self.nodes / self.time if self.time > 0 else 0.0
