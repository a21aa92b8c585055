"""A match between two entrants, with paired openings, and its score table."""

from __future__ import annotations

import functools
import itertools
import math
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pyengine._util.checks import require_int, require_type
from pyengine.board import Board, Color
from pyengine.engine import Limit, require_limit
from pyengine.errors import InvalidValueError
from pyengine.game import SWAP2_ANSWERS
from pyengine.lab.identity import identity, limit_settings, player_settings
from pyengine.lab.openings import Book, Recipe, seed_for
from pyengine.lab.referee import GameRun, first_color, play_entrants, points_of
from pyengine.lab.run import Entry, Folder, Job
from pyengine.lab.statistics import Elo, Sprt, estimate_elo
from pyengine.players import Entrant

_MOST_VOID_IN_A_ROW = 10


@dataclass
class Match(GameRun):
    """Each opening is played twice, with `first` as Black and then as White. With `swap2` the
    players make the openings: `first` sets the first three stones, and then `second` does.

    The match ends after `games` games, or sooner if `sprt` decides. Both may change when a match
    is resumed; nothing else may.
    """

    KIND = "match"

    first: Entrant
    second: Entrant
    limit: Limit = field(default_factory=lambda: Limit(time=0.1))
    games: int = 100
    book: Book = field(default_factory=Book)
    sprt: Sprt | None = None
    seed: int = 0
    swap2: bool = False

    def __post_init__(self) -> None:
        require_type("first", self.first, Entrant)
        require_type("second", self.second, Entrant)
        require_limit(self.limit)
        require_int("seed", self.seed)
        if require_int("games", self.games, 2, 10**9) % 2:
            raise InvalidValueError(f"games come in pairs, so {self.games} is one too few or many")
        if self.swap2 and not isinstance(self.book.opening(0, self.seed), Recipe):
            raise InvalidValueError("in Swap2 the players make the openings: give no others")
        first, second = self.first.name, self.second.name
        self._entrants = {first: self.first, second + " (second)" * (first == second): self.second}
        totals = [
            PlayerTotals(name, each.kind == "gomocup") for name, each in self._entrants.items()
        ]
        self.table = ScoreTable(totals, self.sprt)
        # The other game of each pair that has one game played, with the opening that it had.
        self._rematches: deque[tuple[int, Board]] = deque()
        self._void_in_a_row = 0

    def run(
        self, folder: Folder = None, workers: int | None = None, scheduler: str | None = None
    ) -> ScoreTable:
        """Play the games that `folder` lacks. After Ctrl-C, `table` has those that were saved."""
        threads = max(self.first.threads, self.second.threads)
        self.execute(folder, workers, scheduler, total=self.games, threads=threads)
        return self.table

    def settings(self) -> Entry:
        return {
            "first": player_settings(self.first),
            "second": player_settings(self.second),
            "limit": limit_settings(self.limit),
            "openings": self.book.settings(),
            "seed": self.seed,
            **({"swap2": True} if self.swap2 else {}),
        }

    def players(self) -> dict[str, str]:
        named, board = self._entrants.items(), self.book.sample
        first, second = (identity(each, name, board, self.limit) for name, each in named)
        return first | second

    def jobs(self) -> Iterator[Job]:
        """A pair's second game waits for the first if it can, so as not to generate its opening
        over again."""
        entrants, issued = (self.first, self.second), set(self.done)
        for fresh in itertools.chain(range(1, self.games, 2), range(2, self.games + 1, 2)):
            for number, opening in self._rematches_before(fresh):
                if number <= self.games and number not in issued:
                    issued.add(number)
                    terms = entrants, self.limit, seed_for(self.seed, number - 1), self.swap2
                    yield functools.partial(play_entrants, number, opening, *terms)

    def _rematches_before(self, number: int) -> Iterator[tuple[int, Board | Recipe]]:
        while self._rematches:
            yield self._rematches.popleft()
        pair = (number - 1) // 2
        yield number, self.book.sample if self.swap2 else self.book.opening(pair, self.seed)

    def names(self, entry: Entry) -> list[str]:
        return list(self._entrants)

    def count_game(self, entry: Entry, opening: Board) -> None:
        self.table.add(entry, opening)
        if (rematch := _other_of_pair(entry["game"])) not in self.done:
            self._rematches.append((rematch, opening.root() if self.swap2 else opening))

    def resume(self) -> None:
        super().resume()
        self.table.resumed = self.resumed

    def add(self, entry: Entry) -> None:
        void = self.table.void
        super().add(entry)
        self._void_in_a_row = self._void_in_a_row + 1 if self.table.void > void else 0
        self.table.abandoned = self._void_in_a_row == _MOST_VOID_IN_A_ROW

    def is_cut_short(self) -> bool:
        return self.table.abandoned or self.table.verdict is not None

    def finish(self) -> bool:
        return not self.table.abandoned

    def note(self) -> str:
        return self.table.brief()

    def summary(self) -> Entry:
        return self.table.to_json() | {"folder": str(self.folder)}


