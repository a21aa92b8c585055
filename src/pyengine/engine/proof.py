"""What the solver proved: solutions, their proofs, and the independent check of a certificate."""

from __future__ import annotations

import os
import random
from array import array
from dataclasses import dataclass, field
from typing import Any

from pyengine._native import core
from pyengine._util.atomic import write_atomic
from pyengine._util.checks import require_int, require_type
from pyengine._util.machine import worker_count
from pyengine._util.progress import progress_bar
from pyengine.board import Board, Color, Move, Word
from pyengine.engine.book import SHIPPED, as_proof_error, open_certificate, read_certificate
from pyengine.engine.result import StoppedBy
from pyengine.errors import FormatError, ProofError

# A pickle's version says which form of strategy it holds.
_LISTED_PICKLE, _CERTIFIED_PICKLE = 1, 2
_MOVE, _PLIES, _COUNT, _REPLIES = range(4)
_NAME = "this proof"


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

    __slots__ = ("_board", "_data", "_strategy")

    def __init__(self, board: Board, strategy: Listed | Certified) -> None:
        """Proofs come from `Engine.solve` and `Proof.load`."""
        self._board = board
        self._strategy = strategy
        self._data: bytes | None = None  # the certificate, once it has been asked for

    @staticmethod
    def load(path: str | os.PathLike[str] | None = None, board: Board | None = None) -> Proof:
        """Read a certificate, by default the shipped one. Of several proofs in a file, it takes
        the one for `board`, or else the first.

        A damaged file raises ProofError. Only `pe.verify` tells whether the proof is right.
        """
        if board is not None:
            require_type("board", board, Board)
        path = SHIPPED if path is None else path
        guide = open_certificate(path)
        with as_proof_error(os.fspath(path)):
            for number, claim in enumerate(guide.claims()):
                start = board_of(claim.position())
                if board is None or board == start:
                    start = start if board is None else board.copy()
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
        self._data = self._data or self._strategy.certificate(self._board)
        return self._data

    def __repr__(self) -> str:
        first = "" if self.move is None else f" with {self.move}"
        return f"<Proof: {self.winner} wins{first} within {_plies(self.plies)}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Proof):
            return NotImplemented
        if (self._board, self.move, self.plies) != (other._board, other.move, other.plies):
            return False
        return self is other or self._certificate() == other._certificate()

    __hash__ = None  # type: ignore[assignment]

    def __copy__(self) -> Proof:
        return self  # nothing changes a proof

    def __deepcopy__(self, memo: dict[int, object]) -> Proof:
        return self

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
        self._board, self._data = state["board"], state.get("data")


@dataclass(frozen=True)
class Solution:
    """The answer of `Engine.solve`. `verdict` is for the side to move."""

    __module__ = "pyengine"

    verdict: Verdict
    pv: list[Move] = field(default_factory=list)
    """A win or a loss, played out to the winning stone, though a faster win may exist;
    for a draw, one move that keeps it."""
    proof: Proof | None = None
    """The winner's strategy, for a win or a loss."""
    nodes: int = 0
    time: float = 0.0
    stopped_by: StoppedBy | None = None
    """MATE for a win or a loss; EXHAUSTED for a draw, or if there is no win by fours where only
    that was asked for; and otherwise what ran out."""
    is_shortest: bool = False
    """Has every faster win been ruled out? See `Engine.solve`."""

    @property
    def move(self) -> Move | None:
        """The first move of `pv`; None if the verdict is UNKNOWN."""
        return self.pv[0] if self.pv else None

    def __str__(self) -> str:
        """Such as "win within 7 plies", or "win in 7 plies" if no win is faster."""
        if self.proof is None:
            return str(self.verdict)
        return f"{self.verdict} {'in' if self.is_shortest else 'within'} {_plies(self.proof.plies)}"


def _plies(count: int) -> str:
    return "1 ply" if count == 1 else f"{count} plies"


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


@dataclass(frozen=True)
class Listed:
    """A strategy without zones: a flat array of steps, each named by its offset. An
    object is one place in it. Points are indices, and a `board` is the one before `move`.

    A step is its move, plies and count, then a (reply, step) pair for each defence. Any other reply
    loses to a win that one look at the board shows.
    """

    steps: array[int]
    at: int
    short_wins: core.ShortWins = field(default_factory=core.ShortWins)

    @property
    def move(self) -> int:
        """-1 at the root of a loss."""
        return self.steps[self.at + _MOVE]

    @property
    def plies(self) -> int:
        return self.steps[self.at + _PLIES]

    def defences(self, board: Board) -> list[tuple[int, int]]:
        """Each with the plies that are left after it."""
        return [(reply, self.steps[at + _PLIES]) for reply, at in self._answers().items()]

    def after(self, reply: int, board: Board) -> Listed:
        """`board` is the one after the reply."""
        if (at := self._answers().get(reply)) is not None:
            return Listed(self.steps, at, self.short_wins)
        return Listed(array("i", [*self.short_wins.find(board._core), 0]), 0, self.short_wins)

    def line(self, board: Board) -> list[int]:
        board, place, start = board.copy(), self, len(board.moves)
        while True:
            if place.move >= 0:
                board.push(board.move_at(place.move))
            if board.is_game_over():
                return [board.index(move) for move in board.moves[start:]]
            reply, place = place._longest_defence(board)
            board.push(board.move_at(reply))

    def certificate(self, board: Board) -> bytes:
        with as_proof_error(_NAME):
            return core.certify(board._core, self.steps.tolist(), self.at)

    def _longest_defence(self, played: Board) -> tuple[int, Listed]:
        def option(reply: int) -> tuple[int, Listed]:
            played.push(played.move_at(reply))
            place = self.after(reply, played)
            played.pop()
            return reply, place

        ranked = [reply for reply, _ in sorted(self.defences(played), key=lambda pair: -pair[1])]
        # With no defence left, block where the winner would play next, or else play beside it.
        block = option(played.index(played.legal_moves[0]))[1].move
        legal = [reply for reply in (*ranked, block) if played.is_legal(played.move_at(reply))]
        replies = [*legal[:1], *legal[-1:], self.short_wins.natural_defence(played._core)]
        return max(map(option, replies), key=lambda pair: pair[1].plies)

    def _answers(self) -> dict[int, int]:
        first = self.at + _REPLIES
        pairs = self.steps[first : first + 2 * self.steps[self.at + _COUNT]]
        return dict(zip(pairs[::2], pairs[1::2], strict=True))


