"""SGF games. Every move of every variation is checked; what we write is FF[4], in UTF-8."""

from __future__ import annotations

import contextlib
import itertools
import re
import warnings
from collections.abc import Iterator

from pyengine._util.checks import short_repr
from pyengine.board import Color, Move, Outcome, Rule, Termination, as_rule
from pyengine.errors import IllegalMoveError, InvalidValueError
from pyengine.formats.rules import (
    FOUL,
    LETTERS,
    add_move,
    described_rule,
    read_result,
    result_text,
    with_stones,
)
from pyengine.formats.sgf_syntax import (
    CLOSE,
    MAX_GAME_BYTES,
    MAX_GAME_VALUES,
    NODE,
    OPEN,
    Scanner,
    Token,
    number_text,
    one_line,
    point_text,
    properties_text,
    property_text,
    read_point,
    read_points,
    read_seconds,
)
from pyengine.formats.source import FormatWarning, Source
from pyengine.game import Game, Node

VERSION = 2
"""Of the private properties, whose names start with PY. It is stored as PYFORMAT. Version 2 adds
PYBLOCKED, and a game without that is still written as version 1."""
HEADERS = {"PB": "black_name", "PW": "white_name", "EV": "event", "DT": "date"}
GAME_INFO = frozenset({*HEADERS, "RE"})
"""What a game has attributes for. A variation that is another game may have its own."""
SETUP = frozenset({"AB", "AW", "AE", "PYBLOCKED"})
SINGLE = frozenset({"GM", "FF", "CA", "SZ", "RU", "RE", "PYFORMAT", "PYCONNECT", "PYRULE"})
"""Properties of the whole game that can have just one value."""

# Gomoku is 4, but Go editors leave it at 1, and ZJRenju writes 5.
_GAMES = ("", "1", "4", "5")
_SIZE = re.compile(r"([0-9]{1,6})(?:\s*[:xX*]\s*([0-9]{1,6}))?")
_TURNS = dict.fromkeys(("b", "black", "1"), Color.BLACK)
_TURNS |= dict.fromkeys(("w", "white", "2"), Color.WHITE)


def _number(header: dict[str, str], name: str) -> int | None:
    if name not in header:
        return None
    if not re.fullmatch("[0-9]{1,6}", text := header[name].strip()):
        raise InvalidValueError(f"{name} must be a whole number, not {short_repr(text)}")
    return int(text)


# Reading

_COLORS = {letter: color for color, letter in LETTERS.items()}
_STARTS = (*_COLORS, OPEN)
_MILLISECONDS = re.compile(r"([0-9]{1,12}) ?ms")
_OWN = frozenset({"PYREASON", "PYEND", "PYTIME", "BL", "WL"})
_QUEST = {"QPR": "BW", "QSLW": "W", "QSLB": "B"}  # the colours of each one's points, in turn
_POINTS = re.compile(r"[a-o]{2}(?:,[a-o]{2}){0,99}")


def read_sgf(source: Source) -> Iterator[Game]:
    scanner, had_header = Scanner(source), False
    for tokens in scanner:
        builder = _Builder(source, scanner.number)
        try:
            game = builder.build(tokens, had_header)
        except ValueError as error:
            source.refuse(scanner.error(builder.offset, error))
        else:
            had_header = bool(builder.header)
            del tokens, builder
            yield game


