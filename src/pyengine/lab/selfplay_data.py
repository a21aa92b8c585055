"""A self-play run's games as arrays to train on, and as games to look at."""

from __future__ import annotations

import dataclasses
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengine._util.checks import require_int
from pyengine.board import Board, Color, Size, sides, symmetries
from pyengine.engine import Engine, Limit, Score
from pyengine.errors import InvalidValueError
from pyengine.game import Game
from pyengine.lab.selfplay import Record, read_records

_MIXED_POSITIONS = 8192  # about 40 MB on 18x18
_ENDING = Limit(nodes=1000)


class SelfPlayBatch(NamedTuple):
    """Positions of one board size. All four are float32, and from the mover's side."""

    planes: NDArray[np.float32]
    """`[n, 4, y, x]`: each position's `Board.planes()`."""
    policy: NDArray[np.float32]
    """`[n, y, x]`: 1 on the search's move, and 0 elsewhere."""
    value: NDArray[np.float32]
    """`[n]`: the search's win probability, from 0 to 1."""
    result: NDArray[np.float32]
    """`[n]`: 1 if the mover won the game, -1 if it lost, and 0 for a draw or a game cut short."""


SelfPlayBatch.__module__ = "pyengine"


class _Position(NamedTuple):
    planes: NDArray[np.float32]
    best: int
    value: float
    result: int


def selfplay_batches(
    folder: str | os.PathLike[str],
    batch_size: int = 256,
    *,
    size: Size | None = None,
    shuffle: bool = False,
    seed: int | None = None,
) -> Iterator[SelfPlayBatch]:
    """Every position of a `pyengine selfplay` run after the openings, once.
    The arrays are made as they are asked for. A run may mix board sizes: `size` keeps one, and no
    batch mixes them.

    `shuffle` mixes the games and their positions, and turns or reflects each game at random.
    """
    count = require_int("batch_size", batch_size, 1)
    rng = np.random.default_rng(None if seed is None else require_int("seed", seed, 0))
    records = list(read_records(folder))
    if size is not None:
        wanted = sides(size)
        records = [record for record in records if (record.width, record.height) == wanted]
        if not records:
            raise InvalidValueError(f"{os.fspath(folder)} has no game on {wanted[0]}x{wanted[1]}")
    return _batches(records, count, rng if shuffle else None)


def _batches(
    records: Sequence[Record], count: int, rng: np.random.Generator | None
) -> Iterator[SelfPlayBatch]:
    waiting: defaultdict[tuple[int, int], list[_Position]] = defaultdict(list)
    engine = Engine()

    def take(positions: list[_Position]) -> SelfPlayBatch:
        taken = min(count, len(positions))
        chosen = range(taken) if rng is None else rng.choice(len(positions), taken, replace=False)
        batch = _stacked([positions[index] for index in chosen])
        for index in sorted(chosen, reverse=True):
            del positions[index]
        return batch

    for number in range(len(records)) if rng is None else rng.permutation(len(records)):
        record, winner = _played_out(records[number], engine)
        mappings = symmetries(record.width, record.height)
        positions = waiting[record.width, record.height]
        mapping = mappings[0 if rng is None else rng.integers(len(mappings))]
        positions += _positions(record, winner or 0, mapping)
        while len(positions) >= count + (0 if rng is None else _MIXED_POSITIONS):
            yield take(positions)
    for positions in waiting.values():
        while positions:
            yield take(positions)


def _positions(record: Record, winner: int, mapping: Sequence[int]) -> list[_Position]:
    board = Board(size=(record.width, record.height), rule=record.rule)
    for index in record.opening:
        board.push(board.move_at(mapping[index]))
    positions = []
    for played, best, value in zip(record.played, record.best, record.scores, strict=True):
        chance = Score(value).win_probability
        positions.append(_Position(board.planes(), mapping[best], chance, winner * board.turn))
        board.push(board.move_at(mapping[played]))
    return positions


def _stacked(positions: list[_Position]) -> SelfPlayBatch:
    planes, best, value, result = zip(*positions, strict=True)
    policy = np.zeros((len(best), *planes[0].shape[1:]), np.float32)
    policy.reshape(len(best), -1)[np.arange(len(best)), best] = 1
    return SelfPlayBatch(
        np.stack(planes), policy, np.array(value, np.float32), np.array(result, np.float32)
    )


def _played_out(record: Record, engine: Engine) -> tuple[Record, Color | None]:
    """The whole game, and its winner. A run keeps a game only until its result is proved, but an
    agent with no search must also learn to make the five."""
    board = record.board()
    for index in record.played:
        board.push(board.move_at(index))
    moves, scores = [], []
    if record.scores and Score(record.scores[-1]).mate_plies is not None:
        engine.new_game()
        while not board.is_game_over():
            result = engine.analyse(board, _ENDING)
            moves.append(board.index(result.move))
            scores.append(result.score.value)
            board.push(result.move)
    whole_game = dataclasses.replace(
        record,
        played=[*record.played, *moves],
        best=[*record.best, *moves],
        scores=[*record.scores, *scores],
    )
    return whole_game, outcome.winner if (outcome := board.outcome()) else None


def selfplay_games(folder: str | os.PathLike[str]) -> Iterator[Game]:
    """The games of a `pyengine selfplay` run, with each search's score as a comment."""
    engine = Engine()
    for number, stored in enumerate(read_records(folder), 1):
        record, _ = _played_out(stored, engine)
        board = record.board()
        game = Game(board, black_name="pyengine", white_name="pyengine", event=f"Game {number}")
        for played, best, value in zip(record.played, record.best, record.scores, strict=True):
            weak = f" with {board.move_at(best)}; a weak move on purpose" * (played != best)
            game.push(board.move_at(played), comment=f"{Score(value)}{weak}")
        yield game
