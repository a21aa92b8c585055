"""Self-play: node-limited games of our engine against itself, and those games as training data.

A run stores a batch of games in each entry. In version 2, its `packed` is Base64 of zlib of
little-endian 16-bit words: about 5 bytes a position. Each game is its width, height and place in
`Rule`, the lengths of its opening and of the rest, the opening, the search's moves, the moves
played less those, and the scores. In version 1, `games` has the fields of each Record as JSON.
Neither holds blocked points.
"""

from __future__ import annotations

import base64
import functools
import json
import math
import os
import random
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pyengine._util.checks import random_for, require_int
from pyengine.board import Board, Move, Rule, Size, as_rule, sides, symmetries
from pyengine.engine import MATE, Engine, Limit, Result, Score
from pyengine.errors import InvalidValueError
from pyengine.game import Game
from pyengine.lab.identity import player_settings
from pyengine.lab.openings import Recipe, seed_for, some_opening
from pyengine.lab.run import STATE, Entry, Job, Run, read_state, reading_entry
from pyengine.players import Entrant

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

HASH_MB = 2
_BATCH = 25  # games in one job
_COMMON_SIZES = (18, 18, 18, 18, 15, 15, 20, 20)
_ODD_SIZE_SHARE = 0.12
_OPENING_MARGIN = 0.25
_STRAY_CHANCE = 0.06
_STRAY_LEVELS = (2, 3, 4, 5)
_DECIDED_PLIES = 5  # the core sees a win this near without a search
_LONGEST_GAME = 120
_RULES = list(Rule)
_MOST_BYTES = 1 << 20  # of one batch, unpacked
_MIXED_POSITIONS = 8192  # about 55 MB on 18x18
_ENDING = Limit(nodes=1000)


@dataclass(frozen=True)
class Record:
    """One game. Points are board indices, and scores are for the side to move."""

    width: int
    height: int
    rule: Rule
    opening: list[int]
    played: list[int]
    best: list[int]
    """The search's choice at each move. Where another was played, the game strayed on purpose."""
    scores: list[int]

    @property
    def is_proved(self) -> bool:
        """Did the last search see a win for either side? If not, the game is drawn or cut short."""
        return bool(self.scores) and Score(self.scores[-1]).mate_plies is not None

    def turns(self) -> list[tuple[int, int, Score]]:
        """Each move that was played, with the search's choice and its score."""
        return list(zip(self.played, self.best, map(Score, self.scores), strict=True))

    def board(self, moves: Iterable[int] | None = None) -> Board:
        """The position after these moves: by default, after the opening."""
        board = Board(size=(self.width, self.height), rule=self.rule)
        for index in self.opening if moves is None else moves:
            board.push(board.move_at(index))
        return board

    def play(self, board: Board, move: Move, search: Result) -> None:
        """Add a move to the game, and to its board."""
        self.played.append(board.index(move))
        self.best.append(board.index(search.move))
        self.scores.append(search.score.value)
        board.push(move)


@dataclass
class SelfPlay(Run):
    """Plays until its folder holds `games`, in whole batches.

    The same settings give the same games, with any number of workers. Without a `size` the boards
    vary from 5 to 32, and most are 15, 18 or 20.
    """

    KIND = "self-play"

    games: int
    nodes: int = 5_000
    engine: Entrant = field(default_factory=lambda: Entrant(options={"hash_mb": HASH_MB}))
    size: tuple[int, int] | None = None
    rule: Rule = Rule.FREESTYLE
    seed: int = 0

    def __post_init__(self) -> None:
        self.total: int = math.ceil(require_int("games", self.games, 1) / _BATCH)
        require_int("nodes", self.nodes, 1)
        Board(size=self.size or 18, rule=self.rule)
        self.positions = 0

    def settings(self) -> Entry:
        terms = {"nodes": self.nodes, "size": self.size, "rule": self.rule, "seed": self.seed}
        return terms | {"engine": player_settings(self.engine)}

    def jobs(self) -> Iterator[Job]:
        play = replace(self)._play_batch  # of a copy, since a run under way does not pickle
        return (functools.partial(play, n) for n in range(self.total) if n not in self.done)

    def count(self, entry: Entry) -> None:
        if require_int("batch", entry["batch"], 0) not in self.done:
            self.positions += sum(len(record.scores) for record in _records_in(entry))
            self.done.add(entry["batch"])

    def note(self) -> str:
        return f"{len(self.done) * _BATCH:,} games, {self.positions:,} positions"

    def summary(self) -> Entry:
        return {"positions": self.positions}

    def _play_batch(self, batch: int) -> Entry:
        records = map(self.game, range(batch * _BATCH, (batch + 1) * _BATCH))
        return {"batch": batch, "packed": _packed(records)}

    def game(self, number: int) -> Record:
        seed = seed_for(self.KIND, self.seed, number)
        rng = random.Random(seed)
        empty = Board(size=self.size or _some_size(rng), rule=self.rule)
        board = some_opening(Recipe(empty, seed, 1, 10, self.nodes, _OPENING_MARGIN, self.engine))
        opening = [board.index(move) for move in board.moves]
        record = Record(board.width, board.height, self.rule, opening, [], [], [])
        engine, limit = self.engine.engine(seed=seed), Limit(nodes=self.nodes)
        while not board.is_game_over() and len(record.played) < _LONGEST_GAME:
            result = engine.play(board, limit)
            strays = rng.random() < _STRAY_CHANCE and result.stopped_by == "nodes"
            record.play(board, _stray(engine, board, limit, rng) if strays else result.move, result)
            if abs(result.score.mate_plies or _LONGEST_GAME) <= _DECIDED_PLIES:
                break
        return record


