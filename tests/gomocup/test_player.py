import io
import os
import sys
import threading

import psutil
import pytest
from support import QUIET, faulty_brain, is_running, run_python, wait_until

import pyengine as pe
from pyengine.gomocup import BrainError, GomocupPlayer, wire


@pytest.mark.parametrize(
    "variant",
    [
        {"size": (9, 7)},
        {"size": 9, "rule": "renju"},
        {"size": 9, "rule": "caro", "blocked": "e5 e4"},
    ],
    ids=str,
)
def test_our_own_brain_plays_a_whole_game(engine, variant):
    with GomocupPlayer([sys.executable, "-m", "pyengine.gomocup.brain"], pause=0) as brain:
        assert brain.play(pe.Board(QUIET), pe.Limit(depth=4)).depth == 4
        game = pe.Game(pe.Board.setup(moves="d4", **variant), engine, brain, pe.Limit(depth=3))
        assert game.play().termination in ("line", "full board")
        mate = brain.play(pe.Board("h8 a1 i8 a3 j8 r1"), pe.Limit(depth=3))
        assert mate.score.mate_plies == 3


@pytest.mark.parametrize("fault", ["crash", "hang", "error", "illegal move"])
def test_a_fault_is_named_and_leaves_no_process(tmp_path, fault):
    with GomocupPlayer(faulty_brain(tmp_path, fault), grace=1) as brain:
        with pytest.raises(BrainError) as raised:
            brain.play(pe.Board(QUIET), pe.Limit(time=0.01))
        assert raised.value.fault == fault
        pids = [int(pid) for pid in (tmp_path / "pids").read_text().split()]
        alive = is_running if os.name == "posix" else psutil.pid_exists
        wait_until(lambda: not any(map(alive, pids)))


def test_a_missing_program_is_named():
    with pytest.raises(FileNotFoundError, match="no-such-brain"):
        GomocupPlayer("no-such-brain").play(pe.Board(), pe.Limit(depth=1))


# Like Piskvork's template, it clears its board on RESTART alone. It logs what it is sent.
MOCK = r"""
import sys
log, end, restart, swap2 = open(sys.argv[1], "ab", 0), *sys.argv[2:]
taken = set()
def say(text):
    sys.stdout.buffer.write((text + {"cr": "\r", "lf": "\n", "crlf": "\r\n"}[end]).encode())
    sys.stdout.flush()
for raw in sys.stdin.buffer:
    log.write(raw)
    word, _, rest = raw[:-2].decode().partition(" ")
    if word == "START":
        say("OK")
    elif word == "RESTART" and restart == "OK":
        taken.clear()
        say("OK")
    elif word == "RESTART":
        sys.exit() if restart == "exit" else say(restart)
    elif word[0].isdigit():
        taken.add(word.rpartition(",")[0])
    elif word == "DONE" and asked == "SWAP2BOARD":
        say(swap2)
    elif word in ("BEGIN", "TURN", "DONE"):
        taken.add(move := next(f"{x},0" for x in range(15) if f"{x},0" not in taken))
        say(move)
    asked = word if word.endswith("BOARD") else globals().get("asked")
"""
LIMIT = pe.Limit(time=5)


def mock(log, end="lf", restart="OK", swap2="SWAP"):
    return GomocupPlayer([sys.executable, "-SIc", MOCK, str(log), end, restart, swap2], pause=0)


def commands(log):
    """What the mock was sent, but for INFO and the rows of a block."""
    lines = log.read_bytes().decode().split("\r\n")
    assert not any("\n" in line for line in lines)
    return " ".join(
        x.split()[0] for x in lines if x[:1].isalpha() and x[:4] not in ("INFO", "DONE")
    )


@pytest.mark.parametrize("end", ["lf", "cr", "crlf"])
def test_a_new_position_follows_restart_and_any_line_end_is_read(tmp_path, end):
    with mock(log := tmp_path / "log", end) as brain:
        for moves, answer in [("h8", "a1"), ("h8 a1 h9", "b1"), ("h8 h9", "a1")]:
            assert str(brain.play(pe.Board(moves, size=15), LIMIT).move) == answer
        assert str(brain.play(pe.Board(size=20), LIMIT).move) == "a1"
    assert commands(log) == "START BOARD TURN RESTART BOARD END START BEGIN END"


