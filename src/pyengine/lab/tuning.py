"""Tunes search constants by SPSA: each pair of games sets two opposite nudges against each other,
and moves every constant a little towards the winner's value."""

from __future__ import annotations

import contextlib
import dataclasses
import fnmatch
import math
import os
import random
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyengine._util.checks import finite, instance, positive, shown, whole
from pyengine._util.progress import progress_bar
from pyengine.board import Board, Color
from pyengine.engine import Limit, Params, Tunable, require_limit, tunables
from pyengine.errors import InvalidValueError
from pyengine.lab.book import Book
from pyengine.lab.journal import Journal
from pyengine.lab.openings import Recipe, some_opening
from pyengine.lab.referee import Side, play_game, seed_for
from pyengine.lab.workers import run_jobs, workers_for
from pyengine.players.entrants import EngineEntrant, limit_settings

PARAMS = "params.toml"
# Spall's exponents for the decay of the nudge and of the gain, and his share of the run for which
# the gain is held back.
_NUDGE_DECAY, _GAIN_DECAY, _HOLD = 0.101, 0.602, 0.1
_SAVE_SECONDS = 5.0


def choose_tunables(patterns: Iterable[str]) -> list[Tunable]:
    """The tunables with these names, in which `*` and `?` are wildcards."""
    known = tunables()
    chosen: set[str] = set()
    for pattern in patterns:
        if not (names := fnmatch.filter(known, pattern)):
            Params(tuning={pattern: 0})  # refuses an unknown name, with a guess at what was meant
            raise InvalidValueError(f"the tunable {shown(pattern)} is retired")
        chosen.update(names)
    return [known[name] for name in sorted(chosen)]


@dataclass(frozen=True)
class _PairJob:
    number: int
    signs: Sequence[int]
    engine: EngineEntrant
    rivals: tuple[Params, Params]
    opening: Board | Recipe
    limit: Limit
    seed: int


def _play(job: _PairJob) -> int:
    """The first rival's wins less its losses."""
    opening = some_opening(job.opening)
    lead = 0
    for color in Color:
        sides = [
            Side(job.engine.engine(seat, job.seed, params), job.limit)
            for seat, params in enumerate(job.rivals)
        ]
        lead += round(2 * play_game(opening, sides[::color]).points(color) - 1)
    return lead


@dataclass
class Course:
    """How a run has gone: the values at the start, and after each pair."""

    tunables: list[Tunable]
    base: Params
    values: list[list[float]]
    folder: Path
    resumed: int = 0

    @property
    def pairs(self) -> int:
        return len(self.values) - 1

    @property
    def params(self) -> Params:
        """The base parameters with the latest values."""
        return self.params_with(round(value) for value in self.values[-1])

    def params_with(self, values: Iterable[int]) -> Params:
        tuned = {each.name: value for each, value in zip(self.tunables, values, strict=True)}
        return dataclasses.replace(self.base, tuning={**self.base.tuning, **tuned})

    def to_json(self) -> dict[str, Any]:
        rows = zip(self.tunables, self.values[0], self.values[-1], strict=True)
        values = {each.name: {"start": start, "end": end} for each, start, end in rows}
        return {"pairs": self.pairs, "tunables": values, "folder": str(self.folder)}

    def __str__(self) -> str:
        width = max(len(each.name) for each in self.tunables)
        earlier = f" ({self.resumed} from an earlier run)" * bool(self.resumed)
        lines = [f"After {self.pairs} pairs of games{earlier}:"]
        for each, start, end in zip(self.tunables, self.values[0], self.values[-1], strict=True):
            change = f"{(end - start) / each.step:+.1f} steps"
            change += ", at the end of its range" * (round(end) in (each.low, each.high))
            lines.append(f"{each.name:{width}} {start:7.0f} -> {end:9.2f}  ({change})")
        return "\n".join(lines)


