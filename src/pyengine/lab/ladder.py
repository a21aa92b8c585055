"""The engine's levels as a scale of Elo, and where a player's results put it on that scale."""

from __future__ import annotations

import functools
import json
import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from pyengine.engine import MAX_LEVEL, Limit
from pyengine.lab.statistics import Elo
from pyengine.players import EngineEntrant

FILE = Path(__file__).parents[1] / "data" / "ladder.json"
"""Each level's Elo, as `bench/ladder.py --save` measured it. Level 1 is 0."""
TOP_NODES = 100_000
"""Full strength has no limit of its own: on the ladder it gets this many nodes a move."""

_BEYOND = 1200  # how far past each end of the ladder a rating is looked for
_OFF_THE_LADDER = 300  # further out than this, the nearest level's games say little
_SURPRISE_95 = 1.92  # half the 95% point of chi-squared with one degree of freedom


@functools.cache
def ratings() -> Mapping[int, int]:
    """The Elo of each level, from 1 to 10."""
    return dict(enumerate(json.loads(FILE.read_bytes())["elo"], 1))


def rung(level: int) -> EngineEntrant:
    """The opponent that a level's Elo belongs to."""
    name = f"level {level}" + f", {TOP_NODES} nodes" * (level == MAX_LEVEL)
    return EngineEntrant(name=name, level=level, limit=Limit(nodes=TOP_NODES), hash_mb=16)


class Estimate:
    """The likelihood of every rating, given the games so far."""

    def __init__(self, ladder: Mapping[int, int]) -> None:
        self._ladder = ladder
        self._bottom, self._top = min(ladder.values()), max(ladder.values())
        self._elos = np.arange(self._bottom - _BEYOND, self._top + _BEYOND + 1)
        self._log_likelihood = np.zeros(len(self._elos))

    def add(self, level: int, points: float) -> None:
        logits = (self._elos - self._ladder[level]) * (math.log(10) / 400)
        self._log_likelihood += points * logits - np.logaddexp(0, logits)

    def next_level(self) -> int:
        """The level nearest to the expected rating: an even game tells the most."""
        weights = np.exp(self._log_likelihood - self._log_likelihood.max())
        expected = float(np.average(self._elos, weights=weights))
        return min(self._ladder, key=lambda level: abs(self._ladder[level] - expected))

    def elo(self) -> Elo:
        """The likeliest rating and its 95% likelihood-ratio interval; infinite where it is open."""
        elos = np.concatenate([[-np.inf], self._elos[1:-1], [np.inf]])
        likely = elos[self._log_likelihood >= self._log_likelihood.max() - _SURPRISE_95]
        return Elo(float(elos[self._log_likelihood.argmax()]), float(likely[0]), float(likely[-1]))

    def is_settled(self, margin: float) -> bool:
        """Is the interval within `margin` either way, or clear of the ladder altogether?"""
        _, low, high = self.elo()
        outside = high < self._bottom - _OFF_THE_LADDER or low > self._top + _OFF_THE_LADDER
        return outside or high - low <= 2 * margin
