"""Plays one game between two players, and keeps a run's games.

A game's entry has its `opening`; the `moves` after that, with the `times`, `scores`, `depths` and
`nodes` that their players gave; the `winner`, or 0; and any `fault` of the loser, with its
`reason`. After Swap2, `swap2` has the colour of the `opener`, and the other's `choice`.
"""

from __future__ import annotations

import contextlib
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from time import perf_counter

from pyengine._util.checks import require_int
from pyengine._util.files import naming
from pyengine.board import Board, Color, Termination, iter_moves, move_text
from pyengine.engine import Limit, Player, Result, Score, require_limit
from pyengine.errors import IllegalMoveError
from pyengine.game import Game, Swap2
from pyengine.gomocup import BrainError, Fault, GomocupPlayer
from pyengine.lab.identity import identity, limit_settings, player_settings
from pyengine.lab.openings import Book, Recipe, board_to_json, seed_for, some_opening
from pyengine.lab.run import Entry, Run
from pyengine.players import Entrant

GAMES = "games.sgf"
_CLOCK_GRACE = 0.05  # seconds by which a player may overrun its clock


@dataclass
class _Side:
    """A player, and the limit of its next move."""

    player: Player
    limit: Limit

    def charge(self, spent: float) -> None:
        """Take a turn's seconds off the clock. Only a brain is held to its time for one move."""
        player, clock, allowed = self.player, self.limit.clock, self.limit.time
        if clock is not None:
            if spent > clock + _CLOCK_GRACE:
                raise BrainError(Fault.TIME, f"took {spent:.3f} s with {clock:.3f} s left")
            self.limit = replace(self.limit, clock=max(0, clock - spent) + self.limit.increment)
        if isinstance(player, GomocupPlayer) and allowed and spent > allowed + player.overrun:
            terms = f"a move of {allowed:g} s, with {player.overrun:g} s of grace"
            raise BrainError(Fault.TIME, f"took {spent:.3f} s for {terms}")


def play_game(
    number: int,
    source: Board | Recipe,
    entrants: Sequence[Entrant],
    limit: Limit,
    seed: int,
    swap2: bool = False,
) -> Entry:
    """The entry of a run's game. They count from 1, and the first entrant starts the odd ones."""
    opening = some_opening(source)
    with contextlib.ExitStack() as stack:
        sides = [
            _Side(stack.enter_context(each.seated(seat, seed_for(seed, seat))), each.limit or limit)
            for seat, each in enumerate(entrants)
        ]
        if not number % 2:
            sides.reverse()
        entry = _play_swap2(opening, sides, seed) if swap2 else _play_on(opening, sides)
        return {"game": number, **entry}


def _play_on(opening: Board, sides: Sequence[_Side]) -> Entry:
    """Black's side comes first."""
    board, turns = opening.copy(), list[Result]()
    while (outcome := board.outcome()) is None:
        mover, began = board.turn, perf_counter()
        side = sides[mover is Color.WHITE]
        try:
            result = side.player.play(board.copy(), side.limit)
            if not isinstance(side.player, GomocupPlayer):  # whose time leaves out its start-up
                result = replace(result, time=perf_counter() - began)
            board.push(result.move)
            side.charge(result.time)
        except (BrainError, IllegalMoveError) as error:
            return _entry(opening, turns, mover.opponent, error)
        turns.append(result)
    return _entry(opening, turns, outcome.winner, None)


def _play_swap2(empty: Board, sides: Sequence[_Side], seed: int) -> Entry:
    """A game whose first three stones the first side sets. The opening is on the clock."""
    opening = Swap2(empty, sides[0].player, sides[1].player, seed=seed)
    while (colors := opening.colors) is None:
        seat, board, began = opening.seat, opening.board, perf_counter()
        try:
            choice = opening.ask(sides[seat].limit)
            opening.apply(choice)
            sides[seat].charge(choice.time or perf_counter() - began)
        except (BrainError, IllegalMoveError) as error:
            lost = _entry(board, [], Color.BLACK if seat else Color.WHITE, error)
            return lost | {"swap2": {"opener": Color.BLACK, "choice": ""}}
    entry = _play_on(opening.board, sides[:: colors[0]])
    return entry | {"swap2": {"opener": colors[0], "choice": opening.answer}}


