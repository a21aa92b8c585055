"""What both ends of the protocol agree on."""

from __future__ import annotations

import itertools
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
    """Each line that is not blank, stripped, as soon as a CR or LF ends it. A line over the limit
    is skipped, and gives None."""
    # Not universal newlines, which hold a CR back until they have seen the next byte.
    read = getattr(stream, "read1", stream.read)
    unfinished = b""
    for chunk in itertools.chain(iter(lambda: read(MAX_LINE), b""), [b"\n"]):
        *lines, unfinished = (unfinished + chunk).replace(b"\r", b"\n").split(b"\n")
        unfinished = unfinished[: MAX_LINE + 1]
        for line in lines:
            if len(line) > MAX_LINE:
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


def read_points(text: str) -> list[Move] | None:
    """One or more points as `x,y`, with spaces between them, or None."""
    pairs = [
        read_numbers(word, 2) for word in re.sub(r" ?, ?", ",", " ".join(text.split())).split()
    ]
    points = [Move(*pair) for pair in pairs if pair]
    return points if points and len(points) == len(pairs) else None


def point_text(move: Move) -> str:
    return f"{move.x},{move.y}"
