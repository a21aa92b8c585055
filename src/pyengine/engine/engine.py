"""The engine: its searches, on native threads with the GIL released, and its static evaluation."""

from __future__ import annotations

import _thread
import atexit
import contextlib
import dataclasses
import functools
import os
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Concatenate, NoReturn, ParamSpec, TypeVar

from pyengine._native import core
from pyengine._native.weights import load_weights
from pyengine._util.checks import random_for, require_int, require_type, short_repr
from pyengine._util.machine import available_mb
from pyengine.board import (
    Board,
    Color,
    Move,
    Moves,
    Rule,
    as_color,
    as_grids,
    as_moves,
    require_unfinished,
)
from pyengine.engine.book import Book, BookChoice
from pyengine.engine.params import POINTS_PER_DEGREE, Params, native_settings
from pyengine.engine.search import (
    Limit,
    NativeSearch,
    Progress,
    Result,
    Score,
    StoppedBy,
    StopToken,
    require_limit,
    stop_task,
    wait_for_task,
)
from pyengine.errors import EngineBusyError, EngineClosedError, Error, InvalidValueError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from pyengine.engine.job import Analysis, Search
    from pyengine.engine.solver import Solution
    from pyengine.engine.swap2 import Swap2Choice

MAX_THREADS = 256
MAX_LEVEL = 10
# So that a game which was walked away from does not keep the cores busy for ever.
_LONGEST_PONDER = Limit(time=300)
# A search this short runs on the calling thread, which keeps its caches warm, and is still over
# soon enough for Ctrl-C. In renju one node can take any time.
_BRIEF_NODES = 25_000
_BRIEF_SECONDS = 0.03
_CHUNK = 2048  # positions that are evaluated between two looks for Ctrl-C

_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")


