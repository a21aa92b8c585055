"""What both ends of the protocol agree on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import IO

from pyengine.board import Move, Rule

MAX_LINE = 64 * 1024
UNLIMITED = 2**31 - 1
"""The `time_left` of a game with no clock."""
RULE_CODES = {Rule.FREESTYLE: 0, Rule.STANDARD: 1, Rule.RENJU: 4}
OWN, OPPONENT, DEAD = 1, 2, 3
"""The third field of a line after BOARD."""

_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,20}\s*")


def read_lines(stream: IO[bytes]) -> Iterator[str | None]:
    """Each line that is not blank, stripped. A line over the limit is skipped, and gives None."""
    while line := stream.readline(MAX_LINE + len(b"\r\n")):
        if len(line.rstrip(b"\r\n")) > MAX_LINE:
            while line and not line.endswith(b"\n"):
                line = stream.readline(MAX_LINE)
            yield None
        elif text := line.decode("utf-8-sig", "replace").strip():
            yield text


def split_command(line: str) -> tuple[str, str]:
    """A line's first word, in upper case, and the rest."""
    word, rest, *_ = [*line.split(None, 1), "", ""]
    return word.upper(), rest


def read_numbers(text: str, count: int) -> list[int] | None:
    """Exactly `count` whole numbers with commas between them, or None."""
    fields = text.split(",", count)
    if len(fields) != count or not all(map(_NUMBER.fullmatch, fields)):
        return None
    return [int(field.strip()) for field in fields]


def point_text(move: Move) -> str:
    return f"{move.x},{move.y}"
