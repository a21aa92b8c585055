"""Writes SGF: FF[4], UTF-8, one variation to a line."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

from pyengine.board import Color, Outcome, Termination
from pyengine.errors import InvalidValueError
from pyengine.notation.sgf_header import SETUP, SINGLE
from pyengine.notation.sgf_values import (
    HEADERS,
    LETTERS,
    VERSION,
    escape,
    number_text,
    point_text,
    read_result,
    result_text,
)
from pyengine.notation.variant import rule_in
from pyengine.record import Node, Record

_LINE_WIDTH = 90
_NAME = re.compile("[A-Z]{1,64}")
_ODD_NAME = re.compile("[A-Z0-9_]{1,64}")
_OF_THE_ROOT = SINGLE | SETUP | {"PL", *HEADERS}


def sgf_text(game: Record) -> str:
    pieces, column = [], 0
    for piece in _pieces(game):
        if column and piece != ")" and (column + len(piece) > _LINE_WIDTH or piece[0] == "("):
            pieces.append("\n")
            column = 0
        pieces.append(piece)
        column += len(piece)
    # A lone surrogate, as in an undecodable file name, has no UTF-8.
    return re.sub("[\ud800-\udfff]", "\ufffd", "".join(pieces)) + "\n"


def _pieces(game: Record) -> Iterator[str]:
    root, start = game.root, game.board_at(game.root)
    result = game.result
    last = (game.mainline() or [root])[-1]
    yield "(;" + "".join(_header(game, result)) + _notes(root, None, last)
    pending: list[str | tuple[Node, Color, str]] = [")", *_below(root, start.turn)]
    while pending:
        if isinstance(item := pending.pop(), str):
            yield item
            continue
        node, color, bracket = item
        assert node.move is not None
        yield f"{bracket};{LETTERS[color]}[{point_text(node.move)}]{_notes(node, color, last)}"
        pending += _below(node, color.opponent)


def _below(node: Node, turn: Color) -> list[str | tuple[Node, Color, str]]:
    """What follows a node, last first."""
    if len(node.children) == 1 and not node.closed:
        return [(node.children[0], turn, "")]
    items: list[str | tuple[Node, Color, str]] = []
    for child in reversed(node.children):
        items += [")", (child, turn, "(")]
    return [*items, "(;)"] if node.closed and items else items


def _property(name: str, *values: str) -> str:
    return name + "".join(f"[{escape(value)}]" for value in values) if values else ""


def _header(game: Record, result: Outcome | None) -> Iterator[str]:
    start, kept = game.board_at(game.root), game.root.properties
    size = start.width if start.width == start.height else f"{start.width}:{start.height}"
    yield f"GM[4]FF[4]CA[UTF-8]PYFORMAT[{VERSION}]SZ[{size}]"
    # The file's own words for the rule and the result are kept for as long as they are true.
    words, rule = (kept.get("RU") or [str(start.rule)])[0], None
    with contextlib.suppress(InvalidValueError):
        rule = rule_in(words)
    yield _property("RU", words) + f"PYRULE[{start.rule}]" * (rule is not start.rule)
    yield f"PYCONNECT[{start.connect}]" * (start.connect != 5)
    for name, attribute in HEADERS.items():
        if text := getattr(game, attribute):
            yield _property(name, str(text))
    words = (kept.get("RE") or [""])[0]
    if words and _agrees(read_result(words, " ".join(kept.get("TE", ()))), result, game):
        yield _property("RE", words)
    elif result is not None:
        yield _property("RE", result_text(result))
    stones = [start.stones(color) for color in LETTERS]
    for name, points in zip(("AB", "AW"), stones, strict=True):
        yield _property(name, *map(point_text, points))
    if any(stones) or start.turn is Color.WHITE:
        yield f"PL[{LETTERS[start.turn]}]"


def _agrees(stated: Outcome | None, result: Outcome | None, game: Record) -> bool:
    """Would a file that states this be read as `result`?"""
    last = (game.mainline() or [game.root])[-1]
    fouled = bool(last.children) and last.children[0].forbidden and not last.closed
    implied = last.ending is None or (fouled and last.ending.termination is Termination.FORFEIT)
    if stated is None or result is None:
        return stated is None and implied
    if fouled and stated.termination is Termination.RECORDED:
        return implied and stated.winner == result.winner
    return stated == result or (last.ending is None and stated.winner == result.winner)


def _notes(node: Node, mover: Color | None, last: Node) -> str:
    """All of a node's properties but its move."""
    properties = dict(node.properties)
    if node.time_left is not None and mover is not None:
        name = LETTERS[mover] + "L"
        properties[name] = [number_text(node.time_left), *properties.get(name, ())]
    text = ""
    if node.time is not None:
        text += f"PYTIME[{number_text(node.time)}]"
    if node.ending is not None and node is not last:
        text += f"PYEND[{result_text(node.ending)}]"
    if node.reason:
        text += _property("PYREASON", node.reason)
    odd = []
    for name, values in sorted(properties.items()):
        if not _ODD_NAME.fullmatch(name) or name in ("B", "W", "C") or isinstance(values, str):
            raise InvalidValueError(
                f"cannot write the property {name!r}: it needs a name in capitals other than B, W"
                " and C, and a list of texts"
            )
        if mover is None and name in ("RU", "RE"):
            continue
        if _NAME.fullmatch(name) and name not in _OF_THE_ROOT:
            text += _property(name, *values)
        else:  # not valid SGF, or it would be read back as part of the header
            odd += [f"{name}:{value}" for value in values]
    text += _property("PYPROPERTY", *odd)
    return text + _property("C", node.comment) if node.comment else text
