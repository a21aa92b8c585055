"""SGF. A text is scanned into each game's tokens, and those are read into a tree, in which every
move of every variation is checked. What we write is FF[4], in UTF-8."""

from __future__ import annotations

import contextlib
import functools
import itertools
import re
import string
import warnings
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from pyengine._util.checks import short_repr
from pyengine.board import Color, Move, Rule, as_rule
from pyengine.errors import IllegalMoveError, InvalidValueError
from pyengine.formats import rules
from pyengine.formats.rules import FOUL, LETTERS, read_result, result_text
from pyengine.formats.source import CHUNK_BYTES, FormatWarning, Source
from pyengine.game import Game, Node

if TYPE_CHECKING:
    from pyengine.engine.solver import Puzzle

VERSION = 2
"""Of the private properties, whose names start with PY. It is stored as PYFORMAT. Version 2 adds
PYBLOCKED, and a game without that is still written as version 1."""

MAX_DEPTH = 2_000
MAX_GAME_BYTES = 32 << 20
MAX_GAME_VALUES = 1_000_000
"""Together these keep the one game that is in memory well under 1 GB."""

_NAMES = {"PB": "black_name", "PW": "white_name", "EV": "event", "DT": "date"}
_GAME_INFO = frozenset({*_NAMES, "RE"})  # a variation that is another game may have its own
_DECISIVE = frozenset({"GM", "SZ", "RU", "RE", "PYFORMAT", "PYCONNECT", "PYRULE"})
_HEADER = _GAME_INFO | _DECISIVE | {"FF", "CA"}
_SETUP = ("AB", "AW", "PYBLOCKED", "AE")

# Values

_AXIS = string.ascii_lowercase + string.ascii_uppercase
_DIVIDER = re.compile(r"(?<!\\):")
_MOST_PARTS = 99
# The source has no CR. So in the buffer, CR hides the escapes that would confuse a pattern.
_BACKSLASH, _BRACKET = "\r\r", "\\\r"


class Composed(str):
    """A value with an escaped colon. It remembers which of its colons divide it."""

    parts: list[str]


def _unescaped(text: str) -> str:
    text = text.replace(_BRACKET, "]").replace("\\\n", "")
    parts = _DIVIDER.split(text, _MOST_PARTS) if "\\:" in text else [text]
    parts = [part.replace("\\", "").replace(_BACKSLASH, "\\") for part in parts]
    if "\\:" not in text:
        return parts[0]
    value = Composed(":".join(parts))
    value.parts = parts
    return value


def _escaped(text: str) -> str:
    if isinstance(text, Composed):
        return ":".join(_escaped(part).replace(":", "\\:") for part in text.parts)
    return with_line_feeds(text).replace("\\", "\\\\").replace("]", "\\]")


def _property_text(name: str, *values: str) -> str:
    return f"{name}[{']['.join(map(_escaped, values))}]" if values else ""


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _one_line(text: str) -> str:
    """SGF's simple text, such as a name, has spaces for line breaks and tabs."""
    return re.sub(r"\r\n|[\r\n\t\v\f]", " ", text)


def point_text(move: Move) -> str:
    return _AXIS[move.x] + _AXIS[move.y]


@functools.lru_cache(maxsize=4096)
def _read_point(letters: str, side: int) -> Move:
    """Capitals count on from z where the board's `side` needs that. Elsewhere case is ignored."""
    if not re.fullmatch("[a-zA-Z]{2}", letters := letters.strip()):
        text = short_repr(letters)
        raise InvalidValueError(f"cannot read {text} as a point: SGF writes two letters, as in hh")
    return Move(*map(_AXIS.index, letters if side > 26 else letters.lower()))


def _read_points(value: str, side: int) -> list[Move]:
    """A point, or the rectangle between two."""
    if not value.strip():
        return []
    corners = [_read_point(corner, side) for corner in value.split(":", 1)]
    xs, ys = sorted(move.x for move in corners), sorted(move.y for move in corners)
    return [Move(x, y) for y in range(ys[0], ys[-1] + 1) for x in range(xs[0], xs[-1] + 1)]


