"""A long, resumable proof that the side to move wins a freestyle position."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pyengine._native import core
from pyengine._util.atomic import write_atomic
from pyengine._util.checks import instance, whole
from pyengine._util.progress import progress_bar
from pyengine.board import Board, Move, Rule
from pyengine.engine import Engine, Limit, Params
from pyengine.engine.certificates import Claim, blaming, claims_of, open_certificate
from pyengine.engine.search import finish
from pyengine.engine.settings import native_settings
from pyengine.errors import GameOverError, InvalidValueError
from pyengine.lab.journal import Journal
from pyengine.lab.proof_cases import Case, Offset, cases_of, distance, in_order, offset_of, seen_as
from pyengine.lab.workers import run_jobs

KIND = "proof"
HASH_MB = 768
_FIRST_MOVE_NODES = 2_000_000
_NO_LIMIT = 1 << 62

_worker = threading.local()


@dataclass(frozen=True)
class Progress:
    """Where a run stands. Nodes and CPU seconds are those of all its sittings."""

    folder: Path
    move: Move
    cases: int
    open: list[Move]
    """A reply for each case that is not proved. The certificate is written once there is none."""
    nodes: int
    seconds: float


@dataclass(frozen=True)
class _Job:
    case: Case
    board: Board
    hint: bytes
    nodes: int
    hash_mb: int


class _Hints:
    """The proved cases, of this run and of an earlier certificate, by the offset of their reply."""

    def __init__(self, earlier: core.Guide | None) -> None:
        self._earlier = earlier
        self._known: dict[Offset, Path | Claim] = {}
        for claim in [] if earlier is None else claims_of(earlier):
            point = claim.board.move_at
            for reply, symmetry, step in claim.cases:
                offset = seen_as(offset_of(point(reply), point(claim.origin)), symmetry)
                self._known[offset] = claim._replace(step=step, cases=[])

    def add(self, case: Case, file: Path) -> None:
        self._known[case.reply] = file

    def nearest(self, case: Case) -> bytes:
        if not self._known:
            return b""
        found = self._known[min(self._known, key=lambda offset: distance(offset, case.reply))]
        if isinstance(found, Path):
            return found.read_bytes()
        assert self._earlier is not None
        library = core.Library()
        (step,) = library.take(self._earlier, [found.step])
        return library.write([found._replace(step=step).native()])


def prove(
    board: Board,
    out: str | os.PathLike[str],
    *,
    move: Move | str | None = None,
    extend: str | os.PathLike[str] | None = None,
    nodes: int | None = None,
    hash_mb: int = HASH_MB,
    folder: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Progress:
    """Prove that `move` wins, by default the engine's, and write the certificate to `out`.

    Each reply is a job, which gives up after `nodes`. The proofs in the certificate `extend` serve
    as models, and are written to `out` too. The same call resumes the run in `folder`.
    """
    played = _after_first_move(board, move)
    budget = _NO_LIMIT if nodes is None else whole("nodes", nodes, 1, _NO_LIMIT)
    whole("hash_mb", hash_mb, 1, 1 << 20)
    if not Path(out).parent.is_dir():
        raise InvalidValueError(f"there is no folder {Path(out).parent} to write the proof in")
    earlier = None if extend is None else open_certificate(extend)
    replies, hints = cases_of(played), _Hints(earlier)
    cases = {case.name: case for case in in_order({case for _, case in replies.values()})}

    with Journal(KIND, {"position": repr(played)}, folder) as journal:
        log = list(journal.entries(lambda e: (cases[e["case"]], int(e["nodes"]), e["seconds"] + 0)))
        files = {case: journal.folder / f"{name}.proof" for name, case in cases.items()}
        closed = {case for case, _, _ in log if files[case].exists()}
        for case in filter(closed.__contains__, cases.values()):
            hints.add(case, files[case])

        def jobs() -> Iterator[_Job]:
            for case in [case for case in cases.values() if case not in closed]:
                yield _Job(case, case.board(played), hints.nearest(case), budget, hash_mb)

        with (
            progress_bar("Replies", len(cases), len(closed)) as advance,
            contextlib.closing(run_jobs(_prove_case, jobs(), workers, scheduler)) as results,
        ):
            for job, (certificate, used, seconds) in results:
                if certificate:
                    write_atomic(files[job.case], certificate)
                    closed.add(job.case)
                    hints.add(job.case, files[job.case])
                journal.add({"case": job.case.name, "nodes": used, "seconds": round(seconds, 2)})
                journal.summarise({"cases": len(cases), "closed": len(closed)}, finished=False)
                log.append((job.case, used, seconds))
                advance(1, f"{sum(entry[1] for entry in log):,} nodes")

        left = {case: reply for reply, (_, case) in replies.items() if case not in closed}
        if not left:
            write_atomic(out, _merge(board, played.peek(), replies, files, earlier))
        journal.summarise({"cases": len(cases), "closed": len(closed)}, finished=not left)
        spent = sum(entry[1] for entry in log), sum(entry[2] for entry in log)
        return Progress(journal.folder, played.peek(), len(cases), [*left.values()], *spent)


def _after_first_move(board: Board, move: Move | str | None) -> Board:
    instance("board", board, Board)
    if board.rule is not Rule.FREESTYLE:
        raise InvalidValueError(f"a long proof needs zones, which {board.rule} lacks: use solve")
    if board.is_game_over():
        raise GameOverError(f"the game is over: {board.outcome()}")
    if move is None and len(board.legal_moves) == board.width * board.height:
        move = Move(board.width // 2, board.height // 2)
    with Engine() as engine:
        best = engine.analyse(board, Limit(nodes=_FIRST_MOVE_NODES if move is None else 1))
    played = board.copy()
    played.push(move or best.move)
    if best.score.mate_plies == 1 or played.is_game_over():
        raise InvalidValueError("the game can end with this move, so there is no more to prove")
    for reply in played.legal_moves:
        played.push(reply)
        if played.is_game_over():
            raise InvalidValueError(f"{move or best.move} does not win: {reply} ends the game")
        played.pop()
    return played


def _prove_case(job: _Job) -> tuple[bytes, int, float]:
    """The certificate, which is empty if no win was found; the nodes; the CPU seconds."""
    if getattr(_worker, "hash_mb", None) != job.hash_mb:
        _worker.prover = core.CaseProver(native_settings(Params()), job.hash_mb)
        _worker.hash_mb = job.hash_mb
    start = time.process_time()
    origin = job.board.index(Move(*job.case.origin))
    with blaming("a proof that serves as a model"):
        task = _worker.prover.start(job.board._core, origin, job.hint, job.nodes)
        finish(task)
        certificate, nodes = task.result()
    return certificate, nodes, time.process_time() - start


def _merge(
    board: Board,
    first: Move,
    replies: dict[Move, tuple[int, Case]],
    files: dict[Case, Path],
    earlier: core.Guide | None,
) -> bytes:
    """One certificate, in which equal steps are written once."""
    library = core.Library()
    claims = []
    if earlier is not None:
        for old in (claim for claim in claims_of(earlier) if claim.board != board):
            step, *steps = library.take(earlier, [old.step, *(case[2] for case in old.cases)])
            cases = [(*case[:2], new) for case, new in zip(old.cases, steps, strict=True)]
            claims.append(old._replace(step=step, cases=cases))
    taken, longest = {}, 0
    for case, file in files.items():
        guide = open_certificate(file)
        claim = claims_of(guide)[0]
        (taken[case],) = library.take(guide, [claim.step])
        longest = max(longest, claim.plies)
    cases = [(board.index(reply), turn, taken[case]) for reply, (turn, case) in replies.items()]
    origin = board.index(first)
    claims.append(Claim(board, board.turn, origin, longest + 2, library.first_step(), cases))
    return library.write([claim.native() for claim in claims])
