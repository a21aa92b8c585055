"""What a person can type in a game, and what each line asks of the Table."""

from __future__ import annotations

import difflib
import os
from pathlib import Path

import pyengine as pe
from pyengine._util.checks import short_repr
from pyengine.cli import describe, options
from pyengine.cli.terminal.table import Table

_COMMANDS = {
    "undo": "take back your last move",
    "redo": "put it back",
    "hint": "show a good move",
    "level N": "set the computer's level",
    "review": "find the errors so far",
    "flip": "turn the board over",
    "resign": "give up this game",
    "new": "start again",
    "save FILE": "keep the game",
    "quit": "leave",
}
_SHORT = {"u": "undo", "h": "hint", "n": "new", "q": "quit", "exit": "quit", "?": "help"}
_CHANGES = {"undo": Table.undo, "redo": Table.redo, "resign": Table.resign, "new": Table.new}


def help_line(table: Table) -> str:
    move = "a square's number, 1 to 9" if table.is_tictactoe else "a move such as b2"
    return f"Type {move}, or: {', '.join(_COMMANDS)}."


def enter(table: Table, line: str) -> bool:
    """Carry out a typed line. False if it changed nothing that the work in hand depends on."""
    was_reviewing, table.notes = table.leave_review(), []
    try:
        return _carry_out(table, line.strip()) or was_reviewing
    except (pe.Error, OSError) as error:
        table.message = describe(error) + "."
        return was_reviewing


def _carry_out(table: Table, line: str) -> bool:
    word, _, rest = " ".join(line.split(None, 1)).partition(" ")
    word = _SHORT.get(word.lower(), word.lower())
    if word in _CHANGES and rest:
        raise pe.InvalidValueError(f"{word} takes nothing after it")
    if word in _CHANGES:
        table.changed(_CHANGES[word](table))
    elif word == "quit":
        table.closed = True
    elif word == "review":
        table.start_review()
    elif word == "level" and rest:
        table.changed(table.set_level(rest))
    elif (answer := _answer(table, word, rest)) is not None:
        table.message = answer
        return False
    else:
        table.changed(table.play(_read_choice(table, line)), keep_pondering=True)
    return True


def _answer(table: Table, word: str, rest: str) -> str | None:
    """Carry out a command that leaves the game as it is. None if `word` is not one."""
    if word in ("", "help"):
        table.notes = [f"{name:10}{meaning}" for name, meaning in _COMMANDS.items()]
        return help_line(table)
    if word == "hint":
        return table.give_hint()
    if word == "level":
        return table.levels()
    if word == "flip":
        table.flip = not table.flip
        return f"Row 1 is at the {'bottom' if table.flip else 'top'}."
    if word != "save":
        return None
    if not (name := rest.strip("'\"")):  # it may be quoted, as it would be for a shell
        return "Name the file, as in: save game.sgf"
    table.save_as(Path(os.path.expanduser(name)))  # noqa: PTH111 (Path refuses an unknown ~name)
    return f"Saved as {rest}."


def _read_choice(table: Table, line: str) -> pe.Move | pe.Color:
    color = options.SIDES.get(line.lower().removeprefix("take").strip())
    if color is not None and table.opening is not None:
        return color
    if table.is_tictactoe and line.isdecimal():
        if line not in [str(number) for number in range(1, 10)]:
            raise pe.InvalidMoveError(f"the squares are 1 to 9, not {short_repr(line)}")
        return table.game.board.move_at(int(line) - 1)
    try:
        return pe.Move.parse(line)
    except pe.InvalidMoveError:
        words = [name.split()[0] for name in _COMMANDS]
        for word in difflib.get_close_matches(line.lower()[:20], words, 1, 0.7):
            problem = f"cannot read {short_repr(line)}: the nearest command is {word}"
            raise pe.InvalidMoveError(problem) from None
        raise