@dataclass(frozen=True)
class Certified:
    """A strategy that is read from a certificate. It has the methods of Listed."""

    guide: core.Guide
    place: core.Place

    @staticmethod
    def start(data: bytes) -> Certified:
        """The first claim of a certificate."""
        with as_proof_error(_NAME):
            guide = core.Guide(data, check_sum=True)
            return Certified(guide, guide.start(0))

    @property
    def move(self) -> int:
        *_, move, _ = self.place
        return move

    @property
    def plies(self) -> int:
        return self.place[-1]

    def defences(self, board: Board) -> list[tuple[int, int]]:
        with as_proof_error(_NAME):
            return self.guide.defences(self.place, board._core)

    def after(self, reply: int, board: Board) -> Certified:
        with as_proof_error(_NAME):
            return Certified(self.guide, self.guide.after(self.place, board._core, reply))

    def line(self, board: Board) -> list[int]:
        with as_proof_error(_NAME):
            return self.guide.line(self.place, board._core)

    def certificate(self, board: Board) -> bytes:
        with as_proof_error(_NAME):
            return self.guide.extract(self.place, board._core)


def board_of(position: core.Position) -> Board:
    """The position of a claim."""
    width, height, connect, rule, white_to_move, *points = position
    point = Board(size=(width, height), connect=connect).move_at
    black, white, blocked = ([point(index) for index in each] for each in points)
    turn = Color.WHITE if white_to_move else Color.BLACK
    return Board.setup(black, white, turn, (width, height), connect, rule, blocked=blocked)


@dataclass(frozen=True)
class Verified:
    """One claim of a certificate, as the checker read it: `winner` wins `board` within `plies`."""

    __module__ = "pyengine"

    board: Board
    winner: Color
    plies: int
    parts: int
    """A long proof has a part for each distinct first reply, and a short one is a single part."""
    checked: int
    """How many of the parts were checked: all, unless a sample was asked for."""
    positions: int
    """How many the checker looked at, with the loser to move."""
    unbounded: bool = False
    """Does it hold on every board that contains this one too, and on the unbounded board?"""


def verify(
    proof: Proof | str | os.PathLike[str] | None = None,
    *,
    threads: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    progress: bool | None = False,
) -> list[Verified]:
    """Check a Proof or a certificate file, by default the shipped one, against every legal reply.

    A wrong or damaged one raises ProofError. It uses every core unless `threads` says otherwise.
    `sample` checks only that many parts of each claim, chosen by `seed`. `progress` draws a bar;
    if it is None, only on a terminal.
    """
    if isinstance(proof, Proof):
        name, data = _NAME, proof._certificate()
    else:
        path = SHIPPED if proof is None else proof
        data, name = read_certificate(path), os.fspath(path)
    wanted = None if sample is None else require_int("sample", sample, 1)
    rng = random.Random(require_int("seed", seed))
    workers = worker_count(None if threads is None else require_int("threads", threads, 1, 256))
    with as_proof_error(name):
        checker = core.Verification(data)
        claims, owners = checker.claims(), checker.parts()
        parts = [[i for i, owner in enumerate(owners) if owner == n] for n in range(len(claims))]
        chosen = [rng.sample(each, min(len(each), wanted or len(each))) for each in parts]
        positions = _check(checker, [part for each in chosen for part in each], workers, progress)
    verified = []
    for claim, every, some in zip(claims, parts, chosen, strict=True):
        position, white_wins, plies, unbounded = claim
        winner = Color.WHITE if white_wins else Color.BLACK
        counts = len(every), len(some), sum(positions[part] for part in some)
        verified.append(Verified(board_of(position), winner, plies, *counts, unbounded))
    return verified


def _check(
    checker: core.Verification, parts: list[int], threads: int, progress: bool | None
) -> dict[int, int]:
    """The positions of each part."""
    from concurrent.futures import ThreadPoolExecutor

    positions = {}
    with (
        progress_bar("Checking", len(parts), show=progress) as advance,
        ThreadPoolExecutor(threads) as pool,
    ):
        try:
            for part, (_, count) in zip(parts, pool.map(checker.check, parts), strict=True):
                positions[part] = count
                advance()
        finally:
            checker.stop()
    return positions
