"""Reads SGF, a game at a time, and checks every move of every variation."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from pyengine._util.checks import shown
from pyengine.board import Board, Move, Termination
from pyengine.errors import IllegalMoveError, InvalidValueError
from pyengine.game import Game, Node, Replay
from pyengine.notation import sgf_header, sgf_values
from pyengine.notation.sgf_header import SETUP, SINGLE
from pyengine.notation.sgf_syntax import CLOSE, NODE, OPEN, RawGame, Scanner, Token
from pyengine.notation.sgf_values import HEADERS, LETTERS
from pyengine.notation.source import Source
from pyengine.notation.variant import FOUL, Options, end_by_foul, why_refused

_COLORS = {letter: color for color, letter in LETTERS.items()}
_MILLISECONDS = re.compile(r"([0-9]{1,12}) ?ms")
_OWN = frozenset({"PYREASON", "PYEND", "PYTIME", "BL", "WL"})
_QUEST = {"QPR": "BW", "QSLW": "W", "QSLB": "B"}  # the colours of each one's points, in turn
_POINTS = re.compile(rb"[a-o]{2}(?:,[a-o]{2}){0,99}")


def read_sgf(source: Source, options: Options) -> Iterator[Game]:
    had_header = False
    for raw in Scanner(source, options.refuse):
        builder = _Builder(raw, source, options)
        try:
            game = builder.build(had_header)
        except ValueError as error:
            options.refuse(source.error(raw.place(builder.offset), error))
        else:
            had_header = builder.has_header
            del raw, builder
            yield game


class _Builder:
    """Turns one game's tokens into a Game. Raises ValueError with the cause, at `offset`."""

    def __init__(self, raw: RawGame, source: Source, options: Options) -> None:
        self._raw, self._source, self._options = raw, source, options
        self.offset = raw.tokens[0][2] if raw.tokens else 0
        self.has_header = False
        self._header: dict[str, str] = {}
        self._offsets: dict[str, int] = {}
        self._texts: dict[bytes, str] = {}
        self._plain: dict[bytes, str] = {}
        self._results: list[tuple[Node, str]] = []
        self._comments: dict[Node, list[str]] = {}
        self._fouls: list[Node] = []
        self._movers: dict[Node, str] = {}

    def build(self, follows_header: bool) -> Game:
        self._decode()
        start = self.offset
        tokens, names = self._take_header()
        self.offset, self.has_header = start, bool(self._header)
        if follows_header and not self.has_header and not names:
            raise InvalidValueError("a variation outside any game: a bracket is wrong")
        self.offset = self._offsets.get("SZ", start)
        board, assumed = sgf_header.empty_board(self._header, self._options, self._warn)
        tokens, board = self._take_setup(self._with_opening(tokens), board)
        game = Game(board)
        vars(game).update(names, assumed=assumed)
        self._grow(game.root, Replay(board), tokens)
        game.goto(game.last)
        self._settle_result(game)
        for foul in self._fouls:
            end_by_foul(foul)
        self._end_other_games(game)
        text = self._header.get("RU", "")
        if text.strip() and text != game.board.rule:
            game.root.properties["RU"] = [text]
        return game

    def _warn(self, cause: str) -> None:
        self._source.warn(f"game {self._raw.number}", cause)

    def _decode(self) -> None:
        tokens = self._raw.tokens
        if foreign := [value for _, value, _ in tokens if not value.isascii()]:
            stated = next((value for name, value, _ in tokens if name == "CA"), b"")
            place = f"game {self._raw.number}"
            _, self._texts = self._source.texts(place, foreign, stated[:50].decode("latin-1"))

    def _text(self, value: bytes) -> str:
        if (text := self._plain.get(value)) is None:
            written = self._texts.get(value) or value.decode(errors="replace")
            text = self._plain[value] = sgf_values.unescape(written)
        return text

    def _take_header(self) -> tuple[list[Token], dict[str, str]]:
        """Take out the properties of the whole game, which may be anywhere on its main line.
        Past a fork, only what the game has not yet said is taken."""
        tokens, rest = self._raw.tokens, []
        names: dict[str, dict[str, None]] = {}
        said: set[str] = set()
        for index, token in enumerate(tokens):
            name, value, offset = token
            if name == CLOSE:
                rest += tokens[index:]
                break
            if name == OPEN:
                said = {*self._header, *names}
            if name in said or not (name in HEADERS or name in SINGLE):
                rest.append(token)
                continue
            text = sgf_values.one_line(self._text(value))
            if name in SINGLE:
                self.offset = self._offsets[name] = offset
                first = self._header.setdefault(name, text)
                if first.strip().lower() != text.strip().lower() and name not in ("CA", "FF"):
                    raise InvalidValueError(f"{name} is both {shown(first)} and {shown(text)}")
            elif text.strip():
                names.setdefault(name, {})[text] = None
        tokens.clear()
        return rest, {HEADERS[name]: ", ".join(texts) for name, texts in names.items()}

    def _with_opening(self, tokens: list[Token]) -> list[Token]:
        """Gomoku Quest has the first moves in properties of its own: make moves of those."""
        opening: list[Token] = []
        for index, token in enumerate(tokens):
            name, value, offset = token
            if name in _COLORS or name == OPEN:
                tokens[:index] = opening
                return tokens
            if name in _QUEST and "PYFORMAT" not in self._header:
                points = re.findall(rb"[^\s,]+", value)
                for letter, point in zip(itertools.cycle(_QUEST[name]), points):
                    opening += [(NODE, b"", offset), (letter, point, offset)]
                continue
            if name.startswith("Q") and _POINTS.fullmatch(value):
                self._warn(f"{name} may hold opening stones, which were not put on the board")
            opening.append(token)
        return opening

    def _take_setup(self, tokens: list[Token], empty: Board) -> tuple[list[Token], Board]:
        """Take out the stones and the turn that are given before the first move."""
        setup, turn, rest = sgf_header.Setup(empty), None, []
        for index, token in enumerate(tokens):
            name, value, offset = token
            if name in _COLORS or name == OPEN:
                rest += tokens[index:]
                break
            if name == NODE:
                setup.next_node()
            if name in SETUP:
                self.offset = offset
                setup.add(name, value)
            elif name == "PL":
                self.offset = offset
                turn = sgf_header.read_turn(value)
            else:
                rest.append(token)
        first = next((_COLORS[name] for name, _, _ in rest if name in _COLORS), None)
        tokens.clear()
        return rest, setup.board(turn or first)

    def _grow(self, root: Node, replay: Replay, tokens: list[Token]) -> None:
        """Build the tree. An SGF node without a move is merged into the move before it, or, at
        the start of a variation, into the move after it."""
        large, has_tt = max(replay.board.size) > 26, max(replay.board.size) > 19
        node, forks = root, []
        self._movers[root] = LETTERS[replay.board.turn.opponent]
        stops: list[Node] = []
        held: list[Token] = []  # properties whose move may still come
        in_root, moved, opening = True, False, False
        for token in itertools.chain(tokens, [(CLOSE, b"", 0)]):
            name, value, offset = token
            if name == NODE:
                if held and not opening:
                    self._annotate(node, held)
                in_root, moved = in_root and token is tokens[0], False
            elif name in _COLORS:
                self.offset = offset
                passes = not value.strip() or (value == b"tt" and not has_tt)
                if passes and (
                    name == self._movers[node] or node.forbidden or replay.board.is_game_over()
                ):
                    held.append(("C", f"{_COLORS[name].name.title()} passes.".encode(), offset))
                    continue
                if held and (in_root or moved):
                    self._annotate(node, held)
                move = None if passes else sgf_values.read_point(value, large)
                node = self._play(node, replay, name, move)
                moved, opening = True, False
            elif name == OPEN:
                if held and not opening:
                    self._annotate(node, held)
                forks.append(node)
                in_root, moved, opening = False, False, True
            elif name == CLOSE:
                if held:
                    self._annotate(node, held)
                # A first variation with no move in it: the line ends before the others.
                if opening and not node.children:
                    stops.append(node)
                fork = forks.pop() if forks else node
                while node is not fork and node.parent is not None:
                    if not node.forbidden:
                        replay.pop()
                    node = node.parent
                moved = opening = False
            elif name in SETUP and value.strip():
                self.offset = offset
                raise InvalidValueError(
                    f"{name} changes the stones after the game has begun or in a variation,"
                    " which is not supported"
                )
            else:
                held.append(token)
        for stop in stops:
            stop.main = None
        for commented, parts in self._comments.items():
            commented.comment = "\n".join(parts)
            if commented.time is None and (found := _MILLISECONDS.fullmatch(commented.comment)):
                commented.time = int(found[1]) / 1000

    def _play(self, above: Node, replay: Replay, letter: str, move: Move | None) -> Node:
        if above.forbidden:
            raise IllegalMoveError(
                f"move {len(replay.steps) + 1}: {above.move} is forbidden to Black, yet the game"
                " goes on; if it is not renju, give the rule"
            )
        node = above.add(move)
        try:
            replay.push(move)
        except IllegalMoveError as error:
            if letter != "B" or not replay.is_foul(move):
                guessed = "SZ" not in self._header and self._options.size is None
                raise IllegalMoveError(why_refused(replay, move, error, guessed)) from None
            node.forbidden = True
            self._fouls.append(node)
        if letter == self._movers[above]:
            color = _COLORS[letter]
            raise IllegalMoveError(
                f"move {len(replay.steps)}: {color.name.title()} plays {move},"
                f" but it is {color.opponent.name.title()}'s turn"
            )
        self._movers[node] = letter
        return node

    def _annotate(self, node: Node, held: list[Token]) -> None:
        for name, value, _ in held:
            text = self._text(value)
            if name == "C":
                if text:
                    self._comments.setdefault(node, []).append(text)
            elif name not in _OWN or not self._take_own(node, name, text):
                if name == "PYPROPERTY" and re.match(r"[A-Z0-9_]{1,64}:", text):
                    name, _, text = text.partition(":")
                elif name == "RE":
                    self._results.append((node, text))
                node.properties.setdefault(name, []).append(text)
        held.clear()

    def _take_own(self, node: Node, name: str, text: str) -> bool:
        """Store a property that has an attribute of its own."""
        if name == "PYREASON":
            node.reason = text
            return True
        if name == "PYEND" and (ending := sgf_values.read_result(text)):
            node.ending = ending
            return True
        if name not in ("PYTIME", "BL", "WL") or (seconds := sgf_values.read_seconds(text)) is None:
            return False
        if name == "PYTIME":
            node.time = seconds
            return True
        if node.parent and node.time_left is None and self._movers[node] == name[0]:
            node.time_left = seconds
            return True
        return False

    def _end_other_games(self, game: Game) -> None:
        """A variation with a result of its own is a game that shares this one's opening."""
        main = {game.root, *game.mainline()} if self._results else set()
        for node, text in self._results:
            last = (node.line() or [node])[-1]
            if last in main or last.ending or last.forbidden:
                continue
            if not game.board_at(last).is_game_over():
                last.ending = sgf_values.read_result(text)

    def _settle_result(self, game: Game) -> None:
        text, last = self._header.get("RE", ""), game.node
        explanation = " ".join(game.root.properties.get("TE", ()))
        stated, visible = sgf_values.read_result(text, explanation), game.board.outcome()
        fouled = last.foul is not None
        proof = FOUL if fouled else visible
        if stated and proof and stated.winner != proof.winner:
            if stated.termination not in (Termination.TIME, Termination.FORFEIT):
                self.offset = self._offsets["RE"]
                end = "Black plays a forbidden move" if fouled else str(proof)
                raise InvalidValueError(
                    f"the result is {shown(text)}, but under the {game.board.rule} rule the moves"
                    f" end otherwise ({end}): mend it, or give the rule"
                )
            last.ending = stated
        elif stated and not visible:
            unexplained = stated.termination is Termination.RECORDED
            last.ending = FOUL if fouled and unexplained else stated
        if last.ending and not explanation.strip().isdigit():
            last.reason = last.reason or explanation
        result = last.ending or proof
        if text.strip() and not (result and text == sgf_values.result_text(result)):
            game.root.properties["RE"] = [text]
