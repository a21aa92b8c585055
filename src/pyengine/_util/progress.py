"""The progress bar of every long job."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from typing import Protocol


class Advance(Protocol):
    """Moves the bar on by `steps`. A `note` replaces the text beside it."""

    def __call__(self, steps: int = 1, note: str | None = None) -> None: ...


@contextlib.contextmanager
def progress_bar(
    title: str, total: int | None, done: int = 0, show: bool | None = None
) -> Iterator[Advance]:
    """A bar on stderr, drawn only on a terminal or in a notebook unless `show` decides.

    `total` is None if unknown; `done` is the work of earlier runs.

    >>> with progress_bar("games", 100) as advance:
    ...     advance(2, note="+1 =0 -1")
    """
    if not (_is_watched() if show is None else show):
        yield lambda steps=1, note=None: None
        return

    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", style="bold", markup=False),
        progress.BarColumn(bar_width=20),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(compact=True, elapsed_when_finished=True),
        progress.TextColumn("{task.fields[note]}", markup=False),
        console=Console(stderr=True),
        refresh_per_second=2,  # drawing competes with timed games for the cores
        speed_estimate_period=300,
        redirect_stdout=sys.stdout is not None and sys.stdout.isatty(),
    )
    task = bar.add_task(title, total=total, completed=done, note="")

    def advance(steps: int = 1, note: str | None = None) -> None:
        bar.advance(task, steps)
        if note is not None:
            bar.update(task, note=note)

    with bar:
        yield advance


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
