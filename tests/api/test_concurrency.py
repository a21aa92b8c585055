"""Searches beside other things: threads, signals, forks and the interpreter's end."""

import asyncio
import copy
import gc
import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import PATIENCE, QUIET, run_python, wait_until

import pyengine as pe
from pyengine import Board, Limit
from pyengine.engine import StopToken

ENDLESS = Limit(time=10 * PATIENCE)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and fork")


def test_a_busy_engine_refuses_a_second_search_and_goes_on(engine):
    board = Board(QUIET)
    search = engine.start_play(board, ENDLESS)
    board.pop()
    for method in (engine.play, engine.analyse, engine.solve, engine.analysis):
        with pytest.raises(pe.EngineBusyError):
            method(board, Limit(depth=1))
    with pytest.raises(TimeoutError):
        search.result(timeout=0.01)
    assert not search.done()
    search.stop()
    assert search.result().stopped_by is pe.StoppedBy.STOP
    assert Board(QUIET).is_legal(search.result().move)
    assert engine.play(board, Limit(depth=2)).depth == 2


@pytest.mark.parametrize("method", ["play", "analyse", "solve"])
def test_stop_from_another_thread(engine, method):
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(getattr(engine, method), Board("a1 j10 r18 a18"), ENDLESS)
        wait_until(lambda: engine.stop() or running.done())
    assert running.result().stopped_by is pe.StoppedBy.STOP


def test_a_stop_while_idle_does_not_end_the_next_search(engine):
    engine.stop()
    assert engine.analyse(Board(QUIET), Limit(depth=8)).depth == 8


def test_a_stream_has_a_result_for_each_depth(engine):
    with engine.analysis(Board(QUIET), Limit(depth=6)) as stream:
        results = list(stream)
    assert [(r.depth, r.stopped_by) for r in results] == [
        *((depth, None) for depth in range(1, 6)),
        (6, "depth"),
    ]
    with engine.analysis(Board(QUIET)) as stream:
        next(stream)
    assert stream.done()


def test_awaiting_and_cancelling(engine):
    async def both():
        result = await engine.start_play(Board(QUIET), Limit(depth=5))
        endless = engine.start_play(Board(QUIET), ENDLESS)
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(endless, 0.02)
        return result.depth, endless.done()

    assert asyncio.run(both()) == (5, True)


def test_a_cancellation_before_the_tasks_first_step_ends_the_search(engine):
    async def cancel_at_once():
        search = engine.start_play(Board(QUIET), ENDLESS)
        task = asyncio.ensure_future(search)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert search.done()
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(search := engine.start_play(Board(QUIET), ENDLESS), 0)
        assert search.done()
        search = engine.start_play(Board(QUIET), Limit(depth=9))
        both = await asyncio.gather(asyncio.create_task(search), asyncio.create_task(search))
        assert [result.depth for result in both] == [9, 9]
        analysis = engine.analysis(Board(QUIET), Limit(depth=5))
        assert (await asyncio.wait_for(analysis, PATIENCE)).depth == 5

    asyncio.run(cancel_at_once())


def test_an_analysis_that_is_lost_before_its_with_block_stops(engine):
    engine.analysis(Board(QUIET))
    assert engine.analyse(Board(QUIET), Limit(depth=2)).depth == 2


@pytest.mark.parametrize("make", [pe.Engine, pe.EnginePool])
def test_a_dropped_analysis_ends_with_no_python_code_that_could_swallow_ctrl_c(make):
    with make(1, hash_mb=1) as source:
        analysis, calls = source.analysis(Board(QUIET), ENDLESS), []
        next(analysis)
        job = analysis.job
        gc.collect()
        sys.setprofile(lambda frame, event, _: calls.append(event))
        del analysis
        sys.setprofile(None)
        assert "call" not in calls
        assert job.result(PATIENCE).stopped_by == "stop"