def _entry(
    opening: Board, turns: list[Result], winner: Color | None, error: Exception | None
) -> Entry:
    return {
        "opening": board_to_json(opening),
        "moves": move_text(turn.move for turn in turns),
        "times": [round(turn.time, 6) for turn in turns],
        "scores": [turn.score.value for turn in turns],
        "depths": [turn.depth for turn in turns],
        "nodes": [turn.nodes for turn in turns],
        "winner": int(winner or 0),
        "fault": error and getattr(error, "fault", Fault.ILLEGAL_MOVE),
        "reason": str(error or ""),
    }


def first_points(entry: Entry) -> float:
    """What the first entrant scored in that game."""
    return float(Color(entry["winner"]) is first_color(entry)) if entry["winner"] else 0.5


def first_color(entry: Entry) -> Color:
    """The colour that the first entrant had in that game."""
    starter = Color(entry["swap2"]["opener"]) if "swap2" in entry else Color.BLACK
    return starter if entry["game"] % 2 else starter.opponent


def _as_game(entry: Entry, opening: Board, black: str, white: str) -> Game:
    """Each move after the opening has its time, and its score and depth as a comment."""
    game = Game(opening, black_name=black, white_name=white, event=f"Game {entry['game']}")
    if "swap2" in entry and (choice := entry["swap2"]["choice"]):
        opener, other = (black, white)[:: entry["swap2"]["opener"]]
        game.root.comment = f"Swap2: {opener} opened, and {other} {choice}."
    columns = (entry[name] for name in ("times", "scores", "depths", "nodes"))
    for move, time, score, depth, _ in zip(iter_moves(entry["moves"]), *columns, strict=True):
        game.push(move, time=time, comment=f"{Score(score)}, depth {depth}" if depth else "")
    if entry["fault"]:
        ending = Termination.TIME if Fault(entry["fault"]) is Fault.TIME else Termination.FORFEIT
        game.finish(Color(entry["winner"]), ending, f"{entry['fault']}: {entry['reason']}")
    return game


@dataclass(kw_only=True)
class Contest(Run):
    """A run whose jobs play games."""

    limit: Limit
    book: Book = field(default_factory=Book)
    seed: int = 0

    def __post_init__(self) -> None:
        require_limit(self.limit)
        require_int("seed", self.seed)
        self.threads = max(each.threads for each in self.entrants().values())

    @abstractmethod
    def entrants(self) -> dict[str, Entrant]:
        """The user's players, by their keys in the settings."""

    def settings(self) -> Entry:
        players = {key: player_settings(each) for key, each in self.entrants().items()}
        limit, openings = limit_settings(self.limit), self.book.settings()
        return {**players, "limit": limit, "openings": openings, "seed": self.seed}

    def players(self) -> dict[str, str]:
        parts = super().players()
        for name, each in zip(self.names(), self.entrants().values(), strict=True):
            found = identity(each, self.book.sample, self.limit)
            parts |= {f"{part} of {name}": digest for part, digest in found.items()}
        return parts

    def names(self) -> list[str]:
        """Of the entrants, with no two alike."""
        first, *others = (each.name for each in self.entrants().values())
        return [first, *(f"{name} (second)" if name == first else name for name in others)]


class GameRun(Contest):
    """A run whose entries are games. It writes them anew as SGF each time it is started."""

    OUTPUTS = (GAMES,)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._unwritten: list[str] = []
        self._sgf_mode = "wb"

    @abstractmethod
    def count_game(self, entry: Entry, opening: Board) -> None: ...

    def opponent(self, entry: Entry) -> str:
        """The name of whoever played the first entrant in that game."""
        return self.names()[1]

    def count(self, entry: Entry) -> None:
        if require_int("game", entry["game"], 1) not in self.done:
            self.done.add(entry["game"])
            opening = Board.setup(**entry["opening"])
            names = self.names()[0], self.opponent(entry)
            self._unwritten.append(_as_game(entry, opening, *names[:: first_color(entry)]).to_sgf())
            self.count_game(entry, opening)

    def save(self, finished: bool) -> None:
        with naming(self.folder / GAMES), (self.folder / GAMES).open(self._sgf_mode) as sgf:
            sgf.write("".join(self._unwritten).encode())
        self._unwritten, self._sgf_mode = [], "ab"
        super().save(finished)
