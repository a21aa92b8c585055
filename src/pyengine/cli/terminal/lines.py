"""Play by lines of text: for pipes, and for terminals that cannot move the cursor."""

from __future__ import annotations

import io
import sys

from pyengine.cli.terminal.table import HELP, Table
from pyengine.cli.terminal.view import draw

_LONGEST_LINE = 4096


def run(table: Table) -> None:
    """Until the game or the input ends."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    print(HELP)
    changed = True
    while not table.closed:
        if changed:
            print("\n" + "".join(piece for _, piece in draw(table, coloured=False)), end="")
        if table.message:
            print(table.message)
        print(table.status(), flush=True)
        if table.game.is_game_over():
            return
        if (player := table.game.player) is not None:
            table.accept(player.play(table.game.board, table.game.next_limit()))
            changed = True
        elif line := _next_line():
            changed = table.enter(line)
        else:
            return


def _next_line() -> str:
    """Its start, if it is endless; nothing at the end of input."""
    line = rest = sys.stdin.readline(_LONGEST_LINE) if sys.stdin else ""
    while rest and not rest.endswith("\n"):
        rest = sys.stdin.readline(_LONGEST_LINE)
    return line.lstrip("\ufeff")
