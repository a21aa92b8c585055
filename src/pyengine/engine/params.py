"""How the engine searches and evaluates."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from types import MappingProxyType
from typing import Any, NamedTuple

from pyengine._native import core
from pyengine._util.checks import finite, shown, whole
from pyengine.errors import InvalidValueError

EVALUATIONS = ("auto", "network", "patterns")
POINTS_PER_DEGREE = 25
"""The points of score that a temperature of 1 stands for."""
RETIRED: frozenset[str] = frozenset()
"""Tunables that a release once had. Setting one warns, and does nothing."""


class Tunable(NamedTuple):
    """A search constant. `step` is a change that just makes a difference."""

    __module__ = "pyengine"

    name: str
    default: int
    low: int
    high: int
    step: int
    meaning: str


def tunables() -> dict[str, Tunable]:
    """Every name that `Params(tuning=...)` accepts."""
    return {row[0]: Tunable(*row) for row in core.tunables()}


def _checked_tuning(tuning: Mapping[str, int]) -> dict[str, int]:
    if not isinstance(tuning, Mapping):
        raise TypeError(f"tuning must map names to whole numbers, not {shown(tuning)}")
    known = tunables() if tuning else {}
    checked = {}
    for name, value in tuning.items():
        if name in known:
            checked[name] = whole(name, value, known[name].low, known[name].high)
        elif name in RETIRED:
            warnings.warn(f"the tunable {name!r} is retired, and is ignored", stacklevel=4)
        else:
            import difflib

            near = difflib.get_close_matches(str(name)[:100], known, n=1)
            hint = f"did you mean {near[0]!r}?" if near else "pyengine.tunables() lists them"
            raise InvalidValueError(f"unknown tunable {shown(name)}: {hint}")
    return checked


@dataclass(frozen=True)
class Params:
    """The engine's parameters. Change one with `dataclasses.replace`."""

    __module__ = "pyengine"

    crop_margin: int | None = 2
    """Quiet moves are tried within this distance of a stone. None tries the whole board."""
    selective: bool = True
    """False turns off all pruning and reducing, and leaves plain alpha-beta."""
    defence: float = 1.0
    """The weight of the opponent's chances, from 0 (attacking) to 4 (very defensive)."""
    evaluation: str = "auto"
    """`"network"`, `"patterns"`, or `"auto"`: the stronger one for the game at hand."""
    tuning: Mapping[str, int] = field(default_factory=dict, hash=False)
    """Search constants by name; see `tunables()`."""
    temperature: float = 0.0
    """From 0 to 20. Above 0, `play` varies among moves of nearly equal score: at 1, a move that is
    25 points worse than another is e times less likely. It adds to a level's own variety."""

    def __post_init__(self) -> None:
        if self.crop_margin is not None:
            object.__setattr__(self, "crop_margin", whole("crop_margin", self.crop_margin, 1, 32))
        if not isinstance(self.selective, bool):
            raise TypeError(f"selective must be True or False, not {shown(self.selective)}")
        object.__setattr__(self, "defence", finite("defence", self.defence))
        if not 0 <= self.defence <= 4:
            raise InvalidValueError(f"defence must be from 0 to 4, not {self.defence:g}")
        object.__setattr__(self, "temperature", finite("temperature", self.temperature))
        if not 0 <= self.temperature <= 20:
            raise InvalidValueError(f"temperature must be from 0 to 20, not {self.temperature:g}")
        if self.evaluation not in EVALUATIONS:
            raise InvalidValueError(
                f"evaluation must be one of {', '.join(EVALUATIONS)}, not {shown(self.evaluation)}"
            )
        object.__setattr__(self, "tuning", MappingProxyType(_checked_tuning(self.tuning)))

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Params:
        """Read a TOML parameter file."""
        from pyengine.engine.params_file import read_fields

        known = [each.name for each in fields(Params)]
        return Params(**read_fields(path, Params, known, tunables()))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a TOML parameter file, atomically."""
        from pyengine.engine.params_file import write_fields

        write_fields(path, vars(self))

    def __reduce__(self) -> tuple[type[Params], tuple[Any, ...]]:
        named = (self.crop_margin, self.selective, self.defence, self.evaluation)
        return Params, (*named, dict(self.tuning), self.temperature)

    def __repr__(self) -> str:
        return (
            f"Params(crop_margin={self.crop_margin}, selective={self.selective},"
            f" defence={self.defence}, evaluation={self.evaluation!r}, tuning={dict(self.tuning)},"
            f" temperature={self.temperature})"
        )
