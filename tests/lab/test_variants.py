"""Caro and blocked points in each kind of run: played as asked, or refused."""

import json
import shlex
import sys
from pathlib import Path

import pytest

import pyengine as pe

QUICK = ("--nodes", 200, "--size", 9, "--workers", 1)
BLOCKED = [pe.Move(2, 2), pe.Move(4, 4)]


def kinds(path):
    return [(game.board.rule, game.board.blocked) for game in pe.read_games(path)]


@pytest.mark.parametrize("swap2", [(), ("--swap2",)])
@pytest.mark.parametrize("rule", ["caro", "caro6"])
def test_a_match(cli, rule, swap2):
    words = ("match", "engine:hash=1", "rule", "--rule", rule, *swap2, *QUICK, "--out", "run")
    cli(*words, "--blocked", "c3 e5", "--games", 2)
    result = json.loads(cli(*words, "--blocked", "E5, C3", "--games", 4, "--json"))
    assert (result["resumed"], [each["faults"] for each in result["players"]]) == (2, [{}, {}])
    assert kinds("run/games.sgf") == [(rule, BLOCKED)] * 4
    assert "blocked was 'c3 e5'" in cli(*words, status=2)


def test_a_brain_is_told_the_game(cli):
    brain = shlex.join([sys.executable, "-m", "pyengine.gomocup.brain"])
    Path("book.sgf").write_text(
        pe.Game(pe.Board.setup("b1 c1 d1 e1", "a1 g1 a9 c9", size=9, rule="caro")).to_sgf()
        + pe.Game(pe.Board.setup("b1 c1 d1 e1", "a1 g1 a9 c9", size=9, blocked="f1")).to_sgf()
    )
    words = ("match", brain, "random", "--openings", "book.sgf", "--games", 4, "--out", "run")
    assert json.loads(cli(*words, "--nodes", 200, "--workers", 1, "--json"))["void"] == 0
    games = [game for game in pe.read_games("run/games.sgf") if game.white_name == "random"]
    assert [str(game.moves[0]) != "f1" for game in games] == [True, True]


def test_openings_keep_their_game_in_sgf_and_a_list_is_refused(cli):
    words = ("openings", 2, "--rule", "caro", "--blocked", "c3 e5", *QUICK)
    assert "cannot hold blocked points" in cli(*words, status=2)
    assert "cannot hold blocked points" in cli(*words, "--out", "book.txt", status=2)
    cli(*words, "--out", "book.sgf")
    match = ("match", "random", "rule", "--openings", "book.sgf", "--games", 4, "--workers", 1)
    assert "--blocked is for generated" in cli(*match, "--blocked", "a1", status=2)
    cli(*match, "--out", "run")
    assert kinds("book.sgf") * 2 == kinds("run/games.sgf") == [("caro", BLOCKED)] * 4


def test_a_rating(cli):
    cli("rate", "rule", "--games", 2, "--rule", "caro", "--blocked", "c3 e5", *QUICK, "--out", "a")
    pe.rate(pe.RandomPlayer, games=2, size=9, rule="caro", blocked=iter(BLOCKED), folder="b")
    assert kinds("a/games.sgf") == kinds("b/games.sgf") == [("caro", BLOCKED)] * 2


def test_tuning(cli):
    words = ("tune", "window", "--pairs", 1, "--hash", 1, *QUICK, "--out", "run")
    cli(*words, "--rule", "caro", "--blocked", "c3 e5")
    assert "rule was 'caro'" in cli(*words, "--blocked", "c3 e5", status=2)
    assert "blocked was 'c3 e5'" in cli(*words, "--rule", "caro", status=2)


@pytest.mark.parametrize("rule", ["caro", "caro6"])
def test_self_play_takes_caro_and_no_blocked_points(cli, rule):
    words = ("selfplay", 1, "--rule", rule, *QUICK, "--out", "run")
    assert "--blocked" in cli(*words, "--blocked", "c3", status=2)
    cli(*words)
    games = list(pe.selfplay_games("run"))
    assert {game.board.rule for game in games} == {rule}
    assert len(games) == 25
    assert all(game.is_game_over() for game in games)


@pytest.mark.parametrize(
    ("points", "cause"),
    [("z9", "off the 3x3 board"), ("a1 a1", "twice"), ("a1a2a3b1b2b3c1c2c3", "every point")],
)
def test_bad_blocked_points(cli, points, cause):
    assert cause in cli("match", "rule", "--size", 3, "--connect", 3, "--blocked", points, status=2)
    assert not Path("runs").exists()
