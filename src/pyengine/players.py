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
import os
import re
import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from pyengine import classic, tictactoe
from pyengine._util.checks import short_repr
from pyengine.engine import MAX_LEVEL, Engine, Limit, Params, Player, require_limit, tunables
from pyengine.engine.players import RandomPlayer, as_player, describe_error
from pyengine.errors import InvalidValueError, PlayerError
from pyengine.gomocup.player import GomocupPlayer, split_command_line


def _minimax(evaluation: str = "open_lines", **options: Any) -> Player:
    if not isinstance(found := getattr(classic, str(evaluation), None), classic.Evaluation):
        choices = "open_lines, line_counts or runs"
        raise InvalidValueError(f"evaluation must be {choices}, not {short_repr(evaluation)}")
    return classic.MinimaxPlayer(evaluation=found, **options)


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
        if self.limit is not None:
            require_limit(self.limit)
        if self.digest is None and self.file is not None:
            object.__setattr__(self, "digest", file_digest(self.file))
        if self.kind not in ("python", "object"):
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


_LIMITS = [each.name for each in dataclasses.fields(Limit)]
_PARAMS = [each.name for each in dataclasses.fields(Params) if each.name != "tuning"]
_OPTIONS = {
    "engine": ["params", "weights", "level", "threads", "hash", "book", *_PARAMS],
    "perfect": [],
    "minimax": ["alpha_beta", "crop_margin", "evaluation"],
    "connect5": [],
    "rule": ["level"],
    "random": [],
    "gomocup": ["cmd", "threads", "grace"],
}
"""The kinds that text can name, with their own options. Each player checks their values."""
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
    try:
        if kind == "python":
            options = {"target": target, "folder": Path.cwd(), "name": name or text}
        elif kind == "engine":
            options = _engine_options(options)
        elif kind == "gomocup":
            options = _brain_options(options)
            name = name or GomocupPlayer(**options).name.removeprefix("pbrain-")
        return Entrant(kind, options, name or text, Limit(**limits) if limits else None)
    except TypeError as error:
        raise InvalidValueError(str(error)) from None


def _read_options(kind: str, text: str) -> dict[str, Any]:
    """`cmd=` takes all the rest, commas included."""
    head, *command = re.split(r"(?:^|,)\s*(?=cmd=)", text, maxsplit=1)
    listed = ["name", *_LIMITS, *_OPTIONS.get(kind, ())]
    known, options = [*listed, *tunables()] if kind == "engine" else listed, {}
    for item in filter(str.strip, [*head.split(","), *command]):
        key, _, value = (part.strip() for part in item.partition("="))
        if not value:
            raise InvalidValueError(f"a player's option must be key=value, not {short_repr(item)}")
        if key in options:
            raise InvalidValueError(f"a player's option {short_repr(key)} is given twice")
        if key not in known and not (kind == "gomocup" and key.startswith(_INFO)):
            near = difflib.get_close_matches(key[:100], known, n=1)
            hint = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(listed)}"
            raise InvalidValueError(f"{kind} has no option {short_repr(key)}: {hint}")
        options[key] = _read_value(key, value)
    return options


def _read_value(key: str, text: str) -> Any:
    if key in ("name", "cmd") or key.startswith(_INFO):
        return text
    if key in ("params", "weights"):
        return os.path.expanduser(text)  # noqa: PTH111 (Path's raises for an unknown ~name)
    for number in (int, float):
        with contextlib.suppress(ValueError):
            return number(text)
    return {"true": True, "false": False, "none": None}.get(text.lower(), text.lower())


def _engine_options(options: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(book := options.get("book", False), bool):
        raise InvalidValueError(f"book must be true or false, not {short_repr(book)}")
    if "hash" in options:
        options["hash_mb"] = options.pop("hash")
    base = Params.load(options["params"]) if "params" in options else Params()
    tuning = {**base.tuning, **_take(options, tunables())}
    params = dataclasses.replace(base, tuning=tuning, **_take(options, _PARAMS))
    return options | {"params": params}


def _brain_options(given: dict[str, Any]) -> dict[str, Any]:
    if "cmd" not in given:
        raise InvalidValueError("gomocup: needs cmd=COMMAND as its last option")
    options = {"command": given.pop("cmd"), **_take(given, ["threads", "grace"])}
    return options | {"info": {key.removeprefix(_INFO): value for key, value in given.items()}}


def _take(options: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    return {key: options.pop(key) for key in keys if key in options}
