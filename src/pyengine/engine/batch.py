"""Many positions at once, on all cores."""

from __future__ import annotations

import contextlib
import os
import queue
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait

from pyengine._util.checks import instance
from pyengine._util.cores import worker_count
from pyengine._util.progress import progress_bar
from pyengine.board import Board
from pyengine.engine.engine import Engine
from pyengine.engine.limit import Limit, require_limit
from pyengine.engine.params import Params
from pyengine.engine.result import Result

_POLL_SECONDS = 0.05


def analyse_many(
    boards: Iterable[Board],
    limit: Limit,
    workers: int | None = None,
    *,
    multipv: int = 1,
    params: Params | None = None,
    weights: str | os.PathLike[str] | None = None,
    hash_mb: int = 64,
    progress: bool | None = None,
) -> list[Result | None]:
    """`Engine.analyse` for each board, in order, each as if alone. A finished game gives None.

    The workers are threads, one per core by default, each with an engine and `hash_mb` of its own.
    `progress` draws a bar on stderr; by default, only on a terminal or in a notebook.
    """
    require_limit(limit)
    count = worker_count(workers)
    waiting: queue.SimpleQueue[tuple[int, Board]] = queue.SimpleQueue()
    results: list[Result | None] = []
    for number, board in enumerate(boards):
        instance(f"board {number}", board, Board)
        results.append(None)
        if not board.is_game_over():
            waiting.put((number, board.copy()))  # a generator may yield one board again and again
    total = waiting.qsize()
    engines = [Engine(1, hash_mb, params, weights=weights) for _ in range(min(count, total) or 1)]

    def work(engine: Engine) -> None:
        while job := _take(waiting):
            engine.new_game()
            results[job[0]] = engine.analyse(job[1], limit, multipv)
            advance()

    with (
        progress_bar("Positions", total, show=progress) as advance,
        ThreadPoolExecutor(len(engines)) as pool,
    ):
        try:
            running = {pool.submit(work, engine) for engine in engines}
            while running:
                ended, running = wait(running, _POLL_SECONDS)
                for each in ended:
                    each.result()
        finally:
            while _take(waiting):
                pass
            with contextlib.ExitStack() as stopped:
                for engine in engines:
                    stopped.enter_context(engine.stopping())
                pool.shutdown()
    return results


def _take(waiting: queue.SimpleQueue[tuple[int, Board]]) -> tuple[int, Board] | None:
    try:
        return waiting.get_nowait()
    except queue.Empty:
        return None
