"""When a search must end."""

from __future__ import annotations

from dataclasses import dataclass, fields

from pyengine._util.checks import finite, instance, whole
from pyengine.errors import InvalidValueError


@dataclass(frozen=True, kw_only=True, repr=False)
class Limit:
    """When a search must end. Give any of the fields: the first one reached ends it.

    `Limit(time=0.5)` is half a second for this move. With `Limit(clock=60, increment=1)`, the
    engine decides how much of its minute to spend.
    """

    __module__ = "pyengine"

    time: float | None = None
    """The most seconds to spend on this move."""
    depth: int | None = None
    """The last depth to search, in plies. A ply is one side's move."""
    nodes: int | None = None
    """The most positions to visit. Unlike a time, it gives the same search on every machine."""
    clock: float | None = None
    """The seconds that the side to move has left for the game. At zero it still gets a move."""
    increment: float = 0.0
    """The seconds added to `clock` after each move."""

    def __post_init__(self) -> None:
        for name in ("depth", "nodes"):
            if (count := getattr(self, name)) is not None:
                object.__setattr__(self, name, whole(name, count, 1))
        for name in ("time", "clock"):
            if (seconds := getattr(self, name)) is not None:
                object.__setattr__(self, name, finite(name, seconds))
        increment = 0.0 if self.increment is None else finite("increment", self.increment)
        object.__setattr__(self, "increment", increment)
        if self.time is not None and self.time <= 0:
            raise InvalidValueError(f"time must be above zero, not {self.time:g}")
        if increment < 0:
            raise InvalidValueError(f"increment must not be negative, not {increment:g}")
        if increment and self.clock is None:
            raise InvalidValueError("an increment needs a clock")

    @property
    def is_empty(self) -> bool:
        """Does nothing limit the search?"""
        return all(value is None for value in (self.time, self.depth, self.nodes, self.clock))

    def __repr__(self) -> str:
        given = (field.name for field in fields(self) if getattr(self, field.name) != field.default)
        return f"Limit({', '.join(f'{name}={getattr(self, name)!r}' for name in given)})"


def require_limit(limit: Limit) -> None:
    """Refuse what is not a Limit, or would never end a search."""
    instance("limit", limit, Limit)
    if limit.is_empty:
        raise InvalidValueError("the limit is empty: give a time, depth, nodes or clock")
