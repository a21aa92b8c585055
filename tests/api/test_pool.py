"""EnginePool, from threads and from asyncio, and `async for` over an analysis."""

import asyncio
import concurrent.futures
import gc
import queue
import threading

import pytest

import pyengine as pe

BOARD = pe.Board("j10 k11 l10")
SHORT = pe.Limit(nodes=300)
ENDLESS = pe.Limit(time=3600)
WAIT = 60  # only so that a fault fails the test instead of hanging it


def small_pool(workers=1, **options):
    return pe.EnginePool(workers, hash_mb=1, **options)


def test_a_job_is_the_move_of_a_new_engine_whichever_worker_takes_it():
    cases = [(level, seed) for level in (1, 4, 7, None) for seed in range(4)]
    board = BOARD.copy()
    with small_pool(3) as pool:
        jobs = [pool.play(board, SHORT, level=level, seed=seed) for level, seed in cases]
        board.pop()  # the jobs have their own copies
    for job, (level, seed) in zip(jobs, cases, strict=True):
        alone = pe.Engine(hash_mb=1, level=level, seed=seed).play(BOARD, SHORT)
        assert (job.result().pv, job.result().score) == (alone.pv, alone.score)


def test_a_jobs_params_do_not_stay_with_the_engine():
    patterns = pe.Params(evaluation="patterns")
    with small_pool() as pool:
        jobs = [pool.analyse(BOARD, SHORT, 2, params=each) for each in (patterns, None)]
    for job, params in zip(jobs, (patterns, None), strict=True):
        assert job.result().lines == pe.Engine(1, 1, params).analyse(BOARD, SHORT, 2).lines


def test_the_queue_is_bounded_and_a_cancelled_job_frees_its_place():
    with small_pool(max_queue=1) as pool:
        running, queued = pool.play(BOARD, ENDLESS), pool.play(BOARD, ENDLESS)
        with pytest.raises(pe.EngineBusyError, match="max_queue"):
            pool.play(BOARD, SHORT)
        with pytest.raises(TimeoutError):
            queued.result(timeout=0.01)
        assert queued.cancel()
        with pytest.raises(concurrent.futures.CancelledError):
            queued.result()
        last = pool.play(BOARD, ENDLESS)
        last.stop()  # before it has begun
        running.stop()
        assert running.result(WAIT).stopped_by == last.result(WAIT).stopped_by == "stop"
        assert not last.cancel()
        assert pool.pending == 0


def test_bad_input_is_refused_at_once_and_a_failed_job_harms_no_other():
    with small_pool() as pool:
        with pytest.raises(pe.InvalidValueError, match="level"):
            pool.play(BOARD, SHORT, level=11)
        with pytest.raises(pe.GameOverError):
            pool.play(pe.Board("a1 a2 b1 b2 c1", size=3, connect=3), SHORT)
        with pytest.raises(pe.InvalidValueError, match="empty"):
            pool.analyse(BOARD, pe.Limit())
        with pytest.raises(ZeroDivisionError):
            pool.submit(lambda engine: (engine.analysis(BOARD), 1 / 0)).result(WAIT)
        assert pool.submit(lambda engine: engine.play(BOARD, SHORT)).result(WAIT).nodes
    with pytest.raises(pe.EngineClosedError):
        pool.play(BOARD, SHORT)


def test_closing_ends_every_job_and_a_dropped_pool_its_threads():
    pool = small_pool()
    jobs = [pool.play(BOARD, ENDLESS) for _ in range(3)]
    pool.close()
    for job in jobs:
        with pytest.raises(pe.EngineClosedError):
            job.result(WAIT)
    assert small_pool().play(BOARD, SHORT).result(WAIT).nodes
    gc.collect()
    for thread in threading.enumerate():
        if thread.name == "pyengine":
            thread.join(WAIT)
            assert not thread.is_alive()


def test_many_async_games_end():
    async def game(pool, level):
        board = pe.Board(size=9)
        while not board.is_game_over():
            board.push((await pool.play(board, SHORT, level=level)).move)
        return str(board.moves)

    async def main():
        async with small_pool(2, seed=1) as pool:
            return await asyncio.gather(*(game(pool, 1 + n % 3) for n in range(20)))

    assert len(set(asyncio.run(main()))) == 20


@pytest.mark.parametrize("steps", [0, 1, 5])
def test_cancelling_the_task_frees_the_engine(steps):
    async def main():
        async with small_pool() as pool:
            job = pool.play(BOARD, ENDLESS)
            task = asyncio.create_task(job)
            for _ in range(steps):
                await asyncio.sleep(0.001)
            task.cancel()
            await asyncio.wait([task])
            assert task.cancelled()
            assert job.cancelled()
            assert (await asyncio.wait_for(pool.play(BOARD, SHORT), WAIT)).nodes

    asyncio.run(main())


