"""Any Gomocup brain as a player: its process, the ways in which it can fail, and what it says."""

from __future__ import annotations

import contextlib
import errno
import itertools
import math
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from pyengine._util.checks import require_finite, require_int, short_repr
from pyengine.board import Board, Color, Move, Word, require_unfinished
from pyengine.engine import POINTS_PER_LOGIT, Limit, Result, Score, require_limit
from pyengine.engine.swap2 import STONES_TO_ADD, Swap2Choice, stones_at_turn
from pyengine.errors import Error, IllegalMoveError, InvalidValueError
from pyengine.gomocup import wire

PAUSE = 0.015
"""Seconds left after each answer: some brains drop a command that comes sooner."""
GRACE = 5.0
"""Seconds past its limit after which a brain counts as hung."""
OVERRUN = 0.5
"""Seconds past its time for a move after which a brain loses the game, in a match."""
UNTIMED = 60.0
"""Seconds a move, where the limit is only nodes or depth. Not every brain knows those."""
_START_GRACES = 4  # loading weights takes longer than a move
_LONGEST_REPLY = 2  # stones, to a Swap2 offer

Command = str | os.PathLike[str] | Sequence[str]


class Fault(Word):
    """How a player failed."""

    __module__ = "pyengine.gomocup"

    CRASH = "crash"
    HANG = "hang"
    ERROR = "error"
    """It answered ERROR or UNKNOWN."""
    ILLEGAL_MOVE = "illegal move"
    TIME = "time"
    """It answered, but past its clock or its time for a move. Only a match rules on that."""


class BrainError(Error, RuntimeError):
    """A brain failed. Its process is gone, and the next `play` starts another."""

    __module__ = "pyengine.gomocup"

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(fault, message)
        self.fault = fault

    def __str__(self) -> str:
        return str(self.args[1])


# The process

_BACKLOG = 10_000  # lines; a child that floods us loses its oldest
_POLL_SECONDS = 0.05  # for Ctrl-C, and for a death that a grandchild's copy of the pipe hides
_EXIT_SECONDS = 0.5
_PIPES: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = wintypes.HANDLE
    _EXTENDED_LIMITS = 9  # JobObjectExtendedLimitInformation
    _LIMITS_WORDS = 36 if sys.maxsize > 2**32 else 28  # the size of that structure, in DWORDs
    _FLAGS_WORD = 4
    _KILL_ON_JOB_CLOSE = 0x2000

    class _ProcessGroup:
        """A job object, which Windows empties when its last handle closes."""

        def __init__(self) -> None:
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = (wintypes.DWORD * _LIMITS_WORDS)()
            limits[_FLAGS_WORD] = _KILL_ON_JOB_CLOSE
            size = ctypes.sizeof(limits)
            if not _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, size):
                raise ctypes.WinError(ctypes.get_last_error())

        def start(self, command: Sequence[str]) -> subprocess.Popen[bytes]:
            flags = subprocess.CREATE_NEW_PROCESS_GROUP
            child = subprocess.Popen(command, creationflags=flags, **_PIPES)
            _kernel.AssignProcessToJobObject(self._job, wintypes.HANDLE(vars(child)["_handle"]))
            return child

        def kill(self) -> None:
            job, self._job = self._job, wintypes.HANDLE()
            if job:
                _kernel.CloseHandle(job)

else:

    def _in_group(group: int) -> dict[str, Any]:
        if sys.version_info >= (3, 11):
            return {"process_group": group}
        return {"preexec_fn": lambda: os.setpgid(0, group)}

    class _ProcessGroup:
        """A process group, led by a shell that kills it as soon as our end of a pipe closes."""

        def __init__(self) -> None:
            self._keeper = subprocess.Popen(
                ["/bin/sh", "-c", "trap '' HUP TERM; read line; kill -s KILL 0"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                **_in_group(0),
            )

        def start(self, command: Sequence[str]) -> subprocess.Popen[bytes]:
            return subprocess.Popen(command, **_PIPES, **_in_group(self._keeper.pid))

        def kill(self) -> None:
            # Until the keeper is waited for, its number cannot pass to another group.
            if self._keeper.returncode is None:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._keeper.pid, signal.SIGKILL)
                self._keeper.communicate()


