"""Training data: node-limited games of our engine against itself, stored a batch to an entry.

In version 2, an entry's `packed` is Base64 of zlib of little-endian 16-bit words: about 5 bytes a
position. Each game is its width, height and place in `Rule`, the lengths of its opening and of
the rest, the opening, the search's moves, the moves played less those, and the scores. In version
1, `games` has the fields of each Record as JSON. Neither holds blocked points.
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
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pyengine._util.checks import require_int
from pyengine.board import Board, Move, Rule, as_rule
from pyengine.engine import MATE, Engine, Limit, Result
from pyengine.lab.identity import player_settings
from pyengine.lab.openings import Recipe, seed_for, some_opening
from pyengine.lab.run import STATE, Entry, Folder, Job, Run, read_state, reading_entry
from pyengine.players import Entrant

KIND = "self-play"
HASH_MB = 2
BATCH = 25  # games in one job
_COMMON_SIZES = (18, 18, 18, 18, 15, 15, 20, 20)
_ODD_SIZE_SHARE = 0.12
_OPENING_MARGIN = 0.25
_STRAY_CHANCE = 0.06
_STRAY_LEVELS = (2, 3, 4, 5)
_DECIDED_PLIES = 5  # the core sees a win this near without a search
_LONGEST_GAME = 120
_RULES = list(Rule)
_MOST_BYTES = 1 << 20  # of one batch, unpacked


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

    def board(self) -> Board:
        """The position after the opening."""
        board = Board(size=(self.width, self.height), rule=self.rule)
        for index in self.opening:
            board.push(board.move_at(index))
        return board

    def play(self, board: Board, move: Move, search: Result) -> None:
        """Add a move to the game, and to its board."""
        self.played.append(board.index(move))
        self.best.append(board.index(search.move))
        self.scores.append(search.score.value)
        board.push(move)


@dataclass(frozen=True)
class SelfPlay:
    """A run. The same settings give the same games, with any number of workers.

    Without a `size` the boards vary from 5 to 32, and most are 15, 18 or 20.
    """

    nodes: int = 5_000
    engine: Entrant = field(default_factory=lambda: Entrant(options={"hash_mb": HASH_MB}))
    size: tuple[int, int] | None = None
    rule: Rule = Rule.FREESTYLE
    seed: int = 0

    def __post_init__(self) -> None:
        require_int("nodes", self.nodes, 1)
        Board(size=self.size or 18, rule=self.rule)

    def run(
        self,
        games: int,
        folder: Folder = None,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> tuple[Path, int]:
        """Play until the folder holds `games`, in whole batches. Returns it and its positions."""
        run = _SelfPlayRun(self, math.ceil(require_int("games", games, 1) / BATCH))
        run.run(folder, workers, scheduler)
        return run.folder, run.positions

    def game(self, number: int) -> Record:
        seed = seed_for(KIND, self.seed, number)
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


class _SelfPlayRun(Run):
    KIND = KIND

    def __init__(self, play: SelfPlay, batches: int) -> None:
        self.play, self.positions = play, 0
        self.total = self.batches = batches

    def settings(self) -> Entry:
        return {**vars(self.play), "engine": player_settings(self.play.engine)}

    def jobs(self) -> Iterator[Job]:
        left = (n for n in range(self.batches) if n not in self.done)
        return (functools.partial(_play_batch, self.play, n) for n in left)

    def count(self, entry: Entry) -> None:
        if require_int("batch", entry["batch"], 0) not in self.done:
            self.positions += sum(len(record.scores) for record in _records_in(entry))
            self.done.add(entry["batch"])

    def note(self) -> str:
        return f"{len(self.done) * BATCH:,} games, {self.positions:,} positions"

    def summary(self) -> Entry:
        return {"positions": self.positions}


def _play_batch(play: SelfPlay, batch: int) -> Entry:
    words: list[int] = []
    for game in map(play.game, range(batch * BATCH, (batch + 1) * BATCH)):
        offsets = [played - best for played, best in zip(game.played, game.best, strict=True)]
        words += [game.width, game.height, _RULES.index(game.rule), len(game.opening), len(offsets)]
        words += [*game.opening, *game.best, *offsets, *game.scores]
    packed = zlib.compress(struct.pack(f"<{len(words)}h", *words), 9)
    return {"batch": batch, "packed": base64.b64encode(packed).decode()}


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
        for line, offset, entry in islice(read_state(file, KIND), 1, None):
            with reading_entry(path, line):
                number = require_int("batch", entry["batch"], 0)
            batches[number] = Batch(number, path, line, offset)
    return sorted(batches.values())


def read_records(folder: str | os.PathLike[str]) -> Iterator[Record]:
    """The games of a run, in the order of their numbers. Only one batch is in memory at a time."""
    for batch in stored_batches(folder):
        yield from batch.records()
