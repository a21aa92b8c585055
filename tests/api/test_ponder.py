import pytest
from support import QUIET, wait_until

import pyengine as pe
from pyengine import Board, Limit


def test_it_is_off_unless_asked(engine):
    engine.play(Board(QUIET), Limit(depth=3))
    assert not engine.is_pondering
    engine.pondering = True
    engine.play(Board(QUIET), Limit(depth=3))
    assert engine.is_pondering


@pytest.mark.parametrize(
    "command",
    [
        lambda engine: engine.play(Board("a1"), Limit(time=0.001)),
        lambda engine: engine.start_play(Board("a1"), Limit(clock=0.01)).result(),
        lambda engine: engine.analyse(Board("a1"), Limit(depth=1)),
        lambda engine: engine.analysis(Board("a1")).stop(),
        lambda engine: engine.solve(Board(size=3, connect=3), Limit(nodes=9)),
        lambda engine: engine.swap2(Board(), Limit(nodes=9)),
        pe.Engine.new_game,
        pe.Engine.stop,
        pe.Engine.close,
    ],
)
def test_the_next_command_ends_it(engine, command):
    engine.ponder(Board(QUIET))
    engine.ponder(Board(QUIET), "k10")
    assert engine.is_pondering
    command(engine)
    assert not engine.is_pondering


def test_the_expected_reply_is_answered_with_less_work(engine):
    cold = warm = 0
    for move in ("k10", "j9", "k9", "l9", "i10", "k12"):
        reply = Board(f"{QUIET} {move}")
        engine.new_game()
        cold += engine.play(reply, Limit(depth=10)).nodes
        engine.new_game()
        engine.play(Board("a1"), Limit(depth=1))  # as in a game, where pondering follows a move
        engine.ponder(Board(QUIET), move, limit=Limit(depth=11))
        wait_until(lambda: not engine.is_pondering)
        warm += engine.play(reply, Limit(depth=10)).nodes
    assert warm < cold / 2


def test_it_does_not_grow_the_table_which_would_empty_it(engine):
    board, limit = Board(QUIET), Limit(depth=10, nodes=16_000)
    with pe.Engine() as idle:
        cold, warm = (idle.play(board, limit).nodes for _ in range(2))
    engine.play(board, limit)
    engine.ponder(Board("a1"), limit=Limit(depth=2))
    wait_until(lambda: not engine.is_pondering)
    assert engine.play(board, limit).nodes < warm + (cold - warm) / 4 < cold


def test_another_reply_gets_its_own_answer(engine):
    board = Board("h8 a1 i8 a2 j8 a3 r18")
    engine.ponder(board, "g8")
    board.push("a4")
    assert engine.play(board, Limit(depth=4)).move == pe.Move.parse("a5")


def test_it_does_nothing_at_a_weak_level_or_in_a_finished_game(engine):
    engine.ponder(Board("h8 a1 i8 a2 j8 a3 k8 a4 l8"))
    engine.ponder(Board("h8 a1 i8 a2 j8 a3 k8 a4"), "l8")
    engine.level = 5
    engine.ponder(Board(QUIET))
    assert not engine.is_pondering
    with pytest.raises(pe.IllegalMoveError, match="occupied"):
        engine.ponder(Board(QUIET), "j10")


def test_pondering_after_a_move_and_stopping_only_that(engine):
    board = Board(QUIET)
    with engine.stopping():
        stopped = engine.play(board, Limit(time=100))
    engine.ponder_after(board, stopped)
    assert not engine.is_pondering
    engine.ponder_after(board, engine.play(board, Limit(depth=3)))
    assert engine.is_pondering
    engine.stop_pondering()
    assert not engine.is_pondering
    with engine.analysis(board) as analysis:
        engine.stop_pondering()
        assert all(next(analysis).stopped_by is None for _ in range(8))
