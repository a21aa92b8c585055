"""Exchanges as the two Yixin-Boards have them. Points are `row,column`."""

import re
import time

import pytest
from gomocup_manager import Manager, watch_play
from support import wait_until

import pyengine as pe

UNLIMITED = ["INFO max_node -1", "INFO timeout_match 100000000", "INFO time_left 100000000"]
UNLIMITED += ["INFO timeout_turn 2000000", "INFO max_depth 225", "INFO time_increment 0"]
SETTINGS = ["INFO caution_factor 1", "INFO thread_num 1", "INFO hash_size 4096"]
SETTINGS += ["INFO pondering 0", "INFO vcthread 0", "INFO rule 0", "info usedatabase 1"]
QUIET = "7,7 8,8 7,9 6,8"
THREE = "7,5 0,0 7,6 0,2 7,7"  # White must block
DOUBLE_THREE = "7,5 0,0 7,6 0,2 5,7 0,4 6,7 0,6"  # at 7,7
# All that the original does not take for a move.
HARMLESS = ("OK", "MESSAGE", "DEBUG", "DETAIL", "ERROR", "UNKNOWN", "FORBID")


class Gui(Manager):
    def __init__(self, fork, size="15 15", nodes=3000, **options):
        super().__init__(**options)
        self.start = f"start {size.split()[0] if fork else size}"
        hello = [f"info show_detail {3 if fork else 1}", "yxshowinfo", self.start.upper()]
        query = "yxquerydatabaseallt" if fork else "yxquerydatabaseall"
        self.greeting = self.ask(
            *hello, *UNLIMITED, *SETTINGS, *self.board(""), "yxshowforbid", query, "done"
        )
        self.send(f"INFO max_node {nodes}")

    def board(self, moves, word="yxboard"):
        moves = moves.split()
        rows = [f"{at},{1 + (len(moves) - n) % 2}" for n, at in enumerate(moves)]
        return ["INFO time_left 100000000", self.start, word, *rows, "done"]


@pytest.fixture(params=[False, True], ids=["original", "fork"])
def gui(request):
    with Gui(request.param) as made:
        yield made


@pytest.fixture
def latest(monkeypatch):
    return watch_play(monkeypatch)


def moves_in(lines):
    return [line for line in lines if not line.startswith((*HARMLESS, "INFO "))]


def test_the_start(gui, latest):
    threads, memory, fouls = gui.greeting
    assert (threads, fouls) == ("MESSAGE INFO MAX_THREAD_NUM 256", "FORBID .")
    assert re.fullmatch(r"MESSAGE INFO MAX_HASH_SIZE \d\d", memory)
    gui.ask("INFO hash_size 3072", "INFO thread_num 2", "INFO caution_factor 5", "turn 7,7")
    engine = latest.engine
    assert (engine.hash_mb, engine.threads, engine.params.crop_margin) == (3, 2, None)


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju"])
def test_a_game_under_each_rule(engine, rule):
    board = pe.Board("e5", size=9, rule=rule)
    with Gui(fork=False, size="9 9", nodes=1500) as gui:
        code = ["freestyle", "standard", "renju"].index(rule)
        said = gui.ask(f"INFO rule {code}", *gui.board("4,4", "board"))
        while not board.is_game_over():
            assert all(line.startswith(HARMLESS) for line in said[:-1])
            board.push(pe.Move(*map(int, said[-1].split(","))))
            if not board.is_game_over():
                board.push(move := engine.play(board, pe.Limit(nodes=100)).move)
                said = gui.ask(f"turn {move.x},{move.y}")


@pytest.mark.parametrize(("rule", "wins"), [(0, True), (1, False), (2, False)])
def test_the_rule_numbers(gui, rule, wins):
    stones = " ".join(f"0,{y} 9,{2 * y}" for y in (0, 1, 2, 4, 5))
    assert (gui.ask(f"INFO rule {rule}", *gui.board(stones, "board"))[-1] == "0,3") == wins


def test_an_oblong_board_and_the_names_of_its_points():
    with Gui(fork=False, size="20 6") as gui:
        said = gui.ask(*gui.board("1,15 1,14 1,16 5,0 1,17 5,2 1,18 5,4", "board"))
    assert said[-1] == "1,19"
    assert said[0].endswith("| pv T5")


def test_forbidden_points(gui):
    assert gui.ask(*gui.board(DOUBLE_THREE), "yxshowforbid") == ["FORBID ."]
    assert gui.ask("INFO rule 2", "yxshowforbid") == ["FORBID 0707."]
    assert gui.ask(*gui.board(f"{DOUBLE_THREE} 14,14"), "yxshowforbid") == ["FORBID ."]
    # Straight after our move, with no position sent.
    others = [f"{row},{column}" for row in range(15) for column in range(15)][1:]
    gui.send("yxblock", *others, "done")
    said = gui.ask(*gui.board("7,12 3,0 7,11 0,2 5,13 0,4 6,13", "board"), "yxshowforbid")
    assert said[-2:] == ["0,0", "FORBID 0713."]


