"""Yixin-Board's dialect of the protocol, as its original and Rapfi's fork speak it.

The GUI's points are `row,column`, where Gomocup's are `column,row`. We take them as they come, and
so play on the GUI's board transposed. That shows only in the board's size and in points' names.
"""

from __future__ import annotations

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from pyengine._util.checks import random_for, short_repr
from pyengine.board import Board, Color, Move, require_unfinished
from pyengine.engine import MAX_THREADS, Limit, Line, Result, Score, StoppedBy
from pyengine.engine.swap2 import COUNTER_OFFER, OFFER, Budget, balance, random_stones
from pyengine.errors import InvalidValueError
from pyengine.gomocup import wire
from pyengine.gomocup.commands import Commands, Session, Stones
from pyengine.gomocup.options import largest_hash_mb
from pyengine.gomocup.wire import Command, point_text, score_text

# The GUI waits for one move after each of these, and counts the moves that it is owed.
_MOVE_REQUESTS = (
    *("BEGIN", "TURN", "BOARD"),
    *("YXNBEST", "YXSEARCHDEFEND", "YXBALANCEONE", "YXBALANCETWO"),
)
_NO_MOVE = "-1,-1"  # ends the game in the GUI, until the user takes a move back
# The GUI sends these by itself, straight after our move.
_ROUTINE = ("YXSHOWFORBID", "YXBLOCKRESET", "YXBLOCKPATHRESET")
_DATABASE_QUERY = r"YXQUERYDATABASE\w*"
_BALANCE_SECONDS = 10.0  # at the unlimited level: a choice among many needs some end
_LARGEST_TARGET = 10_000
_MARKS, _LABELS = 1, 2  # the bits of INFO show_detail
# The first depths pass faster than the GUI can draw them, so a search is shown from either of:
_FIRST_DEPTH, _FIRST_SECONDS = 8, 0.05
_MOST_LOGGED = 10  # lines at one depth
_LONGEST_PV = 100  # the GUI copies a line into a buffer of fixed size


