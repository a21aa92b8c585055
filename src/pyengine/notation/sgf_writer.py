"""Writes SGF: FF[4], UTF-8, one variation to a line."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

from pyengine.board import Color, Outcome, Rule, Termination
from pyengine.errors import InvalidValueError
from pyengine.game import Game, Node
from pyengine.notation.rule_names import described_rule
from pyengine.notation.sgf_header import SETUP, SINGLE
from pyengine.notation.sgf_properties import GAME_INFO, properties_text, property_text
from pyengine.notation.sgf_values import (
    HEADERS,
    LETTERS,
    VERSION,
    number_text,
    one_line,
    point_text,
    read_result,
    result_text,
)

_LINE_WIDTH = 90
# Among a node's other properties, these would be read back as the game's own.
_OF_THE_GAME = SINGLE | SETUP | GAME_INFO | {"PL"}
_OF_THE_ROOT = _OF_THE_GAME - GAME_INFO


def sgf_text(game: Game) -> str:
    pieces, column = [], 0
    for piece in _pieces(game):
        if column and piece != ")" and (column + len(piece) > _LINE_WIDTH or piece[0] == "("):
            pieces.append("\n")
            column = 0
        pieces.append(piece)
        column += len(piece)
    # A lone surrogate, as in an undecodable file name, has no UTF-8.
    return re.sub("[\ud800-\udfff]", "\ufffd", "".join(pieces)) + "\n"


def _pieces(game: Game) -> Iterator[str]:
    root, turn = game.root, game.start.turn
    last = game.last
    host, info = _host_of_info(game), "".join(_game_info(game))
    kept = {name: values for name, values in root.properties.items() if name not in ("RU", "RE")}
    before, after = _header(game)
    yield f"(;{before}{info * (host is root)}{after}{_notes(root, kept, None, last, _OF_THE_GAME)}"
    reserved = _OF_THE_GAME
    pending: list[str | tuple[Node, Color, str]] = [")", *_below(root, turn)]
    while pending:
        if isinstance(item := pending.pop(), str):
            reserved = _OF_THE_ROOT  # the main line is over
            yield item
            continue
        node, color, bracket = item
        notes = _notes(node, node.properties, color, last, reserved)
        yield f"{bracket}{_move(node, color)}{info * (node is host)}{notes}"
        pending += _below(node, color.opponent)


def _move(node: Node, color: Color) -> str:
    return f";{LETTERS[color]}[{point_text(node.move) if node.move else ''}]"


def _below(node: Node, turn: Color) -> list[str | tuple[Node, Color, str]]:
    """What follows a node, last first."""
    following, stops = node.children, node.main is None
    if len(following) == 1 and not stops:
        return [(following[0], turn, "")]
    items: list[str | tuple[Node, Color, str]] = []
    for child in reversed(following):
        items += [")", (child, turn, "(")]
    return [*items, "(;)"] if stops and items else items


def _host_of_info(game: Game) -> Node:
    """Where the names and the result go. A line may have them only once, so they come after the
    last fork to a variation that has its own."""
    for node in reversed(game.mainline()):
        others = node.parent.children[1:] if node.parent else []
        if any(not GAME_INFO.isdisjoint(n.properties) for other in others for n in other.walk()):
            return node
    return game.root


def _header(game: Game) -> tuple[str, str]:
    """The board and the rule; and the set-up stones."""
    start, kept = game.start, game.root.properties
    size = start.width if start.width == start.height else f"{start.width}:{start.height}"
    board = f"GM[4]FF[4]CA[UTF-8]PYFORMAT[{VERSION}]SZ[{size}]"
    # The file's own words for the rule and the result are kept for as long as they are true.
    words, is_clear = (kept.get("RU") or [str(start.rule)])[0], False
    with contextlib.suppress(InvalidValueError):
        is_clear = described_rule(one_line(words)) == (start.rule, "")
    if "rule" in game.assumed and start.rule is Rule.FREESTYLE:  # it stays a default, not a fact
        board += property_text("RU", *kept.get("RU", ())[:1])
    else:
        board += property_text("RU", words) + f"PYRULE[{start.rule}]" * (not is_clear)
    board += f"PYCONNECT[{start.connect}]" * (start.connect != 5)
    black, white = ([point_text(stone) for stone in start.stones(color)] for color in LETTERS)
    stones = property_text("AB", *black) + property_text("AW", *white)
    return board, stones + f"PL[{LETTERS[start.turn]}]" * bool(stones or start.turn is Color.WHITE)


def _game_info(game: Game) -> Iterator[str]:
    for name, attribute in HEADERS.items():
        if text := getattr(game, attribute):
            yield property_text(name, str(text))
    kept, result = game.root.properties, game.result
    words = (kept.get("RE") or [""])[0]
    if words and _agrees(read_result(words, " ".join(kept.get("TE", ()))), result, game):
        yield property_text("RE", words)
    elif result is not None:
        yield property_text("RE", result_text(result))


def _agrees(stated: Outcome | None, result: Outcome | None, game: Game) -> bool:
    """Would a file that states this be read as `result`?"""
    last = game.last
    fouled = last.foul is not None
    implied = last.ending is None or (fouled and last.ending.termination is Termination.FORFEIT)
    if stated is None or result is None:
        return stated is None and implied
    if fouled and stated.termination is Termination.RECORDED:
        return implied and stated.winner == result.winner
    return stated == result or (last.ending is None and stated.winner == result.winner)


def _notes(
    node: Node,
    properties: dict[str, list[str]],
    mover: Color | None,
    last: Node,
    reserved: frozenset[str],
) -> str:
    """All that is said of a node but its move."""
    if node.time_left is not None and mover is not None:
        name = LETTERS[mover] + "L"
        properties = {**properties, name: [number_text(node.time_left), *properties.get(name, ())]}
    text = ""
    if node.time is not None:
        text += f"PYTIME[{number_text(node.time)}]"
    if node.ending is not None and node is not last:
        text += f"PYEND[{result_text(node.ending)}]"
    if node.reason:
        text += property_text("PYREASON", node.reason)
    if properties:
        text += properties_text(properties, reserved)
    return text + property_text("C", node.comment) if node.comment else text
