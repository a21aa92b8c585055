"""Passes. A file can hold one, but a Board cannot, so the position after it is a set-up one."""

from __future__ import annotations

from pyengine.board import Board, Color, Move
from pyengine.errors import IllegalMoveError
from pyengine.record import Node, Prelude, Record

MAX_PASSES = 100_000


class Passes:
    """Those of one tree, while it is read."""

    def __init__(self) -> None:
        self._nodes: list[tuple[Node, Color]] = []
        self._count = 0

    def add(self, above: Node, passer: Color) -> Node:
        """The node of a pass that follows `above`."""
        self._count += 1
        if self._count > MAX_PASSES:
            raise IllegalMoveError(f"one game has more than {MAX_PASSES:,} passes")
        if above.passed is None:
            above.passed = Node(parent=above)
            above.closed |= not above.children
            self._nodes.append((above.passed, passer))
        return above.passed

    def settle(self, game: Record) -> str:
        """Make a finished tree fit for use, and stand at the end of its main line.
        Returns a warning if some lines stay out of view."""
        hidden = 0
        for node, passer in reversed(self._nodes):
            above = node.parent
            assert above is not None
            if node.children or node.passed:
                hidden += 1
            else:  # no move follows, so it is only a remark
                _fold(node, above, passer)
        prelude = _before_last_pass(game.root) if hidden else []
        if prelude:
            hidden -= sum(node.move is None for node in prelude)
            _start_after(game, prelude)
        game.goto((game.mainline() or [game.root])[-1])
        return (
            f"{hidden:,} line{'s go' if hidden > 1 else ' goes'} on after a pass among variations:"
            " SGF and RenLib keep such lines, but they are not shown"
        ) * bool(hidden)


def board_for(board: Board, turn: Color) -> Board:
    """A new board with the same stones, and `turn` to move."""
    black, white = board.stones(Color.BLACK), board.stones(Color.WHITE)
    return Board.setup(black, white, turn, board.size, board.connect, board.rule)


def record_with_passes(start: Board, moves: list[Move | None]) -> Record:
    """A game of one line, whose moves are known to be legal. None is a pass."""
    game, passes, turn = Record(start), Passes(), start.turn
    node = game.root
    for move in moves:
        node = node.branch(move) if move else passes.add(node, turn)
        turn = turn.opponent
    passes.settle(game)
    return game


def start_of(game: Record) -> Board:
    """The position that a game's file starts from."""
    return game.prelude.start.copy() if game.prelude else game.board_at(game.root)


def branches(node: Node) -> list[Node]:
    """All that follows a node, in a file's order."""
    if node.passed is None:
        return node.children
    return [node.passed, *node.children] if node.closed else [*node.children, node.passed]


def _fold(node: Node, above: Node, passer: Color) -> None:
    remarks = (above.comment, f"{passer.name.title()} passes.", node.comment)
    above.comment = "\n".join(filter(None, remarks))
    for name, values in node.properties.items():
        above.properties.setdefault(name, []).extend(values)
    above.passed, above.closed = None, above.closed and bool(above.children)


def _before_last_pass(root: Node) -> list[Node]:
    """The line up to the last pass that comes before any variation."""
    line: list[Node] = []
    node = root
    while len(following := branches(node)) == 1:
        line.append(node := following[0])
    while line and line[-1].move is not None:
        line.pop()
    return line


def _start_after(game: Record, line: list[Node]) -> None:
    root, last = game.root, line[-1]
    start = game.board_at(root)
    board = start.copy()
    for node in line:
        if node.move is None:
            board = board_for(board, board.turn.opponent)
        else:
            board.push(node.move)
    root.children, root.passed, root.closed = last.children, last.passed, last.closed
    for node in branches(root):
        node.parent = root
    for node in line:
        node.parent, node.children, node.passed, node.closed = None, [], None, False
    game._start_after(Prelude(start, tuple(line)), board)
