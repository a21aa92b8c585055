"""A self-play run's games as arrays to train on, and as games to look at."""

from __future__ import annotations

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

_MIXED_POSITIONS = 8192  # about 55 MB on 18x18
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


_Position = tuple[NDArray[np.float32], NDArray[np.float32], float, int]
"""One row of a batch."""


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
        columns = zip(*[positions[index] for index in chosen], strict=True)
        for index in sorted(chosen, reverse=True):
            del positions[index]
        return SelfPlayBatch(*(np.array(column, np.float32) for column in columns))

    for number in range(len(records)) if rng is None else rng.permutation(len(records)):
        record = records[number]
        winner = _play_out(record, engine)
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
        policy = np.zeros((board.height, board.width), np.float32)
        policy.flat[mapping[best]] = 1
        row = board.planes(), policy, Score(value).win_probability, winner * board.turn
        positions.append(row)
        board.push(board.move_at(mapping[played]))
    return positions


def _play_out(record: Record, engine: Engine) -> Color | None:
    """Add the rest of the game, and return its winner. A run keeps a game only until its result is
    proved, but an agent with no search must also learn to make the five."""
    board = record.board()
    for index in record.played:
        board.push(board.move_at(index))
    if record.scores and Score(record.scores[-1]).mate_plies is not None:
        engine.new_game()
        while not board.is_game_over():
            result = engine.analyse(board, _ENDING)
            record.played.append(board.index(result.move))
            record.best.append(board.index(result.move))
            record.scores.append(result.score.value)
            board.push(result.move)
    return outcome.winner if (outcome := board.outcome()) else None


def selfplay_games(folder: str | os.PathLike[str]) -> Iterator[Game]:
    """The games of a `pyengine selfplay` run, with each search's score as a comment."""
    engine = Engine()
    for number, record in enumerate(read_records(folder), 1):
        _play_out(record, engine)
        board = record.board()
        game = Game(board, black_name="pyengine", white_name="pyengine", event=f"Game {number}")
        for played, best, value in zip(record.played, record.best, record.scores, strict=True):
            weak = f" with {board.move_at(best)}; a weak move on purpose" * (played != best)
            game.push(board.move_at(played), comment=f"{Score(value)}{weak}")
        yield game
