"""A run is resumed with its own players only, and loses no file."""

import json
import logging
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from support import FIXTURES

import pyengine as pe
from pyengine.lab import run
from pyengine.players import parse_entrant

QUICK = ("--nodes", 100, "--size", 7, "--workers", 1)
RUNS = {
    "match": ("match", "engine:hash=1", "rule", "--games", 2, *QUICK),
    "rate": ("rate", "rule", "--games", 1, *QUICK),
    "tune": ("tune", "window", "--pairs", 1, "--hash", 1, *QUICK),
    "selfplay": ("selfplay", 1, *QUICK),
}
AGENT = """
import functools, os, pathlib
import helper

at_import = pathlib.Path("early" + ".npy").read_text()
UNSEEN = "native.onnx"

@functools.cache
def model():
    return [file.read_text() for file in pathlib.Path("models").iterdir()]

def play(board):
    model()
    with open("calls.json", "a") as log:
        print(os.getpid(), file=log)
    return board.legal_moves[0]
"""
BRAIN = """
import os, sys
with open("pids", "a") as file:
    print(os.getpid(), file=file)
for line in sys.stdin:
    if line.startswith("ABOUT"): print('name="b", version="%s"' % os.environ["BUILD"], flush=True)
    if line.startswith("START"): print("OK", flush=True)
    if line.startswith("DONE"): print("ERROR tired", flush=True)
"""


