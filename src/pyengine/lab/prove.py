"""A long, resumable proof that the side to move wins a freestyle position.

It is split into cases: one position for each distinct reply to the first move. Each case is turned
or reflected about the first move, so that its reply lies in one eighth of the plane. Replies that
then lie at the same offset differ only in where the board's edges are, and the proof of one nearly
serves for the others, on boards of any size.
"""

from __future__ import annotations

import functools
import math
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pyengine._native import core
from pyengine._util.atomic import write_atomic
from pyengine._util.checks import require_int, require_type
from pyengine.board import Board, Color, Move, Rule, apply_symmetry, move_text
from pyengine.engine import Engine, Limit, Params, native_settings, wait_for_task
from pyengine.engine.book import as_proof_error, open_certificate
from pyengine.engine.proof import Claim, claims_of
from pyengine.errors import GameOverError, InvalidValueError
from pyengine.game import Game
from pyengine.lab.run import Entry, Folder, Job, Run, stored_header

HASH_MB = 768
_FIRST_MOVE_NODES = 2_000_000
_NO_LIMIT = 1 << 62
_SYMMETRIES = range(8)

Offset = tuple[int, int]
_worker = threading.local()


@dataclass(frozen=True)
class Case:
    """A position with the winner to move, as its steps see it."""

    size: tuple[int, int]
    origin: Offset
    """The point of the first move."""
    reply: Offset
    """Counted from the origin."""

    @property
    def name(self) -> str:
        (width, height), (x, y) = self.size, self.origin
        return f"{width}x{height}-{Move(x, y)}-{Move(x + self.reply[0], y + self.reply[1])}"

    def board(self, played: Board) -> Board:
        """`played` is the whole proof's position after its first move."""
        first, (x, y) = played.peek(), self.origin
        black, white = (
            [Move(stone.x - first.x + x, stone.y - first.y + y) for stone in played.stones(color)]
            for color in (Color.BLACK, Color.WHITE)
        )
        reply = Move(x + self.reply[0], y + self.reply[1])
        return Board.setup(black, white, played.turn, self.size, played.connect, moves=[reply])


def offset_of(point: Move, origin: Move) -> Offset:
    return point.x - origin.x, point.y - origin.y


def cases_of(played: Board) -> dict[Move, tuple[int, Case]]:
    """The symmetry and the case of each legal reply to the last move."""
    first = played.peek()
    stones = [{offset_of(stone, first) for stone in played.stones(color)} for color in Color]
    allowed = [
        symmetry
        for symmetry in _SYMMETRIES
        if all({apply_symmetry(stone, symmetry) for stone in side} == side for side in stones)
    ]

    def view(reply: Move, symmetry: int) -> tuple[int, Case]:
        ends = (Move(0, 0), Move(played.width - 1, played.height - 1))
        xs, ys = zip(
            *(apply_symmetry(offset_of(end, first), symmetry) for end in ends), strict=True
        )
        size = max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
        origin = -min(xs), -min(ys)
        return symmetry, Case(size, origin, apply_symmetry(offset_of(reply, first), symmetry))

    def rank(option: tuple[int, Case]) -> tuple[Offset, ...]:
        return option[1].reply, option[1].size, option[1].origin

    return {
        reply: max((view(reply, symmetry) for symmetry in allowed), key=rank)
        for reply in played.legal_moves
    }


def _in_order(case: Case) -> tuple[object, ...]:
    """One placing of the board at a time, and the easy, far replies first."""
    return case.size, case.origin, -math.hypot(*case.reply), case.reply


class _Hints:
    """The proved cases, of this run and of an earlier certificate, by the offset of their reply."""

    def __init__(self, earlier: core.Guide | None) -> None:
        self._earlier = earlier
        self._known: dict[Offset, Path | Claim] = {}
        for claim in [] if earlier is None else claims_of(earlier):
            point = claim.board.move_at
            for reply, symmetry, step in claim.cases:
                offset = apply_symmetry(offset_of(point(reply), point(claim.origin)), symmetry)
                self._known[offset] = claim._replace(step=step, cases=[])

    def add(self, case: Case, file: Path) -> None:
        self._known[case.reply] = file

    def nearest(self, case: Case) -> bytes:
        if not self._known:
            return b""
        found = self._known[min(self._known, key=lambda offset: math.dist(offset, case.reply))]
        if isinstance(found, Path):
            return found.read_bytes()
        assert self._earlier is not None
        library = core.Library()
        (step,) = library.take(self._earlier, [found.step])
        return library.write([found._replace(step=step).native()])


