"""A review as text, for the command and for the game in the terminal."""

from __future__ import annotations

import pyengine as pe
from pyengine.board import move_text
from pyengine.jsonable import reworded
from pyengine.review import Judgement, Names, Review, ReviewedMove, score_words

_FAULTS = {
    Judgement.INACCURACY: "inaccuracies",
    Judgement.MISTAKE: "mistakes",
    Judgement.BLUNDER: "blunders",
    Judgement.MISSED_WIN: "missed wins",
}
_LINE_PLIES = 6  # what fits in 80 columns


def rows(done: Review, side: pe.Color, names: Names) -> list[str]:
    """A heading, and a row for each move. Every percentage is for `side`."""

    def chances(score: pe.Score) -> str:
        words = score_words(score, side, names)
        return words.split()[-1].rjust(3) if score.mate_plies is None else words

    cells = [("  Move", "By", f"{names[side]}'s chances", "Judgement", "Better")]
    for each in done.played:
        cells.append(
            (
                f"{each.number:3}. {each.move or 'pass'}{each.judgement.mark}",
                names[each.color],
                chances(each.after),
                judgement(done, each),
                move_text(each.better[:_LINE_PLIES]),
            )
        )
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def reasons(done: Review, names: Names) -> list[str]:
    """A sentence on each better move."""
    return [
        f"Instead of {each}, {each.best.move} {reworded(each.reason, names)}."
        for each in done.played
        if each.reason
    ]


def judgement(done: Review, move: ReviewedMove) -> str:
    if move.in_opening:
        return "opening"
    return "foul" if move is done.foul else str(move.judgement)


def verdict(done: Review, side: pe.Color, names: Names) -> list[str]:
    """Sentences: each side's accuracy and errors, the turning point, and any foul."""
    sides = []
    for color in pe.Color:
        if (accuracy := done.accuracy(color)) is not None:
            counts = done.judgements(color)
            faults = [
                f", {counts[fault]} {fault if counts[fault] == 1 else plural}"
                for fault, plural in _FAULTS.items()
                if counts[fault]
            ]
            sides.append(f"{names[color]}: accuracy {accuracy:.0f}%{''.join(faults)}.")
    return [*sides, *done.summary(side, names)]


def ending(outcome: pe.Outcome | None, names: Names) -> str:
    """The result, as a sentence."""
    return reworded(f"{outcome}.", names) if outcome else "The game is unfinished."
