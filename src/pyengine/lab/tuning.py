"""Tunes search constants by SPSA: each pair of games sets two opposite nudges against each other,
and moves every constant a little towards the winner's value."""

from __future__ import annotations

import fnmatch
import functools
import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pyengine._util.checks import import_extra, require_finite, require_int, require_positive
from pyengine._util.files import open_atomic
from pyengine.board import Board
from pyengine.engine import Params, Tunable, tunables
from pyengine.errors import InvalidValueError
from pyengine.lab.openings import Recipe, seed_for, some_opening
from pyengine.lab.referee import Contest, first_points, play_game
from pyengine.lab.run import Entry, Job
from pyengine.players import Entrant

PARAMS, PLOT = "params.toml", "tune.png"
# Spall's exponents for the decay of the nudge and of the gain, and his share of the run for which
# the gain is held back.
_NUDGE_DECAY, _GAIN_DECAY, _HOLD = 0.101, 0.602, 0.1
_PLOT_COLUMNS = 4


def choose_tunables(patterns: Iterable[str]) -> list[Tunable]:
    """The tunables with these names, in which `*` and `?` are wildcards."""
    known, chosen = tunables(), set[str]()
    for pattern in patterns:
        if not (names := fnmatch.filter(known, pattern)):
            Params(tuning={pattern: 0})  # refuses an unknown name, with a guess at what was meant
        chosen.update(names)
    if not chosen:
        raise InvalidValueError("there is nothing to tune: name a tunable")
    return [known[name] for name in sorted(chosen)]


@dataclass
class Tuning(Contest):
    """SPSA over the `tunables`, starting from the engine's parameters.

    Each constant is nudged by its `step` at the end of the run, and by more before. A won pair
    then moves it by `2 * rate` steps. The default rate, `0.5 / sqrt(pairs)`, lets chance alone
    carry a constant about one step in a whole run. `pairs` and `rate` may change on resuming.
    """

    KIND = "tune"
    OUTPUTS = (PARAMS, PLOT)

    tunables: Sequence[Tunable]
    engine: Entrant
    pairs: int = 2000
    rate: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.total = require_int("pairs", self.pairs, 1, 10**9)
        if self.rate is not None:
            require_positive("rate", self.rate, 1)
        given = self.engine.params.tuning
        self.paths = {each: [float(given.get(each.name, each.default))] for each in self.tunables}
        """Each one's value at the start, and after each pair."""

    def entrants(self) -> dict[str, Entrant]:
        return {"engine": self.engine}

    def settings(self) -> Entry:
        return {"tunables": [each.name for each in self.tunables], **super().settings()}

    def jobs(self) -> Iterator[Job]:
        book, book_seed = self.book.shuffled(self.seed), seed_for("tune", self.seed)
        for number in (n for n in range(self.pairs) if n + 1 not in self.done):
            seed = seed_for("tune", self.seed, number)
            rivals = [self._nudged(number, sign, seed) for sign in (1, -1)]
            opening = book.opening(number, book_seed)
            yield functools.partial(_play_pair, number, opening, rivals, self.limit, seed)

    def add(self, entry: Entry) -> None:
        """Moves the values towards the winner's."""
        number = entry["pair"] - 1
        rate, hold = self.rate or 0.5 / math.sqrt(self.pairs), _HOLD * self.pairs
        gain = rate * math.pow((hold + self.pairs) / (hold + number + 1), _GAIN_DECAY)
        values = self._moved(number, entry["lead"] * gain / self._nudge(number))
        super().add(entry | {"values": [round(value, 4) for value in values]})

    def count(self, entry: Entry) -> None:
        for each, value in zip(self.tunables, entry["values"], strict=True):
            self.paths[each].append(_within(each, require_finite(each.name, value)))
        self.done.add(require_int("pair", entry["pair"], 1))

    def save(self, finished: bool) -> None:
        self._params(round(path[-1]) for path in self.paths.values()).save(self.folder / PARAMS)
        super().save(finished)

    def summary(self) -> Entry:
        ends = {each.name: {"start": path[0], "end": path[-1]} for each, path in self.paths.items()}
        return {"pairs": len(self.done), "tunables": ends, "folder": str(self.folder)}

    def __str__(self) -> str:
        width = max(len(each.name) for each in self.tunables)
        lines = [f"After {self.work_done('pairs of games')}:"]
        for each, (start, *_, end) in self.paths.items():
            change = f"{(end - start) / each.step:+.1f} steps"
            if round(end) in (each.low, each.high):
                change += ", at the end of its range"
            lines.append(f"{each.name:{width}} {start:7.0f} -> {end:9.2f}  ({change})")
        return "\n".join([*lines, f"The parameters are in {self.folder / PARAMS}"])

    def plot(self) -> None:
        """Draw each tunable's path, over a band one step each way from where it started."""
        figures = import_extra("matplotlib.figure", "plot")
        columns = min(_PLOT_COLUMNS, len(self.paths))
        rows = math.ceil(len(self.paths) / columns)
        figure = figures.Figure(figsize=(1 + 3.2 * columns, 0.8 + 2 * rows), layout="constrained")
        for place, (each, path) in enumerate(self.paths.items(), 1):
            title = f"{each.name}: {path[0]:.0f} to {path[-1]:.0f}"
            panel = figure.add_subplot(rows, columns, place, title=title, xmargin=0)
            panel.axhspan(path[0] - each.step, path[0] + each.step, color="0.93")
            panel.plot(path)
        figure.supxlabel("Pairs of games")
        with open_atomic(self.folder / PLOT) as file:
            figure.savefig(file, format="png", dpi=100)

    def _nudge(self, number: int) -> float:
        """In steps."""
        return math.pow(self.pairs / (number + 1), _NUDGE_DECAY)

    def _moved(self, number: int, steps: float) -> Iterator[float]:
        """Each value goes up or down by `steps`, as the number of the pair decides."""
        rng = random.Random(seed_for("signs", self.seed, number))
        for each, path in self.paths.items():
            yield _within(each, path[-1] + rng.choice((steps, -steps)) * each.step)

    def _nudged(self, number: int, sign: int, seed: int) -> Entrant:
        """Rounding at random lets a whole-numbered constant feel a fraction of a change."""
        rng, values = random.Random(seed), self._moved(number, sign * self._nudge(number))
        params = self._params(math.floor(value + rng.random()) for value in values)
        return replace(self.engine, options={**self.engine.options, "params": params})

    def _params(self, values: Iterable[int]) -> Params:
        tuned = {each.name: value for each, value in zip(self.tunables, values, strict=True)}
        return replace(self.engine.params, tuning={**self.engine.params.tuning, **tuned})


def _play_pair(number: int, source: Board | Recipe, *terms: Any) -> Entry:
    """The `lead` is the first rival's wins less its losses."""
    opening = some_opening(source)
    points = sum(first_points(play_game(game, opening, *terms)) for game in (1, 2))
    return {"pair": number + 1, "lead": round(2 * points - 2)}


def _within(tunable: Tunable, value: float) -> float:
    return min(max(value, tunable.low), tunable.high)
