"""Play by lines of text: for pipes, and for terminals that cannot move the cursor."""

from __future__ import annotations

import io
import sys

from pyengine.cli.terminal import view
from pyengine.cli.terminal.table import Table
from pyengine.cli.terminal.wrap import say

_LONGEST_LINE = 4096


def run(table: Table) -> None:
    """Until the input ends. The game's end also ends it, unless a person is at the keyboard."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    stays = table.sitting.has_person and bool(sys.stdin) and sys.stdin.isatty()
    say(table.help)
    drawn = None
    while not table.closed:
        drawn = _show(table, drawn)
        if table.game.is_game_over() and not stays:
            return
        if table.sitting.computer is None:
            if not (line := _next_line()):
                return
            table.enter(line)
            if table.study is None:
                continue
        if (task := table.task(own_progress=False)) is not None:
            task.run()()


def _show(table: Table, drawn: str | None) -> str | None:
    """Print what is new, and return the board that was last printed."""
    if (study := table.study) is not None:
        print("", *study.rows(), "", sep="\n")
        say("\n".join(study.verdict()))
        table.study = None
    board = "".join(piece for _, piece in view.draw(table, coloured=False))
    if board != drawn:
        print(f"\n{board}", end="")
    clocks = "   ".join(table.clocks().values())
    for text in (view.ranked(table), table.message, *table.notes, clocks, table.status()):
        if text:
            say(text)
    return board


def _next_line() -> str:
    """Its start, if it is endless; nothing at the end of input."""
    line = rest = sys.stdin.readline(_LONGEST_LINE) if sys.stdin else ""
    while rest and not rest.endswith("\n"):
        rest = sys.stdin.readline(_LONGEST_LINE)
    return line.lstrip("\ufeff")