def _number_text(seconds: float) -> str:
    """SGF's reals have no exponent."""
    return format(Decimal(repr(float(seconds))), "f").removesuffix(".0")


def _read_seconds(text: str) -> float | None:
    return float(text) if re.fullmatch(r"\s*[0-9]{1,30}(\.[0-9]{0,400})?\s*", text) else None


# Scanning

OPEN, CLOSE, NODE = "(", ")", ";"
Token = tuple[str, str, int]
"""OPEN, CLOSE, NODE or a property's name; one value, unescaped; the offset in the buffer."""

GAME_START = re.compile(r"\(\s{0,99}(?:;\s{0,999}[\w;()]|[A-Z]{1,2}\[)", re.ASCII)
_STRAY_MOVE = r"(?:;\s{0,99}[BWbw]\s{0,9}|\]\s{0,99}[BW])\[[a-zA-Z]{2}\]"
_GAME_OR_MOVE = re.compile(rf"{GAME_START.pattern}|\(\s?;\s{{0,99}}\Z|{_STRAY_MOVE}", re.ASCII)
_ROOT = re.compile(r"\(\s{0,99};[^;]{0,999}?(?<![A-Z])(?:GM|FF|SZ)\[", re.IGNORECASE)
_NOT_BLANK = re.compile("[^ \t\n\0\x1a\ufeff]")
_LOOKAHEAD = 2048  # longer than any match of those

_TOKEN = re.compile(
    r"""\s*(?: ([;()]) | (?:(\w{1,64})\s*)? \[ (
        [^\[\]]*
        # Some programs leave the inner bracket of PB[anna[3k]] bare. No SGF follows such a one.
      | [^\[\]]* (?:
            (?<!;[BW]) \[ [^\[\]]* \]
            (?! [\s;(]* (?: \w{1,64}\s*\[ | \[ | \Z | \)(?![^\[\]()]{0,999}\]) ) )
            [^\[\]]*
        ){0,20} (?:\[[^\]]*)?
    ) \] | )""",
    re.ASCII | re.VERBOSE,
)
_UNFINISHED = re.compile(r"\w{0,64}\s*(?:(\[)|\Z)", re.ASCII)


class _SyntaxError(Exception):
    """The offset and the cause."""


