"""What the playing sites hand out: links, PlayOK's text and RenjuNet's database.

Their row 1 is at the bottom, and their games are read the way up that they show them.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from pyengine._util.checks import short_repr
from pyengine.board import Color, Move, Outcome, Rule, Termination
from pyengine.errors import Error, InvalidValueError
from pyengine.formats.rules import add_moves, add_result, flipped, read_result
from pyengine.formats.source import MAX_LINE_BYTES, Source
from pyengine.game import Game, moves_and_passes

_SIDE = 15


def _play(game: Game, text: str) -> None:
    add_moves(game, flipped(moves_and_passes(text), game.board))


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

XML_START = re.compile(r"\s*<(?:\?xml|database\b|!--|!DOCTYPE)", re.IGNORECASE)
_CATEGORIES = {"1": Rule.RENJU, "2": Rule.STANDARD}
_WINNERS = {"1": Color.BLACK, "0": Color.WHITE, "0.5": None}
_TABLES = ("rule", "opening", "player", "tournament")
_REMARKS = ("id", "alt", "swap", "btime", "wtime")
_DATE = re.compile(r"(?!0000)[0-9]{4}(?:-(?!00)[0-9]{2}){0,2}")


@dataclass
class _Entry:
    """A game of the database, as it is written."""

    line: int
    attributes: dict[str, str]
    texts: dict[str, str] = field(default_factory=dict)


class _Database:
    """Takes the XML a piece at a time, and keeps only the tables that the games refer to."""

    def __init__(self, source: Source) -> None:
        from xml.parsers import expat

        self._source, self._fault = source, expat.ExpatError
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._text, self._refuse_entity
        self._rows: dict[tuple[str, str], dict[str, str]] = {}
        self._open_tags: list[str] = []
        self._entry: _Entry | None = None
        self._finished: list[_Entry] = []
        self._since_tag = 0

    def entries(self) -> Iterator[_Entry]:
        pieces = self._source.texts
        for piece in itertools.chain([next(pieces).lstrip()], pieces, [None]):
            self._since_tag += len(piece or "")
            if self._since_tag > MAX_LINE_BYTES:
                raise self._error("one element is larger than the limit of 1 MB")
            try:
                self._parser.Parse(piece or "", piece is None)
            except self._fault as error:
                yield from self._finished
                cause = "it is cut short" if piece is None else str(error).partition(":")[0]
                raise self._error(f"cannot read this XML: {cause}") from None
            yield from self._finished
            self._finished.clear()

    def row(self, table: str, key: str | None) -> dict[str, str]:
        return self._rows.get((table, key or ""), {})

    def _error(self, cause: str) -> Error:
        return self._source.error(f"line {self._parser.CurrentLineNumber}", cause)

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._open_tags and tag != "database":
            raise self._error(f"this is XML, but no RenjuNet database: it holds {short_repr(tag)}")
        if len(self._open_tags) > 20:
            raise self._error("the elements are nested too deeply")
        self._open_tags.append(tag)
        if self._entry is None:
            self._since_tag = 0
        if tag == "game":
            self._entry = _Entry(self._parser.CurrentLineNumber, attributes)
        elif tag in _TABLES and attributes.get("id"):
            self._rows[tag, attributes["id"]] = attributes

    def _close(self, tag: str) -> None:
        self._open_tags.pop()
        if tag == "game" and self._entry is not None:
            self._finished.append(self._entry)
            self._entry = None

    def _text(self, text: str) -> None:
        if self._entry is not None:
            texts, tag = self._entry.texts, self._open_tags[-1]
            texts[tag] = texts.get(tag, "") + text

    def _refuse_entity(self, *_: object) -> None:
        raise self._error("this XML declares entities, which no RenjuNet database does")


def read_rif(source: Source) -> Iterator[Game]:
    database = _Database(source)
    for count, entry in enumerate(database.entries(), 1):
        with source.at(f"game {count}, line {entry.line}", may_skip=True):
            yield _rif_game(entry, database, source)


def _rif_game(entry: _Entry, database: _Database, source: Source) -> Game:
    given = {name: value.strip() for name, value in entry.attributes.items()}
    rule, tournament, opening = (
        database.row(table, given.get(table)) for table in ("rule", "tournament", "opening")
    )
    game = source.game((_SIDE, _SIDE), _CATEGORIES.get(rule.get("category", "")))
    _play(game, entry.texts.get("move", ""))
    if written := given.get("bresult", ""):
        if written not in _WINNERS:
            raise InvalidValueError(f"bresult must be 1, 0.5 or 0, not {short_repr(written)}")
        add_result(game, Outcome(_WINNERS[written], Termination.RECORDED), written)
    game.black_name, game.white_name = (
        f"{player.get('name', '')} {player.get('surname', '')}".strip()
        for player in (database.row("player", given.get(side)) for side in ("black", "white"))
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
    game.root.comment = entry.texts.get("info", "").strip()
    return game
