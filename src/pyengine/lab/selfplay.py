"""Training data: node-limited games of our engine against itself."""

from __future__ import annotations

import contextlib
import math
import os
import random
from dataclasses import dataclass, field
from pathlib import Path

from pyengine._util.checks import whole
from pyengine._util.progress import progress_bar
from pyengine.board import Board, Move, Rule
from pyengine.engine import Engine, Limit
from pyengine.lab.journal import Journal
from pyengine.lab.openings import Recipe, some_opening
from pyengine.lab.referee import seed_for
from pyengine.lab.selfplay_store import KIND, Record, entry_of, read_records, records_in
from pyengine.lab.workers import run_jobs
from pyengine.players.entrants import EngineEntrant

__all__ = ["HASH_MB", "Record", "SelfPlay", "read_records"]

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
            done = dict(
                journal.entries(lambda entry: (entry["batch"], _positions(records_in(entry))))
            )
            jobs = ((self, n) for n in range(batches) if n not in done)
            total = sum(done.values())
            with (
                progress_bar("Self-play", batches * BATCH, len(done) * BATCH) as advance,
                contextlib.closing(run_jobs(_play_batch, jobs, workers, scheduler)) as results,
            ):
                for (_, number), records in results:
                    journal.add(entry_of(number, records, journal.version))
                    total += _positions(records)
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


def _play_batch(job: tuple[SelfPlay, int]) -> list[Record]:
    run, batch = job
    return [run.game(batch * BATCH + n) for n in range(BATCH)]


def _positions(records: list[Record]) -> int:
    return sum(len(record.scores) for record in records)
