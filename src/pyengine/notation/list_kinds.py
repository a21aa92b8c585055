"""Tells from its first lines what a text of bare moves is: one game or many, and in which notation.

Where a text could be two things, it is read as the likelier, and the doubt is told.
"""

from __future__ import annotations

import re

from pyengine.board import Board
from pyengine.notation.move_lines import RESULT, Line

MOVE_NUMBER = re.compile(r"(?<!\w)([0-9]{1,4})(?:\.+|[):])(?![0-9])")

_NUMBERS = re.compile(r"[-+0-9\s,()\[\]]+")
_MOVE = re.compile("[a-z]{1,2}[0-9]+|pass")
_WRAPPED_WIDTH = 60  # a line this long was probably broken for its length
_XY = "x,y from 0 at the top left"


def choose(head: list[Line], empty: Board, wants_list: bool) -> tuple[str, str]:
    """The notation, and any doubt. A caller that `wants_list` expects one position a line."""
    lines = [line.text.lower() for line in head if not line.fault]
    if lines and _NUMBERS.fullmatch(lines[0]):
        return _of_numbers(lines, empty, wants_list)
    if len(lines) < 2:
        return "pos" if wants_list or len(lines) < len(head) else "moves", ""
    if head[0].is_item:
        return "pos", ""
    games = [_MOVE.findall(line) for line in lines]
    is_column = all(len(moves) <= 1 for moves in games)
    is_one = is_column or _is_score_sheet(lines)
    if wants_list:
        doubt = "each line was read as an opening: if they are one game, give the format moves"
        return "pos", doubt * is_one
    if is_one:
        return "moves", ""
    if _is_list(lines, games):
        return "pos", ""
    is_wrapped = all(len(line) >= _WRAPPED_WIDTH for line in lines[:-1])
    doubt = "the lines were read as one game: give the format moves, or pos if each is a game"
    return "moves", doubt * (not is_wrapped)


def _is_score_sheet(lines: list[str]) -> bool:
    """The moves have numbers, which rise from line to line."""
    parts = MOVE_NUMBER.split(" ".join(lines))
    numbers, between = [int(number) for number in parts[1::2]], parts[::2]
    rising = len(numbers) > 1 and numbers == sorted(numbers) and numbers[0] != numbers[-1]
    return rising and all(len(_MOVE.findall(text)) <= 2 for text in between)


def _is_list(lines: list[str], games: list[list[str]]) -> bool:
    """A list starts every line with the same move, gives results, or runs its moves together."""
    if all(moves[:1] == games[0][:1] and len(moves) > 1 for moves in games):
        return True
    if any(RESULT.search(line) for line in lines[:-1]):
        return True
    run_together = not any(re.search(r"[\s,]", MOVE_NUMBER.sub("", line).strip()) for line in lines)
    return run_together and any(len(moves) > 2 for moves in games)


def _of_numbers(lines: list[str], empty: Board, wants_list: bool) -> tuple[str, str]:
    """Offsets lie around 0,0; points counted from the corner lie around the centre."""
    rows = [[int(number) for number in re.findall("-?[0-9]{1,6}", line)] for line in lines]
    numbers = [number for row in rows for number in row] or [0]
    unsigned = min(numbers) >= 0
    like_points = unsigned and 4 * sum(numbers) > len(numbers) * min(empty.size)
    is_column = len(rows) > 1 and all(len(row) == 2 for row in rows)
    if is_column and like_points and not wants_list:
        return "xy", f"read as one game of {_XY}: give the format xy, or offsets if they are those"
    if like_points or (is_column and (unsigned or not wants_list)):
        return "offsets", (
            "each line was read as a game of offsets from the centre: give the format offsets,"
            f" or xy if the numbers are {_XY}"
        )
    return "offsets", ""
