"""Checks of arguments and of optional packages, with errors that name the cause."""

from __future__ import annotations

import importlib
import math
import numbers
import operator
import random
from types import ModuleType
from typing import Any

from pyengine.errors import InvalidValueError, MissingExtraError


def short_repr(value: object, limit: int = 40) -> str:
    """The value's repr, short enough for a one-line message."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number that large"
    text = repr(value[: limit + 1] if isinstance(value, (str, bytes)) else value)
    return text if len(text) <= limit else text[:limit] + "..."


def require_int(name: str, value: Any, low: int | None = None, high: int | None = None) -> int:
    """`value` as an int, if it is a whole number in the range."""
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool):
        raise TypeError(f"{name} must be a whole number, not {short_repr(value)}")
    if (low is not None and number < low) or (high is not None and number > high):
        span = f"at least {low}" if high is None else f"from {low} to {high}"
        raise InvalidValueError(f"{name} must be {span}, not {short_repr(number)}")
    return number


def require_finite(name: str, value: Any) -> float:
    """`value` as a float, if it is a finite number."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {short_repr(value)}")
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    if not math.isfinite(number):
        raise InvalidValueError(f"{name} must be a finite number, not {short_repr(value)}")
    return number


def require_positive(name: str, value: Any, high: float) -> None:
    """Refuse anything but a number above 0 and at most `high`."""
    number = require_finite(name, value)
    if not 0 < number <= high:
        raise InvalidValueError(f"{name} must be above 0 and at most {high:g}, not {number:g}")


def require_type(name: str, value: object, kind: type) -> None:
    """Refuse a value of another type."""
    if not isinstance(value, kind):
        converts = hasattr(kind, "from_numpy") and hasattr(value, "__array__")
        what = f"an array: use {kind.__name__}.from_numpy" if converts else short_repr(value)
        raise TypeError(f"{name} must be a pyengine.{kind.__name__}, not {what}")


class _Unseeded(random.SystemRandom):
    """It has no state, so no fork, copy or pickle can repeat its numbers."""

    def __reduce__(self) -> tuple[Any, ...]:
        return random_for, (None,)  # stored pickles name it, so it must stay in this module


def random_for(seed: int | None) -> random.Random:
    """The generator for a `seed` argument. To change the seed, ask for another generator."""
    return _Unseeded() if seed is None else random.Random(require_int("seed", seed))


def import_extra(module: str, extra: str) -> ModuleType:
    """Import `module`, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module.partition('.')[0]}, which comes with the extra '{extra}':"
            f" in pyengine's source folder, run pip install '.[{extra}]'"
        ) from error
