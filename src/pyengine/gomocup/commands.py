"""What our brain does for each command of the Gomocup protocol."""

from __future__ import annotations

import time
from collections.abc import Callable

from pyengine._util.checks import shown
from pyengine.board import Board, Color, Move, sides
from pyengine.engine import Limit
from pyengine.errors import Error, InvalidValueError
from pyengine.gomocup import wire
from pyengine.gomocup.framing import STOPS, Command
from pyengine.gomocup.messages import write_message
from pyengine.gomocup.minds import Mind
from pyengine.gomocup.stones import Stones

Handler = Callable[[Command], list[str]]
"""Carries a command out, and returns the lines of its answer."""

_SMALLEST_SIDE = 5


class Commands:
    """A command that is refused changes nothing."""

    def __init__(self, mind: Mind, stones: Stones | None = None) -> None:
        self.stones = stones
        self._mind = mind
        self._options = mind.options
        self._handlers: dict[str, Handler] = {
            "ABOUT": lambda _: [mind.about],
            "INFO": self._info,
            "START": lambda command: self._start(command.rest, 1),
            "RECTSTART": lambda command: self._start(command.rest, 2),
            "RESTART": lambda _: self._new_game(self._started().size),
            "BEGIN": self._begin,
            "TURN": self._turn,
            "BOARD": lambda command: self._move(self._read_stones(command), command),
            "SWAP2BOARD": self._swap2,
            "TAKEBACK": self._take_back,
            "DONE": _stray_done,
            **dict.fromkeys(STOPS, lambda _: []),
        }

    def answer(self, command: Command) -> list[str]:
        if self._ends_pondering(command):
            self._mind.rest()
        try:
            if command.problem:
                raise InvalidValueError(command.problem)
            return self._handlers.get(command.word, self._unknown)(command)
        except (Error, MemoryError, OSError, RuntimeError) as error:
            cause = " ".join(str(error).split()) or "there is not enough memory"
            return self._refusal(command, cause)

    def use_a_pause(self) -> None:
        if self.stones is not None and not self.stones.ours and not self._options.obstacle:
            self._mind.prepare(self.stones.board(self._options.rule))

    def _ends_pondering(self, command: Command) -> bool:
        return True

    def _unknown(self, command: Command) -> list[str]:
        return [f"UNKNOWN command {shown(command.word)}"]

    def _refusal(self, command: Command, cause: str) -> list[str]:
        return [f"ERROR {cause}"]

    def _started(self) -> Stones:
        if self.stones is None:
            raise InvalidValueError("there is no game yet: send START first")
        return self.stones

    def _limit(self, command: Command) -> Limit:
        self._options.check()
        self._mind.wake()
        return self._options.limit(time.perf_counter() - command.received)

    def _spend(self, command: Command) -> None:
        self._options.spend(time.perf_counter() - command.received)

    def _info(self, command: Command) -> list[str]:
        self._options.set(command.rest)
        return []

    def _start(self, text: str, count: int) -> list[str]:
        if (numbers := wire.read_numbers(text, count)) is None:
            expected = "the board's size" if count == 1 else "width,height"
            raise InvalidValueError(f"expected {expected}, not {shown(text)}")
        size = sides((numbers[0], numbers[-1]))
        if max(size) < _SMALLEST_SIDE:
            raise InvalidValueError(f"five in a row does not fit on {size[0]}x{size[1]}")
        return self._new_game(size)

    def _new_game(self, size: tuple[int, int]) -> list[str]:
        self.stones = Stones(size)
        self._options.new_game()
        self._mind.forget()
        return ["OK"]

    def _begin(self, command: Command) -> list[str]:
        if self._started().ours:
            raise InvalidValueError("BEGIN needs an empty board")
        return self._move(self._started(), command)

    def _turn(self, command: Command) -> list[str]:
        stones = self._started()
        return self._move(stones.adding([(stones.point(command.rest), False)]), command)

    def _read_stones(self, command: Command) -> Stones:
        empty = Stones(self._started().size)
        return empty.adding(map(empty.stone, command.rows))

    def _take_back(self, command: Command) -> list[str]:
        stones = self._started()
        self.stones = stones.without(stones.point(command.rest))
        return ["OK"]

    def _move(self, stones: Stones, command: Command) -> list[str]:
        self._options.check()
        board = stones.board(self._options.rule)
        if board.is_game_over() and (fouls := board.forbidden_moves):
            # The protocol has no pass, and a manager waits out the clock for a point.
            move, said = fouls[0], ["MESSAGE every empty point is forbidden"]
        else:
            move, said = self._think(board, command)
        self.stones = stones.adding([(move, True)])
        self._spend(command)
        return [*said, wire.point_text(move)]

    def _think(self, board: Board, command: Command) -> tuple[Move, list[str]]:
        """The move, and the messages to send with it."""
        result = self._mind.play(board, self._limit(command))
        return result.move, [write_message(result)] if result.nodes else []

    def _swap2(self, command: Command) -> list[str]:
        empty = Stones(self._started().size)
        board = Board(map(empty.point, command.rows), empty.size, rule=self._options.rule)
        choice = self._mind.swap2(board, self._limit(command))
        we_are_black = choice.color is Color.BLACK or not board.moves
        moves = enumerate([*board.moves, *choice.moves])
        self.stones = empty.adding((move, (n % 2 == 0) == we_are_black) for n, move in moves)
        self._spend(command)
        return [" ".join(map(wire.point_text, choice.moves)) or "SWAP"]


def _stray_done(_: Command) -> list[str]:
    raise InvalidValueError("DONE comes only after BOARD or SWAP2BOARD")
