import io
import random
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import pytest
from gomocup_manager import Manager, watch_play
from hypothesis import given
from hypothesis import strategies as st
from support import LINUX_MEMORY, PATIENCE, run_python, wait_until

import pyengine as pe
from pyengine.gomocup.brain import Brain

QUICK = "INFO max_depth 2\nINFO max_memory 60000000\n"
FOUR = "BOARD\n0,0,1\n0,5,2\n1,0,1\n2,6,2\n2,0,1\n4,5,2\n3,0,1\n6,6,2\nDONE\n"


def talk(text):
    sink = io.BytesIO()
    Brain(io.BytesIO(text if isinstance(text, bytes) else text.encode()), sink).run()
    return [
        line for line in sink.getvalue().decode().splitlines() if not line.startswith("MESSAGE")
    ]


def test_a_game_in_any_case_and_line_ending():
    about, ok, first, second = talk(f"about\r\n\r\nStart 15\r\n{QUICK}begin\r\nTURN 0, 0\r\n")
    assert (about.split(",")[0], ok, first) == ('name="pyengine"', "OK", "7,7")
    assert second not in ("7,7", "0,0")


def test_board_takeback_and_rectangles():
    replies = talk(f"RECTSTART 20,7\n{QUICK}{FOUR}TAKEBACK 4,0\nTAKEBACK 6,6\nTURN 19,6\nTURN 5,5")
    assert replies[:5] == ["OK", "4,0", "OK", "OK", "4,0"]
    assert replies[5].startswith("ERROR the game is over")


@pytest.mark.parametrize(
    ("rule", "wins"),
    [(0, True), (1, False), (4, False), (8, True), (9, False), (2, True), (3, False)],
)
def test_the_rule_decides_whether_six_win(rule, wins):
    stones = "".join(f"{x},0,1\n{2 * x},9,2\n" for x in (0, 1, 2, 4, 5))
    assert (talk(f"START 15\nINFO rule {rule}\n{QUICK}BOARD\n{stones}DONE")[1] == "3,0") == wins


@pytest.mark.parametrize(
    ("rule", "end", "wins"),
    [(1, 2, True), (8, 2, False), (9, 2, False), (8, 3, True), (9, 3, True)],
)
def test_in_caro_only_the_opponent_shuts_a_five_in(rule, end, wins):
    """The opponent has a four, which we must block unless 5,0 wins."""
    ours = "".join(f"{x},0,1\n" for x in (1, 2, 3, 4))
    theirs = "".join(f"{x},9,2\n" for x in (0, 1, 2, 3)) + f"0,0,2\n6,0,{end}\n"
    replies = talk(f"START 15\nINFO rule {rule}\n{QUICK}BOARD\n{ours}{theirs}DONE")
    assert (replies[1] == "5,0") == wins


def test_the_third_kind_of_stone_is_a_blocked_point_for_the_rest_of_the_game(monkeypatch):
    latest = watch_play(monkeypatch)
    lines = "BOARD\n7,7,3\n0,0,2\n8,8,3\nDONE\nTURN 7,7\nTURN 14,14\n"
    _, first, refusal, _ = talk(f"START 15\n{QUICK}{lines}")
    moves = ["a1", pe.Move(*map(int, first.split(","))), "o15"]
    assert latest.board == pe.Board.setup(blocked="h8 i9", moves=moves, size=15)
    assert refusal == "ERROR 7,7 is occupied"


def test_a_continuous_game_goes_on_after_a_five():
    five = "".join(f"{x},12,3\n" for x in range(5))
    assert talk(f"START 15\nINFO rule 2\n{QUICK}{FOUR.replace('DONE', f'{five}DONE')}")[1] == "4,0"


