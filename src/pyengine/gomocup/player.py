"""Any Gomocup brain as a player."""

from __future__ import annotations

import itertools
import os
import shlex
import time
import weakref
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pyengine._util.checks import finite, instance, shown, whole
from pyengine.board import Board, Move, Word
from pyengine.engine import Limit, Result, Score, require_limit
from pyengine.errors import Error, GameOverError, IllegalMoveError, InvalidValueError
from pyengine.gomocup import wire
from pyengine.gomocup.messages import Report, read_message
from pyengine.gomocup.process import Process

PAUSE = 0.015
"""Seconds left after each answer: some brains drop a command that comes sooner."""
GRACE = 5.0
UNTIMED = 60.0
"""Seconds a move, where the limit is only nodes or depth. Not every brain knows those."""
_START_GRACES = 4  # loading weights takes longer than a move
_EXIT_SECONDS = 0.5

Command = str | os.PathLike[str] | Sequence[str]


class Fault(Word):
    """How a player failed."""

    CRASH = "crash"
    HANG = "hang"
    ERROR = "error"
    """It answered ERROR or UNKNOWN."""
    ILLEGAL_MOVE = "illegal move"
    TIME = "time"
    """It answered, but its clock had run out. Only a match can tell."""


class BrainError(Error, RuntimeError):
    """A brain failed. Its process is gone, and the next `play` starts another."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(fault, message)
        self.fault = fault

    def __str__(self) -> str:
        return str(self.args[1])


def split_command_line(command: Command) -> list[str]:
    """The words of a command line. No shell sees it; a file's name may hold spaces unquoted."""
    if isinstance(command, os.PathLike):
        return [str(Path(command).absolute())]
    if not isinstance(command, str):
        words = [os.fspath(word) for word in command]
    elif os.path.isfile(command):  # noqa: PTH113 (Path.is_file raises on a long line)
        words = [command]
    else:
        try:
            words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        except ValueError as error:
            raise InvalidValueError(f"cannot read the command {shown(command)}: {error}") from None
    if not words or not words[0]:
        raise InvalidValueError("the brain's command line is empty")
    return words


