"""Weights files, of pattern tables or a network. The core reads and writes their bytes."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from pyengine._native import core
from pyengine.errors import FormatError, InvalidValueError

if TYPE_CHECKING:
    Weights = core.PatternWeights | core.NetworkWeights

SHIPPED = Path(__file__).parents[1] / "data"
NETWORKS = core.NETWORK_FILES
"""The shipped network of each rule, in the order of `Rule`."""

_Read = TypeVar("_Read")


class Kind(str, Enum):
    PATTERNS = "patterns"
    NETWORK = "network"


def encode_weights(kind: Kind, payload: bytes) -> bytes:
    """A whole file's bytes."""
    return core.wrap_weights(kind, payload)


def _read(path: str | os.PathLike[str], parse: Callable[[bytes], _Read]) -> _Read:
    with Path(path).open("rb") as file:
        data = file.read(core.LARGEST_WEIGHTS_FILE + 1)
    try:
        return parse(data)
    except InvalidValueError as error:
        raise FormatError(f"{os.fspath(path)}: {error}") from None


def read_payload(path: str | os.PathLike[str]) -> tuple[Kind, bytes]:
    """What `encode_weights` was given for a file."""
    kind, payload = _read(path, core.unwrap_weights)
    return Kind(kind), payload


def load_weights(path: str | os.PathLike[str]) -> Weights:
    """Read a weights file of either kind."""
    return _read(path, core.parse_weights)


@functools.cache
def shipped_patterns() -> core.PatternWeights:
    return cast("core.PatternWeights", load_weights(SHIPPED / core.PATTERNS_FILE))


@functools.cache
def shipped_network(name: str) -> core.NetworkWeights:
    return cast("core.NetworkWeights", load_weights(SHIPPED / name))
