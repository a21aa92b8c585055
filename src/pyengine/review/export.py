"""A review as an annotated game, and as a picture."""

from __future__ import annotations

import os
from pathlib import Path

from pyengine._util.atomic import open_atomic
from pyengine._util.checks import import_extra
from pyengine.board import Color
from pyengine.errors import InvalidValueError
from pyengine.game import Game, Node
from pyengine.review.report import Judgement, Review, ReviewedMove

_SGF_VERDICTS = {"BM", "DO", "IT", "TE"}  # bad, doubtful, interesting, good: a move may have one


def annotated(game: Game, moves: list[ReviewedMove]) -> Game:
    """A copy with each score as a comment, and the better line beside each flagged move.

    The game's own comments, marks and variations stay as they are.
    """
    copy = game.copy()
    nodes = copy.mainline()
    if [node.move for node in nodes] != [each.move for each in moves]:
        raise InvalidValueError("the review is of another game: their moves differ")
    done = moves if isinstance(moves, Review) else Review(moves)
    if done.foul and (foul := copy.last.foul):
        nodes.append(foul)
    for node, reviewed in zip(nodes, done.played, strict=True):
        _add_comment(node, reviewed.comment())
        if not reviewed.is_flagged or node.parent is None:
            continue
        if _SGF_VERDICTS.isdisjoint(node.properties):
            doubtful = reviewed.judgement is Judgement.INACCURACY
            node.properties.update({"DO": [""]} if doubtful else {"BM": ["1"]})
        tried = (child for child in node.parent.children if child.move == reviewed.best.move)
        better = next(tried, None) or copy.add_variation(reviewed.better, node.parent)
        _add_comment(better, f"Better: {reviewed.best.score}.")
    for sentence in done.summary() if done else ():
        _add_comment(copy.root, sentence)
    return copy


def _add_comment(node: Node, line: str) -> None:
    if line not in node.comment.splitlines():
        node.comment = "\n".join(filter(None, (node.comment, line)))


def plot(moves: list[ReviewedMove], path: str | os.PathLike[str]) -> None:
    """Black's chances over the game, with the flagged moves marked. The suffix names the format."""
    figure = import_extra("matplotlib.figure", "plot").Figure(figsize=(9, 4), layout="constrained")
    panel = figure.add_subplot()
    numbers = [each.number for each in moves]
    chances = [100 * each.score.pov(Color.BLACK).win_probability for each in moves]
    panel.fill_between(numbers, chances, 50, color="0.88")
    panel.plot(numbers, chances, color="0.15", marker=".")
    for each, chance in zip(moves, chances, strict=True):
        if each.is_flagged:
            slight = each.judgement is Judgement.INACCURACY
            panel.plot(each.number, chance, "o", color="tab:orange" if slight else "tab:red")
            label = f"{each.move or 'pass'}{each.judgement.mark} {each.best.move}"
            panel.annotate(label, (each.number, chance), (5, 5), textcoords="offset points")
    panel.set(xlabel="Move", ylabel="Black's chances, %", ylim=(-3, 108))
    panel.xaxis.get_major_locator().set_params(integer=True)
    with open_atomic(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:] or "png", dpi=110)
