import itertools
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import faulty_brain, require, wait_until

import pyengine as pe
from pyengine.lab.openings import Recipe, some_opening

QUICK = ("--nodes", 300, "--size", 11, "--workers", 2, "--json")
ENGINE = "engine:hash=1"


def games_in(folder):
    return {game.event: game for game in pe.read_games(Path(folder) / "games.sgf")}


def test_a_match_pairs_its_openings_and_saves_its_games(cli):
    Path("book.txt").write_text("f6f7\nf6g7\nf6h8\n")
    words = ("--games", 6, "--openings", "book.txt", "--out", "run", *QUICK)
    result = json.loads(cli("match", f"{ENGINE},name=A", "rule", *words))
    assert (result["wins"], result["pairs"]) == (6, [0, 0, 0, 0, 3])
    games = games_in("run")
    assert [games[f"Game {n}"].black_name for n in range(1, 7)] == ["A", "rule"] * 3
    seconds = [str(games[f"Game {n}"].moves[1]) for n in range(1, 7)]
    assert seconds == ["f7", "f7", "g7", "g7", "h8", "h8"]
    assert "other settings" in cli("match", f"{ENGINE},name=A", "connect5", *words, status=2)


def test_the_sprt_stops_a_match_early(cli):
    result = json.loads(cli("match", ENGINE, f"{ENGINE},level=1", "--sprt", "0,200", *QUICK))
    assert result["sprt"]["verdict"] == "H1"
    assert result["games"] < 100


def test_a_killed_match_resumes_with_no_game_lost_or_counted_twice(cli):
    words = ["match", ENGINE, f"{ENGINE},level=5", *map(str, QUICK)]
    state = Path("killed/state.jsonl")
    endless = [sys.executable, "-m", "pyengine", *words, "--games", "100000", "--out", "killed"]
    with subprocess.Popen(endless, stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: state.exists() and state.read_bytes().count(b"\n") > 6)
        process.kill()
    saved = state.read_bytes().count(b"\n") - 1
    with state.open("ab") as file:
        file.write(b'{"game": 77, "open')
    total = 2 * saved + 20
    resumed = json.loads(cli(*words, "--games", total, "--out", "killed"))
    whole = json.loads(cli(*words, "--games", total, "--out", "whole"))
    assert (resumed["resumed"], resumed["games"], resumed["pairs"]) == (
        saved,
        total,
        whole["pairs"],
    )
    moves = [{name: g.moves for name, g in games_in(run).items()} for run in ("killed", "whole")]
    assert moves[0] == moves[1]


@pytest.mark.parametrize("fault", ["crash", "hang", "error", "illegal move"])
def test_an_opponents_fault_is_reported_and_is_no_win(cli, tmp_path, fault):
    brain = f"gomocup:grace=1,time=0.01,cmd={faulty_brain(tmp_path, fault)}"
    result = json.loads(cli("match", ENGINE, brain, "--games", 2, *QUICK))
    assert (result["wins"], result["void"], result["players"][1]["faults"]) == (0, 2, {fault: 2})


def test_a_match_of_nothing_but_faults_is_given_up_and_can_go_on(cli, tmp_path):
    words = ("match", "random", faulty_brain(tmp_path, "error"), "--out", "run", *QUICK)
    assert json.loads(cli(*words, status=1))["void"] == 10
    assert json.loads(cli(*words, "--games", 12))["void"] == 12


def test_each_side_has_its_own_clock(cli):
    Path("slow.py").write_text(
        "import time\ndef play(board):\n    time.sleep(0.1)\n    return board.legal_moves[0]\n"
    )
    words = ("match", "slow:play,clock=0.1", "random", "--games", 2, "--out", "run", *QUICK)
    result = json.loads(cli(*words))
    assert (result["losses"], result["players"][0]["faults"]) == (2, {"time": 2})
    assert {game.result.termination for game in games_in("run").values()} == {pe.Termination.TIME}


def test_a_brain_that_overruns_its_time_for_a_move_forfeits(cli):
    Path("slow.py").write_text(
        "import sys, time\n"
        "for line in sys.stdin:\n"
        "    if line.startswith('START'): print('OK', flush=True)\n"
        "    if line.startswith('DONE'): time.sleep(0.6); print('0,0', flush=True)\n"
    )
    brain = f"gomocup:time=0.01,cmd={shlex.join([sys.executable, 'slow.py'])}"
    result = json.loads(cli("match", ENGINE, brain, "--games", 2, *QUICK))
    assert (result["void"], result["players"][1]["faults"]) == (2, {"time": 2})


