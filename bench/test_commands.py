"""What each command costs beside its searches, on a usual input and on one ten times as large."""

import contextlib
import io
import subprocess
import sys

import pytest
from support import clustered_game

import pyengine as pe
from pyengine.cli import main
from pyengine.formats import write_games

SCALES = pytest.mark.parametrize("scale", [1, 10])
SIZES = pytest.mark.parametrize("size", [15, 18, 32])
QUICK = ("--nodes", 1, "--hash", 1)


@pytest.fixture
def timed(benchmark, monkeypatch, tmp_path):
    """Times a command in this process, and returns its output. `before` precedes each round."""
    monkeypatch.chdir(tmp_path)

    def time(*words, typed="", before=None):
        def run():
            monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
            with contextlib.redirect_stdout(io.StringIO()) as out:
                assert main([str(word) for word in words]) == 0
            return out.getvalue()

        return benchmark.pedantic(run, setup=before, rounds=3, warmup_rounds=1)

    return time


def write_collection(count):
    game = pe.Game(clustered_game(0, 30))
    write_games([game] * count, "games.sgf")


def long_game(plies, size=32):
    return " ".join(map(str, clustered_game(0, plies, spread=5, size=size).moves))


@pytest.mark.benchmark(group="start-up")
@pytest.mark.parametrize("line", ["--version", "--help", "play", "analyse --depth 1"])
def test_start_up(benchmark, line):
    command = [sys.executable, "-m", "pyengine", *line.split()]
    options = {"input": b"", "capture_output": True, "check": True}
    assert benchmark.pedantic(subprocess.run, (command,), options, rounds=3).stdout


@pytest.mark.benchmark(group="one game of a collection")
@SCALES
@pytest.mark.parametrize("command", ["analyse", "solve", "review"])
@pytest.mark.parametrize("last", [False, True])
def test_one_game_of_a_collection(timed, command, scale, last):
    write_collection(100 * scale)
    assert timed(command, "games.sgf", *["--index", 100 * scale] * last, *QUICK)


@pytest.mark.benchmark(group="boards")
@SIZES
@pytest.mark.parametrize("command", ["analyse", "solve", "review", "play"])
def test_each_board(timed, command, size):
    assert timed(command, long_game(30, size), "--size", size, *QUICK)


@pytest.mark.benchmark(group="a game, saved as it goes")
@SCALES
def test_play(timed, tmp_path, scale):
    typed = long_game(30 * scale).replace(" ", "\n")
    options = ("--size", 32, "--color", "both", "--save", "game.sgf")
    timed("play", *options, typed=typed, before=lambda: (tmp_path / "game.sgf").unlink(True))
    assert next(pe.read_games("game.sgf")).ply == 30 * scale


@pytest.mark.benchmark(group="ten moves saved into a collection")
@SCALES
def test_play_in_a_collection(timed, scale):
    options = ("games.sgf", "--ply", 0, "--color", "both", "--save", "games.sgf")
    typed = long_game(10, 18).replace(" ", "\n")
    timed("play", *options, typed=typed, before=lambda: write_collection(100 * scale))
    assert sum(1 for _ in pe.read_games("games.sgf")) == 100 * scale + 1


@pytest.mark.benchmark(group="review")
@SCALES
def test_review_of_a_long_game(timed, scale):
    out = timed("review", long_game(30 * scale), "--size", 32, "--out", "notes.sgf", *QUICK)
    assert f"{30 * scale}. " in out


@pytest.mark.benchmark(group="review")
@SCALES
def test_review_of_several_files(timed, scale):
    write_collection(1)
    out = timed("review", *["games.sgf"] * 3 * scale, "--out", "notes.sgf", *QUICK)
    assert out.count("== games.sgf ==") == 3 * scale


@pytest.mark.benchmark(group="convert")
@SCALES
@pytest.mark.parametrize("format", ["sgf", "pos"])
def test_convert(timed, scale, format):
    write_collection(100 * scale)
    assert f"{100 * scale:,} games" in timed("convert", "games.sgf", "out", "--to", format)


@pytest.mark.benchmark(group="export")
@SCALES
def test_export(timed, scale):
    assert main(["selfplay", str(25 * scale), "--nodes=50", "--workers=1", "--out=run"]) == 0
    assert f"{25 * scale} games" in timed("export", "run", "games.sgf")


@pytest.mark.benchmark(group="verify")
def test_verify(timed):
    pe.Engine().solve(pe.Board("h8 a1 i8 a3 j8 r1"), pe.Limit(nodes=9999)).proof.save("a.proof")
    assert "VERIFIED" in timed("verify", "a.proof", "--threads", 1)
