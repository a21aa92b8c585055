"""Local processes as a pool.

`concurrent.futures` will not do here: one killed worker breaks its whole pool, its workers outlive
a killed parent, and they rerun the caller's script even when they need nothing from it.
"""

from __future__ import annotations

import contextlib
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pyengine.lab.pools import WorkerError, worker

_ATTEMPTS = 4
_POLL_SECONDS = 0.2  # on Windows, Ctrl-C does not interrupt a wait
# Ctrl-C reaches the whole process group, but only the parent should act on it.
_BOOT = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[2:];"
    f" from {worker.__name__} import serve; serve(sys.argv[1])"
)


@dataclass
class _Task:
    ticket: int
    call: bytes
    deaths: int = 0


class _Process:
    """One worker. Its answers go to `answers`, and then None once it has died."""

    def __init__(self, answers: queue.SimpleQueue[tuple[_Process, bytes | None]]) -> None:
        script = getattr(sys.modules["__main__"], "__file__", "")
        self._process = subprocess.Popen(
            [sys.executable, "-c", _BOOT, script, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._process.stdin is not None
        self._input = self._process.stdin
        self.task: _Task | None = None
        threading.Thread(target=self._listen, args=(answers,), daemon=True).start()

    def _listen(self, answers: queue.SimpleQueue[tuple[_Process, bytes | None]]) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as output:
            while (answer := worker.receive(output)) is not None:
                answers.put((self, answer))
        answers.put((self, None))

    def give(self, task: _Task) -> None:
        self.task = task
        with contextlib.suppress(OSError):  # it has died, as the listener will report
            worker.send(self._input, task.call)

    def dismiss(self) -> None:
        if self.task is not None:
            self._process.kill()
        with contextlib.suppress(OSError):
            self._input.close()

    def wait(self) -> int:
        return self._process.wait()


class LocalPool:
    """Starts a process only when a call needs one."""

    def __init__(self, size: int) -> None:
        worker.refuse_unguarded_script()
        # The name under which a worker's results refer to classes of the caller's script.
        sys.modules.setdefault(worker.SCRIPT_MODULE, sys.modules["__main__"])
        self._size = size
        self._processes: list[_Process] = []
        self._answers: queue.SimpleQueue[tuple[_Process, bytes | None]] = queue.SimpleQueue()

    def capacity(self) -> int:
        return self._size

    def submit(self, ticket: int, call: Callable[[], Any]) -> None:
        self._assign(_Task(ticket, pickle.dumps(call)))

    def _assign(self, task: _Task) -> None:
        process = next((each for each in self._processes if each.task is None), None)
        if process is None:
            process = _Process(self._answers)
            self._processes.append(process)
        process.give(task)

    def take(self) -> tuple[int, Any]:
        while True:
            try:
                process, answer = self._answers.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if answer is None:
                self._replace(process)
                continue
            task, process.task = process.task, None
            assert task is not None
            return task.ticket, worker.unpack(answer)

    def _replace(self, dead: _Process) -> None:
        dead.dismiss()
        status = dead.wait()
        self._processes.remove(dead)
        if (task := dead.task) is None:
            return
        task.deaths += 1
        if task.deaths == _ATTEMPTS:
            raise WorkerError(
                f"{_ATTEMPTS} workers in a row died on one job, the last with exit status {status}"
            )
        self._assign(task)

    def close(self) -> None:
        for process in self._processes:
            process.dismiss()
        for process in self._processes:
            process.wait()
        self._processes.clear()
