"""What the solver gives: solutions, their proofs, the check of a certificate, and puzzles."""

from __future__ import annotations

import os
import random
import time
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from pyengine._native import core
from pyengine._util.checks import random_for, require_int, require_type
from pyengine._util.files import write_atomic
from pyengine._util.machine import worker_count
from pyengine._util.progress import progress_bar
from pyengine.board import Board, Color, Move, Rule, Size, Word
from pyengine.engine.book import SHIPPED, Book, as_proof_error, open_certificate, read_certificate
from pyengine.engine.params import Params, native_settings
from pyengine.engine.search import Limit, StoppedBy, StopToken, wait_for_task
from pyengine.errors import FormatError, ProofError

# A pickle's version says whether it holds the solver's steps, or a certificate.
_LISTED_PICKLE, _CERTIFIED_PICKLE = 1, 2
_BRIEF_NODES = 50_000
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

    __slots__ = ("_board", "_data", "_place")

    def __init__(self, board: Board, place: core.Place) -> None:
        """Proofs come from `Engine.solve` and `Proof.load`."""
        self._board = board
        self._place = place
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
            start = board_of(guide.claims()[0].position()) if board is None else board.copy()
            return Proof(start, _start(guide, start))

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
        index = self._place.move
        return None if index < 0 else self._board._points[index]

    @property
    def winner(self) -> Color:
        return self._board.turn.opponent if self.move is None else self._board.turn

    @property
    def plies(self) -> int:
        """No defence makes the game last more plies than this, `move` included."""
        return self._place.plies

    @property
    def defences(self) -> list[Move]:
        """The replies to `move` that put up a fight, the longest first.

        All other replies lose within five more plies, and `after` answers those too.
        """
        with as_proof_error(_NAME):
            return [self._board.move_at(index) for index in self._place.defences()]

    def after(self, defence: Move | str) -> Proof:
        """The proof once `move` and any legal `defence` are played. An illegal one raises."""
        board = self._board.copy()
        if (move := self.move) is not None:
            board.push(move)
        board.push(defence)
        with as_proof_error(_NAME):
            return Proof(board, self._place.after(board._core, board.index(defence)))

    def mainline(self) -> list[Move]:
        """The play against the longest defence, up to the winning stone."""
        with as_proof_error(_NAME):
            return [self._board._points[index] for index in self._place.line()]

    def _certificate(self) -> bytes:
        with as_proof_error(_NAME):
            self._data = self._data or self._place.certificate()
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
        if (written := self._place.written()) is None:
            return {"version": _CERTIFIED_PICKLE, "board": self._board, "data": self._certificate()}
        steps, at = written  # far quicker than to spell out a certificate
        return {"version": _LISTED_PICKLE, "board": self._board, "steps": steps, "at": at}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if (version := state["version"]) not in (_LISTED_PICKLE, _CERTIFIED_PICKLE):
            raise FormatError(f"this proof was pickled by a newer pyengine (format {version})")
        self._board, self._data = state["board"], state.get("data")
        steps = array("i", state.get("steps", ())).tobytes()
        self._place = _first_place(self._board, self._data, steps, state.get("at", 0))


def _first_place(board: Board, certificate: bytes | None, steps: bytes, at: int) -> core.Place:
    """Of a certificate; or else of the solver's steps, which leave the short wins unsaid."""
    with as_proof_error(_NAME):
        guide = core.Guide(certificate, True) if certificate else core.Guide(board._core, steps, at)
        return _start(guide, board)


def _start(guide: core.Guide, board: Board) -> core.Place:
    if (place := guide.start(board._core)) is None:
        raise ProofError("it holds no proof that starts from this position")
    return place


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
    """MATE for a win or a loss, or PROOF if it is from the book; EXHAUSTED for a draw, or if
    there is no win by fours where only that was asked for; and otherwise what ran out."""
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
        proof = Proof(board, _first_place(board, certificate, steps, root))
        pv = proof.mainline()
        return Solution(verdict, pv, proof, nodes, seconds, stopped_by, task.is_shortest())
    pv = [board.move_at(drawing_move)] if verdict is Verdict.DRAW else []
    return Solution(verdict, pv, None, nodes, seconds, stopped_by)


def solve_with_book(
    book: Book, board: Board, limit: Limit, search: Callable[[Limit], Solution]
) -> Solution:
    """What `search` proves. Where the book has a proof, it only looks briefly for a faster one.

    As in play, a depth or a node count is a wish for a search. The proof keeps `board`.
    """
    start = time.perf_counter()
    if limit.depth or limit.nodes or (found := book.find(board, limit)) is None:
        return search(limit)
    brief = search(Limit(time=limit.time, nodes=_BRIEF_NODES))
    if brief.proof is not None and brief.proof.plies <= found[0].plies:
        return brief
    proof = Proof(board, found[0])
    verdict = Verdict.WIN if proof.winner is board.turn else Verdict.LOSS
    pv = [board.move_at(index) for index in found[1]]
    return Solution(verdict, pv, proof, brief.nodes, time.perf_counter() - start, StoppedBy.PROOF)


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
        chosen = [_sample(each, wanted, rng) for each in parts]
        positions = _check(checker, [part for each in chosen for part in each], workers, progress)
    verified = []
    for claim, every, some in zip(claims, parts, chosen, strict=True):
        position, white_wins, plies, unbounded = claim
        winner = Color.WHITE if white_wins else Color.BLACK
        counts = len(every), len(some), sum(positions[part] for part in some)
        verified.append(Verified(board_of(position), winner, plies, *counts, unbounded))
    return verified


def _sample(parts: list[int], wanted: int | None, rng: random.Random) -> list[int]:
    """It always has the last part, which on the unbounded board stands for all the far replies."""
    *others, last = parts
    return [last, *rng.sample(others, min(len(parts), wanted or len(parts)) - 1)]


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


@dataclass(frozen=True)
class Puzzle:
    """The side to move wins. No first move but `solution.move` does it as fast."""

    __module__ = "pyengine"

    board: Board
    """With the moves of the game that led to it."""
    solution: Solution = field(compare=False)
    """Its `pv` is the play against the longest defence, and its `proof` answers any other."""


def puzzles(
    count: int,
    moves: int = 3,
    seed: int | None = None,
    size: Size | None = None,
    rule: Rule | str = "freestyle",
    connect: int = 5,
) -> list[Puzzle]:
    """Puzzles that take exactly `moves` moves of the winner, from 1 to 7, the last one included.

    No two are mirror images. Within a release, a `seed` gives the same ones on every machine.
    """
    return list(find_puzzles(Board(size=size, connect=connect, rule=rule), count, moves, seed))


def find_puzzles(
    start: Board, count: int, moves: int, seed: int | None = None, token: StopToken | None = None
) -> Iterator[Puzzle]:
    """Each of `puzzles` as it is found, in games from `start`. It ends early if `token` is set."""
    count = require_int("count", count, 0)
    moves = require_int("moves", moves, 1, core.MOST_PUZZLE_MOVES)
    settings = native_settings(Params(), rule=start.rule)
    series = core.PuzzleSeries(settings, start._core, moves, random_for(seed).getrandbits(64))
    token = token or StopToken()
    for _ in range(count):
        task = series.start_next()
        with token.calling(task.stop):
            wait_for_task(task)
        if token.is_set():
            return
        board = start.copy()
        for index in task.moves()[len(start.moves) :]:
            board.push(board.move_at(index))
        yield Puzzle(board, read_solution(task, board.copy()))
