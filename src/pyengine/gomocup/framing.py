"""Cuts our brain's input into commands, some of which take several lines."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from pyengine.gomocup import wire

STOPS = ("YXSTOP", "STOP")
DATABASE_QUERY = re.compile(r"YXQUERYDATABASE\w*")
_BLOCKS = ("BOARD", "SWAP2BOARD")
# Yixin-Board's own commands: those with rows up to DONE, with a path on the next line, and others.
_YIXIN_BLOCK = re.compile(
    r"YX(BOARD|BLOCK(PATH)?(UNDO)?|SOOSORVSTEP[2-6]"
    r"|(QUERY|DELETE|EDIT\w*|(SET|CLEAR)BESTMOVE)DATABASE\w*)"
)
_YIXIN_PATH = re.compile(r"YX(HASH(DUMP|LOAD)|SETDATABASE|DB(TO\w+|MERGE|SPLIT)|(TXT|LIB)TODB)")
_YIXIN_LINE = re.compile(r"YX(SHOW|HASH|NBEST|SEARCH|BALANCE|BLOCK|SWAP2|SOOSORV)\w*")
_QUOTED = "YXEDITTEXTDATABASE"  # its first argument is text in quotes, of any number of lines
_MOST_ROWS = 32 * 32
_TOO_LONG = f"a line is longer than {wire.MAX_LINE // 1024} KB"


@dataclass
class Command:
    word: str
    rest: str = ""
    rows: list[str] = field(default_factory=list)
    """The lines between BOARD and DONE."""
    problem: str = ""
    """Why the command could not be read."""
    yixin: bool = False
    """This command, or an earlier one, is one that only Yixin-Board sends."""
    received: float = field(default_factory=time.perf_counter)
    abandoned: bool = False
    """The GUI has gone on to another position, and will throw the answer away."""


def read_commands(stream: IO[bytes]) -> Iterator[Command]:
    """Each command once its last line has come. END and a stop get through an unfinished block."""
    lines, yixin = wire.read_lines(stream), False
    for line in lines:
        command = Command(*wire.split_command(line or ""), problem=_TOO_LONG * (line is None))
        command.yixin = yixin = yixin or _is_yixin(command)
        if command.word == _QUOTED:
            _skip_quoted(command.rest, lines)
        if _YIXIN_PATH.fullmatch(command.word):
            next(lines, None)
        if command.word in _BLOCKS or _YIXIN_BLOCK.fullmatch(command.word):
            yield from _read_block(command, lines)
        else:
            yield command


def _is_yixin(command: Command) -> bool:
    if command.word == "START":
        return re.fullmatch(r"\d+ \d+", command.rest) is not None
    return any(kind.fullmatch(command.word) for kind in (_YIXIN_BLOCK, _YIXIN_PATH, _YIXIN_LINE))


def _read_block(block: Command, lines: Iterator[str | None]) -> Iterator[Command]:
    stops: list[Command] = []
    for line in lines:
        word, _ = wire.split_command(line or "")
        if word == "END":
            yield Command(word, yixin=block.yixin)
            return
        if word == "DONE":
            block.received = time.perf_counter()
            yield from [block, *stops]
            return
        if word in STOPS:
            stops = [Command(word, yixin=block.yixin)]
        elif line is None or len(block.rows) == _MOST_ROWS:
            block.problem = _TOO_LONG if line is None else "more stones than any board holds"
        else:
            block.rows.append(line)


def _skip_quoted(text: str, lines: Iterator[str | None]) -> None:
    """Read on to the closing quote. A backslash escapes the character after it."""
    quotes = 0
    while (quotes := quotes + re.sub(r"\\.", "", text).count('"')) == 1:
        text = next(lines, '"') or ""
