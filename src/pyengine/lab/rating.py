"""Finds a player's Elo on the ladder of levels, choosing each opponent from the results so far."""

from __future__ import annotations

import contextlib
import itertools
import math
import os
import uuid
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pyengine._util.atomic import open_atomic
from pyengine._util.checks import finite, whole
from pyengine._util.progress import progress_bar
from pyengine.board import Board, Color, Rule, Size
from pyengine.engine import MAX_LEVEL, Limit, Player, require_limit
from pyengine.engine.adapters import as_player
from pyengine.errors import InvalidValueError
from pyengine.lab import ladder
from pyengine.lab.book import Book
from pyengine.lab.journal import Journal
from pyengine.lab.match import GAMES
from pyengine.lab.openings import Recipe, some_opening
from pyengine.lab.referee import Record, Side, play_game, seed_for
from pyengine.lab.workers import run_jobs, workers_for
from pyengine.players import Entrant, parse_entrant
from pyengine.players.entrants import limit_settings

LIMIT = Limit(time=0.1)


@dataclass(frozen=True)
class Rating:
    """A player's Elo, on the scale where level 1 is 0, with its 95% interval.

    A player who lost or won nearly every game has an infinite bound.
    """

    __module__ = "pyengine"

    player: str
    elo: float
    low: float
    high: float
    results: dict[int, tuple[int, int, int]]
    """The player's wins, draws and losses against each level that it met."""
    faults: int
    """Its losses by an illegal move, a crash or the clock."""
    folder: Path
    """Where the games are."""

    @property
    def games(self) -> int:
        return sum(map(sum, self.results.values()))

    @property
    def level(self) -> int:
        """The level that is nearest in strength."""
        elos = ladder.ratings()
        within = min(max(self.elo, elos[1]), elos[MAX_LEVEL])
        return min(elos, key=lambda level: abs(elos[level] - within))

    def brief(self) -> str:
        if math.isinf(self.low) != math.isinf(self.high):
            side, bound = ("below", self.high) if math.isinf(self.low) else ("above", self.low)
            return f"{side} {bound:.0f} Elo"
        return f"{self.elo:.0f} Elo [{self.low:.0f}, {self.high:.0f}]"

    def __str__(self) -> str:
        lines = [
            f"{self.player}: {self.brief()}, nearest to level {self.level}, in {self.games} games"
        ]
        for level, (wins, draws, losses) in self.results.items():
            lines.append(f"  level {level} ({ladder.ratings()[level]}): +{wins} ={draws} -{losses}")
        if self.faults:
            lines.append(f"{self.faults} of the losses were forfeits: the games say why")
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        """An infinite figure is None."""
        figures = {"elo": self.elo, "low": self.low, "high": self.high}
        return {
            "player": self.player,
            **{name: None if math.isinf(value) else value for name, value in figures.items()},
            "level": self.level,
            "games": self.games,
            "results": self.results,
            "faults": self.faults,
            "folder": str(self.folder),
        }


@dataclass(frozen=True, kw_only=True)
class _Given(Entrant):
    """A player that the caller holds. It may not pickle, so it plays in this process."""

    source: Any
    token: str = field(default="")
    """Tells it from another of the same name, whose unfinished run must not be resumed."""

    @contextlib.contextmanager
    def seated(self, seat: int, seed: int) -> Iterator[Player]:
        yield as_player(self.source, self.name, seed % 2**32)

    def settings(self) -> dict[str, Any]:
        return {**super().settings(), "token": self.token}


class _Job(NamedTuple):
    number: int
    level: int
    entrant: Entrant
    limit: Limit
    opening: Board | Recipe
    seed: int


def _color(number: int) -> Color:
    return Color.WHITE if number % 2 else Color.BLACK


def _play(job: _Job) -> Record:
    rung = ladder.rung(job.level)
    with (
        job.entrant.seated(0, seed_for(job.seed, 0)) as player,
        rung.seated(1, seed_for(job.seed, 1)) as opponent,
    ):
        sides = [Side(player, job.limit), Side(opponent, Limit(nodes=ladder.TOP_NODES))]
        return play_game(some_opening(job.opening), sides[:: _color(job.number)])


