"""Slow work that a game waits for, and the threads that do it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

_LEAVING_SECONDS = 2.0

Finish = Callable[[], None]


@dataclass(frozen=True)
class Task:
    """`run` changes nothing, so it suits any thread. It returns the step that makes the change."""

    run: Callable[[], Finish]
    stopping: Callable[[], AbstractContextManager[object]]
    """Inside this block `run` ends soon if it can be stopped, even if it has yet to begin."""


class Worker:
    """Does one task at a time, and never makes its caller wait: a user's player may be stuck."""

    def __init__(self) -> None:
        self.task: Task | None = None
        self._thread: threading.Thread | None = None

    def replace(self, task: Task | None, done: Callable[[Task, Finish], None]) -> None:
        """Stop the task in hand, and then do this one. `done` is called on its thread, with its
        last step, which raises if the task did."""
        earlier, earlier_thread = self.task, self._thread

        def work() -> None:
            if earlier_thread is not None:
                with nullcontext() if earlier is None else earlier.stopping():
                    earlier_thread.join()
            if task is not None and task is self.task:
                done(task, _attempt(task))

        self.task, self._thread = task, threading.Thread(target=work, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self.replace(None, lambda *_: None)
        if self._thread is not None:
            self._thread.join(_LEAVING_SECONDS)


def _attempt(task: Task) -> Finish:
    try:
        return task.run()
    except Exception as error:
        failure = error

    def finish() -> None:
        raise failure

    return finish
