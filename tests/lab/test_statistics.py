import math
import random

import pytest

from pyengine.lab.match import Sprt, estimate_elo, to_share


def test_elo_and_its_interval_agree_with_the_normal_approximation():
    elo = estimate_elo([1000, 0, 4000, 0, 5000])
    error = 1.96 * math.sqrt((0.1 * 0.7**2 + 0.4 * 0.2**2 + 0.5 * 0.3**2) / 10_000)
    assert elo.value == pytest.approx(147.19, abs=0.01)
    assert [to_share(elo.low), to_share(elo.high)] == pytest.approx(
        [0.7 - error, 0.7 + error], 1e-3
    )


def test_a_clean_sweep_has_only_a_lower_bound():
    elo = estimate_elo([0, 0, 0, 0, 50])
    assert 400 < elo.low < elo.value == elo.high == math.inf
    assert estimate_elo([0] * 5) is None


@pytest.mark.parametrize(("truth", "verdict"), [(0, "H0"), (60, "H1")])
def test_the_sprt_is_mostly_right(truth, verdict):
    rng, sprt, right = random.Random(1), Sprt(0, 60), 0
    for _ in range(40):
        pairs = [0] * 5
        while not sprt.verdict(pairs):
            pairs[sum(2 * (rng.random() < to_share(truth)) for _ in range(2))] += 1
        right += sprt.verdict(pairs) == verdict
    assert right >= 35