@pytest.mark.parametrize("order", ["by points", "shuffled in turns"])
def test_the_proof_is_followed_from_a_board_in_any_order(order):
    rng, board = random.Random(order), pe.Board(size=15)
    with Manager() as manager, pe.Engine(level=5, seed=0) as opponent:
        manager.ask("START 15", "INFO timeout_turn 5000")
        while not board.is_game_over():
            sides = [rng.sample(stones, len(stones)) for stones in map(board.stones, pe.Color)]
            pairs = zip(*sides, strict=True)
            rows = [f"{at.x},{at.y},{n}" for pair in pairs for n, at in enumerate(pair, 1)]
            said, move = manager.ask(
                "BOARD", *(sorted(rows) if order == "by points" else rows), "DONE"
            )
            assert said.startswith("MESSAGE the game is proved"), board
            board.push(pe.Move(*map(int, move.split(","))))
            if not board.is_game_over():
                board.push(opponent.play(board, pe.Limit(nodes=1000)).move)
    assert board.outcome().winner is pe.Color.BLACK


def test_black_still_answers_when_every_empty_point_is_forbidden():
    moves = "a1 a2 b1 b2 c1 d2 e1 e2 f1 f2 g1 g2 c2 a3 b3 c3 d3 e3 f3 g3"
    board = pe.Board(moves, size=(7, 3), rule="renju")  # d1 would make seven
    assert board.outcome().termination is pe.Termination.NO_LEGAL_MOVE
    stones = "".join(f"{at.x},{at.y},{1 + n % 2}\n" for n, at in enumerate(board.moves))
    assert talk(f"RECTSTART 7,3\nINFO rule 4\n{QUICK}BOARD\n{stones}DONE") == ["OK", "3,0"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("START 33", "from 3 to 32"),
        ("START 4", "does not fit"),
        ("START x", "size"),
        ("RECTSTART 9", "width,height"),
        ("BEGIN", "empty board"),
        ("TURN 7,7", "occupied"),
        ("TURN 15,0", "off the 15x15"),
        ("TURN 1", "x,y"),
        ("TAKEBACK 1,1", "no stone"),
        ("DONE", "only after"),
        ("BOARD\n1,1,4\nDONE", "1, 2 or 3"),
        ("BOARD\n1,1,3\n1,1,2\nDONE", "occupied"),
        ("BOARD\n1,1,1\n1,1,2\nDONE", "occupied"),
        ("BOARD\nhello\nDONE", "x,y,owner"),
        ("BOARD\n" + "1,1,1\n" * 2000 + "DONE", "more stones"),
        ("SWAP2BOARD\n1,1\nDONE", "3 or 5"),
        ("INFO timeout_turn soon\nTURN 1,1", "timeout_turn"),
        ("INFO thread_num 999\nTURN 1,1", "thread_num"),
        ("INFO max_memory 9000000\nTURN 1,1\nINFO max_memory 0", "needs 48 MB"),
        ("INFO rule 6\nTURN 1,1\nINFO rule 0", "rule '6' is not supported"),
        ("INFO rule caro\nTURN 1,1\nINFO rule 0", "8 or 9 caro"),
        ("TURN " + "1" * 70_000, "64 KB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_refused_command_changes_nothing(lines, cause):
    replies = talk(f"START 15\n{QUICK}BEGIN\n{lines}\nTAKEBACK 7,7\nBEGIN\n")
    assert replies[2].startswith("ERROR")
    assert cause in replies[2]
    assert replies[3:] == ["OK", "7,7"]


def test_commands_before_start_and_unknown_ones():
    replies = talk("TURN 1,1\nRESTART\nINFO colour blue\nDANCE\nEND\nABOUT\n")
    assert [reply.split()[0] for reply in replies] == ["ERROR", "ERROR", "UNKNOWN"]


def test_no_command_is_dropped_however_fast_they_come():
    assert talk(f"START 15\n{QUICK}" + (FOUR + "RESTART\n") * 500) == ["OK", *["4,0", "OK"] * 500]


@pytest.mark.parametrize("stop", ["YXSTOP", "END"])
def test_an_endless_search_is_stopped_and_answered(stop):
    assert len(talk(f"START 20\nINFO timeout_turn 99999999\nTURN 0,0\n{stop}\n")) == 2


def test_yxstop_reaches_only_the_search_before_it():
    sink = io.BytesIO()
    lines = b"START 20\nINFO max_depth 9\nTURN 9,9\nYXSTOP\nRESTART\nTURN 9,9\n"
    Brain(io.BytesIO(lines), sink).run()
    assert sink.getvalue().splitlines()[-2].startswith(b"MESSAGE depth 9 ")


def test_swap2():
    blocks = ("", "7,7\n0,0\n8,7\n", "0,0\n7,7\n14,14\n8,7\n0,14\n")
    text = "".join(f"SWAP2BOARD\n{stones}DONE\n" for stones in blocks)
    _, three, swap, one = talk(f"START 15\nINFO max_node 20000\n{text}")
    assert (len(three.split()), swap, one.count(",")) == (3, "SWAP", 1)


def test_a_turn_may_follow_the_two_stones_that_it_added(monkeypatch):
    """The opponent has then taken White, so the open three is ours."""
    monkeypatch.setattr(pe.Engine, "swap2", lambda *_: pe.Swap2Choice(pe.Board("o1 j8").moves))
    latest = watch_play(monkeypatch)
    replies = talk(f"START 15\n{QUICK}SWAP2BOARD\n7,7\n0,0\n8,7\nDONE\nTURN 0,14\n")
    assert replies[1] == "14,0 9,7"
    assert latest.board == pe.Board("h8 a1 i8 o1 j8 a15", size=15)


def test_info_becomes_limits_and_memory(monkeypatch):
    latest = watch_play(monkeypatch)
    monkeypatch.setattr(time, "perf_counter", lambda: 0.0)
    keys = ("timeout_turn 1000", "timeout_match 0", "time_left 5", "max_node -1")
    talk("START 15\n" + "".join(f"INFO {key}\n" for key in keys) + FOUR)
    assert (latest.limit.clock, latest.limit.nodes) == (None, None)
    assert 0.98 < latest.limit.time < 0.995
    keys = ("timeout_match 9000", "time_left 4000", "max_memory 104857600", "thread_num 2")
    talk("START 15\n" + "".join(f"INFO {key}\n" for key in keys) + FOUR)
    assert 3.9 < latest.limit.clock < 4
    assert (latest.engine.threads, latest.engine.hash_mb) == (2, 34)


def test_time_is_charged_from_the_request_to_the_answer(monkeypatch):
    now, limits = [0.0], []

    def slow_new_engine(engine, *arguments, make=pe.Engine.__init__, **options):
        now[0] += 0.1
        make(engine, *arguments, **options)

    def slow_play(engine, board, limit, *rest, **options):
        now[0] += 0.9
        limits.append(limit)
        return pe.Result(board.legal_moves[0])

    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    monkeypatch.setattr(pe.Engine, "__init__", slow_new_engine)
    monkeypatch.setattr(pe.Engine, "play", slow_play)
    with Manager() as manager:
        manager.ask("START 15", "INFO timeout_turn 1000", "INFO timeout_match 4000", "TURN 7,7")
        manager.ask("INFO thread_num 2", "TURN 8,8")
    assert 0.85 < limits[1].time < 0.9
    assert 2.8 < limits[1].clock < 3


@pytest.mark.parametrize(
    ("milliseconds", "least", "most"), [(0, 0.1, 1), (1, 0.5, 0.8), (5, 4.4, 4.7), (100, 96, 98)]
)
def test_a_short_turn_keeps_only_a_little_back(monkeypatch, milliseconds, least, most):
    latest = watch_play(monkeypatch)
    monkeypatch.setattr(time, "perf_counter", lambda: 0.0)
    talk(f"START 15\nINFO timeout_turn {milliseconds}\n{FOUR}")
    assert least < 1000 * latest.limit.time < most


WORDS = ["START", "RECTSTART", "TURN", "BOARD", "DONE", "TAKEBACK", "BEGIN", "SWAP2BOARD", ""]
WORDS += ["INFO rule", "INFO time_left", "INFO timeout_turn", "INFO timeout_match", "YXSTOP"]
WORDS += ["YXBOARD", "YXNBEST", "YXBLOCK", "YXBLOCKPATH", "YXSHOWFORBID", "YXSWAP2STEP2"]
NUMBERS = st.lists(st.integers(-1, 9) | st.integers(), max_size=3)
LINES = st.builds(
    lambda w, n: f"{w} {','.join(map(str, n))}".encode(), st.sampled_from(WORDS), NUMBERS
)


@given(st.lists(LINES | st.binary(max_size=9), max_size=25))
def test_no_input_kills_it(lines):
    text = b"\n".join([b"START 9", QUICK.encode(), *lines, b"DONE\nSTART 9\n"])
    assert talk(text)[-1] == "OK"


@pytest.mark.parametrize("flags", ["--level 3", "--force-utf8", "--force-utf8 --ponder"])
def test_the_program_ends_quietly_with_its_input_still_open(flags):
    command = [sys.executable, "-m", "pyengine.gomocup.brain", *flags.split()]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes, bufsize=0) as brain:
        brain.stdin.write(b"START 18\n")
        assert brain.stdout.readline() == b"OK\n"
        brain.stdin.write(b"END\n")
        assert (brain.wait(PATIENCE), brain.stderr.read()) == (0, b"")


def test_a_mistyped_flag_is_refused():
    command = [sys.executable, "-m", "pyengine.gomocup.brain", "--levle", "3"]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, "--levle" in done.stderr) == (2, True)