@dataclass
class LongProof(Run):
    """Proves that `move` wins, by default the engine's, and writes the certificate to `out`.

    Each case is a job, which gives up after `nodes`, or leaves a certificate in the run's folder.
    The proofs in the certificate `extend` serve as models, and are written to `out` too.
    With `flip`, row 1 is at the bottom, in `move` and in all that the run says.
    """

    KIND = "proof"

    board: Board
    out: Path
    move: Move | str | None = None
    extend: Path | None = None
    nodes: int | None = None
    hash_mb: int = HASH_MB
    flip: bool = False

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
        self._hints = _Hints(self._earlier)
        move = self.move or self._named(_usual_move(self.board, folder))
        shown = Game(self.board).flipped().board if self.flip else self.board
        self._played = _after(self.board, self._named(_checked_move(shown, move)))
        self._replies = cases_of(self._played)
        cases = sorted({case for _, case in self._replies.values()}, key=_in_order)
        self._cases, self.total = {case.name: case for case in cases}, len(cases)
        self._nodes, self._seconds = 0, 0.0  # of CPU time, over the whole run
        super().run(folder, workers, scheduler, progress)

    @property
    def is_proved(self) -> bool:
        return len(self.done) == self.total

    def settings(self) -> Entry:
        return {"position": repr(self._played)}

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
            board, hint = case.board(self._played), self._hints.nearest(case)
            yield functools.partial(_prove_case, case, board, hint, *limits)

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
            self._hints.add(case, file)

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
        one_each = {case.name: reply for reply, (_, case) in self._replies.items()}
        left = [self._named(reply) for name, reply in one_each.items() if name not in self.done]
        lines = [
            f"{len(self.done)} of the {self.total} distinct replies to {first} are proved to lose",
            f"{self.note()} in {self._seconds:,.0f} CPU seconds; the run is in {self.folder}",
            f"No win was found after: {move_text(left)}"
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
            for old in (claim for claim in claims_of(earlier) if claim.board != board):
                step, *steps = library.take(earlier, [old.step, *(case[2] for case in old.cases)])
                cases = [(*case[:2], new) for case, new in zip(old.cases, steps, strict=True)]
                claims.append(old._replace(step=step, cases=cases))
        taken, longest = {}, 0
        for name, case in self._cases.items():
            guide = open_certificate(self._file_of(name))
            claim = claims_of(guide)[0]
            (taken[case],) = library.take(guide, [claim.step])
            longest = max(longest, claim.plies)
        replies = self._replies.items()
        cases = [(board.index(reply), symmetry, taken[case]) for reply, (symmetry, case) in replies]
        origin = board.index(self._played.peek())
        claims.append(Claim(board, board.turn, origin, longest + 2, library.first_step(), cases))
        return library.write([claim.native() for claim in claims])


def _require_provable(board: Board) -> None:
    require_type("board", board, Board)
    if board.rule is not Rule.FREESTYLE:
        raise InvalidValueError(f"a long proof needs zones, which {board.rule} lacks: use solve")
    if board.is_game_over():
        raise GameOverError(f"the game is over: {board.outcome()}")
    if _ending_move(board) is not None:
        raise InvalidValueError("the game can end with this move, so there is no more to prove")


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


def _prove_case(case: Case, board: Board, hint: bytes, nodes: int, hash_mb: int) -> Entry:
    """The case's entry, with a `certificate` that is empty if no win was found."""
    if getattr(_worker, "hash_mb", None) != hash_mb:
        _worker.prover = core.CaseProver(native_settings(Params()), hash_mb)
        _worker.hash_mb = hash_mb
    start = time.process_time()
    with as_proof_error("a proof that serves as a model"):
        task = _worker.prover.start(board._core, board.index(Move(*case.origin)), hint, nodes)
        wait_for_task(task)
        certificate, used = task.result()
    seconds = round(time.process_time() - start, 2)
    return {"case": case.name, "nodes": used, "seconds": seconds, "certificate": certificate}
