"""Finds a player's Elo on the ladder of levels, choosing each opponent from the results so far."""

from __future__ import annotations

import functools
import itertools
import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pyengine._util.checks import require_finite, require_int
from pyengine.board import Board, Moves, Rule, Size, as_moves
from pyengine.engine import MAX_LEVEL, Limit
from pyengine.errors import InvalidValueError
from pyengine.lab.match import SURPRISE_95, Elo, finite
from pyengine.lab.openings import Book, seed_for
from pyengine.lab.referee import GameRun, first_points, play_game
from pyengine.lab.run import STATE, Entry, Folder, Job, Results
from pyengine.players import Entrant, parse_entrant

LIMIT = Limit(time=0.1)
TOP_NODES = 100_000
"""Full strength has no limit of its own: on the ladder it gets this many nodes a move."""

_BEYOND = 1200  # how far past each end of the ladder a rating is looked for
_OFF_THE_LADDER = 300  # further out than this, the nearest level's games say little
# The levels of release 1.1, whose games do not store their opponent's Elo.
_LADDER_1_1 = (0, 260, 540, 810, 1080, 1320, 1610, 1910, 2220, 2500)


@functools.cache
def ladder() -> dict[int, int]:
    """The Elo of each level, as `bench/ladder.py --save` measured it. Level 1 is 0."""
    file = Path(__file__).parents[1] / "data" / "ladder.json"
    return dict(enumerate(json.loads(file.read_bytes())["elo"], 1))


@functools.cache
def opponent_at(level: int) -> Entrant:
    """The opponent that a level's Elo belongs to."""
    name = f"level {level}, {TOP_NODES} nodes" if level == MAX_LEVEL else f"level {level}"
    return Entrant("engine", {"level": level, "hash_mb": 16}, name, Limit(nodes=TOP_NODES))


def _nearest_level(elo: float) -> int:
    within = min(max(elo, 0), ladder()[MAX_LEVEL])
    return min(ladder(), key=lambda level: abs(ladder()[level] - within))


class Estimate:
    """The likelihood of every rating, given the games so far."""

    def __init__(self) -> None:
        self._elos = np.arange(-_BEYOND, ladder()[MAX_LEVEL] + _BEYOND + 1)
        self._log_likelihood = np.zeros(len(self._elos))

    def add(self, opponent: int, points: float) -> None:
        """Count a game against that Elo."""
        logits = (self._elos - opponent) * (math.log(10) / 400)
        self._log_likelihood += points * logits - np.logaddexp(0, logits)

    def next_level(self) -> int:
        """The level nearest to the expected rating: an even game tells the most."""
        weights = np.exp(self._log_likelihood - self._log_likelihood.max())
        return _nearest_level(float(np.average(self._elos, weights=weights)))

    def elo(self) -> Elo:
        """The likeliest rating and its 95% likelihood-ratio interval; infinite where it is open."""
        elos = np.concatenate([[-np.inf], self._elos[1:-1], [np.inf]])
        likely = elos[self._log_likelihood >= self._log_likelihood.max() - SURPRISE_95]
        return Elo(float(elos[self._log_likelihood.argmax()]), float(likely[0]), float(likely[-1]))

    def is_settled(self, margin: float) -> bool:
        """Is the interval within `margin` either way, or clear of the ladder altogether?"""
        _, low, high = self.elo()
        outside = high < -_OFF_THE_LADDER or low > ladder()[MAX_LEVEL] + _OFF_THE_LADDER
        return outside or high - low <= 2 * margin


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
        return _nearest_level(self.elo)

    def brief(self) -> str:
        if math.isinf(self.low) == math.isinf(self.high):
            return f"{self.elo:.0f} Elo [{self.low:.0f}, {self.high:.0f}]"
        return f"below {self.high:.0f} Elo" if math.isinf(self.low) else f"above {self.low:.0f} Elo"

    def __str__(self) -> str:
        head = f"{self.player}: {self.brief()}, nearest to level {self.level}"
        lines = [f"{head}, in {self.games} games"]
        for level, (wins, draws, losses) in self.results.items():
            lines.append(f"  level {level} ({ladder()[level]}): +{wins} ={draws} -{losses}")
        if self.faults:
            lines.append(f"{self.faults} of the losses were forfeits: the games say why")
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        """An infinite figure is None."""
        elos = {name: finite(getattr(self, name)) for name in ("elo", "low", "high")}
        others = {"folder": str(self.folder), "level": self.level, "games": self.games}
        return vars(self) | elos | others


