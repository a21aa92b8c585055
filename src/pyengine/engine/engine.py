"""The engine: searches on native threads, with the GIL released."""

from __future__ import annotations

import atexit
import contextlib
import dataclasses
import functools
import os
import random
import time
import weakref
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NoReturn, TypeVar

from pyengine._native import core
from pyengine._native.weights import load_weights
from pyengine._util.checks import instance, shown, whole
from pyengine._util.memory import available_mb
from pyengine.board import Board, Move, Moves, as_moves
from pyengine.engine.book import Answered, Book, BookChoice
from pyengine.engine.limit import Limit, require_limit
from pyengine.engine.params import POINTS_PER_DEGREE, Params
from pyengine.engine.ponder import LONGEST, interrupt, position_to_ponder, remainder
from pyengine.engine.result import Result, Score, StoppedBy
from pyengine.engine.search import Analysis, Search, finish, halt
from pyengine.engine.settings import native_settings
from pyengine.errors import (
    EngineBusyError,
    EngineClosedError,
    Error,
    GameOverError,
    InvalidValueError,
)

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from pyengine.engine.solution import Solution
    from pyengine.engine.swap2 import Swap2Choice

MAX_THREADS = 256
MAX_LEVEL = 10
_NOTICEABLE = 1e-4  # seconds; a shorter look into the book is not worth a new Limit
# A search this short runs on the calling thread, which keeps its caches warm, and is still over
# soon enough for Ctrl-C. In renju one node can take any time.
_BRIEF_NODES = 25_000
_BRIEF_SECONDS = 0.03

_Answer = TypeVar("_Answer")


