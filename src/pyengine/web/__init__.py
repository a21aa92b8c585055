"""The board in the browser: a server, and the page that it serves.

The routes are the public interface; the modules here are not. They need the extra `web`, but these
settings do not, so that `pyengine serve --help` can show their defaults.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from pyengine._util.checks import require_finite, require_int, short_repr
from pyengine.errors import InvalidValueError

_ORIGIN = re.compile(r"(https?://(?:\[[0-9a-f:.]+\]|[a-z0-9._-]+))(:[0-9]{1,5})?/?")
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
    """The names, beside those of loopback, that the server goes by. 0.0.0.0 or :: stands for any
    IP address."""
    origins: tuple[str, ...] = ()
    """The other sites whose pages may call the routes, such as `http://localhost:5173`."""
    backups: Path | None = None
    """The folder for copies of the page's kept games. None keeps no copies."""
    tickets: tuple[str, ...] = ()
    """Each lets one page at those copies."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "origins", tuple(map(_as_origin, self.origins)))
        require_int("--searches", self.searches, 1, _MAX_SEARCHES)
        if require_finite("--max-time", self.max_time) <= 0:
            raise InvalidValueError(f"--max-time must be above zero, not {self.max_time:g}")


def _as_origin(text: str) -> str:
    """An origin as browsers send it: in lower case, with no slash and no default port."""
    if not (found := _ORIGIN.fullmatch(text.strip().lower())):
        raise InvalidValueError(
            "--allow-origin takes a scheme, a host and perhaps a port, as in"
            f" http://localhost:5173, not {short_repr(text)}"
        )
    site, port = found[1], found[2] or ""
    return site + port * (port != (":443" if site.startswith("https:") else ":80"))
