"""Any Python player as a Gomocup brain."""

from __future__ import annotations

import contextlib
import io
from typing import Any

from pyengine.engine.adapters import as_player
from pyengine.gomocup.brain import on_standard_streams
from pyengine.gomocup.minds import Mind


def serve(player: Any, name: str | None = None) -> None:
    """Play for a Gomocup manager on standard input and output, until it says END.

    `player` is a function from a board to a move, or anything else that `as_player` takes. If it
    raises, or its move is illegal, the manager gets ERROR. What it prints goes to the manager as
    DEBUG lines, since any other stray line can lose the game.
    """
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.suppress(BrokenPipeError):
        adapted = as_player(player, name)
        title = " ".join(str(vars(adapted)["name"]).replace('"', "'").split())
        on_standard_streams(mind=_Overheard(adapted, f'name="{title}"', printed)).run()


class _Overheard(Mind):
    def __init__(self, player: Any, about: str, printed: io.StringIO) -> None:
        super().__init__(player, about)
        self._printed = printed

    def remarks(self) -> list[str]:
        lines = self._printed.getvalue().splitlines()
        self._printed.seek(0)
        self._printed.truncate()
        return [f"DEBUG {line}" for line in lines if line.strip()]
