"""The environments pass their libraries' own checks, and the bot plays OpenSpiel's games."""

import copy
import multiprocessing
import pickle
import re

import numpy as np
import pytest
from support import FIXTURES, ROOT, require

import pyengine as pe
from pyengine import classic, envs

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


@pytest.mark.parametrize("options", [{}, {"illegal": "lose"}, {"vectorization_mode": "async"}])
def test_an_illegal_action_loses_in_a_vector_of_environments(options):
    many = gymnasium.make_vec(envs.GYM_ID, 2, size=9, level=1, **options)
    many.reset(seed=0)
    many.step(np.array([0, 0]))
    _, rewards, ended, _, info = many.step(np.array([0, 80]))
    assert (rewards.tolist(), ended.tolist()) == ([-1, 0], [True, False])
    assert info["action_mask"].shape == (2, 81)
    with pytest.raises(TypeError, match="whole number"):
        many.step(np.array([1, 2.5]))
    many.close()


def test_the_choice_of_what_an_illegal_action_does_is_obeyed():
    one = envs.GymEnv(board="a1 a2", illegal="lose")
    many = gymnasium.make_vec(envs.GYM_ID, 2, board="a1 a2", illegal="raise")
    one.reset(), many.reset()
    assert one.step(0)[1:3] == (-1, True)
    with pytest.raises(pe.IllegalMoveError, match="occupied"):
        many.step([0, 0])


def test_the_masks_and_the_board_are_there_through_make():
    env = gymnasium.make(envs.GYM_ID, rule="renju")
    with pytest.raises(pe.GameOverError, match="reset"):
        env.step(0)
    env.reset(seed=1)
    env.step(env.action_space.sample(env.action_masks()))
    assert (env.board.size, env.action_masks().sum()) == ((15, 15), 223)
    # As Stable-Baselines3 sends it from a worker.
    assert pickle.loads(pickle.dumps(env.get_wrapper_attr("action_masks")))().sum() == 223


@pytest.mark.parametrize("with_mask", [True, False])
@pytest.mark.parametrize("mode", [None, "sync", "async", "by hand"])
def test_a_vector_samples_each_environments_own_legal_moves(mode, with_mask):
    game = {"size": 6, "level": 1, "color": "random", "illegal": "raise"}
    if mode == "by hand":
        many = gymnasium.vector.SyncVectorEnv([lambda: envs.GymEnv(**game)] * 3)
    else:
        wrappers = [gymnasium.wrappers.FlattenObservation]
        many = gymnasium.make_vec(envs.GYM_ID, 3, mode, wrappers=wrappers, **game)
    _, info = many.reset(seed=0)
    many.action_space.seed(0)
    games = 0
    for _ in range(60):
        actions = many.action_space.sample(info["action_mask"] if with_mask else None)
        assert actions in many.action_space
        *_, ended, _, info = many.step(actions)
        games += ended.sum()
    assert pickle.loads(pickle.dumps(many.action_space)) == many.action_space
    many.close()
    assert games >= 9


def pickled(env):
    return pickle.loads(pickle.dumps(env))


def play_on(env):
    while not env.board.is_game_over():
        env.step(env.board.index(env.board.legal_moves[len(env.board.moves) % 3 - 1]))
    return env.board.moves


@pytest.mark.parametrize("clone", [copy.deepcopy, pickled])
@pytest.mark.parametrize(
    "make",
    [
        lambda: gymnasium.make(envs.GYM_ID, size=9, level=2),
        lambda: envs.GymEnv(9, 10, limit=pe.Limit(nodes=500), color="white"),
        lambda: envs.GymEnv(9, opponent=pe.RandomPlayer),
        lambda: envs.pettingzoo_env(9),
    ],
)
def test_a_copy_in_mid_game_plays_on_alike_and_apart(make, clone):
    env = make()
    env.reset(seed=5)
    env.step(env.board.index(env.board.legal_moves[30]))
    twin, before = clone(env), env.board.moves
    ending = play_on(twin)
    assert env.board.moves == before
    assert play_on(env) == ending


def test_a_copy_makes_an_opponent_that_cannot_be_pickled_again():
    env = envs.GymEnv(9, opponent=pe.Engine, limit=pe.Limit(nodes=200))
    env.reset(seed=1)
    env.step(40)
    twin = pickled(env)
    assert play_on(twin)[:2] == env.board.moves
    assert twin.board.outcome().winner is pe.Color.WHITE


def test_environments_pickled_by_release_1_1_play_on():
    fresh, zoo = pickle.loads((FIXTURES / "1.1" / "envs.pkl").read_bytes())
    fresh.reset(seed=1)
    for env, stones in ((fresh, 0), (zoo, 1)):
        assert len(env.board.moves) == stones
        play_on(env)
        env.reset()
        assert env.board == pe.Board(size=9)


