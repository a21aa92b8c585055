import math

import pytest
from intervals import grouped_mean, median_interval


@pytest.mark.parametrize(
    ("count", "ranks"), [(5, (-math.inf, math.inf)), (6, (1, 6)), (24, (7, 18)), (100, (40, 61))]
)
def test_a_medians_interval_has_the_ranks_of_the_sign_test(count, ranks):
    assert median_interval(range(count, 0, -1)) == ranks


@pytest.mark.parametrize("repeats", [1, 9])
def test_values_that_repeat_within_a_group_do_not_narrow_the_margin(repeats):
    groups = [[3] * repeats, [1] * repeats] * 50
    assert grouped_mean(groups) == pytest.approx((2, 0.196))
