"""Slow work that a game waits for, and the thread that does it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

Finish = Callable[[], None]


@dataclass(frozen=True)
class Task:
    """`run` changes nothing, so it suits any thread. It returns the step that makes the change."""

    run: Callable[[], Finish]
    stopping: Callable[[], AbstractContextManager[object]]
    """Inside this block `run` ends soon, even if it has yet to begin."""


class Running:
    """A task on a thread of its own. `done` gets its last step, which raises if the task did."""

    def __init__(self, task: Task, done: Callable[[Running, Finish], None]) -> None:
        self._task, self._done = task, done
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        with self._task.stopping():
            self._thread.join()

    def _run(self) -> None:
        try:
            finish = self._task.run()
        except Exception as error:
            finish = _raising(error)
        self._done(self, finish)


def _raising(error: Exception) -> Finish:
    def finish() -> None:
        raise error

    return finish
