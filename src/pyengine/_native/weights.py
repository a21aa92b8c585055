"""Weights files: the pattern tables and the network.

A file is a 20-byte little-endian header and a payload of integer arrays. The header holds the
magic bytes `PYENGINE`, the format's version (16 bits), the kind (16 bits), and the payload's
length and CRC-32 (32 bits each).
"""

from __future__ import annotations

import functools
import os
import struct
import zlib
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, cast

from pyengine._native import core
from pyengine.errors import FormatError, InvalidValueError

if TYPE_CHECKING:
    Weights = core.PatternWeights | core.NetworkWeights

VERSION = 1
SHIPPED = Path(__file__).parents[1] / "data"
_MAGIC = b"PYENGINE"
_HEADER = struct.Struct("<8sHHII")
_LARGEST = 4 << 20


class Kind(IntEnum):
    PATTERNS = 1
    NETWORK = 2


def encode_weights(kind: Kind, payload: bytes) -> bytes:
    """A whole file's bytes."""
    return _HEADER.pack(_MAGIC, VERSION, kind, len(payload), zlib.crc32(payload)) + payload


def _unwrap(data: bytes, name: str) -> tuple[Kind, bytes]:
    if not data or not _MAGIC.startswith(data[: len(_MAGIC)]):
        raise FormatError(f"{name}: not a pyengine weights file")
    if len(data) < _HEADER.size:
        raise FormatError(f"{name}: the weights file is truncated, within its header")
    _, version, kind, length, checksum = _HEADER.unpack_from(data)
    payload = data[_HEADER.size :]
    if version != VERSION:
        raise FormatError(f"{name}: weights format {version} is unknown; this one reads {VERSION}")
    if kind not in tuple(Kind):
        raise FormatError(f"{name}: unknown kind of weights ({kind})")
    if len(payload) != length:
        problem = "is truncated" if len(payload) < length else "has extra bytes"
        raise FormatError(f"{name}: the weights file {problem}: its header promises {length:,}")
    if zlib.crc32(payload) != checksum:
        raise FormatError(f"{name}: the weights file is damaged: its checksum does not match")
    return Kind(kind), payload


def read_payload(path: str | os.PathLike[str]) -> tuple[Kind, bytes]:
    """What `encode_weights` was given for a file."""
    with Path(path).open("rb") as file:
        return _unwrap(file.read(_HEADER.size + _LARGEST + 1), os.fspath(path))


def load_weights(path: str | os.PathLike[str]) -> Weights:
    """Read a weights file of either kind."""
    kind, payload = read_payload(path)
    try:
        return (core.NetworkWeights if kind == Kind.NETWORK else core.PatternWeights)(payload)
    except InvalidValueError as error:
        problem = f"the weights do not fit this engine: {error}"
        raise FormatError(f"{os.fspath(path)}: {problem}") from None


@functools.cache
def shipped_patterns() -> core.PatternWeights:
    return cast("core.PatternWeights", load_weights(SHIPPED / "patterns.weights"))


@functools.cache
def shipped_network() -> core.NetworkWeights:
    return cast("core.NetworkWeights", load_weights(SHIPPED / "network.weights"))
