"""The players of a match, as descriptions that can be sent to a worker and saved."""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from pyengine._util.checks import instance, shown, whole
from pyengine.engine import MAX_LEVEL, MAX_THREADS, Engine, Limit, Params, Player, require_limit
from pyengine.errors import InvalidValueError
from pyengine.gomocup.player import GomocupPlayer
from pyengine.players.kinds import KINDS


@dataclass(frozen=True, kw_only=True)
class Entrant(ABC):
    """A way to get a player. Its own `limit`, if it has one, replaces the match's."""

    name: str = ""
    limit: Limit | None = None
    threads: int = 1

    external: ClassVar[bool] = False
    """Another's program: its faults are not its opponent's wins."""

    def __post_init__(self) -> None:
        whole("threads", self.threads, 1, MAX_THREADS)
        if self.limit is not None:
            require_limit(self.limit)
        if not self.name:
            object.__setattr__(self, "name", self.default_name())

    def default_name(self) -> str:
        return type(self).__name__

    @abstractmethod
    def seated(self, seat: int, seed: int) -> contextlib.AbstractContextManager[Player]:
        """The player for one game. Two players in one game have different seats."""

    def settings(self) -> dict[str, Any]:
        """What a resumed run must share with the first, as JSON."""
        return {"name": self.name, "limit": limit_settings(self.limit), "threads": self.threads}


def limit_settings(limit: Limit | None) -> dict[str, Any] | None:
    if limit is None:
        return None
    return {name: value for name, value in dataclasses.asdict(limit).items() if value}


class _Engines(threading.local):
    """Each seat keeps its engine from game to game, since a hash table is slow to make."""

    def __init__(self) -> None:
        self.by_seat: dict[int, tuple[object, Engine]] = {}


_engines = _Engines()


@dataclass(frozen=True, kw_only=True)
class EngineEntrant(Entrant):
    """Our engine."""

    params: Params = field(default_factory=Params)
    weights: Path | None = None
    level: int | None = None
    hash_mb: int = 64
    book: bool = False
    """Whether it follows the shipped proofs."""
    _weights_digest: str | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        instance("params", self.params, Params)
        whole("hash_mb", self.hash_mb, 1)
        if self.level is not None:
            whole("level", self.level, 1, MAX_LEVEL)
        if self.weights is not None:
            path = Path(self.weights).absolute()
            object.__setattr__(self, "weights", path)
            object.__setattr__(self, "_weights_digest", _digest(path))

    def default_name(self) -> str:
        return "pyengine"

    def engine(self, seat: int = 0, seed: int = 0, params: Params | None = None) -> Engine:
        """This thread's engine for the seat, set up as a new one would be."""
        params = self.params if params is None else params
        build = (self.threads, self.hash_mb, self._weights_digest)
        if seat not in _engines.by_seat or _engines.by_seat[seat][0] != build:
            _engines.by_seat.pop(seat, None)
            made = Engine(self.threads, self.hash_mb, params, weights=self.weights)
            _engines.by_seat[seat] = build, made
        _, engine = _engines.by_seat[seat]
        if engine.params != params:
            engine.params = params
        engine.level, engine.book = self.level, self.book
        engine._random.seed(seed)
        engine.new_game()
        return engine

    @contextlib.contextmanager
    def seated(self, seat: int, seed: int) -> Iterator[Player]:
        yield self.engine(seat, seed)

    def settings(self) -> dict[str, Any]:
        # Only what differs from the defaults, so that a later release's new field changes nothing.
        defaults = Params()
        changed = {
            name: dict(value) if isinstance(value, Mapping) else value
            for name, value in vars(self.params).items()
            if value != getattr(defaults, name)
        }
        engine = {"params": changed, "weights": self._weights_digest, "level": self.level}
        engine |= {"book": True} if self.book else {}
        return {**super().settings(), "kind": "engine", **engine, "hash": self.hash_mb}


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for _ in range(64):  # far more than any weights file holds
            digest.update(file.read(1 << 20))
    return digest.hexdigest()[:16]


@dataclass(frozen=True, kw_only=True)
class ClassicEntrant(Entrant):
    """One of `KINDS` that is written in Python, with its options."""

    kind: str
    options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._make(0)

    def default_name(self) -> str:
        return self.kind

    def _make(self, seed: int) -> Player:
        if self.kind not in KINDS or (make := KINDS[self.kind].make) is None:
            raise InvalidValueError(f"{shown(self.kind)} is not one of the classic players")
        return make(seed=seed, **self.options)

    @contextlib.contextmanager
    def seated(self, seat: int, seed: int) -> Iterator[Player]:
        yield self._make(seed)

    def settings(self) -> dict[str, Any]:
        return {**super().settings(), "kind": self.kind, "options": dict(self.options)}


@dataclass(frozen=True, kw_only=True)
class BrainEntrant(Entrant):
    """A Gomocup brain. Each game gets a process of its own."""

    command: str
    info: Mapping[str, str] = field(default_factory=dict)
    grace: float | None = None

    external: ClassVar[bool] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.seated(0, 0)  # checks the options, and starts nothing

    def default_name(self) -> str:
        return GomocupPlayer(self.command).name.removeprefix("pbrain-")

    def seated(self, seat: int, seed: int) -> GomocupPlayer:
        return GomocupPlayer(self.command, self.threads, self.info, self.grace)

    def settings(self) -> dict[str, Any]:
        brain = {"command": self.command, "info": dict(self.info)}
        return {**super().settings(), "kind": "gomocup", **brain}