class _Scanner:
    """Holds one game and a chunk or two, however long the stream is."""

    def __init__(self, source: Source) -> None:
        self.number = 0
        """Of the latest game, from 1."""
        self._source, self._buffer, self._is_exhausted = source, "", False
        self._at = self._sure = 0  # what starts before `_sure` is whole, or too long to be right
        self._origin = 0, 0  # the line and column of the buffer's start

    def __iter__(self) -> Iterator[list[Token]]:
        """Each game's tokens, without its outer brackets."""
        while self._seek(_NOT_BLANK):
            if not GAME_START.match(self._buffer, self._at):
                self._source.unread.add("text outside the games")
                if not self._seek(_GAME_OR_MOVE):
                    return
            try:
                if self._buffer[self._at] != OPEN:
                    raise _SyntaxError(self._at, "a move outside any game: a bracket is wrong")
                self.number += 1
                yield self._game()
            except _SyntaxError as fault:
                self.refuse(*fault.args)
                self._at += 1
                self._seek(_ROOT)  # now only its header tells a game from a variation

    def refuse(self, offset: int, cause: object) -> None:
        """Give up on the latest game, for a fault at one of its tokens."""
        line, column = self._position(offset)
        place = f"game {max(self.number, 1)}, line {line + 1}, column {column + 1}"
        self._source.refuse(self._source.error(place, cause))

    def _position(self, offset: int) -> tuple[int, int]:
        (line, column), last = self._origin, self._buffer.rfind("\n", 0, offset)
        column = column + offset if last < 0 else offset - last - 1
        return line + self._buffer.count("\n", 0, offset), column

    def _refill(self, wanted: int) -> None:
        """Drop what is done with, and read that many more letters."""
        self._origin = self._position(self._at)
        pieces, self._at = [self._buffer[self._at :]], 0
        while wanted > 0 and not self._is_exhausted:
            self._is_exhausted = (chunk := next(self._source.texts, None)) is None
            pieces.append(chunk or "")
            wanted -= len(pieces[-1])
        self._buffer = "".join(pieces).replace("\\\\", _BACKSLASH).replace("\\]", _BRACKET)
        self._sure = len(self._buffer) - (0 if self._is_exhausted else _LOOKAHEAD)

    def _seek(self, pattern: re.Pattern[str]) -> bool:
        """Go on to the next match, or else to the end of the file."""
        while True:
            found = pattern.search(self._buffer, self._at)
            self._at = max(self._at, min(found.start(), self._sure) if found else self._sure)
            if self._at < self._sure or self._is_exhausted:
                return found is not None
            self._refill(CHUNK_BYTES)

    def _game(self) -> list[Token]:
        while (tokens := self._scan()) is None:
            # The scan starts over, so a large game gets all its room at once.
            is_small = len(self._buffer) - self._at < 2 * CHUNK_BYTES
            self._refill(CHUNK_BYTES if is_small else MAX_GAME_BYTES)
        return tokens

    def _scan(self) -> list[Token] | None:
        """The game's tokens, after which the reading goes on; or None if more of it is to come."""
        tokens: list[Token] = []
        depth, name, room, sure = 0, "", MAX_GAME_VALUES, self._sure
        for token in _TOKEN.finditer(self._buffer, self._at + 1):
            (mark, written, value), at = token.groups(), token.end()
            if at > sure or (value is None and not mark):
                break
            if mark:
                name, start = "", at - 1
                if mark == NODE and tokens and tokens[-1][0] == NODE:
                    continue
                if (depth := depth + (mark == OPEN) - (mark == CLOSE)) < 0:
                    self._at = at
                    return tokens
                room -= mark == OPEN
                tokens.append((mark, "", start))
            else:
                start = token.start(2) if written else token.start(3) - 1
                if not (name := _property_name(written) if written else name):
                    raise _SyntaxError(start, "a value has no property name before it")
                room -= 1
                is_escaped = "\\" in value or "\r" in value
                tokens.append((name, _unescaped(value) if is_escaped else value, start))
            if depth > MAX_DEPTH:
                raise _SyntaxError(start, f"variations are deeper than the limit of {MAX_DEPTH:,}")
            if room < 0:
                raise _SyntaxError(start, f"one game has more than {MAX_GAME_VALUES:,} values")
        if not (cut := _UNFINISHED.match(self._buffer, at)) and at <= sure:
            found = short_repr(self._buffer[at : at + 30].partition("\n")[0], 20)
            raise _SyntaxError(at, f"expected a property or one of ; ( ), but found {found}")
        if len(self._buffer) - self._at > MAX_GAME_BYTES:
            cause = f"one game is larger than the limit of {MAX_GAME_BYTES >> 20} MB"
            raise _SyntaxError(self._at, cause)
        if self._is_exhausted:
            inside = "a value" if cut and cut[1] else "the game: it is cut short, or lacks a ')'"
            raise _SyntaxError(at, f"the file ends inside {inside}")
        return None


@functools.lru_cache(maxsize=512)
def _property_name(name: str) -> str:
    """Old SGF pads names with small letters, as in AddBlack; a hand may write them all small."""
    capitals = "".join(char for char in name if not char.islower())
    return capitals if len(name) > 2 and 1 <= len(capitals) <= 2 else name.upper()


# Reading

_GAMES = ("", "1", "4", "5")  # gomoku is 4, but Go editors leave it at 1, and ZJRenju writes 5
_SIZE = re.compile(r"([0-9]{1,6})(?:\s*[:xX*]\s*([0-9]{1,6}))?")
_COLORS = {letter: color for color, letter in LETTERS.items()}
_TURNS = _COLORS | {"BLACK": Color.BLACK, "WHITE": Color.WHITE, "1": Color.BLACK, "2": Color.WHITE}
_MILLISECONDS = re.compile(r"([0-9]{1,12}) ?ms")
_QUEST = {"QPR": "BW", "QSLW": "W", "QSLB": "B"}
"""Gomoku Quest has the first moves in properties of its own. These are their colours, in turn."""


