"""What the playing sites hand out: links, PlayOK's text and RenjuNet's database.

Their row 1 is at the bottom, and their games are read the way up that they show them.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from pyengine._util.checks import short_repr
from pyengine.board import Color, Move, Outcome, Rule, Termination
from pyengine.errors import InvalidValueError
from pyengine.formats.rules import add_moves, add_result, flipped, read_result
from pyengine.formats.source import MAX_LINE_BYTES, Source
from pyengine.game import Game, moves_and_passes

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_SIDE = 15


def _play(game: Game, text: str) -> None:
    add_moves(game, flipped(moves_and_passes(text), game.cursor.board))


# Links

LINK = re.compile(
    r"(?:https?://|(?<![\w.])(?:www\.|(?:gomocalc|renjuportal|playok)\.com\b))"
    r"[^\s<>\"')\]\u3000-\u303f\uff00-\uffef]*",  # up to a bracket, or Chinese punctuation
    re.IGNORECASE,
)
_GOMOCALC = re.compile(r"gomocalc\.com/?[^#]{0,99}#/?([a-z]{1,2}[0-9].*)", re.I)
_RENJU_PORTAL = re.compile(r"renjuportal\.com/[^?]{0,99}\?(?:[^#]{0,999}&)?mvs?=([^&#]+)", re.I)
_PLAYOK_LINK = re.compile(r"playok\.com/[^?]{0,99}\?(?:[^#]{0,999}&)?g=gm[+ ]([^&#]+)", re.I)


def holds_moves(link: str) -> bool:
    return any(site.search(unquote(link)) for site in (_GOMOCALC, _RENJU_PORTAL, _PLAYOK_LINK))


def read_link(link: str, source: Source) -> Game:
    """The game of a link that `holds_moves`."""
    link = unquote(link).rstrip(".,;!/")
    if found := _GOMOCALC.search(link):
        _play(game := source.game(default_side=_SIDE), found[1])
    elif found := _PLAYOK_LINK.search(link):
        _play(game := source.game((_SIDE, _SIDE)), found[1])
    elif (found := _RENJU_PORTAL.search(link)) and re.fullmatch("[0-9a-fA-F]*", found[1]):
        if len(digits := found[1]) % 2:
            raise InvalidValueError("the link is cut short: each move has two hex digits")
        game = source.game((_SIDE, _SIDE))
        add_moves(game, (Move(*divmod(byte, 16)) for byte in bytes.fromhex(digits)))
    else:
        raise InvalidValueError(f"cannot read the moves of the link {short_repr(link, 80)}")
    game.source_format = "link"
    return game


# PlayOK

PLAYOK_START = re.compile(r'^[ \t]*\[(?:Event|Date|Black|GameType)[ \t]+"', re.MULTILINE | re.I)
_TAG = re.compile(r'\[(\w{1,64})\s+"([^"]*)"\s*\]')
_GOMOKU = re.compile(r"61\s*(?:,\s*([0-9]{1,3})\b.*)?")
_MOVE_NUMBER = re.compile(r"(?<!\S)[0-9]+\.")
_RESULTS = ("1-0", "0-1", "1/2-1/2", "*")
_MOST_LINES = 3_000


def read_playok(source: Source) -> Iterator[Game]:
    """Like chess's PGN: each game is its tags, and then its moves."""
    for count, (number, tags, lines) in enumerate(_tagged_games(source), 1):
        with source.at(place := f"game {count}, line {number}", may_skip=True):
            game, doubt = _playok_game(tags, _MOVE_NUMBER.sub(" ", " ".join(lines)), source)
            if doubt:
                source.warn(place, doubt)
            yield game


def _tagged_games(source: Source) -> Iterator[tuple[int, dict[str, str], list[str]]]:
    """Each game's first line number, its tags, and the lines up to its result."""
    first, tags, lines = 0, dict[str, str](), list[str]()
    for number, text in source.lines():
        found = _TAG.findall(text) if text.startswith("[") else []
        if found and (lines or found[0][0].lower() in tags):
            yield first, tags, lines
            tags, lines = {}, []
        if found:
            first = first if tags else number
            tags |= {name.lower(): value for name, value in found}
            text = _TAG.sub("", text).strip()
        is_over = bool(lines) and lines[-1].endswith(_RESULTS)
        if text and tags and (not is_over or _MOVE_NUMBER.match(text)):
            lines.append(text)
        elif text:
            source.unread.add("text outside the games")
        if len(lines) + len(tags) > _MOST_LINES or len(text) > 20_000:
            raise source.error(f"line {number}", "too much text for one game")
    if tags:
        yield first, tags, lines


