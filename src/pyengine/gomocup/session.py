"""What our brain does for each command of the Gomocup protocol."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import itertools
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from pyengine._native import build_digest
from pyengine._util import VERSION
from pyengine._util.checks import random_for, short_repr
from pyengine.board import Board, Color, Move, Rule, move_text, sides
from pyengine.engine import Engine, Limit, Params, Player, Progress, Result
from pyengine.errors import Error, IllegalMoveError, InvalidMoveError, InvalidValueError
from pyengine.gomocup import wire
from pyengine.gomocup.options import Options
from pyengine.gomocup.wire import BLOCKED, OPPONENT, OWN, Command, point_text

if TYPE_CHECKING:
    from pyengine.engine.swap2 import Swap2Choice

_SMALLEST_SIDE = 5
_EXCHANGED = {OWN: OPPONENT, OPPONENT: OWN, BLOCKED: BLOCKED}
_WARM_UP = Limit(nodes=2000)
_CROP_MARGINS = {4: 3, 5: None}  # by caution_factor: the two most cautious look further afield


def read_size(text: str, count: int) -> tuple[int, int]:
    """The board of a START, with one number, or of a RECTSTART, with two."""
    if (numbers := wire.read_numbers(text, count)) is None:
        expected = "the board's size" if count == 1 else "width,height"
        raise InvalidValueError(f"expected {expected}, not {short_repr(text)}")
    size = sides((numbers[0], numbers[-1]))
    if max(size) < _SMALLEST_SIDE:
        raise InvalidValueError(f"five in a row does not fit on {size[0]}x{size[1]}")
    return size


def _read_point(text: str, size: tuple[int, int]) -> Move:
    if (numbers := wire.read_numbers(text, 2)) is None:
        raise InvalidMoveError(f"expected a point as x,y, not {short_repr(text)}")
    if not all(0 <= number < side for number, side in zip(numbers, size, strict=True)):
        raise IllegalMoveError(f"{short_repr(text)} is off the {size[0]}x{size[1]} board")
    return Move(*numbers)


@functools.lru_cache(maxsize=4096)  # some managers send the whole position for every move
def _read_stone(row: str, size: tuple[int, int]) -> tuple[Move, int]:
    """The point and owner on a line that follows BOARD."""
    if (numbers := wire.read_numbers(row, 3)) is None:
        raise InvalidMoveError(f"expected a stone as x,y,owner, not {short_repr(row)}")
    if numbers[2] not in _EXCHANGED:
        raise InvalidMoveError(f"a stone's owner must be 1, 2 or 3, not {numbers[2]}")
    return _read_point(row.rpartition(",")[0], size), numbers[2]


class Stones:
    """Our brain's board. It is never changed in place, so a refused command changes nothing."""

    def __init__(self, size: tuple[int, int], owners: Iterable[tuple[Move, int]] = ()) -> None:
        self.size = size
        self.owners: dict[Move, int] = {}
        """In playing order, as far as it is known. The protocol tells no colours."""
        for move, owner in owners:
            if move in self.owners:
                raise IllegalMoveError(f"{point_text(move)} is occupied")
            self.owners[move] = owner

    def played(self, moves: Iterable[Move], first: int = OWN) -> Stones:
        """With those moves added, by each side in turn."""
        turns = itertools.cycle((first, _EXCHANGED[first]))
        return Stones(self.size, [*self.owners.items(), *zip(moves, turns, strict=False)])

    def after(self, command: Command) -> Stones:
        """The position that a BEGIN, a TURN or a whole board gives."""
        if command.word == "TURN":
            return self.played([_read_point(command.rest, self.size)], OPPONENT)
        if command.word == "BEGIN" and self.owners:
            raise InvalidValueError("BEGIN needs an empty board")
        return Stones(self.size, (_read_stone(row, self.size) for row in command.rows))

    def without(self, move: Move) -> Stones:
        if move not in self.owners:
            raise IllegalMoveError(f"there is no stone on {point_text(move)}")
        return Stones(self.size, (stone for stone in self.owners.items() if stone[0] != move))

    def with_last(self, owner: int) -> Stones:
        """The same stones, with the sides exchanged if need be, to give the last that owner."""
        if next((n for n in reversed(self.owners.values()) if n != BLOCKED), owner) == owner:
            return self
        return Stones(self.size, ((at, _EXCHANGED[n]) for at, n in self.owners.items()))

    def board(self, rule: Rule) -> Board:
        """The position with us to move."""
        own, other, blocked = (self._points(owner) for owner in (OWN, OPPONENT, BLOCKED))
        moves = self._points(OWN, OPPONENT)
        set_up = functools.partial(Board.setup, size=self.size, rule=rule, blocked=blocked)
        if moves[::-2] == other[::-1]:
            # The order helps the search, but may be made up, or hold a foul that was let stand.
            with contextlib.suppress(IllegalMoveError):
                return set_up(moves=moves)
        # Where the counts do not tell, Black is whoever has the first stone.
        if {0: True, 1: False}.get(len(other) - len(own), moves[0] in own):
            return set_up(own, other, Color.BLACK)
        return set_up(other, own, Color.WHITE)

    def _points(self, *owners: int) -> list[Move]:
        return [point for point, owner in self.owners.items() if owner in owners]


