"""A game's time control."""

from __future__ import annotations

from dataclasses import dataclass

from pyengine._util.checks import finite, shown
from pyengine.errors import InvalidValueError


@dataclass(frozen=True)
class Clock:
    """Each side has `time` seconds for the game, and gains `increment` after each of its moves."""

    __module__ = "pyengine.game"

    time: float
    increment: float = 0.0
    grace: float = 0.0
    """How far a side may overrun its clock without losing. The clock then reads zero."""

    def __post_init__(self) -> None:
        for name in ("time", "increment", "grace"):
            seconds = finite(f"the clock's {name}", getattr(self, name))
            if seconds < 0 or (name == "time" and seconds == 0):
                bound = "be above zero" if name == "time" else "not be negative"
                raise InvalidValueError(f"the clock's {name} must {bound}, not {seconds:g}")
            object.__setattr__(self, name, seconds)

    def after(self, left: float, spent: float) -> float | None:
        """What remains of `left` after a move that took `spent`; None if that loses on time."""
        return None if spent > left + self.grace else max(0.0, left - spent) + self.increment


ClockLike = Clock | float | tuple[float, float]


def as_clock(clock: ClockLike | None) -> Clock | None:
    """A Clock from seconds, or from `(seconds, increment)`."""
    if clock is None or isinstance(clock, Clock):
        return clock
    if not isinstance(clock, (tuple, list)):
        return Clock(clock)
    if len(clock) != 2:
        raise TypeError(f"clock must be seconds or (seconds, increment), not {shown(clock)}")
    return Clock(*clock)
