"""Reads Piskvork's game files: .psq and the older .rec."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from pyengine._util.checks import shown
from pyengine.board import Board, Color, Move, Rule, Termination, as_rule
from pyengine.errors import IllegalMoveError, InvalidValueError
from pyengine.game import Game, Replay
from pyengine.notation.piskvork_note import TEXTS, Note, is_note, read_note
from pyengine.notation.rule_names import rule_in
from pyengine.notation.sgf_values import read_result
from pyengine.notation.source import Source
from pyengine.notation.variant import Options, is_foul, why_refused

REC_SIDE = 20
NORMAL_END, UNRECORDED, ENGINE_ERROR, TIMEOUT = 0, -1, -2, 15
"""The codes after the moves."""

PSQ_HEADER = re.compile(
    r"piskvorky\s+([0-9]{1,6})\s*x\s*([0-9]{1,6})"
    r"(?:\s*[,;]\s*-?[0-9]+\s*:\s*-?[0-9]+(?:\s*[,;]\s*([01]))?)?[\s,;]*",
    re.IGNORECASE,
)
_NUMBER, _GAP = "(-?[0-9]{1,12})", r"(?:\s*[,;]\s*|\s+)"
MOVE_LINE = re.compile(rf"{_NUMBER}{_GAP}{_NUMBER}(?:{_GAP}{_NUMBER})?[\s,;]*")
_BROKEN_MOVE = re.compile(r"[^,;]{0,3}[,;]\s*-?[0-9]|[-0-9]+\s*[,;]")
_CODE = re.compile(r"(-?[0-9]{1,3})[\s,;]*")
_VERDICT = re.compile(r"([012])\s*[,;]\s*(.*)")
_REFEREE_NAME = re.compile(r"[0-9]+_[0-9]+_[0-9]+_([12])\.psq$", re.IGNORECASE)
_SECOND_BEGAN = re.compile(r"[0-9]{4}\w{4}[0-9]*[02468]\.rec", re.IGNORECASE)
_OUT_OF_MEMORY = 16
_LOSSES = {TIMEOUT: Termination.TIME} | dict.fromkeys(
    (ENGINE_ERROR, _OUT_OF_MEMORY), Termination.FORFEIT
)
_DRAW_POINTS = 25  # Piskvork calls a draw when this many are left
_FENCE = "```"  # around text that was copied from a chat or a wiki
_MAX_LINES = 2_000  # a full 32x32 board, and room to spare

Line = tuple[int, str]


def read_psq(source: Source, options: Options) -> Iterator[Game]:
    lines, note = _all_lines(source)
    start = next((i for i, (_, text) in enumerate(lines) if _stops_title(text)), 0)
    if not lines:
        return
    number, text = lines[start]
    if not (header := PSQ_HEADER.fullmatch(text)):
        cause = f"expected a header such as 'Piskvorky 20x20, 11:11, 0', not {shown(text)}"
        raise source.error(f"line {number}", cause)
    moves, trailer = _split(source, lines[start + 1 :])
    names: list[str] = []
    if len(trailer) > 2 and _CODE.fullmatch(trailer[2][1]) and trailer[0][1] != "-1":
        names, trailer = [text for _, text in trailer[:2]], trailer[2:]
    code, trailer = _take_code(source, trailer, named=bool(names))
    verdict = _VERDICT.fullmatch(trailer[0][1]) if trailer and code is not None else None
    event = verdict[2] if verdict and not MOVE_LINE.fullmatch(verdict[2]) else ""
    try:
        number = trailer[0][0] if event else number
        rule = options.rule or (None if event.isdigit() else rule_in(event))
        number = lines[start][0]
        board = _empty_board(options, (int(header[1]), int(header[2])), rule, note)
    except InvalidValueError as error:
        raise source.error(f"line {number}", error) from None
    game = _replay(source, board, moves, origin=1, guessed_size=False)
    game.assumed = options.assumed(True, rule is not None or bool(note))
    if code == NORMAL_END and not event:
        game = _as_renju_if_fouled(source, game)
    _keep_rest(source, game, trailer[1:] if event else trailer)
    if names:
        game.black_name, game.white_name = names[::-1] if header[3] == "1" and not event else names
    game.event = event
    _finish(source, game, note, code, verdict[1] if verdict and event else "")
    yield game


def read_rec(source: Source, options: Options) -> Iterator[Game]:
    lines, note = _all_lines(source)
    if not lines:
        return
    start = next((i for i, (_, text) in enumerate(lines) if MOVE_LINE.fullmatch(text)), 2)
    if start < 2 or len(lines) < 2:
        raise source.error(f"line {lines[0][0]}", "expected two lines of names before the moves")
    for number, text in lines[:start]:
        if _BROKEN_MOVE.match(text):
            raise source.error(f"line {number}", _unreadable(text))
    names = [text for _, text in lines[start - 2 : start]]
    moves, trailer = _split(source, lines[start:])
    code, trailer = _take_code(source, trailer, named=True)
    noted = "width" in note and options.size is None
    size = (note["width"], note.get("height", 0)) if noted else None
    try:
        board = _empty_board(options, size, None, note)
    except InvalidValueError as error:
        raise source.error("", error) from None
    game = _replay(source, board, moves, origin=0, guessed_size=not (options.size or note))
    game.assumed = options.assumed(bool(note), bool(note))
    if code == NORMAL_END:
        game = _as_renju_if_fouled(source, game)
    _keep_rest(source, game, trailer)
    game.black_name, game.white_name = names[::-1] if second_began(source.name) else names
    _finish(source, game, note, code)
    yield game


def second_began(name: str) -> bool:
    """Does the name of this .rec file say that its second player had Black?"""
    return _SECOND_BEGAN.fullmatch(PurePath(name).name) is not None


def is_numbers(text: str) -> bool:
    return text.isdigit() or MOVE_LINE.fullmatch(text) is not None


def is_like_data(text: str) -> bool:
    """Would this line be taken for a header, a move or a code?"""
    is_fence = text.startswith(_FENCE)
    return bool(is_fence or _CODE.fullmatch(text) or _BROKEN_MOVE.match(text) or _stops_title(text))


def stands_at_the_draw(board: Board) -> bool:
    """Is this where Piskvork calls a draw? On a small board it would be chance."""
    return min(board.size) >= 15 and _empty_points(board) == _DRAW_POINTS


def _empty_points(board: Board) -> int:
    return board.width * board.height - len(board.moves)


def _empty_board(
    options: Options, size: tuple[int, int] | None, rule: Rule | None, note: Note
) -> Board:
    rule = as_rule(note["rule"]) if "rule" in note else rule
    return options.board(size, rule, note.get("connect"), REC_SIDE)


def _stops_title(text: str) -> bool:
    return text.lower().startswith("piskvorky") or MOVE_LINE.fullmatch(text) is not None


def _unreadable(text: str) -> str:
    return f"cannot read {shown(text)} as a move: expected x,y,milliseconds"


def _all_lines(source: Source) -> tuple[list[Line], Note]:
    lines: list[Line] = []
    note = Note()
    for number, text in source.lines():
        if len(lines) == _MAX_LINES or len(text) > 10_000:
            raise source.error(f"line {number}", "too much text for one game")
        if is_note(text) and any(_CODE.fullmatch(line) for _, line in lines[-2:]):
            try:
                note = read_note(text)
            except InvalidValueError as error:
                raise source.error(f"line {number}", error) from None
        elif text.strip(",;\t ") and not text.startswith(_FENCE):
            lines.append((number, text))
    return lines, note


def _split(source: Source, lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The moves, and what follows them."""
    end = next((i for i, (_, text) in enumerate(lines) if not MOVE_LINE.fullmatch(text)), None)
    if end is None:
        return lines, []
    number, text = lines[end]
    more = end + 1 < len(lines) and MOVE_LINE.fullmatch(lines[end + 1][1])
    if _BROKEN_MOVE.match(text) or (more and text != "-1"):
        raise source.error(f"line {number}", _unreadable(text))
    return lines[:end], lines[end:]


