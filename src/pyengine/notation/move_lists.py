"""Bare moves: one game, or a list of one game a line, as move text or as pairs of numbers."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator

from pyengine._util.checks import shown
from pyengine.board import Board, Color, Move, Outcome, Termination
from pyengine.errors import FormatError, IllegalMoveError, InvalidMoveError, InvalidValueError
from pyengine.game import Game, Replay, moves_and_passes
from pyengine.notation import list_kinds
from pyengine.notation.move_lines import RESULT, Line, move_lines
from pyengine.notation.sgf_values import read_result
from pyengine.notation.source import Source
from pyengine.notation.variant import Options, why_refused

_INTEGER = re.compile(r"[-+]?[0-9]{1,6}")
_BRACKETS = re.compile(r"[()\[\]]")
_ORNAMENTS = re.compile(r"(?<=[0-9])[!?]{1,2}(?!\S)|->|[\[\]]")
_MOST_MOVES = 2 * 32 * 32  # with a pass after each
_HINTS = {
    "moves": "; if each line is a game, give the format pos",
    "offsets": "; if the numbers are x,y from 0 at the top left, give the format xy",
}


def read_text(source: Source, options: Options, format: str | None = None) -> Iterator[Game]:
    """`format` is "moves", "pos", "offsets" or "xy"; "list" for one position a line; or None."""
    lines = move_lines(source)
    head = list(itertools.islice(lines, 50))
    if not head:
        return
    empty, doubt, hint = options.board(), "", ""
    if format is None or format == "list":
        format, doubt = list_kinds.choose(head, empty, wants_list=format == "list")
        _refuse_pairs(source, head[0], format)
        if doubt or (format == "moves" and len(head) > 1):
            hint = _HINTS.get(format, "")
    is_column = format == "xy" and all(len(_INTEGER.findall(line.text)) <= 2 for line in head)
    lines = itertools.chain(head, lines)
    games: Iterable[Iterable[Line]] = [lines] if format == "moves" or is_column else zip(lines)
    for game_lines in games:
        try:
            game = _Player(source, options, empty, format, hint).play(game_lines)
        except FormatError as error:
            options.refuse(error)
            continue
        if doubt:
            source.warn("", doubt)
            doubt = ""
        yield game


def line_text(game: Game, format: str, flip: bool = False) -> str:
    """The main line as one line of text; in xy, a move to a line."""
    board = game.board
    moves = [node.move and _flipped(node.move, board, flip) for node in game.mainline()]
    if not moves:
        raise InvalidValueError(f"the format {format} cannot hold a game without moves")
    if format == "xy":
        return "".join(f"{move.x},{move.y}\n" for move in moves if move)
    if format == "offsets":
        x, y = board.width // 2, board.height // 2
        return ", ".join(f"{move.x - x},{move.y - y}" for move in moves if move) + "\n"
    return (" " * (format == "moves")).join(str(move or "pass") for move in moves) + "\n"


def _flipped(move: Move, board: Board, flip: bool) -> Move:
    if not flip:
        return move
    return Move(move.x, board.height - 1 - move.y) if 0 <= move.y < board.height else move


def _refuse_pairs(source: Source, first: Line, format: str) -> None:
    if format in ("offsets", "xy") and _BRACKETS.search(first.text):
        raise source.error(
            first.place,
            "pairs of numbers in brackets could be (x, y) or (row, column), from 0, from 1 or from"
            " the centre: give the format xy for (x, y) from 0 at the top left, or offsets",
        )


def _named_moves(text: str) -> Iterator[Move | None]:
    """None is a pass."""
    return moves_and_passes(_ORNAMENTS.sub(" ", list_kinds.MOVE_NUMBER.sub(" ", text)))


def _numbered_moves(text: str, origin: Move) -> Iterator[Move]:
    most = 2 * _MOST_MOVES + 2
    words = _BRACKETS.sub(" ", text).replace(",", " ").split(None, most)[:most]
    for word in words:
        if not _INTEGER.fullmatch(word):
            raise InvalidMoveError(f"cannot read {shown(word)}: expected a whole number")
    if len(words) % 2:
        raise InvalidMoveError(f"the numbers come in pairs, but there are {len(words)}")
    for dx, dy in zip(words[::2], words[1::2], strict=True):
        yield Move(int(dx) + origin.x, int(dy) + origin.y)


class _Player:
    """Plays the lines of one game."""

    def __init__(
        self, source: Source, options: Options, empty: Board, format: str, hint: str
    ) -> None:
        self._source, self._options, self._format, self._hint = source, options, format, hint
        self._empty, self._replay = empty, Replay(empty)
        self._result: Outcome | None = None
        self._is_over = False

    def play(self, lines: Iterable[Line]) -> Game:
        for line in lines:
            try:
                self._play_line(line)
            except (InvalidMoveError, IllegalMoveError) as error:
                raise self._source.error(line.place, error) from None
        if None in self._replay.steps:
            game = Game(self._empty)
            for move in self._replay.steps:
                game.push(move or "pass")
        else:
            game = Game(self._replay.board)
        game.assumed = self._options.assumed(has_size=False, has_rule=False)
        game.source_format = self._format
        if self._result and not game.is_game_over():
            game.node.ending = self._result
        return game

    def _play_line(self, line: Line) -> None:
        if line.fault:
            raise InvalidMoveError(line.fault)
        if self._is_over:
            raise InvalidMoveError(f"{shown(line.text)} comes after the game's result{self._hint}")
        if self._format in ("offsets", "xy"):
            centre = Move(self._empty.width // 2, self._empty.height // 2)
            self._push(_numbered_moves(line.text, Move(0, 0) if self._format == "xy" else centre))
        elif result := RESULT.search(line.text, max(0, len(line.text) - 40)):
            self._push(_named_moves(line.text[: result.start()]))
            self._end(result[1])
        else:
            self._push(_named_moves(line.text))

    def _push(self, moves: Iterable[Move | None]) -> None:
        for written in moves:
            replay = self._replay
            move = written and _flipped(written, self._empty, self._options.flip)
            if len(replay.steps) == _MOST_MOVES:
                raise InvalidMoveError(f"one game has more than {_MOST_MOVES:,} moves and passes")
            try:
                replay.push(move)
            except IllegalMoveError as error:
                cause = why_refused(replay, move, error, self._options.size is None)
                says_more = ";" in cause and self._format == "moves"
                raise IllegalMoveError(cause + self._hint * (not says_more)) from None

    def _end(self, text: str) -> None:
        words, visible = text.lower(), self._replay.board.outcome()
        if "resign" in words and "+" not in words:
            named = (color for color in Color if words.startswith(str(color)))
            loser = next(named, self._replay.board.turn)
            self._result = Outcome(loser.opponent, Termination.RESIGNATION)
        else:
            self._result = read_result(words)
        self._is_over = True
        if self._result and visible and visible.winner != self._result.winner:
            raise InvalidMoveError(
                f"the result is {shown(text)}, but under the {self._empty.rule} rule the moves end"
                f" otherwise ({visible}); 1-0 is a win for Black"
            )
