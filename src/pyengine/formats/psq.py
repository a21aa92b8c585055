"""Piskvork's game files: .psq and the older .rec.

We add a line for what those cannot say, such as: pyengine {"version": 1, "result": "W+R"}
Piskvork stops reading before it.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from pyengine._util.checks import short_repr
from pyengine.board import Board, Color, Move, Rule, Termination, as_rule
from pyengine.errors import InvalidValueError
from pyengine.formats.rules import add_moves, played, read_result, result_text, rule_in
from pyengine.formats.sgf_syntax import GAME_START
from pyengine.formats.source import Source
from pyengine.game import Game

VERSION = 1
TEXTS = ("black_name", "white_name", "event")
MAX_TEXT = 200

_START = "pyengine {"
_TYPES: dict[str, type] = dict.fromkeys((*TEXTS, "rule", "result"), str)
_TYPES |= dict.fromkeys(("version", "width", "height", "connect"), int)

Note = dict[str, Any]


def _note_line(note: Note) -> str:
    # With a bracket in it, the line could be taken for the start of an SGF game.
    return "pyengine " + json.dumps({"version": VERSION, **note}).replace("(", r"\u0028")


def _read_note(line: str) -> Note:
    try:
        note: Note = json.loads(line[len(_START) - 1 :])
    except (ValueError, RecursionError):
        raise InvalidValueError(
            f"cannot read {short_repr(line)}: it is cut short or damaged"
        ) from None
    if type(version := note.get("version")) is int and version > VERSION:
        raise InvalidValueError(f"written by a newer pyengine (format {short_repr(version)})")
    for name, value in note.items():
        if type(value) is not _TYPES.get(name):
            raise InvalidValueError(f"{short_repr(name)} cannot be {short_repr(value)}")
    return note


# Reading

PSQ_START = re.compile(r"^[ \t]*piskvorky\s+[0-9]", re.IGNORECASE | re.MULTILINE)
REC_START = re.compile(
    r"\s*(?:(?![-0-9 \t]{0,20}[0-9][ \t]*,)\S.{0,4999}\n\s{0,99}){2}"  # two names
    r"(?:[0-9]+,[0-9]+,[0-9]+\s*(?:\n|\Z)|-1\s*(?:pyengine \{|\Z))"  # a move or the end
)
# A line of a protocol log, whose first two would pass for the names of a .rec file.
_COMMAND = re.compile(
    r"^(?:\w{1,20} ?[-<>]{2})?[^a-z\n]{0,40}(?:(?:(?:rect)?start|turn)[ \t]+[0-9][0-9, \t]{0,9}"
    r"|(?:yx|swap2)?board|about|begin|done|ok|restart"
    r"|info[ \t]+\w{1,30}[ \t]+-?[0-9]{1,20})[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)
REC_SIDE = 20
_LEVELS, _USUAL_LEVELS = "PYLEVELS", "11:11"
"""The root's property for the levels of Black and White in a psq header. 0 is a human."""
NORMAL_END, UNRECORDED, ENGINE_ERROR, TIMEOUT = 0, -1, -2, 15
"""The codes after the moves."""

