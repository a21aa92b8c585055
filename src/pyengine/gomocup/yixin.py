"""Yixin-Board's dialect of the protocol, as its original and Rapfi's fork speak it.

The GUI's points are `row,column`, where Gomocup's are `column,row`. We take them as they come, and
so play on the GUI's board transposed. That shows only in the board's size and in points' names.
"""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from pyengine._util.checks import random_for, short_repr
from pyengine.board import Board, Color, Move, require_unfinished
from pyengine.engine import MAX_THREADS, Limit, Line, Progress, Result, Score, StoppedBy
from pyengine.engine.swap2 import COUNTER_OFFER, OFFER, Budget, balance, random_stones
from pyengine.errors import InvalidValueError
from pyengine.gomocup import wire
from pyengine.gomocup.session import Session, Stones, largest_hash_mb, read_size
from pyengine.gomocup.wire import OPPONENT, OWN, Command, point_text, score_text

# The GUI waits for one move after each of these, and counts the moves that it is owed.
_REQUESTS = ("BEGIN", "TURN", "BOARD", "YXNBEST", "YXSEARCHDEFEND", "YXBALANCEONE", "YXBALANCETWO")
_NO_MOVE = "-1,-1"  # ends the game in the GUI, until the user takes a move back
# The GUI sends these by itself, straight after our move, so they do not end pondering.
_ROUTINE = ("YXSHOWFORBID", "YXBLOCKRESET", "YXBLOCKPATHRESET")
# So it does with a query of the database. The rest are the lines of any block that we do not know.
_SKIPPED = re.compile(r"YXQUERYDATABASE|\d|DONE$")
_SWAP2_STONES = {"YXSWAP2STEP1": 0, "YXSWAP2STEP2": OFFER, "YXSWAP2STEP3": COUNTER_OFFER}
_BALANCE_SECONDS = 10.0  # at the unlimited level: a choice among many needs some end
_LARGEST_TARGET = 10_000
_MARKS, _LABELS = 1, 2  # the bits of INFO show_detail
# The first depths pass faster than the GUI can draw them, so a search is shown from either of:
_FIRST_DEPTH, _FIRST_SECONDS = 8, 0.05
_MOST_LOGGED = 10  # lines at one depth
_LONGEST_PV = 100  # the GUI copies a line into a buffer of fixed size


