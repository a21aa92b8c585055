"""What a server allows."""

from __future__ import annotations

from dataclasses import dataclass

from pyengine._util.checks import finite, whole
from pyengine.errors import InvalidValueError

MAX_REQUEST_BYTES = 4 << 20
_MAX_SEARCHES = 256


@dataclass(frozen=True, kw_only=True)
class Settings:
    """No request can raise any of these, so hash tables take at most `searches * hash_mb`."""

    searches: int = 4
    """How many searches may run at once."""
    threads: int = 1
    hash_mb: int = 32
    max_time: float = 60.0
    """The longest search, in seconds."""
    hosts: tuple[str, ...] = ()
    """The names, beside those of loopback, by which the server may be addressed."""
    any_address: bool = False
    """May it be addressed by any IP address? For a server that listens on them all."""

    def __post_init__(self) -> None:
        whole("--searches", self.searches, 1, _MAX_SEARCHES)
        if finite("--max-time", self.max_time) <= 0:
            raise InvalidValueError(f"--max-time must be above zero, not {self.max_time:g}")
