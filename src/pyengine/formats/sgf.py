"""SGF games. Every move of every variation is checked; what we write is FF[4], in UTF-8."""

from __future__ import annotations

import contextlib
import itertools
import re
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pyengine._util.checks import short_repr
from pyengine.board import Color, Move, Rule, Termination, as_rule
from pyengine.errors import IllegalMoveError, InvalidValueError
from pyengine.formats import rules
from pyengine.formats import sgf_syntax as syntax
from pyengine.formats.rules import FOUL, LETTERS, read_result, result_text
from pyengine.formats.sgf_syntax import CLOSE, NODE, OPEN, Token, point_text, property_text
from pyengine.formats.source import FormatWarning, Source
from pyengine.game import Game, Node
from pyengine.game.tree import set_up

if TYPE_CHECKING:
    from pyengine.engine.solver import Puzzle

VERSION = 2
"""Of the private properties, whose names start with PY. It is stored as PYFORMAT. Version 2 adds
PYBLOCKED, and a game without that is still written as version 1."""

_NAMES = {"PB": "black_name", "PW": "white_name", "EV": "event", "DT": "date"}
_GAME_INFO = frozenset({*_NAMES, "RE"})  # a variation that is another game may have its own
_DECISIVE = frozenset({"GM", "SZ", "RU", "RE", "PYFORMAT", "PYCONNECT", "PYRULE"})
_HEADER = _GAME_INFO | _DECISIVE | {"FF", "CA"}
_SETUP = ("AB", "AW", "PYBLOCKED", "AE")

# Reading

_GAMES = ("", "1", "4", "5")  # gomoku is 4, but Go editors leave it at 1, and ZJRenju writes 5
_SIZE = re.compile(r"([0-9]{1,6})(?:\s*[:xX*]\s*([0-9]{1,6}))?")
_COLORS = {letter: color for color, letter in LETTERS.items()}
_TURNS = _COLORS | {"BLACK": Color.BLACK, "WHITE": Color.WHITE, "1": Color.BLACK, "2": Color.WHITE}
_MILLISECONDS = re.compile(r"([0-9]{1,12}) ?ms")
_QUEST = {"QPR": "BW", "QSLW": "W", "QSLB": "B"}
"""Gomoku Quest has the first moves in properties of its own. These are their colours, in turn."""


def read_sgf(source: Source) -> Iterator[Game]:
    scanner, had_header = syntax.Scanner(source), False
    for tokens in scanner:
        reader = _Reader(source, f"game {scanner.number}")
        try:
            game = reader.read(tokens, had_header)
        except ValueError as error:
            source.refuse(scanner.error(reader.offset, error))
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
                first = self.header.setdefault(name, text := syntax.one_line(value))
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
                for point in syntax.read_points(value, max(empty.size)):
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
                move = None if passes else syntax.read_point(value, side)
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
            elif name == "PYTIME" and (seconds := syntax.read_seconds(text)) is not None:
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
        stated, shown = read_result(words, explanation), FOUL if last.foul else game.board.outcome()
        if stated and shown and stated.winner != shown.winner:
            if stated.termination not in (Termination.TIME, Termination.FORFEIT):
                self.offset = self._offsets["RE"]
                raise rules.contradiction(game, words, shown)
            last.ending = stated
        elif stated and (not shown or (last.foul and stated.termination != Termination.RECORDED)):
            last.ending = stated
        if last.ending and not explanation.strip().isdigit():
            last.reason = last.reason or explanation
        if words and not ((result := last.ending or shown) and words == result_text(result)):
            game.root.properties["RE"] = [words]


def _is_movers_clock(game: Game, node: Node, name: str, text: str) -> bool:
    mover = game.turn if node.forbidden else game.turn.opponent
    is_free = node.parent is not None and node.time_left is None
    return is_free and name[0] == LETTERS[mover] and syntax.read_seconds(text) is not None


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
    if values > syntax.MAX_GAME_VALUES or len(text.encode()) > syntax.MAX_GAME_BYTES:
        cause = f"{syntax.MAX_GAME_VALUES:,} values or {syntax.MAX_GAME_BYTES >> 20} MB"
        warnings.warn(f"pyengine cannot read back an SGF game of over {cause}", FormatWarning, 2)
    return text


def puzzle_game(puzzle: Puzzle) -> Game:
    """A puzzle as SGF's problems are written: it is set up, and the main line is its solution."""
    board, solution = puzzle.board, puzzle.solution.pv
    black, white = map(board.stones, Color)
    game, moves = Game(set_up(board, black, white, board.turn, board.blocked)), len(solution[::2])
    task = f"{board.turn.name.title()} to play and win in {moves} move{'s' * (moves != 1)}."
    game.root.comment = task
    for move in solution:
        game.push(move)
    return game


def _pieces(game: Game) -> Iterator[str]:
    """Each node, and each variation's closing bracket."""
    root, last, reserved = game.root, game.last, _RESERVED
    host, info = _host_of_info(game), _game_info(game)
    kept = {name: values for name, values in root.properties.items() if name not in ("RU", "RE")}
    header = _header(game, info * (host is root))
    yield f"(;{header}{_notes(root, kept, root is last, reserved)}"
    pending = [None, *_below(root, game.start.turn)]
    while pending:
        if (item := pending.pop()) is None:
            reserved = _RESERVED - _GAME_INFO  # the main line is over
            yield ")"
            continue
        start, node, color = item
        if node is None:
            yield start
            continue
        letter, properties = LETTERS[color], node.properties
        if node.time_left is not None:
            clock = [syntax.number_text(node.time_left), *properties.get(f"{letter}L", ())]
            properties = {**properties, f"{letter}L": clock}
        move = f"{letter}[{point_text(node.move) if node.move else ''}]{info * (node is host)}"
        yield start + move + _notes(node, properties, node is last, reserved)
        pending += _below(node, color.opponent)


def _below(node: Node, turn: Color) -> list[tuple[str, Node | None, Color] | None]:
    """What follows a node, last first. None closes a variation."""
    if len(node.children) == 1 and node.main:
        return [(";", node.main, turn)]
    items = [item for child in node.children[::-1] for item in (None, ("(;", child, turn))]
    return [*items, ("(;)", None, turn)] if items and not node.main else [*items]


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
        text += property_text("RU", *kept)
    else:
        is_clear = not kept
        with contextlib.suppress(InvalidValueError):
            is_clear = is_clear or rules.described_rule(kept[0]) == (start.rule, "")
        text += property_text("RU", *kept or [str(start.rule)])
        text += f"PYRULE[{start.rule}]" * (not is_clear)
    text += f"PYCONNECT[{start.connect}]" * (start.connect != 5) + info
    black, white = map(start.stones, Color)
    for name, points in zip(_SETUP, (black, white, start.blocked), strict=False):
        text += property_text(name, *map(point_text, points))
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
        property_text(name, syntax.one_line(str(text))) for name, text in texts.items() if text
    )


def _notes(
    node: Node, properties: dict[str, list[str]], is_last: bool, reserved: frozenset[str]
) -> str:
    """All that is said of a node but its move."""
    text = ""
    if node.time is not None:
        text += f"PYTIME[{syntax.number_text(node.time)}]"
    if node.ending is not None and not is_last:
        text += f"PYEND[{result_text(node.ending)}]"
    if node.reason:
        text += property_text("PYREASON", node.reason)
    if properties:
        text += _properties_text(properties, reserved)
    return text + property_text("C", node.comment) if node.comment else text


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
        text += property_text(name, *values[:room])
        odd += [f"{name}:{value}" for value in values[room:]]
    return text + property_text("PYPROPERTY", *odd)
