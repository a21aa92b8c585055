"""Who thinks for our brain: the engine, or any Python player."""

from __future__ import annotations

import contextlib
import dataclasses
import random
import threading
from collections.abc import Callable, Sequence

from pyengine._util.version import VERSION
from pyengine.board import Board, Move
from pyengine.engine import Analysis, Engine, Limit, Params, Player, Result, Search, StoppedBy
from pyengine.engine.swap2 import Swap2Choice, improvise
from pyengine.errors import Error, InvalidValueError
from pyengine.gomocup.options import Options

Watcher = Callable[[Result], None]
"""Is shown a search's Result at each depth."""

_WARM_UP = Limit(nodes=2000)


class Mind:
    """Any player. Only `hurry` and `relax` are called from other threads."""

    def __init__(self, player: Player | None, about: str) -> None:
        self.about = about
        """The answer to ABOUT."""
        self.options = Options()
        self._player = player
        self._lock = threading.Lock()
        self._hurried = False
        self._holds = contextlib.ExitStack()

    def hurry(self) -> None:
        """Until `relax`, each search ends at once, if the player has a way to do that."""
        with self._lock:
            if not self._hurried:
                self._hurried = True
                self._hold()

    def relax(self) -> None:
        with self._lock:
            self._hurried = False
            self._holds.close()

    def play(
        self,
        board: Board,
        limit: Limit,
        root_moves: Sequence[Move] | None = None,
        watch: Watcher | None = None,
    ) -> Result:
        assert self._player is not None
        result = self._player.play(board, limit)
        board.copy().push(result.move)  # an illegal move gets an ERROR that names it
        return result

    def swap2(self, board: Board, limit: Limit) -> Swap2Choice:
        assert self._player is not None
        return improvise(self._player, board, limit, random.Random())

    def analyse(
        self,
        board: Board,
        limit: Limit,
        multipv: int,
        root_moves: Sequence[Move] | None,
        watch: Watcher,
    ) -> Result:
        # Not `analysis`: a search that we wait for can do without a thread of its own.
        task = self.engine()._start(
            board, limit, multipv=multipv, root_moves=root_moves, stream=True, blocking=True
        )
        return _follow(Analysis(task, board._points, board.turn), watch)

    def engine(self) -> Engine:
        raise InvalidValueError("this player only plays: it cannot analyse")

    def remarks(self) -> list[str]:
        """Lines to send ahead of the next answer."""
        return []

    def wake(self) -> None:
        """A request has come. The time that this takes comes out of its limit."""

    def prepare(self, empty: Board) -> None:
        """There is a moment to spare before a game."""

    def forget(self) -> None:
        """A new game begins."""

    @property
    def would_ponder(self) -> bool:
        return False

    def ponder(self) -> None:
        """Think on from the last `play`, whose move has been sent."""

    def rest(self) -> None:
        """End any pondering."""

    def _hold(self) -> None:
        """Make searches end at once, for as long as `_holds` is open."""
        if callable(stop := getattr(self._player, "stop", None)):
            stop()


class EngineMind(Mind):
    """Our engine, which is made again whenever the manager changes its threads or memory."""

    def __init__(self, params: Params | None, weights: str | None, level: int | None) -> None:
        super().__init__(None, f'name="pyengine", version="{VERSION}"')
        self._params, self._weights, self._level = params or Params(), weights, level
        self._engine: Engine | None = None
        self._prepared: tuple[object, ...] = ()
        self._played: tuple[Board, Result] | None = None

    def engine(self) -> Engine:
        wanted = self.options.threads, self.options.hash_mb
        if self._engine is None or (self._engine.threads, self._engine.hash_mb) != wanted:
            self._engine = None  # never two tables at once
            made = Engine(*wanted, self._params, self._level, weights=self._weights)
            with self._lock:
                self._engine = made
                if self._hurried:
                    self._hold()
        margin = self.options.crop_margin(self._params.crop_margin)
        if margin != self._engine.params.crop_margin:
            self._engine.params = dataclasses.replace(self._params, crop_margin=margin)
        return self._engine

    def play(
        self,
        board: Board,
        limit: Limit,
        root_moves: Sequence[Move] | None = None,
        watch: Watcher | None = None,
    ) -> Result:
        engine, stream = self.engine(), watch is not None
        result = engine._guarded(
            lambda: _follow(engine._play(board, limit, True, root_moves, stream), watch)
        )
        if self.options.pondering and result.stopped_by not in (StoppedBy.STOP, StoppedBy.PROOF):
            self._played = board, result
        return result

    def swap2(self, board: Board, limit: Limit) -> Swap2Choice:
        return self.engine().swap2(board, limit)

    def wake(self) -> None:
        self.engine()

    def prepare(self, empty: Board) -> None:
        """Build the tables for this size and rule now, and not in the first move's time."""
        with contextlib.suppress(Error, MemoryError, OSError):  # the next request reports it
            engine = self.engine()
            if self._prepared != (game := (engine.threads, empty.size, empty.rule)):
                engine.analyse(empty, _WARM_UP)
                engine.new_game()
                self._prepared = game

    def forget(self) -> None:
        if self._engine is not None:
            self._engine.new_game()

    @property
    def would_ponder(self) -> bool:
        return self._played is not None

    def ponder(self) -> None:
        assert self._played is not None
        (board, result), self._played = self._played, None
        board.push(result.move)
        self.engine().ponder(board, *result.pv[1:2])

    def rest(self) -> None:
        self._played = None
        if self._engine is not None:
            self._engine.stop()

    def _hold(self) -> None:
        if (engine := self._engine) is not None:
            self._holds.enter_context(engine.stopping())


def _follow(search: Search, watch: Watcher | None) -> Result:
    """Wait for a search, and show the watcher each depth. The last that it sees is the result."""
    if watch is not None and isinstance(search, Analysis):
        with search:
            for result in search:
                watch(result)
    elif watch is not None:
        watch(search.result())
    return search.result()
