"""pyengine export."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from pyengine.formats import write_games
from pyengine.lab.selfplay_data import selfplay_games


def command(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A run of `pyengine selfplay`.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="A file such as games.sgf.")],
) -> None:
    """Write a self-play run's games as SGF, with the search's scores as comments."""
    count = write_games(selfplay_games(folder), target)
    print(f"Wrote {count:,} game{'s' * (count != 1)} to {target}")