class YixinCommands(Commands):
    """`say` sends lines while a search goes on."""

    def __init__(self, session: Session, say: Callable[[Sequence[str]], None]) -> None:
        super().__init__(session)
        self._options.yixin = True
        self._say = say
        self._blocked: set[Move] = set()  # in every position
        self._blocked_in: defaultdict[object, set[Move]] = defaultdict(set)  # by `_position_key`
        self._handlers |= {
            "START": self._start_again,
            # The GUI exchanges sides without a word, as after a swap.
            "TURN": lambda command: self._turn(self._stones().with_last(ours=True), command),
            "DONE": lambda _: None,
            "YXSHOWINFO": _limits,
            "YXBOARD": self._set_board,
            "YXSHOWFORBID": self._forbidden,
            "YXHASHCLEAR": lambda _: session.forget_searches(),
            "YXNBEST": lambda command: self._lines(command, _number(command, 2, 1)),
            "YXSEARCHDEFEND": lambda command: self._lines(command, None),
            "YXBALANCEONE": lambda command: self._balance(command, 1),
            "YXBALANCETWO": lambda command: self._balance(command, 2),
            "YXBLOCK": lambda command: self._blocked.update(_points(command)),
            "YXBLOCKUNDO": lambda command: self._blocked.difference_update(_points(command)),
            "YXBLOCKRESET": lambda _: self._blocked.clear(),
            "YXBLOCKPATH": self._block_path,
            "YXBLOCKPATHUNDO": self._unblock_path,
            "YXBLOCKPATHRESET": lambda _: self._blocked_in.clear(),
            "YXSWAP2STEP1": lambda command: self._swap2_step(command, 0),
            "YXSWAP2STEP2": lambda command: self._swap2_step(command, OFFER),
            "YXSWAP2STEP3": lambda command: self._swap2_step(command, COUNTER_OFFER),
        }

    def _ends_pondering(self, command: Command) -> bool:
        return not (command.word in _ROUTINE or command.matches(_DATABASE_QUERY))

    def _unknown(self, command: Command) -> list[str]:
        """Silent on the query that follows every move, and on the rows of an unknown block."""
        if command.matches(_DATABASE_QUERY) or command.word[0].isdigit():
            return []
        return [f"MESSAGE this engine does not support {short_repr(command.word.lower())}"]

    def _refusal(self, command: Command, cause: str) -> list[str]:
        return [f"ERROR {cause}", *[_NO_MOVE] * (command.word in _MOVE_REQUESTS)]

    def _start_again(self, command: Command) -> list[str]:
        """`START width height`, or one number."""
        numbers = command.rest.split()
        return self._start(",".join(reversed(numbers)), 2 if len(numbers) == 2 else 1)

    def _new_game(self, size: tuple[int, int]) -> list[str]:
        """START comes before nearly every position, so the clock and the hash table stay."""
        self._session.stones = Stones(size)
        return ["OK"]

    def _set_board(self, command: Command) -> None:
        self._session.stones = self._read_stones(command)

    def _position(self) -> Board:
        return self._stones().with_last(ours=False).board(self._options.rule)

    def _forbidden(self, _: Command) -> list[str]:
        fouls = "".join(f"{at.x:02}{at.y:02}" for at in self._position().forbidden_moves)
        return [f"FORBID {fouls}."]

    def _block_path(self, command: Command) -> list[str]:
        path = _points(command)
        is_news = (key := _position_key(path[:-1])) not in self._blocked_in
        self._blocked_in[key].update(path[-1:])
        note = "MESSAGE a blocked line bars its last move, once the moves before it are played"
        return [note] if is_news else []

    def _unblock_path(self, command: Command) -> None:
        path = _points(command)
        self._blocked_in.get(_position_key(path[:-1]), set()).difference_update(path[-1:])

    def _allowed(self, board: Board) -> list[Move] | None:
        """The legal moves that are not blocked, or None if that is all of them."""
        barred = self._blocked | self._blocked_in.get(_position_key(board.moves), set())
        if not any(map(board.is_legal, barred)):
            return None
        if not (left := [move for move in board.legal_moves if move not in barred]):
            raise InvalidValueError("every legal move is blocked")
        return left

    def _think(self, board: Board, command: Command) -> tuple[Move, list[str]]:
        allowed = self._allowed(board)
        show = _Display(board, self._options.detail, command, self._say).show
        with self._session.thinking(command) as limit:
            return self._session.play(board, limit, allowed, show).move, []

    def _lines(self, command: Command, count: int | None) -> list[str]:
        """The best `count` moves, or all. The GUI plays the first."""
        board = self._position()
        count, allowed = count or board.width * board.height, self._allowed(board)
        show = _Display(board, self._options.detail, command, self._say).show
        with self._session.thinking(command) as limit:
            result = self._session.engine().analyse(board, limit, count, allowed, progress=show)
        return self._played([result.move])

    def _balance(self, command: Command, count: int) -> list[str]:
        """The move, or pair of moves, that brings the mover's score nearest to the number."""
        board = self._position()
        require_unfinished(board)
        target = Score(_number(command, 0, -_LARGEST_TARGET), board.turn)
        with self._session.thinking(command) as limit:
            budget = Budget(self._session.engine().analyse, _with_an_end(limit))
            found = balance(budget, board, self._candidates(board, count), target)
        if found is None:
            raise InvalidValueError("there is no move that lets the game go on")
        names = _point_names(board, found.moves)
        return [f"MESSAGE {names} | eval {found.score}", *self._played(found.moves)]

    def _candidates(self, board: Board, count: int) -> Iterable[Sequence[Move]]:
        allowed, rng = self._allowed(board) or list(board.legal_moves), random_for(None)
        if count == 1:
            stones = list(self._stones().ours) or [Move(board.width // 2, board.height // 2)]
            return ([move] for move in filter(set(allowed).__contains__, _outwards(board, stones)))
        if len(allowed) < count:
            return []
        return (
            pair if pair[0] in allowed else [rng.choice(allowed), pair[1]]
            for pair in random_stones(board, count, rng)
        )

    def _played(self, moves: Sequence[Move]) -> list[str]:
        """The GUI puts these on its board, and may go on with TURN."""
        stones = self._stones().with_last(ours=False)
        self._session.stones = stones.adding((move, n == 0) for n, move in enumerate(moves))
        return [" ".join(map(point_text, moves))]

    def _swap2_step(self, command: Command, stones: int) -> list[str]:
        """Having taken White, we are asked for the move by a BOARD of its own."""
        size = self._stones().size
        board = self._position() if stones else Board(size=size, rule=self._options.rule)
        if stones and (found := len(self._stones().ours)) != stones:
            raise InvalidValueError(f"this step of Swap2 needs {stones} stones, not {found}")
        with self._session.thinking(command) as limit:
            choice = self._session.swap2(board, _with_an_end(limit))
        if command.abandoned:
            return [_NO_MOVE] if stones else []  # which the GUI counts on, and throws away
        if choice.color is not None:
            which = 1 if stones == OFFER else 2
            return [f"MESSAGE SWAP2 SWAP{which} {'YES' if choice.color is Color.BLACK else 'NO'}"]
        moves = [*(self._stones().ours if stones else ()), *choice.moves]
        self._session.stones = Stones(size, {move: n % 2 == 0 for n, move in enumerate(moves)})
        numbered = enumerate(choice.moves, stones + 1)
        return [f"MESSAGE SWAP2 MOVE{n} {move.x} {move.y}" for n, move in numbered]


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
            f" not {short_repr(command.rest)}"
        )
    return numbers[0]


def _points(command: Command) -> list[Move]:
    """Not checked against the board: the GUI blocks points beyond it too."""
    rows = [wire.read_numbers(row, 2) for row in command.rows]
    if None in rows:
        bad = command.rows[rows.index(None)]
        raise InvalidValueError(f"expected a point as row,column, not {short_repr(bad)}")
    return [Move(*row) for row in rows if row]


def _position_key(moves: Sequence[Move]) -> object:
    """Black's stones and White's, whatever their order."""
    return frozenset(moves[::2]), frozenset(moves[1::2])


def _with_an_end(limit: Limit) -> Limit:
    endless = limit.time is None and limit.clock is None and limit.nodes is None
    return dataclasses.replace(limit, time=_BALANCE_SECONDS) if endless else limit


def _outwards(board: Board, stones: Sequence[Move]) -> Iterator[Move]:
    """The stones, and then the other points, ring by ring."""
    reached = [(stone.x, stone.y) for stone in stones]
    left = set(itertools.product(range(board.width), range(board.height))).difference(reached)
    for x, y in reached:  # it grows as we go
        yield Move(x, y)
        around = left.intersection(itertools.product((x - 1, x, x + 1), (y - 1, y, y + 1)))
        left -= around
        reached += around


def _point_names(board: Board, moves: Iterable[Move]) -> str:
    """As on the GUI's board: ours is its transpose, and it numbers the rows from the bottom."""
    return " ".join(str(Move(move.y, board.width - 1 - move.x)).upper() for move in moves)


class _Display:
    """A search's progress, as lines that the GUI logs or draws on its board. Only the fork asks
    for labels: the original would take one for a move."""

    def __init__(
        self, board: Board, detail: int, request: Command, say: Callable[[Sequence[str]], None]
    ) -> None:
        self._board, self._detail, self._request, self._say = board, detail, request, say
        self._shown = False
        self._marked_lost: set[Move] = set()

    def show(self, result: Result) -> None:
        if result.stopped_by is None:
            wanted = result.depth >= _FIRST_DEPTH or result.time >= _FIRST_SECONDS
        else:  # a stop may be an undo, after which we would draw on another position
            wanted = not (self._shown and result.stopped_by is StoppedBy.STOP)
        if self._request.abandoned or not wanted:
            return
        self._shown = True
        lines = self._log(result)
        if self._detail & _MARKS:
            lines += [f"MESSAGE REALTIME {mark}" for mark in self._marks(result)]
        if self._detail & _LABELS:
            numbers = range(len(result.lines))
            lines += [f"INFO {field}" for number in numbers for field in _label(result, number)]
        self._say(lines)

    def _names(self, line: Line) -> str:
        return _point_names(self._board, line.pv[:_LONGEST_PV])

    def _log(self, result: Result) -> list[str]:
        head = wire.search_text(result)
        if len(result.lines) == 1:
            return [f"{head} | pv {self._names(result.lines[0])}"]
        lost = sum(map(_is_lost, result.lines))
        head += f" | {lost} of {len(result.lines)} moves lose" * bool(lost)
        return [head] + [
            f"MESSAGE ({n}) eval {score_text(line.score)} | pv {self._names(line)}"
            for n, line in enumerate(_worth_listing(result), 1)
        ]

    def _marks(self, result: Result) -> list[str]:
        """The best move gets one mark, the other lines another, and a move that loses a third.
        That one stays, and is sent only once, since the original redraws its board for each."""
        best, *others = _worth_listing(result)
        lost = {line.move for line in result.lines if _is_lost(line)} - self._marked_lost
        self._marked_lost |= lost
        return [
            "REFRESH",
            *(f"LOSE {point_text(move)}" for move in lost),
            *(f"POS {point_text(line.move)}" for line in others if not _is_lost(line)),
            f"VAL {best.score.value}",
            f"PV {self._names(best)}",
            f"BEST {point_text(best.move)}",
        ]


def _worth_listing(result: Result) -> list[Line]:
    """All of a few lines. Of many, the best ones that do not lose."""
    if len(result.lines) <= _MOST_LOGGED:
        return result.lines
    return [line for line in result.lines[:_MOST_LOGGED] if not _is_lost(line)] or result.lines[:1]


def _is_lost(line: Line) -> bool:
    return (line.score.mate_plies or 0) < 0


def _label(result: Result, number: int) -> list[str]:
    """The fork writes a line's win rate, or the distance to its end, on its first point."""
    line = result.lines[number]
    return [
        f"PV {number}",
        f"NUMPV {len(result.lines)}",
        f"DEPTH {result.depth}",
        f"EVAL {score_text(line.score)}",
        f"WINRATE {line.score.win_probability:.3f}",
        f"BESTLINE {' '.join(map(point_text, line.pv[:_LONGEST_PV]))}",
        "PV DONE",
    ]
