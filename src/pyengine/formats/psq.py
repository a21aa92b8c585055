"""Piskvork's game files: .psq and the older .rec.

    .psq: a header, `x,y,ms` lines from 1, [two names], [a code], [the referee's verdict and event]
    .rec: two names, `x,y,ms` lines from 0, [a code]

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
from pyengine.errors import FormatError, InvalidValueError
from pyengine.formats.rules import add_moves, played, read_result, result_text, rule_in
from pyengine.formats.source import Source
from pyengine.game import Game

VERSION = 1
"""Of our line."""

PSQ_START = re.compile(r"^[ \t]*piskvorky\s+[0-9]", re.IGNORECASE | re.MULTILINE)
REC_START = re.compile(
    r"\A\s*(?:(?![-0-9 \t]{0,20}[0-9][ \t]*,)\S.{0,4999}\n\s{0,99}){2}"  # two names
    r"(?:[0-9]+,[0-9]+,[0-9]+\s*(?:\n|\Z)|-1\s*(?:pyengine \{|\Z))"  # a move or the end
)
_COMMAND = (
    r"^(?:\w{1,20} ?[-<>]{2})?[^a-z\n]{0,40}(?:(?:(?:rect)?start|turn)[ \t]+[0-9][0-9, \t]{0,9}"
    r"|(?:yx|swap2)?board|about|begin|done|ok|restart"
    r"|info[ \t]+\w{1,30}[ \t]+-?[0-9]{1,20})[ \t]*$"
)
LOG_START = re.compile(rf"\A(?:.{{0,2000}}?{_COMMAND}){{2}}", re.I | re.MULTILINE | re.DOTALL)
"""A protocol log, whose first two lines would pass for the names of a .rec file."""

_HEADER = re.compile(
    r"piskvorky\s+([0-9]{1,6})\s*x\s*([0-9]{1,6})"
    r"(?:\s*[,;]\s*-?[0-9]+\s*:\s*-?[0-9]+(?:\s*[,;]\s*([01]))?)?[\s,;]*",
    re.IGNORECASE,
)
_NUMBER, _GAP = "(-?[0-9]{1,12})", r"(?:\s*[,;]\s*|\s+)"
_MOVE = re.compile(rf"{_NUMBER}{_GAP}{_NUMBER}(?:{_GAP}{_NUMBER})?[\s,;]*")
_BROKEN_MOVE = re.compile(r"[^,;]{0,3}[,;]\s*-?[0-9]|[-0-9]+\s*[,;]")
_HEADER_OR_MOVE = re.compile(rf"piskvorky.*|{_MOVE.pattern}", re.IGNORECASE)
_CODE = re.compile(r"(-?[0-9]{1,3})[\s,;]*")
_VERDICT = re.compile(rf"([012])\s*[,;]\s*(?!{_MOVE.pattern}$)(\S.*)")
_REFEREE_NAME = re.compile(r"[0-9]+_[0-9]+_[0-9]+_([12])\.psq$", re.IGNORECASE)
_SECOND_BEGAN = re.compile(r"[0-9]{4}\w{4}[0-9]*[02468]\.rec", re.IGNORECASE)
"""Such a name of a .rec file says that its second player had Black."""

_NORMAL_END, _UNRECORDED = 0, -1
_LOSSES = {15: Termination.TIME, -2: Termination.FORFEIT, 16: Termination.FORFEIT}
"""By their codes: the side to move ran out of time, failed, or ran out of memory."""
_DRAW_POINTS = 25  # Piskvork calls a draw when this many are left
_REC_SIDE = 20
_NO_MOVE = "cannot be read as a move: expected x,y,milliseconds"
_MAX_LINES, _MAX_LINE, _MAX_TEXT = 2_000, 10_000, 200

_NOTE_START = "pyengine {"
_TEXTS = ("black_name", "white_name", "event")
_NOTE_TYPES: dict[str, type] = dict.fromkeys((*_TEXTS, "rule", "result"), str)
_NOTE_TYPES |= dict.fromkeys(("version", "width", "height", "connect"), int)


def read_psq(source: Source) -> Iterator[Game]:
    if not (file := _File(source)).lines:
        return
    file.skip(file.find(_HEADER_OR_MOVE) or 0)
    place = file.place
    if not (header := file.take(_HEADER)):
        raise file.error("is not a header such as 'Piskvorky 20x20, 11:11, 0'")
    moves = file.take_moves()
    names = file.take_names() if _CODE.fullmatch(file.peek(2)) and file.peek() != "-1" else []
    code = file.take_code(may_be_positive=bool(names))
    found = None if code is None else file.take(_VERDICT)
    verdict, event = found.group(1, found.re.groups) if found else ("", "")
    size = int(header[1]), int(header[2])
    game = file.game(place, size, None if event.isdigit() else rule_in(event))
    if names:  # the referee gives Black's first, and Piskvork that of the first seat
        game.black_name, game.white_name = names[::-1] if header[3] == "1" and not event else names
    game.event = event
    yield file.finished(game, moves, 1, code, verdict)


def read_rec(source: Source) -> Iterator[Game]:
    if not (file := _File(source)).lines:
        return
    first = file.find(_MOVE)
    if len(file.lines) < 2 or first in (0, 1):
        raise file.error("is where two lines of names should come before the moves")
    for number, text in file.lines[: first or 2]:
        if _BROKEN_MOVE.match(text):
            raise source.error(f"line {number}", f"{short_repr(text)} {_NO_MOVE}")
    file.skip((first or 2) - 2)
    names, moves = file.take_names(), file.take_moves()
    noted = file.note.get("width", _REC_SIDE), file.note.get("height", _REC_SIDE)
    game = file.game("", source.size or (noted if file.note else None), None)
    game.black_name, game.white_name = _in_rec_order(names, source.name)
    yield file.finished(game, moves, 0, file.take_code(may_be_positive=True))


def _in_rec_order(names: list[str], file_name: str) -> list[str]:
    return names[::-1] if _SECOND_BEGAN.fullmatch(PurePath(file_name).name) else names


class _File:
    """The numbered lines that are not yet taken, and our note."""

    def __init__(self, source: Source) -> None:
        self._source, self.lines, self.note = source, list[tuple[int, str]](), dict[str, Any]()
        for number, text in source.lines():
            if len(self.lines) == _MAX_LINES or len(text) > _MAX_LINE:
                raise source.error(f"line {number}", "too much text for one game")
            if text.startswith(_NOTE_START) and any(_CODE.fullmatch(t) for _, t in self.lines[-2:]):
                with source.at(f"line {number}"):
                    self.note = _read_note(text)
            elif text.strip(",;\t ") and not text.startswith("```"):
                self.lines.append((number, text))

    @property
    def place(self) -> str:
        return f"line {self.lines[0][0]}"

    def peek(self, ahead: int = 0) -> str:
        """Past the end, it is empty."""
        return self.lines[ahead][1] if ahead < len(self.lines) else ""

    def error(self, what: str) -> FormatError:
        """About the next line."""
        return self._source.error(self.place, f"{short_repr(self.peek())} {what}")

    def find(self, pattern: re.Pattern[str]) -> int | None:
        return next((i for i, (_, text) in enumerate(self.lines) if pattern.fullmatch(text)), None)

    def skip(self, count: int) -> None:
        if count:
            self._source.unread.add("text outside the games")
            del self.lines[:count]

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.fullmatch(self.peek()):
            del self.lines[0]
        return found

    def take_names(self) -> list[str]:
        return [self.lines.pop(0)[1], self.lines.pop(0)[1]]

    def take_moves(self) -> list[tuple[int, re.Match[str]]]:
        moves = []
        while found := _MOVE.fullmatch(self.peek()):
            moves.append((self.lines.pop(0)[0], found))
        is_amid_moves = _MOVE.fullmatch(self.peek(1)) and self.peek() != "-1"
        if is_amid_moves or _BROKEN_MOVE.match(self.peek()):
            raise self.error(_NO_MOVE)
        return moves

    def take_code(self, may_be_positive: bool) -> int | None:
        """With no names before it, a positive number is a move that was cut short."""
        if (found := _CODE.fullmatch(self.peek())) and int(found[1]) > 0 and not may_be_positive:
            raise self.error(_NO_MOVE)
        return int(found[1]) if found and self.take(_CODE) else None

    def game(self, place: str, size: tuple[int, int] | None, rule: Rule | None) -> Game:
        with self._source.at(place):
            if self.note:  # a file of ours names any rule but freestyle
                rule = as_rule(self.note.get("rule", rule or Rule.FREESTYLE))
            return self._source.game(size, rule, self.note.get("connect"), _REC_SIDE)

    def finished(
        self,
        game: Game,
        moves: list[tuple[int, re.Match[str]]],
        origin: int,
        code: int | None,
        verdict: str = "",
    ) -> Game:
        """The empty game with its moves and its end. No other game or move may follow."""
        for number, found in moves:
            x, y, milliseconds = found.groups("")
            try:
                node = add_moves(game, [Move(int(x) - origin, int(y) - origin)])
            except ValueError as error:
                raise self._source.error(f"line {number} ({found[0]})", error) from None
            node.time = int(milliseconds) / 1000 if milliseconds.isdigit() else None
        more = self.find(_HEADER_OR_MOVE)
        self.skip(len(self.lines) if more is None else more)
        if self.lines:
            raise self.error("comes after the end of the moves")
        vars(game).update({name: self.note[name] for name in _TEXTS if name in self.note})
        if "result" in self.note:
            game.node.ending = read_result(self.note["result"]) or game.node.ending
        elif not game.is_game_over() and (doubt := _end(game, code, verdict, self._source.name)):
            self._source.warn("", f"{doubt}; the game was read as unfinished")
        return game


def _read_note(line: str) -> dict[str, Any]:
    try:
        note: dict[str, Any] = json.loads(line[len(_NOTE_START) - 1 :])
    except (ValueError, RecursionError):
        raise InvalidValueError(f"{short_repr(line)} is cut short or damaged") from None
    if type(version := note.get("version")) is int and version > VERSION:
        raise InvalidValueError(f"written by a newer pyengine (format {short_repr(version)})")
    for name, value in note.items():
        if type(value) is not _NOTE_TYPES.get(name):
            raise InvalidValueError(f"{short_repr(name)} cannot be {short_repr(value)}")
    return note


def _end(game: Game, code: int | None, verdict: str, file_name: str) -> str:
    """End a game as its last lines tell, or return the doubt.

    The referee's verdict counts the sides from the end of the opening, whose length it does not
    store. But its name for the file has the winner's colour. And since its games have no
    resigning, the loser is the side that failed to move.
    """
    board, waiting = game.board, game.turn.opponent
    if code in _LOSSES:
        game.finish(waiting, _LOSSES[code])
    elif verdict in ("1", "2"):
        named = _REFEREE_NAME.search(file_name)
        winner = Color.BLACK if (named[1] if named else verdict) == "1" else Color.WHITE
        if not named and winner is not waiting:
            return f"{verdict} counts the sides from the opening's end, so the winner is in doubt"
        game.finish(winner)
    elif (
        verdict or _is_at_the_draw(board) or (code == _NORMAL_END and _room(board) <= _DRAW_POINTS)
    ):
        game.finish(None)
    elif code == _NORMAL_END:
        return f"the code 0 ends it, but as {board.rule} it is neither won nor drawn: give the rule"
    elif code not in (None, _UNRECORDED):
        return f"the game ends with the unknown code {code}"
    return ""


def _room(board: Board) -> int:
    return board.width * board.height - len(board.moves)


def _is_at_the_draw(board: Board) -> bool:
    """Is this where Piskvork calls a draw? On a small board it would be chance."""
    return min(board.size) >= 15 and _room(board) == _DRAW_POINTS


# Writing

_LIKE_DATA = re.compile(rf"[\W\d_]|piskvorky|pyengine \{{|{_BROKEN_MOVE.pattern}|{_COMMAND}", re.I)
_UNLIKE_SGF = str.maketrans("[];", "(),")


def psq_text(game: Game) -> str:
    header = "Piskvorky {}x{}, 11:11, 0".format(*game.start.size)
    return _text(game, [header, *_move_lines(game, 1), *_name_lines(game)], {})


def rec_text(game: Game, file_name: str) -> str:
    width, height = game.start.size
    size = {} if width == height == _REC_SIDE else {"width": width, "height": height}
    return _text(game, [*_in_rec_order(_name_lines(game), file_name), *_move_lines(game, 0)], size)


def _text(game: Game, lines: list[str], note: dict[str, Any]) -> str:
    """The lines, the code, and a note of whatever those would get wrong."""
    board, ending, code = game.board_at(game.last), game.last.ending, _UNRECORDED
    if ending and ending.winner is board.turn.opponent and not board.is_game_over():
        code = next((code for code, end in _LOSSES.items() if end is ending.termination), code)
    for name, line in zip(_TEXTS, [*_name_lines(game), ""], strict=True):
        if (text := getattr(game, name)) and text != line:
            note[name] = text[:_MAX_TEXT]
    if board.rule is not Rule.FREESTYLE:
        note["rule"] = str(board.rule)
    if board.connect != 5:
        note["connect"] = board.connect
    if code == _UNRECORDED and (ending or (_is_at_the_draw(board) and not board.is_game_over())):
        note["result"] = result_text(ending) if ending else ""
    # With a bracket in it, the note could be taken for the start of an SGF game.
    own = "pyengine " + json.dumps({"version": VERSION, **note}).replace("(", r"\u0028")
    return "\r\n".join([*lines, str(code), *[own] * bool(note), ""])


def _move_lines(game: Game, origin: int) -> Iterator[str]:
    for node in played(game):
        assert node.move is not None
        yield f"{node.move.x + origin},{node.move.y + origin},{round((node.time or 0) * 1000)}"


def _name_lines(game: Game) -> list[str]:
    """Each name on one line that cannot be taken for anything else."""
    lines = []
    for name, default in ((game.black_name, "Black"), (game.white_name, "White")):
        plain = "".join(char if char.isprintable() else " " for char in name[:1000])
        line = " ".join(plain.translate(_UNLIKE_SGF).split()) or default
        lines.append(f"Name {line}" if _LIKE_DATA.match(line) else line)
    return lines