@posix_only
def test_ctrl_c_at_any_moment_of_an_analysis_leaves_the_engine_free():
    code = f"""
        import signal, pyengine as pe
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        engine, board = pe.Engine(hash_mb=1), pe.Board("{QUIET}")
        engine.analysis(board).stop()  # loads its module
        for microseconds in range(2, 300, 2):
            try:
                signal.setitimer(signal.ITIMER_REAL, microseconds / 1e6)
                with engine.analysis(board) as stream:
                    list(stream)
            except KeyboardInterrupt:
                stream = None
            engine.analyse(board, pe.Limit(depth=1))
        print("free")
    """
    assert run_python(code) == "free\n"


@pytest.mark.parametrize("method", ["play", "analyse", "solve"])
def test_a_stop_that_comes_before_the_search_is_not_lost(engine, method):
    board = Board("a1 j10 r18 a18")
    with engine.stopping():
        assert getattr(engine, method)(board, ENDLESS).stopped_by is pe.StoppedBy.STOP
    assert engine.analyse(board, Limit(depth=6)).depth == 6
    search = engine.start_play(board, ENDLESS)
    with engine.stopping():
        assert search.result(PATIENCE).stopped_by is pe.StoppedBy.STOP


@pytest.mark.parametrize("threads", [2, 5])
def test_several_threads_search_together(threads):
    with pe.Engine(threads, 1) as engine:
        win = engine.analyse(Board("h8 a1 i8 a3 j9 r1 j10 r3"), Limit(nodes=100_000))
        assert win.score.mate_plies == 5
        for _ in range(20):
            engine.start_play(Board(QUIET), ENDLESS).stop()
        assert engine.analyse(Board(QUIET), Limit(depth=11), multipv=2).depth == 11


def test_engines_in_python_threads_do_not_touch_each_other():
    def search(_):
        result = pe.Engine(hash_mb=1).analyse(Board(QUIET), Limit(nodes=40_000))
        return result.score.value, *result.pv

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(search, range(8))) == {search(0)}


