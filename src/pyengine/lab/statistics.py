"""Elo, its interval and the sequential test, all over pairs of games.

The two games from one opening are not independent, so the unit is the pair, which scores 0, 1/2,
1, 3/2 or 2 points. `pairs` counts how often each happened. The interval and the test both rest on
the likelihood of those counts, so they stay sound where the variance seen is zero.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pyengine._util.checks import require_finite
from pyengine.errors import InvalidValueError

_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
SURPRISE_95 = 3.841459 / 2  # half the 95% point of chi-squared with one degree of freedom
_HALVINGS = 32
_LARGEST_BOUND = 1000


class Elo(NamedTuple):
    """A difference in rating, and its 95% interval. It is infinite if one side won everything."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        value, low, high = (f"{round(x, 0) + 0.0:+.0f}" for x in self)
        return f"{value} [{low}, {high}]"


def finite(elo: float) -> float | None:
    """For JSON, which has no infinity."""
    return elo if math.isfinite(elo) else None


def to_elo(share: float) -> float:
    """The difference in rating at which one expects this share of the points."""
    if not 0 < share < 1:
        return math.inf if share >= 1 else -math.inf
    return 400 * math.log10(share / (1 - share))


def to_share(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def estimate_elo(pairs: Sequence[int]) -> Elo | None:
    """The estimate and its likelihood-ratio interval; None before the first pair."""
    if not sum(pairs):
        return None
    mean = sum(n * share for n, share in zip(pairs, _SHARES, strict=True)) / sum(pairs)

    def bound(extreme: float) -> float:
        if mean == extreme:
            return extreme
        return _edge(lambda share: _surprise(pairs, share) < SURPRISE_95, mean, extreme)

    return Elo(to_elo(mean), to_elo(bound(0.0)), to_elo(bound(1.0)))


@dataclass(frozen=True)
class Sprt:
    """A sequential test of "the gain is `elo0`" (H0) against "it is `elo1`" (H1).

    `alpha` is the chance of accepting H1 when H0 holds, and `beta` the reverse.
    """

    elo0: float = 0.0
    elo1: float = 10.0
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        for name in ("elo0", "elo1"):
            if abs(require_finite(name, getattr(self, name))) > _LARGEST_BOUND:
                raise InvalidValueError(f"the SPRT's {name} must be within {_LARGEST_BOUND} of 0")
        if self.elo0 >= self.elo1:
            raise InvalidValueError("the SPRT's elo0 must be below its elo1")
        for name in ("alpha", "beta"):
            if not 0 < require_finite(name, getattr(self, name)) < 0.5:
                raise InvalidValueError(f"the SPRT's {name} must be between 0 and 0.5")

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which H0 and H1 are accepted."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, pairs: Sequence[int]) -> float:
        """The log-likelihood ratio of H1 to H0."""
        return _surprise(pairs, to_share(self.elo0)) - _surprise(pairs, to_share(self.elo1))

    def verdict(self, pairs: Sequence[int]) -> Literal["H0", "H1"] | None:
        """The hypothesis accepted, or None while it takes more games."""
        llr, (low, high) = self.llr(pairs), self.bounds
        return "H0" if llr <= low else "H1" if llr >= high else None

    def to_json(self, pairs: Sequence[int]) -> dict[str, Any]:
        test = {"llr": self.llr(pairs), "bounds": self.bounds, "verdict": self.verdict(pairs)}
        return vars(self) | test

    def describe(self, pairs: Sequence[int]) -> str:
        state = f"{verdict} accepted" if (verdict := self.verdict(pairs)) else "undecided"
        figures = "LLR {:.2f} [{:.2f}, {:.2f}]".format(self.llr(pairs), *self.bounds)
        return f"SPRT of {self.elo0:g} against {self.elo1:g} Elo: {state}, {figures}"


def _surprise(pairs: Sequence[int], share: float) -> float:
    """How much log-likelihood is lost by holding the expected share of the points to `share`.

    The likeliest distribution with that mean divides each frequency by `1 + tilt * gap`, where
    `tilt` is the Lagrange multiplier: the one that makes the returned sum greatest.
    """
    gaps = [(n, each - share) for n, each in zip(pairs, _SHARES, strict=True) if n]

    def rising(tilt: float) -> bool:
        return sum(n * gap / (1 + tilt * gap) for n, gap in gaps) > 0

    tilt = _edge(rising, -1 / (1 - share), 1 / share)
    return sum(n * math.log1p(tilt * gap) for n, gap in gaps)


def _edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where `holds` turns false between the two points. Neither of them is tried."""
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return (inside + outside) / 2