@pytest.mark.parametrize("make", [envs.pettingzoo_env, envs.GymEnv])
def test_games_start_from_a_given_position(make):
    start = pe.Board.setup("a1 b1 c1 d1", "a3 b3 c3 i9", size=9)
    env = make(board=start)
    env.reset(options={"board": "e5 e6"})
    assert env.board == pe.Board("e5 e6", 9)
    env.reset()
    env.step(4)
    assert (env.board.outcome().winner, start.moves) == (pe.Color.BLACK, [])
    for options, error, message in [
        ({"bord": "e5"}, pe.InvalidValueError, "'board'.*not 'bord'"),
        ({"board": pe.Board()}, pe.InvalidValueError, "18x18.*9x9"),
        ({"board": pe.Board(size=9, rule="renju")}, pe.InvalidValueError, "renju.*freestyle"),
        ({"board": env.board}, pe.GameOverError, "finished"),
    ]:
        with pytest.raises(error, match=message):
            env.reset(options=options)
        assert len(env.board.moves) == 1
    with pytest.raises(pe.InvalidValueError, match=r"9x9.*15x15"):
        make(15, board=start)
    assert make(rule="renju", board=pe.Board(size=9, rule="renju")).board.size == (9, 9)


@pytest.mark.parametrize("make", [envs.pettingzoo_env, envs.GymEnv])
def test_caro_and_blocked_points(make):
    start = pe.Board.setup("b1 c1 d1 e1", "a1 g1 a9 c9", size=9, rule="caro", blocked="e5")
    env = make(board=start)
    env.reset(seed=1)
    with pytest.raises(pe.IllegalMoveError, match="e5 is blocked"):
        env.step(40)
    env.step(5)
    assert not env.board.is_game_over()
    env.reset(options={"board": "a1 a2"})
    assert env.board == pe.Board.setup(size=9, rule="caro", blocked="e5", moves="a1 a2")
    assert pickled(env).board == env.board


def test_an_opponents_illegal_move_is_not_taken_for_the_agents():
    env = envs.GymEnv(9, opponent=lambda board: "a1")
    env.reset()
    with pytest.raises(pe.PlayerError, match=r"opponent.*a1 is occupied"):
        env.step(0)
    assert not env.board.moves


def test_the_side_to_move_in_a_start_position_moves_first():
    assert envs.pettingzoo_env(board="j10").agent_selection == "player_1"
    env = envs.GymEnv(level=1, board="a1 a9 b1 c9 c1 e9 d1")
    env.reset(options={"level": 10})
    assert str(env.board.peek()) == "e1"
    env.reset(options={"color": pe.Color.WHITE})
    assert (env.color, len(env.board.moves)) == (pe.Color.WHITE, 7)
    with pytest.raises(pe.GameOverError, match="e1, ends the game"):
        env.reset(options={"board": "a1 a9 b1 c9 c1 e9 d1 g9", "color": "white", "level": 10})


def in_forks(work, count=4):
    if "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("this system cannot fork")
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    for _ in range(count):
        worker = context.Process(target=lambda: results.put(str(work())))
        worker.start()
        worker.join()
        assert worker.exitcode == 0
    return {results.get() for _ in range(count)}


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("seed", [None, 1])
@pytest.mark.parametrize("opponent", [None, pe.RandomPlayer])
def test_forked_workers_repeat_each_other_only_with_a_seed(opponent, seed):
    env = envs.GymEnv(level=1, opponent=opponent, color="white")
    env.reset(seed=seed)
    games = in_forks(lambda: (play_on(env), env.reset()[0].sum(), play_on(env)))
    assert (len(games) > 1) == (seed is None)


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("seed", [None, 1])
@pytest.mark.parametrize("kind", [classic.RulePlayer, classic.MinimaxPlayer])
def test_so_do_the_classic_players(kind, seed):
    player, board = kind(1, seed=seed), pe.Board(size=4, connect=4)
    moves = in_forks(lambda: [player.play(board).move for _ in range(12)])
    assert (len(moves) > 1) == (seed is None)


@pytest.mark.parametrize("make", [envs.pettingzoo_env, envs.GymEnv])
def test_a_frame_is_the_boards_picture(make):
    require("PIL")
    env = make((7, 6), connect=4, render_mode="rgb_array")
    env.reset(seed=1)
    before = env.render()
    env.step(8)
    assert (before.dtype, before.shape) == (np.uint8, env.render().shape)
    assert (env.render() != before).any()
    assert (env.render() == np.asarray(env.board.image())).all()


@pytest.mark.parametrize("name", ["gomoku", "gomoku(size=9,connect=4)", "mnk(m=9,n=6,k=4)"])
@pytest.mark.parametrize("seat", [0, 1])
def test_the_bot_beats_open_spiels_random_bot(name, seat):
    pyspiel = require("pyspiel")
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(1 - seat, 7)]
    bots.insert(seat, envs.OpenSpielBot(game, pe.Engine(seed=1), pe.Limit(nodes=500)))
    assert pyspiel.evaluate_bots(game.new_initial_state(), bots, 0)[seat] == 1


@pytest.mark.parametrize(
    ("set_up", "played", "block"), [((4, 0, 1), (), 7), ((4,), (0, 1), 7), ((4, 0), (8, 2), 1)]
)
def test_the_bot_sees_stones_that_are_not_in_the_history(set_up, played, block):
    game = require("pyspiel").load_game("tic_tac_toe")
    state = game.new_initial_state()
    for action in set_up:
        state.apply_action(action)
    state = game.new_initial_state(state.to_dict())
    for action in played:
        state.apply_action(action)
    assert envs.OpenSpielBot(game, pe.Engine(), pe.Limit(nodes=300)).step(state) == block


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
