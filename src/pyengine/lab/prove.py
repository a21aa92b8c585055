"""A long, resumable proof that the side to move wins a freestyle position.

It is split into cases: one position for each distinct reply to the first move. Each case is turned
or reflected about the first move, so that its reply lies in one eighth of the plane. Replies that
then lie at the same offset differ only in where the board's edges are, and the proof of one nearly
serves for the others, on boards of any size. On the unbounded board, the farthest case stands for
all the replies beyond it. docs/proofs.md has the argument.
"""

from __future__ import annotations

import functools
import itertools
import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pyengine._native import core
from pyengine._util.checks import require_int, require_type
from pyengine._util.files import write_atomic
from pyengine.board import Board, Color, Move, Rule, apply_symmetry
from pyengine.engine import Engine, Limit, Params, native_settings, wait_for_task
from pyengine.engine.book import as_proof_error, open_certificate
from pyengine.engine.solver import board_of
from pyengine.errors import GameOverError, InvalidValueError
from pyengine.game import Game
from pyengine.lab.run import Entry, Folder, Job, Run, stored_header

HASH_MB = 768
_FIRST_MOVE_NODES = 2_000_000
_NO_LIMIT = 1 << 62
_SYMMETRIES = range(8)
_FIRST_TRY_NODES = 16_000_000

Offset = tuple[int, int]
_Model = tuple[Offset, Callable[[], bytes]]
"""A proved case to learn from: its reply, and what fetches its certificate."""
_worker = threading.local()


@dataclass(frozen=True)
class Case:
    """A position with the winner to move, as its steps see it."""

    size: tuple[int, int]
    origin: Offset
    """The point of the first move."""
    reply: Offset
    """Counted from the origin."""
    fence: Offset = (0, 0)
    """On the unbounded board, how far the play may go from the origin, and from the reply."""

    @property
    def name(self) -> str:
        if any(self.fence):
            return "unbounded-{}-{}".format(*self.reply)
        (width, height), (x, y) = self.size, self.origin
        return f"{width}x{height}-{Move(x, y)}-{Move(x + self.reply[0], y + self.reply[1])}"

    def board(self, played: Board) -> Board:
        """`played` is the whole proof's position after its first move."""
        if any(self.fence):
            return Board(size=self.size, connect=played.connect)
        first, (x, y) = played.peek(), self.origin
        black, white = (
            [Move(stone.x - first.x + x, stone.y - first.y + y) for stone in played.stones(color)]
            for color in (Color.BLACK, Color.WHITE)
        )
        reply = Move(x + self.reply[0], y + self.reply[1])
        return Board.setup(black, white, played.turn, self.size, played.connect, moves=[reply])


def _offset_of(point: Move, origin: Move) -> Offset:
    return point.x - origin.x, point.y - origin.y


def _cases_of(played: Board) -> dict[Move, tuple[int, Case]]:
    """The symmetry and the case of each legal reply to the last move."""
    first = played.peek()
    stones = [{_offset_of(stone, first) for stone in played.stones(color)} for color in Color]
    allowed = [
        symmetry
        for symmetry in _SYMMETRIES
        if all({apply_symmetry(stone, symmetry) for stone in side} == side for side in stones)
    ]

    def view(reply: Move, symmetry: int) -> tuple[int, Case]:
        ends = (Move(0, 0), Move(played.width - 1, played.height - 1))
        xs, ys = zip(
            *(apply_symmetry(_offset_of(end, first), symmetry) for end in ends), strict=True
        )
        size = max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
        origin = -min(xs), -min(ys)
        return symmetry, Case(size, origin, apply_symmetry(_offset_of(reply, first), symmetry))

    def rank(option: tuple[int, Case]) -> tuple[Offset, ...]:
        return option[1].reply, option[1].size, option[1].origin

    return {
        reply: max((view(reply, symmetry) for symmetry in allowed), key=rank)
        for reply in played.legal_moves
    }


def _plane_cases(square: Board) -> list[Case]:
    """The cases of the unbounded board, in a certificate's order. The winner has only `square`."""
    size, radius = (square.width, square.height), square.width // 2
    islands = radius + square.connect - 2, 2 * square.connect - 3
    far, home = sum(islands) + square.connect, radius + 2 * (square.connect - 1)
    away = 3 * (square.connect - 1)
    return [
        # The replies in the square share one fence, and so the prover keeps what it has learned.
        Case(size, (radius, radius), (x, y), (home, away if x > radius else 0))
        for x in range(1, far)
        for y in range(x + 1)
    ] + [Case(size, (radius, radius), (far, 0), islands)]


