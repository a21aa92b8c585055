"""Between the library's tree of moves and its flat form in JSON."""

from __future__ import annotations

import functools
from typing import Any, cast

import pyengine as pe
from pyengine._util.checks import shown
from pyengine.board import as_move
from pyengine.notation.passes import board_for
from pyengine.notation.variant import is_foul
from pyengine.record import Node, Prelude
from pyengine.web import study_schema, translate
from pyengine.web.study_schema import Note, Tree, WholeGame

_PASS = "pass"
_PLAIN = ("comment", "reason", "closed", "forbidden", "properties")
_TIMES = ("time", "time_left")


def from_game(game: pe.Game) -> WholeGame:
    """All that a game holds."""
    nodes, parents = [game.root], []
    for number, node in enumerate(nodes):
        below = _below(node)
        nodes += below
        parents += [number] * len(below)
    whole = WholeGame(**dict(translate.from_start(game)), tree=_flat(nodes, parents))
    if game.prelude is not None:
        start, line = game.prelude
        tree = _flat([Node(), *line], list(range(len(line))))
        whole.prelude = study_schema.Prelude(setup=translate.from_setup(start), tree=tree)
    return whole


def _below(node: Node) -> list[Node]:
    return node.children if node.passed is None else [*node.children, node.passed]


def _flat(nodes: list[Node], parents: list[int]) -> Tree:
    name = functools.cache(lambda move: str(move or _PASS))
    notes = {str(number): note for number, node in enumerate(nodes) if (note := _note_of(node))}
    moves = [name(node.move) for node in nodes[1:]]
    return Tree.model_construct(moves=moves, parents=parents, notes=notes)


def _note_of(node: Node) -> Note:
    note: dict[str, Any] = {name: value for name in _PLAIN if (value := getattr(node, name))}
    note |= {name: value for name in _TIMES if (value := getattr(node, name)) is not None}
    if node.ending is not None:
        note["ending"] = translate.from_ending(node.ending)
    return cast("Note", note)


def to_game(record: WholeGame) -> pe.Game:
    """The game, with every move of every variation checked."""
    game = translate.to_game(record)
    if record.prelude is not None:
        game.prelude = _to_prelude(record, record.prelude, game.board.root())
    if record.tree is None:
        return game
    if record.moves or record.comments or record.ending:
        raise pe.InvalidValueError("a game with a tree has its moves, comments and ending in that")
    _grow(game.root, record.tree)
    _check(game.root, game.board)
    game.goto((game.mainline() or [game.root])[-1])
    return game


def _to_prelude(record: WholeGame, prelude: study_schema.Prelude, end: pe.Board) -> Prelude:
    start = translate.to_board(record, prelude.setup, [])
    line, board = _grow(Node(), prelude.tree)[1:], start.copy()
    for node in line:
        if node.move is None:
            board = board_for(board, board.turn.opponent)
        else:
            board.push(node.move)
        node.parent, node.children, node.passed = None, [], None
    if board != end or not line:
        raise pe.InvalidValueError("the prelude must end with a pass, at the game's set-up stones")
    return Prelude(start, tuple(line))


def _grow(root: Node, tree: Tree) -> list[Node]:
    """Link the tree's nodes below `root`, without a look at the board."""
    if len(tree.parents) != len(tree.moves):
        raise pe.InvalidValueError("the tree needs as many parents as moves")
    nodes, read = [root], functools.cache(as_move)
    for move, parent in zip(tree.moves, tree.parents, strict=True):
        if not 0 <= parent < len(nodes):
            raise pe.InvalidValueError(f"the parent of node {len(nodes)} must come before it")
        above = nodes[parent]
        nodes.append(node := Node(None if move == _PASS else read(move), above))
        if move != _PASS:
            above.children.append(node)
        elif above.passed is None:
            above.passed = node
        else:
            raise pe.InvalidValueError(f"node {parent} is followed by two passes")
    _annotate(nodes, tree)
    return nodes


def _annotate(nodes: list[Node], tree: Tree) -> None:
    for key, note in tree.notes.items():
        if not key.isdecimal() or len(key) > 9 or int(key) >= len(nodes):
            raise pe.InvalidValueError(f"there is no node {shown(key)} for a note")
        node = nodes[int(key)]
        for name, value in note.items():
            setattr(node, name, value)
        ending = note.get("ending")
        node.ending = None if ending is None else translate.to_outcome(ending)


def _check(root: Node, board: pe.Board) -> None:
    # Beside nodes to enter: None takes a move back, and a board is the one from before a pass.
    pending: list[Node | pe.Board | None] = [*_below(root)]
    while pending:
        if (step := pending.pop()) is None:
            board.pop()
        elif isinstance(step, pe.Board):
            board = step
        elif step.move is None:
            pending += [board, *_below(step)]
            board = board_for(board, board.turn.opponent)
        elif not step.forbidden:
            board.push(step.move)
            pending += [None, *_below(step)]
        elif _below(step) or not is_foul(board, step.move):
            raise pe.InvalidValueError(f"{step.move} is not a foul at the end of a line, as marked")