def _other_of_pair(game: int) -> int:
    return game + 1 if game % 2 else game - 1


@dataclass
class PlayerTotals:
    """One player's moves and faults, over every game."""

    name: str
    external: bool
    moves: int = 0
    time: float = 0.0
    longest_time: float = 0.0
    nodes: int = 0
    depth: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)
    choices: Counter[str] = field(default_factory=Counter)
    """Its answers to the first three stones of Swap2."""

    def add(self, entry: Entry, color: Color, opening: Board) -> None:
        own = slice(color is not opening.turn, None, 2)
        times = entry["times"][own]
        self.moves += len(times)
        self.time += sum(times)
        self.longest_time = max([self.longest_time, *times])
        self.nodes += sum(entry["nodes"][own])
        self.depth += sum(entry["depths"][own])
        if (swap2 := entry.get("swap2")) and swap2["choice"] and swap2["opener"] != color:
            self.choices[swap2["choice"]] += 1
        if entry["fault"] and entry["winner"] != color:
            self.faults[entry["fault"]] += 1
            self.examples.setdefault(entry["fault"], entry["reason"])

    def to_json(self) -> Entry:
        moves = max(1, self.moves)
        return {
            "name": self.name,
            "moves": self.moves,
            "mean_time": self.time / moves,
            "longest_time": self.longest_time,
            "mean_nodes": self.nodes / moves,
            "mean_depth": self.depth / moves,
            "faults": {str(fault): count for fault, count in self.faults.items()},
            **({"swap2": self._all_choices()} if self.choices else {}),
        }

    def __str__(self) -> str:
        moves = max(1, self.moves)
        text = f"{self.name}: {1000 * self.time / moves:.1f} ms a move"
        text += f" (longest {1000 * self.longest_time:.1f})"
        text += f", {self.nodes / moves:,.0f} nodes" * bool(self.nodes)
        text += f", depth {self.depth / moves:.1f}" * bool(self.depth)
        choices = ", ".join(f"{choice} in {n}" for choice, n in self._all_choices().items())
        return text + f"; {choices}" * bool(self.choices)

    def _all_choices(self) -> dict[str, int]:
        return {choice: self.choices[choice] for choice in SWAP2_ANSWERS}


