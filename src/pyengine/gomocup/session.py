"""What our brain does for each command, with the stones and the options that it has been given."""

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
from pyengine._util.machine import available_mb
from pyengine.board import Board, Color, Move, Rule, move_text, sides
from pyengine.engine import MAX_THREADS, Engine, Limit, Params, Player, Progress, Result
from pyengine.errors import Error, IllegalMoveError, InvalidMoveError, InvalidValueError
from pyengine.gomocup import wire
from pyengine.gomocup.wire import BLOCKED, OPPONENT, OWN, Command, point_text

if TYPE_CHECKING:
    from pyengine.engine.swap2 import Swap2Choice

# The stones

_SMALLEST_SIDE = 5
_EXCHANGED = {OWN: OPPONENT, OPPONENT: OWN, BLOCKED: BLOCKED}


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


# The options

_DEFAULT_TURN = 5.0  # seconds, if the manager sets no limit of any kind
_SHORTEST = 0.0001
# What a turn keeps back for the answer to arrive. Pipes and waking take about 0.1 ms, and a busy
# system more, so a longer turn keeps more, which costs it nothing.
_LEAST_MARGIN, _SHORT_TURN_SHARE = 0.0003, 0.1
_MARGIN, _MARGIN_SHARE = 0.002, 0.01
_CLOCK_RESERVE = 0.03  # the engine keeps some too, but knows nothing of pipes and busy managers
_HASH_MB, _LARGEST_HASH_MB = 64, 256
_LEAST_MB = 48  # what the process needs with one thread and the smallest hash table
_OTHER_MB, _THREAD_MB = 60, 3  # what a larger table leaves for the rest, and for each thread
_UNKNOWN_MB = 4096  # taken as free where the system does not say
_HUGE = 10**20
_LOWEST = {"time_left": -_HUGE, "max_depth": -1, "max_node": -1}  # of other keys, 0
_HIGHEST = {"thread_num": MAX_THREADS, "pondering": 1}
_RULES: dict[int | None, Rule] = {code: rule for rule, code in wire.RULE_CODES.items()}
# A continuous game adds 2. Its fives come back as blocked points, which hide who is renju's Black.
_RULES |= {code + 2: rule for rule, code in wire.RULE_CODES.items() if rule is not Rule.RENJU}
_RULES[5] = Rule.RENJU  # with the bit for exactly five
_YIXIN_RULES = _RULES | {2: Rule.RENJU}
_YIXIN_ANY_DEPTH = 100
_YIXIN_UNLIMITED = (2_000_000, 100_000_000)  # its timeout_turn and timeout_match for no limit


class Options:
    """What the manager has said with INFO: an attribute for each key that takes a number. Times
    are in milliseconds."""

    timeout_turn: int | None = None
    timeout_match: int | None = None
    time_left: int | None = None
    time_increment: int = 0
    max_depth: int = 0
    max_node: int = 0
    max_memory: int = 0  # bytes
    hash_size: int | None = None  # KB
    thread_num: int = 1
    pondering: int = 0
    show_detail: int = 0  # bits that say what Yixin-Board can draw
    caution_factor: int = 0

    def __init__(self) -> None:
        self.yixin = False
        """The manager is Yixin-Board, which has its own ways to say renju and "no limit"."""
        self._rule = "0"
        self._complaint = ""

    def set(self, text: str) -> None:
        """Take `key value`, or ignore an unknown key. INFO is never answered, so a bad value
        waits for `check`."""
        key, value = wire.split_command(text)
        key, number = key.lower(), wire.read_int(value)
        low, high = _LOWEST.get(key, 0), _HIGHEST.get(key, _HUGE)
        if key == "rule":
            self._rule = value
        elif key in Options.__annotations__:
            if number is not None and low <= number <= high:
                setattr(self, key, number)
            else:
                span = f" from {low}" * (low > -_HUGE) + f" to {high}" * (high < _HUGE)
                wanted = f"INFO {key} must be a whole number{span}"
                self._complaint = f"{wanted}, not {short_repr(value)}"

    def check(self) -> None:
        """Raise for a bad value, once."""
        complaint, self._complaint = self._complaint, ""
        if complaint:
            raise InvalidValueError(complaint)

    def rule(self) -> Rule:
        """Raises for one that we do not play."""
        if rule := (_YIXIN_RULES if self.yixin else _RULES).get(wire.read_int(self._rule)):
            return rule
        choices = "0 freestyle, 1 exactly five, 4 renju, or 8 or 9 caro"
        raise InvalidValueError(f"rule {short_repr(self._rule)} is not supported: use {choices}")

    def threads_and_hash_mb(self) -> tuple[int, int]:
        """As much as was asked for, and fits in the memory. Raises if nothing does."""
        threads, most = self.thread_num or 1, self.max_memory >> 20
        hash_mb = _LARGEST_HASH_MB if most else _HASH_MB
        if self.hash_size is not None:
            hash_mb = min(self.hash_size >> 10, largest_hash_mb())
        if self.max_memory:
            if most < _LEAST_MB:
                needs = f"this brain needs {_LEAST_MB} MB"
                raise InvalidValueError(f"max_memory is {self.max_memory} bytes, but {needs}")
            threads = min(threads, 1 + (most - _LEAST_MB) // _THREAD_MB)
            hash_mb = min(hash_mb, most - _OTHER_MB - _THREAD_MB * threads)
        return threads, max(1, hash_mb)

    def limit(self, spent: float) -> Limit:
        """For a move that was asked for `spent` seconds ago."""
        depth, nodes = max(0, self.max_depth), max(0, self.max_node)
        turn, clock = self.timeout_turn, self._clock()
        if self.yixin and (turn, self.timeout_match) == _YIXIN_UNLIMITED:
            return Limit(depth=depth or _HUGE, nodes=nodes or None)
        if self.yixin and turn is not None and depth >= _YIXIN_ANY_DEPTH:
            depth = 0  # its way to say "none", which must not turn the proof off
        if turn is not None:
            seconds = max(_SHORTEST, _search_time((turn or 1) / 1000) - spent)
        else:
            seconds = 0 if depth or nodes or clock is not None else _DEFAULT_TURN
        return Limit(
            time=seconds or None,
            depth=depth or None,
            nodes=nodes or None,
            clock=None if clock is None else clock / 1000 - spent - _CLOCK_RESERVE,
            increment=0 if clock is None else self.time_increment / 1000,
        )

    def spend(self, seconds: float) -> None:
        """Keep the clock ourselves, in case the manager does not send it before each move."""
        if (clock := self._clock()) is not None:
            self.time_left = clock - round(1000 * seconds) + self.time_increment

    def _clock(self) -> int | None:
        left = self.timeout_match if self.time_left is None else self.time_left
        return None if self.timeout_match == 0 or left is None or left >= wire.UNLIMITED else left


@functools.cache
def largest_hash_mb() -> int:
    """The table that a manager may ask for: half of the memory that was free at the start."""
    return max(1, (available_mb() or _UNKNOWN_MB) // 2)


def _search_time(turn: float) -> float:
    margin = min(_SHORT_TURN_SHARE * turn, _MARGIN + _MARGIN_SHARE * turn)
    return turn - max(_LEAST_MARGIN, margin)


# The commands

_WARM_UP = Limit(nodes=2000)
_CROP_MARGINS = {4: 3, 5: None}  # by caution_factor: the two most cautious look further afield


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
        return f'name="pyengine", version="{VERSION}", build="{build_digest()}"'
