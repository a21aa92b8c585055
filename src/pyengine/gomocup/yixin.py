"""Yixin-Board's dialect of the protocol, as its original and Rapfi's fork speak it.

The GUI's points are `row,column`, where Gomocup's are `column,row`. We take them as they come, and
so play on the GUI's board transposed. That shows only in the board's size and in points' names.
"""

from __future__ import annotations

import dataclasses
import random
from collections.abc import Callable, Iterable, Sequence

from pyengine._util.checks import shown
from pyengine.board import Board, Color, Move
from pyengine.engine import MAX_THREADS, Limit, Score
from pyengine.engine.balance import Budget, balance, random_stones
from pyengine.engine.swap2 import COUNTER_OFFER, OFFER
from pyengine.errors import GameOverError, InvalidValueError
from pyengine.gomocup import wire
from pyengine.gomocup.blocked import Blocked
from pyengine.gomocup.commands import Commands, Handler
from pyengine.gomocup.display import Display, point_names
from pyengine.gomocup.framing import DATABASE_QUERY, Command
from pyengine.gomocup.minds import Mind
from pyengine.gomocup.options import largest_hash_mb
from pyengine.gomocup.stones import Stones

# The GUI waits for one move after each of these, and counts the moves that it is owed.
_MOVE_REQUESTS = (
    *("BEGIN", "TURN", "BOARD"),
    *("YXNBEST", "YXSEARCHDEFEND", "YXBALANCEONE", "YXBALANCETWO"),
)
_NO_MOVE = "-1,-1"  # ends the game in the GUI, until the user takes a move back
# The GUI sends these by itself, straight after our move.
_ROUTINE = ("YXSHOWFORBID", "YXBLOCKRESET", "YXBLOCKPATHRESET")
_BALANCE_SECONDS = 10.0  # at the unlimited level: a choice among many needs some end
_LARGEST_TARGET = 10_000


