"""A child process that speaks in lines, and whose descendants all end with it. They end with us
too, even if we die by SIGKILL."""

from __future__ import annotations

import contextlib
import errno
import os
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from typing import IO, Any

from pyengine.gomocup.wire import read_lines

_BACKLOG = 10_000  # lines; a child that floods us loses its oldest
_POLL_SECONDS = 0.05  # for Ctrl-C, and for a death that a grandchild's copy of the pipe hides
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


class Process:
    def __init__(self, command: Sequence[str]) -> None:
        self._owner, self._group = os.getpid(), _ProcessGroup()
        try:
            self._child = self._group.start(command)
        except BaseException:
            self._group.kill()
            raise
        assert self._child.stdin is not None
        self._input = self._child.stdin
        self._lines: deque[tuple[float, str]] = deque(maxlen=_BACKLOG)
        self._arrival = threading.Condition()
        self._silent = False
        self._complaint = ""
        self._listeners = [
            threading.Thread(target=self._listen, args=(self._child.stdout,), daemon=True),
            threading.Thread(target=self._overhear, args=(self._child.stderr,), daemon=True),
        ]
        try:
            for listener in self._listeners:
                listener.start()
        except RuntimeError as error:
            self._listeners = [each for each in self._listeners if each.is_alive()]
            self.close()
            for pipe in filter(None, (self._child.stdout, self._child.stderr)):
                pipe.close()
            raise OSError(errno.EAGAIN, "no thread is left to listen to it") from error

    @property
    def is_inherited(self) -> bool:
        """In the child of a fork it is the parent's, so `write` and `close` leave it alone."""
        return os.getpid() != self._owner

    def _listen(self, output: IO[bytes]) -> None:
        with output:
            for line in filter(None, read_lines(output)):
                with self._arrival:
                    self._lines.append((time.perf_counter(), line))
                    self._arrival.notify()
        with self._arrival:
            self._silent = True
            self._arrival.notify()

    def _overhear(self, errors: IO[bytes]) -> None:
        with errors:
            for line in filter(None, read_lines(errors)):
                self._complaint = line

    def write(self, lines: Sequence[str]) -> None:
        """Forget what is unread, and send the lines. A dead child shows in the next `read`."""
        if self.is_inherited:
            return
        with self._arrival:
            self._lines.clear()
        with contextlib.suppress(OSError):
            self._input.write("".join(f"{line}\r\n" for line in lines).encode())
            self._input.flush()

    def read(self, deadline: float) -> tuple[float, str]:
        """The next line and when it came, by `perf_counter`. Raises TimeoutError or EOFError."""
        with self._arrival:
            while not self._lines:
                left = deadline - time.perf_counter()
                if self._silent:
                    raise EOFError
                if left <= 0:
                    raise TimeoutError
                dead = self._child.poll() is not None
                if not self._arrival.wait(min(left, _POLL_SECONDS)) and dead:
                    raise EOFError
            arrived, line = self._lines.popleft()
        if arrived > deadline:
            raise TimeoutError
        return arrived, line

    def close(self, patience: float = 0.0) -> tuple[int, str]:
        """Give the child `patience` seconds to exit, then kill it and all that it started.

        Returns its exit status and its last line on stderr.
        """
        if self.is_inherited:
            return 0, ""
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
        return status, self._complaint