def test_three_lines_with_live_progress(gui):
    said = gui.ask("INFO max_node -1", "INFO max_depth 9", *gui.board(QUIET), "yxnbest 3")
    assert moves_in(said) == said[-1:]
    for depth in (8, 9):
        at = next(n for n, line in enumerate(said) if line.startswith(f"MESSAGE depth {depth} "))
        assert [line.split()[1] for line in said[at + 1 : at + 4]] == ["(1)", "(2)", "(3)"]
    assert [line for line in said if "REALTIME BEST" in line][-1].endswith(f" {said[-1]}")
    labels = [line for line in said if line.startswith("INFO")]
    if gui.start != "start 15":
        assert not labels
        return
    keys = [line.split()[1] for line in labels[-21:]]
    assert keys == ["PV", "NUMPV", "DEPTH", "EVAL", "WINRATE", "BESTLINE", "PV"] * 3
    assert labels[-16].startswith(f"INFO BESTLINE {said[-1]} ")


def test_searchdefend_marks_every_losing_move(gui):
    said = gui.ask("INFO max_node -1", "INFO max_depth 4", *gui.board(THREE), "yxsearchdefend")
    lost = {line.split()[-1] for line in said if line.startswith("MESSAGE REALTIME LOSE")}
    assert (len(lost), lost & {"7,4", "7,8"}) == (225 - 5 - 2, set())
    assert said[-1] in ("7,4", "7,8")


@pytest.mark.parametrize(
    "request_", ["yxnbest 3", "yxsearchdefend", "yxbalanceone 0", "yxbalancetwo 0", "turn 1,1"]
)
def test_a_stopped_search_gives_one_move_and_an_idle_stop_none(gui, request_):
    said = gui.ask("INFO max_node 999999999999", *gui.board(QUIET), request_, "yxstop")
    assert len(moves_in(said)) == 1
    assert gui.ask("yxstop") == []


@pytest.mark.parametrize("stop", [["yxstop"], []], ids=["undo", "new game"])
def test_leaving_a_position_during_a_search(stop):
    with Gui(fork=True, nodes=-1) as gui:
        gui.send(*gui.board(QUIET, "board"))
        gui.until("MESSAGE REALTIME BEST")
        time.sleep(0.25)  # as a person would
        assert len(moves_in(gui.ask(*gui.board("7,7"), "yxshowforbid", *stop))) == 1
        assert gui.ask("INFO max_node 999", *gui.board(THREE, "board"))[-1] in ("7,4", "7,8")


def test_blocked_moves(gui):
    def answer(*lines):
        return gui.ask(*lines, *gui.board(THREE, "board"))[-1]

    assert answer("yxblock", "7,4", "21,21", "done") == "7,8"
    assert gui.ask(*gui.board(THREE), "yxnbest 2")[-1] == "7,8"
    assert answer("yxblock", "7,8", "done") not in ("7,4", "7,8")
    assert answer("yxblockundo", "7,4", "done") == "7,4"
    assert answer("yxblockreset", "yxblockpath", *THREE.split(), "7,4", "done") == "7,8"
    assert answer("yxblockpath", *THREE.split(), "7,8", "done") not in ("7,4", "7,8")
    assert answer("yxblockpathundo", *THREE.split(), "7,4", "done") == "7,4"
    assert (
        answer("yxblockpathreset", "yxblockpath", "1,1", "7,8", "done", "yxblock", "7,4", "done")
        == "7,8"
    )


@pytest.mark.parametrize(("word", "target"), [("one", 0), ("one", -300), ("two", 200)])
def test_balance(engine, word, target):
    errors = []
    for second in ("7,8", "8,8", "7,9", "9,9", "8,9"):  # two searches can differ by 200 points
        with Gui(fork=True, nodes=150_000) as gui:
            added = gui.ask(*gui.board(f"7,7 {second}"), f"yxbalance{word} {target}")[-1].split()
        assert len(added) == (1 if word == "one" else 2)
        board = pe.Board([pe.Move(*map(int, at.split(","))) for at in ("7,7", second, *added)], 15)
        score = engine.analyse(board, pe.Limit(nodes=10_000)).score.pov(pe.Color.BLACK)
        errors.append(abs(score.value - target))
    assert sum(errors) / len(errors) < 125


