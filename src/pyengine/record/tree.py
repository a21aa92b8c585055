"""The record of a game: a tree of moves, whose first branches are the main line."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pyengine.board import Board, Move, Outcome


class Node:
    """One move and what is said about it. The root has no move: it is the starting position.

    Add moves through `Game.push` or `Game.add_variation`, which check them.
    """

    __module__ = "pyengine.game"

    __slots__ = (
        "children",
        "closed",
        "comment",
        "ending",
        "forbidden",
        "move",
        "parent",
        "passed",
        "properties",
        "reason",
        "time",
        "time_left",
    )

    def __init__(self, move: Move | None = None, parent: Node | None = None) -> None:
        self.move = move
        self.parent = parent
        self.children: list[Node] = []
        """The moves tried from here. The first continues the line; the rest are variations."""
        self.closed = False
        """The line stops here, and all the children are variations."""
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
        self.passed: Node | None = None
        """A pass that a file shows here, with the moves after it. A board cannot pass, so this line
        is not among the children: it is only kept for saving."""

    @property
    def next(self) -> Node | None:
        """The legal move that continues this line."""
        if self.closed or not self.children or self.children[0].forbidden:
            return None
        return self.children[0]

    def line(self) -> list[Node]:
        """The moves that follow this node, always by the first branch."""
        nodes, node = [], self.next
        while node is not None:
            nodes.append(node)
            node = node.next
        return nodes

    def path(self) -> list[Node]:
        """The moves from the start to this node, itself included."""
        nodes, node = [], self
        while node.parent is not None:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]

    def branch(self, move: Move) -> Node:
        """The child with that move, added last if there is none. The move is not checked."""
        for child in self.children:
            if child.move == move:
                return child
        self.children.append(Node(move, self))
        return self.children[-1]

    def walk(self) -> Iterator[Node]:
        """This node and all below it, each line to its end before the next variation."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children)

    def copy(self) -> Node:
        """An independent tree with this node as its root."""
        top = Node()
        pending = [(self, top)]
        while pending:
            source, twin = pending.pop()
            for name in Node.__slots__:
                if name != "parent":
                    setattr(twin, name, getattr(source, name))
            twin.properties = {key: list(values) for key, values in source.properties.items()}
            twin.children = [Node(parent=twin) for _ in source.children]
            pending += zip(source.children, twin.children, strict=True)
            if source.passed is not None:
                twin.passed = Node(parent=twin)
                pending.append((source.passed, twin.passed))
        return top

    def __repr__(self) -> str:
        return f"<Node {self.move or 'root'}>"


class Prelude(NamedTuple):
    """The part of a game up to a pass."""

    start: Board
    nodes: tuple[Node, ...]
    """In playing order, and not linked to each other. A pass has no move."""