class _Tally:
    def __init__(self, player: str, folder: Path) -> None:
        self._player, self._folder = player, folder
        self._points: Counter[tuple[int, float]] = Counter()
        self._faults = 0
        self.estimate = ladder.Estimate(ladder.ratings())
        self.played: set[int] = set()

    def add(self, number: int, level: int, record: Record) -> bytes:
        """Count a game, and return it as SGF."""
        points = record.points(_color(number))
        self.played.add(number)
        self.estimate.add(level, points)
        self._points[level, points] += 1
        self._faults += record.fault is not None and points == 0
        black, white = [self._player, ladder.rung(level).name][:: _color(number)]
        text = record.to_game(black, white, event=f"Game {number + 1}").to_sgf()
        return text.rstrip("\n").encode() + b"\n"

    def rating(self) -> Rating:
        points = self._points
        results = {n: (points[n, 1], points[n, 0.5], points[n, 0]) for n, _ in sorted(points)}
        return Rating(self._player, *self.estimate.elo(), results, self._faults, self._folder)


def rate(
    player: Any,
    limit: Limit = LIMIT,
    *,
    margin: float = 100,
    games: int = 400,
    size: Size = 18,
    connect: int = 5,
    rule: Rule | str = "freestyle",
    seed: int = 0,
    folder: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Rating:
    """Play until the 95% interval is within `margin` either way, or for at most `games` games.

    `player` is a name as the commands take it, which plays on `workers` processes, or anything
    that `as_player` takes, which plays in this one. `limit` is the player's alone. Each game has
    a balanced opening of its own, and is saved in `folder` as it ends; the same call resumes.
    The levels' Elo was measured on 18x18 freestyle, and is only a guide in another game.
    """
    require_limit(limit)
    whole("games", games, 1)
    whole("seed", seed)
    if finite("margin", margin) <= 0:
        raise InvalidValueError(f"margin must be above zero, not {margin:g}")
    entrant, book = _entrant(player, folder), Book(size=size, connect=connect, rule=rule)
    limit = entrant.limit or limit
    settings = {
        "player": entrant.settings(),
        "limit": limit_settings(limit),
        "openings": book.settings(),
        "seed": seed,
    }
    with Journal("rating", settings, folder) as journal:
        tally = _resume(journal, entrant.name)

        def jobs() -> Iterator[_Job]:
            for n in itertools.filterfalse(tally.played.__contains__, range(games)):
                if tally.estimate.is_settled(margin):
                    return
                level = tally.estimate.next_level()
                yield _Job(n, level, entrant, limit, book.opening(n, seed), seed_for(seed, n))

        with (
            progress_bar("Games", None, len(tally.played), progress) as advance,
            contextlib.closing(_run(jobs(), entrant, workers)) as results,
        ):
            for job, record in results:
                journal.add({"game": job.number + 1, "level": job.level, **record.to_json()})
                with (journal.folder / GAMES).open("ab") as sgf:
                    sgf.write(tally.add(job.number, job.level, record))
                advance(1, tally.rating().brief())
        journal.summarise(tally.rating().to_json(), finished=True)
        return tally.rating()


def _entrant(player: Any, folder: object) -> Entrant:
    if isinstance(player, (str, Entrant)):
        return parse_entrant(player) if isinstance(player, str) else player
    name = getattr(player, "__name__", type(player).__name__)
    return _Given(source=player, name=name, token=uuid.uuid4().hex if folder is None else "")


def _run(
    jobs: Iterator[_Job], entrant: Entrant, workers: int | None
) -> Generator[tuple[_Job, Record], None, None]:
    if isinstance(entrant, _Given):
        return ((job, _play(job)) for job in jobs)
    return run_jobs(_play, jobs, workers_for(entrant.threads, workers, None))


def _resume(journal: Journal, player: str) -> _Tally:
    """Count the earlier games, and write their SGF anew: a kill may have cut it short."""
    tally, path = _Tally(player, journal.folder), journal.folder / GAMES

    def read(entry: dict[str, Any]) -> bytes:
        level = whole("level", entry["level"], 1, MAX_LEVEL)
        return tally.add(whole("game", entry["game"], 1) - 1, level, Record.from_json(entry))

    if texts := list(journal.entries(read)):
        with open_atomic(path) as sgf:
            sgf.write(b"".join(texts))
    elif path.exists() and path.stat().st_size:
        raise InvalidValueError(f"{path} is not from this run: choose another folder")
    return tally