class _Builder:
    """Turns one game's tokens into a Game. Raises ValueError with the cause, at `offset`."""

    def __init__(self, source: Source, number: int) -> None:
        self._source, self._number = source, number
        self.offset = 0
        self.header: dict[str, str] = {}
        self._offsets: dict[str, int] = {}
        self._results: list[tuple[Node, str]] = []
        self._comments: dict[Node, list[str]] = {}

    def build(self, tokens: list[Token], follows_header: bool) -> Game:
        start = tokens[0][2] if tokens else 0
        names = self._take_header(tokens)
        self.offset = self._offsets.get("SZ", start)
        if follows_header and not self.header and not names:
            raise InvalidValueError("a variation outside any game: a bracket is wrong")
        game = self._set_up(self._empty_game(), tokens)
        vars(game).update(names)
        self._grow(game, tokens)
        if game.node is not (last := game.last):
            game.goto(last)
        self._settle_result(game)
        self._end_other_games(game)
        text = self.header.get("RU", "")
        if text.strip() and text != game.board.rule:
            game.root.properties["RU"] = [text]
        return game

    def _warn(self, cause: str) -> None:
        self._source.warn(f"game {self._number}", cause)

    def _take_header(self, tokens: list[Token]) -> dict[str, str]:
        """Take out the properties of the whole game, which may be anywhere on its main line.
        Past a fork, only what the game has not yet said is taken."""
        rest: list[Token] = []
        names: dict[str, dict[str, None]] = {}
        said: set[str] = set()
        for index, token in enumerate(tokens):
            name, value, offset = token
            if name == CLOSE:
                rest += tokens[index:]
                break
            if name == OPEN:
                said = {*self.header, *names}
            if name in said or not (name in HEADERS or name in SINGLE):
                rest.append(token)
                continue
            text = one_line(value)
            if name in SINGLE:
                self.offset = self._offsets[name] = offset
                first = self.header.setdefault(name, text)
                if first.strip().lower() != text.strip().lower() and name not in ("CA", "FF"):
                    raise InvalidValueError(
                        f"{name} is both {short_repr(first)} and {short_repr(text)}"
                    )
            elif text.strip():
                names.setdefault(name, {})[text] = None
        tokens[:] = rest
        return {HEADERS[name]: ", ".join(texts) for name, texts in names.items()}

    def _empty_game(self) -> Game:
        """The game that the SINGLE properties describe."""
        header = self.header
        if (version := _number(header, "PYFORMAT") or VERSION) > VERSION:
            raise InvalidValueError(f"written by a newer pyengine (format {version})")
        if (kind := header.get("GM", "").strip()) not in _GAMES:
            raise InvalidValueError(f"not five in a row: GM is {short_repr(kind)}, and gomoku is 4")
        size = None
        if "SZ" in header:
            if not (found := _SIZE.fullmatch(header["SZ"].strip())):
                given = short_repr(header["SZ"])
                raise InvalidValueError(
                    f"SZ must be like 15 or 7:6, with sides 3 to 32, not {given}"
                )
            size = int(found[1]), int(found[2] or found[1])
        rule = self._source.rule or (as_rule(header["PYRULE"]) if "PYRULE" in header else None)
        if rule is None:
            rule, doubt = described_rule(header.get("RU", ""))
            if doubt and "PYFORMAT" not in header:
                self._warn(f"{doubt}: give the rule")
        return self._source.game(
            size, rule, _number(header, "PYCONNECT"), 19 if kind == "1" else 15
        )

    def _set_up(self, game: Game, tokens: list[Token]) -> Game:
        """Take out the stones and the turn that are given before the first move."""
        end = next((i for i, token in enumerate(tokens) if token[0] in _STARTS), len(tokens))
        empty, turn, rest = game.board, None, list[Token]()
        stones: dict[Move, str] = {}
        in_node: dict[Move, str] = {}  # a later node may change what an earlier one set up
        room = 16 * empty.width * empty.height
        for token in tokens[:end]:
            name, value, self.offset = token
            if name == NODE:
                in_node.clear()
            if name in SETUP:
                for point in read_points(value, max(empty.size) > 26):
                    empty.index(point)
                    if (room := room - 1) < 0:
                        raise InvalidValueError("the same points are set up over and over")
                    if name != "AE" and in_node.setdefault(point, name) != name:
                        raise InvalidValueError(
                            f"{point} is set up by both {in_node[point]} and {name}"
                        )
                    stones[point] = name
            elif name != "PL":
                rest += self._as_moves(token) if name.startswith("Q") else [token]
            elif (turn := _TURNS.get(value.strip().lower())) is None:
                raise InvalidValueError(f"PL must be B or W, not {short_repr(value)}")
        tokens[:end] = rest
        turn = turn or next((_COLORS[name] for name, _, _ in tokens if name in _COLORS), None)
        black, white, blocked = (
            [p for p in stones if stones[p] == name] for name in ("AB", "AW", "PYBLOCKED")
        )
        if turn is None and len(black) - len(white) not in (0, 1):
            raise InvalidValueError(
                f"{len(black)} black and {len(white)} white stones do not say whose move it is:"
                " add PL[B] or PL[W]"
            )
        return (
            with_stones(game, black, white, blocked, turn)
            if stones or turn is Color.WHITE
            else game
        )

    def _as_moves(self, token: Token) -> Iterator[Token]:
        """Gomoku Quest has the first moves in properties of its own."""
        name, value, offset = token
        if name in _QUEST and "PYFORMAT" not in self.header:
            for letter, point in zip(itertools.cycle(_QUEST[name]), re.findall(r"[^\s,]+", value)):
                yield from [(NODE, "", offset), (letter, point, offset)]
            return
        if _POINTS.fullmatch(value):
            self._warn(f"{name} may hold opening stones, which were not put on the board")
        yield token

    def _grow(self, game: Game, tokens: list[Token]) -> None:
        """Build the tree. An SGF node without a move is merged into the move before it, or, at
        the start of a variation, into the move after it."""
        side = max(game.board.size)
        node, forks, stops = game.root, list[tuple[Node, Node]](), list[Node]()
        held: list[Token] = []  # properties whose move may still come
        in_root, moved, opening = True, False, False
        for token in tokens:
            name, value, offset = token
            if name in _COLORS:
                self.offset, color = offset, _COLORS[name]
                passes = not value.strip() or (value == "tt" and side <= 19)
                in_turn = color is game.turn
                if passes and (not in_turn or node.forbidden or game.board.is_game_over()):
                    held.append(("C", f"{color.name.title()} passes.", offset))
                    continue
                if held and (in_root or moved):
                    self._annotate(game, node, held)
                move = None if passes else read_point(value, side > 26)
                if not in_turn and not node.forbidden:
                    raise IllegalMoveError(
                        f"move {game.ply + 1}: {color.name.title()} plays {move},"
                        f" but it is {color.opponent.name.title()}'s turn"
                    )
                node, moved, opening = add_move(game, node, move), True, False
            elif name in (NODE, OPEN):
                if held and not opening:
                    self._annotate(game, node, held)
                if name == OPEN:
                    forks.append((node, game.node))
                    opening = True
                in_root, moved = in_root and token is tokens[0] and name == NODE, False
            elif name == CLOSE:
                self._annotate(game, node, held)
                # A first variation with no move in it: the line ends before the others.
                if opening and not node.children:
                    stops.append(node)
                node, place = forks.pop()
                game.rewind(place)
                moved = opening = False
            elif name in SETUP and value.strip():
                self.offset = offset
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
        """Give the properties to the node that was added last."""
        for name, text, _ in held:
            if name == "C":
                if text:
                    self._comments.setdefault(node, []).append(text)
            elif name not in _OWN or not _take_own(game, node, name, text):
                if name == "PYPROPERTY" and re.match(r"[A-Z0-9_]{1,64}:", text):
                    name, _, text = text.partition(":")
                elif name == "RE":
                    self._results.append((node, text))
                node.properties.setdefault(name, []).append(text)
        held.clear()

    def _end_other_games(self, game: Game) -> None:
        """A variation with a result of its own is a game that shares this one's opening."""
        main = {game.root, *game.mainline()} if self._results else set()
        for node, text in self._results:
            last = (node.line() or [node])[-1]
            if last in main or last.ending or last.forbidden:
                continue
            if not game.board_at(last).is_game_over():
                last.ending = read_result(text)

    def _settle_result(self, game: Game) -> None:
        text, last = self.header.get("RE", ""), game.node
        explanation = " ".join(game.root.properties.get("TE", ()))
        stated, visible = read_result(text, explanation), game.board.outcome()
        fouled = last.foul is not None
        proof = FOUL if fouled else visible
        if stated and proof and stated.winner != proof.winner:
            if stated.termination not in (Termination.TIME, Termination.FORFEIT):
                self.offset = self._offsets["RE"]
                end = "Black plays a forbidden move" if fouled else str(proof)
                raise InvalidValueError(
                    f"the result is {short_repr(text)}, but under the {game.board.rule} rule the"
                    f" moves end otherwise ({end}): mend it, or give the rule"
                )
            last.ending = stated
        elif stated and not visible:
            unexplained = stated.termination is Termination.RECORDED
            last.ending = FOUL if fouled and unexplained else stated
        if last.ending and not explanation.strip().isdigit():
            last.reason = last.reason or explanation
        result = last.ending or proof
        if text.strip() and not (result and text == result_text(result)):
            game.root.properties["RE"] = [text]


