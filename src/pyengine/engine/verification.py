"""Runs the independent checker on a certificate."""

from __future__ import annotations

import os
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from pyengine._native import core
from pyengine._util.checks import whole
from pyengine._util.cores import worker_count
from pyengine._util.progress import progress_bar
from pyengine.board import Board, Color
from pyengine.engine.certificates import SHIPPED, blaming, board_of, read_certificate
from pyengine.engine.solution import Proof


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
        name, data = "this proof", proof._certificate()
    else:
        path = SHIPPED if proof is None else proof
        data, name = read_certificate(path), os.fspath(path)
    wanted = None if sample is None else whole("sample", sample, 1)
    rng = random.Random(whole("seed", seed))
    workers = worker_count(None if threads is None else whole("threads", threads, 1, 256))
    with blaming(name):
        checker = core.Verification(data)
        claims, owners = checker.claims(), checker.parts()
        parts = [[i for i, owner in enumerate(owners) if owner == n] for n in range(len(claims))]
        chosen = [rng.sample(each, min(len(each), wanted or len(each))) for each in parts]
        positions = _check(checker, [part for each in chosen for part in each], workers, progress)
    return [
        Verified(*_statement(claim), len(every), len(some), sum(positions[part] for part in some))
        for claim, every, some in zip(claims, parts, chosen, strict=True)
    ]


def _check(
    checker: core.Verification, parts: list[int], threads: int, progress: bool | None
) -> dict[int, int]:
    """The positions of each part."""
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


def _statement(
    claim: tuple[int, int, int, str, bool, bool, bytes, int],
) -> tuple[Board, Color, int]:
    width, height, connect, rule, white_wins, white_to_move, points, plies = claim
    black, white = ([i for i, held in enumerate(points) if held == n] for n in (0, 1))
    board = board_of((width, height, connect, rule, white_to_move), black, white)
    return board, Color.WHITE if white_wins else Color.BLACK, plies
