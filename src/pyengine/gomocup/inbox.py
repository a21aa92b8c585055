"""Our brain's input, read on a thread of its own so that YXSTOP and END get through a search."""

from __future__ import annotations

import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO

from pyengine.gomocup import wire

BLOCKS = ("BOARD", "SWAP2BOARD")
_MOVE_REQUESTS = ("BEGIN", "TURN", *BLOCKS)
_STOPS = ("YXSTOP", "STOP")
_MOST_ROWS = 32 * 32
_MOST_WAITING = 256  # commands; a faster writer then waits for us
_END_PATIENCE = 0.3  # managers kill a brain half a second after END
_HURRY_SECONDS = 0.005


@dataclass
class Command:
    word: str
    rest: str = ""
    rows: list[str] = field(default_factory=list)
    """The lines between BOARD and DONE."""
    problem: str = ""
    """Why the command could not be read."""
    received: float = field(default_factory=time.perf_counter)
    stopped: bool = False
    """YXSTOP came for this request."""


class Inbox:
    """Whole commands, in order. `interrupt` is called to end the search of the one in hand."""

    def __init__(self, stream: IO[bytes], interrupt: Callable[[], None]) -> None:
        self._commands: queue.Queue[Command] = queue.Queue(_MOST_WAITING)
        self._interrupt = interrupt
        self._in_hand: Command | None = None
        self._lock = threading.Lock()
        self._ending = False
        self._answered = 0.0
        threading.Thread(target=self._read, args=(stream,), daemon=True).start()

    def is_empty(self) -> bool:
        return self._commands.empty()

    def take(self) -> Command:
        """The next command. The end of input reads as END."""
        self.release()
        command = self._commands.get()
        # A request that queued behind another has its own time.
        command.received = max(command.received, self._answered)
        with self._lock:
            self._in_hand = command
        if command.stopped or self._ending:
            self._hurry(command)
        return command

    def release(self) -> None:
        """The command in hand is done with, and nothing need hurry it any more."""
        with self._lock:
            self._in_hand = None

    def answered(self) -> None:
        """A move was sent."""
        self._answered = time.perf_counter()

    def _hurry(self, command: Command | None) -> None:
        """Keep interrupting until the command is done: its search may not have begun yet."""

        def insist() -> None:
            while True:
                with self._lock:
                    if command is None or self._in_hand is not command:
                        return
                    self._interrupt()
                time.sleep(_HURRY_SECONDS)

        threading.Thread(target=insist, daemon=True).start()

    def _read(self, stream: IO[bytes]) -> None:
        try:
            ended = self._read_to_end(stream)
        except OSError:
            ended = True
        self._commands.put(Command("END"))
        if ended:
            time.sleep(_END_PATIENCE)
            self._ending = True
            self._hurry(self._in_hand)

    def _read_to_end(self, stream: IO[bytes]) -> bool:
        """True after END, and False at the end of input."""
        block: Command | None = None
        request: Command | None = None
        for line in wire.read_lines(stream):
            command = Command(*wire.split_command(line or ""))
            if line is None:
                command.problem = f"a line is longer than {wire.MAX_LINE // 1024} KB"
            if command.word == "END":
                return True
            if command.word in _STOPS:
                if request is not None and not request.stopped:
                    request.stopped = True
                    self._hurry(request)
            elif block is None:
                request = command if command.word in _MOVE_REQUESTS else request
                if command.word in BLOCKS:
                    block = command
                else:
                    self._commands.put(command)
            elif command.word == "DONE":
                block.received = command.received
                self._commands.put(block)
                block = None
            elif line is None or len(block.rows) == _MOST_ROWS:
                block.problem = command.problem or "more stones than any board holds"
            else:
                block.rows.append(line)
        return False
