import os
import sys

import pytest
from support import QUIET, faulty_brain, is_running, wait_until

import pyengine as pe
from pyengine.gomocup import BrainError, GomocupPlayer


@pytest.mark.parametrize("variant", [{"size": (9, 7)}, {"size": 9, "rule": "renju"}], ids=str)
def test_our_own_brain_plays_a_whole_game(engine, variant):
    with GomocupPlayer([sys.executable, "-m", "pyengine.gomocup.brain"], pause=0) as brain:
        assert brain.play(pe.Board(QUIET), pe.Limit(depth=4)).depth == 4
        game = pe.Game(pe.Board("d4", **variant), engine, brain, pe.Limit(depth=3))
        assert game.play().termination in ("line", "full board")
        mate = brain.play(pe.Board("h8 a1 i8 a3 j8 r1"), pe.Limit(depth=3))
        assert mate.score.mate_plies == 3


@pytest.mark.parametrize("fault", ["crash", "hang", "error", "illegal move"])
def test_a_fault_is_named_and_leaves_no_process(tmp_path, fault):
    with GomocupPlayer(faulty_brain(tmp_path, fault), grace=1) as brain:
        with pytest.raises(BrainError) as raised:
            brain.play(pe.Board(QUIET), pe.Limit(time=0.01))
        assert raised.value.fault == fault
        if os.name == "posix":
            pids = [int(pid) for pid in (tmp_path / "pids").read_text().split()]
            wait_until(lambda: not any(map(is_running, pids)))


def test_a_missing_program_is_named():
    with pytest.raises(FileNotFoundError, match="no-such-brain"):
        GomocupPlayer("no-such-brain").play(pe.Board(), pe.Limit(depth=1))