class _Process:
    """A running brain, called `name` in errors. It is sent nothing for `pause` seconds after it
    has spoken. Its descendants all end with it, and with us too, even if we die by SIGKILL."""

    def __init__(self, command: Sequence[str], name: str, pause: float) -> None:
        self._name, self._pause, self._heard = name, pause, 0.0
        self._owner, self._group = os.getpid(), _ProcessGroup()
        try:
            self._child = self._group.start(command)
        except BaseException:
            self._group.kill()
            raise
        assert self._child.stdin is not None
        self._input = self._child.stdin
        self._lines: deque[tuple[float, str]] = deque(maxlen=_BACKLOG)  # after when each came
        self._complaints: deque[tuple[float, str]] = deque(maxlen=1)
        self._arrival = threading.Condition()
        self._listeners: list[threading.Thread] = []
        pipes = [(self._child.stdout, self._lines), (self._child.stderr, self._complaints)]
        try:
            for pipe in pipes:
                (listener := threading.Thread(target=self._listen, args=pipe, daemon=True)).start()
                self._listeners.append(listener)
        except RuntimeError as error:
            with self._child:  # which closes the pipes
                self.close()
            raise OSError(errno.EAGAIN, "no thread is left to listen to it") from error

    def _listen(self, pipe: IO[bytes], lines: deque[tuple[float, str]]) -> None:
        with pipe:
            for line in filter(None, wire.read_lines(pipe)):
                with self._arrival:
                    lines.append((time.perf_counter(), line))
                    self._arrival.notify()

    def send(self, lines: Sequence[str]) -> float:
        """Forget what is unread, and send the lines. Returns the time of sending."""
        time.sleep(max(0.0, self._heard + self._pause - time.perf_counter()))
        self._lines.clear()
        sent = time.perf_counter()
        with contextlib.suppress(OSError):  # a dead child shows when its answer is awaited
            self._input.write("".join(f"{line}\r\n" for line in lines).encode())
            self._input.flush()
        return sent

    def ask(self, lines: Sequence[str], seconds: float) -> Iterator[tuple[float, str]]:
        """`send`, and yield each line that comes back in time, after its delay in seconds."""
        sent = self.send(lines)
        while True:
            self._heard, line = self._next_line(sent + seconds)
            if self._heard > sent + seconds:
                raise BrainError(Fault.HANG, f"{self._name} gave no answer in {seconds:.3g} s")
            if wire.split_command(line)[0].rstrip(":") in ("ERROR", "UNKNOWN"):
                raise BrainError(Fault.ERROR, f"{self._name} answered {short_repr(line, 200)}")
            yield self._heard - sent, line

    def _next_line(self, deadline: float) -> tuple[float, str]:
        """It is empty if the deadline passes first."""
        while time.perf_counter() <= deadline or self._lines:
            ended = self._child.poll() is not None or not self._listeners[0].is_alive()
            with self._arrival:
                if self._arrival.wait_for(lambda: self._lines, _POLL_SECONDS):
                    return self._lines.popleft()
            if ended:
                status = self.close(_EXIT_SECONDS)
                how = f"signal {-status}" if status < 0 else f"exit status {status}"
                how += "".join(f", after {short_repr(last, 200)}" for _, last in self._complaints)
                raise BrainError(Fault.CRASH, f"{self._name} ended with {how}")
        return time.perf_counter(), ""

    def end(self) -> None:
        """`close`, after asking it to go."""
        if os.getpid() == self._owner and not self._input.closed:
            self.send(["END"])
            self.close(_EXIT_SECONDS)

    def close(self, patience: float = 0.0) -> int:
        """Give the child `patience` seconds to exit, then kill it and all that it started. Returns
        its exit status. After a fork, only the parent can end it."""
        if os.getpid() != self._owner:
            return 0
        try:
            with contextlib.suppress(OSError):
                self._input.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(patience)
        finally:
            self._group.kill()
            self._child.kill()
            status = self._child.wait()
        for listener in self._listeners:
            if listener is not threading.current_thread():  # a finalizer may run on any thread
                listener.join(_POLL_SECONDS)
        return status


