"""`pbrain-pyengine`: our engine for Gomocup managers, on standard input and output."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from typing import IO

from pyengine import __version__
from pyengine._util.checks import shown
from pyengine.board import Board, sides
from pyengine.engine import Engine, Limit, Params
from pyengine.errors import Error, InvalidValueError
from pyengine.gomocup import wire
from pyengine.gomocup.inbox import Command, Inbox
from pyengine.gomocup.messages import write_message
from pyengine.gomocup.options import Options
from pyengine.gomocup.stones import Stones

_SMALLEST_SIDE = 5
_WARM_UP = Limit(nodes=1)


class Brain:
    """Answers each command in turn. One that is refused changes nothing."""

    def __init__(
        self,
        source: IO[bytes],
        sink: IO[bytes],
        params: Params | None = None,
        weights: str | None = None,
        level: int | None = None,
    ) -> None:
        self._sink = sink
        self._make_engine: Callable[[int, int], Engine] = lambda threads, hash_mb: Engine(
            threads, hash_mb, params, level, weights=weights
        )
        self._engine: Engine | None = None
        self._options = Options()
        self._stones: Stones | None = None
        self._inbox = Inbox(source, self._interrupt)
        self._handlers: dict[str, Callable[[Command], str]] = {
            "ABOUT": lambda _: f'name="pyengine", version="{__version__}"',
            "START": lambda command: self._start(command.rest, 1),
            "RECTSTART": lambda command: self._start(command.rest, 2),
            "RESTART": lambda _: self._new_game(self._started().size),
            "BEGIN": self._begin,
            "TURN": self._turn,
            "BOARD": self._board,
            "SWAP2BOARD": self._swap2,
            "TAKEBACK": self._take_back,
            "DONE": _stray_done,
        }

    def run(self) -> None:
        try:
            self._serve()
        finally:
            self._inbox.release()

    def _serve(self) -> None:
        while (command := self._inbox.take()).word != "END":
            if command.word == "INFO":
                self._options.set(command.rest)
            else:
                self._sink.write(self._answer(command).encode("ascii", "replace") + b"\n")
                self._sink.flush()
                self._inbox.answered()
            if command.word in ("START", "RECTSTART", "INFO") and self._inbox.is_empty():
                self._warm_up()

    def _answer(self, command: Command) -> str:
        if command.problem:
            return f"ERROR {command.problem}"
        if (handler := self._handlers.get(command.word)) is None:
            return f"UNKNOWN command {shown(command.word)}"
        try:
            return handler(command)
        except (Error, MemoryError, OSError) as error:
            return f"ERROR {error}"

    def _interrupt(self) -> None:
        if (engine := self._engine) is not None:
            engine.stop()

    def _ready_engine(self) -> Engine:
        wanted = self._options.threads, self._options.hash_mb
        if self._engine is None or (self._engine.threads, self._engine.hash_mb) != wanted:
            self._engine = None  # never two tables at once
            self._engine = self._make_engine(*wanted)
        return self._engine

    def _warm_up(self) -> None:
        """Build the tables while the manager is busy, and not in the first move's time."""
        if self._stones is not None and not self._stones.ours:
            try:
                self._ready_engine().analyse(self._stones.board(self._options.rule), _WARM_UP)
            except (Error, MemoryError, OSError):
                self._engine = None  # the next request reports it

    def _started(self) -> Stones:
        if self._stones is None:
            raise InvalidValueError("there is no game yet: send START first")
        return self._stones

    def _start(self, text: str, count: int) -> str:
        if (numbers := wire.read_numbers(text, count)) is None:
            expected = "the board's size" if count == 1 else "width,height"
            raise InvalidValueError(f"expected {expected}, not {shown(text)}")
        size = sides((numbers[0], numbers[-1]))
        if max(size) < _SMALLEST_SIDE:
            raise InvalidValueError(f"five in a row does not fit on {size[0]}x{size[1]}")
        return self._new_game(size)

    def _new_game(self, size: tuple[int, int]) -> str:
        self._stones = Stones(size)
        self._options.new_game()
        if self._engine is not None:
            self._engine.new_game()
        return "OK"

    def _begin(self, command: Command) -> str:
        if self._started().ours:
            raise InvalidValueError("BEGIN needs an empty board")
        return self._move(self._started(), command)

    def _turn(self, command: Command) -> str:
        stones = self._started()
        return self._move(stones.adding([(stones.point(command.rest), False)]), command)

    def _board(self, command: Command) -> str:
        empty = Stones(self._started().size)
        return self._move(empty.adding(map(empty.stone, command.rows)), command)

    def _take_back(self, command: Command) -> str:
        stones = self._started()
        self._stones = stones.without(stones.point(command.rest))
        return "OK"

    def _move(self, stones: Stones, command: Command) -> str:
        self._options.check()
        board, engine = stones.board(self._options.rule), self._ready_engine()
        if board.is_game_over() and (fouls := board.forbidden_moves):
            # The protocol has no pass, and a manager waits out the clock for a point.
            move, message = fouls[0], "MESSAGE every empty point is forbidden"
        else:
            result = engine.play(board, self._options.limit(time.perf_counter() - command.received))
            move, message = result.move, write_message(result)
        self._stones = stones.adding([(move, True)])
        self._options.spend(time.perf_counter() - command.received)
        return f"{message}\n{wire.point_text(move)}"

    def _swap2(self, command: Command) -> str:
        self._options.check()
        empty, engine = Stones(self._started().size), self._ready_engine()
        board = Board(map(empty.point, command.rows), empty.size, rule=self._options.rule)
        choice = engine.swap2(board, self._options.limit(time.perf_counter() - command.received))
        we_are_black = choice.swap or not board.moves
        moves = enumerate([*board.moves, *choice.moves])
        self._stones = empty.adding((move, (n % 2 == 0) == we_are_black) for n, move in moves)
        self._options.spend(time.perf_counter() - command.received)
        return " ".join(map(wire.point_text, choice.moves)) or "SWAP"


def _stray_done(_: Command) -> str:
    raise InvalidValueError("DONE comes only after BOARD or SWAP2BOARD")


def _engine_options(arguments: list[str]) -> tuple[Params | None, str | None, int | None]:
    if not arguments:  # the usual case, which must start quickly
        return None, None, None
    import argparse

    parser = argparse.ArgumentParser(
        "pbrain-pyengine",
        description="pyengine for Gomocup managers, on standard input and output.",
    )
    parser.add_argument("--params", metavar="FILE", help="a TOML parameter file")
    parser.add_argument("--weights", metavar="FILE", help="weights in place of the shipped ones")
    parser.add_argument("--level", metavar="1-10", type=int, help="how well to play")
    given = parser.parse_args(arguments)
    try:
        params = None if given.params is None else Params.load(given.params)
        Engine(1, 1, params, given.level, weights=given.weights).close()
    except (Error, OSError) as error:
        parser.exit(2, f"pbrain-pyengine: {error}\n")
    return params, given.weights, given.level


def main() -> int:
    options = _engine_options(sys.argv[1:])
    # Streams of our own: Python cannot exit while a thread reads sys.stdin, nor quietly after a
    # failed write to sys.stdout.
    source = os.fdopen(os.dup(0), "rb")
    sink = os.fdopen(os.dup(1), "wb", buffering=0)
    try:
        Brain(source, sink, *options).run()
    except (BrokenPipeError, KeyboardInterrupt):
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
