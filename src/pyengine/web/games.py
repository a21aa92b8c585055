"""Between the library's Game and the routes' JSON; and the games in an uploaded file."""

from __future__ import annotations

import functools
import io
from typing import Any, cast

from pydantic import ValidationError

import pyengine as pe
from pyengine import jsonable
from pyengine._util.checks import short_repr
from pyengine.formats import describe_assumed
from pyengine.formats.renlib import MAGIC as RENLIB_MAGIC
from pyengine.game import Node
from pyengine.game.tree import as_move_or_pass
from pyengine.web import schema

_MAX_GAMES = 500
_MAX_WARNINGS = 20
_COLORS = {str(color): color for color in pe.Color}
_HEADERS = ("black_name", "white_name", "event", "date")
_REVIEW = "PYREVIEW"
"""The SGF property with a node's review as JSON. Other programs get a comment and a mark."""
_MARKS = {"?!": ("DO", ""), "?": ("BM", "1"), "??": ("BM", "2")}


def to_game(record: schema.Game) -> pe.Game:
    """The game, with every move of every variation checked. It stands at its last move."""
    start = pe.Board.setup(
        record.setup.black,
        record.setup.white,
        _COLORS[record.setup.turn],
        size=record.size,
        connect=record.connect,
        rule=record.rule,
        blocked=record.setup.blocked,
    )
    game = pe.Game(start, **{name: getattr(record, name) for name in _HEADERS})
    _grow(game.root, record.as_tree())
    game.validate()
    game.goto(game.last)
    if record.ending is not None:
        ended = _to_outcome(record.ending)
        game.finish(ended.winner, ended.termination)
    return game


def _grow(root: Node, tree: schema.Tree) -> None:
    """Link the tree's nodes below `root`, without a look at the board."""
    if len(tree.parents) != len(tree.moves):
        raise pe.InvalidValueError("the tree needs as many parents as moves")
    nodes, read = [root], functools.cache(as_move_or_pass)
    for move, parent in zip(tree.moves, tree.parents, strict=True):
        if not 0 <= parent < len(nodes):
            raise pe.InvalidValueError(f"the parent of node {len(nodes)} must come before it")
        nodes.append(nodes[parent].add(read(move)))

    def numbered(key: str) -> Node:
        if not key.isdecimal() or len(key) > 9 or int(key) >= len(nodes):
            raise pe.InvalidValueError(f"there is no node {short_repr(key)} to comment on")
        return nodes[int(key)]

    for key, note in tree.notes.items():
        _annotate(numbered(key), note)
    for key, review in tree.reviews.items():
        _add_review(numbered(key), review)


def _annotate(node: Node, note: schema.Note) -> None:
    for name, value in note.items():
        if name not in ("closed", "ending"):
            setattr(node, name, value)
    if note.get("closed"):
        node.main = None
    if ending := note.get("ending"):
        node.ending = _to_outcome(ending)


def _to_outcome(ending: schema.Ending) -> pe.Outcome:
    if ending.winner is None and ending.termination != "recorded":
        raise pe.InvalidValueError(f"a game that ends by {ending.termination} needs a winner")
    winner = None if ending.winner is None else _COLORS[ending.winner]
    return pe.Outcome(winner, pe.Termination(ending.termination))


def _remarks(review: schema.NodeReview) -> tuple[str, dict[str, list[str]]]:
    """A review as a comment and a mark."""
    judged = None if review.in_opening else review.judgement
    lines = [f"Review: {', '.join(filter(None, (judged, review.outlook.text)))}.", review.advice]
    if review.better:
        lines.append(f"Better: {' '.join(review.better)}")
    if review.summary:
        lines += review.summary.summary
    mark = _MARKS.get(judged.mark) if judged else None
    return "\n".join(filter(None, lines)), {mark[0]: [mark[1]]} if mark else {}


def _add_review(node: Node, review: schema.NodeReview) -> None:
    comment, mark = _remarks(review)
    node.comment = f"{node.comment}\n{comment}" if node.comment else comment
    stored = review.model_dump_json(exclude_defaults=True)
    node.properties = {**mark, **node.properties, _REVIEW: [stored]}


def _take_review(node: Node) -> schema.NodeReview | None:
    """The reverse of `_add_review`. A property that is no review stays as it is."""
    try:
        review = schema.NodeReview.model_validate_json(node.properties[_REVIEW][0])
    except (LookupError, ValidationError):
        return None
    comment, mark = _remarks(review)
    if node.comment.endswith(comment):
        node.comment = node.comment.removesuffix(comment).removesuffix("\n")
    node.properties = {
        name: values
        for name, values in node.properties.items()
        if name != _REVIEW and mark.get(name) != values
    }
    return review


