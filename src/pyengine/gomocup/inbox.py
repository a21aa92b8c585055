"""Our brain's input, read on a thread of its own so that YXSTOP and END get through a search."""

from __future__ import annotations

import contextlib
import queue
import threading
import time
from typing import IO

from pyengine.gomocup.framing import STOPS, Command, read_commands
from pyengine.gomocup.minds import Mind

_MOST_WAITING = 2048  # commands; a faster writer then waits for us
_END_PATIENCE = 0.3  # managers kill a brain half a second after END
_NEW_POSITIONS = ("START", "YXSWAP2STEP1")
_REACTION = 0.2  # seconds: what comes sooner after a request is a script, not a change of mind


class Inbox:
    """Whole commands, in order. A stop hurries every command that came before it."""

    def __init__(self, stream: IO[bytes], mind: Mind) -> None:
        self._source = read_commands(stream)
        self._mind = mind
        self._waiting: queue.Queue[Command] = queue.Queue(_MOST_WAITING)
        self._arrival = threading.Event()
        self._lock = threading.Lock()
        self._in_hand: Command | None = None
        self._taken = self._stopped = 0  # how many commands, from the first on
        self._answered = 0.0
        self._threaded = True
        try:
            threading.Thread(target=self._read, daemon=True).start()
        except RuntimeError:  # no thread is to be had: play on, deaf during each search
            self._threaded = False

    def stays_empty(self, seconds: float = 0.0) -> bool:
        """Is there no command, and does none come in that time?"""
        self._arrival.clear()
        return self._waiting.empty() and not self._arrival.wait(seconds)

    def take(self) -> Command:
        """The next command. The end of input reads as END."""
        self.release()
        command = self._waiting.get() if self._threaded else next(self._source, Command("END"))
        # A request that queued behind another has its own time.
        command.received = max(command.received, self._answered)
        with self._lock:
            self._in_hand = command
            self._taken += 1
            self._hurry_if_stopped()
        return command

    def release(self) -> None:
        """The command in hand is done with, and nothing need hurry it any more."""
        with self._lock:
            self._in_hand = None
            self._mind.relax()

    def answered(self) -> None:
        """An answer was sent."""
        self._answered = time.perf_counter()

    def _hurry_if_stopped(self) -> None:
        if self._in_hand is not None and self._taken <= self._stopped:
            self._mind.hurry()

    def _stop(self, count: int) -> None:
        with self._lock:
            self._stopped = count
            self._hurry_if_stopped()

    def _read(self) -> None:
        count, patient = 0, False
        try:
            with contextlib.suppress(OSError):
                for command in self._source:
                    if command.word == "END":
                        break
                    if command.word in STOPS or self._abandons(command):
                        self._stop(count)
                    self._waiting.put(command)
                    self._arrival.set()
                    count += 1
                else:
                    patient = True  # a script that has only run out gets its answers in full
        finally:
            self._waiting.put(Command("END"))
        if not patient:
            time.sleep(_END_PATIENCE)
            self._stop(count)

    def _abandons(self, command: Command) -> bool:
        """Yixin-Board sends no stop when the user starts a new game during a search."""
        if not (command.yixin and command.word in _NEW_POSITIONS) or not (held := self._in_hand):
            return False
        held.abandoned |= command.received - held.received > _REACTION
        return held.abandoned