def read_sgf(source: Source) -> Iterator[Game]:
    scanner, had_header = _Scanner(source), False
    for tokens in scanner:
        reader = _Reader(source, f"game {scanner.number}")
        try:
            game = reader.read(tokens, had_header)
        except ValueError as error:
            scanner.refuse(reader.offset, error)
        else:
            had_header = bool(reader.header)
            del tokens, reader
            yield game


class _Reader:
    """Turns one game's tokens into a Game. Raises ValueError with the cause, at `offset`."""

    def __init__(self, source: Source, place: str) -> None:
        self._source, self._place, self.offset = source, place, 0
        self.header: dict[str, str] = {}
        self._offsets: dict[str, int] = {}
        self._comments: dict[Node, list[str]] = {}

    def read(self, tokens: list[Token], follows_header: bool) -> Game:
        start = tokens[0][2] if tokens else 0
        self._take_header(tokens)
        self.offset = self._offsets.get("SZ", start)
        if follows_header and not self.header:
            raise InvalidValueError("a variation outside any game: a bracket is wrong")
        game = self._set_up(self._empty_game(), tokens)
        for name, attribute in _NAMES.items():
            setattr(game, attribute, self.header.get(name, ""))
        self._grow(game, tokens)
        if game.node is not (last := game.last):
            game.goto(last)
        self._settle_result(game)
        if (words := self.header.get("RU")) and words != game.board.rule:
            game.root.properties["RU"] = [words]
        return game

    def _take_header(self, tokens: list[Token]) -> None:
        """Take out the properties of the whole game, which may be anywhere on its main line.
        Where a second value decides nothing, it stays with its node."""
        rest, has_forked = list[Token](), False
        for index, token in enumerate(tokens):
            name, value, self.offset = token
            if name == CLOSE:
                rest += tokens[index:]
                break
            if name not in _HEADER:
                rest.append(token)
                has_forked = has_forked or name == OPEN
            elif value.strip():
                first = self.header.setdefault(name, text := _one_line(value))
                self._offsets.setdefault(name, self.offset)
                if first.strip().lower() == text.strip().lower() or name in ("FF", "CA"):
                    continue
                if name in _DECISIVE and not has_forked:
                    both = f"{short_repr(first)} and {short_repr(text)}"
                    raise InvalidValueError(f"{name} is both {both}")
                rest.append(token)
        tokens[:] = rest

    def _number(self, name: str) -> int | None:
        text = self.header.get(name, "").strip()
        if not re.fullmatch("[0-9]{0,6}", text):
            raise InvalidValueError(f"{name} must be a whole number, not {short_repr(text)}")
        return int(text) if text else None

    def _empty_game(self) -> Game:
        header, size = self.header, None
        if (version := self._number("PYFORMAT") or 0) > VERSION:
            raise InvalidValueError(f"written by a newer pyengine (format {version})")
        if (kind := header.get("GM", "").strip()) not in _GAMES:
            raise InvalidValueError(f"not five in a row: GM is {short_repr(kind)}, and gomoku is 4")
        if sides := header.get("SZ"):
            if not (found := _SIZE.fullmatch(sides.strip())):
                wanted = "like 15 or 7:6, with sides 3 to 32"
                raise InvalidValueError(f"SZ must be {wanted}, not {short_repr(sides)}")
            size = int(found[1]), int(found[2] or found[1])
        rule = self._source.rule or (as_rule(header["PYRULE"]) if "PYRULE" in header else None)
        if rule is None:
            rule, doubt = rules.described_rule(header.get("RU", ""))
            if doubt and not version:
                self._source.warn(self._place, f"{doubt}: give the rule")
        return self._source.game(size, rule, self._number("PYCONNECT"), 19 if kind == "1" else 15)

    def _set_up(self, game: Game, tokens: list[Token]) -> Game:
        """Take out the stones and the turn that are given before the first move."""
        before = list(itertools.takewhile(lambda token: token[0] not in ("B", "W", OPEN), tokens))
        empty, turn, rest = game.board, None, list[Token]()
        points: dict[Move, str] = {}
        in_node: dict[Move, str] = {}  # a later node may change what an earlier one set up
        room = 16 * empty.width * empty.height
        for token in before:
            name, value, self.offset = token
            if name == NODE:
                in_node.clear()
            if name in _SETUP:
                for point in _read_points(value, max(empty.size)):
                    empty.index(point)
                    if (room := room - 1) < 0:
                        raise InvalidValueError("the same points are set up over and over")
                    if name != "AE" and in_node.setdefault(point, name) != name:
                        raise InvalidValueError(
                            f"{point} is set up by both {in_node[point]} and {name}"
                        )
                    points[point] = name
            elif name in _QUEST and "PYFORMAT" not in self.header:
                for move in zip(itertools.cycle(_QUEST[name]), value.replace(",", " ").split()):
                    rest += [(NODE, "", self.offset), (*move, self.offset)]
            elif name != "PL":
                rest.append(token)
            elif (turn := _TURNS.get(value.strip().upper())) is None:
                raise InvalidValueError(f"PL must be B or W, not {short_repr(value)}")
        tokens[: len(before)] = rest
        turn = turn or next((_COLORS[name] for name, _, _ in tokens if name in _COLORS), None)
        if not points and turn is not Color.WHITE:
            return game
        black, white, blocked, _ = ([p for p in points if points[p] == name] for name in _SETUP)
        return rules.with_stones(game, black, white, blocked, turn, "PL[B] or PL[W]")

    def _grow(self, game: Game, tokens: list[Token]) -> None:
        """Build the tree. An SGF node without a move is merged into the move before it, or, at
        the start of a variation, into the move after it."""
        cursor, side = game.cursor, max(game.start.size)
        node, forks, stops = game.root, list[tuple[Node, Node]](), list[Node]()
        held: list[Token] = []  # properties whose move may still come
        is_taken = True  # this SGF node is the root, or has its move
        is_opening = False  # this variation has no move yet
        for token in itertools.islice(tokens, bool(tokens) and tokens[0][0] == NODE, None):
            name, value, self.offset = token
            if name in _COLORS:
                color, passes = _COLORS[name], not value.strip() or (value == "tt" and side <= 19)
                is_in_turn = color is cursor.board.turn
                if passes and (not is_in_turn or node.forbidden or cursor.board.is_game_over()):
                    held.append(("C", f"{color.name.title()} passes.", self.offset))
                    continue
                if held and is_taken:
                    self._annotate(game, node, held)
                move = None if passes else _read_point(value, side)
                if not is_in_turn and not node.forbidden:
                    raise IllegalMoveError(
                        f"move {game.ply + 1}: {color.name.title()} plays {move},"
                        f" but it is {color.opponent.name.title()}'s turn"
                    )
                node, is_taken, is_opening = rules.add_move(game, node, move), True, False
            elif name in (NODE, OPEN, CLOSE):
                if held and (name == CLOSE or not is_opening):
                    self._annotate(game, node, held)
                if name == OPEN:
                    forks.append((node, cursor.node))
                elif name == CLOSE:
                    # A first variation with no move in it: the line ends before the others.
                    stops += [node] * (is_opening and not node.children)
                    node, place = forks.pop()
                    cursor.rewind(place)
                is_taken, is_opening = False, name == OPEN or (is_opening and name == NODE)
            elif name in _SETUP and value.strip():
                raise InvalidValueError(
                    f"{name} changes the stones after the game has begun or in a variation,"
                    " which is not supported"
                )
            else:
                held.append(token)
        self._annotate(game, node, held)
        for stop in stops:
            stop.main, stop.ending = None, None if stop.ending is FOUL else stop.ending
        for commented, parts in self._comments.items():
            commented.comment = "\n".join(parts)
            if commented.time is None and (found := _MILLISECONDS.fullmatch(commented.comment)):
                commented.time = int(found[1]) / 1000

    def _annotate(self, game: Game, node: Node, held: list[Token]) -> None:
        """Give the properties to the node that was added last, as its attributes if it has them."""
        for name, text, _ in held:
            if name == "C":
                self._comments.setdefault(node, []).extend(filter(None, [text]))
            elif name == "PYREASON":
                node.reason = text
            elif name == "PYEND" and (ending := read_result(text)):
                node.ending = ending
            elif name == "PYTIME" and (seconds := _read_seconds(text)) is not None:
                node.time = seconds
            elif name in ("BL", "WL") and _is_movers_clock(game, node, name, text):
                node.time_left = float(text)
            else:
                if name == "PYPROPERTY" and re.match(r"[A-Z0-9_]{1,64}:", text):
                    name, _, text = text.partition(":")
                node.properties.setdefault(name, []).append(text)
        held.clear()

    def _settle_result(self, game: Game) -> None:
        words, last = self.header.get("RE", ""), game.node
        explanation = " ".join(game.root.properties.get("TE", ()))
        self.offset = self._offsets.get("RE", 0)
        rules.add_result(game, read_result(words, explanation), words)
        if last.ending and not explanation.strip().isdigit():
            last.reason = last.reason or explanation
        if words and not ((result := game.outcome()) and words == result_text(result)):
            game.root.properties["RE"] = [words]


