"""Bare moves: one game as move text, and lists of one game a line in either notation."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from pyengine._util.checks import shown
from pyengine.board import Board, Move, iter_moves, move_text
from pyengine.errors import FormatError, IllegalMoveError, InvalidMoveError, InvalidValueError
from pyengine.notation.source import Source
from pyengine.notation.variant import Options, why_refused
from pyengine.record import Record

_OFFSETS = re.compile(r"[-+0-9\s,]+")
_INTEGER = re.compile(r"[-+]?[0-9]{1,6}")
_MOVE_NUMBER = re.compile(r"(?<!\w)[0-9]{1,4}\.+")
_LIKE_DATA = re.compile(r"(?<![a-z0-9.])[a-z]{1,2}[0-9]{1,2}(?![0-9.])|[0-9],\s*-?[0-9]", re.I)
_WORD_OR_RULE = re.compile(r"[^\W\d_]{3}|^[-=*_~ ]{3,}$")
_SPELLINGS = str.maketrans({";": ",", '"': " ", "\u2212": "-", "\u2013": "-", "\u3001": ","})
_MOST_MOVES = 32 * 32

Line = tuple[int, str]


def read_text(source: Source, options: Options, notation: str | None = None) -> Iterator[Record]:
    """`notation` is "moves", "pos" or "offsets"; "list" for either of the last two; or None."""
    lines = _data_lines(source)
    head = list(itertools.islice(lines, 50))
    if not head:
        return
    lines = itertools.chain(head, lines)
    guessed = notation is None
    if notation in (None, "list") and _OFFSETS.fullmatch(head[0][1]):
        notation = "offsets"
    elif notation == "list" or (guessed and _is_list([text for _, text in head])):
        notation = "pos"
    empty = options.board()
    if notation not in ("pos", "offsets"):
        hint = "; if each line is a game, give the format pos" * (guessed and len(head) > 1)
        yield _record(_play(source, options, empty, lines, _pos_moves, hint), options)
        return
    read = _offset_moves if notation == "offsets" else _pos_moves
    for line in lines:
        try:
            board = _play(source, options, empty.copy(), [line], read)
        except FormatError as error:
            options.refuse(error)
        else:
            yield _record(board, options)


def _record(board: Board, options: Options) -> Record:
    game = Record(board)
    game.assumed = options.assumed(has_size=False, has_rule=False)
    return game


def line_text(game: Record, notation: str, flip: bool = False) -> str:
    """The main line as one line of text."""
    board = game.board
    moves = [_flipped(node.move, board, flip) for node in game.mainline() if node.move]
    if not moves:
        raise InvalidValueError(f"the format {notation} cannot hold a game without moves")
    if notation == "offsets":
        x, y = board.width // 2, board.height // 2
        return ", ".join(f"{move.x - x},{move.y - y}" for move in moves) + "\n"
    return (move_text(moves) if notation == "moves" else "".join(map(str, moves))) + "\n"


def _flipped(move: Move, board: Board, flip: bool) -> Move:
    if not flip:
        return move
    return Move(move.x, board.height - 1 - move.y) if 0 <= move.y < board.height else move


def _data_lines(source: Source) -> Iterator[Line]:
    """The lines of moves, without comments, a title, or text at the end."""
    title: Line | None = None
    aside: Line | None = None
    began = False
    for number, raw in source.lines():
        text = raw.partition("#")[0]
        text = text if text.isascii() else unicodedata.normalize("NFKC", text)
        if not (text := text.translate(_SPELLINGS).strip(", \t")):
            continue
        if _WORD_OR_RULE.search(text) and not _LIKE_DATA.search(text):
            title = title or (number, raw)
            aside = aside or ((number, raw) if began else None)
            continue
        if aside is not None:
            raise source.error(f"line {aside[0]}", f"expected moves, not {shown(aside[1])}")
        began = True
        yield number, text
    if title is not None and not began:
        raise source.error(
            f"line {title[0]}", f"expected SGF, psq, rec, moves or openings, not {shown(title[1])}"
        )


def _is_list(lines: list[str]) -> bool:
    """One game a line, or one game over several? A list runs its moves together, or starts every
    line with the same move."""
    if len(lines) < 2:
        return False
    run_together = not any(re.search(r"[\s,]", line) for line in lines)
    try:
        starts = [list(itertools.islice(iter_moves(line), 3)) for line in lines]
    except InvalidMoveError:
        return run_together
    if all(moves[:1] == starts[0][:1] and len(moves) > 1 for moves in starts):
        return True
    return run_together and any(len(moves) > 2 for moves in starts)


def _pos_moves(text: str, board: Board) -> Iterator[Move]:
    return iter_moves(_MOVE_NUMBER.sub(" ", text))


def _offset_moves(text: str, board: Board) -> Iterator[Move]:
    words = text.replace(",", " ").split(None, 2 * _MOST_MOVES + 2)[: 2 * _MOST_MOVES + 2]
    for word in words:
        if not _INTEGER.fullmatch(word):
            raise InvalidMoveError(f"cannot read {shown(word)} as an offset: expected a number")
    if len(words) % 2:
        raise InvalidMoveError(f"offsets come in pairs, but there are {len(words)} numbers")
    for dx, dy in zip(words[::2], words[1::2], strict=True):
        yield Move(int(dx) + board.width // 2, int(dy) + board.height // 2)


def _play(
    source: Source,
    options: Options,
    board: Board,
    lines: Iterable[Line],
    read: Callable[[str, Board], Iterator[Move]],
    hint: str = "",
) -> Board:
    for number, text in lines:
        try:
            for written in read(text, board):
                move = _flipped(written, board, options.flip)
                board.push(move)
        except InvalidMoveError as error:
            raise source.error(f"line {number}", error) from None
        except IllegalMoveError as error:
            cause = why_refused(board, move, error, options.size is None)
            raise source.error(f"line {number}", cause + hint * (";" not in cause)) from None
    return board