def test_many_threads_may_share_one_engine_and_get_busy_errors(engine):
    answers = []

    def hammer():
        for _ in range(50):
            try:
                answers.append(engine.play(Board(QUIET), Limit(nodes=500)).move)
            except pe.EngineBusyError:
                engine.stop()

    threads = [threading.Thread(target=hammer) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers
    assert all(map(Board(QUIET).is_legal, answers))


def test_a_search_outlives_its_engine_and_an_engine_its_search():
    search = pe.Engine(2, 1).start_play(Board(QUIET), Limit(depth=12))
    gc.collect()
    assert search.result().depth == 12
    engine = pe.Engine(2, 1)
    engine.start_play(Board(QUIET), ENDLESS)
    gc.collect()
    engine.stop()
    assert engine.play(Board(QUIET), Limit(depth=2)).depth == 2


@posix_only
@pytest.mark.parametrize(
    "call",
    [
        "engine.play(board, limit)",
        "engine.solve(board, limit)",
        "list(engine.analysis(board))",
        "pe.analyse_many([board] * 9, limit, 2, hash_mb=1)",
    ],
)
def test_ctrl_c_ends_a_search_and_leaves_the_engine_usable(call):
    code = f"""
        import os, signal, threading, pyengine as pe
        signal.signal(signal.SIGINT, signal.default_int_handler)
        engine, board, limit = pe.Engine(2, 1), pe.Board("a1 j10 r18 a18"), pe.Limit(time=1e6)
        try:
            threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
            {call}
        except KeyboardInterrupt:
            print(engine.play(board, pe.Limit(depth=2)).depth)
    """
    assert run_python(code) == "2\n"


@pytest.mark.parametrize(
    "start",
    [
        "search = engine.start_play(board, limit)",
        "threading.Thread(target=engine.play, args=(board, limit), daemon=True).start()",
        "threading.Thread(target=engine.solve, args=(board, limit), daemon=True).start()",
    ],
)
def test_the_interpreter_exits_during_a_search(start):
    code = f"""
        import threading, time, pyengine as pe
        engine, board, limit = pe.Engine(2, 1), pe.Board("a1 j10 r18 a18"), pe.Limit(time=1e6)
        {start}
        time.sleep(0.2)
        print("leaving")
    """
    assert run_python(code) == "leaving\n"


@pytest.mark.parametrize("method", [pytest.param("fork", marks=posix_only), "spawn"])
def test_multiprocessing_during_a_search(method, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"""
import multiprocessing, warnings, pyengine as pe
warnings.simplefilter("ignore", DeprecationWarning)  # fork() beside threads
engine = pe.Engine(2, 1)

def depth(board):
    return engine.analyse(board, pe.Limit(depth=3)).depth

if __name__ == "__main__":
    search = engine.start_play(pe.Board("{QUIET}"), pe.Limit(time=1e6))
    with multiprocessing.get_context("{method}").Pool(2) as pool:
        print(pool.map(depth, [pe.Board("j10")] * 3), search.done())
""")
    code = "import runpy, sys; runpy.run_path(sys.argv[1], run_name='__main__')"
    assert run_python(code, script) == "[3, 3, 3] False\n"


@posix_only
@pytest.mark.parametrize(
    "player",
    ["pe.Engine(hash_mb=1, level=3, seed=SEED)", "pe.RandomPlayer(SEED)", "PerfectPlayer(SEED)"],
)
def test_forked_workers_repeat_each_other_only_with_a_seed(player):
    code = f"""
        import multiprocessing, pyengine as pe
        from pyengine.tictactoe import PerfectPlayer, new_board

        def game(_):
            board = new_board() if isinstance(player, PerfectPlayer) else pe.Board("j10 k11 l10")
            return str([player.play(board, pe.Limit(nodes=99)).move for _ in range(40)])

        for SEED in (None, 1):
            player = {player}
            with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as workers:
                print(len(set(workers.map(game, range(4), 1))))
    """
    assert run_python(code) == "4\n1\n"


def test_copies_of_a_player_repeat_each_other_only_with_a_seed():
    def games(player):
        copies = [pickle.loads(pickle.dumps(player)), copy.deepcopy(player), player]
        return {tuple(each.play(Board()).move for _ in range(9)) for each in copies}

    assert (len(games(pe.RandomPlayer())), len(games(pe.RandomPlayer(1)))) == (3, 1)


@posix_only
@pytest.mark.parametrize("source", ["pe.EnginePool(1, hash_mb=1)", "pe.Engine(1, 1)"])
@pytest.mark.parametrize("wait", ["stream.result()", "list(stream)", "asyncio.run(wait(stream))"])
def test_waiting_in_a_forked_child_raises(source, wait):
    code = f"""
        import asyncio, os, warnings, pyengine as pe
        warnings.simplefilter("ignore", DeprecationWarning)  # fork() beside threads

        async def wait(stream):
            await stream

        with {source} as source, source.analysis(pe.Board("{QUIET}")) as stream:
            if not (child := os.fork()):
                try:
                    {wait}
                except pe.EngineClosedError as error:
                    print(error, flush=True)
                finally:
                    os._exit(0)
            os.waitpid(child, 0)
            print(stream.done())
    """
    assert run_python(code).endswith(" stayed behind in the parent process\nFalse\n")


def test_a_stop_ends_all_the_searches_of_a_swap2_turn(engine):
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(engine.swap2, Board(), ENDLESS)
        wait_until(lambda: engine.stop() or running.done())
    assert len(running.result().moves) == 3
    assert engine.analyse(Board(QUIET), Limit(depth=6)).depth == 6


def test_a_token_stops_a_player_only_inside_its_block(engine):
    token = StopToken()
    token.set()
    with token.stops(engine):
        assert engine.play(Board(QUIET), ENDLESS).stopped_by == "stop"
    assert engine.play(Board(QUIET), Limit(depth=6)).depth == 6


@pytest.mark.parametrize("method", ["play", "analyse"])
def test_progress_sees_each_depth_and_ends_the_search_if_it_raises(engine, method):
    search, seen = getattr(engine, method), []
    with pytest.raises(ZeroDivisionError):
        search(Board(QUIET), ENDLESS, progress=lambda result: 1 / 0)
    result = search(Board(QUIET), Limit(depth=4), progress=seen.append)
    assert [each.depth for each in seen] == [1, 2, 3, 4]
    assert seen[-1] == result
