"""Tic-tac-toe that cannot be beaten, from the engine's exact score for every move."""

from __future__ import annotations

import dataclasses

from pyengine._util.checks import random_for, require_type
from pyengine.board import Board, Color, Move, Moves
from pyengine.engine import Engine, Limit, Params, Result, Score
from pyengine.errors import InvalidValueError

MARKS = {Color.BLACK: "X", Color.WHITE: "O"}
_CELLS = 9


def new_board(moves: Moves = "") -> Board:
    """A tic-tac-toe board. X is Black, and moves first."""
    return Board(moves, size=3, connect=3)


def is_tictactoe(board: Board) -> bool:
    """Is this three in a row on 3x3?"""
    return board.size == (3, 3) and board.connect == 3


def verdict(score: Score) -> str:
    """An exact score in words: "win in 3", "draw" or "loss in 2". Both sides' moves count."""
    return "draw" if score.mate_plies is None else str(score)


class PerfectPlayer:
    """Takes the fastest win or the slowest loss, and picks at random among equal moves."""

    def __init__(self, seed: int | None = None) -> None:
        self._random = random_for(seed)
        self._engine = Engine(hash_mb=1, params=Params(selective=False, crop_margin=None))

    def analyse(self, board: Board) -> Result:
        """Search to the end of the game. `lines` has every legal move, best first."""
        require_type("board", board, Board)
        if not is_tictactoe(board):
            raise InvalidValueError("the perfect player needs tic-tac-toe: size=3, connect=3")
        # With one line, alpha-beta would only show that the other moves are no better.
        return self._engine.analyse(board, Limit(depth=_CELLS), multipv=_CELLS)

    def scores(self, board: Board) -> dict[Move, Score]:
        """Each legal move's exact score for the side to move, best first. A draw is 0."""
        return {line.move: line.score for line in self.analyse(board).lines}

    def play(self, board: Board, limit: Limit | None = None) -> Result:
        """One of the best moves. The whole search takes a moment, so `limit` is not needed."""
        result = self.analyse(board)
        line = self._random.choice([line for line in result.lines if line.score == result.score])
        lines = [line, *(other for other in result.lines if other is not line)]
        return dataclasses.replace(result, move=line.move, pv=line.pv, lines=lines)
