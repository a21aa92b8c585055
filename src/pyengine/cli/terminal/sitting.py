"""The games of one sitting at the terminal: who plays, and what undo, redo and new do."""

from __future__ import annotations

import datetime

import pyengine as pe
from pyengine.cli.terminal.computer import Computer


class Sitting:
    """`start` gives each game its record so far, players, limit and clock.

    With `swap2`, its Black is the first player of a Swap2 opening. Until the colours are settled,
    `game` holds just the stones.
    """

    def __init__(self, start: pe.Game, swap2: bool = False, seed: int | None = None) -> None:
        self._start, self._swap2, self._seed = start, swap2, seed
        self._seats = tuple(
            each if each is None or isinstance(each, Computer) else Computer(each, name)
            for each, name in ((start.black, start.black_name), (start.white, start.white_name))
        )
        self._previous: tuple[pe.Game, pe.Swap2 | None] | None = None
        self._begin()

    @property
    def opening(self) -> pe.Swap2 | None:
        """The Swap2 opening, until the colours are settled."""
        return None if self._opening is None or self._opening.is_over else self._opening

    @property
    def computers(self) -> list[Computer]:
        return [each for each in self._seats if each is not None]

    @property
    def has_person(self) -> bool:
        return None in self._seats

    @property
    def computer(self) -> Computer | None:
        """The computer whose turn it is."""
        if (opening := self.opening) is not None:
            return self._seats[opening.seat]
        player = None if self.game.is_game_over() else self.game.player
        return player if isinstance(player, Computer) else None

    def new(self) -> None:
        if not self._is_untouched():
            self._previous = self.game, self._opening
        self._begin()

    def push(self, move: pe.Move | str) -> None:
        if (opening := self.opening) is None:
            self.game.push(move)
        else:
            opening.push(move)
            self.follow_opening()

    def undo(self) -> str:
        """Take back a turn, and say what went. Before a new game's first, take back `new`."""
        if self._previous is not None and self._is_untouched():
            (self.game, self._opening), self._previous = self._previous, None
            self.game.goto(self.game.node)  # restarts the turn's clock
            return "Back to the previous game."
        before = self.game.moves
        if self.opening is None:
            self.game.undo()
        if (opening := self._opening) is not None and (
            not opening.is_over or len(self.game.moves) < len(opening.board.moves)
        ):
            opening.undo()
            self.follow_opening()
        taken = " ".join(map(str, before[len(self.game.moves) :]))
        return f"Took back {taken or ('the choice of colour' if self.opening else 'the result')}."

    def set_level(self, level: int) -> None:
        """Of each computer that has levels. The record says when it changed."""
        for computer in (each for each in self.computers if each.levels):
            old = computer.name
            computer.set_level(level)
            if computer.name != old and len(self.game.moves) > len(self._start.moves):
                change = f"{old} became level {level} after move {len(self.game.moves)}."
                self.game.root.comment = f"{self.game.root.comment}\n{change}".lstrip()
        if self.opening is None:
            self._name_players()

    def follow_opening(self) -> None:
        """Bring `game` up to date after a step of the opening."""
        assert self._opening is not None
        if self._opening.is_over:
            limit, clock = self._start.limit, self._start.clock
            self.game = self._opening.game(limit=limit, clock=clock, date=_today())
        else:
            self.game = pe.Game(self._opening.board, date=_today())

    def _begin(self) -> None:
        start, (first, second) = self._start, self._seats
        self._opening = None
        if self._swap2:
            self._opening = pe.Swap2(start.board, first, second, start.limit, self._seed)
            self.follow_opening()
        else:
            self.game = game = start.copy()
            game.black, game.white, game.date = first, second, _today()
            game.undo(0)  # a resignation or the like: play goes on from the position
            if game.clock is not None:
                for node in game.mainline():
                    node.time_left = None  # of an earlier clock
            game.goto(game.node)  # starts the turn, with nothing to redo
            self._name_players()

    def _name_players(self) -> None:
        """A person keeps the name that the starting record has for that side, unless it is ours."""
        game = self.game
        for field, player in (("black_name", game.black), ("white_name", game.white)):
            old = getattr(self._start, field)
            kept = "" if old.startswith("pyengine") else old
            setattr(game, field, player.name if isinstance(player, Computer) else kept)

    def _is_untouched(self) -> bool:
        """Has no person moved or resigned in this game?"""
        own = len(self._start.moves)
        first = self._seats[self._start.turn is pe.Color.WHITE]
        if first is not None and self.has_person:
            own += 3 if self._swap2 else 1
        return len(self.game.moves) <= own and self.game.node.ending is None


def _today() -> str:
    return datetime.datetime.now().astimezone().date().isoformat()
