"""What a release wrote opens whole. Never rewrite a fixture: add a folder for a new version."""

import json
import pickle
import shutil

import pytest
from support import FIXTURES

import pyengine as pe
from pyengine.lab.selfplay import read_records

EVALUATED = "j10 k11 l10 k9"
V1 = FIXTURES / "v1"
PARAMS = pe.Params(None, False, 1.5, "patterns", {"window": 40})


def check_game(game):
    assert game.board == pe.Board.setup("a1", "b2", size=(9, 7), connect=4, moves="c3 d4")
    assert game.black_name == "First"
    assert game.outcome() == pe.Outcome(pe.Color.WHITE, pe.Termination.RESIGNATION)
    first, other = game.root.children
    assert (first.time, first.time_left, first.comment, str(other.move)) == (2, 59, "Quiet.", "e5")


def test_games_and_parameters():
    check_game(*pe.read_games(V1 / "game.sgf"))
    assert pe.Params.load(V1 / "params.toml") == PARAMS


def test_pickles():
    values = pickle.loads((V1 / "values.pickle").read_bytes())
    check_game(values["game"])
    assert values["board"].moves == [pe.Move(7, 7), pe.Move(8, 8)]
    assert values["board"].rule is pe.Rule.RENJU
    assert (values["move"], values["params"]) == (pe.Move(3, 4), PARAMS)
    assert values["limit"] == pe.Limit(clock=5, increment=1)
    assert [line.score.mate_plies for line in values["result"].lines] == [3, 3]
    assert values["solution"].proof.mainline() == values["solution"].pv


@pytest.mark.parametrize(("name", "value"), [("network", 89), ("patterns", 85)])
def test_weights(name, value):
    assert pe.Engine(1, 1, weights=V1 / f"{name}.weights").evaluate(pe.Board(EVALUATED)) == value


def test_the_formats_that_release_1_1_added(cli):
    stored = FIXTURES / "1.1"
    assert pe.Engine(1, 1, weights=stored / "network.weights").evaluate(pe.Board(EVALUATED)) == 357
    assert pe.verify(stored / "small.proof")[0].board == pe.Board(size=(6, 5), connect=4)
    shutil.copytree(stored / "selfplay", "run")
    cli("selfplay", 50, "--nodes", 50, "--size", 15, "--out", "run")
    games = list(read_records("run"))
    assert (len(games), games[:25]) == (50, list(read_records(stored / "selfplay")))


def test_runs_resume(cli):
    shutil.copytree(V1, "v1")
    board = ("--nodes", 200, "--size", 9)
    players = ("engine:hash=1,level=5", "rule")
    match = json.loads(cli("match", *players, *board, "--games", 4, "--out", "v1/match", "--json"))
    assert (match["resumed"], match["games"]) == (2, 4)
    tuned = cli("tune", "window", *board, "--pairs", 3, "--hash", 1, "--out", "v1/tune")
    assert "3 pairs of games (2 from an earlier run)" in tuned
    cli("selfplay", 50, "--nodes", 50, "--size", 15, "--out", "v1/selfplay")
    games = list(read_records("v1/selfplay"))
    assert (len(games), games[:25]) == (50, list(read_records(V1 / "selfplay")))


def test_the_runs_of_release_1_1_resume(cli):
    shutil.copytree(FIXTURES / "1.1", "old", ignore=shutil.ignore_patterns("*.weights"))
    board = ("--nodes", 200, "--size", 9)
    players = ("engine:hash=1,level=5", "rule")
    match = json.loads(cli("match", *players, *board, "--games", 4, "--out", "old/match", "--json"))
    assert (match["resumed"], match["games"]) == (2, 4)
    tuned = cli("tune", "window", *board, "--pairs", 3, "--hash", 1, "--out", "old/tune")
    assert "3 pairs of games (2 from an earlier run)" in tuned
    rating = pe.rate("rule", games=4, size=9, folder="old/rate")
    assert (rating.elo, rating.results[1]) == (100, (1, 0, 0))
    small = ("--size", "6x5", "--connect", 4, "--hash", 16)
    assert "2,316 nodes" in cli("prove", *small, "--folder", "old/prove", "--out", "again.proof")
    assert pe.verify("again.proof")[0].winner is pe.Color.BLACK