def test_the_steps_of_swap2(gui):
    offer = gui.ask("INFO rule 1", "yxswap2step1")
    assert [re.sub(r" \d+ \d+$", "", line)[-11:] for line in offer] == [
        f"SWAP2 MOVE{n}" for n in (1, 2, 3)
    ]
    for step, moves, answer in [
        (2, "0,0 7,7 14,14", "SWAP1 NO"),
        (3, "0,0 7,7 14,14 7,8 0,14", "SWAP2 NO"),
        (2, "7,7 0,0 7,8", "SWAP1 YES"),
        (3, "7,7 0,0 7,8 14,14 7,9", "SWAP2 YES"),
    ]:
        assert gui.ask(*gui.board(moves), f"yxswap2step{step}") == [f"MESSAGE SWAP2 {answer}"]
    assert gui.ask("turn 0,14")[-1] in ("7,6", "7,10")  # as Black


def test_swap2_with_two_stones_added(monkeypatch):
    two = pe.Swap2Choice([pe.Move(1, 2), pe.Move(7, 9)])
    monkeypatch.setattr(pe.Engine, "swap2", lambda *_: two)
    with Gui(fork=False) as gui:
        said = gui.ask(*gui.board("7,7 0,0 7,8"), "yxswap2step2")
        assert said == ["MESSAGE SWAP2 MOVE4 1 2", "MESSAGE SWAP2 MOVE5 7 9"]
        assert gui.ask("turn 14,14")[-1] in ("7,6", "7,10")


@pytest.mark.parametrize(
    "lines",
    [
        ["yxquerydatabaseone", "7,7", "done"],
        ["yxdeletedatabaseall nonwl", "7,7", "8,8", "done"],
        ["yxedittvddatabase 2 -1 5 0", "7,7", "done"],
        ['yxedittextdatabase "a \\" note', "end", "begin", 'done"', "7,7", "done"],
        ["yxsoosorvstep5 3", "7,7", "done"],
        ["yxhashdump", "begin"],
        ["yxlibtodb", "C:\\my files\\a.lib"],
        ["yxforbid add 1 1 0"],
        ["yxfromthefuture", "7,7", "done"],
    ],
    ids=lambda lines: lines[0].split()[0],
)
def test_what_is_not_supported_is_swallowed_whole(gui, lines):
    said = gui.ask(*lines)
    assert len(said) == (0 if "query" in lines[0] else 1)
    assert all(line.startswith("MESSAGE this engine does not support") for line in said)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["yxnbest many"], "whole number"),
        (["turn 7,7"], "occupied"),
        (["INFO hash_size big", "yxnbest 2"], "hash_size"),
        (["yxblock", *(f"{n // 15},{n % 15}" for n in range(225)), "done", "yxnbest 2"], "blocked"),
    ],
)
def test_a_refused_request_still_releases_the_gui(gui, lines, cause):
    refusal, move = gui.ask(*gui.board(QUIET), *lines)
    assert (refusal.split()[0], cause in refusal, move) == ("ERROR", True, "-1,-1")


def test_start_keeps_the_clock_and_the_table_until_yxhashclear(gui, latest):
    def nodes(*lines):
        said = gui.ask(*lines, *gui.board(QUIET, "board"))
        return int(re.findall(r"nodes (\d+)", "\n".join(said))[-1])

    first = nodes("INFO max_node -1", "INFO max_depth 8")
    assert nodes() < first == nodes("yxhashclear")
    gui.ask("INFO timeout_match 9000", "INFO time_left 4000", gui.start, "turn 7,7")
    assert 2 < latest.limit.clock < 4


def test_pondering_outlasts_the_guis_routine_questions(gui, latest):
    gui.send("INFO pondering 1", *gui.board("0,0", "board"))
    gui.move()
    gui.send("yxblockreset", "yxquerydatabaseall", "0,0", "done", "yxshowforbid")
    gui.until("FORBID")
    wait_until(lambda: latest.engine.is_pondering)
    gui.send("yxshowforbid")
    gui.until("FORBID")
    assert latest.engine.is_pondering
    gui.send("yxstop")
    wait_until(lambda: not latest.engine.is_pondering)


def test_nothing_is_drawn_after_a_stop_nor_any_loss_twice(monkeypatch):
    def analyse(engine, board, *rest, progress):
        for depth in (8, 9):
            progress(pe.Result(pe.Move(1, 2), pe.Score.mate(-4), depth=depth))
        progress(last := pe.Result(pe.Move(1, 2), depth=10, stopped_by=pe.StoppedBy.STOP))
        return last

    with Gui(fork=True) as gui:
        gui.ask(*gui.board(QUIET))
        monkeypatch.setattr(pe.Engine, "analyse", analyse)
        drawn = gui.ask("yxnbest 1")
    assert not any("depth 10" in line.lower() for line in drawn)
    assert (drawn.count("MESSAGE REALTIME LOSE 1,2"), drawn.count("INFO EVAL -M4")) == (1, 2)


def test_a_proved_game_is_played_from_the_proof_and_says_so(gui):
    said = gui.ask("INFO max_node -1", "INFO timeout_turn 1000", *gui.board("7,7 6,8", "board"))
    assert len(moves_in(said)) == 1
    assert any("proved" in line for line in said)