def _is_movers_clock(game: Game, node: Node, name: str, text: str) -> bool:
    mover = game.turn if node.forbidden else game.turn.opponent
    is_free = node.parent is not None and node.time_left is None
    return is_free and name[0] == LETTERS[mover] and _read_seconds(text) is not None


# Writing

_LINE_WIDTH = 90
# Among a node's other properties, these would be read back as the game's own.
_RESERVED = _HEADER | {*_SETUP, "PL"}
# A node may have just one value of these, but nodes that were merged can bring several.
_SINGLE = frozenset(
    """AN AP BL BM BR BT CP DM DO DT EV FG GB GC GN GW HA HO IT KM MN N OB ON OT OW PB PC PM PW RE
    RO SO ST TE TM UC US V WL WR WT""".split()  # noqa: SIM905
)


def sgf_text(game: Game) -> str:
    pieces, column = [], 0
    for piece in _pieces(game):
        if column and piece != ")" and (column + len(piece) > _LINE_WIDTH or piece[0] == "("):
            pieces.append("\n")
            column = 0
        pieces.append(piece)
        column += len(piece)
    # A lone surrogate, as in an undecodable file name, has no UTF-8.
    text = re.sub("[\ud800-\udfff]", "\ufffd", "".join(pieces)) + "\n"
    # Every value ends with a bracket, and every variation starts a line.
    values = text.count("]") - text.count("\\]") + text.count("\n(;")
    if values > MAX_GAME_VALUES or len(text.encode()) > MAX_GAME_BYTES:
        cause = f"{MAX_GAME_VALUES:,} values or {MAX_GAME_BYTES >> 20} MB"
        warnings.warn(f"pyengine cannot read back an SGF game of over {cause}", FormatWarning, 2)
    return text


