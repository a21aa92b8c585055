"""A review as an annotated game, and as a picture."""

from __future__ import annotations

import os
from pathlib import Path

from pyengine._util.atomic import open_atomic
from pyengine._util.extras import optional
from pyengine.board import Color
from pyengine.game.game import Game
from pyengine.review.report import Judgement, Review, ReviewedMove


def annotated(game: Game, moves: list[ReviewedMove]) -> Game:
    """A copy with each score as a comment, and the better line beside each flagged move."""
    copy = game.copy()
    for node, reviewed in zip(copy.mainline(), moves, strict=True):
        node.comment = "\n".join(filter(None, (node.comment, reviewed.comment())))
        if reviewed.is_flagged:
            doubtful = reviewed.judgement is Judgement.INACCURACY
            # SGF's marks for a doubtful and a bad move
            node.properties.update({"DO": [""]} if doubtful else {"BM": ["1"]})
            better = copy.add_variation(reviewed.better, node.parent)
            better.comment = better.comment or f"Better: {reviewed.best.score}."
    if isinstance(moves, Review) and moves:
        copy.root.comment = "\n".join(filter(None, (copy.root.comment, *moves.summary())))
    return copy


def plot(moves: list[ReviewedMove], path: str | os.PathLike[str]) -> None:
    """Black's chances over the game, with the flagged moves marked. The suffix names the format."""
    figure = optional("matplotlib.figure", "plot").Figure(figsize=(9, 4), layout="constrained")
    panel = figure.add_subplot()
    numbers = [each.number for each in moves]
    chances = [100 * each.score.pov(Color.BLACK).win_probability for each in moves]
    panel.fill_between(numbers, chances, 50, color="0.88")
    panel.plot(numbers, chances, color="0.15", marker=".")
    for each, chance in zip(moves, chances, strict=True):
        if each.is_flagged:
            slight = each.judgement is Judgement.INACCURACY
            panel.plot(each.number, chance, "o", color="tab:orange" if slight else "tab:red")
            label = f"{each.move}{each.judgement.mark} {each.best.move}"
            panel.annotate(label, (each.number, chance), (5, 5), textcoords="offset points")
    panel.set(xlabel="Move", ylabel="Black's chances, %", ylim=(-3, 108))
    panel.xaxis.get_major_locator().set_params(integer=True)
    with open_atomic(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:] or "png", dpi=110)