# The figures in a brain's MESSAGE lines. The protocol fixes no format; these are the usual ones.

_LARGEST_SCORE = 20_000  # below every mate
_LONGEST_MATE = 1024
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}


def _field(names: str, value: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w/])(?:{names})[ =:]+{value}", re.IGNORECASE | re.ASCII)


_SCORE_NAMES = "eval|evaluation|ev|score|value|val"
_DECIMAL = r"(\d{1,15}(?:\.\d{1,9})?)"
_DEPTH = _field("depth", r"(\d{1,4})")
_NODES = _field("nodes?|n", rf"{_DECIMAL}([kmg]?)\b")
_TIME = _field("time|tm", rf"{_DECIMAL} ?(ms|s|)\b")
_SCORE = _field(_SCORE_NAMES, r"(?:cp )?([+-]?\d{1,9})")
_PERCENT = _field(_SCORE_NAMES, rf"{_DECIMAL} ?%")
_MATE = _field(_SCORE_NAMES, r"([+-]?)m(?:ate)? ?([+-]?\d{1,4})")


@dataclass(frozen=True)
class Report:
    """What a brain has said so far about one search."""

    elapsed: float = 0.0
    """Seconds from the request to this line, by our clock."""
    depth: int = 0
    nodes: int = 0
    score: Score | None = None
    own_time: float | None = None
    """The seconds that the brain says it has searched."""
    move: Move | None = None
    """Set in the last report."""


def _read_message(text: str, report: Report, turn: Color) -> Report:
    """The report so far, with whatever figures the text brings."""
    if found := _DEPTH.search(text):
        report = replace(report, depth=int(found[1]))
    if found := _NODES.search(text):
        report = replace(report, nodes=round(float(found[1]) * _UNITS[found[2].lower()]))
    if found := _TIME.search(text):
        report = replace(report, own_time=float(found[1]) / (1 if found[2] in ("s", "S") else 1000))
    if (found := _MATE.search(text)) and 0 < abs(plies := int(found[2])) <= _LONGEST_MATE:
        report = replace(report, score=Score.mate(-abs(plies) if found[1] == "-" else plies, turn))
    elif found := _PERCENT.search(text):
        chance = max(0.001, min(0.999, float(found[1]) / 100))
        value = round(POINTS_PER_LOGIT * math.log(chance / (1 - chance)))
        report = replace(report, score=Score(value, turn))
    elif found := _SCORE.search(text):
        value = max(-_LARGEST_SCORE, min(_LARGEST_SCORE, int(found[1])))
        report = replace(report, score=Score(value, turn))
    return report


# The player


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
            raise InvalidValueError(
                f"cannot read the command {short_repr(command)}: {error}"
            ) from None
    if not words or not words[0]:
        raise InvalidValueError("the brain's command line is empty")
    return words


