"""Players by name, for matches, the terminal and the page.

An `Entrant` describes a player, so it can be saved or sent to a worker. `FACTORIES` makes one.
"""

from __future__ import annotations

import contextlib
import dataclasses
import difflib
import functools
import hashlib
import importlib
import re
import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from pyengine import classic, tictactoe
from pyengine._util.checks import require_int, short_repr
from pyengine.engine import MAX_LEVEL, MAX_THREADS, Engine, Limit, Params, Player, tunables
from pyengine.engine.players import RandomPlayer, as_player, describe_error
from pyengine.errors import InvalidValueError, PlayerError
from pyengine.gomocup.player import GomocupPlayer, split_command_line


def _minimax(**options: Any) -> Player:
    if "evaluation" in options:
        options["evaluation"] = getattr(classic, options["evaluation"])
    return classic.MinimaxPlayer(**options)


def _python(seed: int, target: str, folder: Path, name: str) -> Player:
    return as_player(load_target(target, folder), name, seed % 2**32)  # as NumPy's seeds must be


FACTORIES: Mapping[str, Callable[..., Player]] = {
    "engine": functools.partial(Engine, book=False),
    "perfect": tictactoe.PerfectPlayer,
    "minimax": _minimax,
    "connect5": classic.MinimaxPlayer.connect5,
    "rule": classic.RulePlayer,
    "random": RandomPlayer,
    "gomocup": lambda seed, **options: GomocupPlayer(**options),
    "python": _python,
    "object": lambda seed, source, name: as_player(source, name, seed % 2**32),
}
"""Each takes `seed` and an entrant's options, as keywords."""
LEVELS: Mapping[str, int] = {"engine": MAX_LEVEL, "rule": 3}
"""The highest `level` of each kind that has levels."""

_thread = threading.local()


@dataclass(frozen=True)
class Entrant:
    """A kind of player, with its factory's options. Its own `limit` replaces the game's.

    >>> Entrant("engine", {"level": 5, "hash_mb": 1}).make(seed=0).level
    5
    """

    kind: str = "engine"
    options: Mapping[str, Any] = field(default_factory=dict)
    name: str = "pyengine"
    limit: Limit | None = None
    digest: str | None = field(default=None, repr=False)
    """Of its weights or its program as first seen, which must not change while it is in use."""

    def __post_init__(self) -> None:
        require_int("threads", self.threads, 1, MAX_THREADS)
        if self.kind == "engine":
            require_int("hash", self.options.get("hash_mb", 1), 1)
            if (level := self.options.get("level")) is not None:
                require_int("level", level, 1, MAX_LEVEL)
        if self.digest is None and self.file is not None:
            object.__setattr__(self, "digest", file_digest(self.file))
        if self.kind not in ("engine", "python", "object"):
            self.make(0)  # checks the options, and starts nothing

    @property
    def threads(self) -> int:
        return int(self.options.get("threads", 1))

    @functools.cached_property
    def file(self) -> Path | None:
        """An engine's own weights, or a brain's program."""
        found = self.options.get("weights")
        if self.kind == "gomocup":
            found = shutil.which(split_command_line(self.options["command"])[0])
        return None if found is None else Path(found).absolute()

    def make(self, seed: int | None) -> Player:
        """A new player."""
        if self.file is not None and file_digest(self.file) != self.digest:
            raise PlayerError(f"{self.name}: {self.file} has changed since the start")
        weights = {"weights": self.file} if self.kind == "engine" else {}
        return FACTORIES[self.kind](seed=seed, **{**self.options, **weights})

    def engine(self, seat: int = 0, seed: int = 0) -> Engine:
        """An engine that plays as a new one would. Each thread keeps one for each seat, since a
        hash table is slow to make."""
        kept: dict[int, tuple[object, Engine]] = vars(_thread).setdefault("engines", {})
        build = self.threads, self.options.get("hash_mb"), self.digest
        if seat not in kept or kept[seat][0] != build:
            kept.pop(seat, None)  # frees its table first
            kept[seat] = build, cast(Engine, self.make(seed))
        _, engine = kept[seat]
        if engine.params != self.params:
            engine.params = self.params
        engine.level, engine.book = self.options.get("level"), self.options.get("book", False)
        engine.new_game(seed)
        return engine

    @property
    def params(self) -> Params:
        return self.options.get("params") or Params()

    @contextlib.contextmanager
    def seated(self, seat: int, seed: int) -> Iterator[Player]:
        """The player for one game, whose two players have different seats."""
        player = self.engine(seat, seed) if self.kind == "engine" else self.make(seed)
        with player if isinstance(player, GomocupPlayer) else contextlib.nullcontext():
            yield player


def file_digest(path: Path) -> str:
    """A short digest of a file's content. The file is read again only once it has been touched."""
    status = path.stat()
    return _digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@functools.lru_cache
def _digest(path: Path, size: int, *times: int) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for _ in range(0, size, 1 << 20):  # by its size, since a device may never end
            digest.update(file.read(1 << 20))
    return digest.hexdigest()[:16]


def load_target(target: str, folder: Path) -> Any:
    """What `module:callable` or `file.py:callable` names, looking in `folder` first."""
    name, _, attributes = target.rpartition(":")
    file = folder / Path(name).expanduser() if name.endswith(".py") else None
    if file is not None and not file.is_file():
        raise PlayerError(f"{target}: there is no file {file}")
    folder, module = (folder, name) if file is None else (file.parent, file.stem)
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        found = importlib.import_module(module)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            problem = f"there is no module {module}, in {folder} or installed"
            raise PlayerError(f"{target}: {problem}") from None
        raise PlayerError(f"importing {name} {describe_error(error)}") from error
    if file is not None and Path(getattr(found, "__file__", "")).resolve() != file.resolve():
        raise PlayerError(f"{target}: another module is called {module}: rename the file")
    try:
        return functools.reduce(getattr, attributes.split("."), found)
    except AttributeError:
        raise PlayerError(f"{target}: {found!r} has no {attributes}") from None


