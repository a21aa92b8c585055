"""Solves positions, and follows a proof through the moves that are played from it."""

from __future__ import annotations

from collections import deque
from collections.abc import AsyncGenerator

import pyengine as pe
from pyengine.review.words import moves_to_win
from pyengine.web import study_schema as schema
from pyengine.web.searches import Engines
from pyengine.web.translate import names_of, side_of

_KEPT = 8


class Proofs:
    """The last few proofs. A position on the way of one is answered from it, with no search, so
    that a user who tries defences meets one strategy, which gets shorter with every move."""

    def __init__(self, engines: Engines) -> None:
        self._engines = engines
        self._kept: deque[pe.Proof] = deque(maxlen=_KEPT)

    async def solve(self, board: pe.Board, limit: pe.Limit) -> AsyncGenerator[schema.Solution]:
        """The position's one Solution."""
        known = [found for proof in self._kept if (found := _followed(proof, board))]
        if known:
            yield _from_proof(min(known, key=lambda proof: _plies_left(proof, board)), board)
            return
        async with self._engines.long_search():
            job = self._engines.pool.submit(lambda engine: engine.solve(board, limit))
            solution = await (await self._engines.started(job))
        if solution.proof is not None:
            self._kept.append(solution.proof)
            yield _from_proof(solution.proof, board)
        else:
            yield schema.Solution(
                verdict=str(solution.verdict),
                move=None if solution.move is None else str(solution.move),
                pv=names_of(solution.pv),
                stopped_by=str(solution.stopped_by),
            )


def _followed(proof: pe.Proof, board: pe.Board) -> pe.Proof | None:
    """The step of the proof that the board stands at, or just after; None if it left the proof."""
    start = proof.board
    known = len(start.moves)
    if start.root() != board.root() or board.moves[:known] != start.moves:
        return None
    for move in board.moves[known:]:
        if start.turn is not proof.winner:
            proof = proof.after(move)
        elif move != proof.move:
            return None
        start.push(move)
    return proof


def _played_of(proof: pe.Proof, board: pe.Board) -> int:
    """1 if the step's own move is already on the board, and otherwise 0."""
    return int(proof.move is not None and board.turn is not proof.winner)


def _plies_left(proof: pe.Proof, board: pe.Board) -> int:
    return proof.plies - _played_of(proof, board)


def _from_proof(proof: pe.Proof, board: pe.Board) -> schema.Solution:
    wins = board.turn is proof.winner
    pv = proof.mainline()[_played_of(proof, board) :]
    defences = [] if wins else proof.defences or pv[:1]
    return schema.Solution(
        verdict="win" if wins else "loss",
        winner=side_of(proof.winner),
        moves=moves_to_win(_plies_left(proof, board)),
        move=str(pv[0]),
        pv=names_of(pv),
        defences=[
            schema.Defence(move=str(move), moves=moves_to_win(proof.after(move).plies))
            for move in defences
        ],
    )