class ScoreTable:
    """The figures of a match, from the first player's side.

    A game that a brain lost by a fault is `void`: it is nobody's win, and its pair is not rated.
    A fault of any other player is listed too, and counts as its loss.
    """

    def __init__(self, players: Sequence[PlayerTotals], sprt: Sprt | None) -> None:
        self.players = players
        self.sprt = sprt
        self.wins = self.draws = self.losses = self.void = 0
        self.pairs = [0] * 5
        """How many pairs gave 0, 1/2, 1, 3/2 and 2 points."""
        self.black_wins = 0
        self.repeats = 0
        """Games that were, move for move, an earlier one with the same colours."""
        self.resumed = 0
        """Games from earlier runs."""
        self.abandoned = False
        """The match was given up, because game after game was void."""
        self._plies = 0
        self._points: dict[int, float | None] = {}
        self._seen: set[int] = set()

    def add(self, entry: Entry, opening: Board) -> None:
        number, color = entry["game"], first_color(entry)
        self.players[0].add(entry, color, opening)
        self.players[1].add(entry, color.opponent, opening)
        if entry["fault"] and self.players[entry["winner"] == color].external:
            self._points[number] = None
            self.void += 1
            return
        points = self._points[number] = points_of(entry, color)
        self.wins += points == 1
        self.draws += points == 0.5
        self.losses += points == 0
        self.black_wins += entry["winner"] == Color.BLACK
        self._plies += len(opening.moves) + len(entry["times"])
        game = hash((number % 2, repr(opening), entry["moves"]))
        self.repeats += game in self._seen
        self._seen.add(game)
        if (other := self._points.get(_other_of_pair(number))) is not None:
            self.pairs[round(2 * (points + other))] += 1

    @property
    def games(self) -> int:
        """All that were played, void or not."""
        return len(self._points)

    @property
    def score(self) -> float | None:
        """The first player's share of the points."""
        counted = self.games - self.void
        return (self.wins + self.draws / 2) / counted if counted else None

    @property
    def mean_plies(self) -> float:
        """The length of a game, with its opening."""
        return self._plies / max(1, self.games - self.void)

    @property
    def elo(self) -> Elo | None:
        return estimate_elo(self.pairs)

    @property
    def verdict(self) -> str | None:
        """The hypothesis that the SPRT has accepted, if any."""
        return None if self.sprt is None else self.sprt.verdict(self.pairs)

    def brief(self) -> str:
        text = f"+{self.wins} ={self.draws} -{self.losses}"
        if (elo := self.elo) is not None:
            text += f"  Elo {elo}"
        if self.sprt is not None:
            text += f"  LLR {self.sprt.llr(self.pairs):.2f}"
        return text + f"  {self.void} void" * bool(self.void)

    def to_json(self) -> Entry:
        """An Elo figure that is infinite or unknown is None."""
        elo = [x if math.isfinite(x) else None for x in self.elo or [math.nan] * 3]
        sprt = None
        if self.sprt is not None:
            test = {"llr": self.sprt.llr(self.pairs), "bounds": self.sprt.bounds}
            sprt = {**vars(self.sprt), **test, "verdict": self.verdict}
        counts = ("games", "wins", "draws", "losses", "void", "score", "pairs")
        details = ("mean_plies", "black_wins", "repeats", "resumed")
        return {
            **{name: getattr(self, name) for name in counts},
            **dict(zip(("elo", "elo_low", "elo_high"), elo, strict=True)),
            "sprt": sprt,
            **{name: getattr(self, name) for name in details},
            "players": [player.to_json() for player in self.players],
        }

    def __str__(self) -> str:
        first, second = self.players
        earlier = f" ({self.resumed} from an earlier run)" * bool(self.resumed)
        share = "" if self.score is None else f": {self.score:.1%}"
        lines = [
            f"{first.name} against {second.name}, {self.games} games{earlier}",
            f"Wins {self.wins}, draws {self.draws}, losses {self.losses}{share}",
        ]
        if (elo := self.elo) is not None:
            lines.append(f"Elo {elo} (95%, over {sum(self.pairs)} pairs: {self.pairs})")
        if self.sprt is not None:
            low, high = self.sprt.bounds
            verdict = f"{self.verdict} accepted" if self.verdict else "undecided"
            lines.append(
                f"SPRT of {self.sprt.elo0:g} against {self.sprt.elo1:g} Elo: {verdict},"
                f" LLR {self.sprt.llr(self.pairs):.2f} [{low:.2f}, {high:.2f}]"
            )
        lines.append(f"Mean length {self.mean_plies:.1f} plies; Black won {self.black_wins}")
        return "\n".join([*lines, *map(str, self.players), *self._warnings()])

    def _warnings(self) -> list[str]:
        lines = [
            f"Fault of {player.name}: {fault} in {count} of the games, "
            + ("left out of the score" if player.external else "counted as losses")
            + f" ({player.examples[fault]})"
            for player in self.players
            for fault, count in player.faults.items()
        ]
        if self.repeats:
            lines.append(
                f"{self.repeats} of the games repeat an earlier one, so the interval is too narrow:"
                " give more openings"
            )
        if self.abandoned:
            lines.append("Given up: game after game ended in a fault")
        return lines
