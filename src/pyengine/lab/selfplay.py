"""Training data: node-limited games of our engine against itself."""

from __future__ import annotations

import contextlib
import dataclasses
import math
import os
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyengine._util.checks import whole
from pyengine._util.progress import progress_bar
from pyengine.board import Board, Move, Rule, as_rule
from pyengine.engine import MATE, Engine, Limit
from pyengine.lab.journal import Journal, read_journal
from pyengine.lab.openings import Recipe, some_opening
from pyengine.lab.referee import seed_for
from pyengine.lab.workers import run_jobs
from pyengine.players.entrants import EngineEntrant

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

    @staticmethod
    def from_json(fields: dict[str, Any]) -> Record:
        record = Record(**{**fields, "rule": as_rule(fields["rule"])})
        if not len(record.played) == len(record.best) == len(record.scores):
            raise ValueError("a game's lists differ in length")
        lists = (record.opening, record.played, record.best, record.scores)
        if any(type(n) is not int or abs(n) > MATE for numbers in lists for n in numbers):
            raise ValueError("a move or a score is out of range")
        record.board()
        return record

    def board(self) -> Board:
        """The position after the opening."""
        board = Board(size=(self.width, self.height), rule=self.rule)
        for index in self.opening:
            board.push(board.move_at(index))
        return board


@dataclass(frozen=True)
class SelfPlay:
    """A run. The same settings give the same games, with any number of workers.

    Without a `size` the boards vary from 5 to 32, and most are 15, 18 or 20.
    """

    nodes: int = 5_000
    engine: EngineEntrant = field(default_factory=lambda: EngineEntrant(hash_mb=HASH_MB))
    size: tuple[int, int] | None = None
    rule: Rule = Rule.FREESTYLE
    seed: int = 0

    def __post_init__(self) -> None:
        whole("nodes", self.nodes, 1)
        whole("seed", self.seed)
        Board(size=self.size or 18, rule=self.rule)

    def run(
        self,
        games: int,
        folder: str | os.PathLike[str] | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> tuple[Path, int]:
        """Play until the folder holds `games`, in whole batches. Returns it and its positions."""
        batches = math.ceil(whole("games", games, 1) / BATCH)
        settings = {**vars(self), "engine": self.engine.settings()}
        with Journal(KIND, settings, folder) as journal:
            done = dict(journal.entries(lambda entry: (entry["batch"], _positions(entry))))
            jobs = ((self, n) for n in range(batches) if n not in done)
            total = sum(done.values())
            with (
                progress_bar("Self-play", batches * BATCH, len(done) * BATCH) as advance,
                contextlib.closing(run_jobs(_play_batch, jobs, workers, scheduler)) as results,
            ):
                for _, entry in results:
                    journal.add(entry)
                    total += _positions(entry)
                    advance(BATCH, f"{total:,} positions")
            journal.summarise({"positions": total}, finished=True)
            return journal.folder, total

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
            move = _stray(engine, board, limit, rng) if strays else result.move
            record.played.append(board.index(move))
            record.best.append(board.index(result.move))
            record.scores.append(result.score.value)
            if abs(result.score.mate_plies or _LONGEST_GAME) <= _DECIDED_PLIES:
                break
            board.push(move)
        return record


def read_records(folder: str | os.PathLike[str]) -> Iterator[Record]:
    """The games of a run, which may still be going on, in the order of their numbers."""
    batches = read_journal(
        KIND, folder, lambda entry: (int(entry["batch"]), [*map(Record.from_json, entry["games"])])
    )
    for _, records in sorted(dict(batches).items()):
        yield from records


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


def _play_batch(job: tuple[SelfPlay, int]) -> dict[str, Any]:
    run, batch = job
    games = (run.game(batch * BATCH + n) for n in range(BATCH))
    return {"batch": batch, "games": [dataclasses.asdict(game) for game in games]}


def _positions(entry: dict[str, Any]) -> int:
    return sum(len(game["scores"]) for game in entry["games"])
