"""Certificate files: finding, reading and opening them. docs/proofs.md has the format."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pyengine._native import core
from pyengine._util.checks import shown
from pyengine.board import Board, Color
from pyengine.errors import InvalidValueError, ProofError

SHIPPED = Path(__file__).parents[1] / "data" / "freestyle.proof"
"""The proofs that come with pyengine."""


class Claim(NamedTuple):
    """That `winner` wins `board`. Points are board indices, and steps are places in the file."""

    board: Board
    winner: Color
    origin: int
    plies: int
    step: int
    cases: list[tuple[int, int, int]]
    """The reply, the symmetry and the step of each."""

    def native(self) -> core.Claim:
        white_wins = self.winner is Color.WHITE
        return self.board._core, white_wins, self.origin, self.plies, self.step, self.cases


def read_certificate(path: str | os.PathLike[str]) -> bytes:
    """The file's bytes. An oversized file is refused without being read."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"a certificate is named by its path, not by {shown(path)}")
    with Path(path).open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size > core.LARGEST_CERTIFICATE:
            raise ProofError(f"{os.fspath(path)}: it is larger than 256 MB")
        return file.read(size or core.LARGEST_CERTIFICATE + 1)  # a pipe has no size


@contextlib.contextmanager
def blaming(name: object) -> Iterator[None]:
    """Turns what the core says against a certificate into a ProofError that names it."""
    try:
        yield
    except (InvalidValueError, ProofError) as error:
        raise ProofError(f"{name}: {error}") from None


def open_certificate(path: str | os.PathLike[str]) -> core.Guide:
    """A file whose checksum is right. Only `verify` tells whether its proofs are."""
    data = read_certificate(path)
    with blaming(os.fspath(path)):
        return core.Guide(data, check_sum=True)


def claims_of(guide: core.Guide) -> list[Claim]:
    claims = []
    for game, (native, white_wins, origin, plies, step, cases) in guide.claims():
        stones = memoryview(native.stones()).cast("b")
        board = board_of(game, *([i for i, s in enumerate(stones) if s == side] for side in Color))
        winner = Color.WHITE if white_wins else Color.BLACK
        claims.append(Claim(board, winner, origin, plies, step, cases))
    return claims


def board_of(game: core.Game, black: list[int], white: list[int]) -> Board:
    """A position from the indices of its stones."""
    width, height, connect, rule, white_to_move = game
    point = Board(size=(width, height), connect=connect).move_at
    turn = Color.WHITE if white_to_move else Color.BLACK
    stones = [*map(point, black)], [*map(point, white)]
    return Board.setup(*stones, turn, (width, height), connect, rule)