def test_no_thread_outlives_the_brain():
    before = set(threading.enumerate())
    Brain(io.BytesIO(b"START 15\nINFO max_node 99\nBEGIN\nYXSTOP\nEND\n"), io.BytesIO()).run()
    wait_until(lambda: set(threading.enumerate()) <= before)


def test_a_stop_reaches_every_request_before_it():
    endless = "START 20\nINFO timeout_turn 99999999\nTURN 0,0\nTURN 19,19\nBOARD\nYXSTOP\nDONE\n"
    assert len(talk(endless)) == 4


@pytest.mark.parametrize("spare", [0, 1])
def test_it_plays_when_python_can_start_no_more_threads(monkeypatch, spare):
    start, started = threading.Thread.start, []

    def start_or_refuse(thread):
        if len(started) == spare:
            raise RuntimeError("can't start new thread")
        started.append(start(thread))

    monkeypatch.setattr(threading.Thread, "start", start_or_refuse)
    assert talk(f"START 15\n{QUICK}" + "BEGIN\nYXSTOP\nRESTART\n" * 9) == ["OK", *["7,7", "OK"] * 9]


@LINUX_MEMORY
def test_it_plays_when_the_system_has_no_thread_at_all():
    """No thread's stack fits: neither the reader's, the search's, a helper's nor the ponderer's."""
    code = """
        import io, os, resource, sys
        if not sys.argv[1:]:
            resource.setrlimit(resource.RLIMIT_STACK, (2 << 30, resource.RLIM_INFINITY))
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
            os.execv(sys.executable, [*sys.orig_argv, "capped"])
        from pyengine.gomocup.brain import Brain
        text = "START 15|INFO max_depth 4|INFO thread_num 4|INFO pondering 1|BEGIN|YXSTOP|TURN 1,1"
        text += "|YXSHOWINFO|TURN 2,2|YXNBEST 2"
        Brain(io.BytesIO(text.replace("|", os.linesep).encode()), sys.stdout.buffer).run()
    """
    said = [line for line in run_python(code).splitlines() if not line.startswith("MESSAGE")]
    assert [line[0].isdigit() for line in said] == [False, True, True, True, True]