@dataclass(frozen=True)
class Tuning:
    """SPSA over the tunables that `names` match, starting from the engine's parameters.

    Each constant is nudged by its `step` at the end of the run, and by more before. A won pair
    then moves it by `2 * rate` steps. The default rate, `0.5 / sqrt(pairs)`, lets chance alone
    carry a constant about one step in a whole run. `pairs` and `rate` may change on resuming.
    """

    names: Sequence[str] = ("*",)
    engine: EngineEntrant = field(default_factory=EngineEntrant)
    limit: Limit = field(default_factory=lambda: Limit(nodes=10_000))
    pairs: int = 2000
    book: Book = field(default_factory=Book)
    rate: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if isinstance(self.names, str):
            object.__setattr__(self, "names", [self.names])
        if not choose_tunables(self.names):
            raise InvalidValueError("there is nothing to tune: name a tunable")
        instance("engine", self.engine, EngineEntrant)
        require_limit(self.limit)
        whole("pairs", self.pairs, 1, 10**9)
        whole("seed", self.seed)
        if self.rate is not None:
            positive("rate", self.rate, 1)

    def run(
        self,
        folder: str | os.PathLike[str] | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: bool | None = None,
    ) -> Course:
        """Play the pairs that `folder` lacks. Its params.toml follows the run."""
        workers = workers_for(self.engine.threads, workers, scheduler)
        chosen = choose_tunables(self.names)
        with Journal("tune", self._settings(chosen), folder) as journal:
            course, done = self._resume(chosen, journal)
            jobs = self._jobs(course, done)
            saved = time.monotonic()
            try:
                with (
                    progress_bar("Pairs", self.pairs, course.pairs, progress) as advance,
                    contextlib.closing(run_jobs(_play, jobs, workers, scheduler)) as results,
                ):
                    for job, lead in results:
                        values = self._learn(course, job, lead)
                        journal.add({"pair": job.number + 1, "lead": lead, "values": values})
                        course.values.append(values)
                        advance()
                        if time.monotonic() - saved > _SAVE_SECONDS:
                            self._save(course, journal)
                            saved = time.monotonic()
            finally:
                self._save(course, journal)
            return course

    def _settings(self, chosen: list[Tunable]) -> dict[str, Any]:
        return {
            "tunables": [each.name for each in chosen],
            "engine": self.engine.settings(),
            "limit": limit_settings(self.limit),
            "openings": self.book.settings(),
            "seed": self.seed,
        }

    def _resume(self, chosen: list[Tunable], journal: Journal) -> tuple[Course, set[int]]:
        def read(entry: dict[str, Any]) -> tuple[int, list[float]]:
            rows = zip(chosen, entry["values"], strict=True)
            values = [_within(each, finite(each.name, value)) for each, value in rows]
            return whole("pair", entry["pair"], 1) - 1, values

        base = self.engine.params
        start = [float(base.tuning.get(each.name, each.default)) for each in chosen]
        earlier = dict(journal.entries(read))
        if not earlier and (path := journal.folder / PARAMS).exists():
            raise InvalidValueError(f"{path} is not from this run: choose another folder")
        course = Course(chosen, base, [start, *earlier.values()], journal.folder, len(earlier))
        return course, set(earlier)

    def _save(self, course: Course, journal: Journal) -> None:
        if course.pairs:
            course.params.save(journal.folder / PARAMS)
            journal.summarise(course.to_json(), finished=course.pairs >= self.pairs)

    def _nudge(self, number: int) -> float:
        """In steps."""
        return math.pow(self.pairs / (number + 1), _NUDGE_DECAY)

    def _jobs(self, course: Course, done: set[int]) -> Iterator[_PairJob]:
        book = self.book.shuffled(self.seed)
        for number in (n for n in range(self.pairs) if n not in done):
            seed = seed_for("tune", self.seed, number)
            rng = random.Random(seed)
            signs = [rng.choice((1, -1)) for _ in course.tunables]
            # Rounding at random lets a whole-numbered constant feel a fraction of a change.
            centres = [value + rng.random() for value in course.values[-1]]
            rows = list(zip(course.tunables, centres, signs, strict=True))
            plus, minus = (
                course.params_with(
                    math.floor(_within(each, centre + nudge * sign * each.step))
                    for each, centre, sign in rows
                )
                for nudge in (self._nudge(number), -self._nudge(number))
            )
            opening = book.opening(number, seed_for("tune", self.seed))
            yield _PairJob(number, signs, self.engine, (plus, minus), opening, self.limit, seed)

    def _learn(self, course: Course, job: _PairJob, lead: int) -> list[float]:
        rate = 0.5 / math.sqrt(self.pairs) if self.rate is None else self.rate
        hold = _HOLD * self.pairs
        gain = rate * math.pow((hold + self.pairs) / (hold + job.number + 1), _GAIN_DECAY)
        steps = lead * gain / self._nudge(job.number)
        rows = zip(course.tunables, course.values[-1], job.signs, strict=True)
        return [round(_within(each, x + steps * sign * each.step), 4) for each, x, sign in rows]


def _within(tunable: Tunable, value: float) -> float:
    return min(max(value, tunable.low), tunable.high)
