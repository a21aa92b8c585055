"""A game's record, and a place in it."""

from __future__ import annotations

from typing import TypeVar

from pyengine._util.checks import finite, instance, whole
from pyengine.board import (
    Board,
    Color,
    Move,
    Moves,
    Outcome,
    Termination,
    as_color,
    as_move,
    as_moves,
)
from pyengine.errors import GameOverError, IllegalMoveError, InvalidValueError, NoMoveError
from pyengine.record.clock import Clock
from pyengine.record.tree import Node, Prelude

_BOARD_ENDS = (Termination.LINE, Termination.FULL_BOARD, Termination.NO_LEGAL_MOVE)
# A move taken back, its place among its parent's children, and whether the parent was closed.
_Taken = tuple[Node, int, bool]
_Self = TypeVar("_Self", bound="Record")


class Record:
    """What a game file holds. It has no players, and its clock does not run: `Game` adds those."""

    assumed: frozenset[str] = frozenset()
    """Which of "size" and "rule" are defaults, since neither the file nor its reader gave them."""
    prelude: Prelude | None = None
    """If a game in a file goes on after a pass, its record starts there, from set-up stones.
    This is what came before."""

    def __init__(
        self,
        board: Board | None = None,
        clock: Clock | None = None,
        *,
        black_name: str = "",
        white_name: str = "",
        event: str = "",
        date: str = "",
    ) -> None:
        board = Board() if board is None else board
        instance("board", board, Board)
        self.clock = clock
        self.black_name, self.white_name = black_name, white_name
        self.event = event
        self.date = date
        self._board = board.copy()
        self._root = self._node = Node()
        for move in board.moves:
            self._node = self._node.branch(move)
        self._undone: list[tuple[list[_Taken], Outcome | None, str]] = []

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
        return self._node.ending or self._board.outcome()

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
        """Add a move that took `time` seconds. A refused move changes nothing."""
        move = as_move(move)
        if time is not None and (time := finite("time", time)) < 0:
            raise InvalidValueError(f"a move's time must not be negative, not {time:g}")
        if self._node.ending is not None or not self._advance(move, time):
            raise IllegalMoveError(f"{move} comes after the end of the game: {self._node.ending}")
        if comment:
            self._node.comment = comment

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
            plies = self._plies_to_undo()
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
        self._arrive()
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
        self._arrive()
        return [node.move for node, _, _ in taken if node.move is not None]

    @property
    def can_undo(self) -> bool:
        return self._node.ending is not None or len(self._board.moves) >= self._plies_to_undo()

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
        self._arrive()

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

    def copy(self: _Self) -> _Self:
        """An independent game with the same record and the same players, and nothing to redo."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _root=self._root.copy(), _undone=[])
        twin._follow(self._branches())
        return twin

    __copy__ = copy

    def __repr__(self) -> str:
        names = f"{self.black_name or 'Black'} v {self.white_name or 'White'}"
        state = self.outcome() or "unfinished"
        return f"<{type(self).__name__} {names}, {len(self._board.moves)} moves: {state}>"

    def _start_after(self, prelude: Prelude, board: Board) -> None:
        self.prelude, self._board, self._node = prelude, board, self._root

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
        """Play and record a move. False if it came too late to count."""
        self._board.push(move)
        above = self._node
        continues, node = above.next is None, above.branch(move)
        if continues:
            above.children.remove(node)
            above.children.insert(0, node)
            above.closed = False
        if spent is not None:
            node.time, node.time_left = spent, None
        self._node = node
        self._undone.clear()
        self._arrive()
        return True

    def _arrive(self) -> None:
        """Called when a new turn begins."""

    def _plies_to_undo(self) -> int:
        return 1

    def _end(self, ending: Outcome, reason: str) -> None:
        self._node.ending, self._node.reason = ending, reason
        self._node.closed = bool(self._node.children)
        self._undone.clear()

    def _require_unfinished(self) -> None:
        if (outcome := self.outcome()) is not None:
            raise GameOverError(f"the game is over: {outcome}")
