"""A process with all its descendants. They die when told to, and when we die, even by SIGKILL."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence
from typing import Any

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

    class Family:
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
    import contextlib
    import os
    import signal

    def _in_group(group: int) -> dict[str, Any]:
        if sys.version_info >= (3, 11):
            return {"process_group": group}
        return {"preexec_fn": lambda: os.setpgid(0, group)}

    class Family:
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
