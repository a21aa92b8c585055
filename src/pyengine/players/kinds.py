"""The one list of players by name, for the commands, the page and matches."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyengine import classic, tictactoe
from pyengine.engine import MAX_LEVEL, Player
from pyengine.engine.adapters import RandomPlayer

Reader = tuple[Callable[[str], Any], str]
"""Turns an option's text into its value; and what that text must be, for a message."""

WHOLE: Reader = (int, "a whole number")
NUMBER: Reader = (float, "a number")
TEXT: Reader = (str, "text")
_FILE: Reader = (lambda text: Path(text).expanduser(), "a file")
_SWITCH: Reader = (lambda text: bool(("false", "true").index(text.lower())), "true or false")
_MARGIN: Reader = (
    lambda text: None if text.lower() == "none" else int(text),
    "a whole number or none",
)
PARAMS: Mapping[str, Reader] = {
    "crop_margin": _MARGIN,
    "selective": _SWITCH,
    "defence": NUMBER,
    "evaluation": TEXT,
    "temperature": NUMBER,
}
"""The fields of `Params`."""


@dataclass(frozen=True)
class Kind:
    """A player that can be named."""

    title: str
    description: str
    make: Callable[..., Player] | None = None
    """Takes `seed` and the options. The engine and brains have entrants of their own instead."""
    options: Mapping[str, Reader] = field(default_factory=dict)
    levels: int | None = None
    """Its highest level, if it has levels."""
    tictactoe_only: bool = False


def _choice(*words: str) -> Reader:
    return lambda text: words[words.index(text.lower())], f"one of {', '.join(words)}"


def _minimax(**options: Any) -> Player:
    if "evaluation" in options:
        options["evaluation"] = getattr(classic, options["evaluation"])
    return classic.MinimaxPlayer(**options)


KINDS: Mapping[str, Kind] = {
    "engine": Kind(
        "Engine",
        "the full search",
        options={
            **{"params": _FILE, "weights": _FILE, "level": WHOLE, "threads": WHOLE, "hash": WHOLE},
            "book": _SWITCH,
            **PARAMS,
        },
        levels=MAX_LEVEL,
    ),
    "perfect": Kind("Perfect", "cannot be beaten", tictactoe.PerfectPlayer, tictactoe_only=True),
    "minimax": Kind(
        "Plain minimax",
        "the textbook search",
        _minimax,
        {
            "alpha_beta": _SWITCH,
            "crop_margin": _MARGIN,
            "evaluation": _choice("open_lines", "line_counts", "runs"),
        },
    ),
    "connect5": Kind("Minimax", "the classic, two moves deep", classic.MinimaxPlayer.connect5),
    "rule": Kind(
        "Rules", "wins, blocks or takes the centre", classic.RulePlayer, {"level": WHOLE}, levels=3
    ),
    "random": Kind("Random", "plays anywhere", RandomPlayer),
    "gomocup": Kind(
        "Brain", "another program", options={"cmd": TEXT, "threads": WHOLE, "grace": NUMBER}
    ),
}

ON_THE_PAGE: Mapping[str, str] = {
    "engine": "engine",
    "perfect": "perfect",
    "minimax": "connect5",
    "rules": "rule",
}
"""The kinds that the server offers, under the names that its routes and links have always used."""