def _playok_game(tags: dict[str, str], text: str, source: Source) -> tuple[Game, str]:
    """The game, and any doubt. The tags name two seats, which take turns at the words of `text`:
    a stone, the choice of a colour, or `--` for nothing."""
    if not (kind := _GOMOKU.fullmatch(tags.pop("gametype", "").strip())):
        raise InvalidValueError('not gomoku from PlayOK, which has the tag [GameType "61,15"]')
    side = int(kind[1] or 0)
    game, words = source.game((side, side) if side else None, default_side=_SIDE), text.split()
    written = words.pop() if words and words[-1] in _RESULTS else tags.get("result", "")
    is_swapped = False
    for turn, word in enumerate(map(str.lower, words)):
        if word in ("black", "white"):
            is_swapped = (word == "black") == (turn % 2 == 1)
        elif word != "--":
            _play(game, word)
    tags = {name: value for name, value in tags.items() if value.strip("?.- ") and name != "result"}
    seats = tags.pop("black", ""), tags.pop("white", "")
    game.black_name, game.white_name = seats[::-1] if is_swapped else seats
    game.event, game.date = tags.pop("event", ""), tags.pop("date", "").replace(".", "-")
    game.root.comment = "\n".join(f"{name}: {value}" for name, value in tags.items())
    stated = read_result(written)
    if not (is_swapped and stated and stated.winner):
        add_result(game, stated, written)
    elif not game.is_game_over():
        game.root.comment = f"result: {written}\n{game.root.comment}".strip()
        return game, (
            f"the players swapped colours, so {written} could be a win for either: the game was"
            " read as unfinished"
        )
    return game, ""


# RenjuNet

XML_START = re.compile(r"\A\s*<(?:\?xml|database\b|!--|!DOCTYPE)", re.IGNORECASE)
_CATEGORIES = {"1": Rule.RENJU, "2": Rule.STANDARD}
_WINNERS = {"1": Color.BLACK, "0": Color.WHITE, "0.5": None}
_TABLES = ("rule", "opening", "player", "tournament")
_REMARKS = ("id", "alt", "swap", "btime", "wtime")
_DATE = re.compile(r"(?!0000)[0-9]{4}(?:-(?!00)[0-9]{2}){0,2}")


def read_rif(source: Source) -> Iterator[Game]:
    """Keeps only the tables that the games refer to."""
    tables: dict[str, dict[str, dict[str, str]]] = {name: {} for name in _TABLES}
    numbers = itertools.count(1)
    for element in _elements(source):
        if element.tag == "game":
            known = f" (id {short_repr(element.get('id'))})" * ("id" in element.attrib)
            with source.at(f"game {next(numbers)}{known}", may_skip=True):
                yield _rif_game(element, tables, source)
        elif element.tag in tables and element.get("id"):
            tables[element.tag][element.attrib["id"]] = element.attrib


def _elements(source: Source) -> Iterator[Element]:
    """Each element that is not inside a game, taken out of the tree as it ends."""
    from xml.etree.ElementTree import ParseError, XMLPullParser

    parser: Any = XMLPullParser(("start", "end"))
    parents: list[Element] = []
    open_games = unfinished = 0
    try:
        for piece in itertools.chain([next(source.texts).lstrip()], source.texts):
            if (unfinished := unfinished + len(piece)) > MAX_LINE_BYTES:
                raise source.error("", "one element is larger than the limit of 1 MB")
            if not parents and "<!ENTITY" in piece:
                raise source.error("", "this XML declares entities, which no RenjuNet file does")
            parser.feed(piece)
            for event, element in parser.read_events():
                if event == "start":
                    if not parents and element.tag != "database":
                        raise source.error("", "this is XML, but no RenjuNet database")
                    parents.append(element)
                    open_games += element.tag == "game"
                    continue
                open_games -= parents.pop().tag == "game"
                if parents and not open_games:
                    parents[-1].remove(element)
                    unfinished = 0
                    yield element
        if parents:
            raise source.error("", "this XML is cut short")
        parser.close()
    except ParseError as error:
        raise source.error("", f"cannot read this XML: {error}") from None


def _rif_game(
    element: Element, tables: dict[str, dict[str, dict[str, str]]], source: Source
) -> Game:
    given = {name: value.strip() for name, value in element.items()}
    rule, tournament, opening = (
        tables[name].get(given.get(name, ""), {}) for name in ("rule", "tournament", "opening")
    )
    game = source.game((_SIDE, _SIDE), _CATEGORIES.get(rule.get("category", "")))
    _play(game, " ".join(text for move in element.iter("move") for text in move.itertext()))
    if written := given.get("bresult", ""):
        if written not in _WINNERS:
            raise InvalidValueError(f"bresult must be 1, 0.5 or 0, not {short_repr(written)}")
        add_result(game, Outcome(_WINNERS[written], Termination.RECORDED), written)
    game.black_name, game.white_name = (
        f"{player.get('name', '')} {player.get('surname', '')}".strip()
        for player in (tables["player"].get(given.get(side, ""), {}) for side in ("black", "white"))
    )
    date = _DATE.match(tournament.get("start", ""))
    game.event, game.date = tournament.get("name", ""), date[0] if date else ""
    remarks = {"rule": rule.get("name")} | {name: given.get(name) for name in _REMARKS}
    kept = {
        "RO": given.get("round"),
        "ON": opening.get("name"),
        "GC": "\n".join(f"{name}: {text}" for name, text in remarks.items() if text),
    }
    game.root.properties = {name: [text] for name, text in kept.items() if text}
    game.root.comment = element.findtext("info", "").strip()
    return game
