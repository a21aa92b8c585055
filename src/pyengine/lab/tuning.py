"""Tunes search constants by SPSA: each pair of games sets two opposite nudges against each other,
and moves every constant a little towards the winner's value."""

from __future__ import annotations

import dataclasses
import fnmatch
import functools
import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from pyengine._util.atomic import open_atomic
from pyengine._util.checks import (
    import_extra,
    require_finite,
    require_int,
    require_positive,
    require_type,
)
from pyengine.board import Board
from pyengine.engine import Limit, Params, Tunable, tunables
from pyengine.errors import InvalidValueError
from pyengine.lab.identity import player_settings
from pyengine.lab.openings import Recipe, seed_for, some_opening
from pyengine.lab.referee import Contest, first_points, play_game
from pyengine.lab.run import Entry, Job
from pyengine.players import Entrant

PARAMS, PLOT = "params.toml", "tune.png"
# Spall's exponents for the decay of the nudge and of the gain, and his share of the run for which
# the gain is held back.
_NUDGE_DECAY, _GAIN_DECAY, _HOLD = 0.101, 0.602, 0.1
_PLOT_COLUMNS = 4
_PLOT_POINTS = 1000


def choose_tunables(patterns: Iterable[str]) -> list[Tunable]:
    """The tunables with these names, in which `*` and `?` are wildcards."""
    known = tunables()
    chosen: set[str] = set()
    for pattern in patterns:
        if not (names := fnmatch.filter(known, pattern)):
            Params(tuning={pattern: 0})  # refuses an unknown name, with a guess at what was meant
        chosen.update(names)
    return [known[name] for name in sorted(chosen)]


@dataclass
class Tuning(Contest):
    """SPSA over the tunables that `names` match, starting from the engine's parameters.

    Each constant is nudged by its `step` at the end of the run, and by more before. A won pair
    then moves it by `2 * rate` steps. The default rate, `0.5 / sqrt(pairs)`, lets chance alone
    carry a constant about one step in a whole run. `pairs` and `rate` may change on resuming.
    """

    KIND = "tune"
    OUTPUTS = (PARAMS, PLOT)

    names: Sequence[str] = ("*",)
    engine: Entrant = field(default_factory=Entrant)
    pairs: int = 2000
    rate: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.tunables = choose_tunables(self.names)
        if not self.tunables:
            raise InvalidValueError("there is nothing to tune: name a tunable")
        require_type("engine", self.engine, Entrant)
        self.total, self.threads = require_int("pairs", self.pairs, 1, 10**9), self.engine.threads
        if self.rate is not None:
            require_positive("rate", self.rate, 1)
        given = self.engine.params.tuning
        self.values = [[float(given.get(each.name, each.default)) for each in self.tunables]]
        """At the start, and after each pair."""

    def settings(self) -> Entry:
        names = [each.name for each in self.tunables]
        return {"tunables": names, "engine": player_settings(self.engine), **super().settings()}

    def jobs(self) -> Iterator[Job]:
        book, book_seed = self.book.shuffled(self.seed), seed_for("tune", self.seed)
        for number in (n for n in range(self.pairs) if n + 1 not in self.done):
            seed = seed_for("tune", self.seed, number)
            # Rounding at random lets a whole-numbered constant feel a fraction of a change.
            rng = random.Random(seed)
            centres = [value + rng.random() for value in self.values[-1]]
            rivals = [
                self._engine_with(map(math.floor, self._moved(centres, number, nudge)))
                for nudge in (self._nudge(number), -self._nudge(number))
            ]
            opening = book.opening(number, book_seed)
            yield functools.partial(_play_pair, number, opening, rivals, self.limit, seed)

    def add(self, entry: Entry) -> None:
        """Moves the values towards the winner's."""
        number = entry["pair"] - 1
        rate, hold = self.rate or 0.5 / math.sqrt(self.pairs), _HOLD * self.pairs
        gain = rate * math.pow((hold + self.pairs) / (hold + number + 1), _GAIN_DECAY)
        values = self._moved(self.values[-1], number, entry["lead"] * gain / self._nudge(number))
        super().add(entry | {"values": [round(value, 4) for value in values]})

    def count(self, entry: Entry) -> None:
        rows = zip(self.tunables, entry["values"], strict=True)
        self.values.append([_within(each, require_finite(each.name, x)) for each, x in rows])
        self.done.add(require_int("pair", entry["pair"], 1))

    def save(self, finished: bool) -> None:
        self._engine_with(map(round, self.values[-1])).params.save(self.folder / PARAMS)
        super().save(finished)

    def summary(self) -> Entry:
        rows = zip(self.tunables, self.values[0], self.values[-1], strict=True)
        values = {each.name: {"start": start, "end": end} for each, start, end in rows}
        return {"pairs": len(self.done), "tunables": values, "folder": str(self.folder)}

    def __str__(self) -> str:
        width = max(len(each.name) for each in self.tunables)
        earlier = f" ({self.resumed} from an earlier run)" * bool(self.resumed)
        lines = [f"After {len(self.values) - 1} pairs of games{earlier}:"]
        for each, start, end in zip(self.tunables, self.values[0], self.values[-1], strict=True):
            change = f"{(end - start) / each.step:+.1f} steps"
            change += ", at the end of its range" * (round(end) in (each.low, each.high))
            lines.append(f"{each.name:{width}} {start:7.0f} -> {end:9.2f}  ({change})")
        return "\n".join([*lines, f"The parameters are in {self.folder / PARAMS}"])

    def _nudge(self, number: int) -> float:
        """In steps."""
        return math.pow(self.pairs / (number + 1), _NUDGE_DECAY)

    def _moved(self, values: Sequence[float], number: int, steps: float) -> list[float]:
        """Each value goes up or down by `steps`, as the number of the pair decides."""
        rng = random.Random(seed_for("signs", self.seed, number))
        rows = zip(self.tunables, values, strict=True)
        return [_within(each, x + rng.choice((steps, -steps)) * each.step) for each, x in rows]

    def _engine_with(self, values: Iterable[int]) -> Entrant:
        tuned = {each.name: value for each, value in zip(self.tunables, values, strict=True)}
        base = self.engine.params
        params = dataclasses.replace(base, tuning={**base.tuning, **tuned})
        return dataclasses.replace(self.engine, options={**self.engine.options, "params": params})


