"""95% intervals for the measurements that are not matches."""

from __future__ import annotations

import math
from collections.abc import Sequence


def median_interval(values: Sequence[float]) -> tuple[float, float]:
    """By the sign test, which needs six values or more. With fewer it is unbounded."""
    bounds, count = [-math.inf, *sorted(values), math.inf], len(values)
    rank = 0
    while sum(math.comb(count, below) for below in range(rank + 1)) <= 0.025 * 2**count:
        rank += 1
    return bounds[rank], bounds[-1 - rank]


def grouped_mean(groups: Sequence[Sequence[float]]) -> tuple[float, float]:
    """The mean of all the values and its margin, where only the groups are independent."""
    count = sum(map(len, groups))
    mean = sum(map(sum, groups)) / count
    return mean, 1.96 * math.hypot(*(sum(group) - mean * len(group) for group in groups)) / count
