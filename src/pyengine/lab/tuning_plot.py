"""A picture of a tuning run."""

from __future__ import annotations

import math
import os
from pathlib import Path

from pyengine._util.atomic import open_atomic
from pyengine._util.extras import optional
from pyengine.lab.tuning import Course

_MOST_COLUMNS = 4
_MOST_POINTS = 1000


def plot_course(course: Course, path: str | os.PathLike[str]) -> None:
    """A panel per tunable: its value after each pair, over a band one step each way from where it
    started. The suffix names the format."""
    figures = optional("matplotlib.figure", "plot")
    columns = min(_MOST_COLUMNS, len(course.tunables))
    rows = math.ceil(len(course.tunables) / columns)
    figure = figures.Figure(figsize=(1 + 3.2 * columns, 0.8 + 2 * rows), layout="constrained")
    pairs = [*range(0, course.pairs, 1 + course.pairs // _MOST_POINTS), course.pairs]
    for index, tunable in enumerate(course.tunables):
        panel = figure.add_subplot(rows, columns, index + 1)
        values = [course.values[pair][index] for pair in pairs]
        start = values[0]
        panel.axhspan(start - tunable.step, start + tunable.step, color="0.93")
        panel.axhline(start, color="0.6", linewidth=0.8)
        panel.plot(pairs, values, linewidth=1.2)
        panel.set_title(f"{tunable.name}: {start:.0f} to {values[-1]:.0f}", fontsize=10)
        panel.margins(x=0)
    figure.supxlabel("Pairs of games")
    with open_atomic(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:] or "png", dpi=100)