def rate(
    player: Any,
    limit: Limit = LIMIT,
    *,
    margin: float = 100,
    games: int = 400,
    size: Size | None = None,
    connect: int = 5,
    rule: Rule | str = "freestyle",
    blocked: Moves = (),
    seed: int = 0,
    folder: Folder = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Rating:
    """Play until the 95% interval is within `margin` either way, or for at most `games` games.

    `player` is a name as the commands take it, which plays on `workers` processes, or anything
    that `as_player` takes, which plays in this one. `limit` is the player's alone. Each game has
    a balanced opening of its own, and is saved in `folder` as it ends.

    The same call resumes a named player's run, unless its code or files have changed. An object
    may have changed unseen, so it is rated afresh: in a numbered subfolder, if `folder` is used.
    The levels' Elo was measured on 18x18 freestyle, and is only a guide in another game.
    """
    require_int("games", games, 1)
    if require_finite("margin", margin) <= 0:
        raise InvalidValueError(f"margin must be above zero, not {margin:g}")
    if isinstance(player, str):
        entrant = parse_entrant(player)
    else:
        name = getattr(player, "__name__", type(player).__name__)
        entrant = Entrant("object", {"source": player, "name": name}, name)
        folder = None if folder is None else _unused_folder(Path(folder))
    game = {"size": size, "connect": connect, "rule": rule, "blocked": list(as_moves(blocked))}
    book = Book.for_run(folder, game)
    run = _RatingRun(entrant, margin, games, limit=entrant.limit or limit, book=book, seed=seed)
    run.run(folder, workers, progress=progress)
    return run.rating()


def _unused_folder(folder: Path) -> Path:
    choices = itertools.chain([folder], (folder / str(n) for n in itertools.count(2)))
    return next(choice for choice in choices if not (choice / STATE).exists())


def _play(level: int, *terms: Any) -> Entry:
    return {**play_game(*terms), "level": level, "elo": ladder()[level]}


@dataclass
class _RatingRun(GameRun):
    KIND = "rating"

    entrant: Entrant
    margin: float
    games: int

    def __post_init__(self) -> None:
        super().__post_init__()
        self._estimate, self._faults = Estimate(), 0
        self._points: Counter[tuple[int, float]] = Counter()  # games, by level and result

    def entrants(self) -> dict[str, Entrant]:
        return {"player": self.entrant}

    def jobs(self) -> Iterator[Job]:
        for n in (n for n in range(self.games) if n + 1 not in self.done):
            if self._estimate.is_settled(self.margin):
                return
            level, opening = self._estimate.next_level(), self.book.opening(n, self.seed)
            terms = (self.entrant, opponent_at(level)), self.limit, seed_for(self.seed, n)
            yield functools.partial(_play, level, n + 1, opening, *terms)

    def results(self, workers: int | None, scheduler: str | None) -> Results:
        if self.entrant.kind == "object":  # it may not pickle
            return ((job, job()) for job in self.jobs())
        return super().results(workers, scheduler)

    def opponent(self, entry: Entry) -> str:
        return opponent_at(require_int("level", entry["level"])).name

    def count_game(self, entry: Entry, opening: Board) -> None:
        level, points = entry["level"], first_points(entry)
        self._estimate.add(require_int("elo", entry.get("elo", _LADDER_1_1[level - 1])), points)
        self._points[level, points] += 1
        self._faults += bool(entry["fault"]) and points == 0

    def rating(self) -> Rating:
        points = self._points
        results = {n: (points[n, 1], points[n, 0.5], points[n, 0]) for n, _ in sorted(points)}
        return Rating(self.entrant.name, *self._estimate.elo(), results, self._faults, self.folder)

    def note(self) -> str:
        return self.rating().brief()

    def summary(self) -> Entry:
        return self.rating().to_json()
