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

from pyengine._util.atomic import naming, write_atomic
from pyengine._util.checks import require_int
from pyengine.board import Board, Color, Termination, iter_moves, move_text
from pyengine.engine import Limit, Player, Result, Score, require_limit
from pyengine.errors import IllegalMoveError
from pyengine.game import Game, Swap2
from pyengine.gomocup.player import BrainError, Fault, GomocupPlayer
from pyengine.lab.identity import limit_settings
from pyengine.lab.openings import Book, Recipe, board_to_json, seed_for, some_opening
from pyengine.lab.run import Entry, Run, log
from pyengine.players import Entrant

GAMES = "games.sgf"
CLOCK_GRACE = 0.05
"""Seconds by which a player may overrun its clock."""

_Turns = list[tuple[Result, float]]
"""What the player answered at each move, and the seconds that it took."""


@dataclass
class _Side:
    """A player, and the limit of its next move."""

    player: Player
    limit: Limit

    def charge(self, spent: float) -> None:
        """Take a turn's seconds off the clock. Only a brain is held to its time for one move."""
        player, clock, allowed = self.player, self.limit.clock, self.limit.time
        if clock is not None:
            if spent > clock + CLOCK_GRACE:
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
    board = opening.copy()
    turns: _Turns = []
    while (outcome := board.outcome()) is None:
        mover, began = board.turn, perf_counter()
        side = sides[mover is Color.WHITE]
        try:
            result = side.player.play(board.copy(), side.limit)
            # A brain's own figure leaves out its start-up, and the pause that we owe it.
            times_itself = getattr(side.player, "times_itself", False)
            spent = result.time if times_itself else perf_counter() - began
            board.push(result.move)
            side.charge(spent)
        except (BrainError, IllegalMoveError) as error:
            return _entry(opening, mover.opponent, turns, error)
        turns.append((result, spent))
    return _entry(opening, outcome.winner, turns, None)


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
            lost = _entry(board, list(Color)[1 - seat], [], error)
            return lost | {"swap2": {"opener": Color.BLACK, "choice": ""}}
    entry = _play_on(opening.board, sides[:: colors[0]])
    return entry | {"swap2": {"opener": colors[0], "choice": opening.answer}}


def _entry(opening: Board, winner: Color | None, turns: _Turns, error: Exception | None) -> Entry:
    return {
        "opening": board_to_json(opening),
        "moves": move_text(result.move for result, _ in turns),
        "times": [round(spent, 6) for _, spent in turns],
        "scores": [result.score.value for result, _ in turns],
        "depths": [result.depth for result, _ in turns],
        "nodes": [result.nodes for result, _ in turns],
        "winner": int(winner or 0),
        "fault": None if error is None else getattr(error, "fault", Fault.ILLEGAL_MOVE),
        "reason": "" if error is None else str(error),
    }


def first_points(entry: Entry) -> float:
    """What the first entrant scored in that game."""
    return (Color(entry["winner"]) * first_color(entry) + 1) / 2 if entry["winner"] else 0.5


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

    def settings(self) -> Entry:
        limit, openings = limit_settings(self.limit), self.book.settings()
        return {"limit": limit, "openings": openings, "seed": self.seed}

    def resume(self) -> None:
        super().resume()
        if self.book.assumption:
            log.warning(self.book.assumption)


class GameRun(Contest):
    """A run whose entries are games, which it also keeps as SGF."""

    OUTPUTS = (GAMES,)

    @abstractmethod
    def names(self, entry: Entry) -> list[str]:
        """Of that game's first and second entrant."""

    @abstractmethod
    def count_game(self, entry: Entry, opening: Board) -> None: ...

    def count(self, entry: Entry) -> None:
        if require_int("game", entry["game"], 1) in self.done:
            return
        self.done.add(entry["game"])
        opening = Board.setup(**entry["opening"])
        text = _as_game(entry, opening, *self.names(entry)[:: first_color(entry)]).to_sgf()
        self._unwritten.append(text.rstrip("\n").encode() + b"\n")
        self.count_game(entry, opening)

    def resume(self) -> None:
        """Writes the SGF anew, since a kill may have cut it short."""
        self._unwritten: list[bytes] = []
        super().resume()
        if self._unwritten:
            write_atomic(self.folder / GAMES, b"".join(self._unwritten))
            self._unwritten.clear()

    def add(self, entry: Entry) -> None:
        super().add(entry)
        with naming(self.folder / GAMES), (self.folder / GAMES).open("ab") as sgf:
            sgf.write(self._unwritten.pop())
