"""A self-play run's games as arrays to train on, and as games to look at."""

from __future__ import annotations

import os
import random
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengine._util.checks import random_for, require_int
from pyengine.board import Board, Size, sides, symmetries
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
_Row = tuple[NDArray[np.float32], NDArray[np.float32], float, int]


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
    count, rng = require_int("batch_size", batch_size, 1), random_for(seed)
    records = list(read_records(folder))
    if size is not None:
        wanted = sides(size)
        records = [record for record in records if (record.width, record.height) == wanted]
        if not records:
            raise InvalidValueError(f"{os.fspath(folder)} has no game on {wanted[0]}x{wanted[1]}")
    groups = _grouped(records, count, random.Random(rng.random()) if shuffle else None)
    columns = (zip(*rows, strict=True) for rows in groups)
    return (SelfPlayBatch(*(np.array(column, np.float32) for column in each)) for each in columns)


def _grouped(records: list[Record], count: int, rng: random.Random | None) -> Iterator[list[_Row]]:
    """To be mixed, a row joins a long queue for its board size at a random place."""
    queues: defaultdict[tuple[int, int], list[_Row]] = defaultdict(list)
    engine, held_back = Engine(), _MIXED_POSITIONS if rng else 0
    for record in rng.sample(records, len(records)) if rng else records:
        queue, images = queues[record.width, record.height], symmetries(record.width, record.height)
        for row in _rows(record, engine, rng.choice(images) if rng else images[0]):
            queue.insert(rng.randint(0, len(queue)) if rng else len(queue), row)
        while len(queue) >= count + held_back:
            yield queue[:count]
            del queue[:count]
    for queue in queues.values():
        yield from (queue[start : start + count] for start in range(0, len(queue), count))


def _rows(record: Record, engine: Engine, image: tuple[int, ...]) -> Iterator[_Row]:
    """The game's positions, with each point moved to its `image`."""
    winner = _play_out(record, engine)
    board = Board(size=(record.width, record.height), rule=record.rule)
    for index in record.opening:
        board.push(board.move_at(image[index]))
    for played, best, value in zip(record.played, record.best, record.scores, strict=True):
        policy = np.zeros((board.height, board.width), np.float32)
        policy.flat[image[best]] = 1
        yield board.planes(), policy, Score(value).win_probability, winner * board.turn
        board.push(board.move_at(image[played]))


def _play_out(record: Record, engine: Engine) -> int:
    """Add the rest of the game, and return its winner, or 0. A run keeps a game only until its
    result is proved, but an agent with no search must also learn to make the five."""
    board = record.board()
    for index in record.played:
        board.push(board.move_at(index))
    if record.scores and Score(record.scores[-1]).mate_plies is not None:
        engine.new_game()
        while not board.is_game_over():
            result = engine.analyse(board, _ENDING)
            record.play(board, result.move, result)
    outcome = board.outcome()
    return outcome.winner if outcome and outcome.winner else 0


def selfplay_games(folder: str | os.PathLike[str]) -> Iterator[Game]:
    """The games of a `pyengine selfplay` run, with each search's score as a comment."""
    engine = Engine()
    for number, record in enumerate(read_records(folder), 1):
        _play_out(record, engine)
        board = record.board()
        game = Game(board, black_name="pyengine", white_name="pyengine", event=f"Game {number}")
        for played, best, value in zip(record.played, record.best, record.scores, strict=True):
            weak = f" with {board.move_at(best)}; a weak move on purpose" if played != best else ""
            game.push(board.move_at(played), comment=f"{Score(value)}{weak}")
        yield game