def _stray(engine: Engine, board: Board, limit: Limit, rng: random.Random) -> Move:
    """A weak player's move: the search meets such positions far more often than good games do."""
    level, engine.level = engine.level, rng.choice(_STRAY_LEVELS)
    move = engine.play(board, limit).move
    engine.level = level
    return move


def _some_size(rng: random.Random) -> int | tuple[int, int]:
    if rng.random() >= _ODD_SIZE_SHARE:
        return rng.choice(_COMMON_SIZES)
    side = rng.randint(5, 32)
    return side, rng.choice((side, rng.randint(5, 32)))


# The stored games


def _packed(records: Iterable[Record]) -> str:
    words: list[int] = []
    for game in records:
        offsets = [played - best for played, best in zip(game.played, game.best, strict=True)]
        words += [game.width, game.height, _RULES.index(game.rule), len(game.opening), len(offsets)]
        words += [*game.opening, *game.best, *offsets, *game.scores]
    return base64.b64encode(zlib.compress(struct.pack(f"<{len(words)}h", *words), 9)).decode()


def _unpacked(text: str) -> Iterator[Record]:
    unzip = zlib.decompressobj()
    try:
        data = unzip.decompress(base64.b64decode(text, validate=True), _MOST_BYTES)
        words = iter(struct.unpack(f"<{len(data) // 2}h", data))
    except (zlib.error, struct.error) as error:
        raise ValueError(error) from None
    if not unzip.eof:
        raise ValueError("its games are cut short")
    for width in words:
        height, rule, stones, plies = islice(words, 4)
        opening, best, offsets, scores = (list(islice(words, n)) for n in (stones, *[plies] * 3))
        played = [move + offset for move, offset in zip(best, offsets, strict=True)]
        yield Record(width, height, _RULES[rule], opening, played, best, scores)


def _records_in(entry: Entry) -> list[Record]:
    """Raises ValueError, LookupError or TypeError for a damaged entry."""
    if "packed" in entry:
        records = list(_unpacked(entry["packed"]))
    else:
        records = [Record(**{**game, "rule": as_rule(game["rule"])}) for game in entry["games"]]
    for record in records:
        if not len(record.played) == len(record.best) == len(record.scores):
            raise ValueError("a game's lists differ in length")
        numbers = record.opening + record.played + record.best + record.scores
        if set(map(type, numbers)) - {int} or max(map(abs, numbers), default=0) > MATE:
            raise ValueError("a move or a score is out of range")
        record.board()
    return records


class Batch(NamedTuple):
    """Where a batch of games is. Lines are only ever added, so this holds while the run goes on."""

    number: int
    path: Path
    line: int
    offset: int

    def records(self) -> list[Record]:
        with self.path.open("rb") as file, reading_entry(self.path, self.line):
            file.seek(self.offset)
            return _records_in(json.loads(file.readline()))


def stored_batches(folder: str | os.PathLike[str]) -> list[Batch]:
    """A run's batches so far, in the order of their numbers."""
    path, batches = Path(folder) / STATE, {}
    with path.open("rb") as file:
        for line, offset, entry in islice(read_state(file, SelfPlay.KIND), 1, None):
            with reading_entry(path, line):
                number = require_int("batch", entry["batch"], 0)
            batches[number] = Batch(number, path, line, offset)
    return sorted(batches.values())


def read_records(folder: str | os.PathLike[str]) -> Iterator[Record]:
    """The games of a run, in the order of their numbers. Only one batch is in memory at a time."""
    for batch in stored_batches(folder):
        yield from batch.records()


# The games for users: to look at, and as arrays


def _play_out(record: Record, engine: Engine) -> int:
    """Add the rest of the game, and return its winner, or 0. A run keeps a game only until its
    result is proved, but an agent with no search must also learn to make the five."""
    board = record.board(record.opening + record.played)
    if record.is_proved:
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
        for played, best, score in record.turns():
            weak = f" with {board.move_at(best)}; a weak move on purpose" if played != best else ""
            game.push(board.move_at(played), comment=f"{score}{weak}")
        yield game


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
_Row = tuple["NDArray[np.float32]", int, float, int]
"""A position's planes, the index of its best move, its value and its result."""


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
    return map(_stacked, _grouped(records, count, random.Random(rng.random()) if shuffle else None))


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
    board = record.board(image[index] for index in record.opening)
    for played, best, score in record.turns():
        yield board.planes(), image[best], score.win_probability, winner * board.turn
        board.push(board.move_at(image[played]))


def _stacked(rows: list[_Row]) -> SelfPlayBatch:
    import numpy as np  # here, since the commands and their workers start faster without it

    planes, best, value, result = (np.array(each, np.float32) for each in zip(*rows, strict=True))
    shape = planes[:, 0].shape
    is_best = np.arange(math.prod(shape[1:])) == best[:, None]
    return SelfPlayBatch(planes, is_best.reshape(shape).astype(np.float32), value, result)