class GomocupPlayer:
    """A brain in another process, which starts when it is first needed. Use a `with` block.

    `info` holds extra INFO keys. A brain may be `grace` seconds late. By default it loses a
    match's game after half a second, and counts as hung after five. `Result.time` runs from the
    request to the answer, so it leaves out the start-up and the `pause`.
    """

    times_itself = True
    """A game charges `Result.time` to the clock, and not the whole call."""

    def __init__(
        self,
        command: Command,
        threads: int = 1,
        info: Mapping[str, object] | None = None,
        grace: float | None = None,
        pause: float = PAUSE,
    ) -> None:
        self._command = split_command_line(command)
        self.name = Path(self._command[0]).stem
        self._info = {"thread_num": require_int("threads", threads, 1), **(info or {})}
        for key, value in self._info.items():
            if len(key.split()) != 1 or not f"{key} {value}".isprintable():
                raise InvalidValueError(
                    f"INFO {short_repr(key)} must be one word, with a one-line value"
                )
        self._grace = GRACE if grace is None else require_finite("grace", grace)
        self.overrun = OVERRUN if grace is None else self._grace
        """The seconds by which a referee lets it pass its time for a move."""
        self._pause = require_finite("pause", pause)
        if self._grace <= 0 or self._pause < 0:
            raise InvalidValueError("grace must be above zero, and pause not below it")
        self._process: _Process | None = None
        self._started_for: object = None  # what cannot change without another process
        self._told: dict[str, object] = {}  # by INFO, in this game
        self._known: Board | None = None  # the brain's own board
        self._in_swap2 = False  # its last answer was a turn of Swap2
        self._knows_restart = True

    def play(self, board: Board, limit: Limit) -> Result:
        """The brain's move, with the depth, nodes and score that its messages gave."""
        *_, last = self.think(board, limit)
        assert last.move is not None
        score = Score(0, board.turn) if last.score is None else last.score
        return Result(last.move, score, depth=last.depth, nodes=last.nodes, time=last.elapsed)

    def think(self, board: Board, limit: Limit) -> Generator[Report, None, None]:
        """`play`, with a Report per message. Closing this before the move kills the process."""
        with self._turn(board, limit):
            report = Report()
            if not self._in_swap2 and self._moves_since_answer(board) == 1:
                request = [f"TURN {wire.point_text(board.peek())}"]
            else:
                self._prepare(board)
                request = _board_lines(board)
            for elapsed, line in self._request(board, limit, request):
                word, rest = wire.split_command(line)
                report = replace(report, elapsed=elapsed)
                if word in ("MESSAGE", "DEBUG"):
                    report = _read_message(rest, report, board.turn)
                    yield report
                elif word == "SUGGEST":
                    self._running().send([f"PLAY {rest}"])
                elif point := wire.read_numbers(line, 2):
                    report = replace(report, move=Move(*point))
                    self._known, self._in_swap2 = self._after(board, [Move(*point)]), False
                    break
        yield report

    def swap2(self, board: Board, limit: Limit) -> Swap2Choice:
        """The brain's turn in a Swap2 opening, as `Engine.swap2` gives the engine's."""
        allowed = STONES_TO_ADD[stones_at_turn(board)]
        if board.blocked:
            raise InvalidValueError("the Gomocup protocol has no Swap2 with blocked points")
        with self._turn(board, limit):
            self._prepare(board)
            request = ["SWAP2BOARD", *map(wire.point_text, _in_order(board)), "DONE"]
            answers, moves = self._request(board, limit, request), None
            while moves is None:
                elapsed, line = next(answers)
                moves = [] if wire.split_command(line)[0] == "SWAP" else wire.read_points(line)
            if len(moves) not in allowed:
                problem = f"{self.name} answered {short_repr(line)}, which Swap2 does not allow"
                raise BrainError(Fault.ILLEGAL_MOVE, problem)
            self._known, self._in_swap2 = self._after(board, moves), True
        return Swap2Choice(moves, time=elapsed)

    def about(self) -> str:
        """The line in which the brain names itself, or "" if it gives none. This ends any game."""
        self.close()
        # ABOUT is optional, so START marks the end of its answer.
        lines, found = ["ABOUT", "START 15"], ""
        with contextlib.closing(self), contextlib.suppress(BrainError):
            for _, line in self._running().ask(lines, _START_GRACES * self._grace):
                if wire.split_command(line)[0] == "OK":
                    break
                if re.search(r"\b(name|version) ?=", line, re.IGNORECASE):
                    found = line
        return found

    def new_game(self) -> None:
        """Have the next request start a new game, even if it follows on from the last."""
        self._known = None

    def close(self) -> None:
        """End the brain, and every process that it started."""
        if self._process is not None:
            self._process.end()
        self._kill()

    def __enter__(self) -> GomocupPlayer:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"GomocupPlayer({shlex.join(self._command)!r})"

    def _running(self) -> _Process:
        if self._process is None:
            try:
                self._process = _Process(self._command, self.name, self._pause)
            except OSError as error:
                cause = f"cannot run this as a Gomocup brain ({error.strerror})"
                raise OSError(error.errno, cause, self._command[0]) from None
            self._finalizer = weakref.finalize(self, self._process.close)
        return self._process

    def _kill(self) -> None:
        if self._process is not None:
            self._process = self._known = None
            self._finalizer()

    @contextlib.contextmanager
    def _turn(self, board: Board, limit: Limit) -> Iterator[None]:
        """One request and its answer. Whatever goes wrong in between ends the process."""
        require_unfinished(board)
        require_limit(limit)
        if board.connect != 5:
            raise InvalidValueError(f"Gomocup brains play five in a row, not {board.connect}")
        try:
            # Not every brain clears its board on a second START, and they differ on how a limit is
            # lifted. The child of a fork needs a brain of its own.
            wanted = board.size, board.rule, set(_limit_keys(limit)), os.getpid()
            if wanted != self._started_for:
                self.close()
            self._started_for = wanted
            yield
        except BaseException:
            self._kill()
            raise

    def _moves_since_answer(self, board: Board) -> int | None:
        """None unless the board is the brain's own, after at most one turn of the opponent."""
        earlier = board.copy()
        for _ in range(min(_LONGEST_REPLY, len(board.moves))):
            if earlier != self._known:
                earlier.pop()
        return len(board.moves) - len(earlier.moves) if earlier == self._known else None

    def _prepare(self, board: Board) -> None:
        """Have the brain ready for a whole position: in a new game, unless its Swap2 goes on."""
        if self._in_swap2 and self._moves_since_answer(board) is not None:
            return
        self._told = {}  # some brains forget their settings at each game
        if self._process is not None and self._knows_restart:
            try:
                self._await_ok(["RESTART"], self._grace)
                return
            except BrainError:  # RESTART is optional
                self._knows_restart = False
        self.close()
        width, height = board.size
        start = f"START {width}" if width == height else f"RECTSTART {width},{height}"
        self._await_ok([*_info_lines(self._settings(board)), start], _START_GRACES * self._grace)

    def _await_ok(self, lines: Sequence[str], seconds: float) -> None:
        for _, line in self._running().ask(lines, seconds):
            if wire.split_command(line)[0] == "OK":
                return

    def _settings(self, board: Board) -> dict[str, object]:
        return {"rule": wire.RULE_CODES[board.rule], **self._info}

    def _request(self, board: Board, limit: Limit, lines: list[str]) -> Iterator[tuple[float, str]]:
        """`_Process.ask`, after what is new of the settings and limits, and the clock."""
        info = self._settings(board) | _limit_keys(limit)
        if info["timeout_match"] and self._told.get("timeout_match"):
            info["timeout_match"] = self._told["timeout_match"]  # the clock at the start
        news = {key: value for key, value in info.items() if self._told.get(key) != value}
        news["time_left"] = wire.UNLIMITED if limit.clock is None else _milliseconds(limit.clock)
        self._told = info
        return self._running().ask([*_info_lines(news), *lines], _allowance(limit) + self._grace)

    def _after(self, board: Board, moves: Sequence[Move]) -> Board:
        after = board.copy()
        for move in moves:
            try:
                after.push(move)
            except IllegalMoveError as error:
                problem = f"{self.name} answered {wire.point_text(move)}, but {error}"
                raise BrainError(Fault.ILLEGAL_MOVE, problem) from None
        return after


def _info_lines(info: Mapping[str, object]) -> list[str]:
    return [f"INFO {key} {value}" for key, value in info.items()]


def _milliseconds(seconds: float) -> int:
    """At least 1, since 0 has other meanings."""
    return max(1, round(min(1000 * seconds, wire.UNLIMITED - 1)))


def _allowance(limit: Limit) -> float:
    """The most seconds that the move may take."""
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
    """The whole position."""
    owners = dict.fromkeys(board.blocked, wire.BLOCKED)
    owners |= {
        at: wire.OWN if board[at] is board.turn else wire.OPPONENT for at in _in_order(board)
    }
    rows = [f"{wire.point_text(point)},{owner}" for point, owner in owners.items()]
    return ["BOARD", *rows, "DONE"] if rows else ["BEGIN"]


def _in_order(board: Board) -> list[Move]:
    """Set-up stones come first, in turns as far as their numbers allow."""
    root = board.root()
    last, other = (root.stones(color) for color in (root.turn.opponent, root.turn))
    backwards = [move for pair in itertools.zip_longest(last, other) for move in pair if move]
    return [*reversed(backwards), *board.moves]