# What turns an option's text into its value; and what that text must be, for a message.
_Reader = tuple[Callable[[str], Any], str]
_WHOLE: _Reader = (int, "a whole number")
_NUMBER: _Reader = (float, "a number")
_TEXT: _Reader = (str, "text")
_FILE: _Reader = (lambda text: Path(text).expanduser(), "a file")
_SWITCH: _Reader = (lambda text: bool(("false", "true").index(text.lower())), "true or false")
_MARGIN: _Reader = (
    lambda text: None if text.lower() == "none" else int(text),
    "a whole number or none",
)
_EVALUATIONS = ("open_lines", "line_counts", "runs")
_EVALUATION: _Reader = (
    lambda text: _EVALUATIONS[_EVALUATIONS.index(text.lower())],
    f"one of {', '.join(_EVALUATIONS)}",
)
_LIMITS = {
    "time": _NUMBER,
    "nodes": _WHOLE,
    "depth": _WHOLE,
    "clock": _NUMBER,
    "increment": _NUMBER,
}
_PARAMS = {
    "crop_margin": _MARGIN,
    "selective": _SWITCH,
    "defence": _NUMBER,
    "evaluation": _TEXT,
    "temperature": _NUMBER,
}
_ENGINE = {
    "params": _FILE,
    "weights": _FILE,
    "level": _WHOLE,
    "threads": _WHOLE,
    "hash": _WHOLE,
    "book": _SWITCH,
}
_OPTIONS: Mapping[str, Mapping[str, _Reader]] = {
    "engine": _ENGINE | _PARAMS,
    "perfect": {},
    "minimax": {"alpha_beta": _SWITCH, "crop_margin": _MARGIN, "evaluation": _EVALUATION},
    "connect5": {},
    "rule": {"level": _WHOLE},
    "random": {},
    "gomocup": {"cmd": _TEXT, "threads": _WHOLE, "grace": _NUMBER},
}
"""The kinds that text can name, with their own options."""
_TARGET = re.compile(r"([^\W\d][\w.]*|[^,=]+\.py):[^\W\d][\w.]*")
_INFO = "info."


def parse_entrant(text: str) -> Entrant:
    """`KIND`, `KIND:key=value,...` or `module:callable,key=value,...`. Anything else is a
    brain's command line."""
    text = text.strip()
    kind, _, rest = text.partition(":")
    target, _, after = text.partition(",")
    if _TARGET.fullmatch(target) and (kind not in _OPTIONS or Path(f"{kind}.py").exists()):
        kind, options = "python", _read_options(target, after)
    elif kind in _OPTIONS:
        options = _read_options(kind, rest)
    else:
        kind, options = "gomocup", {"cmd": text}
    name, limits = options.pop("name", ""), _take(options, _LIMITS)
    if kind == "python":
        options = {"target": target, "folder": Path.cwd(), "name": name or text}
    elif kind == "engine":
        options = _engine_options(options)
    elif kind == "gomocup":
        options = _brain_options(options)
        name = name or GomocupPlayer(**options).name.removeprefix("pbrain-")
    return Entrant(kind, options, name or text, Limit(**limits) if limits else None)


def _read_options(kind: str, text: str) -> dict[str, Any]:
    """`cmd=` takes all the rest, commas included."""
    head, *command = re.split(r"(?:^|,)\s*cmd=", text, maxsplit=1)
    options = {"cmd": _read_option(kind, "cmd", command[0])} if command else {}
    for item in filter(str.strip, head.split(",")):
        key, _, value = (part.strip() for part in item.partition("="))
        if not value:
            raise InvalidValueError(f"a player's option must be key=value, not {short_repr(item)}")
        if key in options:
            raise InvalidValueError(f"a player's option {short_repr(key)} is given twice")
        options[key] = _read_option(kind, key, value)
    return options


def _read_option(kind: str, key: str, text: str) -> Any:
    if kind == "gomocup" and key.startswith(_INFO):
        return text
    listed = {"name": _TEXT, **_LIMITS, **_OPTIONS.get(kind, {})}
    readers = dict.fromkeys(tunables() if kind == "engine" else (), _WHOLE) | listed
    if key not in readers:
        near = difflib.get_close_matches(key[:100], readers, n=1)
        known = ", ".join(listed) + ", a tunable" * (kind == "engine")
        hint = f"did you mean {near[0]!r}?" if near else f"choose from {known}"
        raise InvalidValueError(f"{kind} has no option {short_repr(key)}: {hint}")
    read, expected = readers[key]
    try:
        return read(text)
    except (ValueError, RuntimeError):  # the second is a ~name with no home folder
        raise InvalidValueError(f"{key} must be {expected}, not {short_repr(text)}") from None


def _engine_options(given: dict[str, Any]) -> dict[str, Any]:
    options, named = _take(given, _ENGINE), _take(given, _PARAMS)
    if "hash" in options:
        options["hash_mb"] = options.pop("hash")
    base = Params.load(options["params"]) if "params" in options else Params()
    return options | {"params": dataclasses.replace(base, tuning={**base.tuning, **given}, **named)}


def _brain_options(given: dict[str, Any]) -> dict[str, Any]:
    if "cmd" not in given:
        raise InvalidValueError("gomocup: needs cmd=COMMAND as its last option")
    options = {"command": given.pop("cmd"), **_take(given, ["threads", "grace"])}
    return options | {"info": {key.removeprefix(_INFO): value for key, value in given.items()}}


def _take(options: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    return {key: options.pop(key) for key in keys if key in options}
