"""Stands in for the `cython` module, so that the sources run uncompiled without Cython."""

import builtins
from typing import Any, TypeAlias, TypeVar

_T = TypeVar("_T")

compiled = False
bint: TypeAlias = bool
double: TypeAlias = float
int: TypeAlias = builtins.int
longlong: TypeAlias = builtins.int


def _unchanged(definition: _T) -> _T:
    return definition


cclass = cfunc = ccall = final = _unchanged


def declare(kind: type, visibility: str) -> Any:
    """An attribute that Python may read."""