def contents(folder):
    return {file: file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def refused_after_each_change(cli, words, files):
    """Each file is changed, and then put back."""
    for file in map(Path, files):
        before, original = contents("run"), file.read_bytes()
        file.write_bytes(original + b"\n")
        assert "another player" in cli(*words, "--games", 4, status=2), file
        assert contents("run") == before
        file.write_bytes(original)


def test_an_object_is_rated_afresh_in_a_used_folder(tmp_path):
    asked = []

    def agent(board):
        asked.append(board)
        return board.legal_moves[0] if is_mended else 999

    ratings = []
    for is_mended in (False, True, True):  # noqa: B007 (the agent reads it)
        asked.clear()
        ratings.append(pe.rate(agent, games=3, size=5, connect=4, folder=tmp_path))
        assert len(asked) >= 3
    assert [(rating.games, rating.faults) for rating in ratings] == [(3, 3), (3, 0), (3, 0)]
    assert [rating.folder for rating in ratings] == [tmp_path, tmp_path / "2", tmp_path / "3"]
    assert all(len(list(pe.read_games(each.folder / "games.sgf"))) == 3 for each in ratings)


def test_a_python_player_is_its_code_and_the_files_that_it_reads(cli):
    Path("models").mkdir()
    Path("agent.py").write_text(AGENT)
    parts = ["helper.py", "early.npy", "native.onnx", "models/1.pt"]
    for name in parts:
        Path(name).write_text("# 1")
    words = ("match", "agent:play", "random", *QUICK, "--out", "run", "--json")
    cli(*words, "--games", 2)
    refused_after_each_change(cli, words, ["agent.py", *parts])
    Path("models/2.pt").write_text("# 2")
    assert "another player" in cli(*words, status=2)
    Path("models/2.pt").unlink()
    Path("notes.py").write_text("# not the player's")
    assert json.loads(cli(*words, "--games", 4))["resumed"] == 2


def test_a_named_player_that_has_changed_is_not_given_its_old_rating(cli):
    Path("agent.py").write_text("def play(board): return 999")
    options = {"games": 2, "size": 5, "connect": 4, "folder": "run", "workers": 1}
    assert pe.rate("agent:play", **options).faults == 2
    Path("agent.py").write_text("def play(board): return board.legal_moves[0]")
    with pytest.raises(pe.InvalidValueError, match=r"agent\.py of agent:play has changed"):
        pe.rate("agent:play", **options)


@pytest.mark.skipif(os.name != "posix", reason="needs a shell script")
def test_a_brain_is_its_program_its_files_and_its_about_line(cli, monkeypatch):
    monkeypatch.setenv("BUILD", "1")
    Path("brain.py").write_text(BRAIN)
    Path("start").write_text(f"#!/bin/sh\nexec {shlex.quote(sys.executable)} brain.py\n")
    Path("start").chmod(0o755)
    for name in ("net.bin", "book.bin", "pids"):
        Path(name).write_text("1\n")
    brain = "gomocup:info.book=book.bin,cmd=./start --net=net.bin pids"
    words = ("match", "random", brain, *QUICK, "--out", "run", "--json")
    cli(*words, "--games", 2)
    refused_after_each_change(cli, words, ["start", "brain.py", "net.bin", "book.bin"])
    assert json.loads(cli(*words, "--games", 4))["resumed"] == 2
    monkeypatch.setenv("BUILD", "2")
    assert "the ABOUT line of start has changed" in cli(*words, status=2)


@pytest.mark.parametrize("start", ["brain.py", "-m brain"])
def test_a_python_brain_is_also_its_modules_and_their_files(cli, monkeypatch, start):
    monkeypatch.setenv("BUILD", "1")
    Path("brain.py").write_text("import model" + BRAIN)
    Path("model.py").write_text("WEIGHTS, ITSELF = 'net.npz', './model.py'")
    Path("net.npz").write_text("1")
    brain = f"{shlex.quote(sys.executable)} {start}"
    words = ("match", "random", brain, *QUICK, "--out", "run")
    cli(*words, "--games", 2)
    refused_after_each_change(cli, words, ["brain.py", "model.py", "net.npz"])


def test_a_tuning_run_keeps_its_tunables(cli):
    cli(*RUNS["tune"], "--out", "run")
    found = json.loads(cli("tune", *RUNS["tune"][2:], "--out", "run", "--json"))
    assert list(found["tunables"]) == ["window"]


def test_a_state_that_an_editor_has_saved_loses_nothing(cli):
    shutil.copytree(FIXTURES / "1.1" / "match", "run")
    state = Path("run/state.jsonl")
    lines = state.read_bytes().splitlines()
    words = ("match", "engine:hash=1,level=5", "rule", "--nodes", 200, "--size", 9, "--out", "run")
    state.write_bytes(b"\r".join(lines))
    assert "is not the state" in cli(*words, status=2)
    assert state.read_bytes() == b"\r".join(lines)
    state.write_bytes(b"\xef\xbb\xbf" + b"\r\n".join(lines))
    assert "(2 from an earlier run)" in cli(*words, "--games", 4, "--workers", 1)
    assert "(4 from an earlier run)" in cli(*words, "--games", 4)


@pytest.mark.parametrize("kind", ["match", "tune", "selfplay"])
def test_other_weights_at_the_same_path(cli, kind):
    words = [*RUNS[kind], "--out", "run", "--weights", "w.weights"]
    if kind == "match":
        words[1] += f",weights={words.pop()}"
        words.pop()
    shutil.copy(FIXTURES / "1.1" / "network.weights", "w.weights")
    cli(*words)
    shutil.copy(FIXTURES / "v1" / "network.weights", "w.weights")
    assert "weights was" in cli(*words, status=2)


def test_weights_that_change_during_a_run_are_not_loaded(tmp_path):
    shutil.copy(FIXTURES / "1.1" / "network.weights", tmp_path / "w")
    entrant = parse_entrant(f"engine:hash=1,weights={tmp_path / 'w'}")
    shutil.copy(FIXTURES / "v1" / "network.weights", tmp_path / "w")
    with pytest.raises(pe.PlayerError, match="has changed"):
        entrant.make(0)


@pytest.mark.parametrize("kind", RUNS)
def test_a_run_knows_the_shipped_weights_by_their_content(cli, monkeypatch, kind):
    cli(*RUNS[kind], "--out", "run")
    shutil.copytree(run.SHIPPED, "data", ignore=shutil.ignore_patterns("*.proof"))
    monkeypatch.setattr(run, "SHIPPED", Path("data"))
    cli(*RUNS[kind], "--out", "run")
    shutil.copy(FIXTURES / "v1" / "network.weights", "data")
    assert "pyengine's shipped weights has changed" in cli(*RUNS[kind], "--out", "run", status=2)


def test_an_installation_with_another_network_starts_a_run_of_its_own(cli, monkeypatch):
    def resumed():
        summary = json.loads(cli(*RUNS["match"], "--json"))
        Path(summary["folder"], "summary.json").unlink()  # as if it were killed
        return summary["resumed"]

    assert (resumed(), resumed()) == (0, 2)
    monkeypatch.setattr(run, "SHIPPED", FIXTURES / "v1")
    assert resumed() == 0


def test_an_older_releases_run_says_what_it_does_not_know_and_is_guarded_from_then_on(
    cli, caplog, monkeypatch
):
    shutil.copytree(FIXTURES / "1.1" / "match", "run")
    words = ("match", "engine:hash=1,level=5", "rule", "--nodes", 200, "--size", 9, "--out", "run")
    for games in (4, 6):
        caplog.clear()
        cli(*words, "--games", games, "--workers", 1)
        ((_, level, said),) = caplog.record_tuples
        assert level == logging.WARNING
        assert said.startswith("2 of the results")
    monkeypatch.setattr(run, "SHIPPED", FIXTURES / "v1")
    assert "another player" in cli(*words, status=2)


def test_a_later_release_takes_a_run_up_and_still_knows_the_users_player(cli, caplog, monkeypatch):
    Path("agent.py").write_text("def play(board): return board.legal_moves[0]")
    words = ("match", "agent:play", "random", *QUICK, "--out", "run", "--json")
    cli(*words, "--games", 2)
    monkeypatch.setattr(run, "VERSION", "9.0.0")
    monkeypatch.setattr(run, "SHIPPED", FIXTURES / "v1")
    refused_after_each_change(cli, words, ["agent.py"])
    assert not caplog.text
    assert json.loads(cli(*words, "--games", 4))["resumed"] == 2
    assert "2 of the results in run are from another release" in caplog.text


@pytest.mark.parametrize("openings", [(), ("--openings", "book.txt")])
def test_a_renju_run_keeps_its_size(cli, openings):
    Path("book.txt").write_text("h8i9\n")
    words = ("match", "random", "rule", "--rule", "renju", "--workers", 1, *openings)
    cli(*words, "--games", 2, "--out", "old", "--size", 18)
    cli(*words, "--games", 4, "--out", "old")
    cli(*words, "--games", 2, "--out", "new")
    sizes = [[g.board.width for g in pe.read_games(f"{run}/games.sgf")] for run in ("old", "new")]
    assert sizes == [[18] * 4, [15] * 2]


def test_a_rating_in_renju_is_on_its_own_board(tmp_path):
    pe.rate(lambda board: 999, games=1, rule="renju", folder=tmp_path)
    assert next(pe.read_games(tmp_path / "games.sgf")).board.size == (15, 15)


def test_one_run_at_a_time_uses_a_folder_and_an_empty_one_leaves_nothing(tmp_path):
    def rival(board):
        pe.rate("random", folder=tmp_path / "runs" / "a")

    with pytest.raises(pe.PlayerError, match="another run is using"):
        pe.rate(rival, size=5, connect=4, folder=tmp_path / "runs" / "a")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *((kind, "summary.json") for kind in RUNS),
        ("match", "games.sgf"),
        ("rate", "games.sgf"),
        ("tune", "params.toml"),
        ("tune", "tune.png"),
    ],
)
def test_a_new_run_replaces_no_file(cli, kind, name):
    Path("run").mkdir()
    Path("run", name).write_text("mine")
    assert "is not from this run" in cli(*RUNS[kind], "--out", "run", status=2)
    assert "is a file" in cli(*RUNS[kind], "--out", f"run/{name}", status=2)
    assert contents("run") == {Path("run", name): b"mine"}


