"""Argument checks whose errors name the argument."""

from __future__ import annotations

import math
import numbers
import operator
from typing import Any

from pyengine.errors import InvalidValueError


def shown(value: object, limit: int = 40) -> str:
    """The value's repr, short enough for a one-line message."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number that large"
    text = repr(value[: limit + 1] if isinstance(value, (str, bytes)) else value)
    return text if len(text) <= limit else text[:limit] + "..."


def whole(name: str, value: Any, low: int | None = None, high: int | None = None) -> int:
    """`value` as an int, if it is a whole number in the range."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {shown(value)}")
    number = operator.index(value)
    if (low is not None and number < low) or (high is not None and number > high):
        span = f"at least {low}" if high is None else f"from {low} to {high}"
        raise InvalidValueError(f"{name} must be {span}, not {shown(number)}")
    return number


def finite(name: str, value: Any) -> float:
    """`value` as a float, if it is a finite number."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {shown(value)}")
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    if not math.isfinite(number):
        raise InvalidValueError(f"{name} must be a finite number, not {shown(value)}")
    return number


def positive(name: str, value: Any, high: float) -> None:
    """Refuse anything but a number above 0 and at most `high`."""
    number = finite(name, value)
    if not 0 < number <= high:
        raise InvalidValueError(f"{name} must be above 0 and at most {high:g}, not {number:g}")


def instance(name: str, value: object, kind: type) -> None:
    """Refuse a value of another type."""
    if not isinstance(value, kind):
        converts = hasattr(kind, "from_numpy") and hasattr(value, "__array__")
        what = f"an array: use {kind.__name__}.from_numpy" if converts else shown(value)
        raise TypeError(f"{name} must be a pyengine.{kind.__name__}, not {what}")