@pytest.mark.parametrize(("megabytes", "threads"), [(48, 64), (80, 1)])
@LINUX_MEMORY
def test_it_keeps_within_a_max_memory_that_comes_late(megabytes, threads):
    command = [sys.executable, "-m", "pyengine.gomocup.brain"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, bufsize=1) as brain:
        print("ABOUT\nSTART 20", file=brain.stdin)
        assert brain.stdout.readline().startswith("name=")
        assert brain.stdout.readline() == "OK\n"
        limits = {"max_memory": megabytes << 20, "thread_num": threads, "max_node": 200_000}
        print(*(f"INFO {key} {n}\n" for key, n in limits.items()), "TURN 1,1", file=brain.stdin)
        assert brain.stdout.readline().startswith("MESSAGE")
        status = Path(f"/proc/{brain.pid}/status").read_text()
        print("END", file=brain.stdin)
        brain.stdout.read()
    assert int(status.split("VmHWM:")[1].split()[0]) <= megabytes << 10


@pytest.mark.parametrize("command", ["INFO time_left 9", "TAKEBACK 0,0", "RESTART", "YXSTOP", "?"])
def test_it_ponders_if_asked_until_the_next_command(monkeypatch, command):
    latest = watch_play(monkeypatch)
    with Manager() as manager:
        manager.ask("START 15", "INFO max_depth 3", "TURN 0,0")
        assert not latest.engine.is_pondering
        manager.send("INFO pondering 1", "TURN 14,14")
        manager.move()
        wait_until(lambda: latest.engine.is_pondering)
        manager.send(command)
        wait_until(lambda: not latest.engine.is_pondering)


