"""The environments pass their libraries' own checks, and the bot plays OpenSpiel's games."""

import pickle
import re

import numpy as np
import pytest
from support import ROOT, require

import pyengine as pe
from pyengine import envs

gymnasium = require("gymnasium")
require("pettingzoo")


# A finished game has no legal move. The other warnings come from loading PettingZoo's own games.
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("game", [{}, {"size": (4, 3), "connect": 3}, {"size": 9, "rule": "renju"}])
def test_pettingzoos_checks(game):
    checks = require("pettingzoo.test")
    checks.api_test(envs.pettingzoo_env(**game))
    checks.seed_test(lambda: envs.pettingzoo_env(**game), 30)
    checks.render_test(lambda render_mode: envs.pettingzoo_env(**game, render_mode=render_mode))


def test_each_agent_sees_its_own_stones_and_gets_its_reward():
    env = envs.pettingzoo_env(3, 3)
    for action in (0, 3, 1, 4, 8):
        env.step(action)
    black, white = env.observe("player_0"), env.observe("player_1")
    assert np.flatnonzero(black["observation"][0]).tolist() == [0, 1, 8]
    assert np.flatnonzero(white["observation"][0]).tolist() == [3, 4]
    assert np.flatnonzero(white["action_mask"]).tolist() == [2, 5, 6, 7]
    assert not black["action_mask"].any()
    env.step(np.int64(5))
    rewards = {}
    for agent in env.agent_iter():
        rewards[agent] = env.last()[1]
        env.step(None)
    assert rewards == {"player_0": -1, "player_1": 1}


@pytest.mark.parametrize("make", [envs.pettingzoo_env, envs.GymEnv])
@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (0, pe.IllegalMoveError, "action 0 .*a1 is occupied"),
        (-1, pe.IllegalMoveError, "0 to 80"),
        (81, pe.IllegalMoveError, "0 to 80"),
        (1.0, TypeError, "whole number"),
        (None, TypeError, "whole number"),
        (np.array(1.5), TypeError, "whole number"),
        (np.array([1, 2]), TypeError, r"shape \(2,\)"),
    ],
)
def test_a_bad_action_is_refused_and_changes_nothing(make, action, error, message):
    env = make(9)
    env.reset(seed=1)
    env.step(0)
    moves = env.board.moves
    with pytest.raises(error, match=message):
        env.step(action)
    assert env.board.moves == moves


@pytest.mark.parametrize("options", [{}, {"size": 15, "rule": "renju", "color": "random"}])
def test_gymnasiums_check(options):
    env = gymnasium.make(envs.GYM_ID, **options).unwrapped
    require("gymnasium.utils.env_checker").check_env(env)


def episode(env, seed, choose):
    env.reset(seed=seed)
    env.action_space.seed(seed)
    done = False
    while not done:
        planes, reward, done, _, _ = env.step(choose())
    assert (planes[0] == (env.board.to_numpy() == env.color)).all()
    return reward, env.board.moves


@pytest.mark.parametrize("color", ["black", "white"])
def test_the_better_player_wins_and_a_seed_repeats_a_game(color):
    env = envs.GymEnv(level=4, color=color)
    first, again, other = (episode(env, seed, env.action_space.sample) for seed in (1, 1, 2))
    assert first == again != other
    assert first[0] == -1
    with pytest.raises(pe.GameOverError, match="reset"):
        env.step(0)
    env = pickle.loads(pickle.dumps(envs.GymEnv(color=color, opponent=pe.RandomPlayer)))
    assert episode(env, 1, lambda: pe.Engine().policy(env.board).argmax())[0] == 1


def test_an_illegal_action_can_lose_instead_in_a_vector_of_environments():
    many = gymnasium.make_vec(envs.GYM_ID, 2, size=9, level=1, illegal="lose")
    many.reset(seed=0)
    many.step(np.array([0, 0]))
    _, rewards, ended, _, info = many.step(np.array([0, 80]))
    assert (rewards.tolist(), ended.tolist()) == ([-1, 0], [True, False])
    assert info["action_mask"].shape == (2, 81)


def test_a_picture_has_each_stone_in_its_place():
    env = envs.pettingzoo_env((5, 4), 4, render_mode="rgb_array")
    for action in (1, 8, 15):
        env.step(action)
    brightness = env.render()[18::25, 18::25].mean(axis=2)
    assert ((brightness < 50) * 1 - (brightness > 240) == env.board.to_numpy()).all()


@pytest.mark.parametrize("name", ["gomoku", "gomoku(size=9,connect=4)", "mnk(m=9,n=6,k=4)"])
@pytest.mark.parametrize("seat", [0, 1])
def test_the_bot_beats_open_spiels_random_bot(name, seat):
    pyspiel = require("pyspiel")
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(1 - seat, 7)]
    bots.insert(seat, envs.OpenSpielBot(game, pe.Engine(seed=1), pe.Limit(nodes=500)))
    assert pyspiel.evaluate_bots(game.new_initial_state(), bots, 0)[seat] == 1


def test_the_bot_refuses_another_game():
    pyspiel = require("pyspiel")
    for name in ("gomoku(wrap=true)", "connect_four"):
        with pytest.raises(pe.InvalidValueError, match="cannot play"):
            envs.OpenSpielBot(pyspiel.load_game(name), pe.Engine(), pe.Limit(nodes=1))


def test_the_manuals_examples(capsys):
    require("pyspiel")
    page = (ROOT / "docs" / "agents.md").read_text(encoding="utf-8")
    names = {"pe": pe}
    for example in re.findall(r"```py\n(.*?)```", page.partition("## Your own")[0], re.DOTALL):
        exec(example, names)
    assert capsys.readouterr().out == "[1.0, -1.0]\n"