def _pieces(game: Game) -> Iterator[str]:
    """Each node, and each variation's closing bracket."""
    root, last, reserved = game.root, game.last, _RESERVED
    host, info = _host_of_info(game), _game_info(game)
    kept = {name: values for name, values in root.properties.items() if name not in ("RU", "RE")}
    header = _header(game, info * (host is root))
    yield f"(;{header}{_notes(root, kept, root is last, reserved)}"
    pending = [")", *_below(root, game.start.turn)]
    while pending:
        if isinstance(item := pending.pop(), str):
            if item == ")":  # the main line is over
                reserved = _RESERVED - _GAME_INFO
            yield item
            continue
        start, node, color = item
        letter, properties = LETTERS[color], node.properties
        if node.time_left is not None:
            clock = [_number_text(node.time_left), *properties.get(f"{letter}L", ())]
            properties = {**properties, f"{letter}L": clock}
        move = f"{letter}[{point_text(node.move) if node.move else ''}]{info * (node is host)}"
        yield start + move + _notes(node, properties, node is last, reserved)
        pending += _below(node, color.opponent)


def _below(node: Node, turn: Color) -> list[str | tuple[str, Node, Color]]:
    """What follows a node, last first: text, or a node with its start and its mover."""
    if len(node.children) == 1 and node.main:
        return [(";", node.main, turn)]
    items = [item for child in node.children[::-1] for item in (")", ("(;", child, turn))]
    return [*items, "(;)"] if items and not node.main else [*items]


