"""Plays one game between two players, and keeps its record."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyengine.board import Board, Color, Move, Termination, iter_moves, move_text
from pyengine.engine import Limit, Player, Score
from pyengine.errors import IllegalMoveError
from pyengine.game import Clock, Game
from pyengine.gomocup.player import BrainError, Fault

CLOCK_GRACE = 0.05
"""Seconds by which a player may overrun its clock."""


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


@dataclass(frozen=True)
class Record:
    """A finished game. After a `fault`, the side that did not win made it."""

    opening: Board
    turns: list[Turn]
    winner: Color | None
    fault: Fault | None = None
    reason: str = ""

    def turns_of(self, color: Color) -> list[Turn]:
        return self.turns[color is not self.opening.turn :: 2]

    def points(self, color: Color) -> float:
        return 0.5 if self.winner is None else float(self.winner is color)

    def to_game(self, black: str, white: str, event: str = "") -> Game:
        """Each move after the opening has its time, and its score and depth as a comment."""
        game = Game(self.opening, black_name=black, white_name=white, event=event)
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
        }

    @staticmethod
    def from_json(entry: dict[str, Any]) -> Record:
        counts = (map(int, entry[name]) for name in ("scores", "depths", "nodes"))
        rows = zip(iter_moves(entry["moves"]), map(float, entry["times"]), *counts, strict=True)
        return Record(
            Board.setup(**entry["opening"]),
            [Turn(*row) for row in rows],
            Color(entry["winner"]) if entry["winner"] else None,
            Fault(entry["fault"]) if entry["fault"] else None,
            str(entry["reason"]),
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
        super().__init__(opening, *(side.player for side in sides))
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
        try:
            result, spent = game._timed_step()
        except BrainError as error:
            return Record(opening, turns, other, error.fault, str(error))
        except IllegalMoveError as error:
            return Record(opening, turns, other, Fault.ILLEGAL_MOVE, str(error))
        if game.node.ending is not None:
            late = f"took {spent:.3f} s with {left:.3f} s left"
            return Record(opening, turns, other, Fault.TIME, late)
        score = result.score.value
        turns.append(Turn(result.move, round(spent, 6), score, result.depth, result.nodes))
    return Record(opening, turns, outcome.winner)
