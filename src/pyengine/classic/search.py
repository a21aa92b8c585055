"""Minimax, with and without alpha-beta.

It is in the negamax form: every value is for the side to move, so what a move is worth to me is
minus what the position after it is worth to you, and one function serves both players.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from pyengine.classic import _uncompiled as cython
from pyengine.classic.grid import Grid

if cython.compiled:
    import cython  # type: ignore[no-redef, import-untyped]

Variation = tuple[int, ...]
"""Cells, in the order of play."""


@cython.final
@cython.cclass
class Search:
    """One search to a fixed depth.

    A win after n moves is worth `win - n * delay`. `evaluate` scores the grid for the side that
    moves first. `poll` hears the node count now and then, and raises to end the search, or returns
    the count at which it wants to hear again.
    """

    nodes = cython.declare(cython.longlong, visibility="readonly")  # the root is one
    games = cython.declare(cython.longlong, visibility="readonly")  # nodes where the game ended
    evaluations = cython.declare(cython.longlong, visibility="readonly")
    grid: Grid
    depth: cython.int
    alpha_beta: cython.bint
    margin: int | None
    win: cython.double
    delay: cython.double
    evaluate: Callable[[], float]
    poll: Callable[[int], int]
    next_poll: cython.longlong
    best_play: list[Variation]  # by ply: how play goes on from the node last searched there

    def __init__(
        self,
        grid: Grid,
        depth: int,
        alpha_beta: bool,
        margin: int | None,
        win: float,
        delay: float,
        evaluate: Callable[[], float],
        poll: Callable[[int], int],
    ) -> None:
        self.grid, self.depth, self.alpha_beta, self.margin = grid, depth, alpha_beta, margin
        self.win, self.delay, self.evaluate, self.poll = win, delay, evaluate, poll
        self.nodes, self.games, self.evaluations, self.next_poll = 1, 0, 0, 0
        self.best_play = [()] * (depth + 1)

    def best_move(self) -> list[tuple[float, Variation]]:
        """The first of the best moves: its value, and the play that follows from it."""
        return [(self.minimax(0, -math.inf, math.inf), self.best_play[0])]

    def every_move(self) -> list[tuple[float, Variation]]:
        """The same for every move. Each starts from the full window, or its value might be only
        a bound: a move that loses would pass for one that is no better than a draw."""
        return [
            (self.try_move(cell, 1, -math.inf, math.inf), (cell, *self.best_play[1]))
            for cell in self.grid.moves(self.margin)
        ]

    @cython.cfunc
    def minimax(self, ply: cython.int, alpha: cython.double, beta: cython.double) -> cython.double:
        """The position's value for the side to move, `ply` moves below the root.

        The mover can already get `alpha` elsewhere, and the opponent can hold it to `beta`.
        The value is exact if it lies between the two, and otherwise only a bound.
        """
        moves: list[int] = self.grid.moves(self.margin)
        if not moves:  # renju forbids every empty cell: a draw
            self.games += 1
            return 0
        best: cython.double = -2 * self.win
        for cell in moves:
            value: cython.double = self.try_move(cell, ply + 1, max(alpha, best), beta)
            if value > best:
                best = value
                self.best_play[ply] = (cell, *self.best_play[ply + 1])
            if self.alpha_beta and best >= beta:
                break  # the opponent will not allow this position, so the other moves are moot
            if best == self.win:
                break  # only where all wins are equal: the first one will do
        return best

    @cython.cfunc
    def try_move(
        self, cell: int, ply: cython.int, alpha: cython.double, beta: cython.double
    ) -> cython.double:
        """What the `ply`th move from the root is worth to the side that makes it."""
        if self.nodes >= self.next_poll:
            self.next_poll = self.poll(self.nodes)
        self.nodes += 1
        self.best_play[ply] = ()
        value: cython.double
        if self.grid.push(cell):
            self.games += 1
            value = self.win - ply * self.delay
        elif not self.grid.empties:
            self.games += 1
            value = 0
        elif ply == self.depth:
            self.evaluations += 1
            value = self.evaluate()
            value = min(max(value, -self.win / 2), self.win / 2)  # no guess outranks a win
            value = value if ply % 2 else -value
        else:
            value = -self.minimax(ply, -beta, -alpha)
        self.grid.pop()
        return value
