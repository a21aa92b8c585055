"""The library's values as plain data for JSON, the same for the commands and the server's routes.

The keys are a promise to users: add to them, but never change them.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from pyengine import tictactoe
from pyengine.board import Board, Color, Move, Outcome
from pyengine.engine import Line, Result, Score
from pyengine.review import COLORS, Names, Review, ReviewedMove, moves_to_win, score_words

if TYPE_CHECKING:
    from pyengine import Solution

Json = dict[str, Any]


def names_on(board: Board) -> Names:
    """What the sides are called: Black and White, or X and O."""
    return tictactoe.MARKS if tictactoe.is_tictactoe(board) else COLORS


def reworded(text: str, names: Names) -> str:
    """A sentence about Black and White, with the sides called by those names."""
    for color in Color:
        text = text.replace(COLORS[color], names[color])
    return text


def moves(points: Iterable[Move]) -> list[str]:
    return [str(point) for point in points]


def outcome(ended: Outcome) -> Json:
    return {
        "winner": _text(ended.winner),
        "termination": str(ended.termination),
        "winning_line": moves(ended.winning_line),
    }


def score(value: Score) -> Json:
    """For the score's own side."""
    return {
        "score": value.value,
        "mate_plies": value.mate_plies,
        "win_probability": round(value.win_probability, 4),
    }


def outlook(value: Score, names: Names = COLORS, side: Color = Color.BLACK) -> Json:
    """A score as people read it. `chance` is always Black's, and `text` gives that of `side`."""
    black, plies = value.pov(Color.BLACK), value.mate_plies
    return {
        "chance": round(black.win_probability, 4),
        "winner": None if plies is None else str(Color.BLACK if black > 0 else Color.WHITE),
        "moves": None if plies is None else moves_to_win(plies),
        "text": score_words(value, side, names),
    }


def line(found: Line | Result, names: Names = COLORS) -> Json:
    return {
        "move": str(found.move),
        **score(found.score),
        "pv": moves(found.pv),
        "outlook": outlook(found.score, names, found.score.color),
    }


def result(found: Result, names: Names = COLORS) -> Json:
    return {
        **line(found, names),
        "depth": found.depth,
        "nodes": found.nodes,
        "time": found.time,
        "stopped_by": _text(found.stopped_by),
        "lines": [line(each, names) for each in found.lines],
    }


def solution(found: Solution) -> Json:
    """`plies` and `moves` are the most that the winner needs: a faster win may exist."""
    proof = found.proof
    plies = None if proof is None else proof.plies
    return {
        "verdict": str(found.verdict),
        "winner": None if proof is None else str(proof.winner),
        "move": _text(found.move),
        "pv": moves(found.pv),
        "plies": plies,
        "moves": None if plies is None else moves_to_win(plies),
        "nodes": found.nodes,
        "time": found.time,
        "stopped_by": _text(found.stopped_by),
    }


def reviewed_move(row: ReviewedMove, names: Names = COLORS) -> Json:
    """`score` is for the side that made the move, and `outlook` is of the position after it."""
    better = row.better
    return {
        "number": row.number,
        "move": str(row.move or "pass"),
        "color": str(row.color),
        **score(row.score),
        "judgement": str(row.judgement),
        "in_opening": row.in_opening,
        "best": line(row.best, names),
        "outlook": outlook(row.after, names),
        "advice": row.advice(names) if better else "",
        "reason": reworded(row.reason, names),
        "better": moves(better),
        "better_outlook": outlook(row.best.score, names),
    }


def review(whole: Review, names: Names = COLORS) -> Json:
    accuracy = {str(color): whole.accuracy(color) for color in Color}
    point = whole.turning_point
    return {
        "start": outlook(whole.scores[0], names) if whole else None,
        "moves": [reviewed_move(row, names) for row in whole],
        "foul": whole.foul and reviewed_move(whole.foul, names),
        "depth": whole.depth,
        "accuracy": {side: share and round(share, 1) for side, share in accuracy.items()},
        "turning_point": point and point.number,
        "summary": whole.summary(names=names),
    }


def _text(value: object) -> str | None:
    return None if value is None else str(value)
