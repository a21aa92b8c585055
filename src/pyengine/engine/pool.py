"""A few engines that serve many games or positions, from threads or from asyncio."""

from __future__ import annotations

import contextlib
import functools
import os
import threading
import weakref
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pyengine._util.checks import random_for, require_int, require_type, short_repr
from pyengine._util.machine import worker_count
from pyengine._util.progress import progress_bar
from pyengine.board import Board, Moves, as_moves, require_unfinished
from pyengine.engine.engine import MAX_LEVEL, Engine
from pyengine.engine.job import Analysis, Job
from pyengine.engine.params import Params
from pyengine.engine.search import POLL_SECONDS, Limit, Result, require_limit
from pyengine.errors import EngineBusyError, EngineClosedError

_T = TypeVar("_T")
_Work = Callable[[Engine], _T]
# Workers with quick jobs can keep the GIL from an event loop, and then hand it hundreds of answers
# in one turn. So after this many answers a worker waits for the loop, though only briefly.
_MAX_UNDELIVERED_RESULTS = 4
_DELIVERY_SECONDS = 0.01


class _Queue:
    """What the workers share. It does not refer to the pool, so that a dropped pool can end.

    Not a ThreadPoolExecutor, which at exit would wait for every job, even an endless analysis.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.waiting: OrderedDict[Job[Any], _Work[Any]] = OrderedDict()
        self.running: set[Job[Any]] = set()
        self._is_closed = False
        self._changed = threading.Condition()

    def put(self, job: Job[_T], work: _Work[_T]) -> None:
        job.add_done_callback(self._withdraw)
        with self._changed:
            if self._is_closed:
                raise EngineClosedError("the pool is closed")
            if len(self.waiting) + len(self.running) >= self.capacity:
                raise EngineBusyError(
                    f"the pool is full, with {self.capacity} jobs: try later, or raise max_queue"
                )
            self.waiting[job] = work
            self._changed.notify()

    def _withdraw(self, job: Any) -> None:
        with self._changed:
            self.waiting.pop(job, None)

    def serve(self, engine: Engine) -> None:
        with engine:
            for count, (job, work) in enumerate(iter(self._take, None), 1):
                job._run(functools.partial(self._work, engine, job, work), BaseException)
                if job._loop is not None and count % _MAX_UNDELIVERED_RESULTS == 0:
                    delivered = threading.Event()
                    with contextlib.suppress(RuntimeError):  # the loop has closed
                        job._loop.call_soon_threadsafe(delivered.set)
                        delivered.wait(_DELIVERY_SECONDS)

    def _take(self) -> tuple[Job[Any], _Work[Any]] | None:
        with self._changed:
            self._changed.wait_for(lambda: self.waiting or self._is_closed)
            if not self.waiting:
                return None
            job, work = self.waiting.popitem(last=False)
            self.running.add(job)
            return job, work

    def _work(self, engine: Engine, job: Job[_T], work: _Work[_T]) -> _T:
        try:
            with job._token.stops(engine):
                return work(engine)
        finally:  # before the caller hears, so that its next job finds the place free
            with self._changed:
                self.running.discard(job)

    def close(self) -> list[Job[Any]]:
        """Take no more jobs. Returns those that have not ended."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
            return [*self.waiting, *self.running]


