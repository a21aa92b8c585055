"""A game gone through move by move: the score after each, and the mistakes."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from pyengine._util.atomic import open_atomic
from pyengine._util.checks import instance
from pyengine._util.extras import optional
from pyengine._util.progress import progress_bar
from pyengine.board import Board, Color, Move, move_text
from pyengine.engine import MATE, Engine, Limit, Line, Score
from pyengine.game.game import Game

MISTAKE = 0.2
"""A move that gives away this share of the points is a mistake."""
_VARIATION_PLIES = 9


@dataclass(frozen=True)
class ReviewedMove:
    number: int
    """From 1."""
    move: Move
    score: Score
    """After the move, for the side that made it."""
    best: Line
    """The engine's choice in its place."""

    @property
    def loss(self) -> float:
        """The share of the points that the move gave away."""
        gap = self.best.score.win_probability - self.score.win_probability
        return 0.0 if self.move == self.best.move else max(0.0, gap)

    @property
    def is_mistake(self) -> bool:
        return self.loss >= MISTAKE

    def comment(self) -> str:
        text = f"{self.score.color.name.title()}: {self.score} ({self.score.win_probability:.0%})."
        if self.is_mistake:
            text += f" A mistake: {self.best.move} was better ({self.best.score})."
        return text


def review(game: Game, engine: Engine, limit: Limit) -> list[ReviewedMove]:
    """The moves of the main line, each searched to `limit`.

    It goes from the last move back, so that each search knows what the later ones found.
    """
    instance("game", game, Game)
    board = game.board_at((game.mainline() or [game.root])[-1])
    reviewed: list[ReviewedMove] = []
    if not board.moves:
        return reviewed
    score = _final_score(board, engine, limit)
    with progress_bar("Review", len(board.moves)) as advance:
        while board.moves:
            move = board.pop()
            best = engine.analyse(board, limit).lines[0]
            played = _a_ply_earlier(score)
            if best.move == move or played > best.score:
                best = Line(move, played, best.pv if best.move == move else [move])
            reviewed.append(ReviewedMove(len(board.moves) + 1, move, played, best))
            score = best.score
            advance()
    return reviewed[::-1]


def _final_score(board: Board, engine: Engine, limit: Limit) -> Score:
    if (outcome := board.outcome()) is None:
        return engine.analyse(board, limit).score
    return Score(0 if outcome.winner is None else -MATE, board.turn)


def _a_ply_earlier(score: Score) -> Score:
    step = 0 if score.mate_plies is None else 1 if score.value > 0 else -1
    return Score(step - score.value, score.color.opponent)


def annotated(game: Game, moves: list[ReviewedMove]) -> Game:
    """A copy with each score as a comment, and the better line beside each mistake."""
    copy = game.copy()
    for node, reviewed in zip(copy.mainline(), moves, strict=True):
        node.comment = "\n".join(filter(None, (node.comment, reviewed.comment())))
        if reviewed.is_mistake:
            node.properties["BM"] = ["1"]  # SGF's mark for a bad move
            better = copy.add_variation(move_text(reviewed.best.pv[:_VARIATION_PLIES]), node.parent)
            better.comment = better.comment or f"Better: {reviewed.best.score}."
    return copy


def plot(moves: list[ReviewedMove], path: str | os.PathLike[str]) -> None:
    """Black's chances over the game, with the mistakes marked. The suffix names the format."""
    figure = optional("matplotlib.figure", "plot").Figure(figsize=(9, 4), layout="constrained")
    panel = figure.add_subplot()
    numbers = [each.number for each in moves]
    chances = [100 * each.score.pov(Color.BLACK).win_probability for each in moves]
    panel.fill_between(numbers, chances, 50, color="0.88")
    panel.plot(numbers, chances, color="0.15", marker=".")
    for each, chance in zip(moves, chances, strict=True):
        if each.is_mistake:
            panel.plot(each.number, chance, "o", color="tab:red")
            label = f"{each.move}? {each.best.move}"
            panel.annotate(label, (each.number, chance), (5, 5), textcoords="offset points")
    panel.set(xlabel="Move", ylabel="Black's chances, %", ylim=(-3, 108))
    panel.xaxis.get_major_locator().set_params(integer=True)
    with open_atomic(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:] or "png", dpi=110)