def _take_own(game: Game, node: Node, name: str, text: str) -> bool:
    """Store a property that has an attribute of its own, if its value fits that."""
    mover = LETTERS[game.turn if node.forbidden else game.turn.opponent]
    if name == "PYREASON":
        node.reason = text
    elif name == "PYEND" and (ending := read_result(text)):
        node.ending = ending
    elif (seconds := read_seconds(text)) is None:
        return False
    elif name == "PYTIME":
        node.time = seconds
    elif name == f"{mover}L" and node.parent and node.time_left is None:
        node.time_left = seconds
    else:
        return False
    return True


# Writing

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
    text = re.sub("[\ud800-\udfff]", "\ufffd", "".join(pieces)) + "\n"
    # Every value ends with a bracket, and every variation starts a line.
    values = text.count("]") - text.count("\\]") + text.count("\n(;")
    if values > MAX_GAME_VALUES or len(text.encode()) > MAX_GAME_BYTES:  # from a large library
        cause = f"more than {MAX_GAME_VALUES:,} values or {MAX_GAME_BYTES >> 20} MB"
        warning = FormatWarning(f"pyengine cannot read back an SGF game of {cause}")
        warnings.warn(warning, stacklevel=2)
    return text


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
    board = f"GM[4]FF[4]CA[UTF-8]PYFORMAT[{VERSION if start.blocked else 1}]SZ[{size}]"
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
    board += property_text("PYBLOCKED", *map(point_text, start.blocked))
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