class Engine:
    """The native engine. One search runs at a time; use several engines for several.

    `level` (1 to 10, or None for full strength) and `seed` affect `play` only.
    `weights` is a network or pattern file to use in place of the shipped one.
    `book` is True for the shipped proofs, False for none, or a certificate file: see `play`.
    With `pondering`, each `play` ends by calling `ponder`.
    """

    def __init__(
        self,
        threads: int = 1,
        hash_mb: int = 64,
        params: Params | None = None,
        level: int | None = None,
        seed: int | None = None,
        weights: str | os.PathLike[str] | None = None,
        *,
        pondering: bool = False,
        book: BookChoice = True,
    ) -> None:
        self.book = book
        self.pondering = pondering
        self._pondered: core.Task | None = None
        self._stops = 0
        self._threads = whole("threads", threads, 1, MAX_THREADS)
        self._hash_mb = whole("hash_mb", hash_mb, 1)
        self._random = random.Random(None if seed is None else whole("seed", seed))
        self._weights = None if weights is None else load_weights(weights)
        self._core: core.Engine | None = None
        self.level = level
        self.params = Params() if params is None else params
        room = available_mb()
        if self._hash_mb > (1 << 20 if room is None else room):
            have = "more than can be addressed" if room is None else f"only {room} MB is available"
            raise MemoryError(f"hash_mb is {min(self._hash_mb, 10**18)}, but {have}")
        self._core = core.Engine(self._threads, self._hash_mb)
        _engines.add(self)

    @property
    def threads(self) -> int:
        return self._threads

    @property
    def hash_mb(self) -> int:
        return self._hash_mb

    @property
    def level(self) -> int | None:
        """How well `play` plays. A change holds from the next search."""
        return self._level

    @level.setter
    def level(self, level: int | None) -> None:
        self._level = None if level is None else whole("level", level, 1, MAX_LEVEL)

    @property
    def book(self) -> BookChoice:
        """The proofs that `play` follows. A change holds from the next move."""
        return self._book.choice

    @book.setter
    def book(self, book: BookChoice) -> None:
        self._book = Book(book)

    @property
    def params(self) -> Params:
        """A change holds from the next search, which forgets the earlier ones."""
        return self._params

    @params.setter
    def params(self, params: Params) -> None:
        instance("params", params, Params)
        self._settings = native_settings(params, self._weights)
        self._params = params

    def play(self, board: Board, limit: Limit) -> Result:
        """Choose a move. Obeys `level`, answers a forced move at once, and picks at random among
        moves that the position's symmetry makes equal.

        At full strength, and limited only by time or a clock, it follows a proof in the `book` that
        covers the position. The Result's `stopped_by` is then PROOF.
        """
        result = self._guarded(lambda: self._play(board, limit, blocking=True).result())
        if self.pondering and result.stopped_by not in (StoppedBy.STOP, StoppedBy.PROOF):
            after = board.copy()
            after.push(result.move)
            self.ponder(after, *result.pv[1:2])
        return result

    def start_play(self, board: Board, limit: Limit) -> Search:
        """`play` in the background. The board may be changed as soon as this returns."""
        return self._guarded(lambda: self._play(board, limit, blocking=False))

    def ponder(
        self, board: Board, expected: Move | str | None = None, *, limit: Limit = LONGEST
    ) -> None:
        """Think in the background while the opponent is to move on `board`: about the `expected`
        reply, which is `pv[1]` of the engine's last Result, or else about every reply.

        The next search, `new_game`, `stop` or `close` ends it, as does the limit (five minutes).
        It does nothing below full strength, or in a finished game.
        """
        instance("board", board, Board)
        instance("limit", limit, Limit)
        position = position_to_ponder(board, expected)
        if position is not None and (self._level or MAX_LEVEL) == MAX_LEVEL:
            try:
                self._pondered = self._start(position, limit, pondering=True)
            except (MemoryError, RuntimeError) as error:
                if isinstance(error, Error):  # a lack of memory or threads loses no move
                    raise

    @property
    def is_pondering(self) -> bool:
        return (task := self._pondered) is not None and not task.done()

    def analyse(
        self, board: Board, limit: Limit, multipv: int = 1, root_moves: Moves | None = None
    ) -> Result:
        """The best `multipv` moves, of `root_moves` if given. Never random, at full strength."""
        require_limit(limit)

        def search() -> Result:
            task = self._start(board, limit, multipv=multipv, root_moves=root_moves, blocking=True)
            return Search(task, board._points, board.turn).result()

        return self._guarded(search)

    def analysis(
        self,
        board: Board,
        limit: Limit | None = None,
        multipv: int = 1,
        root_moves: Moves | None = None,
    ) -> Analysis:
        """`analyse` in the background, with a Result per depth. Use it in a `with` block."""
        limit = Limit() if limit is None else limit
        instance("limit", limit, Limit)

        def start() -> Analysis:
            task = self._start(board, limit, multipv=multipv, root_moves=root_moves, stream=True)
            return Analysis(task, board._points, board.turn)

        return self._guarded(start)

    def solve(self, board: Board, limit: Limit, method: str = "any") -> Solution:
        """Prove the position a win, loss or draw for the side to move, ignoring the crop.

        `method="fours"` looks only for a win in which every move makes a four (a VCF).
        """
        from pyengine.engine.solution import read_solution

        require_limit(limit)
        if method not in ("any", "fours"):
            raise InvalidValueError(f"method must be 'any' or 'fours', not {shown(method)}")
        position, native = _searchable(board), self._native()
        root = board.copy()

        def search() -> Solution:
            task = native.solve(position, self._settings, _native_limit(limit), method == "fours")
            finish(task)
            return read_solution(task, root)

        return self._guarded(search)

    def swap2(self, board: Board, limit: Limit, add_two: bool = True) -> Swap2Choice:
        """Its turn in a Swap2 opening: set three stones on the empty board; after three, take a
        colour or, with `add_two`, add two more; after five, take a colour."""
        from pyengine.engine.swap2 import choose

        stops = self._stops
        analyse = self._analyse_until(lambda: self._stops != stops)
        return choose(analyse, board, limit, self._random, add_two)

    def evaluate(self, board: Board) -> Score:
        """The static score for the side to move, with no search. A forced block is played first,
        and a win or loss that shows at a glance scores 6000 either way."""
        return Score(self._native().evaluate(_searchable(board), self._settings), board.turn)

    def policy(self, board: Board) -> NDArray[np.float32]:
        """How likely each move is to be the best, with no search: `[y, x]`, summing to 1.

        Illegal moves get 0, and so do those that the search would not try: outside the crop, or
        beside the point when there is a win to take or a threat to answer.
        """
        from pyengine.engine.appraisal import policy

        self._native()
        return policy(_searchable(board), self._settings)

    def move_region(self, board: Board) -> list[Move]:
        """The legal moves that the crop leaves to the search, threats aside."""
        instance("board", board, Board)
        if board.is_game_over():
            return []
        return [board._points[i] for i in core.Probe(board._core, self._settings).region()]

    def stop(self) -> None:
        """End the running search, if any, from any thread. Its caller gets the best so far."""
        self._stops += 1
        native = self._core
        if native is not None and (task := native.task()) is not None:
            halt(task)

    @contextlib.contextmanager
    def stopping(self) -> Iterator[None]:
        """Inside this block the running search, and every one that starts, ends at once.

        `stop` does nothing to a search that another thread has yet to begin. To end that thread's
        work for certain, wait for it in here. Entering never blocks, so it suits an event loop.
        """
        native = self._core
        hold = None if native is None else native.stopping()
        try:
            yield
        finally:
            del hold

    def new_game(self, seed: int | None = None) -> None:
        """Forget all earlier searches. With a `seed`, play on as a new engine with it would."""
        self._native().new_game()
        if seed is not None:
            self._random.seed(whole("seed", seed))

    def close(self) -> None:
        """Stop any search and free the hash table. Closing twice is harmless."""
        self.stop()
        self._core = None

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Engine threads={self._threads} hash_mb={self._hash_mb} level={self._level}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("an Engine cannot be pickled: send its Params, and make one per process")

    def _native(self) -> core.Engine:
        if (native := self._core) is None:
            raise EngineClosedError("the engine is closed")
        if (task := self._pondered) is not None:
            halt(task)
            self._pondered = None
        return native

    def _analyse_until(self, stopped: Callable[[], bool]) -> Callable[[Board, Limit], Result]:
        """`analyse` for a job of many searches, which a stop between two of them must end too."""

        def search(board: Board, limit: Limit) -> Result:
            running = Search(self._start(board, limit, blocking=True), board._points, board.turn)
            if not stopped():
                return running.result()
            running.stop()
            return dataclasses.replace(running.result(), stopped_by=StoppedBy.STOP)

        return lambda board, limit: self._guarded(lambda: search(board, limit))

    def _guarded(self, search: Callable[[], _Answer]) -> _Answer:
        """Ctrl-C can land between a search's start and the wait for it: leave none running."""
        try:
            return search()
        except KeyboardInterrupt:
            self.stop()
            raise

    def _play(
        self,
        board: Board,
        limit: Limit,
        blocking: bool,
        root_moves: Moves | None = None,
        stream: bool = False,
    ) -> Search:
        """With `stream` the Search is an Analysis, for a brain that shows its progress."""
        require_limit(limit)
        _searchable(board)
        # Any mirror image of the answer is as good, so read it through one chosen at random.
        mirrors = board._own_symmetries()
        points = board._points
        if len(mirrors) > 1 and root_moves is None:
            points = tuple(points[index] for index in self._random.choice(mirrors))
        level = self._level or MAX_LEVEL
        began = time.perf_counter()
        proved = self._look_up(board, limit) if level == MAX_LEVEL and root_moves is None else None
        if proved is None and time.perf_counter() - began > _NOTICEABLE:
            limit = remainder(limit, began)
        task = proved or self._start(
            board, limit, level=level, root_moves=root_moves, stream=stream, blocking=blocking
        )
        return (Analysis if stream else Search)(task, points, board.turn)

    def _look_up(self, board: Board, limit: Limit) -> Answered | None:
        """A depth, a node count or a temperature is a wish for other play than the best."""
        if limit.depth or limit.nodes or self._params.temperature:
            return None
        found = self._book.look_up(board, limit)
        if found and (task := self._native().task()) is not None and not task.done():
            raise EngineBusyError("the engine is still searching: stop() it, or wait for it")
        return found

    def _start(
        self,
        board: Board,
        limit: Limit,
        *,
        level: int = 0,
        multipv: int = 1,
        root_moves: Moves | None = None,
        stream: bool = False,
        blocking: bool = False,
        pondering: bool = False,
    ) -> core.Search:
        """`level` is 0 to analyse."""
        position = _searchable(board)
        if (task := self._pondered) is not None:
            limit = interrupt(task, limit)
        brief = (limit.nodes or _BRIEF_NODES + 1) <= _BRIEF_NODES and board.rule != "renju"
        brief |= limit.time is not None and limit.time <= _BRIEF_SECONDS
        temperature = round(self._params.temperature * POINTS_PER_DEGREE) if level else 0
        search = functools.partial(
            self._native().search,
            position,
            self._settings,
            _native_limit(limit),
            min(whole("multipv", multipv, 1), len(board._points)),
            [] if root_moves is None else _root_indices(board, root_moves),
            level,
            temperature,
            self._random.getrandbits(64) if 0 < level < MAX_LEVEL or temperature else 0,
            stream,
            pondering,
        )
        try:
            return search(blocking and brief)
        except RuntimeError as error:
            if isinstance(error, EngineBusyError) or not blocking:
                raise
            return search(True)  # the system has no thread to give, so use this one


def _searchable(board: Board) -> core.Board:
    instance("board", board, Board)
    if board.is_game_over():
        raise GameOverError(f"the game is over: {board.outcome()}")
    return board._core


def _native_limit(limit: Limit) -> core.Limit:
    """The core reads zero as no limit, and a negative clock as none."""
    clock = -1.0 if limit.clock is None else max(0.0, limit.clock)
    depth, nodes = min(limit.depth or 0, 10_000), min(limit.nodes or 0, 1 << 62)
    return depth, nodes, limit.time or 0.0, clock, limit.increment


def _root_indices(board: Board, root_moves: Moves) -> list[int]:
    trial = board.copy()
    indices = set()
    for move in as_moves(root_moves):
        trial.push(move)
        indices.add(board.index(trial.pop()))
    if not indices:
        raise InvalidValueError("root_moves is empty: pass None to search every move")
    return sorted(indices)


_engines: weakref.WeakSet[Engine] = weakref.WeakSet()


@atexit.register
def _stop_all() -> None:
    for engine in list(_engines):
        engine.stop()


def _after_fork() -> None:
    """Native threads do not survive a fork, so the child's engines start again idle."""
    for engine in list(_engines):
        if engine._core is not None:
            engine._core.after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
