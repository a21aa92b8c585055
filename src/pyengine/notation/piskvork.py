"""Piskvork's game files: .psq and the older .rec."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from pyengine._util.checks import shown
from pyengine.board import Board, Color, Move, Rule, Termination
from pyengine.errors import IllegalMoveError, InvalidValueError
from pyengine.notation.sgf_syntax import GAME_START
from pyengine.notation.source import Source
from pyengine.notation.variant import Options, is_foul, rule_in, why_refused
from pyengine.record import Record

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
_LOSSES = {15: Termination.TIME, -2: Termination.FORFEIT}
_MAX_LINES = 2_000  # a full 32x32 board, and room to spare

Line = tuple[int, str]


def read_psq(source: Source, options: Options) -> Iterator[Record]:
    lines = _all_lines(source)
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
        board = options.board((int(header[1]), int(header[2])), rule)
    except InvalidValueError as error:
        raise source.error(f"line {number}", error) from None
    game = _replay(source, board, moves, origin=1, guessed_size=False)
    _keep_rest(source, game, trailer[1:] if event else trailer)
    if names:
        game.black_name, game.white_name = names[::-1] if header[3] == "1" and not event else names
    game.event, game.assumed = event, options.assumed(True, rule is not None)
    _end_by_code(game, code)
    if verdict and event and not game.is_game_over():
        _end_by_verdict(game, verdict[1], source.name)
    yield game


def read_rec(source: Source, options: Options) -> Iterator[Record]:
    lines = _all_lines(source)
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
    board = options.board(default_side=20)
    game = _replay(source, board, moves, origin=0, guessed_size=options.size is None)
    _keep_rest(source, game, trailer)
    game.assumed = options.assumed(has_size=False, has_rule=False)
    game.black_name, game.white_name = names[::-1] if _second_began(source.name) else names
    _end_by_code(game, code)
    yield game


def psq_text(game: Record) -> str:
    board, result = game.board, game.result
    lines = [f"Piskvorky {board.width}x{board.height}, 11:11, 0", *_move_lines(game, 1)]
    lines += [*_name_lines(game), _code_line(game)]
    event = " ".join(game.event.replace(",", " ").split())
    try:
        if (rule_in(event) or Rule.FREESTYLE) is not board.rule or event.isdigit():
            event = board.rule.title()
    except InvalidValueError:
        event = board.rule.title()
    if result is not None and (event or result.winner is None):
        verdict = {None: 0, Color.BLACK: 1, Color.WHITE: 2}[result.winner]
        lines.append(f"{verdict},{event or board.rule.title()}")
    return "\r\n".join([*lines, ""])


def rec_text(game: Record, name: str = "") -> str:
    """`name` is the file's, on which the order of the players depends."""
    names = _name_lines(game)[:: -1 if _second_began(name) else 1]
    if GAME_START.search("\n".join(names).encode()):  # the file would be taken for SGF
        names = [line.replace("[", "{").replace("]", "}") for line in names]
    return "\r\n".join([*names, *_move_lines(game, 0), _code_line(game), ""])


def _second_began(name: str) -> bool:
    return _SECOND_BEGAN.fullmatch(PurePath(name).name) is not None


def _stops_title(text: str) -> bool:
    return text.lower().startswith("piskvorky") or MOVE_LINE.fullmatch(text) is not None


def _unreadable(text: str) -> str:
    return f"cannot read {shown(text)} as a move: expected x,y,milliseconds"


def _all_lines(source: Source) -> list[Line]:
    lines: list[Line] = []
    for number, text in source.lines():
        if len(lines) == _MAX_LINES or len(text) > 10_000:
            raise source.error(f"line {number}", "too much text for one game")
        if text.strip(",;\t "):
            lines.append((number, text))
    return lines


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


def _keep_rest(source: Source, game: Record, rest: list[Line]) -> None:
    """Text after the game becomes its comment; more moves, or another game, are refused."""
    for number, text in rest:
        if _stops_title(text):
            raise source.error(f"line {number}", f"{shown(text)} comes after the end of the moves")
    game.root.comment = "\n".join(text for _, text in rest)


def _replay(
    source: Source, board: Board, lines: Iterable[Line], origin: int, guessed_size: bool
) -> Record:
    game = Record(board)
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
                cause = why_refused(game.board, move, error, guessed_size)
                raise source.error(f"line {number} ({text})", cause) from None
            game.forfeit(Color.BLACK)
            node = game.node.branch(move)
            node.forbidden, node.time = True, seconds
    return game


def _end_by_code(game: Record, code: int | None) -> None:
    if code in _LOSSES and not game.is_game_over():
        game.finish(game.turn.opponent, _LOSSES[code])


def _end_by_verdict(game: Record, verdict: str, name: str) -> None:
    """The referee counts the sides from the end of the opening, whose length it does not store.
    Only the name that it gave the file has the winner's colour."""
    if verdict == "0":
        game.finish(None)
    elif found := _REFEREE_NAME.search(name):
        game.finish(Color.BLACK if found[1] == "1" else Color.WHITE)
    else:
        side = "first" if verdict == "1" else "second"
        note = f"The side that moved {side} after the opening won."
        game.root.comment = f"{note}\n{game.root.comment}".strip()


def _move_lines(game: Record, origin: int) -> Iterator[str]:
    for node in game.mainline():
        assert node.move is not None
        yield f"{node.move.x + origin},{node.move.y + origin},{round((node.time or 0) * 1000)}"


def _name_lines(game: Record) -> list[str]:
    """Each name on one line that cannot be taken for anything else."""
    lines = []
    for name, default in ((game.black_name, "Black"), (game.white_name, "White")):
        line = " ".join("".join(c if c.isprintable() else " " for c in name[:1000]).split())
        line = line if line.strip(",; ") else default
        if _CODE.fullmatch(line) or _BROKEN_MOVE.match(line) or _stops_title(line):
            line = f"Name {line}"
        lines.append(line)
    return lines


def _code_line(game: Record) -> str:
    result, played = game.result, len(game.mainline())
    waiting = Color.BLACK if played % 2 else Color.WHITE
    for code, termination in _LOSSES.items():
        if result and result.termination is termination and result.winner is waiting:
            return str(code)
    return "-1"