def test_an_output_file_is_checked_before_any_work(cli):
    pe.Params().save("mine")
    pe.Game(pe.Board("h8 i9")).save("game")
    before = contents(".")
    openings = ("openings", 10**6, "--params", "mine", "--out")
    assert "no folder" in cli(*openings, "absent/book.txt", status=2)
    assert "not a .psq file" in cli(*openings, "book.psq", status=2)
    assert "reads that file" in cli(*openings, "mine", status=2)
    assert "reads that file" in cli("prove", "game", "--out", "game", status=2)
    assert "not a .sgf file" in cli("prove", "--out", "a.sgf", status=2)
    assert "is a folder" in cli("prove", "--out", ".", status=2)
    small = ("prove", "--size", 6, "--connect", 4)
    assert "keeps its cases" in cli(*small, "--out", "a", "--folder", "a/b", status=2)
    assert contents(".") == before


@pytest.mark.parametrize(
    "command", [("match", "bad:play", "rule"), ("tune", "window", "--scheduler", " ")]
)
def test_how_the_openings_were_read_is_said_before_the_first_game(cli, caplog, command):
    Path("book.txt").write_text("a1b2\n")
    Path("bad.py").write_text("def play(board): return 1 / 0")
    cli(*command, "--openings", "book.txt", *QUICK, status=2)
    assert "book.txt was read as 7x7 freestyle" in caplog.text


def test_openings_are_written_in_the_format_that_the_name_says(cli):
    words = ("openings", 3, *QUICK)
    printed = cli(*words)
    cli(*words, "--out", "book.txt")
    cli(*words, "--out", "book.sgf")
    assert Path("book.txt").read_text() == printed
    assert Path("book.sgf").read_text().startswith("(;")
    boards = [game.board for game in pe.read_games("book.sgf")]
    assert boards == [pe.Board(line, size=7) for line in printed.split()]


def test_a_summary_that_a_reader_holds_does_not_stop_the_run(cli, monkeypatch, caplog):
    def held(path, data):
        raise PermissionError(13, "Access is denied", str(path))

    monkeypatch.setattr(run, "write_atomic", held)
    assert json.loads(cli(*RUNS["match"], "--json"))["games"] == 2
    assert "The summary is out of date" in caplog.text


@pytest.mark.parametrize(
    "damage",
    [{"winner": 7}, {"times": []}, {"moves": "z99"}, {"game": "a"}, {"opening": 3}, {"swap2": 1}],
)
def test_a_damaged_entry_is_named_and_its_game_can_be_played_again(cli, damage):
    shutil.copytree(FIXTURES / "1.1" / "match", "run")
    state = Path("run/state.jsonl")
    header, first, second = state.read_text().splitlines()
    state.write_text(f"{header}\n{json.dumps(json.loads(first) | damage)}\n{second}\n")
    words = ("match", "engine:hash=1,level=5", "rule", "--nodes", 200, "--size", 9, "--games", 2)
    assert "line 2: a damaged entry" in cli(*words, "--out", "run", status=2)
    state.write_text(f"{header}\n{second}\n")
    assert "2 games (1 from an earlier run)" in cli(*words, "--out", "run", "--workers", 1)
