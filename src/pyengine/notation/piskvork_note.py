"""The last line that we add to a psq or rec file for what its format cannot say.

Piskvork stops reading before it. It looks like: pyengine {"version": 1, "result": "W+R"}
"""

from __future__ import annotations

import json
from typing import Any

from pyengine._util.checks import shown
from pyengine.errors import InvalidValueError

VERSION = 1
TEXTS = ("black_name", "white_name", "event")
MAX_TEXT = 200

_START = "pyengine {"
_TYPES: dict[str, type] = dict.fromkeys((*TEXTS, "rule", "result"), str)
_TYPES |= dict.fromkeys(("version", "width", "height", "connect"), int)

Note = dict[str, Any]


def note_line(note: Note) -> str:
    # With a bracket in it, the line could be taken for the start of an SGF game.
    return "pyengine " + json.dumps({"version": VERSION, **note}).replace("(", r"\u0028")


def is_note(line: str) -> bool:
    return line.startswith(_START)


def read_note(line: str) -> Note:
    try:
        note: Note = json.loads(line[len(_START) - 1 :])
    except (ValueError, RecursionError):
        raise InvalidValueError(f"cannot read {shown(line)}: it is cut short or damaged") from None
    if type(version := note.get("version")) is int and version > VERSION:
        raise InvalidValueError(f"written by a newer pyengine (format {shown(version)})")
    for name, value in note.items():
        if type(value) is not _TYPES.get(name):
            raise InvalidValueError(f"{shown(name)} cannot be {shown(value)}")
    return note