def _interruptible(
    method: Callable[Concatenate[Engine, _Arguments], _Answer],
) -> Callable[Concatenate[Engine, _Arguments], _Answer]:
    """Ctrl-C can land between a search's start and the wait for it: leave none running."""

    @functools.wraps(method)
    def call(self: Engine, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Answer:
        try:
            return method(self, *args, **kwargs)
        except KeyboardInterrupt:
            self.stop()
            raise

    return call


class Engine:
    """The native engine. One search runs at a time; use several engines for several.

    `level` (1 to 10, or None for full strength) and `seed` affect `play` only.
    `weights` is a network or pattern file to use in place of the shipped one.
    `book` is True for the shipped proofs, False for none, or a certificate file: see `play`.
    With `pondering`, each `play` ends by calling `ponder_after`.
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
        self._analysed: tuple[weakref.ref[Analysis], core.Task] | None = None
        self._swap2_token: StopToken | None = None
        self._threads = require_int("threads", threads, 1, MAX_THREADS)
        self._hash_mb = require_int("hash_mb", hash_mb, 1)
        self._random = random_for(seed)
        self._weights = None if weights is None else load_weights(weights)
        self.level = level
        self.params = Params() if params is None else params
        room = available_mb()
        if self._hash_mb > (1 << 20 if room is None else room):
            have = "more than can be addressed" if room is None else f"only {room} MB is available"
            raise MemoryError(f"hash_mb is {min(self._hash_mb, 10**18)}, but {have}")
        self._core: core.Engine | None = core.Engine(self._threads, self._hash_mb)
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
        self._level = None if level is None else require_int("level", level, 1, MAX_LEVEL)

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
        require_type("params", params, Params)
        self._settings: dict[Rule, core.Settings] = {}
        self._params = params

    @_interruptible
    def play(
        self,
        board: Board,
        limit: Limit,
        root_moves: Moves | None = None,
        *,
        progress: Progress | None = None,
    ) -> Result:
        """Choose a move, of `root_moves` if given. Obeys `level`, answers a forced move at once,
        and picks at random among moves that the position's symmetry makes equal.

        At full strength, and limited only by time or a clock, it follows a proof in the `book` that
        covers the position. The Result's `stopped_by` is then PROOF.
        `progress` is called with the Result of each depth, and with the final one last.
        """
        found = self._start_play(
            board, limit, root_moves, stream=progress is not None, blocking=True
        )
        result = found if isinstance(found, Result) else found.result(progress)
        if progress is not None and result is found:
            progress(result)
        if self.pondering:
            self.ponder_after(board, result)
        return result

    @_interruptible
    def start_play(self, board: Board, limit: Limit, root_moves: Moves | None = None) -> Search:
        """`play` in the background. The board may be changed as soon as this returns."""
        found = self._start_play(board, limit, root_moves)
        from pyengine.engine.job import Search  # loaded while the search runs

        return Search(found)

    def ponder(
        self, board: Board, expected: Move | str | None = None, *, limit: Limit = _LONGEST_PONDER
    ) -> None:
        """Think in the background while the opponent is to move on `board`: about the `expected`
        reply, or else about every reply. That fills the hash table for the next search.

        The next search, `new_game`, `stop` or `close` ends it, as does the limit (five minutes).
        It does nothing below full strength, or in a finished game.
        """
        require_type("board", board, Board)
        require_type("limit", limit, Limit)
        position = board.copy()
        if expected is not None and not position.is_game_over():
            position.push(expected)
        if not position.is_game_over() and (self._level or MAX_LEVEL) == MAX_LEVEL:
            try:
                self._pondered = self._start_search(position, limit, pondering=True).task
            except (MemoryError, RuntimeError) as error:
                if isinstance(error, Error):  # a lack of memory or threads loses no move
                    raise

    def ponder_after(self, board: Board, result: Result) -> None:
        """`ponder` on the reply that `result`, its answer on `board`, expects. A move that was
        stopped short, or came from the book, is not pondered on."""
        if result.stopped_by not in (StoppedBy.STOP, StoppedBy.PROOF):
            after = board.copy()
            after.push(result.move)
            self.ponder(after, *result.pv[1:2])

    @property
    def is_pondering(self) -> bool:
        return (task := self._pondered) is not None and not task.done()

    def stop_pondering(self) -> None:
        """End any pondering, and leave any other search alone."""
        if (task := self._pondered) is not None:
            stop_task(task)
            self._pondered = None

    @_interruptible
    def analyse(
        self,
        board: Board,
        limit: Limit,
        multipv: int = 1,
        root_moves: Moves | None = None,
        *,
        progress: Progress | None = None,
    ) -> Result:
        """The best `multipv` moves, of `root_moves` if given. Never random, at full strength.

        `progress` is called with the Result of each depth, and with the final one last.
        """
        require_limit(limit)
        stream = progress is not None
        search = self._start_search(board, limit, multipv, root_moves, stream=stream, blocking=True)
        return search.result(progress)

    @_interruptible
    def analysis(
        self,
        board: Board,
        limit: Limit | None = None,
        multipv: int = 1,
        root_moves: Moves | None = None,
    ) -> Analysis:
        """`analyse` in the background, with a Result per depth. Use it in a `with` block."""
        limit = Limit() if limit is None else limit
        require_type("limit", limit, Limit)
        search = self._start_search(board, limit, multipv, root_moves, stream=True)
        from pyengine.engine.job import Analysis, Search  # loaded while the search runs

        analysis = Analysis(Search(search))
        analysis._follow(search)
        self._analysed = weakref.ref(analysis), search.task
        return analysis

    @_interruptible
    def solve(
        self, board: Board, limit: Limit, method: str = "any", *, shortest: bool = False
    ) -> Solution:
        """Prove the position a win, loss or draw for the side to move, ignoring the crop.

        `method="fours"` looks only for a win in which every move makes a four (a VCF).
        Otherwise, and limited only by time, it answers from the `book` where that has a proof.

        With `shortest` it rules out every faster win of that kind, if the limit allows: the
        Solution's `is_shortest` tells. By any moves, that is quick for wins of up to 5 moves, and
        far slower for each move more. An UNKNOWN that the depth has ended then means that neither
        side wins within so many plies. With a depth alone, it gives up after 200 million nodes.
        """
        from pyengine.engine.solver import read_solution, solve_with_book

        require_limit(limit)
        if method not in ("any", "fours"):
            raise InvalidValueError(f"method must be 'any' or 'fours', not {short_repr(method)}")
        require_unfinished(board)
        root, settings = board.copy(), self._settings_for(board)
        aim = method == "fours", bool(shortest)

        def search(within: Limit) -> Solution:
            task = self._native().solve(root._core, settings, _native_limit(within), *aim)
            wait_for_task(task)
            return read_solution(task, root)

        return search(limit) if any(aim) else solve_with_book(self._book, root, limit, search)

    def explain(self, board: Board, move: Move | str, *, search: bool = True) -> str:
        """What a legal move does, for a beginner: "blocks an open three", or "makes a four-three
        and wins in 3 moves". It names only those wins and losses that a brief search proves.

        That search takes milliseconds, ignores `level`, and disturbs no other that is running.
        Without `search`, the sentence tells only what the stones show.
        """
        require_type("board", board, Board)
        board.copy().push(move)  # raises the error that says why
        settings = self._settings_for(board) if search else None
        return core.explain(board._core.copy(), board.index(move), settings)

    def swap2(self, board: Board, limit: Limit, add_two: bool = True) -> Swap2Choice:
        """Its turn in a Swap2 opening: set three stones on the empty board; after three, take a
        colour or, with `add_two`, add two more; after five, take a colour."""
        from pyengine.engine.swap2 import choose

        began = time.perf_counter()
        token = self._swap2_token = StopToken()
        with token.stops(self):  # it takes many searches, and `stop` may come between two
            choice = choose(self.analyse, board, limit, self._random, add_two)
        return dataclasses.replace(choice, time=time.perf_counter() - began)

    def evaluate(self, board: Board) -> Score:
        """The static score for the side to move, with no search. A forced block is played first,
        and a win or loss that shows at a glance scores 6000 either way."""
        require_unfinished(board)
        return Score(self._native().evaluate(board._core, self._settings_for(board)), board.turn)

    def policy(self, board: Board) -> NDArray[np.float32]:
        """How likely each move is to be the best, with no search: `[y, x]`, summing to 1.

        Illegal moves get 0, and so do those that the search would not try: outside the crop, or
        beside the point when there is a win to take or a threat to answer.
        """
        require_unfinished(board)
        self._native()
        return _this_thread.appraiser.policy(board._core, self._settings_for(board))

    def move_region(self, board: Board) -> list[Move]:
        """The legal moves that the crop leaves to the search, threats aside."""
        require_type("board", board, Board)
        if board.is_game_over():
            return []
        probe = core.Probe(board._core, self._settings_for(board))
        return [board._points[index] for index in probe.region()]

    def stop(self) -> None:
        """End the running search, if any, from any thread. Its caller gets the best so far."""
        if (token := self._swap2_token) is not None:
            token.set()
        native = self._core
        if native is not None and (task := native.task()) is not None:
            stop_task(task)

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
            self._random = random_for(seed)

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
        """The core's engine, once any search that nobody waits for has ended."""
        if (native := self._core) is None:
            raise EngineClosedError("the engine is closed")
        self.stop_pondering()
        if (analysed := self._analysed) is not None and analysed[0]() is None:
            stop_task(analysed[1])
        return native

    def _settings_for(self, board: Board) -> core.Settings:
        """Made when a rule is first played, so that no other rule's network is loaded."""
        if (rule := board.rule) not in self._settings:
            self._settings[rule] = native_settings(self._params, self._weights, rule)
        return self._settings[rule]

    def _lend(self, params: Params | None, seed: int) -> Engine:
        """An engine that is as new, but searches with this one's threads and memory. Nothing that
        is set on it, and no `close`, reaches this one."""
        lent = object.__new__(Engine)
        vars(lent).update(vars(self))
        if params is not None:
            lent.params = params
        lent.new_game(seed)
        return lent

    def _start_play(
        self,
        board: Board,
        limit: Limit,
        root_moves: Moves | None = None,
        stream: bool = False,
        blocking: bool = False,
    ) -> Result | NativeSearch:
        """The book's move, or else a search that has begun."""
        began = time.perf_counter()
        require_limit(limit)
        require_unfinished(board)
        # Any mirror image of the answer is as good, so read it through one chosen at random.
        mirror, *others = mirrors = board._own_symmetries()
        if others and root_moves is None:
            mirror = self._random.choice(mirrors)
        level = self._level or MAX_LEVEL
        # A depth, a node count or a temperature is a wish for other play than the best.
        best = level == MAX_LEVEL and not (limit.depth or limit.nodes or self._params.temperature)
        if best and root_moves is None and (proved := self._book.look_up(board, limit, mirror)):
            if (task := self._native().task()) is not None and not task.done():
                raise EngineBusyError("the engine is still searching: stop() it, or wait for it")
            return proved
        return self._start_search(
            board, limit, 1, root_moves, level, mirror, began, stream=stream, blocking=blocking
        )

    def _start_search(
        self,
        board: Board,
        limit: Limit,
        multipv: int = 1,
        root_moves: Moves | None = None,
        level: int = 0,
        mirror: Sequence[int] | None = None,
        began: float | None = None,
        *,
        stream: bool = False,
        blocking: bool = False,
        pondering: bool = False,
    ) -> NativeSearch:
        """`level` is 0 to analyse. The time since `began`, such as the wait for the pondering to
        end, comes out of the limit."""
        began = began or time.perf_counter()
        require_unfinished(board)
        native = self._native()
        brief = (limit.nodes or _BRIEF_NODES + 1) <= _BRIEF_NODES and board.rule != "renju"
        brief |= limit.time is not None and limit.time <= _BRIEF_SECONDS
        temperature = round(self._params.temperature * POINTS_PER_DEGREE) if level else 0
        request = (
            board._core,
            self._settings_for(board),
            _native_limit(limit, time.perf_counter() - began),
            min(require_int("multipv", multipv, 1), len(board._points)),
            [] if root_moves is None else _root_indices(board, root_moves),
            level,
            temperature,
            self._random.getrandbits(64) if 0 < level < MAX_LEVEL or temperature else 0,
            stream,
            pondering,
        )
        try:
            task = native.search(*request, blocking and brief)
        except RuntimeError as error:
            if isinstance(error, EngineBusyError) or not blocking:
                raise
            task = native.search(*request, True)  # the system has no other thread to give
        return NativeSearch(task, board, mirror)


def _native_limit(limit: Limit, spent: float = 0.0) -> core.Limit:
    """The core reads zero as no limit, and a negative clock as none."""
    clock = -1.0 if limit.clock is None else max(0.0, limit.clock - spent)
    seconds = 0.0 if limit.time is None else max(1e-9, limit.time - spent)
    depth, nodes = min(limit.depth or 0, 10_000), min(limit.nodes or 0, 1 << 62)
    return depth, nodes, seconds, clock, limit.increment


def _root_indices(board: Board, root_moves: Moves) -> list[int]:
    legal, indices = board._core.legal(), set()
    for move in as_moves(root_moves):
        if not legal[index := board.index(move)]:
            board.copy().push(move)  # raises the error that says why
        indices.add(index)
    if not indices:
        raise InvalidValueError("root_moves is empty: pass None to search every move")
    return sorted(indices)


class _PerThread(_thread._local):  # `threading` would slow the import
    @functools.cached_property
    def appraiser(self) -> core.Appraiser:
        """It takes longer to make than a hundred positions take to judge."""
        return core.Appraiser()


_this_thread = _PerThread()


def evaluate_many(
    grids: ArrayLike,
    turn: Color | ArrayLike | None = None,
    rule: Rule | str = "freestyle",
    connect: int = 5,
    *,
    params: Params | None = None,
    weights: str | os.PathLike[str] | None = None,
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The mover's win probabilities `[n]` and policies `[n, y, x]` for grids `[n, y, x]`.

    Each grid is read as `Board.from_numpy` reads it, and judged as `Engine.evaluate` and
    `Engine.policy` would. `turn` is one Color, or one for each grid; by default the counts of the
    stones decide. A finished game gives 1, 0 or 0.5, and a policy of zeros. The GIL is released,
    so several threads can share the work.
    """
    import numpy as np

    cells = as_grids(grids)
    empty = Board(size=(cells.shape[2], cells.shape[1]), connect=connect, rule=rule)
    turns = _turns(turn, len(cells))
    if params is None and weights is None:
        settings = _default_settings(empty.rule)
    else:
        params = Params() if params is None else params
        require_type("params", params, Params)
        own = None if weights is None else load_weights(weights)
        settings = native_settings(params, own, empty.rule)
    chances, policies = np.empty(len(cells), np.float32), np.empty(cells.shape, np.float32)
    for first in range(0, len(cells), _CHUNK):
        part = slice(first, first + _CHUNK)
        _this_thread.appraiser.grids(
            empty._core, settings, cells[part], turns[part], first, chances[part], policies[part]
        )
    return chances, policies


@functools.cache
def _default_settings(rule: Rule) -> core.Settings:
    return native_settings(Params(), rule=rule)


def _turns(turn: Color | ArrayLike | None, count: int) -> NDArray[np.int8]:
    """1 or -1 for each grid, or 0 to let its stones decide."""
    import numpy as np

    if turn is None or np.ndim(turn) == 0:
        return np.full(count, 0 if turn is None else as_color("turn", turn), np.int8)
    turns = np.asarray(turn)
    if turns.shape != (count,):
        raise InvalidValueError(f"turn has shape {turns.shape}, but there are {count} grids")
    if turns.dtype.kind not in "iuf" or (np.abs(turns) != 1).any():
        raise InvalidValueError(
            f"turn must hold 1 for Black and -1 for White, not {short_repr(turn)}"
        )
    return turns.astype(np.int8)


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