def test_a_gomocup_manager_sees_nothing_of_yixins_dialect():
    lines = f"INFO show_detail 3\nSTART 15\nYXSTOP\nYXDANCE\n{QUICK}BEGIN\n"
    ok, unknown, move = talk(lines)
    assert (ok, unknown.split()[0], move) == ("OK", "UNKNOWN", "7,7")


def test_one_line_serves_a_function_as_a_brain():
    code = """
        from pyengine.gomocup import serve

        def corner(board):
            print("thinking")
            return {0: "a1", 2: "a1"}[len(board.moves)]

        serve(corner)
    """
    lines = "ABOUT\nSTART 9\nBEGIN\nTURN 1,1\nRESTART\nTURN 1,1\nSWAP2BOARD\nDONE\n"
    said = run_python(code, input=lines).splitlines()
    assert said[:4] == ['name="corner"', "OK", "DEBUG thinking", "0,0"]
    illegal, _, raised, offer = [line for line in said[4:] if line != "DEBUG thinking"]
    assert illegal == "ERROR a1 is occupied"
    assert raised.startswith("ERROR corner raised KeyError")
    assert len(offer.split()) == 3


@pytest.mark.parametrize(("stoppable", "threads"), [(False, 1), (True, 2)])
def test_a_served_player_never_shares_its_standard_input_with_a_reader(stoppable, threads):
    """On Windows, a library that it imported would wait for ever behind that reader."""
    code = """
        import os, sys, threading
        from pyengine.gomocup import serve

        class Player:
            def play(self, board):
                print(os.path.sameopenfile(0, os.open(os.devnull, os.O_RDONLY)), sys.stdin.read())
                print(threading.active_count())
                return "a1"

        if sys.argv[1] == "True":
            Player.stop = lambda _: None
        serve(Player())
    """
    command = [sys.executable, "-c", textwrap.dedent(code), str(stoppable)]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, bufsize=1) as brain:
        print("START 9\nBEGIN", file=brain.stdin)
        said = [brain.stdout.readline().strip() for _ in range(4)]
    assert said == ["OK", "DEBUG True", f"DEBUG {threads}", "0,0"]


@pytest.mark.parametrize("stop", ["END", "TURN 19,19\nYXSTOP"])
def test_a_stop_reaches_a_served_player(stop):
    code = """
        import pyengine as pe, pyengine.gomocup

        pyengine.gomocup.serve(pe.Engine())
    """
    lines = f"START 20\nINFO timeout_turn 99999999\nTURN 0,0\n{stop}\n"
    assert "," in run_python(code, input=lines).splitlines()[-1]
