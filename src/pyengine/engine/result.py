"""What a search found."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from pyengine.board import Color, Word, as_color

if TYPE_CHECKING:
    from pyengine.board import Board, Move
    from pyengine.engine.limit import Limit

MATE = 30_000
"""A win in n plies has the value `MATE - n`."""
_LONGEST_MATE = 2_000
_POINTS_PER_LOGIT = 200


@functools.total_ordering
@dataclass(frozen=True, eq=False)
class Score:
    """How good a position is for `color`. Scores compare by `value`, also with plain numbers."""

    value: int
    color: Color = Color.BLACK

    @staticmethod
    def mate(plies: int, color: Color = Color.BLACK) -> Score:
        """A win for `color` in that many plies, or a loss if they are negative."""
        return Score((MATE if plies > 0 else -MATE) - plies, color)

    @property
    def mate_plies(self) -> int | None:
        """3: wins with its second move. -2: loses to the next move. None: no mate was found."""
        if abs(self.value) < MATE - _LONGEST_MATE:
            return None
        return (MATE if self.value > 0 else -MATE) - self.value

    @property
    def win_probability(self) -> float:
        """The share of the points that `color` can expect; a draw is half a point."""
        if self.mate_plies is not None:
            return float(self.value > 0)
        return 1 / (1 + math.exp(-self.value / _POINTS_PER_LOGIT))

    def pov(self, color: Color) -> Score:
        """The same score from one side's point of view."""
        return self if as_color("color", color) == self.color else -self

    def __neg__(self) -> Score:
        return Score(-self.value, self.color.opponent)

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


@dataclass(frozen=True)
class Line:
    """One move, its exact score, and the play expected after it. `pv` starts with `move`."""

    move: Move
    score: Score
    pv: list[Move]


@dataclass(frozen=True)
class Result:
    """The best move, and what stands behind it. `score` is for the side to move."""

    move: Move
    score: Score = field(default=Score(0))
    pv: list[Move] = field(default_factory=list)
    depth: int = 0
    nodes: int = 0
    """Moves made on the board during the search."""
    time: float = 0.0
    stopped_by: StoppedBy | None = None
    """None while the search goes on, or if the player does not say."""
    lines: list[Line] = field(default_factory=list)
    """Best first."""
    evaluations: int = 0
    """How many of the nodes were also evaluated."""

    def __post_init__(self) -> None:
        if not self.pv:
            object.__setattr__(self, "pv", [self.move])
        if not self.lines:
            object.__setattr__(self, "lines", [Line(self.move, self.score, self.pv)])

    @property
    def nodes_per_second(self) -> float:
        return self.nodes / self.time if self.time > 0 else 0.0


@runtime_checkable
class Player(Protocol):
    """Anything that can choose a move. It must leave the board as it was."""

    def play(self, board: Board, limit: Limit) -> Result: ...