@pytest.mark.parametrize("restart", ["UNKNOWN command", "ERROR", "exit"])
def test_a_brain_without_restart_is_started_again(tmp_path, restart):
    with mock(log := tmp_path / "log", restart=restart) as brain:
        assert [str(brain.play(pe.Board(at), LIMIT).move) for at in ("h8", "h9", "h7")] == [
            "a1"
        ] * 3
    assert commands(log).split().count("RESTART") == 1


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
@pytest.mark.parametrize("in_child", ["pass", "brain.close()", "brain.play(board, limit)"])
def test_a_forked_child_leaves_its_parents_brain_alone(in_child, tmp_path):
    code = f"""
        import os, sys, warnings, pyengine as pe, pyengine.gomocup
        warnings.simplefilter("ignore")  # fork() beside threads
        brain = pe.gomocup.GomocupPlayer([sys.executable, "-SIc", *sys.argv[1:], "lf", "OK", ""])
        board, limit = pe.Board("h8"), pe.Limit(time=5)
        board.push(brain.play(board, limit).move)
        board.push("h9")
        if not (child := os.fork()):
            {in_child}
            sys.exit()
        print(os.waitpid(child, 0)[1], brain.play(board, limit).move)
    """
    assert run_python(code, MOCK, tmp_path / "log") == "0 b1\n"


@pytest.mark.parametrize(("rule", "code"), [("caro", 9), ("caro6", 8)])
def test_caro_and_blocked_points_are_sent(tmp_path, rule, code):
    board = pe.Board.setup(blocked="a1 c2", size=15, rule=rule)
    with mock(log := tmp_path / "log") as brain:
        assert str(brain.play(board, LIMIT).move) == "b1"
        with pytest.raises(pe.InvalidValueError, match="blocked points"):
            brain.swap2(board, LIMIT)
    sent = log.read_text().splitlines()
    assert sent[0] == f"INFO rule {code}"
    assert sent[-5:] == ["BOARD", "0,0,3", "2,1,3", "DONE", "END"]


def test_swap2_goes_on_in_one_game(tmp_path):
    with mock(log := tmp_path / "log", swap2="1,1  2, 2") as brain:
        assert brain.swap2(pe.Board("h8 h9 k9"), LIMIT).moves == [pe.Move(1, 1), pe.Move(2, 2)]
        brain.play(pe.Board("h8 h9 k9 b2 c3 d4"), LIMIT)
    assert commands(log) == "START SWAP2BOARD BOARD END"


@pytest.mark.parametrize(
    ("moves", "answer"), [("", "SWAP"), ("", "1,1 2,2 1,1"), ("a1 a2 a3 a4 a5", "1,1 2,2")]
)
def test_a_wrong_swap2_answer_is_a_fault(tmp_path, moves, answer):
    with mock(tmp_path / "log", swap2=answer) as brain, pytest.raises(BrainError) as raised:
        brain.swap2(pe.Board(moves), LIMIT)
    assert raised.value.fault == "illegal move"


def test_no_thread_to_listen_with_is_an_error(tmp_path, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    with mock(tmp_path / "log") as brain, pytest.raises(OSError, match="no thread"):
        brain.play(pe.Board(), LIMIT)


def test_lines_at_the_limit():
    longest = b"x" * wire.MAX_LINE
    text = b"a\r\n" + longest + b"\r" + longest + b"x\nb\r\r" + 3 * longest + b"\r\nc"
    assert list(wire.read_lines(io.BytesIO(text))) == ["a", longest.decode(), None, "b", None, "c"]


def scripted(*lines):
    """A brain that says the lines, and then OK, to START and to BEGIN."""
    code = f"""
for line in open(0):
    if line.startswith(("START", "BEGIN")):
        print(*{lines}, "OK", sep=chr(10), flush=True)
    """
    return GomocupPlayer([sys.executable, "-SIc", code], pause=0)


def test_a_win_rate_is_not_taken_for_points():
    with scripted("MESSAGE depth 1-12 ev 25.3% n 1234k n/s 500k tm 250", "0,0") as brain:
        result = brain.play(pe.Board(), LIMIT)
    assert (round(result.score.win_probability, 2), result.nodes) == (0.25, 1_234_000)


def test_a_brain_says_what_it_is():
    ours = GomocupPlayer([sys.executable, "-m", "pyengine.gomocup.brain"]).about()
    assert ours.startswith(f'name="pyengine", version="{pe.__version__}", build="')
    assert scripted("MESSAGE hello", 'Name = "x"').about() == 'Name = "x"'
    assert scripted().about() == scripted("UNKNOWN").about() == ""