def _in_order(case: Case) -> tuple[object, ...]:
    """One placing of the board at a time, and the easy, far replies first."""
    return case.size, case.origin, -max(case.reply), -min(case.reply)


def _models_in(earlier: core.Guide) -> list[_Model]:
    """A certificate's proofs: one for each offset of a reply."""

    def certificate(step: int) -> bytes:
        library, claim = core.Library(), core.Claim(Board()._core, 0, 0, step)
        return library.write([library.take(earlier, claim)])

    steps = dict(pair for claim in earlier.claims() for pair in claim.steps_by_reply())
    return [(reply, functools.partial(certificate, step)) for reply, step in steps.items()]


@dataclass
class LongProof(Run):
    """Proves that `move` wins, by default the engine's, and writes the certificate to `out`.

    Each case is a job, which gives up after `nodes`, or leaves a certificate in the run's folder.
    The proofs in the certificate `extend` serve as models, and are written to `out` too.
    With `flip`, row 1 is at the bottom, in `move` and in all that the run says. With `unbounded`,
    the proof is for every board that contains this one, and for the board with no edge.
    """

    KIND = "proof"

    board: Board
    out: Path
    move: Move | str | None = None
    extend: Path | None = None
    nodes: int | None = None
    hash_mb: int = HASH_MB
    flip: bool = False
    unbounded: bool = False

    def run(
        self,
        folder: Folder = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: bool | None = None,
    ) -> None:
        if self.nodes is not None:
            require_int("nodes", self.nodes, 1, _NO_LIMIT)
        require_int("hash_mb", self.hash_mb, 1, 1 << 20)
        _require_provable(self.board)
        self._earlier = None if self.extend is None else open_certificate(self.extend)
        self._models = [] if self._earlier is None else _models_in(self._earlier)
        move = self.move or self._named(_usual_move(self.board, folder))
        shown = Game(self.board).flipped().board if self.flip else self.board
        self._played = _after(self.board, self._named(_checked_move(shown, move)))
        if self.unbounded:
            _require_centre_of_square(self._played)
        self._replies = {} if self.unbounded else _cases_of(self._played)
        self._plane = _plane_cases(self.board) if self.unbounded else []
        cases = sorted({*self._plane, *(case for _, case in self._replies.values())}, key=_in_order)
        self._cases, self.total = {case.name: case for case in cases}, len(cases)
        self._nodes, self._seconds = 0, 0.0  # of CPU time, over the whole run
        super().run(folder, workers, scheduler, progress)

    @property
    def is_proved(self) -> bool:
        return len(self.done) == self.total

    def settings(self) -> Entry:
        return {"position": repr(self._played)} | ({"unbounded": True} if self.unbounded else {})

    def players(self) -> dict[str, str]:
        """None, as a proof holds whoever found it."""
        return {}

    def resume(self) -> None:
        own = [self.folder, *self.folder.parents, *map(self._file_of, self._cases)]
        if self.out.resolve() in map(Path.resolve, own):
            raise InvalidValueError(f"cannot write {self.out}: the run keeps its cases there")
        super().resume()

    def jobs(self) -> Iterator[Job]:
        limits = self.nodes or _NO_LIMIT, self.hash_mb
        for case in [case for name, case in self._cases.items() if name not in self.done]:
            nearest = sorted(self._models, key=lambda model: math.dist(model[0], case.reply))
            hints = [fetch() for _, fetch in nearest[:2]]
            yield functools.partial(_prove_case, case, case.board(self._played), hints, *limits)

    def add(self, entry: Entry) -> None:
        if certificate := entry.pop("certificate"):
            write_atomic(self._file_of(entry["case"]), certificate)
        super().add(entry)

    def count(self, entry: Entry) -> None:
        case = self._cases[entry["case"]]
        self._nodes += int(entry["nodes"])
        self._seconds += entry["seconds"]
        if (file := self._file_of(case.name)).exists():
            self.done.add(case.name)
            self._models.insert(0, (case.reply, file.read_bytes))  # the newer wins a tie

    def finish(self) -> bool:
        if self.is_proved:
            write_atomic(self.out, self._certificate())
        return self.is_proved

    def note(self) -> str:
        return f"{self._nodes:,} nodes"

    def summary(self) -> Entry:
        return {"cases": self.total, "closed": len(self.done)}

    def __str__(self) -> str:
        first = self._named(self._played.peek())
        replies = {case.name: str(self._named(at)) for at, (_, case) in self._replies.items()}
        replies |= {case.name: "({},{})".format(*case.reply) for case in self._plane}
        left = [reply for name, reply in replies.items() if name not in self.done]
        lines = [
            f"{len(self.done)} of the {self.total} distinct replies to {first} are proved to lose",
            f"{self.note()} in {self._seconds:,.0f} CPU seconds; the run is in {self.folder}",
            f"No win was found after: {' '.join(left)}"
            if left
            else f"The certificate is in {self.out}. To check it: pyengine verify {self.out}",
        ]
        return "\n".join(lines)

    def _named(self, move: Move) -> Move:
        """From the board's name for a point to the user's, or back."""
        return Move(move.x, self.board.height - 1 - move.y) if self.flip else move

    def _file_of(self, name: str) -> Path:
        return self.folder / f"{name}.proof"

    def _certificate(self) -> bytes:
        """Of every case and every earlier claim, with equal steps written once."""
        board, library, claims = self.board, core.Library(), []
        if (earlier := self._earlier) is not None:
            for old in earlier.claims():
                if board_of(old.position()) != board or old.is_unbounded() > self.unbounded:
                    claims.append(library.take(earlier, old))
        taken = {}
        for name, case in self._cases.items():
            guide = open_certificate(self._file_of(name))
            taken[case] = library.take(guide, guide.claims()[0])
        replies = self._replies.items()
        cases = [(board.index(at), symmetry, taken[case].step) for at, (symmetry, case) in replies]
        plane = [taken[case].step for case in self._plane]
        islands = self._plane[-1].fence if plane else (0, 0)
        origin, plies = board.index(self._played.peek()), max(each.plies for each in taken.values())
        first = library.first_step()
        claim = core.Claim(board._core, origin, plies + 2, first, cases, plane, islands)
        return library.write([*claims, claim])


