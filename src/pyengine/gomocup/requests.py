"""The lines with which we, as a manager, ask a brain for a move."""

from __future__ import annotations

import itertools

from pyengine.board import Board, Move
from pyengine.engine import Limit
from pyengine.gomocup import wire

UNTIMED = 60.0
"""Seconds a move, where the limit is only nodes or depth. Not every brain knows those."""


def milliseconds(seconds: float) -> int:
    """At least 1, since 0 has other meanings."""
    return max(1, round(min(1000 * seconds, wire.UNLIMITED - 1)))


def allowance(limit: Limit) -> float:
    """The most seconds that the move may take."""
    given = [max(0.0, seconds) for seconds in (limit.time, limit.clock) if seconds is not None]
    return min(given, default=UNTIMED)


def limit_keys(limit: Limit) -> dict[str, int]:
    keys = {
        "timeout_turn": milliseconds(limit.time or allowance(limit)),
        "timeout_match": 0 if limit.clock is None else milliseconds(limit.clock),
        "time_increment": milliseconds(limit.increment) if limit.increment else None,
        "max_depth": limit.depth,
        "max_node": limit.nodes,
    }
    return {key: value for key, value in keys.items() if value is not None}


def board_lines(board: Board) -> list[str]:
    """The whole position."""
    if not (stones := _in_order(board)):
        return ["BEGIN"]
    fields = (wire.OWN if board[move] is board.turn else wire.OPPONENT for move in stones)
    rows = (f"{wire.point_text(move)},{n}" for move, n in zip(stones, fields, strict=True))
    return ["BOARD", *rows, "DONE"]


def swap2_lines(board: Board) -> list[str]:
    return ["SWAP2BOARD", *map(wire.point_text, _in_order(board)), "DONE"]


def _in_order(board: Board) -> list[Move]:
    """Set-up stones come first, in turns as far as their numbers allow."""
    root = board.root()
    last, other = (root.stones(color) for color in (root.turn.opponent, root.turn))
    backwards = [move for pair in itertools.zip_longest(last, other) for move in pair if move]
    return [*reversed(backwards), *board.moves]
