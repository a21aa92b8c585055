import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import FIXTURES, PATIENCE, QUIET, run_python

import pyengine as pe
from pyengine.cli import COMMANDS, find_command

THREE = "h8 a1 i8 a3 j8 r1"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_explains_itself_and_each_option(cli, command):
    described, text = find_command(command), cli(command, "--help")
    first_words = " ".join(described.help.split()[:3])
    assert re.search(rf"{command} +{re.escape(first_words)}", cli("--help"))
    rows = re.split(r"\n  (?=\S)", re.sub(r"\n\n\w+:", "", text))
    for parameter in described.params:
        name = parameter.metavar or parameter.opts[0]
        (row,) = (row for row in rows if re.match(rf"{re.escape(name)}[/\s]", row))
        assert re.search(r"\w.*\.(\s+\[default:\s.*\])?$", row.strip(), re.DOTALL), name


@pytest.mark.parametrize(
    ("line", "unused"),
    [
        ("analyse h8 --depth 1", ["review"]),
        ("play --size 5 --color none --depth 1", []),
    ],
)
def test_a_command_loads_only_what_it_needs(line, unused):
    loaded = run_python(f"""
        import sys
        from pyengine.cli import main
        main({line.split()})
        print(*sys.modules)
    """).split()
    unneeded = {"numpy", "pydantic", "rich", "prompt_toolkit", "asyncio"}
    unneeded |= {f"pyengine.{name}" for name in ("lab", "formats", "players", *unused)}
    assert unneeded.isdisjoint(loaded)


def test_analyse_prints_a_line_for_each_depth(cli):
    _, *rows, verdict = cli("analyse", *QUIET.split(), "--depth", 5).splitlines()
    assert [int(row.split()[0]) for row in rows] == [1, 2, 3, 4, 5]
    assert verdict.startswith(f"Best move: {rows[-1].split()[4]}")


def test_analyse_as_json(cli):
    found = json.loads(cli("analyse", THREE, "--nodes", 1000, "--threads", 2, "--json"))
    assert found.keys() >= {"move", "score", "mate_plies", "pv", "depth", "nodes", "time"}
    assert (found["mate_plies"], found["pv"][0]) == (3, found["move"])
    assert found["move"] in ("g8", "k8")


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_ends_an_analysis_with_its_best_move():
    command = [sys.executable, "-m", "pyengine", "analyse", QUIET, "--time", str(10 * PATIENCE)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert any(line.split()[0] == "3" for line in process.stdout)
        process.send_signal(signal.SIGINT)
        assert process.stdout.readlines()[-1].startswith("Best move: ")
    assert process.returncode == 0


def test_solve(cli):
    assert cli("solve", "--size", 3, "--connect", 3).startswith("DRAW")
    assert cli("solve", "--size", "4x3", "--connect", 3).startswith("WIN: Black wins within")
    assert cli("solve", "a1", "--nodes", 100).startswith("UNKNOWN")
    found = json.loads(cli("solve", THREE + " k8", "--json"))
    assert (found["verdict"], found["plies"]) == ("loss", 2)


@pytest.mark.parametrize("name", ["game.sgf", "game.psq", "game.txt"])
def test_a_file_is_a_position(cli, name):
    pe.Game(pe.Board(THREE)).save(name)
    assert json.loads(cli("analyse", name, "--depth", 3, "--json"))["mate_plies"] == 3
    assert cli("solve", name).startswith("WIN")
    assert "Black wins" in cli("play", name, "--depth", 2, typed="k8\nl8\ng8\n")


def test_convert(cli):
    Path("list.txt").write_text("h8i9\nj10k11l12\n")
    assert "2 games" in cli("convert", "list.txt", "games.sgf", "--size", 15, "--from", "pos")
    assert cli("convert", "games.sgf", "--to", "pos") == "h8i9\nj10k11l12\n"
    assert "holds one game" in cli("convert", "games.sgf", "one.psq", status=2)
    assert not Path("one.psq").exists()
    cli("convert", "games.sgf", "one.psq", "--index", 2)
    assert next(pe.read_games("one.psq")).board == pe.Board("j10 k11 l12", size=15)


def test_blocked_points_reach_the_search(cli):
    position = ("h8 a1 i8 a3 j8 r1", "--blocked", "f8")
    assert json.loads(cli("analyse", *position, "--depth", 4, "--json"))["move"] == "k8"
    assert json.loads(cli("solve", *position, "--flip", "--json"))["move"] == "k8"


def test_puzzles(cli):
    options = (3, "--moves", 2, "--seed", 1, "--size", 15, "--rule", "caro")
    assert "3 games" in cli("puzzles", *options, "--out", "p.sgf")
    assert cli("puzzles", *options) == Path("p.sgf").read_text()
    made = pe.puzzles(3, 2, 1, 15, "caro")
    for game, puzzle in zip(pe.read_games("p.sgf"), made, strict=True):
        assert (game.start, game.moves) == (puzzle.board, puzzle.solution.pv)
        assert game.result.winner is game.start.turn


def test_bench(cli):
    found = json.loads(cli("bench", "--depth", 4, "--json"))
    assert found["signature"] == pe.bench(4).signature
    assert found["cpu_level"] == pe.build_info()["cpu_level"]
    weights = FIXTURES / "1.1" / "network.weights"
    found = json.loads(cli("bench", "--depth", 4, "--size", 15, "--weights", weights, "--json"))
    assert found["signature"] == pe.bench(4, size=15, weights=weights).signature
    assert found["signature"] != pe.bench(4, weights=weights).signature


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("analyse h8 h8", "move 2: h8 is occupied"),
        ("analyse z99", "off the 18x18"),
        ("analyse hello", "cannot read"),
        ("analyse missing.sgf", "missing.sgf"),
        ("analyse a.sgf b.sgf", "this command takes one"),
        ("review a.sgf b.sgf typo", "'typo' is not a file"),
        ("analyse --time 0", "time must be above zero"),
        ("analyse --time nan", "finite"),
        ("analyse --depth x", "--depth"),
        ("analyse --size 40", "from 3 to 32"),
        ("analyse --rule chess", "chess"),
        ("analyse --out a.sgf", "--review"),
        ("analyse --hash 99999999", "hash_mb"),
        ("review", "Missing argument"),
        ("review h8 --side red", "--side"),
        ("review h8 --total-time 0", "above zero"),
        ("review h8 --total-time 1 --depth 3", "does not go with"),
        ("review h8 --out nowhere/a.sgf", "no folder"),
        ("solve a1 a2 b1 b2 c1 --size 3 --connect 3", "the game is over"),
        ("play --level 0", "from 1 to 10"),
        ("play --color green", "--color"),
        ("play --colour white", "--color"),
        ("play h8 --ply 2", "--ply must be from 0 to 1"),
        ("play --game chess", "--game"),
        ("play --increment 2", "needs --clock"),
        ("play --clock 0", "above zero"),
        ("play --swap2 a1 a2 a3 a4 a5 a6", "at most 5 moves"),
        ("play --save nowhere/a.sgf", "no folder"),
        ("puzzles --moves 8", "from 1 to 7"),
        ("puzzles --out p.psq", "use .sgf"),
        ("analyse h8 --blocked h8", "h8 is blocked"),
        ("match engine:windw=3", "did you mean 'window'"),
        ("match engine --games 3", "pairs"),
        ("tune window=0", "window must be from"),
        ("selfplay 0", "games"),
        ("analyze", "analyze"),
    ],
)
def test_bad_input_is_one_line_that_names_the_cause(cli, line, cause):
    assert cause in cli(*line.split(), status=2)
