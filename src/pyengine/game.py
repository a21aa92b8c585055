"""A game: two players, a clock, and the record of the moves."""

from __future__ import annotations

import dataclasses
import os
from time import perf_counter
from typing import Any

from pyengine._checks import finite, instance, shown, whole
from pyengine.board import Board, Moves
from pyengine.errors import (
    FormatError,
    GameOverError,
    IllegalMoveError,
    InvalidValueError,
    NoMoveError,
)
from pyengine.game_clock import Clock, ClockLike, as_clock
from pyengine.game_tree import Node
from pyengine.limit import Limit
from pyengine.move import Move, as_move, as_moves
from pyengine.result import Player, Result
from pyengine.rules import Color, Outcome, Termination, as_color

__all__ = ["Clock", "Game", "Node"]

_DEFAULT_LIMIT = Limit(time=1)
_BOARD_ENDS = (Termination.LINE, Termination.FULL_BOARD, Termination.NO_LEGAL_MOVE)
_PICKLE_VERSION = 1
# A move taken back, its place among its parent's children, and whether the parent was closed.
_Taken = tuple[Node, int, bool]


class Game:
    """A game in play, or one read from a file.

    A player is anything with `play(board, limit)`; None means that the caller moves for that side,
    with `push`. `limit` bounds each move of a player; with no limit and no clock it is one second.
    `clock` is each side's seconds for the game, `(seconds, increment)`, or a `Clock`.

    `undo` and `redo` change the record. `back`, `forward` and `goto` only move about in it, and a
    new move pushed from an earlier position starts a variation.

    >>> game = Game(Board("h8", size=15), black_name="Black")
    >>> game.push("i9", comment="The usual reply.")
    >>> game.resign()
    >>> print(game.outcome())
    White wins (resignation)
    """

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
        board = Board() if board is None else board
        instance("board", board, Board)
        for side, player in (("black", black), ("white", white)):
            if player is not None and not callable(getattr(player, "play", None)):
                raise TypeError(f"{side} must be None or have a play method, not {shown(player)}")
        if limit is not None:
            instance("limit", limit, Limit)
            if limit.clock is not None:
                if clock is not None:
                    raise InvalidValueError("give the clock once: as clock=, or in the limit")
                clock = Clock(limit.clock, limit.increment)
        self.black, self.white = black, white
        self.limit = limit
        self.clock = as_clock(clock)
        self.black_name = _name_of(black) if black_name is None else black_name
        self.white_name = _name_of(white) if white_name is None else white_name
        self.event = event
        self.date = date
        self._board = board.copy()
        self._root = self._node = Node()
        for move in board.moves:
            self._node = self._node.branch(move)
        self._undone: list[tuple[list[_Taken], Outcome | None, str]] = []
        self._turn_began = perf_counter()

    @property
    def board(self) -> Board:
        """The current position, as a copy: changing it does not change the game."""
        return self._board.copy()

    @property
    def turn(self) -> Color:
        return self._board.turn

    @property
    def moves(self) -> list[Move]:
        """The moves that led to the current position."""
        return self._board.moves

    @property
    def player(self) -> Player | None:
        """Who moves next. None is the caller."""
        return self.black if self.turn is Color.BLACK else self.white

    @property
    def root(self) -> Node:
        """The start of the record. Its comment is about the whole game."""
        return self._root

    @property
    def node(self) -> Node:
        """The current place in the record: the last move, or the root."""
        return self._node

    def mainline(self) -> list[Node]:
        """The moves of the main line, with their comments and times, wherever the game stands."""
        return self._root.line()

    def outcome(self) -> Outcome | None:
        """How the game ended at the current position, or None while it goes on."""
        ended = self._node.ending or self._board.outcome()
        if ended is None and self.clock is not None and self._caller_is_thinking():
            self._charge(perf_counter() - self._turn_began)
            return self._node.ending
        return ended

    def is_game_over(self) -> bool:
        return self.outcome() is not None

    @property
    def result(self) -> Outcome | None:
        """How the main line ends, wherever the game stands."""
        last = (self.mainline() or [self._root])[-1]
        if last is self._node:
            return self.outcome()
        return last.ending or self.board_at(last).outcome()

    def push(self, move: Move | str, *, time: float | None = None, comment: str = "") -> None:
        """Play a move for the side to move, whoever's it is. A refused move changes nothing.

        `time` is the seconds that it took; without it, a game with a clock measures them.
        A move that comes too late is refused, and its side has lost on time.
        """
        move = as_move(move)
        if time is not None and (time := finite("time", time)) < 0:
            raise InvalidValueError(f"a move's time must not be negative, not {time:g}")
        if time is None and self.clock is not None:
            time = perf_counter() - self._turn_began
        if self._node.ending is not None or not self._advance(move, time):
            raise IllegalMoveError(f"{move} comes after the end of the game: {self._node.ending}")
        if comment:
            self._node.comment = comment

    def step(self) -> Result:
        """Ask the player whose turn it is for a move, and play it unless its time has run out.

        If the player raises, or its move is illegal, the error is passed on and the game is as it
        was; `forfeit` can then end it.
        """
        self._require_unfinished()
        if (player := self.player) is None:
            raise InvalidValueError(f"{self.turn.name.title()} has no player: push its move")
        board, limit = self.board, self.next_limit()
        began = perf_counter()
        result = player.play(board, limit)
        self._advance(as_move(result.move), perf_counter() - began)
        return result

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
        from pyengine.engine import Engine

        with Engine(hash_mb=16, seed=0) as engine:
            return engine.play(self._board, limit).move

    def next_limit(self) -> Limit:
        """The limit for the next move, with the mover's clock in it: for `Engine.start_play`."""
        limit = self.limit or Limit()
        if self.clock is not None:
            left = self.time_left(self.turn)
            return dataclasses.replace(limit, clock=left, increment=self.clock.increment)
        return _DEFAULT_LIMIT if limit.is_empty else limit

    def time_left(self, color: Color) -> float | None:
        """A side's seconds, or None without a clock. The caller's clock runs during its turn."""
        color = as_color("color", color)
        if self.clock is None:
            return None
        ending = self._node.ending
        if ending and ending.termination is Termination.TIME and ending.winner is color.opponent:
            return 0.0
        left = self._banked(self.clock, color)
        if color is self.turn and self._caller_is_thinking():
            left -= perf_counter() - self._turn_began
        return max(0.0, left)

    def resign(self, color: Color | None = None) -> None:
        """`color` gives up. By default that is the caller, or the side to move if the caller has
        both sides or neither."""
        loser = (self._callers_side() or self.turn) if color is None else as_color("color", color)
        self.finish(loser.opponent, Termination.RESIGNATION)

    def forfeit(self, color: Color | None = None, reason: str = "") -> None:
        """`color`, by default the side to move, loses by a crash, a hang or an illegal move."""
        loser = self.turn if color is None else as_color("color", color)
        self.finish(loser.opponent, Termination.FORFEIT, reason)

    def finish(
        self,
        winner: Color | None,
        termination: Termination = Termination.RECORDED,
        reason: str = "",
    ) -> None:
        """End the game here with a result that the board does not show. None is a draw."""
        winner = None if winner is None else as_color("winner", winner)
        termination = Termination(termination)
        if termination in _BOARD_ENDS:
            raise InvalidValueError(f"only the board can end a game by '{termination}'")
        if winner is None and termination is not Termination.RECORDED:
            raise InvalidValueError(f"a game that ends by {termination} needs a winner")
        self._require_unfinished()
        self._end(Outcome(winner, termination), reason)

    def undo(self, plies: int | None = None) -> list[Move]:
        """Take moves out of the record, and return them in playing order. The clocks go back too.

        Against a player, this takes back the caller's last move and the reply to it, so that it is
        the caller's turn again; otherwise one move. An ending that the board does not show, such as
        a resignation, is a step of its own. `plies` takes back exactly that many moves, and any
        such ending with them.
        """
        top, played = self._node, len(self._board.moves)
        if plies is not None:
            plies = whole("plies", plies, 0)
        elif top.ending is not None:
            plies = 0
        else:
            plies = 2 if self._callers_side() is self.turn else 1
        if plies > played:
            raise NoMoveError(
                f"cannot take back {plies} moves: only {played} played"
                if played
                else "there is no move to take back"
            )
        if not plies and top.ending is None:
            return []
        taken: list[_Taken] = []
        moves: list[Move] = []
        while len(taken) < plies and (parent := self._node.parent) is not None:
            taken.insert(0, (self._node, parent.children.index(self._node), parent.closed))
            parent.closed |= parent.next is self._node and len(parent.children) > 1
            parent.children.remove(self._node)
            moves.insert(0, self._board.pop())
            self._node = parent
        self._undone.append((taken, top.ending, top.reason))
        top.ending, top.reason = None, ""
        self._turn_began = perf_counter()
        return moves

    def redo(self) -> list[Move]:
        """Put back what the last `undo` took, unless the game has moved on since."""
        if not self._undone:
            raise NoMoveError("there is no move to redo")
        taken, ending, reason = self._undone.pop()
        for node, place, closed in taken:
            self._node.closed = closed
            self._node.children.insert(place, node)
            self._enter(node)
        self._node.ending, self._node.reason = ending, reason
        self._turn_began = perf_counter()
        return [node.move for node, _, _ in taken if node.move is not None]

    @property
    def can_undo(self) -> bool:
        needed = 2 if self._callers_side() is self.turn else 1
        return self._node.ending is not None or len(self._board.moves) >= needed

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def back(self) -> None:
        """Go to the position one move earlier."""
        if self._node.parent is None:
            raise NoMoveError("this is the start of the game")
        self.goto(self._node.parent)

    def forward(self) -> None:
        """Go one move on along the current line."""
        if (following := self._node.next) is None:
            raise NoMoveError("this is the end of the line")
        self.goto(following)

    def goto(self, place: Node | int) -> None:
        """Go to a node, or to the position after that many moves of the main line."""
        if not isinstance(place, Node):
            line = [self._root, *self.mainline()]
            place = line[whole("the move number", place, 0, len(line) - 1)]
        self._board, self._node = self.board_at(place), place
        self._undone.clear()
        self._turn_began = perf_counter()

    def board_at(self, node: Node) -> Board:
        """The position after a node's move."""
        instance("node", node, Node)
        board, above = self._board.root(), self._root
        for step in node.path():
            if step.move is None or step not in above.children:
                break
            board.push(step.move)
            above = step
        if above is not node:
            raise InvalidValueError(f"{node!r} is not in this game")
        return board

    def add_variation(self, moves: Moves, after: Node | None = None) -> Node:
        """Record other moves from a node, by default the current one, without going there.
        Returns the node of the first."""
        node = self._node if after is None else after
        board, line = self.board_at(node), list(as_moves(moves))
        if not line:
            raise InvalidValueError("a variation needs at least one move")
        for move in line:
            board.push(move)
        node.closed |= not node.children
        first = node = node.branch(line[0])
        for move in line[1:]:
            node = node.branch(move)
        self._undone.clear()
        return first

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the record, atomically: as SGF, unless the suffix or `format` names another."""
        from pyengine.formats import write_games

        write_games([self], path, format=format)

    def to_sgf(self) -> str:
        """The record as SGF text. `pyengine.formats.parse_games` reads it."""
        from pyengine.formats.sgf_writer import sgf_text

        return sgf_text(self)

    def copy(self) -> Game:
        """An independent game with the same record and the same players, and nothing to redo."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _root=self._root.copy(), _undone=[])
        twin._follow(self._branches())
        return twin

    __copy__ = copy

    def __repr__(self) -> str:
        names = f"{self.black_name or 'Black'} v {self.white_name or 'White'}"
        return f"<Game {names}, {len(self._board.moves)} moves: {self.outcome() or 'unfinished'}>"

    def __getstate__(self) -> dict[str, Any]:
        state = {name: getattr(self, name) for name in ("black", "white", "limit")}
        clock = None if self.clock is None else dataclasses.astuple(self.clock)
        record = {"sgf": self.to_sgf(), "branches": self._branches()}
        return {"version": _PICKLE_VERSION, "clock": clock, **state, **record}

    def __setstate__(self, state: dict[str, Any]) -> None:
        from pyengine.formats import parse_games

        if (version := state["version"]) != _PICKLE_VERSION:
            raise FormatError(f"this game was pickled by a newer pyengine (format {version})")
        (read,) = parse_games(state["sgf"], name="a pickled game", format="sgf")
        self.__dict__.update(read.__dict__)
        self.black, self.white, self.limit = state["black"], state["white"], state["limit"]
        self.clock = None if state["clock"] is None else Clock(*state["clock"])
        self._follow(state["branches"])

    def _branches(self) -> list[int]:
        """Which child leads to the current node, at each move."""
        return [node.parent.children.index(node) for node in self._node.path() if node.parent]

    def _follow(self, branches: list[int]) -> None:
        self._board, self._node = self._board.root(), self._root
        for branch in branches:
            self._enter(self._node.children[branch])

    def _enter(self, node: Node) -> None:
        assert node.move is not None
        self._board.push(node.move)
        self._node = node

    def _advance(self, move: Move, spent: float | None) -> bool:
        """Play and record a move. False if it was too late."""
        self._board.push(move)
        self._board.pop()
        left = None
        if self.clock is not None and spent is not None and (left := self._charge(spent)) is None:
            return False
        above = self._node
        continues, node = above.next is None, above.branch(move)
        if continues:
            above.children.remove(node)
            above.children.insert(0, node)
            above.closed = False
        if spent is not None:
            node.time, node.time_left = spent, left
        self._enter(node)
        self._undone.clear()
        self._turn_began = perf_counter()
        return True

    def _charge(self, spent: float) -> float | None:
        """The mover's clock after a move that took `spent`. Ends the game if that was too long."""
        assert self.clock is not None
        left = self.clock.after(self._banked(self.clock, self.turn), spent)
        if left is None:
            self._end(Outcome(self.turn.opponent, Termination.TIME), "")
        return left

    def _banked(self, clock: Clock, color: Color) -> float:
        """A side's clock after its last timed move."""
        own = self._node.path()[-2 if color is self.turn else -1 :: -2]
        return next((node.time_left for node in own if node.time_left is not None), clock.time)

    def _end(self, ending: Outcome, reason: str) -> None:
        self._node.ending, self._node.reason = ending, reason
        self._node.closed = bool(self._node.children)
        self._undone.clear()

    def _caller_is_thinking(self) -> bool:
        at_rest = self._node.next or self._node.ending or self._board.is_game_over()
        return self.player is None and not at_rest

    def _callers_side(self) -> Color | None:
        """The caller's colour, if it has just one."""
        if (self.black is None) == (self.white is None):
            return None
        return Color.BLACK if self.black is None else Color.WHITE

    def _require_unfinished(self) -> None:
        if (outcome := self.outcome()) is not None:
            raise GameOverError(f"the game is over: {outcome}")


def _name_of(player: Player | None) -> str:
    if player is None:
        return ""
    if isinstance(name := getattr(player, "name", None), str):
        return name
    kind = type(player)
    return "pyengine" if kind.__module__ == "pyengine.engine" else kind.__name__