PSQ_HEADER = re.compile(
    r"piskvorky\s+([0-9]{1,6})\s*x\s*([0-9]{1,6})"
    r"(?:\s*[,;]\s*(-?[0-9]+)\s*:\s*(-?[0-9]+)(?:\s*[,;]\s*([01]))?)?[\s,;]*",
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
_MAX_REST = 900
_MAX_LINES = 2_000  # a full 32x32 board, and room to spare

Line = tuple[int, str]


def read_psq(source: Source) -> Iterator[Game]:
    lines, note = _all_lines(source)
    if not lines:
        return
    start = next((i for i, (_, text) in enumerate(lines) if _stops_title(text)), 0)
    number, text = lines[start]
    if not (header := PSQ_HEADER.fullmatch(text)):
        cause = f"expected a header such as 'Piskvorky 20x20, 11:11, 0', not {short_repr(text)}"
        raise source.error(f"line {number}", cause)
    moves, rest = _split(source, lines[start + 1 :])
    names: list[str] = []
    if len(rest) > 2 and _CODE.fullmatch(rest[2][1]) and rest[0][1] != "-1":
        names, rest = [text for _, text in rest[:2]], rest[2:]
    code = _take_code(source, rest, named=bool(names))
    found = _VERDICT.fullmatch(rest[0][1]) if rest and code is not None else None
    verdict, event, rule = "", "", None
    if found and found[2] and not MOVE_LINE.fullmatch(found[2]):
        verdict, event = found.groups()
        with source.at(f"line {rest.pop(0)[0]}"):
            rule = source.rule or (None if event.isdigit() else rule_in(event))
    with source.at(f"line {number}"):
        game = _empty_game(source, (int(header[1]), int(header[2])), rule, note)
    order = -1 if header[5] == "1" else 1  # the second player began
    if names:
        game.black_name, game.white_name = names if event else names[::order]
    game.event = event
    if header[3] and (levels := ":".join(header.group(3, 4)[::order])) != _USUAL_LEVELS:
        game.root.properties[_LEVELS] = [levels]
    _fill(source, game, lines[:start], moves, rest, origin=1)
    _finish(source, game, note, code, verdict)
    yield game


def read_rec(source: Source) -> Iterator[Game]:
    lines, note = _all_lines(source)
    if not lines:
        return
    start = next((i for i, (_, text) in enumerate(lines) if MOVE_LINE.fullmatch(text)), 2)
    if start < 2 or len(lines) < 2:
        raise source.error(f"line {lines[0][0]}", "expected two lines of names before the moves")
    for number, text in lines[:start]:
        if _BROKEN_MOVE.match(text):
            raise source.error(f"line {number}", _unreadable(text))
    moves, rest = _split(source, lines[start:])
    code = _take_code(source, rest, named=True)
    noted = (note.get("width", REC_SIDE), note.get("height", REC_SIDE)) if note else None
    with source.at(""):
        game = _empty_game(source, source.size or noted, None, note)
    names = [text for _, text in lines[start - 2 : start]]
    game.black_name, game.white_name = names[::-1] if _second_began(source.name) else names
    _fill(source, game, lines[: start - 2], moves, rest, origin=0)
    _finish(source, game, note, code)
    yield game


def is_protocol_log(start: str) -> bool:
    return len(_COMMAND.findall(start[:4096])) > 1


def _second_began(name: str) -> bool:
    """Does the name of this .rec file say that its second player had Black?"""
    return _SECOND_BEGAN.fullmatch(PurePath(name).name) is not None


def _is_like_data(text: str) -> bool:
    """Would this line be taken for a header, a move or a code?"""
    is_markup = text.startswith((_FENCE, _START)) or _COMMAND.match(text)
    return bool(
        is_markup or _CODE.fullmatch(text) or _BROKEN_MOVE.match(text) or _stops_title(text)
    )


def _stands_at_the_draw(board: Board) -> bool:
    """Is this where Piskvork calls a draw? On a small board it would be chance."""
    return min(board.size) >= 15 and _empty_points(board) == _DRAW_POINTS


def _empty_points(board: Board) -> int:
    return board.width * board.height - len(board.moves)


def _empty_game(
    source: Source, size: tuple[int, int] | None, rule: Rule | None, note: Note
) -> Game:
    """Our note names the rule if nothing else would tell it."""
    if note:
        rule = as_rule(note.get("rule", rule or Rule.FREESTYLE))
    return source.game(size, rule, note.get("connect"), REC_SIDE)


def _stops_title(text: str) -> bool:
    return text.lower().startswith("piskvorky") or MOVE_LINE.fullmatch(text) is not None


def _unreadable(text: str) -> str:
    return f"cannot read {short_repr(text)} as a move: expected x,y,milliseconds"


def _all_lines(source: Source) -> tuple[list[Line], Note]:
    lines: list[Line] = []
    note = Note()
    for number, text in source.lines():
        if len(lines) == _MAX_LINES or len(text) > 10_000:
            raise source.error(f"line {number}", "too much text for one game")
        if text.startswith(_START) and any(_CODE.fullmatch(line) for _, line in lines[-2:]):
            with source.at(f"line {number}"):
                note = _read_note(text)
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


def _take_code(source: Source, rest: list[Line], named: bool) -> int | None:
    """Take out the code that `rest` starts with, if it does."""
    if not rest or not (found := _CODE.fullmatch(rest[0][1])):
        return None
    number, text = rest.pop(0)
    if not named and int(found[1]) > 0:  # a move that was cut short
        raise source.error(f"line {number}", _unreadable(text))
    return int(found[1])


def _fill(
    source: Source, game: Game, title: list[Line], moves: list[Line], rest: list[Line], origin: int
) -> None:
    """Text after the game becomes its comment; more moves, or another game, are refused."""
    if title:
        source.unread.add("text outside the games")
    for number, text in moves:
        x, y, milliseconds = MOVE_LINE.findall(text)[0]
        with source.at(f"line {number} ({text})"):
            node = add_moves(game, [Move(int(x) - origin, int(y) - origin)])
        node.time = int(milliseconds) / 1000 if milliseconds.isdigit() else None
    for number, text in rest:
        if _stops_title(text):
            cause = f"{short_repr(text)} comes after the end of the moves"
            raise source.error(f"line {number}", cause)
    game.root.comment = "\n".join(text for _, text in rest)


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
    elif _stands_at_the_draw(board := game.board) or (
        code == NORMAL_END and _empty_points(board) <= _DRAW_POINTS
    ):
        game.finish(None)
    elif code == NORMAL_END:
        cause = f"the code 0 says that the game ended, but as {board.rule} it is neither won nor"
        source.warn("", f"{cause} drawn: it was read as unfinished; give the rule")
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


# Writing


def psq_text(game: Game) -> str:
    board, result, names = game.board, game.result, _name_lines(game)
    levels = "".join(game.root.properties.get(_LEVELS, ()))
    levels = levels if re.fullmatch("-?[0-9]{1,9}:-?[0-9]{1,9}", levels) else _USUAL_LEVELS
    lines = [f"Piskvorky {board.width}x{board.height}, {levels}, 0", *_move_lines(game, 1)]
    lines += [*names, _code_line(game)]
    event = _one_line(game.event.replace(",", " "))
    is_true = (rule_in(event) or Rule.FREESTYLE) is board.rule
    if not is_true or event.isdigit() or MOVE_LINE.fullmatch(event):
        event = board.rule.title()
    if result is not None and (event or result.winner is None):
        verdict = {None: 0, Color.BLACK: 1, Color.WHITE: 2}[result.winner]
        event = event or board.rule.title()
        lines.append(f"{verdict},{event}")
    else:
        event = ""
    note = _note(game, names, event)
    if event != game.event:
        note["event"] = game.event[:MAX_TEXT]
    return _joined(game, lines, note)


def rec_text(game: Game, name: str = "") -> str:
    """`name` is the file's, on which the order of the players depends."""
    board, names = game.board, _name_lines(game)
    if any(GAME_START.search("\n".join(order)) for order in (names, names[::-1])):
        names = [line.replace("(", "{").replace(")", "}") for line in names]  # not to pass for SGF
    note = _note(game, names, event="")
    if board.size != (REC_SIDE, REC_SIDE):
        note |= {"width": board.width, "height": board.height}
    ordered = names[:: -1 if _second_began(name) else 1]
    return _joined(game, [*ordered, *_move_lines(game, 0), _code_line(game)], note)


def _joined(game: Game, lines: list[str], note: Note) -> str:
    """Text that such a file had after its game is the root's comment, and goes there again."""
    rest = game.root.comment.splitlines() if game.source_format in ("psq", "rec") else []
    if len(rest) > _MAX_REST or any(
        _is_like_data(line.strip()) or len(line) > 1000 for line in rest
    ):
        rest = []
    return "\r\n".join([*lines, *[_note_line(note)] * bool(note), *map(_one_line, rest), ""])


def _note(game: Game, names: list[str], event: str) -> Note:
    """What the plain lines, with these names and this event, would get wrong."""
    board, note = game.board_at(game.last), Note()
    for field, line in zip(("black_name", "white_name"), names, strict=True):
        if (name := getattr(game, field)) and name != line:
            note[field] = name[:MAX_TEXT]
    if board.rule is not (rule_in(event) or Rule.FREESTYLE):
        note["rule"] = str(board.rule)
    if board.connect != 5:
        note["connect"] = board.connect
    ending = game.last.ending
    if ending and (_code_line(game) == str(UNRECORDED) or board.is_game_over()):
        note["result"] = result_text(ending)
    elif game.result is None and _stands_at_the_draw(board):
        note["result"] = ""
    return note


def _move_lines(game: Game, origin: int) -> Iterator[str]:
    for node in played(game):
        assert node.move is not None
        yield f"{node.move.x + origin},{node.move.y + origin},{round((node.time or 0) * 1000)}"


def _one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text[:1000]).split())


def _name_lines(game: Game) -> list[str]:
    """Each name on one line that cannot be taken for anything else."""
    lines = []
    for name, default in ((game.black_name, "Black"), (game.white_name, "White")):
        line = _one_line(name)
        line = line if line.strip(",; ") else default
        lines.append(f"Name {line}" if _is_like_data(line) else line)
    return lines


def _code_line(game: Game) -> str:
    result = game.result
    waiting = Color.BLACK if len(game.mainline()) % 2 else Color.WHITE
    codes = {Termination.TIME: TIMEOUT, Termination.FORFEIT: ENGINE_ERROR}
    if result and result.winner is waiting and result.termination in codes:
        return str(codes[result.termination])
    return str(UNRECORDED)
