"""Python players by name, and their rating."""

import json
import math
import random
import sys

import pytest

import pyengine as pe
from pyengine import classic
from pyengine.cli import main
from pyengine.lab.match import to_share
from pyengine.lab.rating import Estimate, ladder
from pyengine.players import parse_entrant

LIMIT = pe.Limit(nodes=7)
SMALL = ["--size", "5", "--connect", "4", "--workers", "1"]
AGENTS = """
import numpy as np
import pyengine as pe

def text(board): return "a1"
def index(board, unused=None): return np.int64(0)
def limited(board, limit): return pe.Move(limit.nodes - 7, 0)
def factory(seed): return lambda board: seed - 5
def untidy(board):
    board.push("a1")
    return board.peek()
class Class:
    def play(self, board, limit): return pe.Result(pe.Move(0, 0))
instance = Class()

def pair(board): return (0, 0)
def silent(board): pass
number = 3

games = 0
class Tires:
    def __init__(self):
        global games
        games += 1
    def play(self, board):
        return board.legal_moves[0] if games < 3 else 1 / 0
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "my_agents.py").write_text(AGENTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield tmp_path
    sys.modules.pop("my_agents", None)


def first_move(text):
    board = pe.Board()
    with parse_entrant(text).seated(0, 5) as player:
        move = player.play(board, LIMIT).move
    assert not board.moves
    return str(move)


def test_every_form_of_player(folder):
    for name in ("text", "index", "limited", "factory", "untidy", "Class", "instance.play"):
        assert first_move(f"my_agents:{name}") == first_move(f"./my_agents.py:{name}") == "a1"
    entrant = parse_entrant("my_agents:text,name=Mine,nodes=7")
    assert (entrant.name, entrant.limit) == ("Mine", LIMIT)
    assert first_move("random") == first_move("random")
    assert parse_entrant(f"{sys.executable} brain.py --at=a:b").kind == "gomocup"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("my_agents:pair", r"answered \(0, 0\).*Move\(x=column"),
        ("my_agents:silent", "answered None"),
        ("my_agents:number", "is 3, not a player"),
        ("my_agents:other", "has no other"),
        ("absent:play", "no module absent"),
        ("absent.py:play", "no file"),
        ("needy:play", r"importing needy raised ModuleNotFoundError.*absent.*needy.py, line 1"),
    ],
)
def test_a_faulty_player_is_named(folder, text, message):
    (folder / "needy.py").write_text("import absent")
    with pytest.raises(pe.PlayerError, match=message):
        first_move(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("engine:level=high", "level must be a whole number, not 'high'"),
        ("engine:nodes=1.5", "nodes must be a whole number"),
        ("engine:time=none", "the limit is empty"),
        ("engine:threads=0", "threads must be from 1"),
        ("engine:window=wide", "window must be a whole number"),
        ("engine:selective=1", "selective must be True or False"),
        ("engine:book=mine.proof", "book must be true or false"),
        ("engine:level=2,level=3", "given twice"),
        ("engine:level", "key=value"),
        ("minimax:evaluation=COMPILED", "open_lines, line_counts or runs"),
        ("rule:hash=1", "rule has no option 'hash'"),
        ("gomocup:grace=long,cmd=brain", "grace must be a number"),
        ("gomocup:grace=1", "needs cmd="),
    ],
)
def test_a_bad_option_is_named(text, message):
    with pytest.raises(pe.InvalidValueError, match=message):
        parse_entrant(text)


def test_options_are_read_as_they_are_typed():
    engine = parse_entrant(
        "engine: crop_margin = None, selective=FALSE,defence=2,window=9,name=007"
    )
    assert (engine.name, engine.params) == ("007", pe.Params(None, False, 2, tuning={"window": 9}))
    assert parse_entrant("minimax:evaluation=Runs").make(0).evaluation is classic.runs
    brain = parse_entrant("gomocup:info.Mode=TRUE,cmd=brain --sizes=1,2")
    assert brain.options == {"command": "brain --sizes=1,2", "info": {"Mode": "TRUE"}}


@pytest.mark.parametrize("command", ["match my_agents:Tires random", "rate my_agents:Tires"])
def test_a_player_that_raises_loses_no_finished_game(folder, capsys, command):
    command = [*command.split(), *SMALL, "--games", "4", "--out", "run", "--json"]
    assert main(command) == 2
    error = capsys.readouterr().err
    assert "my_agents:Tires raised ZeroDivisionError" in error
    assert "my_agents.py, line" in error
    assert len(list(pe.read_games(folder / "run" / "games.sgf"))) == 2
    assert main(command) == 0  # a new worker lasts for the other two
    assert json.loads(capsys.readouterr().out)["games"] == 4
    assert len(list(pe.read_games(folder / "run" / "games.sgf"))) == 4


def test_the_interval_holds_the_true_rating_and_takes_few_games():
    rng, elos, inside, games = random.Random(1), ladder(), 0, 0
    for _ in range(40):
        truth, estimate = rng.uniform(elos[1], elos[10]), Estimate()
        while not estimate.is_settled(100):
            level = estimate.next_level()
            estimate.add(elos[level], rng.random() < to_share(truth - elos[level]))
            games += 1
        inside += estimate.elo().low <= truth <= estimate.elo().high
    assert inside >= 35
    assert games < 40 * 62  # even games against a known equal would take 47


def test_a_player_off_the_ladder_gets_a_bound(tmp_path):
    rating = pe.rate(lambda board: 999, size=5, connect=4, folder=tmp_path)
    assert (rating.low, rating.level, rating.faults) == (-math.inf, 1, rating.games)
    assert rating.high < 0
    assert rating.games < 20
    assert "below -" in str(rating)
    assert rating.to_json()["low"] is None