class Yixin:
    """Stands before a Session, and passes on the commands that are the same in both dialects.
    `say` sends lines while a search goes on."""

    def __init__(self, session: Session, say: Callable[[Sequence[str]], None]) -> None:
        self._session, self._say = session, say
        session.options.yixin = True
        self._blocked: set[tuple[object, Move]] = set()
        """Each move after the `_position_key` of where it is blocked, or after None: everywhere."""

    def answer(self, command: Command) -> list[str]:
        """As `Session.answer`."""
        session, word = self._session, command.word
        if _SKIPPED.match(word):
            return []
        if word not in _ROUTINE:
            session.stop_pondering()
        match word:
            case "START":  # comes before nearly every position, so the clock and the table stay
                numbers = command.rest.split()[::-1]
                session.stones = Stones(read_size(",".join(numbers), 2 if numbers[1:] else 1))
                return ["OK"]
            case "BEGIN" | "TURN" | "BOARD":
                # The GUI exchanges sides without a word, as after a swap.
                stones = session.stones.with_last(OWN).after(command)
                board = stones.board(session.options.rule())
                allowed, show = self._allowed(board), self._display(board, command)
                return [point_text(session.play(stones, command, allowed, show).move)]
            case "YXSHOWINFO":
                log2_kilobytes = (largest_hash_mb() << 10).bit_length() - 1
                limits = f"MAX_THREAD_NUM {MAX_THREADS}", f"MAX_HASH_SIZE {log2_kilobytes}"
                return [f"MESSAGE INFO {limit}" for limit in limits]
            case "YXSHOWFORBID":
                fouls = "".join(f"{at.x:02}{at.y:02}" for at in self._position().forbidden_moves)
                return [f"FORBID {fouls}."]
            case "YXNBEST" | "YXSEARCHDEFEND":
                return self._lines(command)
            case "YXBALANCEONE" | "YXBALANCETWO":
                return self._balance(command)
            case "YXSWAP2STEP1" | "YXSWAP2STEP2" | "YXSWAP2STEP3":
                return self._swap2_step(command)
            case "YXBOARD":
                session.stones = session.stones.after(command)
            case "YXHASHCLEAR":
                session.forget_searches()
            case "YXBLOCK" | "YXBLOCKPATH":
                self._blocked |= _read_blocks(command)
            case "YXBLOCKUNDO" | "YXBLOCKPATHUNDO":
                self._blocked -= _read_blocks(command)
            case "YXBLOCKRESET":
                self._blocked = {(where, move) for where, move in self._blocked if where}
            case "YXBLOCKPATHRESET":
                self._blocked = {(where, move) for where, move in self._blocked if not where}
            case _ if word.startswith("YX") and word not in wire.STOPS:
                return [f"MESSAGE this engine does not support {short_repr(word.lower())}"]
            case _:
                return session.answer(command)
        return []

    def after_error(self, command: Command) -> list[str]:
        """What must follow a refusal, or the GUI would wait for ever."""
        return [_NO_MOVE] if command.word in _REQUESTS else []

    def _position(self) -> Board:
        return self._session.stones.with_last(OPPONENT).board(self._session.options.rule())

    def _allowed(self, board: Board) -> list[Move] | None:
        """The legal moves that are not blocked, or None if that is all of them."""
        here = None, _position_key(board.moves)
        barred = {move for where, move in self._blocked if where in here}
        if not any(map(board.is_legal, barred)):
            return None
        if not (left := [move for move in board.legal_moves if move not in barred]):
            raise InvalidValueError("every legal move is blocked")
        return left

    def _lines(self, command: Command) -> list[str]:
        """The best few moves, or all. The GUI plays the first."""
        board = self._position()
        count = _number(command, 2, 1) if command.word == "YXNBEST" else board.width * board.height
        allowed, show = self._allowed(board), self._display(board, command)
        with self._session.thinking(command) as limit:
            result = self._session.engine().analyse(board, limit, count, allowed, progress=show)
        return [self._played([result.move])]

    def _balance(self, command: Command) -> list[str]:
        """The move, or pair of moves, that brings the mover's score nearest to the number."""
        board = self._position()
        require_unfinished(board)
        target = Score(_number(command, 0, -_LARGEST_TARGET), board.turn)
        candidates = self._candidates(board, 1 if command.word == "YXBALANCEONE" else 2)
        with self._session.thinking(command) as limit:
            budget = Budget(self._session.engine().analyse, _with_an_end(limit))
            found = balance(budget, board, candidates, target)
        if found is None:
            raise InvalidValueError("there is no move that lets the game go on")
        names = _point_names(board, found.moves)
        return [f"MESSAGE {names} | eval {found.score}", self._played(found.moves)]

    def _candidates(self, board: Board, count: int) -> Iterable[Sequence[Move]]:
        """Single moves, outwards from the last stone; or random pairs."""
        allowed, rng = self._allowed(board) or list(board.legal_moves), random_for(None)
        if count == 1:
            *_, last = Move(board.width // 2, board.height // 2), *self._session.stones.owners
            allowed.sort(key=lambda move: (move.x - last.x) ** 2 + (move.y - last.y) ** 2)
            return ([move] for move in allowed)
        pairs = random_stones(board, count, rng) if len(allowed) >= count else ()
        return ([first if first in allowed else rng.choice(allowed), then] for first, then in pairs)

    def _played(self, moves: Sequence[Move]) -> str:
        """The GUI puts these on its board, and may go on with TURN."""
        self._session.stones = self._session.stones.with_last(OPPONENT).played(moves)
        return " ".join(map(point_text, moves))

    def _swap2_step(self, command: Command) -> list[str]:
        """Having taken White, we are asked for the move by a BOARD of its own."""
        count, stones = _SWAP2_STONES[command.word], self._session.stones
        if not count:
            stones = Stones(stones.size)
        elif (found := len(stones.owners)) != count:
            raise InvalidValueError(f"this step of Swap2 needs {count} stones, not {found}")
        with self._session.thinking(command) as limit:
            choice = self._session.swap2(stones, _with_an_end(limit))
        if command.abandoned:
            return [_NO_MOVE] if count else []  # which the GUI counts on, and throws away
        if choice.color is None:
            numbered = enumerate(choice.moves, count + 1)
            return [f"MESSAGE SWAP2 MOVE{n} {move.x} {move.y}" for n, move in numbered]
        self._session.stones = stones  # the GUI is told a colour, and no move
        which = 1 if count == OFFER else 2
        return [f"MESSAGE SWAP2 SWAP{which} {'YES' if choice.color is Color.BLACK else 'NO'}"]

    def _display(self, board: Board, request: Command) -> Progress:
        """Sends a search's progress, as lines that the GUI logs or draws on its board. Only the
        fork asks for labels: the original would take one for a move."""
        detail, shown = self._session.options.show_detail, False
        marked_lost: set[Move] = set()

        def show(result: Result) -> None:
            nonlocal shown
            if result.stopped_by is None:
                wanted = result.depth >= _FIRST_DEPTH or result.time >= _FIRST_SECONDS
            else:  # a stop may be an undo, after which we would draw on another position
                wanted = not (shown and result.stopped_by is StoppedBy.STOP)
            if wanted and not request.abandoned:
                shown = True
                marks = _marks(board, result, marked_lost) if detail & _MARKS else ()
                labels = _labels(result) if detail & _LABELS else ()
                self._say([*_log(board, result), *marks, *labels])

        return show


def _number(command: Command, default: int, lowest: int) -> int:
    number = wire.read_int(command.rest) if command.rest else default
    if number is None or not lowest <= number <= _LARGEST_TARGET:
        raise InvalidValueError(
            f"{command.word.lower()} takes a whole number from {lowest} to {_LARGEST_TARGET},"
            f" not {short_repr(command.rest)}"
        )
    return number


def _read_blocks(command: Command) -> set[tuple[object, Move]]:
    """Each point, everywhere; or a path's last, after its others. They are not checked against the
    board, since the GUI blocks points beyond it too."""
    points = []
    for row in command.rows:
        if (numbers := wire.read_numbers(row, 2)) is None:
            raise InvalidValueError(f"expected a point as row,column, not {short_repr(row)}")
        points.append(Move(*numbers))
    if "PATH" in command.word:
        return {(_position_key(points[:-1]), move) for move in points[-1:]}
    return {(None, move) for move in points}


def _position_key(moves: Sequence[Move]) -> object:
    """Black's stones and White's, whatever their order."""
    return frozenset(moves[::2]), frozenset(moves[1::2])


def _with_an_end(limit: Limit) -> Limit:
    endless = limit.time is None and limit.clock is None and limit.nodes is None
    return dataclasses.replace(limit, time=_BALANCE_SECONDS) if endless else limit


def _point_names(board: Board, moves: Sequence[Move]) -> str:
    """As on the GUI's board: ours is its transpose, and it numbers the rows from the bottom."""
    return " ".join(str(Move(at.y, board.width - 1 - at.x)).upper() for at in moves[:_LONGEST_PV])


def _log(board: Board, result: Result) -> Iterator[str]:
    head = wire.search_text(result)
    if len(result.lines) == 1:
        yield f"{head} | pv {_point_names(board, result.pv)}"
        return
    lost = sum(map(_is_lost, result.lines))
    yield head + f" | {lost} of {len(result.lines)} moves lose" * bool(lost)
    for n, line in enumerate(_worth_listing(result), 1):
        yield f"MESSAGE ({n}) eval {score_text(line.score)} | pv {_point_names(board, line.pv)}"


def _marks(board: Board, result: Result, marked_lost: set[Move]) -> Iterator[str]:
    """The best move gets one mark, the other lines another, and a move that loses a third.
    That one stays, and is sent only once, since the original redraws its board for each."""
    best, *others = _worth_listing(result)
    lost = {line.move for line in result.lines if _is_lost(line)} - marked_lost
    marked_lost |= lost
    yield "MESSAGE REALTIME REFRESH"
    yield from (f"MESSAGE REALTIME LOSE {point_text(move)}" for move in lost)
    yield from (f"MESSAGE REALTIME POS {point_text(at.move)}" for at in others if not _is_lost(at))
    yield f"MESSAGE REALTIME VAL {best.score.value}"
    yield f"MESSAGE REALTIME PV {_point_names(board, best.pv)}"
    yield f"MESSAGE REALTIME BEST {point_text(best.move)}"


def _labels(result: Result) -> Iterator[str]:
    """The fork writes each line's win rate, or the distance to its end, on its first point."""
    for number, line in enumerate(result.lines):
        yield f"INFO PV {number}"
        yield f"INFO NUMPV {len(result.lines)}"
        yield f"INFO DEPTH {result.depth}"
        yield f"INFO EVAL {score_text(line.score)}"
        yield f"INFO WINRATE {line.score.win_probability:.3f}"
        yield f"INFO BESTLINE {' '.join(map(point_text, line.pv[:_LONGEST_PV]))}"
        yield "INFO PV DONE"


def _worth_listing(result: Result) -> list[Line]:
    """All of a few lines. Of many, the best ones that do not lose."""
    if len(result.lines) <= _MOST_LOGGED:
        return result.lines
    return [line for line in result.lines[:_MOST_LOGGED] if not _is_lost(line)] or result.lines[:1]


def _is_lost(line: Line) -> bool:
    return (line.score.mate_plies or 0) < 0
