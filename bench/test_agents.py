"""What arrays and environments cost."""

import random

import numpy as np
import pytest
from support import require

import pyengine as pe
from pyengine.engine.benchmark import middlegames

STEPS = 1000


@pytest.mark.benchmark(group="1,000 middlegames, with policies")
def test_evaluate_many(benchmark):
    grids = np.resize([board.to_numpy() for board in middlegames()], (1000, 18, 18))
    _, policies = benchmark(pe.evaluate_many, grids)
    assert policies.sum() == pytest.approx(1000)


@pytest.mark.benchmark(group="arrays")
@pytest.mark.parametrize("dtype", ["int8", "int64", "float32"])
def test_from_numpy(benchmark, boards, dtype):
    assert benchmark(pe.Board.from_numpy, boards[0].to_numpy().astype(dtype)) == boards[0]


@pytest.mark.benchmark(group="arrays")
def test_planes(benchmark, boards):
    assert benchmark(boards[0].planes)[:2].sum() == len(boards[0].moves)


@pytest.mark.benchmark(group="arrays")
def test_policy(benchmark, boards):
    assert benchmark(pe.Engine().policy, boards[0]).sum() == pytest.approx(1)


def finished_games(env):
    """Random play by the usual loop, with the observation, its mask and the resets."""
    rng, games = random.Random(0), 0
    env.reset()
    for _ in range(STEPS):
        observation, _, ended, _, _ = env.last()
        if ended:
            games += 1
            env.reset()
            observation = env.last()[0]
        env.step(int(rng.choice(np.flatnonzero(observation["action_mask"]))))
    return games


@pytest.mark.benchmark(group="1,000 PettingZoo steps")
def test_our_environment(benchmark):
    require("pettingzoo")
    from pyengine import envs

    assert benchmark(finished_games, envs.pettingzoo_env()) > 3


@pytest.mark.benchmark(group="1,000 PettingZoo steps")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("kind", ["env", "raw_env"])
def test_connect_four(benchmark, kind):
    module = require("pettingzoo.classic.connect_four.connect_four")
    assert benchmark(finished_games, getattr(module, kind)()) > 3
