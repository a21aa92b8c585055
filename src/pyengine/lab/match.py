"""A match between two entrants, and its statistics: Elo, its interval and the sequential test.

The two games from one opening are not independent, so the unit is the pair, which scores 0, 1/2,
1, 3/2 or 2 points. `pairs` counts how often each happened. The interval and the test both rest on
the likelihood of those counts, so they stay sound where the variance seen is zero.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pyengine._util.checks import require_finite, require_int
from pyengine.board import Board, Color
from pyengine.errors import InvalidValueError
from pyengine.game import SWAP2_ANSWERS
from pyengine.lab.openings import Recipe, seed_for
from pyengine.lab.referee import GAMES, GameRun, first_color, first_points, play_game
from pyengine.lab.run import Entry, Job
from pyengine.players import Entrant

_MOST_VOID_IN_A_ROW = 10
_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
SURPRISE_95 = 3.841459 / 2  # half the 95% point of chi-squared with one degree of freedom
_HALVINGS = 32
_LARGEST_BOUND = 1000


@dataclass
class Match(GameRun):
    """Each opening is played twice, with `first` as Black and then as White. With `swap2` the
    players make the openings: `first` sets the first three stones, and then `second` does.

    The match ends after `games` games, or sooner if `sprt` decides. Both may change when a match
    is resumed; nothing else may.

    The figures are from the first player's side. A game that a brain lost by a fault is void: it is
    nobody's win, and its pair is not rated. A fault of any other player counts as its loss.
    """

    KIND = "match"

    first: Entrant
    second: Entrant
    games: int = 100
    sprt: Sprt | None = None
    swap2: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.total = require_int("games", self.games, 2, 10**9)
        if self.games % 2:
            raise InvalidValueError(f"games come in pairs, so {self.games} is one too few or many")
        if self.swap2 and self.book.given:
            raise InvalidValueError("in Swap2 the players make the openings: give no others")
        self.points: dict[int, float | None] = {}
        """The first player's in each game, as they ended. None is a void game."""
        self.pairs = [0] * 5
        """How many pairs gave 0, 1/2, 1, 3/2 and 2 points."""
        self._tallies = list(map(_Tally, self.names(), (self.first, self.second)))
        self._black_wins = self._plies = 0
        self._distinct: set[int] = set()  # a hash of each game's moves and colours
        self._rematches: list[tuple[int, Board]] = []  # a pair's other game, and its opening

    def entrants(self) -> dict[str, Entrant]:
        return {"first": self.first, "second": self.second}

    def settings(self) -> Entry:
        return super().settings() | ({"swap2": True} if self.swap2 else {})

    def jobs(self) -> Iterator[Job]:
        entrants, issued = (self.first, self.second), set(self.done)
        for number, opening in self._schedule():
            if number <= self.games and number not in issued:
                issued.add(number)
                source = self.book.sample if self.swap2 else opening
                terms = entrants, self.limit, seed_for(self.seed, number - 1), self.swap2
                yield functools.partial(play_game, number, source, *terms)

    def _schedule(self) -> Iterator[tuple[int, Board | Recipe]]:
        """A pair's second game follows the end of the first, whose opening it takes over. Only at
        the end of the match do those that are left start without waiting."""
        for number in itertools.chain(range(1, self.games, 2), range(2, self.games + 1, 2)):
            while self._rematches:
                yield self._rematches.pop()
            yield number, self.book.opening((number - 1) // 2, self.seed)

    def count_game(self, entry: Entry, opening: Board) -> None:
        number, color, (first, second) = entry["game"], first_color(entry), self._tallies
        other = number + 1 if number % 2 else number - 1
        if other not in self.done:
            self._rematches.append((other, opening))
        first.add(entry, color, opening.turn)
        second.add(entry, color.opponent, opening.turn)
        if entry["fault"] and (second if entry["winner"] == color else first).is_brain:
            self.points[number] = None
            return
        points = self.points[number] = first_points(entry)
        if (other_points := self.points.get(other)) is not None:
            self.pairs[round(2 * (points + other_points))] += 1
        self._black_wins += entry["winner"] == Color.BLACK
        self._plies += len(opening.moves) + len(entry["times"])
        self._distinct.add(hash((number % 2, repr(opening), entry["moves"])))

    @property
    def is_abandoned(self) -> bool:
        """Has game after game been void since the match was last started?"""
        latest = itertools.islice(reversed(self.points.values()), len(self.points) - self.resumed)
        return list(itertools.islice(latest, _MOST_VOID_IN_A_ROW)) == [None] * _MOST_VOID_IN_A_ROW

    def is_cut_short(self) -> bool:
        return self.is_abandoned or bool(self.sprt and self.sprt.verdict(self.pairs))

    def finish(self) -> bool:
        return not self.is_abandoned

    def summary(self) -> Entry:
        """An Elo figure that is infinite or unknown is None."""
        tally = Counter(self.points.values())
        counted = len(self.points) - tally[None]
        elo, low, high = map(finite, estimate_elo(self.pairs) or [math.nan] * 3)
        return {
            "games": len(self.points),
            "wins": tally[1],
            "draws": tally[0.5],
            "losses": tally[0],
            "void": tally[None],
            "score": (tally[1] + tally[0.5] / 2) / counted if counted else None,
            "pairs": self.pairs,
            "elo": elo,
            "elo_low": low,
            "elo_high": high,
            "sprt": self.sprt and self.sprt.to_json(self.pairs),
            "mean_plies": self._plies / max(1, counted),
            "black_wins": self._black_wins,
            "repeats": counted - len(self._distinct),
            "resumed": self.resumed,
            "players": [each.to_json() for each in self._tallies],
            "folder": str(self.folder),
        }

    def note(self) -> str:
        text = "+{wins} ={draws} -{losses}".format_map(self.summary())
        text += f"  Elo {estimate_elo(self.pairs) or 'unknown'}"
        return f"{text}  LLR {self.sprt.llr(self.pairs):.2f}" if self.sprt else text

    def __str__(self) -> str:
        figures = self.summary()
        share = "" if figures["score"] is None else f": {figures['score']:.1%}"
        lines = [
            f"{' against '.join(self.names())}, {self.work_done('games')}",
            "Wins {wins}, draws {draws}, losses {losses}".format_map(figures) + share,
        ]
        if elo := estimate_elo(self.pairs):
            lines.append(f"Elo {elo} (95%, over {sum(self.pairs)} pairs: {self.pairs})")
        if self.sprt:
            lines.append(self.sprt.describe(self.pairs))
        lines.append(f"Mean length {figures['mean_plies']:.1f} plies; Black won {self._black_wins}")
        lines += map(str, self._tallies)
        if repeats := figures["repeats"]:
            advice = "so the interval is too narrow: give more openings"
            lines.append(f"{repeats} of the games repeat an earlier one, {advice}")
        if self.is_abandoned:
            lines.append("Given up: game after game ended in a fault")
        return "\n".join([*lines, f"The games are in {self.folder / GAMES}"])


class _Tally:
    """One player's moves, faults and answers in Swap2, over every game."""

    def __init__(self, name: str, entrant: Entrant) -> None:
        self.name, self.is_brain = name, entrant.kind == "gomocup"
        self._moves, self._longest = 0, 0.0
        self._sums = dict.fromkeys(("times", "nodes", "depths"), 0.0)
        self._faults: dict[str, list[str]] = {}  # each with its reasons
        self._answers = dict.fromkeys(SWAP2_ANSWERS, 0)

    def add(self, entry: Entry, color: Color, first_to_move: Color) -> None:
        own = slice(0 if color is first_to_move else 1, None, 2)
        self._moves += len(entry["times"][own])
        self._longest = max([self._longest, *entry["times"][own]])
        for column in self._sums:
            self._sums[column] += sum(entry[column][own])
        if (swap2 := entry.get("swap2")) and swap2["choice"] and swap2["opener"] != color:
            self._answers[swap2["choice"]] += 1
        if entry["fault"] and entry["winner"] != color:
            self._faults.setdefault(str(entry["fault"]), []).append(entry["reason"])

    def _mean(self, column: str) -> float:
        return self._sums[column] / max(1, self._moves)

    def to_json(self) -> Entry:
        return {
            "name": self.name,
            "moves": self._moves,
            "mean_time": self._mean("times"),
            "longest_time": self._longest,
            "mean_nodes": self._mean("nodes"),
            "mean_depth": self._mean("depths"),
            "faults": {fault: len(reasons) for fault, reasons in self._faults.items()},
            **({"swap2": self._answers} if any(self._answers.values()) else {}),
        }

    def __str__(self) -> str:
        time, nodes, depth = map(self._mean, self._sums)
        text = f"{self.name}: {1000 * time:.1f} ms a move (longest {1000 * self._longest:.1f})"
        if nodes or depth:
            text += f", {nodes:,.0f} nodes, depth {depth:.1f}"
        if any(self._answers.values()):
            text += "; " + ", ".join(f"{answer} in {n}" for answer, n in self._answers.items())
        fate = "left out of the score" if self.is_brain else "counted as losses"
        for fault, reasons in self._faults.items():
            text += f"\nFault of {self.name}: {fault} in {len(reasons)} of the games, {fate}"
            text += f" ({reasons[0]})"
        return text


# The statistics of pairs


class Elo(NamedTuple):
    """A difference in rating, and its 95% interval. It is infinite if one side won everything."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        value, low, high = (f"{round(x, 0) + 0.0:+.0f}" for x in self)
        return f"{value} [{low}, {high}]"


def finite(elo: float) -> float | None:
    """For JSON, which has no infinity."""
    return elo if math.isfinite(elo) else None


def to_elo(share: float) -> float:
    """The difference in rating at which one expects this share of the points."""
    if not 0 < share < 1:
        return math.inf if share >= 1 else -math.inf
    return 400 * math.log10(share / (1 - share))


def to_share(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def estimate_elo(pairs: Sequence[int]) -> Elo | None:
    """The estimate and its likelihood-ratio interval; None before the first pair."""
    if not sum(pairs):
        return None
    mean = sum(n * share for n, share in zip(pairs, _SHARES, strict=True)) / sum(pairs)

    def bound(extreme: float) -> float:
        if mean == extreme:
            return extreme
        return _edge(lambda share: _surprise(pairs, share) < SURPRISE_95, mean, extreme)

    return Elo(to_elo(mean), to_elo(bound(0.0)), to_elo(bound(1.0)))


@dataclass(frozen=True)
class Sprt:
    """A sequential test of "the gain is `elo0`" (H0) against "it is `elo1`" (H1).

    `alpha` is the chance of accepting H1 when H0 holds, and `beta` the reverse.
    """

    elo0: float = 0.0
    elo1: float = 10.0
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        for name in ("elo0", "elo1"):
            if abs(require_finite(name, getattr(self, name))) > _LARGEST_BOUND:
                raise InvalidValueError(f"the SPRT's {name} must be within {_LARGEST_BOUND} of 0")
        if self.elo0 >= self.elo1:
            raise InvalidValueError("the SPRT's elo0 must be below its elo1")
        for name in ("alpha", "beta"):
            if not 0 < require_finite(name, getattr(self, name)) < 0.5:
                raise InvalidValueError(f"the SPRT's {name} must be between 0 and 0.5")

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which H0 and H1 are accepted."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, pairs: Sequence[int]) -> float:
        """The log-likelihood ratio of H1 to H0."""
        return _surprise(pairs, to_share(self.elo0)) - _surprise(pairs, to_share(self.elo1))

    def verdict(self, pairs: Sequence[int]) -> Literal["H0", "H1"] | None:
        """The hypothesis accepted, or None while it takes more games."""
        llr, (low, high) = self.llr(pairs), self.bounds
        return "H0" if llr <= low else "H1" if llr >= high else None

    def to_json(self, pairs: Sequence[int]) -> Entry:
        test = {"llr": self.llr(pairs), "bounds": self.bounds, "verdict": self.verdict(pairs)}
        return vars(self) | test

    def describe(self, pairs: Sequence[int]) -> str:
        state = f"{verdict} accepted" if (verdict := self.verdict(pairs)) else "undecided"
        figures = "LLR {:.2f} [{:.2f}, {:.2f}]".format(self.llr(pairs), *self.bounds)
        return f"SPRT of {self.elo0:g} against {self.elo1:g} Elo: {state}, {figures}"


def _surprise(pairs: Sequence[int], share: float) -> float:
    """How much log-likelihood is lost by holding the expected share of the points to `share`.

    The likeliest distribution with that mean divides each frequency by `1 + tilt * gap`, where
    `tilt` is the Lagrange multiplier: the one that makes the returned sum greatest.
    """
    gaps = [(n, each - share) for n, each in zip(pairs, _SHARES, strict=True) if n]

    def rising(tilt: float) -> bool:
        return sum(n * gap / (1 + tilt * gap) for n, gap in gaps) > 0

    tilt = _edge(rising, -1 / (1 - share), 1 / share)
    return sum(n * math.log1p(tilt * gap) for n, gap in gaps)


def _edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where `holds` turns false between the two points. Neither of them is tried."""
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return (inside + outside) / 2