def _take_code(source: Source, trailer: list[Line], named: bool) -> tuple[int | None, list[Line]]:
    if not trailer or not (found := _CODE.fullmatch(trailer[0][1])):
        return None, trailer
    if not named and int(found[1]) > 0:  # a move that was cut short
        raise source.error(f"line {trailer[0][0]}", _unreadable(trailer[0][1]))
    return int(found[1]), trailer[1:]


def _keep_rest(source: Source, game: Game, rest: list[Line]) -> None:
    """Text after the game becomes its comment; more moves, or another game, are refused."""
    for number, text in rest:
        if _stops_title(text):
            raise source.error(f"line {number}", f"{shown(text)} comes after the end of the moves")
    game.root.comment = "\n".join(text for _, text in rest)


def _replay(
    source: Source, board: Board, lines: Iterable[Line], origin: int, guessed_size: bool
) -> Game:
    game = Game(board)
    for number, text in lines:
        found = MOVE_LINE.fullmatch(text)
        assert found is not None
        move = Move(int(found[1]) - origin, int(found[2]) - origin)
        seconds = None if found[3] is None or found[3][0] == "-" else int(found[3]) / 1000
        if game.node.children:
            foul = game.node.children[0].move
            cause = f"the game goes on after {foul}, which is forbidden to Black: give its rule"
            raise source.error(f"line {number}", cause)
        try:
            game.push(move, time=seconds)
        except IllegalMoveError as error:
            if not is_foul(game.board, move):
                cause = why_refused(Replay(game.board), move, error, guessed_size)
                raise source.error(f"line {number} ({text})", cause) from None
            _add_foul(game, move, seconds)
    return game


