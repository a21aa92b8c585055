"""What the solver proved."""

from __future__ import annotations

import os
from array import array
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pyengine._util.atomic import write_atomic
from pyengine._util.checks import instance
from pyengine.board import Board, Color, Word
from pyengine.engine.certificates import SHIPPED, blaming, claims_of, open_certificate
from pyengine.engine.result import StoppedBy
from pyengine.engine.strategies import Certified, Listed
from pyengine.errors import FormatError, ProofError

if TYPE_CHECKING:
    from pyengine._native import core
    from pyengine.board import Move

# A pickle's version says which form of strategy it holds.
_LISTED_PICKLE, _CERTIFIED_PICKLE = 1, 2


class Verdict(Word):
    """The value of a position for the side to move, with best play by both."""

    __module__ = "pyengine"

    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"
    UNKNOWN = "unknown"
    """Nothing was proved within the limit."""


class Proof:
    """A winning strategy, as a tree: the winner's `move`, and what comes `after` each defence.

        while True:
            board.push(proof.move)
            if board.is_game_over():
                break
            defence = random.choice(board.legal_moves)
            board.push(defence)
            proof = proof.after(defence)

    The proof of a loss starts with the loser to move, so its first `move` is None.
    """

    __module__ = "pyengine"

    __slots__ = ("_board", "_strategy")

    def __init__(self, board: Board, strategy: Listed | Certified) -> None:
        """Proofs come from `Engine.solve` and `Proof.load`."""
        self._board = board
        self._strategy = strategy

    @staticmethod
    def load(path: str | os.PathLike[str] | None = None, board: Board | None = None) -> Proof:
        """Read a certificate, by default the shipped one. Of several proofs in a file, it takes
        the one for `board`, or else the first.

        A damaged file raises ProofError. Only `pe.verify` tells whether the proof is right.
        """
        if board is not None:
            instance("board", board, Board)
        path = SHIPPED if path is None else path
        guide = open_certificate(path)
        with blaming(os.fspath(path)):
            for number, claim in enumerate(claims_of(guide)):
                if board is None or board == claim.board:
                    start = claim.board if board is None else board.copy()
                    return Proof(start, Certified(guide, guide.start(number)))
            raise ProofError("it holds no proof that starts from this position")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a certificate, which `pyengine verify` checks without the engine."""
        write_atomic(path, self._certificate())

    @property
    def board(self) -> Board:
        """The position that is proved, before `move`."""
        return self._board.copy()

    @property
    def move(self) -> Move | None:
        """The winner's move; None at the root of a loss."""
        index = self._strategy.move
        return None if index < 0 else self._board._points[index]

    @property
    def winner(self) -> Color:
        return self._board.turn.opponent if self.move is None else self._board.turn

    @property
    def plies(self) -> int:
        """No defence makes the game last more plies than this, `move` included."""
        return self._strategy.plies

    @property
    def defences(self) -> list[Move]:
        """The replies to `move` that put up a fight, the longest first.

        All other replies lose within five more plies, and `after` answers those too.
        """
        longest = sorted(self._strategy.defences(self._board), key=lambda pair: -pair[1])
        board = self._played()
        return [move for index, _ in longest if board.is_legal(move := board.move_at(index))]

    def after(self, defence: Move | str) -> Proof:
        """The proof once `move` and any legal `defence` are played. An illegal one raises."""
        board = self._played()
        board.push(defence)
        return Proof(board, self._strategy.after(board.index(defence), board))

    def mainline(self) -> list[Move]:
        """The play against the longest defence, up to the winning stone."""
        return [self._board._points[index] for index in self._strategy.line(self._board)]

    def _played(self) -> Board:
        board = self._board.copy()
        if (move := self.move) is not None:
            board.push(move)
        return board

    def _certificate(self) -> bytes:
        return self._strategy.certificate(self._board)

    def __repr__(self) -> str:
        first = "" if self.move is None else f" with {self.move}"
        return f"<Proof: {self.winner} wins{first} within {self.plies} plies>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Proof):
            return NotImplemented
        if (self._board, self.move, self.plies) != (other._board, other.move, other.plies):
            return False
        return self._certificate() == other._certificate()

    __hash__ = None  # type: ignore[assignment]

    def __getstate__(self) -> dict[str, Any]:
        strategy, board = self._strategy, self._board
        if isinstance(strategy, Certified):
            return {"version": _CERTIFIED_PICKLE, "board": board, "data": self._certificate()}
        steps = strategy.steps.tolist()
        return {"version": _LISTED_PICKLE, "board": board, "steps": steps, "at": strategy.at}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if (version := state["version"]) == _LISTED_PICKLE:
            self._strategy = Listed(array("i", state["steps"]), state["at"])
        elif version == _CERTIFIED_PICKLE:
            self._strategy = Certified.start(state["data"])
        else:
            raise FormatError(f"this proof was pickled by a newer pyengine (format {version})")
        self._board = state["board"]


@dataclass(frozen=True)
class Solution:
    """The answer of `Engine.solve`. `verdict` is for the side to move."""

    __module__ = "pyengine"

    verdict: Verdict
    pv: list[Move] = field(default_factory=list)
    """A win or a loss, played out to the winning stone; for a draw, one move that keeps it."""
    proof: Proof | None = None
    """The winner's strategy, for a win or a loss."""
    nodes: int = 0
    time: float = 0.0
    stopped_by: StoppedBy | None = None
    """MATE for a win or a loss; EXHAUSTED for a draw, or if there is no win by fours where only
    that was asked for; and otherwise what ran out."""

    @property
    def move(self) -> Move | None:
        """The first move of `pv`; None if the verdict is UNKNOWN."""
        return self.pv[0] if self.pv else None


def read_solution(task: core.Solve, board: Board) -> Solution:
    """The Solution of a finished native task. The proof keeps `board`: pass a copy."""
    name, drawing_move, steps, root, certificate, nodes, seconds, reason = task.result()
    verdict = Verdict(name)
    stopped_by = None if reason is None else StoppedBy(reason)
    if verdict in (Verdict.WIN, Verdict.LOSS):
        strategy = Certified.start(certificate) if certificate else Listed(array("i", steps), root)
        proof = Proof(board, strategy)
        return Solution(verdict, proof.mainline(), proof, nodes, seconds, stopped_by)
    pv = [board.move_at(drawing_move)] if verdict is Verdict.DRAW else []
    return Solution(verdict, pv, None, nodes, seconds, stopped_by)