class EnginePool:
    """`workers` engines, one per core by default, that take jobs in the order of their arrival.

    No method waits for a search: each returns a `Job`, to await or to ask for its `result()`.
    At most `max_queue` jobs wait for an engine; one more raises `EngineBusyError`. An engine
    forgets each job before the next. `threads`, `hash_mb`, `params`, `weights` and `book` are
    each engine's; `seed` decides the random choices of the jobs that bring no seed of their own.

    Leaving a `with` or `async with` block waits for the jobs, unless it is left by an exception.
    """

    def __init__(
        self,
        workers: int | None = None,
        *,
        max_queue: int = 10_000,
        threads: int = 1,
        hash_mb: int = 64,
        params: Params | None = None,
        weights: str | os.PathLike[str] | None = None,
        seed: int | None = None,
        book: bool | str | os.PathLike[str] = True,
    ) -> None:
        count = worker_count(workers)
        self._queue = _Queue(count + require_int("max_queue", max_queue, 0))
        self._random = random_for(seed)
        self._endless: weakref.WeakSet[Job[Result]] = weakref.WeakSet()
        self._process = os.getpid()
        engines = [
            Engine(threads, hash_mb, params, weights=weights, book=book) for _ in range(count)
        ]
        weakref.finalize(self, self._queue.close)
        self._threads = [
            threading.Thread(target=self._queue.serve, args=[engine], name="pyengine", daemon=True)
            for engine in engines
        ]
        for thread in self._threads:
            thread.start()

    @property
    def workers(self) -> int:
        return len(self._threads)

    @property
    def pending(self) -> int:
        """The jobs that are queued or running."""
        return len(self._queue.waiting) + len(self._queue.running)

    def play(
        self,
        board: Board,
        limit: Limit,
        level: int | None = None,
        *,
        seed: int | None = None,
        params: Params | None = None,
        root_moves: Moves | None = None,
    ) -> Job[Result]:
        """The move of a new `Engine` with this `level`, `seed` and `params`.

        The board is copied at once. A time limit starts when the job leaves the queue.
        """
        require_limit(limit)
        position, moves = _snapshot(board, root_moves)
        level = None if level is None else require_int("level", level, 1, MAX_LEVEL)

        def work(engine: Engine) -> Result:
            engine.level = level
            return engine.play(position, limit, moves)

        return self._put(Job(), work, params, seed)

    def analyse(
        self,
        board: Board,
        limit: Limit,
        multipv: int = 1,
        root_moves: Moves | None = None,
        *,
        params: Params | None = None,
    ) -> Job[Result]:
        """`Engine.analyse`, as a job."""
        require_limit(limit)
        position, moves = _snapshot(board, root_moves)
        lines = require_int("multipv", multipv, 1)
        return self._put(Job(), lambda each: each.analyse(position, limit, lines, moves), params)

    def analysis(
        self,
        board: Board,
        limit: Limit | None = None,
        multipv: int = 1,
        root_moves: Moves | None = None,
        *,
        params: Params | None = None,
    ) -> Analysis:
        """`Engine.analysis`: a Result per depth. It keeps its engine until it ends."""
        limit = Limit() if limit is None else limit
        require_type("limit", limit, Limit)
        position, moves = _snapshot(board, root_moves)
        lines, analysis = require_int("multipv", multipv, 1), Analysis(Job())
        job, reader = analysis.job, weakref.ref(analysis)

        def work(engine: Engine) -> Result:
            search = engine._start_search(position, limit, lines, moves, stream=True, blocking=True)
            # If the caller has dropped the analysis, so does this line, which stops the search.
            (reader() or Analysis(job))._follow(search)
            job._leave_queue()
            return search.result()

        self._put(job, work, params, leaves_queue=False)
        if limit.is_empty:
            self._endless.add(job)
        return analysis

    def submit(
        self, function: Callable[[Engine], _T], stop: Callable[[], object] | None = None
    ) -> Job[_T]:
        """`function(engine)` on a worker's thread, for a proof, a review or another player.

        The engine is only lent, and is closed afterwards. Stopping or cancelling the job ends
        each of the engine's searches at once, and calls `stop`, which must not block.
        """
        if not callable(function):
            raise TypeError(f"function must be callable, not {short_repr(function)}")
        job: Job[_T] = Job()

        def work(engine: Engine) -> _T:
            with contextlib.nullcontext() if stop is None else job._token.calling(stop):
                return function(engine)

        return self._put(job, work)

    def _put(
        self,
        job: Job[_T],
        work: _Work[_T],
        params: Params | None = None,
        seed: int | None = None,
        leaves_queue: bool = True,
    ) -> Job[_T]:
        """Without `leaves_queue`, the work itself says when the job has started."""
        if os.getpid() != self._process:
            raise EngineClosedError("the pool stayed behind in the parent process: make a new one")
        if params is not None:
            require_type("params", params, Params)
        number = self._random.getrandbits(64) if seed is None else require_int("seed", seed)

        def on_new_engine(engine: Engine) -> _T:
            if leaves_queue:
                job._leave_queue()
            with engine._lend(params, number) as lent:
                return work(lent)

        self._queue.put(job, on_new_engine)
        return job

    def close(self) -> None:
        """End every job now, with `EngineClosedError`. The workers free their engines and end."""
        for job in self._queue.close():
            job._fail(EngineClosedError("the pool was closed"))

    def __enter__(self) -> EnginePool:
        return self

    def __exit__(self, kind: type[BaseException] | None, *rest: object) -> None:
        try:
            if kind is not None:
                self.close()
            self._queue.close()
            for job in list(self._endless):
                job.stop()
            for thread in self._threads:
                while thread.is_alive():
                    thread.join(POLL_SECONDS)
        finally:
            self.close()

    async def __aenter__(self) -> EnginePool:
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *rest: object) -> None:
        import asyncio

        try:
            await asyncio.to_thread(self.__exit__, kind)
        finally:
            self.close()

    def __repr__(self) -> str:
        return f"<EnginePool workers={self.workers} pending={self.pending}>"


def _snapshot(board: Board, root_moves: Moves | None) -> tuple[Board, Moves | None]:
    """Copies, safe from what the caller does next with its arguments."""
    require_unfinished(board)
    return board.copy(), None if root_moves is None else list(as_moves(root_moves))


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
    waiting: deque[tuple[int, Board]] = deque()
    results: list[Result | None] = []
    for number, board in enumerate(boards):
        require_type(f"board {number}", board, Board)
        results.append(None)
        if not board.is_game_over():
            waiting.append((number, board.copy()))  # a generator may yield one board many times

    def work(engine: Engine) -> None:
        while True:
            try:
                number, board = waiting.popleft()
            except IndexError:
                return
            engine.new_game()
            results[number] = engine.analyse(board, limit, multipv)
            advance()

    count = worker_count(workers, len(waiting))
    with progress_bar("Positions", len(waiting), show=progress) as advance:
        if count == 1:
            work(Engine(1, hash_mb, params, weights=weights))
        else:
            with EnginePool(count, hash_mb=hash_mb, params=params, weights=weights) as pool:
                for job in [pool.submit(work, waiting.clear) for _ in range(count)]:
                    job.result()
    return results