def _play_pair(
    number: int, source: Board | Recipe, rivals: Sequence[Entrant], limit: Limit, seed: int
) -> Entry:
    """The `lead` is the first rival's wins less its losses."""
    opening = some_opening(source)
    points = sum(first_points(play_game(game, opening, rivals, limit, seed)) for game in (1, 2))
    return {"pair": number + 1, "lead": round(2 * points - 2)}


def _within(tunable: Tunable, value: float) -> float:
    return min(max(value, tunable.low), tunable.high)


def plot_tuning(run: Tuning) -> None:
    """Write a picture into the run's folder, with a panel per tunable: its value after each pair,
    over a band one step each way from where it started."""
    figures = import_extra("matplotlib.figure", "plot")
    columns = min(_PLOT_COLUMNS, len(run.tunables))
    rows = math.ceil(len(run.tunables) / columns)
    figure = figures.Figure(figsize=(1 + 3.2 * columns, 0.8 + 2 * rows), layout="constrained")
    last = len(run.done)
    pairs = [*range(0, last, 1 + last // _PLOT_POINTS), last]
    for index, tunable in enumerate(run.tunables):
        panel = figure.add_subplot(rows, columns, index + 1)
        values = [run.values[pair][index] for pair in pairs]
        start = values[0]
        panel.axhspan(start - tunable.step, start + tunable.step, color="0.93")
        panel.axhline(start, color="0.6", linewidth=0.8)
        panel.plot(pairs, values, linewidth=1.2)
        panel.set_title(f"{tunable.name}: {start:.0f} to {values[-1]:.0f}", fontsize=10)
        panel.margins(x=0)
    figure.supxlabel("Pairs of games")
    with open_atomic(run.folder / PLOT) as file:
        figure.savefig(file, format="png", dpi=100)
