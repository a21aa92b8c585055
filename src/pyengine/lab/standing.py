"""The figures of a match, from the first player's side."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyengine.board import Color
from pyengine.gomocup.player import Fault
from pyengine.lab.referee import SWAP2_CHOICES, Record
from pyengine.lab.statistics import Elo, Sprt, estimate_elo


def colors_of(number: int, record: Record) -> tuple[Color, Color]:
    """The first and the second player's colours. Games 0 and 1 are a pair, then 2 and 3."""
    opener = Color.BLACK if record.swap2 is None else record.swap2.opener
    return (opener.opponent, opener) if number % 2 else (opener, opener.opponent)


@dataclass
class Effort:
    """One player's moves and faults, over every game."""

    name: str
    external: bool
    moves: int = 0
    time: float = 0.0
    longest_time: float = 0.0
    nodes: int = 0
    depth: int = 0
    faults: Counter[Fault] = field(default_factory=Counter)
    examples: dict[Fault, str] = field(default_factory=dict)
    choices: Counter[str] = field(default_factory=Counter)
    """Its answers to the first three stones of Swap2."""

    def add(self, record: Record, color: Color) -> None:
        for turn in record.turns_of(color):
            self.moves += 1
            self.time += turn.time
            self.longest_time = max(self.longest_time, turn.time)
            self.nodes += turn.nodes
            self.depth += turn.depth
        if record.swap2 is not None and record.swap2.choice and record.swap2.opener is not color:
            self.choices[record.swap2.choice] += 1
        if record.fault is not None and record.winner is not color:
            self.faults[record.fault] += 1
            self.examples.setdefault(record.fault, record.reason)

    def to_json(self) -> dict[str, Any]:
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
        return {choice: self.choices[choice] for choice in SWAP2_CHOICES}


class Standing:
    """A game that a brain lost by a fault is `void`: it is nobody's win, and its pair is not
    rated. A fault of a built-in player is listed too, and counts as its loss."""

    def __init__(self, players: tuple[Effort, Effort], sprt: Sprt | None, folder: Path) -> None:
        self.players = players
        self.sprt = sprt
        self.folder = folder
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

    def __contains__(self, number: int) -> bool:
        return number in self._points

    def add(self, number: int, record: Record) -> None:
        colors = colors_of(number, record)
        for player, color in zip(self.players, colors, strict=True):
            player.add(record, color)
        loser = self.players[record.winner is colors[0]]
        if record.fault is not None and loser.external:
            self._points[number] = None
            self.void += 1
            return
        points = self._points[number] = record.points(colors[0])
        self.wins += points == 1
        self.draws += points == 0.5
        self.losses += points == 0
        self.black_wins += record.winner is Color.BLACK
        self._plies += len(record.opening.moves) + len(record.turns)
        game = hash((number % 2, repr(record.opening), *(turn.move for turn in record.turns)))
        self.repeats += game in self._seen
        self._seen.add(game)
        if (other := self._points.get(number ^ 1)) is not None:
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

    def to_json(self) -> dict[str, Any]:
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
            "folder": str(self.folder),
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