class Session:
    """What outlasts a command: the manager's options, the stones, and who plays. That is our
    engine, unless another `player` is served. An `obstacle` is why no move can be made."""

    def __init__(
        self,
        params: Params | None = None,
        weights: str | None = None,
        level: int | None = None,
        ponder: bool = False,
        player: Player | None = None,
        obstacle: str = "",
    ) -> None:
        self.options = Options()
        self.options.pondering = ponder
        self.served = player
        self.to_ponder: tuple[Board, Result] | None = None
        """The last search and its position, until there is a pause."""
        self._params, self._weights, self._level = params or Params(), weights, level
        self._obstacle = obstacle
        self._stones: Stones | None = None
        self._engine: Engine | None = None
        self._made_for: tuple[object, ...] = ()
        self._warmed_up: tuple[object, ...] = ()

    @property
    def stones(self) -> Stones:
        if self._stones is None:
            raise InvalidValueError("there is no game yet: send START first")
        return self._stones

    @stones.setter
    def stones(self, stones: Stones) -> None:
        self._stones = stones

    def answer(self, command: Command) -> list[str]:
        """Carry a command out. Returns the lines to send, or raises to refuse it."""
        self.stop_pondering()
        match command.word:
            case "INFO":
                self.options.set(command.rest)
            case "ABOUT":
                return [self._about()]
            case "START":
                return self._new_game(read_size(command.rest, 1))
            case "RECTSTART":
                return self._new_game(read_size(command.rest, 2))
            case "RESTART":
                return self._new_game(self.stones.size)
            case "BEGIN" | "TURN" | "BOARD":
                result = self.play(self.stones.after(command), command)
                message = f"{wire.search_text(result)} | pv {move_text(result.pv)}"
                return [*[message] * (result.stopped_by is not None), point_text(result.move)]
            case "SWAP2BOARD":
                points = (_read_point(row, self.stones.size) for row in command.rows)
                with self.thinking(command) as limit:
                    choice = self.swap2(Stones(self.stones.size).played(points), limit)
                return [" ".join(map(point_text, choice.moves)) or "SWAP"]
            case "TAKEBACK":
                self.stones = self.stones.without(_read_point(command.rest, self.stones.size))
                return ["OK"]
            case "DONE":
                raise InvalidValueError("DONE comes only after BOARD or SWAP2BOARD")
            case word if word not in wire.STOPS:
                return [f"UNKNOWN command {short_repr(word)}"]
        return []

    def engine(self) -> Engine:
        """It is made again whenever the manager changes its threads, memory or caution."""
        if self.served is not None:
            raise InvalidValueError("this player only plays: it cannot analyse")
        threads, hash_mb = self.options.threads_and_hash_mb()
        margin = _CROP_MARGINS.get(self.options.caution_factor, self._params.crop_margin)
        if self._engine is None or self._made_for != (threads, hash_mb, margin):
            self._engine = None  # never two tables at once
            params = dataclasses.replace(self._params, crop_margin=margin)
            self._engine = Engine(threads, hash_mb, params, self._level, weights=self._weights)
            self._made_for = threads, hash_mb, margin
        return self._engine

    @contextlib.contextmanager
    def thinking(self, command: Command) -> Iterator[Limit]:
        """Gives what is left of the command's limit. In the block, a stop reaches the player, and
        our clock runs."""
        if self._obstacle:
            raise InvalidValueError(self._obstacle)
        self.options.check()
        with command.stop.stops(self.served or self.engine()):
            yield self.options.limit(time.perf_counter() - command.received)
        self.options.spend(time.perf_counter() - command.received)

    def play(
        self,
        stones: Stones,
        command: Command,
        root_moves: list[Move] | None = None,
        progress: Progress | None = None,
    ) -> Result:
        """Make our move among those stones."""
        board = stones.board(self.options.rule())
        with self.thinking(command) as limit:
            if board.is_game_over() and (fouls := board.forbidden_moves):
                result = Result(fouls[0])  # there is no pass, and a manager waits for a point
            elif self.served is not None:
                result = self.served.play(board, limit)
                board.push(result.move)  # an illegal move gets an ERROR that names it
            else:
                result = self.engine().play(board, limit, root_moves, progress=progress)
                self.to_ponder = (board, result) if self.options.pondering else None
        self.stones = stones.played([result.move])
        return result

    def swap2(self, stones: Stones, limit: Limit) -> Swap2Choice:
        """Take our turn in a Swap2 opening. If a TURN follows, the last stone was ours."""
        from pyengine.engine.swap2 import improvise

        stones = stones.with_last(OPPONENT)
        board = stones.board(self.options.rule())
        if self.served is not None:
            choice = improvise(self.served, board, limit, random_for(None))
        else:
            choice = self.engine().swap2(board, limit)
        self.stones = stones.played(choice.moves).with_last(OWN)
        return choice

    def use_a_pause(self) -> None:
        """Ponder. Or, before a game, build the tables that would take the first move's time."""
        with contextlib.suppress(Error, MemoryError, OSError):  # the next request reports it
            if self.to_ponder:
                last, self.to_ponder = self.to_ponder, None
                self.engine().ponder_after(*last)
            elif self._stones and not self._stones.owners:
                engine, empty = self.engine(), self._stones.board(self.options.rule())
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

    def _new_game(self, size: tuple[int, int]) -> list[str]:
        self.stones, self.options.time_left = Stones(size), None
        self.forget_searches()
        return ["OK"]

    def _about(self) -> str:
        if self.served is not None:
            name = " ".join(str(vars(self.served)["name"]).replace('"', "'").split())
            return f'name="{name}"'
        build = build_digest()
        return f'name="pyengine", version="{VERSION}", build="{build}"'