class GomocupPlayer:
    """A brain in another process, which starts when it is first needed. Use a `with` block.

    `info` holds extra INFO keys. A brain has hung if it is `grace` seconds late. `Result.time`
    runs from the request to the answer, so it leaves out the start-up and the `pause`.
    """

    times_itself = True
    """A game charges `Result.time` to the clock, and not the whole call."""

    def __init__(
        self,
        command: Command,
        threads: int = 1,
        info: Mapping[str, object] | None = None,
        grace: float = GRACE,
        pause: float = PAUSE,
    ) -> None:
        self._command = split_command_line(command)
        self.name = Path(self._command[0]).stem
        self._info = {"thread_num": whole("threads", threads, 1), **(info or {})}
        for key, value in self._info.items():
            if len(key.split()) != 1 or not f"{key} {value}".isprintable():
                raise InvalidValueError(
                    f"INFO {shown(key)} must be one word, with a one-line value"
                )
        self._grace, self._pause = finite("grace", grace), finite("pause", pause)
        if self._grace <= 0 or self._pause < 0:
            raise InvalidValueError("grace must be above zero, and pause not below it")
        self._process: Process | None = None
        self._answered = 0.0
        self._known: Board | None = None  # the brain's own board
        self._limits: dict[str, int] = {}  # as it was last told

    def play(self, board: Board, limit: Limit) -> Result:
        """The brain's move, with the depth, nodes and score that its messages gave."""
        *_, last = self.think(board, limit)
        assert last.move is not None
        score = Score(0, board.turn) if last.score is None else last.score
        return Result(last.move, score, depth=last.depth, nodes=last.nodes, time=last.elapsed)

    def think(self, board: Board, limit: Limit) -> Generator[Report, None, None]:
        """`play`, with a Report per message. Closing this before the move kills the process."""
        instance("board", board, Board)
        require_limit(limit)
        if board.connect != 5:
            raise InvalidValueError(f"Gomocup brains play five in a row, not {board.connect}")
        if board.is_game_over():
            raise GameOverError(f"the game is over: {board.outcome()}")
        try:
            request = self._request(board, limit)
            report = Report()
            for elapsed, word, rest in self._ask(request, _allowance(limit) + self._grace):
                report = replace(report, elapsed=elapsed)
                if word in ("MESSAGE", "DEBUG"):
                    report = read_message(rest, report, board.turn)
                    yield report
                elif word == "SUGGEST":
                    self._running().write([f"PLAY {rest}"])
                elif point := wire.read_numbers(f"{word} {rest}", 2):
                    report = replace(report, move=self._accept(board, Move(*point)))
                    break
        except BaseException:
            self._end(0)
            raise
        yield report

    def new_game(self) -> None:
        """Have the next request start a new game, even if it follows on from the last."""
        self._known = None

    def close(self) -> None:
        """End the brain, and every process that it started."""
        if self._process is not None:
            self._send(["END"])
            self._end(_EXIT_SECONDS)

    def __enter__(self) -> GomocupPlayer:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"GomocupPlayer({shlex.join(self._command)!r})"

    def _running(self) -> Process:
        if self._process is None:
            try:
                self._process = Process(self._command)
            except OSError as error:
                cause = f"cannot run this as a Gomocup brain ({error.strerror})"
                raise OSError(error.errno, cause, self._command[0]) from None
            self._finalizer = weakref.finalize(self, self._process.close)
        return self._process

    def _end(self, patience: float) -> tuple[int, str]:
        process, self._process, self._known, self._limits = self._process, None, None, {}
        if process is None:
            return 0, ""
        self._finalizer.detach()
        return process.close(patience)

    def _request(self, board: Board, limit: Limit) -> list[str]:
        """Start the brain and a game if need be, and return the lines that ask for a move."""
        limits = _limit_keys(limit)
        if self._limits.keys() - limits.keys():
            self.close()  # brains do not agree on how a limit is lifted
        if self._continues(board):
            if limits["timeout_match"] and self._limits["timeout_match"]:
                limits["timeout_match"] = self._limits["timeout_match"]
            lines, ask = [], [f"TURN {wire.point_text(board.peek())}"]
        else:
            lines, ask = self._start_game(board), _board_lines(board)
            self._limits = {}
        lines += [f"INFO {key} {n}" for key, n in limits.items() if self._limits.get(key) != n]
        self._limits = limits
        left = wire.UNLIMITED if limit.clock is None else _milliseconds(limit.clock)
        return [*lines, f"INFO time_left {left}", *ask]

    def _continues(self, board: Board) -> bool:
        if self._known is None or not board.moves:
            return False
        before = board.copy()
        before.pop()
        return before == self._known

    def _start_game(self, board: Board) -> list[str]:
        """Returns the settings to send again: brains differ in whether START forgets them."""
        info = {"rule": wire.RULE_CODES[board.rule], **self._info}
        settings = [f"INFO {key} {value}" for key, value in info.items()]
        width, height = board.size
        start = f"START {width}" if width == height else f"RECTSTART {width},{height}"
        for _, word, _ in self._ask([*settings, start], _START_GRACES * self._grace):
            if word == "OK":
                break
        return settings

    def _send(self, lines: Sequence[str]) -> float:
        """Returns the time of sending."""
        process = self._running()
        time.sleep(max(0.0, self._answered + self._pause - time.perf_counter()))
        sent = time.perf_counter()
        process.write(lines)
        return sent

    def _ask(self, lines: Sequence[str], seconds: float) -> Iterator[tuple[float, str, str]]:
        """Send the lines. Yields the delay, first word and rest of each line that comes back."""
        sent = self._send(lines)
        while True:
            try:
                self._answered, line = self._running().read(sent + seconds)
            except TimeoutError:
                raise self._failure(Fault.HANG, f"gave no answer in {seconds:.3g} s") from None
            except EOFError:
                status, complaint = self._end(_EXIT_SECONDS)
                how = f"signal {-status}" if status < 0 else f"exit status {status}"
                how += f", after {shown(complaint, 200)}" * bool(complaint)
                raise self._failure(Fault.CRASH, f"ended with {how}") from None
            word, rest = wire.split_command(line)
            if word.rstrip(":") in ("ERROR", "UNKNOWN"):
                raise self._failure(Fault.ERROR, f"answered {shown(line, 200)}")
            yield self._answered - sent, word, rest

    def _accept(self, board: Board, move: Move) -> Move:
        after = board.copy()
        try:
            after.push(move)
        except IllegalMoveError as error:
            problem = f"answered {wire.point_text(move)}, but {error}"
            raise self._failure(Fault.ILLEGAL_MOVE, problem) from None
        self._known = after
        return move

    def _failure(self, fault: Fault, what: str) -> BrainError:
        return BrainError(fault, f"{self.name} {what}")


def _milliseconds(seconds: float) -> int:
    """At least 1, since 0 has other meanings."""
    return max(1, round(min(1000 * seconds, wire.UNLIMITED - 1)))


def _allowance(limit: Limit) -> float:
    given = [max(0.0, seconds) for seconds in (limit.time, limit.clock) if seconds is not None]
    return min(given, default=UNTIMED)


def _limit_keys(limit: Limit) -> dict[str, int]:
    keys = {
        "timeout_turn": _milliseconds(limit.time or _allowance(limit)),
        "timeout_match": 0 if limit.clock is None else _milliseconds(limit.clock),
        "time_increment": _milliseconds(limit.increment) if limit.increment else None,
        "max_depth": limit.depth,
        "max_node": limit.nodes,
    }
    return {key: value for key, value in keys.items() if value is not None}


def _board_lines(board: Board) -> list[str]:
    """The whole position. Set-up stones come first, in turns as far as their numbers allow."""
    root = board.root()
    last, other = (root.stones(color) for color in (root.turn.opponent, root.turn))
    backwards = [move for pair in itertools.zip_longest(last, other) for move in pair if move]
    stones = [*reversed(backwards), *board.moves]
    if not stones:
        return ["BEGIN"]
    fields = (wire.OWN if board[move] is board.turn else wire.OPPONENT for move in stones)
    rows = (f"{wire.point_text(move)},{n}" for move, n in zip(stones, fields, strict=True))
    return ["BOARD", *rows, "DONE"]
