"""What the solver proved."""

from __future__ import annotations

from array import array
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pyengine._native import core
from pyengine.board import Color, Word
from pyengine.engine.result import StoppedBy
from pyengine.errors import FormatError

if TYPE_CHECKING:
    from pyengine.board import Board, Move

_PICKLE_VERSION = 1
# A strategy is a flat array of steps, each named by its offset. A step is these three numbers,
# then a (reply, step) pair for each defence. Any other reply loses to a win that one look at the
# board shows. Points are board indices.
_MOVE, _PLIES, _COUNT, _REPLIES = range(4)


class Verdict(Word):
    """The value of a position for the side to move, with best play by both."""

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

    __slots__ = ("_at", "_board", "_short_wins", "_steps")

    def __init__(
        self, board: Board, steps: array[int], at: int, short_wins: core.ShortWins
    ) -> None:
        """Proofs come from `Engine.solve`."""
        self._board = board
        self._steps = steps
        self._at = at
        self._short_wins = short_wins

    @property
    def board(self) -> Board:
        """The position that is proved, before `move`."""
        return self._board.copy()

    @property
    def move(self) -> Move | None:
        """The winner's move; None at the root of a loss."""
        index = self._steps[self._at + _MOVE]
        return None if index < 0 else self._board._points[index]

    @property
    def winner(self) -> Color:
        return self._board.turn.opponent if self.move is None else self._board.turn

    @property
    def plies(self) -> int:
        """No defence makes the game last more plies than this, `move` included."""
        return self._steps[self._at + _PLIES]

    @property
    def defences(self) -> list[Move]:
        """The replies to `move` that put up a fight, the longest first.

        All other replies lose within five more plies, and `after` answers those too.
        """
        answers, board = self._answers(), self._played()
        longest = sorted(answers, key=lambda index: -self._steps[answers[index] + _PLIES])
        return [move for move in map(board.move_at, longest) if board.is_legal(move)]

    def after(self, defence: Move | str) -> Proof:
        """The proof once `move` and any legal `defence` are played. An illegal one raises."""
        board = self._played()
        board.push(defence)
        if (at := self._answers().get(board.index(defence))) is not None:
            return Proof(board, self._steps, at, self._short_wins)
        step = array("i", [*self._short_wins.find(board._core), 0])
        return Proof(board, step, 0, self._short_wins)

    def mainline(self) -> list[Move]:
        """The play against the longest defence, up to the winning stone."""
        proof = self
        while not (board := proof._played()).is_game_over():
            # With no defence left, block where the winner would play next.
            other = proof.after(board.legal_moves[0])
            blocks = [other.move] if other.move and board.is_legal(other.move) else []
            options = [*map(proof.after, proof.defences[:1] + blocks), other]
            proof = max(options, key=lambda option: option.plies)
        return board.moves[len(self._board.moves) :]

    def _played(self) -> Board:
        board = self._board.copy()
        if (move := self.move) is not None:
            board.push(move)
        return board

    def _answers(self) -> dict[int, int]:
        first = self._at + _REPLIES
        pairs = self._steps[first : first + 2 * self._steps[self._at + _COUNT]]
        return dict(zip(pairs[::2], pairs[1::2], strict=True))

    def __repr__(self) -> str:
        first = "" if self.move is None else f" with {self.move}"
        return f"<Proof: {self.winner} wins{first} within {self.plies} plies>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Proof):
            return NotImplemented
        return (self._at, self._board, self._steps) == (other._at, other._board, other._steps)

    __hash__ = None  # type: ignore[assignment]

    def __getstate__(self) -> dict[str, Any]:
        steps = self._steps.tolist()
        return {"version": _PICKLE_VERSION, "board": self._board, "steps": steps, "at": self._at}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if (version := state["version"]) != _PICKLE_VERSION:
            raise FormatError(f"this proof was pickled by a newer pyengine (format {version})")
        self._board, self._steps, self._at = state["board"], array("i", state["steps"]), state["at"]
        self._short_wins = core.ShortWins()


@dataclass(frozen=True)
class Solution:
    """The answer of `Engine.solve`. `verdict` is for the side to move."""

    verdict: Verdict
    pv: list[Move] = field(default_factory=list)
    """A win or a loss, played out to the winning stone; for a draw, one move that keeps it."""
    proof: Proof | None = None
    """The winner's strategy, for a win or a loss."""
    nodes: int = 0
    time: float = 0.0
    stopped_by: StoppedBy | None = None
    """MATE for a win or a loss, EXHAUSTED for a draw, and otherwise what ran out."""

    @property
    def move(self) -> Move | None:
        """The first move of `pv`; None if the verdict is UNKNOWN."""
        return self.pv[0] if self.pv else None


def read_solution(task: core.Solve, board: Board) -> Solution:
    """The Solution of a finished native task. The proof keeps `board`: pass a copy."""
    code, drawing_move, steps, root, nodes, seconds, reason = task.result()
    verdict = tuple(Verdict)[code]
    stopped_by = (None, *StoppedBy)[reason]
    if verdict in (Verdict.WIN, Verdict.LOSS):
        proof = Proof(board, array("i", steps), root, core.ShortWins())
        return Solution(verdict, proof.mainline(), proof, nodes, seconds, stopped_by)
    pv = [board.move_at(drawing_move)] if verdict is Verdict.DRAW else []
    return Solution(verdict, pv, None, nodes, seconds, stopped_by)
