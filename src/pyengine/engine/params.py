"""How the engine searches and evaluates, and the TOML files that keep those parameters."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from pyengine._native import core
from pyengine._native.weights import NETWORKS, shipped_network, shipped_patterns
from pyengine._util.checks import require_finite, require_int, short_repr
from pyengine.errors import FormatError, InvalidValueError

if TYPE_CHECKING:
    from pyengine._native.weights import Weights

EVALUATIONS = ("auto", "network", "patterns")
POINTS_PER_DEGREE = 25
"""The points of score that a temperature of 1 stands for."""

_FILE_VERSION = 1
_MAX_FILE_BYTES = 1 << 20
_MAX_LINE = 1_000  # the time that TOML takes grows with the square of a dotted key's length
_NONE = "none"  # TOML has no null


class Tunable(NamedTuple):
    """A search constant. `step` is a change that just makes a difference."""

    name: str
    default: int
    low: int
    high: int
    step: int
    meaning: str


Tunable.__module__ = "pyengine"


def tunables() -> dict[str, Tunable]:
    """Every name that `Params(tuning=...)` accepts."""
    return {row[0]: Tunable(*row) for row in core.tunables()}


def _checked_tuning(tuning: Mapping[str, int]) -> dict[str, int]:
    if not isinstance(tuning, Mapping):
        raise TypeError(f"tuning must map names to whole numbers, not {short_repr(tuning)}")
    known = tunables() if tuning else {}
    checked = {}
    for name, value in tuning.items():
        if name not in known:
            hint = _suggestion(name, known) or "pyengine.tunables() lists them"
            raise InvalidValueError(f"unknown tunable {short_repr(name)}: {hint}")
        checked[name] = require_int(name, value, known[name].low, known[name].high)
    return checked


def _suggestion(name: object, known: Collection[str]) -> str | None:
    import difflib

    near = difflib.get_close_matches(str(name)[:100], known, n=1)
    return f"did you mean {near[0]!r}?" if near else None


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
            object.__setattr__(
                self, "crop_margin", require_int("crop_margin", self.crop_margin, 1, 32)
            )
        if not isinstance(self.selective, bool):
            raise TypeError(f"selective must be True or False, not {short_repr(self.selective)}")
        object.__setattr__(self, "defence", require_finite("defence", self.defence))
        if not 0 <= self.defence <= 4:
            raise InvalidValueError(f"defence must be from 0 to 4, not {self.defence:g}")
        object.__setattr__(self, "temperature", require_finite("temperature", self.temperature))
        if not 0 <= self.temperature <= 20:
            raise InvalidValueError(f"temperature must be from 0 to 20, not {self.temperature:g}")
        if self.evaluation not in EVALUATIONS:
            raise InvalidValueError(
                f"evaluation must be one of {', '.join(EVALUATIONS)},"
                f" not {short_repr(self.evaluation)}"
            )
        object.__setattr__(self, "tuning", MappingProxyType(_checked_tuning(self.tuning)))

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Params:
        """Read a TOML parameter file."""
        lines, table = _read_toml(path)
        return Params(**_read_fields(os.fspath(path), lines, table))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a TOML parameter file, atomically."""
        import json

        from pyengine._util.files import write_atomic

        def entries(table: Mapping[str, Any]) -> str:
            values = {name: _NONE if value is None else value for name, value in table.items()}
            return "".join(f"{name} = {json.dumps(value)}\n" for name, value in values.items())

        plain = {"version": _FILE_VERSION, **vars(self)}
        tuning = dict(sorted(plain.pop("tuning").items()))
        write_atomic(path, entries(plain) + (f"\n[tuning]\n{entries(tuning)}" if tuning else ""))

    def __reduce__(self) -> tuple[type[Params], tuple[Any, ...]]:
        named = (self.crop_margin, self.selective, self.defence, self.evaluation)
        return Params, (*named, dict(self.tuning), self.temperature)

    def __repr__(self) -> str:
        return (
            f"Params(crop_margin={self.crop_margin}, selective={self.selective},"
            f" defence={self.defence}, evaluation={self.evaluation!r}, tuning={dict(self.tuning)},"
            f" temperature={self.temperature})"
        )


