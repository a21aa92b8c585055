"""What a person can type in a game, and what each line asks of the Table."""

from __future__ import annotations

import difflib
import os
from pathlib import Path
from typing import Literal

import pyengine as pe
from pyengine._util.checks import short_repr
from pyengine.cli import options
from pyengine.cli.terminal.table import Table

Sequel = Literal["changed", "review", "quit"] | None
"""What a line leaves for the terminal to do. None is nothing but to show the message."""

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


def help_line(table: Table) -> str:
    move = "a square's number, 1 to 9" if table.is_tictactoe else "a move such as b2"
    return f"Type {move}, or: {', '.join(_COMMANDS)}."


def enter(table: Table, line: str) -> Sequel:
    """Carry out a typed line. The answer, or the refusal, is the table's message."""
    table.notes = []
    try:
        return _carry_out(table, line.strip())
    except (pe.Error, OSError) as error:
        table.message = options.describe(error) + "."
        return None


def _carry_out(table: Table, line: str) -> Sequel:
    word, _, rest = " ".join(line.split(None, 1)).partition(" ")
    match word := _SHORT.get(word.lower(), word.lower()):
        case "quit":
            return "quit"
        case "review" if table.game.mainline():
            table.changed()
            return "review"
        case "review":
            raise pe.NoMoveError("there are no moves to review")
        case "undo" | "redo" | "resign" | "new" if rest:
            raise pe.InvalidValueError(f"{word} takes nothing after it")
        case "undo" | "redo" | "resign" | "new":
            table.changed(getattr(table, word)())
            return "changed"
        case "level" if rest:
            table.changed(table.set_level(rest))
            return "changed"
        case "level":
            table.message = table.levels()
        case "" | "help":
            table.notes = [f"{name:10}{meaning}" for name, meaning in _COMMANDS.items()]
            table.message = help_line(table)
        case "hint":
            table.message = table.give_hint()
        case "flip":
            table.flip = not table.flip
            table.message = f"Row 1 is at the {'bottom' if table.flip else 'top'}."
        case "save" if name := rest.strip("'\""):  # it may be quoted, as it would be for a shell
            table.save_as(Path(os.path.expanduser(name)))  # noqa: PTH111 (Path refuses ~nobody)
            table.message = f"Saved as {rest}."
        case "save":
            table.message = "Name the file, as in: save game.sgf"
        case _:
            table.changed(table.play(_read_choice(table, line)))
            return "changed"
    return None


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
