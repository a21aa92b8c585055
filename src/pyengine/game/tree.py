"""The moves of a game: a tree of nodes, and a board that moves about in it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from pyengine.board import Board, Color, Move, Moves, Outcome, as_move, as_moves
from pyengine.errors import IllegalMoveError

_PASS = re.compile(r"[-_]?pass(?:es\b)?[-_]?", re.IGNORECASE)


class Node:
    """One move or pass, and what is said about it. The root is the starting position.

    Add moves through `Game.push` or `Game.add_variation`, which check them.
    """

    __module__ = "pyengine.game"

    __slots__ = (
        "children",
        "comment",
        "ending",
        "forbidden",
        "main",
        "move",
        "parent",
        "properties",
        "reason",
        "time",
        "time_left",
    )

    def __init__(self, move: Move | None = None, parent: Node | None = None) -> None:
        self.move = move
        """None at the root, and for a pass."""
        self.parent = parent
        self.children: list[Node] = []
        """The moves tried from here."""
        self.main: Node | None = None
        """The first child, if it continues the line. The others are variations, and so are all of
        them where the line stops here, as at a resignation."""
        self.comment = ""
        self.time: float | None = None
        """The seconds that the move took."""
        self.time_left: float | None = None
        """The mover's clock after the move."""
        self.properties: dict[str, list[str]] = {}
        """The SGF properties that have no attribute here, such as labels."""
        self.ending: Outcome | None = None
        """An end that the board does not show: resignation, time, forfeit or a recorded result."""
        self.reason = ""
        """Words that go with `ending`."""
        self.forbidden = False
        """A renju foul that a file shows. No board holds it, and nothing follows it."""

    @property
    def is_pass(self) -> bool:
        return self.move is None and self.parent is not None

    @property
    def text(self) -> str:
        """Such as "h8", or "pass". The root's is empty."""
        return "pass" if self.is_pass else str(self.move or "")

    @property
    def next(self) -> Node | None:
        """The legal move or the pass that continues this line."""
        return self.main if self.main and not self.main.forbidden else None

    @property
    def foul(self) -> Node | None:
        """The forbidden move that ends this line."""
        return self.main if self.main and self.main.forbidden else None

    def line(self) -> list[Node]:
        """The moves that follow this node, without the variations."""
        nodes, node = [], self.main
        while node is not None and not node.forbidden:
            nodes.append(node)
            node = node.main
        return nodes

    def path(self) -> list[Node]:
        """The moves from the start to this node, itself included."""
        nodes, node = [], self
        while node.parent is not None:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]

    def add(self, move: Move | None) -> Node:
        """A new last child; the first continues the line. The move is not checked."""
        child = Node(move, self)
        if not self.children:
            self.main = child
        self.children.append(child)
        return child

    def child(self, move: Move | None) -> Node | None:
        """The child with that move."""
        return next((child for child in self.children if child.move == move), None)

    def branch(self, move: Move | None) -> Node:
        """The child with that move, added if there is none."""
        return self.child(move) or self.add(move)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, each line to its end before the next variation."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children)

    def copy(self) -> Node:
        """An independent tree with this node as its root."""
        top = Node(self.move)
        pending = [(self, top)]
        while pending:
            source, twin = pending.pop()
            twin.comment, twin.time, twin.time_left = source.comment, source.time, source.time_left
            twin.ending, twin.reason = source.ending, source.reason
            twin.forbidden = source.forbidden
            if source.properties:
                twin.properties = {key: list(values) for key, values in source.properties.items()}
            for child in source.children:
                pending.append((child, twin.add(child.move)))
            if source.main is None:
                twin.main = None
        return top

    def __repr__(self) -> str:
        return f"<Node {self.text or 'root'}>"

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        fields = dict(state[1])
        if "closed" in fields:  # up to release 1.1, which kept a pass apart from the children
            children, closed = fields["children"], fields.pop("closed")
            if (passed := fields.pop("passed", None)) is not None:
                children.insert(0 if closed else len(children), passed)
            fields["main"] = children[0] if children and (passed or not closed) else None
        for name, value in fields.items():
            setattr(self, name, value)


class Cursor:
    """A place in a tree, and the position there. A refused move raises, and changes nothing.

    A Board cannot pass, so after a pass `board` is a set-up position with the other side to move.
    """

    __slots__ = ("_before_passes", "board", "node", "ply")

    def __init__(self, root: Node, start: Board) -> None:
        self.node, self.board, self.ply = root, start.copy(), 0
        self._before_passes: list[Board] = []

    def enter(self, child: Node) -> None:
        """Go one move on."""
        if child.move is None:
            self._pass()
        else:
            self.board.push(child.move)
        self.node = child
        self.ply += 1

    def append(self, move: Move | None) -> Node:
        """Go on to a new last child."""
        if move is None:
            self._pass()
        else:
            self.board.push(move)
        self.node = node = self.node.add(move)
        self.ply += 1
        return node

    def rewind(self, earlier: Node) -> None:
        """Go back to a node that the current one comes from."""
        while (node := self.node) is not earlier and node.parent is not None:
            if node.move is None:
                self.board = self._before_passes.pop()
            else:
                self.board.pop()
            self.node = node.parent
            self.ply -= 1

    def _pass(self) -> None:
        board = self.board
        if board.is_game_over():
            raise IllegalMoveError("a pass comes after the end of the game")
        if self.node.is_pass:  # so a run of passes needs just two boards
            self.board = self._before_passes[-1]
        else:
            black, white = map(board.stones, Color)
            self.board = set_up(board, black, white, board.turn.opponent, board.blocked)
        self._before_passes.append(board)


def as_move_or_pass(move: Move | str) -> Move | None:
    """A Move from a Move or its text, and None from "pass"."""
    return None if isinstance(move, str) and _PASS.fullmatch(move.strip()) else as_move(move)


def moves_and_passes(moves: Moves) -> Iterator[Move | None]:
    """The same for move text, or for a collection of moves."""
    if not isinstance(moves, str):
        yield from map(as_move_or_pass, moves) if isinstance(moves, Iterable) else as_moves(moves)
        return
    for count, part in enumerate(_PASS.split(moves)):
        if count:
            yield None
        yield from as_moves(part)


def set_up(like: Board, black: Moves, white: Moves, turn: Color | None, blocked: Moves) -> Board:
    """Another position of the same size, length of line and rule."""
    return Board.setup(black, white, turn, like.size, like.connect, like.rule, blocked=blocked)


def is_foul(board: Board, move: Move | None) -> bool:
    """Does renju forbid this move here?"""
    return not board.is_game_over() and move in board.forbidden_moves
