"""Another brain's process, and the ways in which it can fail. Its descendants all end with it. They
end with us too, even if we die by SIGKILL."""

from __future__ import annotations

import contextlib
import errno
import os
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from typing import IO, Any

from pyengine._util.checks import short_repr
from pyengine.board import Word
from pyengine.errors import Error
from pyengine.gomocup.wire import read_lines, split_command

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
    import signal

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


class Process:
    """A running brain, called `name` in errors. It is sent nothing for `pause` seconds after it
    has spoken."""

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
            for line in filter(None, read_lines(pipe)):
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
            if split_command(line)[0].rstrip(":") in ("ERROR", "UNKNOWN"):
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