def test_a_submitted_function_is_told_to_stop():
    async def main():
        async with small_pool() as pool:
            told = threading.Event()
            job = pool.submit(lambda engine: told.wait(WAIT), stop=told.set)
            await job.started()
            job.stop()
            return await job

    assert asyncio.run(main()) is True


def test_an_analysis_streams_the_same_from_an_engine_and_a_pool():
    limit = pe.Limit(depth=5)

    async def lines(stream):
        return [(result.depth, result.pv, result.stopped_by) async for result in stream]

    expected = [(r.depth, r.pv, r.stopped_by) for r in pe.Engine(1, 1).analysis(BOARD, limit)]
    assert len(expected) == 5
    assert asyncio.run(lines(pe.Engine(1, 1).analysis(BOARD, limit))) == expected
    with small_pool() as pool:
        assert asyncio.run(lines(pool.analysis(BOARD, limit))) == expected
        assert [(r.depth, r.pv, r.stopped_by) for r in pool.analysis(BOARD, limit)] == expected


def test_leaving_an_async_for_frees_the_engine():
    async def main():
        engine = pe.Engine(1, 1)
        async with small_pool() as pool:
            for source in (engine, pool):
                async for result in source.analysis(BOARD):
                    if result.depth == 3:
                        break
            assert engine.play(BOARD, SHORT).nodes
            assert (await asyncio.wait_for(pool.play(BOARD, SHORT), WAIT)).nodes
            endless = pool.analysis(BOARD)
        return await endless.job

    assert asyncio.run(main()).stopped_by == "stop"


def test_nothing_that_a_job_does_to_its_engine_reaches_the_next():
    def settings(engine):
        return engine.book, engine.pondering, engine.level, engine.params, engine.is_pondering

    def meddle(engine):
        with engine:
            engine.book, engine.pondering, engine.params = False, True, pe.Params(3)
            engine.play(BOARD, SHORT)
            engine.level = 2
        return engine

    with small_pool() as pool:
        kept = pool.submit(meddle).result(WAIT)
        assert pool.submit(settings).result(WAIT) == settings(pe.Engine())
        proved = pool.play(pe.Board("j10 a1"), pe.Limit(time=1))
        assert proved.result(WAIT).stopped_by == "proof"
        with pytest.raises(pe.EngineClosedError):
            kept.play(BOARD, SHORT)


def test_jobs_are_standard_futures():
    with small_pool() as pool:
        jobs = [
            pool.play(BOARD, ENDLESS),
            pool.play(BOARD, SHORT),
            pe.Engine().start_play(BOARD, SHORT),
        ]
        jobs[0].cancel()
        assert set(concurrent.futures.as_completed(jobs, WAIT)) == set(jobs)
    assert [job.cancelled() for job in jobs] == [True, False, False]


def test_an_engines_own_search_tells_those_who_do_not_ask_it():
    engine, told = pe.Engine(1, 1), threading.Event()
    engine.start_play(BOARD, pe.Limit(time=0.02)).add_done_callback(lambda _: told.set())
    assert told.wait(WAIT)
    search = engine.start_play(BOARD, ENDLESS)
    assert not concurrent.futures.wait([search], 0.01).done
    assert search.running()
    engine.stop()
    assert concurrent.futures.wait([search], WAIT).done == {search}
    assert search.result().stopped_by == "stop"


def test_a_queued_analysis_can_be_read_dropped_or_cancelled():
    with small_pool() as pool:
        first = pool.play(BOARD, ENDLESS)
        dropped, cancelled = pool.analysis(BOARD).job, pool.analysis(BOARD)
        read = pool.analysis(BOARD, pe.Limit(depth=3))
        assert not read.job.running()
        cancelled.job.cancel()
        with pytest.raises(concurrent.futures.CancelledError):
            next(cancelled)
        threading.Timer(0.05, first.stop).start()
        assert [result.depth for result in read] == [1, 2, 3]
        assert dropped.result(WAIT).stopped_by == "stop"


@pytest.mark.parametrize("error", [TimeoutError, queue.Empty])
def test_a_jobs_own_timeout_is_not_taken_for_the_end_of_a_wait(error):
    def fail(engine):
        raise error("its own")

    with small_pool() as pool, pytest.raises(error, match="its own"):
        pool.submit(fail).result(WAIT)
