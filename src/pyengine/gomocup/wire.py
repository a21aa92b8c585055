"""The protocol's text: lines, numbers and points, and the commands that take several lines."""

from __future__ import annotations

import itertools
import re
import time
from collections.abc import Iterator
from typing import IO

from pyengine.board import Move, Rule
from pyengine.engine import Result, Score, StoppedBy, StopToken

MAX_LINE = 64 * 1024
UNLIMITED = 2**31 - 1
"""The `time_left` of a game with no clock."""
RULE_CODES = {Rule.FREESTYLE: 0, Rule.STANDARD: 1, Rule.RENJU: 4, Rule.CARO6: 8, Rule.CARO: 9}
OWN, OPPONENT, BLOCKED = 1, 2, 3
"""The third field of a line after BOARD."""
STOPS = ("YXSTOP", "STOP")

_NUMBER = re.compile(r"\s{0,99}[+-]?[0-9]{1,20}\s{0,99}")
_MOST_ROWS = 32 * 32
_TOO_LONG = f"a line is longer than {MAX_LINE // 1024} KB"
_BLOCKS = {"BOARD", "SWAP2BOARD", "YXBOARD"}
_BLOCKS |= {"YXBLOCK", "YXBLOCKUNDO", "YXBLOCKPATH", "YXBLOCKPATHUNDO"}
# We support none of these, but the text that follows them must not be taken for commands.
_WITH_A_PATH = {"YXHASHDUMP", "YXHASHLOAD", "YXSETDATABASE", "YXTXTTODB", "YXLIBTODB"}
_WITH_A_PATH |= {"YXDBTOTXT", "YXDBTOTXTALL", "YXDBTOPOS", "YXDBTOLIB", "YXDBMERGE", "YXDBSPLIT"}
_WITH_QUOTED_LINES = "YXEDITTEXTDATABASE"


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
            elif text := line.decode("utf-8", "replace").removeprefix("\ufeff").strip():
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


def read_int(text: str) -> int | None:
    return int(text.strip()) if _NUMBER.fullmatch(text) else None


def read_points(text: str) -> list[Move] | None:
    """One or more points as `x,y`, with spaces between them, or None."""
    words = re.sub(r" ?, ?", ",", " ".join(text.split())).split()
    pairs = [read_numbers(word, 2) for word in words]
    points = [Move(*pair) for pair in pairs if pair]
    return points if points and len(points) == len(pairs) else None


def point_text(move: Move) -> str:
    return f"{move.x},{move.y}"


def score_text(score: Score) -> str:
    """Points, or `+M5` for a win in five plies."""
    plies = score.mate_plies
    return str(score.value) if plies is None else f"{'+' if plies > 0 else '-'}M{abs(plies)}"


def search_text(result: Result) -> str:
    """How a MESSAGE about one of our searches starts."""
    proved = "the game is proved | " if result.stopped_by is StoppedBy.PROOF else ""
    return (
        f"MESSAGE {proved}depth {result.depth} | eval {score_text(result.score)}"
        f" | nodes {result.nodes} | time {1000 * result.time:.1f}ms"
    )


class Command:
    """A manager's command, from its first line. None stands for a line that is too long."""

    def __init__(self, line: str | None) -> None:
        self.received = time.perf_counter()
        self.word, self.rest = split_command(line or "")
        self.rows: list[str] = []
        """The lines between BOARD and DONE."""
        self.problem = _TOO_LONG if line is None else ""
        """Why the command could not be read."""
        self.stop = StopToken()
        """It is set when the answer is wanted at once."""
        self.abandoned = False
        """The GUI has gone on to another position, and will throw the answer away."""


def read_commands(stream: IO[bytes]) -> Iterator[Command]:
    """Each command once its last line has come. END and a stop get through an unfinished block."""
    lines = read_lines(stream)
    for command in map(Command, lines):
        if command.word == _WITH_QUOTED_LINES:
            _skip_quoted(command.rest, lines)
        elif command.word in _WITH_A_PATH:
            next(lines, None)
        yield from _read_block(command, lines) if command.word in _BLOCKS else [command]


def _read_block(block: Command, lines: Iterator[str | None]) -> Iterator[Command]:
    stops: list[Command] = []
    for line in lines:
        word = split_command(line)[0] if line and line[0].isalpha() else ""
        if word == "END":
            yield Command(word)
            return
        if word == "DONE":
            block.received = time.perf_counter()
            yield from [block, *stops]
            return
        if word in STOPS:
            stops = [Command(word)]
        elif line is None or len(block.rows) == _MOST_ROWS:
            block.problem = _TOO_LONG if line is None else "more stones than any board holds"
        else:
            block.rows.append(line)


def _skip_quoted(text: str, lines: Iterator[str | None]) -> None:
    """Read on to the closing quote. A backslash escapes the character after it."""
    quotes = 0
    while (quotes := quotes + re.sub(r"\\.", "", text).count('"')) == 1:
        text = next(lines, '"') or ""
