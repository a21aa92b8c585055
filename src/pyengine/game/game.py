"""A game: two players, a clock, and the record of the moves."""

from __future__ import annotations

import dataclasses
import os
from time import perf_counter
from typing import Any

from pyengine._util.checks import instance, shown
from pyengine.board import (
    Board,
    Color,
    Move,
    Outcome,
    Termination,
    as_color,
    as_move,
)
from pyengine.engine import Engine, Limit, Player, Result
from pyengine.errors import (
    FormatError,
    InvalidValueError,
)
from pyengine.record import Clock, ClockLike, Record, as_clock

_DEFAULT_LIMIT = Limit(time=1)
_PICKLE_VERSION = 1


class Game(Record):
    """A game in play, or one read from a file.

    `black` and `white` are the players: anything with `play(board, limit)`, such as an `Engine`.
    `step` asks the player whose turn it is for its move. None leaves that side to your own code,
    called "the caller" below, which moves with `push`.

    `limit` bounds each of a player's searches; with no limit and no clock, a move takes a second.
    `clock` gives each side a time for the whole game: seconds, `(seconds, increment)` or a `Clock`.

    The moves form a tree, with a main line and variations. `undo` removes moves from it, and `redo`
    puts them back. `back`, `forward` and `goto` only change the current position; a different move
    pushed from an earlier position starts a variation.

    >>> game = Game(Board("h8", size=15), black_name="Black")
    >>> game.push("i9", comment="The usual reply.")
    >>> game.resign()
    >>> print(game.outcome())
    White wins (resignation)
    """

    __module__ = "pyengine"

    def __init__(
        self,
        board: Board | None = None,
        black: Player | None = None,
        white: Player | None = None,
        limit: Limit | None = None,
        clock: ClockLike | None = None,
        *,
        black_name: str | None = None,
        white_name: str | None = None,
        event: str = "",
        date: str = "",
    ) -> None:
        for side, player in (("black", black), ("white", white)):
            if player is not None and not callable(getattr(player, "play", None)):
                raise TypeError(f"{side} must be None or have a play method, not {shown(player)}")
        if limit is not None:
            instance("limit", limit, Limit)
            if limit.clock is not None:
                if clock is not None:
                    raise InvalidValueError("give the clock once: as clock=, or in the limit")
                clock = Clock(limit.clock, limit.increment)
        super().__init__(
            board,
            as_clock(clock),
            black_name=_name_of(black) if black_name is None else black_name,
            white_name=_name_of(white) if white_name is None else white_name,
            event=event,
            date=date,
        )
        self.black, self.white = black, white
        self.limit = limit
        self._arrive()

    @staticmethod
    def _of(record: Record) -> Game:
        """A game without players, which takes over the record."""
        game = object.__new__(Game)
        vars(game).update(vars(record), black=None, white=None, limit=None)
        game._arrive()
        return game

    @property
    def player(self) -> Player | None:
        """Who moves next. None is the caller."""
        return self.black if self.turn is Color.BLACK else self.white

    def outcome(self) -> Outcome | None:
        """How the game ended at the current position, or None while it goes on."""
        ended, clock = super().outcome(), self._clock_of(self.turn)
        if ended is None and clock is not None and self._caller_is_thinking():
            self._charge(clock, perf_counter() - self._turn_began)
            return self._node.ending
        return ended

    def push(self, move: Move | str, *, time: float | None = None, comment: str = "") -> None:
        """Play a move for the side to move, whoever's it is. A refused move changes nothing.

        `time` is the seconds that it took; without it, a game with a clock measures them.
        A move that comes too late is refused, and its side has lost on time.
        """
        if time is None and self._clock_of(self.turn) is not None:
            time = perf_counter() - self._turn_began
        super().push(move, time=time, comment=comment)

    def step(self) -> Result:
        """Ask the player whose turn it is for a move, and play it unless its time has run out.

        If the player raises, or its move is illegal, the error is passed on and the game is as it
        was; `forfeit` can then end it.
        """
        return self._timed_step()[0]

    def play(self) -> Outcome | None:
        """Step until the game ends, or until it is the caller's turn, which gives None."""
        while (outcome := self.outcome()) is None and self.player is not None:
            self.step()
        return outcome

    def hint(self, limit: Limit | None = None, player: Player | None = None) -> Move:
        """A good move for the side to move, not played. By default a new engine at full strength
        chooses it, within the game's limit for one move."""
        self._require_unfinished()
        if limit is None:
            limit = dataclasses.replace(self.limit or Limit(), clock=None, increment=0.0)
            if limit.is_empty:
                limit = Limit(time=min(1.0, max(0.01, (self.time_left(self.turn) or 20) / 20)))
        if player is not None:
            return player.play(self.board, limit).move
        with Engine(hash_mb=16, seed=0) as engine:
            return engine.play(self._board, limit).move

    def next_limit(self) -> Limit:
        """The limit for the next move, with the mover's clock: pass it to `Engine.start_play`."""
        limit = self._limit_of(self.turn) or Limit()
        if (clock := self._clock_of(self.turn)) is not None:
            left = self.time_left(self.turn)
            return dataclasses.replace(limit, clock=left, increment=clock.increment)
        return _DEFAULT_LIMIT if limit.is_empty else limit

    def time_left(self, color: Color) -> float | None:
        """A side's seconds, or None without a clock. The caller's clock runs during its turn."""
        color = as_color("color", color)
        if (clock := self._clock_of(color)) is None:
            return None
        ending = self._node.ending
        if ending and ending.termination is Termination.TIME and ending.winner is color.opponent:
            return 0.0
        left = self._banked(clock, color)
        if color is self.turn and self._caller_is_thinking():
            left -= perf_counter() - self._turn_began
        return max(0.0, left)

    def resign(self, color: Color | None = None) -> None:
        """`color` gives up. By default that is the caller, or the side to move if the caller has
        both sides or neither."""
        loser = (self._callers_side() or self.turn) if color is None else as_color("color", color)
        self.finish(loser.opponent, Termination.RESIGNATION)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the record, atomically: as SGF, unless the suffix or `format` names another."""
        from pyengine.notation.writing import write_games

        write_games([self], path, format=format)

    def to_sgf(self) -> str:
        """The record as SGF text. `pyengine.formats.parse_games` reads it."""
        from pyengine.notation.sgf_writer import sgf_text

        return sgf_text(self)

    def __getstate__(self) -> dict[str, Any]:
        state = {name: getattr(self, name) for name in ("black", "white", "limit")}
        clock = None if self.clock is None else dataclasses.astuple(self.clock)
        record = {"sgf": self.to_sgf(), "branches": self._branches()}
        return {"version": _PICKLE_VERSION, "clock": clock, **state, **record}

    def __setstate__(self, state: dict[str, Any]) -> None:
        from pyengine.notation.reading import parse_records

        if (version := state["version"]) != _PICKLE_VERSION:
            raise FormatError(f"this game was pickled by a newer pyengine (format {version})")
        (read,) = parse_records(state["sgf"], "a pickled game", "sgf")
        vars(self).update(vars(Game._of(read)))
        self.black, self.white, self.limit = state["black"], state["white"], state["limit"]
        self.clock = None if state["clock"] is None else Clock(*state["clock"])
        self._follow(state["branches"])

    def _timed_step(self) -> tuple[Result, float]:
        """`step`, and the seconds that the move took."""
        self._require_unfinished()
        if (player := self.player) is None:
            raise InvalidValueError(f"{self.turn.name.title()} has no player: push its move")
        board, limit = self.board, self.next_limit()
        began = perf_counter()
        result = player.play(board, limit)
        # A brain's own figure leaves out its start-up, and the pause that we owe it.
        spent = result.time if getattr(player, "times_itself", False) else perf_counter() - began
        self._advance(as_move(result.move), spent)
        return result, spent

    def _limit_of(self, color: Color) -> Limit | None:
        """The same for both sides, except in a match with odds."""
        return self.limit

    def _clock_of(self, color: Color) -> Clock | None:
        return self.clock

    def _advance(self, move: Move, spent: float | None) -> bool:
        self._board.push(move)  # an illegal move is refused before a late one
        self._board.pop()
        clock, left = self._clock_of(self.turn), None
        if clock is not None and spent is not None and (left := self._charge(clock, spent)) is None:
            return False
        super()._advance(move, spent)
        if left is not None:
            self._node.time_left = left
        return True

    def _arrive(self) -> None:
        self._turn_began = perf_counter()

    def _plies_to_undo(self) -> int:
        return 2 if self._callers_side() is self.turn else 1

    def _charge(self, clock: Clock, spent: float) -> float | None:
        """The mover's clock after a move that took `spent`. Ends the game if that was too long."""
        left = clock.after(self._banked(clock, self.turn), spent)
        if left is None:
            self._end(Outcome(self.turn.opponent, Termination.TIME), "")
        return left

    def _banked(self, clock: Clock, color: Color) -> float:
        """A side's clock after its last timed move."""
        own = self._node.path()[-2 if color is self.turn else -1 :: -2]
        return next((node.time_left for node in own if node.time_left is not None), clock.time)

    def _caller_is_thinking(self) -> bool:
        at_rest = self._node.next or self._node.ending or self._board.is_game_over()
        return self.player is None and not at_rest

    def _callers_side(self) -> Color | None:
        """The caller's colour, if it has just one."""
        if (self.black is None) == (self.white is None):
            return None
        return Color.BLACK if self.black is None else Color.WHITE


def _name_of(player: Player | None) -> str:
    if player is None:
        return ""
    if isinstance(name := getattr(player, "name", None), str):
        return name
    return "pyengine" if type(player) is Engine else type(player).__name__