def native_settings(
    params: Params, own: Weights | None = None, rule: str | None = None
) -> core.Settings:
    """The core's form of the parameters, for one `rule` or for all. `own` replaces the shipped
    weights of its kind. Own pattern tables are used unless the parameters ask for the network."""
    evaluation = params.evaluation
    if isinstance(own, core.PatternWeights) and evaluation == "auto":
        evaluation = "patterns"
    patterns = own if isinstance(own, core.PatternWeights) else shipped_patterns()
    networks = [own if isinstance(own, core.NetworkWeights) else None] * len(NETWORKS)
    if networks[0] is None and evaluation != "patterns":
        networks = [
            shipped_network(name) if rule in (None, each) else None
            for each, name in NETWORKS.items()
        ]
    return core.Settings(
        params.crop_margin or 32,
        params.selective,
        params.defence,
        evaluation,
        dict(params.tuning),
        patterns,
        networks,
    )


def _read_toml(path: str | os.PathLike[str]) -> tuple[list[str], dict[str, Any]]:
    from pyengine._util.files import guess_encoding

    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    name = os.fspath(path)
    with Path(path).open("rb") as file:
        data = file.read(_MAX_FILE_BYTES + 1)
    if len(data) > _MAX_FILE_BYTES:
        raise FormatError(f"{name}: larger than the limit of 1 MB")
    lines = data.decode(guess_encoding(data), "replace").splitlines()
    for number, line in enumerate(lines, 1):
        if len(line.partition("#")[0]) > _MAX_LINE:
            raise FormatError(f"{name}, line {number}: longer than {_MAX_LINE} characters")
    try:
        return lines, tomllib.loads("\n".join([*lines, ""]))
    except (ValueError, RecursionError) as error:
        raise FormatError(
            f"{name}: not valid TOML: {error}. Values look like 2, 1.5, true, false and"
            ' "patterns", with straight quotes'
        ) from None


def _read_fields(path: str, lines: list[str], table: dict[str, Any]) -> dict[str, Any]:
    """The fields that a file sets. Each is checked alone, so that an error can name its line."""
    known = [each.name for each in fields(Params)]
    given: dict[str, Any] = {}
    key = ""
    try:
        # The version comes first: a newer file's names are not mistakes.
        for key in sorted(table, key=lambda name: name.lower() != "version"):
            name, value = _name(key, given), table[key]
            if name == "tuning" and isinstance(value, dict):
                tuning = given[name] = {}
                for key in value:
                    name = _name(key, tuning)
                    if name in known or name == "version":
                        raise InvalidValueError(f"{name} belongs above the line [tuning]")
                    tuning.update(_checked_tuning({name: value[key]}))
            elif name == "version":
                given[name] = require_int(name, value, 1)
                if value > _FILE_VERSION:
                    raise InvalidValueError(
                        f"written by a newer pyengine (format {short_repr(value)})"
                    )
            elif name in known:
                value = value.strip().lower() if isinstance(value, str) else value
                given[name] = None if value == _NONE else value
                Params(**{name: given[name]})
            elif name in tunables():
                raise InvalidValueError(f"{name} is a tunable: it belongs below a line [tuning]")
            else:
                hint = _suggestion(name, known) or f"there are {', '.join(known)}"
                raise InvalidValueError(f"unknown parameter {short_repr(name)}: {hint}")
    except (TypeError, ValueError) as error:
        raise FormatError(f"{path}{_line_of(key, lines)}: {error}") from None
    given.pop("version", None)
    return given


def _name(key: str, seen: Collection[str]) -> str:
    if (name := key.strip().lower().replace("-", "_")) in seen:
        raise InvalidValueError(f"{name} is given twice")
    return name


def _line_of(key: str, lines: list[str]) -> str:
    pattern = re.compile(rf"[^#]*?(?<![\w-]){re.escape(key)}[\"']?\s*[=\].]")
    return next((f", line {n}" for n, line in enumerate(lines, 1) if pattern.match(line)), "")