def _as_renju_if_fouled(source: Source, game: Game) -> Game:
    """The file stores no rule, but a normal end on a forbidden move shows that it is renju."""
    board = game.board
    if "rule" not in game.assumed or board.is_game_over() or board.connect != 5 or not board.moves:
        return game
    *before, last = board.moves
    with contextlib.suppress(IllegalMoveError):
        if is_foul(renju := Board(before, board.size, rule=Rule.RENJU), last):
            source.warn("", f"read as renju, since the game ends with {last}, a foul in renju")
            fouled = Game(renju)
            for node, read in zip(fouled.mainline(), game.mainline(), strict=False):
                node.time = read.time
            _add_foul(fouled, last, game.node.time)
            fouled.assumed = game.assumed - {"rule"}
            return fouled
    return game


def _add_foul(game: Game, move: Move, seconds: float | None) -> None:
    game.forfeit(Color.BLACK)
    node = game.node.branch(move)
    node.forbidden, node.time = True, seconds


def _finish(source: Source, game: Game, note: Note, code: int | None, verdict: str = "") -> None:
    """Give the game the end that its last lines tell of."""
    vars(game).update({name: note[name] for name in TEXTS if name in note})
    if "result" in note:
        game.node.ending = read_result(note["result"]) or game.node.ending
    elif game.is_game_over():
        return
    elif code in _LOSSES:
        game.finish(game.turn.opponent, _LOSSES[code])
    elif verdict:
        _end_by_verdict(source, game, verdict)
    elif stands_at_the_draw(board := game.board) or (
        code == NORMAL_END and _empty_points(board) <= _DRAW_POINTS
    ):
        game.finish(None)
    elif code == NORMAL_END:
        cause = f"the code 0 says that the game ended, but as {board.rule} it is neither won nor"
        source.warn("", f"{cause} drawn: it was read as unfinished")
    elif code not in (None, UNRECORDED):
        source.warn("", f"the game ends with the unknown code {code}, and was read as unfinished")


def _end_by_verdict(source: Source, game: Game, verdict: str) -> None:
    """The referee counts the sides from the end of the opening, whose length it does not store.
    The name that it gave the file has the winner's colour. And since its games have no resigning,
    the loser is the side that failed to move."""
    counted = Color.BLACK if verdict == "1" else Color.WHITE
    if verdict == "0":
        game.finish(None)
    elif found := _REFEREE_NAME.search(source.name):
        game.finish(Color.BLACK if found[1] == "1" else Color.WHITE)
    elif counted is game.turn.opponent:
        game.finish(counted)
    else:
        source.warn(
            "",
            f"the result {verdict} counts the sides from the end of an opening of unknown length,"
            " so the winner is in doubt, and the game was read as unfinished",
        )
