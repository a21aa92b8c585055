"""What our brain does for each command of the Gomocup protocol."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from pyengine._native import build_digests
from pyengine._util.checks import random_for, short_repr
from pyengine._util.version import VERSION
from pyengine.board import Board, Color, Move, Rule, move_text, sides
from pyengine.engine import Engine, Limit, Params, Player, Result
from pyengine.errors import Error, IllegalMoveError, InvalidMoveError, InvalidValueError
from pyengine.gomocup import wire
from pyengine.gomocup.options import Options
from pyengine.gomocup.wire import Command

if TYPE_CHECKING:
    from pyengine.engine.swap2 import Swap2Choice

Handler = Callable[[Command], list[str] | None]
"""Carries a command out, and returns the lines of its answer, if it has one."""

_SMALLEST_SIDE = 5
_WARM_UP = Limit(nodes=2000)


def _read_point(text: str, size: tuple[int, int]) -> Move:
    if (numbers := wire.read_numbers(text, 2)) is None:
        raise InvalidMoveError(f"expected a point as x,y, not {short_repr(text)}")
    if not all(0 <= number < side for number, side in zip(numbers, size, strict=True)):
        raise IllegalMoveError(f"{short_repr(text)} is off the {size[0]}x{size[1]} board")
    return Move(*numbers)


@functools.lru_cache(maxsize=4096)  # some managers send the whole position for every move
def _read_stone(row: str, size: tuple[int, int]) -> tuple[Move, bool]:
    """The point of a line that follows BOARD, and whether the stone is ours."""
    if (numbers := wire.read_numbers(row, 3)) is None:
        raise InvalidMoveError(f"expected a stone as x,y,owner, not {short_repr(row)}")
    if numbers[2] not in (wire.OWN, wire.OPPONENT):
        why = ": continuous games are not supported" * (numbers[2] == wire.DEAD)
        raise InvalidMoveError(f"a stone's owner must be 1 or 2, not {numbers[2]}{why}")
    return _read_point(row.rpartition(",")[0], size), numbers[2] == wire.OWN


class Stones:
    """Our brain's board, which is never changed in place. The protocol tells whose each stone is,
    and not its colour."""

    def __init__(self, size: tuple[int, int], ours: dict[Move, bool] | None = None) -> None:
        self.size = size
        self.ours = ours or {}
        """In playing order, as far as it is known."""

    def adding(self, stones: Iterable[tuple[Move, bool]]) -> Stones:
        ours = dict(self.ours)
        for move, own in stones:
            if move in ours:
                raise IllegalMoveError(f"{wire.point_text(move)} is occupied")
            ours[move] = own
        return Stones(self.size, ours)

    def without(self, move: Move) -> Stones:
        if move not in self.ours:
            raise IllegalMoveError(f"there is no stone on {wire.point_text(move)}")
        return Stones(self.size, {at: own for at, own in self.ours.items() if at != move})

    def with_last(self, *, ours: bool) -> Stones:
        """The same stones, with the sides exchanged if need be, to make the last ours or not."""
        if next(reversed(self.ours.values()), ours) == ours:
            return self
        return Stones(self.size, {at: not own for at, own in self.ours.items()})

    def board(self, rule: Rule) -> Board:
        """The position with us to move."""
        owners = list(self.ours.values())
        if all(own == (back % 2 == 1) for back, own in enumerate(reversed(owners))):
            # The order helps the search, but may be made up, or hold a foul that was let stand.
            with contextlib.suppress(IllegalMoveError):
                return Board(list(self.ours), self.size, rule=rule)
        own, other = (
            [at for at, whose in self.ours.items() if whose is us] for us in (True, False)
        )
        we_are_black = {0: True, 1: False}.get(len(other) - len(own), owners[0])
        black, white, turn = (
            (own, other, Color.BLACK) if we_are_black else (other, own, Color.WHITE)
        )
        return Board.setup(black, white, turn, self.size, rule=rule)


class Session:
    """What outlasts a command: the manager's settings, the stones, and who plays. That is our
    engine, unless another `player` is served."""

    def __init__(
        self, params: Params | None, weights: str | None, level: int | None, player: Player | None
    ) -> None:
        self.options = Options()
        self.stones: Stones | None = None
        self.served = player
        self.to_ponder: tuple[Board, Result] | None = None
        """The last search and its position, until there is a pause."""
        self._params, self._weights, self._level = params or Params(), weights, level
        self._engine: Engine | None = None
        self._warmed_up: tuple[object, ...] = ()

    def engine(self) -> Engine:
        """It is made again whenever the manager changes its threads or memory."""
        if self.served is not None:
            raise InvalidValueError("this player only plays: it cannot analyse")
        wanted = self.options.threads, self.options.hash_mb
        if self._engine is None or (self._engine.threads, self._engine.hash_mb) != wanted:
            self._engine = None  # never two tables at once
            self._engine = Engine(*wanted, self._params, self._level, weights=self._weights)
        margin = self.options.crop_margin(self._params.crop_margin)
        if margin != self._engine.params.crop_margin:
            self._engine.params = dataclasses.replace(self._params, crop_margin=margin)
        return self._engine

    @contextlib.contextmanager
    def thinking(self, command: Command) -> Iterator[Limit]:
        """Gives what is left of the command's limit. In the block, a stop reaches the player."""
        self.options.check()
        with command.stop.stops(self.served or self.engine()):
            yield self.options.limit(time.perf_counter() - command.received)

    def play(
        self,
        board: Board,
        limit: Limit,
        root_moves: list[Move] | None = None,
        progress: Callable[[Result], None] | None = None,
    ) -> Result:
        if self.served is not None:
            result = self.served.play(board, limit)
            board.copy().push(result.move)  # an illegal move gets an ERROR that names it
            return result
        result = self.engine().play(board, limit, root_moves, progress=progress)
        self.to_ponder = (board, result) if self.options.pondering else None
        return result

    def swap2(self, board: Board, limit: Limit) -> Swap2Choice:
        from pyengine.engine.swap2 import improvise

        if self.served is not None:
            return improvise(self.served, board, limit, random_for(None))
        return self.engine().swap2(board, limit)

    def use_a_pause(self) -> None:
        """Ponder. Or, before a game, build the tables that would take the first move's time."""
        with contextlib.suppress(Error, MemoryError, OSError):  # the next request reports it
            if self.to_ponder:
                last, self.to_ponder = self.to_ponder, None
                self.engine().ponder_after(*last)
            elif self.stones and not self.stones.ours and not self.options.obstacle:
                engine, empty = self.engine(), self.stones.board(self.options.rule)
                if self._warmed_up != (game := (engine.threads, empty.size, empty.rule)):
                    engine.analyse(empty, _WARM_UP)
                    engine.new_game()
                    self._warmed_up = game

    def stop_pondering(self) -> None:
        self.to_ponder = None
        if self._engine is not None:
            self._engine.stop_pondering()

    def forget_searches(self) -> None:
        if self._engine is not None:
            self._engine.new_game()