def test_a_swap2_match_credits_each_win_to_its_player_and_resumes(cli):
    words = (
        "match",
        f"{ENGINE},name=A",
        "rule",
        "--swap2",
        "--clock",
        1000,
        "--out",
        "run",
        *QUICK,
    )
    cli(*words, "--games", 2)
    result = json.loads(cli(*words, "--games", 8))
    assert (result["wins"], result["resumed"], result["repeats"]) == (8, 2, 0)
    assert [sum(player["swap2"].values()) for player in result["players"]] == [4, 4]
    games = games_in("run")
    for number in range(1, 9):
        game = games[f"Game {number}"]
        assert game.root.comment.startswith(f"Swap2: {'A' if number % 2 else 'rule'} opened")
        assert (game.black_name == "A") == (game.result.winner is pe.Color.BLACK)
    assert "swap2" in cli(*(word for word in words if word != "--swap2"), status=2)


def test_swap2_against_brains(cli, tmp_path):
    ours = shlex.join([sys.executable, "-m", "pyengine.gomocup.brain"])
    words = ("--swap2", "--games", 2, *QUICK)
    result = json.loads(cli("match", ENGINE, ours, *words, "--size", 7))
    assert (result["games"], result["void"]) == (2, 0)
    result = json.loads(cli("match", ENGINE, faulty_brain(tmp_path, "error"), *words))
    assert [player["faults"] for player in result["players"]] == [{}, {"error": 2}]


def test_options_for_openings(cli):
    Path("book.txt").write_text("0,0, 1,1\n")
    words = ("match", ENGINE, "rule", "--games", 2, "--out", "run", *QUICK)
    assert "--openings" in cli(*words, "--from", "offsets", status=2)
    assert "Swap2" in cli(
        *words, "--swap2", "--openings", "book.txt", "--from", "offsets", status=2
    )
    cli(*words, "--openings", "book.txt", "--from", "offsets")
    assert games_in("run")["Game 1"].moves[:2] == [pe.Move(5, 5), pe.Move(6, 6)]


def test_a_match_on_the_clock(cli):
    words = ("--clock", 1000, "--increment", 1, "--games", 2, *QUICK)
    assert json.loads(cli("match", ENGINE, "rule", *words))["wins"] == 2


def test_openings_are_balanced_distinct_and_repeatable(cli):
    def generate(workers):
        return cli("openings", 8, "--nodes", 1000, "--stones", "3-5", "--workers", workers).split()

    lines = generate(1)
    assert lines == generate(2)
    boards = [pe.Board(line) for line in lines]
    for one, other in itertools.combinations(boards, 2):
        assert all(image != other for image, _ in one.symmetries())
    assert len(boards) == 8
    for result in pe.analyse_many(boards, pe.Limit(nodes=1000), hash_mb=4):
        assert abs(result.score.win_probability - 0.5) <= 0.1


@pytest.mark.parametrize("margin", [0.1, 0.25])
def test_a_glance_spares_many_clusters_the_full_search(margin, monkeypatch):
    searches, analyse = [], pe.Engine.analyse

    def counted(engine, board, limit):
        searches.append(limit.nodes)
        return analyse(engine, board, limit)

    monkeypatch.setattr(pe.Engine, "analyse", counted)
    for seed in range(20):
        some_opening(Recipe(pe.Board(size=32), seed, nodes=1000, margin=margin))
    assert 0 < searches.count(1000) < 0.75 * searches.count(min(searches))


def test_a_tuning_run_draws_a_panel_for_each_tunable(cli, monkeypatch):
    figure, titles = require("matplotlib.figure").Figure, []
    save = figure.savefig

    def watched(self, *args, **options):
        titles.extend(panel.get_title() for panel in self.axes)
        save(self, *args, **options)

    monkeypatch.setattr(figure, "savefig", watched)
    found = json.loads(cli("tune", "window", "count_slope", "--pairs", 2, "--out", "run", *QUICK))
    rows = found["tunables"].items()
    assert titles == [f"{name}: {row['start']:.0f} to {row['end']:.0f}" for name, row in rows]
    assert len(titles) == 2
    assert Path("run/tune.png").read_bytes().startswith(b"\x89PNG")


def test_tuning_mends_a_bad_value_resumes_and_writes_parameters(cli):
    words = ("tune", "count_slope=0", "--rate", 0.1, "--hash", 1, "--out", "run", "--nodes", 600)
    cli(*words, "--pairs", 5)
    assert "(5 from an earlier run)" in cli(*words, "--pairs", 150)
    assert pe.Params.load("run/params.toml").tuning["count_slope"] > 4
    assert "Best move" in cli("analyse", "--depth", 2, "--params", "run/params.toml")