def _from_game(game: pe.Game, as_tree: bool) -> schema.Game:
    """All that a game holds, or only its main line."""
    start = game.start
    record = schema.Game(
        width=start.width,
        height=start.height,
        connect=start.connect,
        rule=str(start.rule),
        setup=schema.Setup(**stones_of(start)),
        **{name: getattr(game, name) for name in _HEADERS},
    )
    if as_tree:
        record.tree = _from_nodes(game.root)
        return record
    line = [game.root, *game.mainline()]
    record.moves = [node.text for node in line[1:]]
    record.comments = {str(ply): node.comment for ply, node in enumerate(line) if node.comment}
    # A result that the board shows needs no telling, whatever else the file says of it.
    if line[-1].ending is not None and not game.board_at(line[-1]).is_game_over():
        record.ending = _from_ending(line[-1].ending)
    return record


def _from_nodes(root: Node) -> schema.Tree:
    nodes, parents = [root], []
    for number, node in enumerate(nodes):
        nodes += node.children
        parents += [number] * len(node.children)
    if len(parents) > schema.MAX_NODES:
        raise pe.FormatError(f"a game may have at most {schema.MAX_NODES:,} moves here")
    name = functools.cache(lambda move: str(move or "pass"))
    reviews = {
        str(number): review
        for number, node in enumerate(nodes)
        if node.properties and (review := _take_review(node))
    }
    notes = {str(number): note for number, node in enumerate(nodes) if (note := _note_of(node))}
    moves = [name(node.move) for node in nodes[1:]]
    return schema.Tree.model_construct(moves=moves, parents=parents, notes=notes, reviews=reviews)


def _note_of(node: Node) -> schema.Note:
    note: dict[str, Any] = {}
    for name in ("comment", "reason", "forbidden", "properties"):
        if value := getattr(node, name):
            note[name] = value
    for name in ("time", "time_left"):
        if (value := getattr(node, name)) is not None:
            note[name] = value
    if node.children and node.main is None:
        note["closed"] = True
    if node.ending is not None:
        note["ending"] = _from_ending(node.ending)
    return cast("schema.Note", note)


def _from_ending(ending: pe.Outcome) -> schema.Ending:
    told = jsonable.outcome(ending)
    return schema.Ending(winner=told["winner"], termination=told["termination"])


def stones_of(board: pe.Board) -> jsonable.Json:
    stones = {name: jsonable.moves(board.stones(color)) for name, color in _COLORS.items()}
    return {**stones, "blocked": jsonable.moves(board.blocked), "turn": str(board.turn)}


def read_file(
    content: bytes, name: str, as_trees: bool, options: dict[str, Any]
) -> schema.Imported:
    """The first games that can be read, with the options of `read_games`. Only a file with none
    is refused."""
    if content.startswith(RENLIB_MAGIC) and options["defaults"] is None:
        # A library stores no rule. Most are for renju, so any that renju allows is offered as that.
        found = _read(content, name, as_trees, {**options, "defaults": pe.Board(rule="renju")})
        if not any("left out" in warning for warning in found.games[0].warnings):
            return found
    return _read(content, name, as_trees, options)


def _read(content: bytes, name: str, as_trees: bool, options: dict[str, Any]) -> schema.Imported:
    found = schema.Imported(games=[], more=False, skipped=[])
    warnings: list[str] = []

    def warn(warning: Warning) -> None:
        if len(warnings) < _MAX_WARNINGS:
            warnings.append(str(warning))

    def skip(error: pe.FormatError) -> None:
        if len(found.skipped) == _MAX_GAMES:
            found.more = True
            raise error
        found.skipped.append(str(error))
        warnings.clear()

    file = io.BytesIO(content)
    try:
        for game in pe.read_games(file, name=name, on_error=skip, on_warning=warn, **options):
            if len(found.games) == _MAX_GAMES:
                found.more = True
                break
            found.games.append(_imported(game, as_trees, warnings.copy()))
            warnings.clear()
    except pe.FormatError as error:  # the rest of the file cannot be read
        if not found.more:
            found.skipped.append(str(error))
    if not found.games:
        raise pe.FormatError(found.skipped[0] if found.skipped else f"{name} has no game")
    found.games[-1].warnings += warnings * (not found.more)
    return found


def _imported(game: pe.Game, as_tree: bool, warnings: list[str]) -> schema.ImportedGame:
    line = [game.root, *game.mainline()]
    return schema.ImportedGame(
        game=_from_game(game, as_tree),
        has_variations=any(len(node.children) > 1 for node in line),
        length=len(line) - 1,
        unstated=[fact for fact in ("size", "rule") if fact in game.assumed],
        assumed=describe_assumed(game),
        warnings=warnings,
    )