class YixinCommands(Commands):
    """`say` sends lines while a search goes on."""

    def __init__(
        self, mind: Mind, stones: Stones | None, say: Callable[[Sequence[str]], None]
    ) -> None:
        super().__init__(mind, stones)
        self._options.yixin = True
        self._say = say
        self._blocked = Blocked()
        self._random = random.Random()
        self._handlers |= {
            "START": self._start_again,
            "DONE": lambda _: [],
            "YXSHOWINFO": _limits,
            "YXBOARD": self._set_board,
            "YXSHOWFORBID": self._forbidden,
            "YXHASHCLEAR": _silently(lambda _: mind.forget()),
            "YXNBEST": lambda command: self._lines(command, _number(command, 2, 1)),
            "YXSEARCHDEFEND": lambda command: self._lines(command, None),
            "YXBALANCEONE": lambda command: self._balance(command, 1),
            "YXBALANCETWO": lambda command: self._balance(command, 2),
            "YXBLOCK": _silently(lambda command: self._blocked.moves.update(_points(command))),
            "YXBLOCKUNDO": _silently(
                lambda command: self._blocked.moves.difference_update(_points(command))
            ),
            "YXBLOCKRESET": _silently(lambda _: self._blocked.moves.clear()),
            "YXBLOCKPATH": self._block_path,
            "YXBLOCKPATHUNDO": _silently(lambda command: self._blocked.free(_points(command))),
            "YXBLOCKPATHRESET": _silently(lambda _: self._blocked.paths.clear()),
            "YXSWAP2STEP1": lambda command: self._swap2_step(command, 0),
            "YXSWAP2STEP2": lambda command: self._swap2_step(command, OFFER),
            "YXSWAP2STEP3": lambda command: self._swap2_step(command, COUNTER_OFFER),
        }

    def _ends_pondering(self, command: Command) -> bool:
        return not (command.word in _ROUTINE or DATABASE_QUERY.fullmatch(command.word))

    def _unknown(self, command: Command) -> list[str]:
        """Silent on the query that follows every move, and on the rows of an unknown block."""
        if DATABASE_QUERY.fullmatch(command.word) or command.word[0].isdigit():
            return []
        return [f"MESSAGE this engine does not support {shown(command.word.lower())}"]

    def _refusal(self, command: Command, cause: str) -> list[str]:
        return [f"ERROR {cause}", *[_NO_MOVE] * (command.word in _MOVE_REQUESTS)]

    def _start_again(self, command: Command) -> list[str]:
        """`START width height`, or one number."""
        numbers = command.rest.split()
        return self._start(",".join(reversed(numbers)), 2 if len(numbers) == 2 else 1)

    def _new_game(self, size: tuple[int, int]) -> list[str]:
        """START comes before nearly every position, so the clock and the hash table stay."""
        self.stones = Stones(size)
        return ["OK"]

    def _turn(self, command: Command) -> list[str]:
        """The GUI exchanges sides without a word, as after a swap."""
        stones = self._started().with_last(ours=True)
        return self._move(stones.adding([(stones.point(command.rest), False)]), command)

    def _set_board(self, command: Command) -> list[str]:
        self.stones = self._read_stones(command)
        return []

    def _position(self) -> Board:
        return self._started().with_last(ours=False).board(self._options.rule)

    def _forbidden(self, _: Command) -> list[str]:
        fouls = "".join(f"{at.x:02}{at.y:02}" for at in self._position().forbidden_moves)
        return [f"FORBID {fouls}."]

    def _block_path(self, command: Command) -> list[str]:
        if not self._blocked.bar(_points(command)):
            return []
        return ["MESSAGE a blocked line bars its last move, once the moves before it are played"]

    def _display(self, board: Board, command: Command) -> Display:
        return Display(board, self._options.detail, command, self._say)

    def _think(self, board: Board, command: Command) -> tuple[Move, list[str]]:
        allowed, display = self._blocked.leaves(board), self._display(board, command)
        return self._mind.play(board, self._limit(command), allowed, display.show).move, []

    def _lines(self, command: Command, count: int | None) -> list[str]:
        """The best `count` moves, or all. The GUI plays the first."""
        board, limit = self._position(), self._limit(command)
        count, allowed = count or board.width * board.height, self._blocked.leaves(board)
        result = self._mind.analyse(
            board, limit, count, allowed, self._display(board, command).show
        )
        return self._played([result.move])

    def _balance(self, command: Command, count: int) -> list[str]:
        """The move, or pair of moves, that brings the mover's score nearest to the number."""
        board, limit = self._position(), self._finite_limit(command)
        if board.is_game_over():
            raise GameOverError(f"the game is over: {board.outcome()}")
        target = Score(_number(command, 0, -_LARGEST_TARGET), board.turn)
        budget = Budget(self._mind.engine().analyse, limit)
        if (found := balance(budget, board, self._candidates(board, count), target)) is None:
            raise InvalidValueError("there is no move that lets the game go on")
        names = point_names(board, found.moves)
        return [f"MESSAGE {names} | eval {found.score}", *self._played(found.moves)]

    def _candidates(self, board: Board, count: int) -> Iterable[Sequence[Move]]:
        allowed = self._blocked.leaves(board) or list(board.legal_moves)
        if count == 1:
            stones = list(self._started().ours) or [Move(board.width // 2, board.height // 2)]
            allowed.sort(key=lambda p: min((p.x - s.x) ** 2 + (p.y - s.y) ** 2 for s in stones))
            return [[move] for move in allowed]
        if len(allowed) < count:
            return []
        return (
            pair if pair[0] in allowed else [self._random.choice(allowed), pair[1]]
            for pair in random_stones(board, count, self._random)
        )

    def _played(self, moves: Sequence[Move]) -> list[str]:
        """The GUI puts these on its board, and may go on with TURN."""
        stones = self._started().with_last(ours=False)
        self.stones = stones.adding((move, n == 0) for n, move in enumerate(moves))
        return [" ".join(map(wire.point_text, moves))]

    def _finite_limit(self, command: Command) -> Limit:
        limit = self._limit(command)
        endless = limit.time is None and limit.clock is None and limit.nodes is None
        return dataclasses.replace(limit, time=_BALANCE_SECONDS) if endless else limit

    def _swap2_step(self, command: Command, stones: int) -> list[str]:
        """Having taken White, we are asked for the move by a BOARD of its own."""
        size = self._started().size
        board = self._position() if stones else Board(size=size, rule=self._options.rule)
        if stones and (found := len(self._started().ours)) != stones:
            raise InvalidValueError(f"this step of Swap2 needs {stones} stones, not {found}")
        choice = self._mind.swap2(board, self._finite_limit(command))
        if command.abandoned:
            return [_NO_MOVE] if stones else []  # which the GUI counts on, and throws away
        if choice.color is not None:
            which = 1 if stones == OFFER else 2
            return [f"MESSAGE SWAP2 SWAP{which} {'YES' if choice.color is Color.BLACK else 'NO'}"]
        moves = [*(self._started().ours if stones else ()), *choice.moves]
        self.stones = Stones(size).adding((move, n % 2 == 0) for n, move in enumerate(moves))
        numbered = enumerate(choice.moves, stones + 1)
        return [f"MESSAGE SWAP2 MOVE{n} {move.x} {move.y}" for n, move in numbered]


def _silently(action: Callable[[Command], None]) -> Handler:
    def handle(command: Command) -> list[str]:
        action(command)
        return []

    return handle


def _limits(_: Command) -> list[str]:
    """The hash table's is the power of two of its KB."""
    return [
        f"MESSAGE INFO MAX_THREAD_NUM {MAX_THREADS}",
        f"MESSAGE INFO MAX_HASH_SIZE {(largest_hash_mb() << 10).bit_length() - 1}",
    ]


def _number(command: Command, default: int, lowest: int) -> int:
    numbers = wire.read_numbers(command.rest, 1) if command.rest else [default]
    if numbers is None or not lowest <= numbers[0] <= _LARGEST_TARGET:
        raise InvalidValueError(
            f"{command.word.lower()} takes a whole number from {lowest} to {_LARGEST_TARGET},"
            f" not {shown(command.rest)}"
        )
    return numbers[0]


def _points(command: Command) -> list[Move]:
    """Not checked against the board: the GUI blocks points beyond it too."""
    rows = [wire.read_numbers(row, 2) for row in command.rows]
    if None in rows:
        bad = command.rows[rows.index(None)]
        raise InvalidValueError(f"expected a point as row,column, not {shown(bad)}")
    return [Move(*row) for row in rows if row]
