"""Writes Piskvork's game files: .psq and the older .rec."""

from __future__ import annotations

from collections.abc import Iterator

from pyengine.board import Color, Rule, Termination
from pyengine.errors import InvalidValueError
from pyengine.game import Game, Node
from pyengine.notation import piskvork_reader as reader
from pyengine.notation.piskvork_note import MAX_TEXT, Note, is_note, note_line
from pyengine.notation.rule_names import rule_in
from pyengine.notation.sgf_syntax import GAME_START
from pyengine.notation.sgf_values import result_text

_UNRECORDED = "-1"


def psq_text(game: Game) -> str:
    board, result, names = game.board, game.result, _name_lines(game)
    lines = [f"Piskvorky {board.width}x{board.height}, 11:11, 0", *_move_lines(game, 1)]
    lines += [*names, _code_line(game)]
    event = _one_line(game.event.replace(",", " "))
    try:
        if (rule_in(event) or Rule.FREESTYLE) is not board.rule or reader.is_numbers(event):
            event = board.rule.title()
    except InvalidValueError:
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
    return _joined(lines, note)


def rec_text(game: Game, name: str = "") -> str:
    """`name` is the file's, on which the order of the players depends."""
    board, names = game.board, _name_lines(game)
    if any(GAME_START.search("\n".join(order).encode()) for order in (names, names[::-1])):
        names = [line.replace("(", "{").replace(")", "}") for line in names]  # not to pass for SGF
    note = _note(game, names, event="")
    if board.size != (reader.REC_SIDE, reader.REC_SIDE):
        note |= {"width": board.width, "height": board.height}
    ordered = names[:: -1 if reader.second_began(name) else 1]
    return _joined([*ordered, *_move_lines(game, 0), _code_line(game)], note)


def _joined(lines: list[str], note: Note) -> str:
    return "\r\n".join([*lines, *[note_line(note)] * bool(note), ""])


def _note(game: Game, names: list[str], event: str) -> Note:
    """What the plain lines, with these names and this event, would get wrong."""
    board, note = game.board_at(_last(game)), Note()
    for field, line in zip(("black_name", "white_name"), names, strict=True):
        if (name := getattr(game, field)) and name != line:
            note[field] = name[:MAX_TEXT]
    if board.rule is not (rule_in(event) or Rule.FREESTYLE):
        note["rule"] = str(board.rule)
    if board.connect != 5:
        note["connect"] = board.connect
    ending = _last(game).ending
    if ending and (_code_line(game) == _UNRECORDED or board.is_game_over()):
        note["result"] = result_text(ending)
    elif game.result is None and reader.stands_at_the_draw(board):
        note["result"] = ""
    return note


def _last(game: Game) -> Node:
    return game.last


def _move_lines(game: Game, origin: int) -> Iterator[str]:
    for node in game.mainline():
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
        lines.append(f"Name {line}" if reader.is_like_data(line) or is_note(line) else line)
    return lines


def _code_line(game: Game) -> str:
    result, played = game.result, len(game.mainline())
    waiting = Color.BLACK if played % 2 else Color.WHITE
    codes = {Termination.TIME: reader.TIMEOUT, Termination.FORFEIT: reader.ENGINE_ERROR}
    if result and result.winner is waiting and result.termination in codes:
        return str(codes[result.termination])
    return _UNRECORDED
