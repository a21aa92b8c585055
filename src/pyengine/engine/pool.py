"""A few engines that serve many games, from threads or from asyncio."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import os
import random
import threading
import weakref
from collections import OrderedDict, deque
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from pyengine._util.checks import instance, shown, whole
from pyengine._util.cores import worker_count
from pyengine.board import Board, Moves, as_moves
from pyengine.engine.engine import MAX_LEVEL, Engine, _searchable
from pyengine.engine.job import Job, PoolAnalysis
from pyengine.engine.limit import Limit, require_limit
from pyengine.engine.params import Params
from pyengine.engine.result import Result
from pyengine.errors import EngineBusyError, EngineClosedError

_T = TypeVar("_T")
_POLL_SECONDS = 0.1  # Python handles Ctrl-C between waits
# Workers with quick jobs can keep the GIL from an event loop, and then hand it hundreds of answers
# in one turn. So a worker that is this many answers ahead of the loop waits for it, though briefly.
_MOST_UNHEARD = 4
_UNHEARD_SECONDS = 0.01


class _Order(NamedTuple):
    """`work(engine, job, *arguments)`, on an engine that is as new, with these params and seed."""

    work: Callable[..., Any]
    arguments: tuple[Any, ...]
    params: Params
    seed: int


class _Queue:
    """What the workers share. It does not refer to the pool, so that a dropped pool can end."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.waiting: OrderedDict[Job[Any], _Order] = OrderedDict()
        self.running: set[Job[Any]] = set()
        self.closed = False
        self._changed = threading.Condition()

    def put(self, order: _Order) -> Job[Any]:
        job: Job[Any] = Job(self._withdraw)
        with self._changed:
            if self.closed:
                raise EngineClosedError("the pool is closed")
            if len(self.waiting) + len(self.running) >= self.capacity:
                raise EngineBusyError(
                    f"the pool is full, with {self.capacity} jobs: try later, or raise max_queue"
                )
            self.waiting[job] = order
            self._changed.notify()
        return job

    def _withdraw(self, job: Job[Any]) -> None:
        with self._changed:
            self.waiting.pop(job, None)

    def serve(self, engine: Engine) -> None:
        unheard: deque[threading.Lock] = deque()
        with engine:
            while taken := self._take():
                if heard := taken[0]._run(functools.partial(self._work, engine, *taken)):
                    unheard.append(heard)
                if len(unheard) > _MOST_UNHEARD:
                    unheard.popleft().acquire(timeout=_UNHEARD_SECONDS)

    def _take(self) -> tuple[Job[Any], _Order] | None:
        with self._changed:
            self._changed.wait_for(lambda: self.waiting or self.closed)
            if not self.waiting:
                return None
            job, order = self.waiting.popitem(last=False)
            self.running.add(job)
            return job, order

    def _work(self, engine: Engine, job: Job[Any], order: _Order) -> Any:
        held = contextlib.ExitStack()
        try:
            if engine.params is not order.params:
                engine.params = order.params
            engine.level = None
            engine.new_game(order.seed)
            with held, job._on_stop(lambda: held.enter_context(engine.stopping())):
                return order.work(engine, job, *order.arguments)
        finally:  # before the caller hears, so that its next job finds the place free
            engine.stop()
            with self._changed:
                self.running.discard(job)

    def close(self) -> list[Job[Any]]:
        """Take no more jobs. Returns those that have not ended."""
        with self._changed:
            self.closed = True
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
        self._queue = _Queue(count + whole("max_queue", max_queue, 0))
        self._random = random.Random(None if seed is None else whole("seed", seed))
        self._endless: weakref.WeakSet[Job[Result]] = weakref.WeakSet()
        self._process = os.getpid()
        engines = [
            Engine(threads, hash_mb, params, weights=weights, book=book) for _ in range(count)
        ]
        self._params = engines[0].params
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
    ) -> Job[Result]:
        """The move of a new `Engine` with this `level`, `seed` and `params`.

        The board is copied at once. A time limit starts when the job leaves the queue.
        """
        require_limit(limit)
        position = _snapshot(board)
        level = None if level is None else whole("level", level, 1, MAX_LEVEL)
        return self._put(_play, (position, limit, level), params, seed)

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
        return self._put(_analyse, _question(board, limit, multipv, root_moves), params)

    def analysis(
        self,
        board: Board,
        limit: Limit | None = None,
        multipv: int = 1,
        root_moves: Moves | None = None,
        *,
        params: Params | None = None,
    ) -> PoolAnalysis:
        """`Engine.analysis`: a Result per depth. It keeps its engine until it ends."""
        limit = Limit() if limit is None else limit
        instance("limit", limit, Limit)
        unread: deque[Result] = deque()
        job = self._put(_stream, (unread, *_question(board, limit, multipv, root_moves)), params)
        if limit.is_empty:
            self._endless.add(job)
        return PoolAnalysis(job, unread)

    def submit(
        self, function: Callable[[Engine], _T], stop: Callable[[], object] | None = None
    ) -> Job[_T]:
        """`function(engine)` on a worker's thread, for a proof, a review or another player.

        The engine is only lent: do not keep or close it. Stopping or cancelling the job ends
        each of the engine's searches at once, and calls `stop`, which must not block.
        """
        if not callable(function):
            raise TypeError(f"function must be callable, not {shown(function)}")
        return self._put(_call, (function, stop))

    def _put(
        self,
        work: Callable[..., _T],
        arguments: tuple[Any, ...],
        params: Params | None = None,
        seed: int | None = None,
    ) -> Job[_T]:
        if os.getpid() != self._process:
            raise EngineClosedError("the pool stayed behind in the parent process: make a new one")
        wanted = self._params if params is None else params
        instance("params", wanted, Params)
        number = self._random.getrandbits(64) if seed is None else whole("seed", seed)
        return self._queue.put(_Order(work, arguments, wanted, number))

    def close(self) -> None:
        """End every job now, with `EngineClosedError`. The workers free their engines and end."""
        for job in self._queue.close():
            job._fail(EngineClosedError("the pool was closed"))

    def _wind_down(self, failed: bool) -> None:
        if failed:
            self.close()
        self._queue.close()
        for job in list(self._endless):
            job.stop()

    def _busy_threads(self) -> list[threading.Thread]:
        return [thread for thread in self._threads if thread.is_alive()]

    def __enter__(self) -> EnginePool:
        return self

    def __exit__(self, kind: type[BaseException] | None, *rest: object) -> None:
        try:
            self._wind_down(kind is not None)
            while busy := self._busy_threads():
                busy[0].join(_POLL_SECONDS)
        finally:
            self.close()

    async def __aenter__(self) -> EnginePool:
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *rest: object) -> None:
        try:
            self._wind_down(kind is not None)
            while self._busy_threads():
                await asyncio.sleep(0.002)
        finally:
            self.close()

    def __repr__(self) -> str:
        return f"<EnginePool workers={self.workers} pending={self.pending}>"


def _snapshot(board: Board) -> Board:
    _searchable(board)
    return board.copy()


def _question(
    board: Board, limit: Limit, multipv: int, root_moves: Moves | None
) -> tuple[Any, ...]:
    """The arguments of an analysis, safe from what the caller does next."""
    moves = None if root_moves is None else list(as_moves(root_moves))
    return _snapshot(board), limit, whole("multipv", multipv, 1), moves


def _play(engine: Engine, job: Job[Any], board: Board, limit: Limit, level: int | None) -> Result:
    engine.level = level
    return engine.play(board, limit)


def _analyse(engine: Engine, job: Job[Any], *question: Any) -> Result:
    return engine.analyse(*question)


def _stream(engine: Engine, job: Job[Any], unread: deque[Result], *question: Any) -> Result:
    analysis = engine.analysis(*question)
    for result in analysis:
        unread.append(result)
        job._announce()
    return analysis.result()


def _call(
    engine: Engine, job: Job[Any], function: Callable[[Engine], _T], stop: Callable[[], Any] | None
) -> _T:
    with contextlib.nullcontext() if stop is None else job._on_stop(stop):
        return function(engine)