class Commands:
    """A command that is refused changes nothing."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._options = session.options
        self._handlers: dict[str, Handler] = {
            "ABOUT": self._about,
            "INFO": lambda command: self._options.set(command.rest),
            "START": lambda command: self._start(command.rest, 1),
            "RECTSTART": lambda command: self._start(command.rest, 2),
            "RESTART": lambda _: self._new_game(self._stones().size),
            "BEGIN": self._begin,
            "TURN": lambda command: self._turn(self._stones(), command),
            "BOARD": lambda command: self._move(self._read_stones(command), command),
            "SWAP2BOARD": self._swap2,
            "TAKEBACK": self._take_back,
            "DONE": lambda _: ["ERROR DONE comes only after BOARD or SWAP2BOARD"],
            **dict.fromkeys(wire.STOPS, lambda _: None),
        }

    def answer(self, command: Command) -> list[str] | None:
        if self._ends_pondering(command):
            self._session.stop_pondering()
        try:
            if command.problem:
                raise InvalidValueError(command.problem)
            return self._handlers.get(command.word, self._unknown)(command)
        except (Error, MemoryError, OSError, RuntimeError) as error:
            cause = " ".join(str(error).split()) or "there is not enough memory"
            return self._refusal(command, cause)

    def _ends_pondering(self, command: Command) -> bool:
        return True

    def _unknown(self, command: Command) -> list[str]:
        return [f"UNKNOWN command {short_repr(command.word)}"]

    def _refusal(self, command: Command, cause: str) -> list[str]:
        return [f"ERROR {cause}"]

    def _stones(self) -> Stones:
        if self._session.stones is None:
            raise InvalidValueError("there is no game yet: send START first")
        return self._session.stones

    def _about(self, _: Command) -> list[str]:
        if self._session.served is not None:
            name = " ".join(str(vars(self._session.served)["name"]).replace('"', "'").split())
            return [f'name="{name}"']
        build = "-".join(build_digests().values())
        return [f'name="pyengine", version="{VERSION}", build="{build}"']

    def _start(self, text: str, count: int) -> list[str]:
        if (numbers := wire.read_numbers(text, count)) is None:
            expected = "the board's size" if count == 1 else "width,height"
            raise InvalidValueError(f"expected {expected}, not {short_repr(text)}")
        size = sides((numbers[0], numbers[-1]))
        if max(size) < _SMALLEST_SIDE:
            raise InvalidValueError(f"five in a row does not fit on {size[0]}x{size[1]}")
        return self._new_game(size)

    def _new_game(self, size: tuple[int, int]) -> list[str]:
        self._session.stones = Stones(size)
        self._options.new_game()
        self._session.forget_searches()
        return ["OK"]

    def _begin(self, command: Command) -> list[str]:
        if self._stones().ours:
            raise InvalidValueError("BEGIN needs an empty board")
        return self._move(self._stones(), command)

    def _turn(self, stones: Stones, command: Command) -> list[str]:
        return self._move(stones.adding([(_read_point(command.rest, stones.size), False)]), command)

    def _read_stones(self, command: Command) -> Stones:
        size = self._stones().size
        return Stones(size).adding(_read_stone(row, size) for row in command.rows)

    def _take_back(self, command: Command) -> list[str]:
        stones = self._stones()
        self._session.stones = stones.without(_read_point(command.rest, stones.size))
        return ["OK"]

    def _move(self, stones: Stones, command: Command) -> list[str]:
        self._options.check()
        board = stones.board(self._options.rule)
        if board.is_game_over() and (fouls := board.forbidden_moves):
            # The protocol has no pass, and a manager waits out the clock for a point.
            move, said = fouls[0], ["MESSAGE every empty point is forbidden"]
        else:
            move, said = self._think(board, command)
        self._session.stones = stones.adding([(move, True)])
        self._options.spend(time.perf_counter() - command.received)
        return [*said, wire.point_text(move)]

    def _think(self, board: Board, command: Command) -> tuple[Move, list[str]]:
        """The move, and the messages to send with it."""
        with self._session.thinking(command) as limit:
            result = self._session.play(board, limit)
        message = f"{wire.search_text(result)} | pv {move_text(result.pv)}"
        return result.move, [message] if result.nodes else []

    def _swap2(self, command: Command) -> list[str]:
        size = self._stones().size
        board = Board([_read_point(row, size) for row in command.rows], size, 5, self._options.rule)
        with self._session.thinking(command) as limit:
            choice = self._session.swap2(board, limit)
        we_are_black = choice.color is Color.BLACK or not board.moves
        moves = enumerate([*board.moves, *choice.moves])
        owned = ((move, (n % 2 == 0) == we_are_black) for n, move in moves)
        self._session.stones = Stones(size).adding(owned)
        self._options.spend(time.perf_counter() - command.received)
        return [" ".join(map(wire.point_text, choice.moves)) or "SWAP"]
