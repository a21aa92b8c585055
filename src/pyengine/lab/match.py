"""A match between two entrants, with paired openings."""

from __future__ import annotations

import functools
import itertools
import math
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from pyengine._util.checks import require_int, require_type
from pyengine.board import Board, Color
from pyengine.errors import InvalidValueError
from pyengine.game import SWAP2_ANSWERS
from pyengine.lab.identity import identity, player_settings
from pyengine.lab.openings import Recipe, seed_for
from pyengine.lab.referee import GAMES, GameRun, first_color, first_points, play_game
from pyengine.lab.run import Entry, Job
from pyengine.lab.statistics import Sprt, estimate_elo, finite
from pyengine.players import Entrant

_MOST_VOID_IN_A_ROW = 10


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
        require_type("first", self.first, Entrant)
        require_type("second", self.second, Entrant)
        if require_int("games", self.games, 2, 10**9) % 2:
            raise InvalidValueError(f"games come in pairs, so {self.games} is one too few or many")
        if self.swap2 and not isinstance(self.book.opening(0, self.seed), Recipe):
            raise InvalidValueError("in Swap2 the players make the openings: give no others")
        self.total, self.threads = self.games, max(self.first.threads, self.second.threads)
        first, second = self.first.name, self.second.name
        self._totals = (
            _PlayerTotals(self.first, first),
            _PlayerTotals(self.second, second + " (second)" * (first == second)),
        )
        self.points: dict[int, float | None] = {}
        """The first player's in each game, as they ended. None is a void game."""
        self.pairs = [0] * 5
        """How many pairs gave 0, 1/2, 1, 3/2 and 2 points."""
        self._black_wins = self._plies = 0
        self._distinct: set[int] = set()  # a hash of each game's moves and colours
        # The other game of each pair that has one game played, with the opening that it had.
        self._rematches: deque[tuple[int, Board]] = deque()

    def settings(self) -> Entry:
        players = {"first": player_settings(self.first), "second": player_settings(self.second)}
        return players | super().settings() | ({"swap2": True} if self.swap2 else {})

    def players(self) -> dict[str, str]:
        parts = super().players()
        for each in self._totals:
            parts |= identity(each.entrant, each.name, self.book.sample, self.limit)
        return parts

    def jobs(self) -> Iterator[Job]:
        """A pair's second game waits for the first if it can, so as not to generate its opening
        over again."""
        entrants, issued = (self.first, self.second), set(self.done)
        for fresh in itertools.chain(range(1, self.games, 2), range(2, self.games + 1, 2)):
            for number, opening in self._rematches_before(fresh):
                if number <= self.games and number not in issued:
                    issued.add(number)
                    terms = entrants, self.limit, seed_for(self.seed, number - 1), self.swap2
                    yield functools.partial(play_game, number, opening, *terms)

    def _rematches_before(self, number: int) -> Iterator[tuple[int, Board | Recipe]]:
        while self._rematches:
            yield self._rematches.popleft()
        pair = (number - 1) // 2
        yield number, self.book.sample if self.swap2 else self.book.opening(pair, self.seed)

    def names(self, entry: Entry) -> list[str]:
        return [each.name for each in self._totals]

    def count_game(self, entry: Entry, opening: Board) -> None:
        number, color = entry["game"], first_color(entry)
        other = number + 1 if number % 2 else number - 1
        if other not in self.done:
            self._rematches.append((other, opening.root() if self.swap2 else opening))
        self._totals[0].add(entry, color, opening)
        self._totals[1].add(entry, color.opponent, opening)
        if entry["fault"] and self._totals[entry["winner"] == color].is_brain:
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
        latest = itertools.islice(reversed(self.points.values()), _MOST_VOID_IN_A_ROW)
        is_long_enough = len(self.points) - self.resumed >= _MOST_VOID_IN_A_ROW
        return is_long_enough and all(points is None for points in latest)

    def is_cut_short(self) -> bool:
        return self.is_abandoned or bool(self.sprt and self.sprt.verdict(self.pairs))

    def finish(self) -> bool:
        return not self.is_abandoned

    def summary(self) -> Entry:
        """An Elo figure that is infinite or unknown is None."""
        tally = Counter(self.points.values())
        counted = len(self.points) - tally[None]
        elo, low, high = map(finite, estimate_elo(self.pairs) or [math.nan] * 3)
        sprt = None
        if self.sprt is not None:
            test = {"llr": self.sprt.llr(self.pairs), "bounds": self.sprt.bounds}
            sprt = {**vars(self.sprt), **test, "verdict": self.sprt.verdict(self.pairs)}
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
            "sprt": sprt,
            "mean_plies": self._plies / max(1, counted),
            "black_wins": self._black_wins,
            "repeats": counted - len(self._distinct),
            "resumed": self.resumed,
            "players": [each.to_json() for each in self._totals],
            "folder": str(self.folder),
        }

    def note(self) -> str:
        figures = self.summary()
        text = "+{wins} ={draws} -{losses}".format_map(figures)
        if (elo := estimate_elo(self.pairs)) is not None:
            text += f"  Elo {elo}"
        if self.sprt is not None:
            text += f"  LLR {self.sprt.llr(self.pairs):.2f}"
        return text + f"  {figures['void']} void" * bool(figures["void"])

    def __str__(self) -> str:
        (first, second), figures = self._totals, self.summary()
        earlier = f" ({self.resumed} from an earlier run)" * bool(self.resumed)
        share = "" if figures["score"] is None else f": {figures['score']:.1%}"
        lines = [
            f"{first.name} against {second.name}, {len(self.points)} games{earlier}",
            "Wins {wins}, draws {draws}, losses {losses}".format_map(figures) + share,
        ]
        if (elo := estimate_elo(self.pairs)) is not None:
            lines.append(f"Elo {elo} (95%, over {sum(self.pairs)} pairs: {self.pairs})")
        if (test := figures["sprt"]) is not None:
            low, high = test["bounds"]
            verdict = f"{test['verdict']} accepted" if test["verdict"] else "undecided"
            lines.append(
                f"SPRT of {test['elo0']:g} against {test['elo1']:g} Elo: {verdict},"
                f" LLR {test['llr']:.2f} [{low:.2f}, {high:.2f}]"
            )
        lines.append(f"Mean length {figures['mean_plies']:.1f} plies; Black won {self._black_wins}")
        lines += [str(first), str(second), *first.fault_lines(), *second.fault_lines()]
        if figures["repeats"]:
            lines.append(
                f"{figures['repeats']} of the games repeat an earlier one, so the interval is too"
                " narrow: give more openings"
            )
        if self.is_abandoned:
            lines.append("Given up: game after game ended in a fault")
        return "\n".join([*lines, f"The games are in {self.folder / GAMES}"])


@dataclass
class _PlayerTotals:
    """One player's moves and faults, over every game."""

    entrant: Entrant
    name: str
    moves: int = 0
    time: float = 0.0
    longest_time: float = 0.0
    nodes: int = 0
    depth: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)
    choices: Counter[str] = field(default_factory=Counter)
    """Its answers to the first three stones of Swap2."""

    @property
    def is_brain(self) -> bool:
        return self.entrant.kind == "gomocup"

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

    def fault_lines(self) -> Iterator[str]:
        fate = "left out of the score" if self.is_brain else "counted as losses"
        for fault, count in self.faults.items():
            example = self.examples[fault]
            yield f"Fault of {self.name}: {fault} in {count} of the games, {fate} ({example})"