def _host_of_info(game: Game) -> Node:
    """Where the names and the result go. A line may have them only once, so they come after the
    last fork to a variation that has its own."""
    for node in reversed(game.mainline()):
        others = node.parent.children[1:] if node.parent else []
        if any(not _GAME_INFO.isdisjoint(n.properties) for other in others for n in other.walk()):
            return node
    return game.root


def _header(game: Game, info: str) -> str:
    """A file's own words for the rule are kept, with PYRULE unless they are clear and true."""
    start, kept = game.start, game.root.properties.get("RU", [])[:1]
    size = start.width if start.width == start.height else f"{start.width}:{start.height}"
    text = f"GM[4]FF[4]CA[UTF-8]PYFORMAT[{VERSION if start.blocked else 1}]SZ[{size}]"
    if "rule" in game.assumed and start.rule is Rule.FREESTYLE:  # it stays a default, not a fact
        text += _property_text("RU", *kept)
    else:
        is_clear = not kept
        with contextlib.suppress(InvalidValueError):
            is_clear = is_clear or rules.described_rule(kept[0]) == (start.rule, "")
        text += _property_text("RU", *kept or [str(start.rule)])
        text += f"PYRULE[{start.rule}]" * (not is_clear)
    text += f"PYCONNECT[{start.connect}]" * (start.connect != 5) + info
    black, white = map(start.stones, Color)
    for name, points in zip(_SETUP, (black, white, start.blocked), strict=False):
        text += _property_text(name, *map(point_text, points))
    return text + f"PL[{LETTERS[start.turn]}]" * bool(black or white or start.turn is Color.WHITE)


def _game_info(game: Game) -> str:
    """The names and the result: in a file's own words, for as long as those are true."""
    kept, result, ending = game.root.properties, game.result, game.last.ending
    words = "".join(kept.get("RE", ())[:1])
    stated = read_result(words, " ".join(kept.get("TE", ())))
    is_shown = stated and result and not ending and stated.winner == result.winner
    if not (words and (stated == ending or is_shown)):
        words = result_text(result) if result else ""
    texts = {name: getattr(game, attribute) for name, attribute in _NAMES.items()} | {"RE": words}
    return "".join(
        _property_text(name, _one_line(str(text))) for name, text in texts.items() if text
    )


def _notes(
    node: Node, properties: dict[str, list[str]], is_last: bool, reserved: frozenset[str]
) -> str:
    """All that is said of a node but its move."""
    text = ""
    if node.time is not None:
        text += f"PYTIME[{_number_text(node.time)}]"
    if node.ending is not None and not is_last:
        text += f"PYEND[{result_text(node.ending)}]"
    if node.reason:
        text += _property_text("PYREASON", node.reason)
    if properties:
        text += _properties_text(properties, reserved)
    return text + _property_text("C", node.comment) if node.comment else text


def _properties_text(properties: dict[str, list[str]], reserved: frozenset[str]) -> str:
    """The `reserved` names, and what SGF does not allow, go into PYPROPERTY as `name:value`."""
    text, odd = "", []
    for name, values in sorted(properties.items()):
        if not re.fullmatch("(?![BWC]$)[A-Z0-9_]{1,64}", name) or isinstance(values, str):
            raise InvalidValueError(
                f"cannot write the property {name!r}: it needs a name in capitals other than B, W"
                " and C, and a list of texts"
            )
        room = (
            0 if name in reserved or not name.isalpha() else 1 if name in _SINGLE else len(values)
        )
        text += _property_text(name, *values[:room])
        odd += [f"{name}:{value}" for value in values[room:]]
    return text + _property_text("PYPROPERTY", *odd)


def puzzle_game(puzzle: Puzzle) -> Game:
    """A puzzle as SGF's problems are written: it is set up, and the main line is its solution."""
    board, solution = puzzle.board, puzzle.solution.pv
    black, white = map(board.stones, Color)
    game = rules.with_stones(Game(board), black, white, board.blocked, board.turn)
    moves = f"{len(solution[::2])} moves" if solution[2:] else "1 move"
    game.root.comment = f"{board.turn.name.title()} to play and win in {moves}."
    rules.add_moves(game, solution)
    return game