def _require_provable(board: Board) -> None:
    require_type("board", board, Board)
    if board.rule is not Rule.FREESTYLE:
        raise InvalidValueError(f"a long proof needs zones, which {board.rule} lacks: use solve")
    if board.blocked:
        raise InvalidValueError("a long proof needs a board with no blocked points: use solve")
    if board.is_game_over():
        raise GameOverError(f"the game is over: {board.outcome()}")
    if _ending_move(board) is not None:
        raise InvalidValueError("the game can end with this move, so there is no more to prove")


def _require_centre_of_square(played: Board) -> None:
    side, stones = played.width, played.stones(Color.BLACK) + played.stones(Color.WHITE)
    if played.height != side or side % 2 == 0 or stones != [Move(side // 2, side // 2)]:
        raise InvalidValueError(
            "an unbounded proof starts in the centre of an empty square board of odd size"
        )


def _usual_move(board: Board, folder: Folder) -> Move:
    """That of the run in `folder`, since the engine's choice may have changed, or a new one."""
    stored = stored_header(folder)["settings"].get("position")
    for move in board.legal_moves:
        if repr(_after(board, move)) == stored:
            return move
    if len(board.legal_moves) == board.width * board.height:
        return Move(board.width // 2, board.height // 2)
    with Engine() as engine:
        return engine.analyse(board, Limit(nodes=_FIRST_MOVE_NODES)).move


def _checked_move(board: Board, move: Move | str) -> Move:
    played = _after(board, move)
    if (reply := _ending_move(played)) is not None:
        raise InvalidValueError(f"{move} does not win: {reply} ends the game")
    return played.peek()


def _ending_move(board: Board) -> Move | None:
    return next((move for move in board.legal_moves if _after(board, move).is_game_over()), None)


def _after(board: Board, move: Move | str) -> Board:
    after = board.copy()
    after.push(move)
    return after


def _prove_case(case: Case, board: Board, hints: list[bytes], nodes: int, hash_mb: int) -> Entry:
    """The case's entry, with a `certificate` that is empty if no win was found.

    A model that leans on an edge can be far worse than the next, so they take ever longer turns.
    """
    if getattr(_worker, "hash_mb", None) != hash_mb:
        _worker.prover = core.CaseProver(native_settings(Params()), hash_mb)
        _worker.hash_mb = hash_mb
    start, origin = time.process_time(), board.index(Move(*case.origin))
    certificate, used = b"", 0
    for turn, hint in enumerate(itertools.cycle(hints or [b""])):
        budget = min(_FIRST_TRY_NODES << turn, nodes - used)
        with as_proof_error("a proof that serves as a model"):
            task = _worker.prover.start(board._core, origin, case.reply, case.fence, hint, budget)
            wait_for_task(task)
            certificate, spent = task.result()
        used += spent
        if certificate or spent < budget or used >= nodes:
            break
    seconds = round(time.process_time() - start, 2)
    return {"case": case.name, "nodes": used, "seconds": seconds, "certificate": certificate}
