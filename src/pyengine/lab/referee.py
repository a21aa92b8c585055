"""Plays one game between two players, and keeps its record."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any, NamedTuple

from pyengine.board import Board, Color, Move, Termination, iter_moves, move_text
from pyengine.engine import Limit, Player, Score
from pyengine.errors import IllegalMoveError
from pyengine.game import Clock, Game, Swap2
from pyengine.gomocup.player import BrainError, Fault, GomocupPlayer

CLOCK_GRACE = 0.05
"""Seconds by which a player may overrun its clock."""
_LEAST_CLOCK = 0.001
SWAP2_CHOICES = ("took Black", "took White", "added two")
"""By the number of stones in the answer to the first three."""


class Side(NamedTuple):
    player: Player
    limit: Limit


class Turn(NamedTuple):
    """One move, and what its player said of it."""

    move: Move
    time: float
    score: int
    depth: int
    nodes: int


class Swap2Summary(NamedTuple):
    """How a game's Swap2 opening went."""

    opener: Color
    """The colour of the player who set the first three stones. Black, if a fault came first."""
    choice: str
    """The answer to those stones: one of `SWAP2_CHOICES`, or empty after a fault."""


@dataclass(frozen=True)
class Record:
    """A finished game. After a `fault`, the side that did not win made it."""

    opening: Board
    turns: list[Turn]
    winner: Color | None
    fault: Fault | None = None
    reason: str = ""
    swap2: Swap2Summary | None = None

    def turns_of(self, color: Color) -> list[Turn]:
        return self.turns[color is not self.opening.turn :: 2]

    def points(self, color: Color) -> float:
        return 0.5 if self.winner is None else float(self.winner is color)

    def to_game(self, black: str, white: str, event: str = "") -> Game:
        """Each move after the opening has its time, and its score and depth as a comment."""
        game = Game(self.opening, black_name=black, white_name=white, event=event)
        if self.swap2 is not None and self.swap2.choice:
            opener, other = (black, white)[:: self.swap2.opener]
            game.root.comment = f"Swap2: {opener} opened, and {other} {self.swap2.choice}."
        for turn in self.turns:
            comment = f"{Score(turn.score)}, depth {turn.depth}" if turn.depth else ""
            game.push(turn.move, time=turn.time, comment=comment)
        if self.fault is not None:
            ending = Termination.TIME if self.fault is Fault.TIME else Termination.FORFEIT
            game.finish(self.winner, ending, f"{self.fault}: {self.reason}")
        return game

    def to_json(self) -> dict[str, Any]:
        return {
            "opening": board_to_json(self.opening),
            "moves": move_text(turn.move for turn in self.turns),
            "times": [turn.time for turn in self.turns],
            "scores": [turn.score for turn in self.turns],
            "depths": [turn.depth for turn in self.turns],
            "nodes": [turn.nodes for turn in self.turns],
            "winner": int(self.winner or 0),
            "fault": self.fault,
            "reason": self.reason,
            **({} if self.swap2 is None else {"swap2": self.swap2._asdict()}),
        }

    @staticmethod
    def from_json(entry: dict[str, Any]) -> Record:
        counts = (map(int, entry[name]) for name in ("scores", "depths", "nodes"))
        rows = zip(iter_moves(entry["moves"]), map(float, entry["times"]), *counts, strict=True)
        swap2 = entry.get("swap2")
        return Record(
            Board.setup(**entry["opening"]),
            [Turn(*row) for row in rows],
            Color(entry["winner"]) if entry["winner"] else None,
            Fault(entry["fault"]) if entry["fault"] else None,
            str(entry["reason"]),
            None if swap2 is None else Swap2Summary(Color(swap2["opener"]), str(swap2["choice"])),
        )


def board_to_json(board: Board) -> dict[str, Any]:
    """Keywords for `Board.setup`, but for those that go without saying."""
    state = board.__getstate__()
    del state["version"]
    if not state["black"] and not state["white"] and state["turn"] == Color.BLACK:
        del state["black"], state["white"], state["turn"]
    return state


def seed_for(*parts: object) -> int:
    """A seed that depends on each part, and is the same in every process."""
    return random.Random(" ".join(map(str, parts))).getrandbits(63)


class _Refereed(Game):
    """A game in which each side has a limit and a clock of its own."""

    def __init__(self, opening: Board, sides: Sequence[Side]) -> None:
        super().__init__(opening, sides[0].player, sides[1].player)
        self._limits = {color: side.limit for color, side in zip(Color, sides, strict=True)}
        self._clocks = {
            color: Clock(limit.clock, limit.increment, CLOCK_GRACE)
            for color, limit in self._limits.items()
            if limit.clock is not None
        }

    def _limit_of(self, color: Color) -> Limit:
        return self._limits[color]

    def _clock_of(self, color: Color) -> Clock | None:
        return self._clocks.get(color)


def play_game(opening: Board, sides: Sequence[Side]) -> Record:
    """Play on from the opening, with Black's side first. A player's fault ends the game."""
    game = _Refereed(opening, sides)
    turns: list[Turn] = []
    while (outcome := game.outcome()) is None:
        other, left = game.turn.opponent, game.time_left(game.turn)
        side = sides[game.turn is Color.WHITE]
        try:
            result, spent = game._timed_step()
        except BrainError as error:
            return Record(opening, turns, other, error.fault, str(error))
        except IllegalMoveError as error:
            return Record(opening, turns, other, Fault.ILLEGAL_MOVE, str(error))
        if late := _lateness(side, left, spent):
            return Record(opening, turns, other, Fault.TIME, late)
        score = result.score.value
        turns.append(Turn(result.move, round(spent, 6), score, result.depth, result.nodes))
    return Record(opening, turns, outcome.winner)


def play_swap2_game(empty: Board, sides: Sequence[Side], seed: int) -> Record:
    """A game whose first three stones the first side sets. The opening is on the clock."""
    sides = list(sides)
    opening = Swap2(empty, sides[0].player, sides[1].player, seed=seed)
    answer = ""
    while (colors := opening.colors) is None:
        seat, board, began = opening.seat, opening.board, perf_counter()
        side = sides[seat]
        lost = Record(board, [], list(Color)[1 - seat], swap2=Swap2Summary(Color.BLACK, ""))
        try:
            choice = opening.ask(side.limit)
            opening.apply(choice)
        except BrainError as error:
            return replace(lost, fault=error.fault, reason=str(error))
        except IllegalMoveError as error:
            return replace(lost, fault=Fault.ILLEGAL_MOVE, reason=str(error))
        spent = choice.time or perf_counter() - began
        if late := _lateness(side, side.limit.clock, spent):
            return replace(lost, fault=Fault.TIME, reason=late)
        if side.limit.clock is not None:
            left = max(_LEAST_CLOCK, side.limit.clock - spent) + side.limit.increment
            sides[seat] = side._replace(limit=replace(side.limit, clock=left))
        answer = SWAP2_CHOICES[len(choice.moves)] if seat else answer
    record = play_game(opening.board, sides[:: colors[0]])
    return replace(record, swap2=Swap2Summary(colors[0], answer))


def _lateness(side: Side, clock: float | None, spent: float) -> str:
    """Why a move came too late, if it did. Only a brain is held to its time for one move."""
    if clock is not None and spent > clock + CLOCK_GRACE:
        return f"took {spent:.3f} s with {clock:.3f} s left"
    player, allowed = side.player, side.limit.time
    if isinstance(player, GomocupPlayer) and allowed and spent > allowed + player.overrun:
        return f"took {spent:.3f} s for a move of {allowed:g} s, with {player.overrun:g} s of grace"
    return ""
