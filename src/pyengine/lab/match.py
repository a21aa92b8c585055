"""A match between two entrants: paired openings, saved as it goes, and resumable."""

from __future__ import annotations

import contextlib
import os
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pyengine._util.atomic import open_atomic
from pyengine._util.checks import instance, whole
from pyengine._util.progress import progress_bar
from pyengine.board import Board
from pyengine.engine import Limit, require_limit
from pyengine.errors import InvalidValueError
from pyengine.lab.book import Book
from pyengine.lab.journal import Journal
from pyengine.lab.openings import Recipe, some_opening
from pyengine.lab.referee import Record, Side, play_game, play_swap2_game, seed_for
from pyengine.lab.standing import Effort, Standing, colors_of
from pyengine.lab.statistics import Sprt
from pyengine.lab.workers import run_jobs, workers_for
from pyengine.players.entrants import Entrant, limit_settings

GAMES = "games.sgf"
_MOST_VOID_IN_A_ROW = 10
_NOTE_SECONDS = 0.5
_SUMMARY_SECONDS = 5.0


@dataclass(frozen=True)
class _GameJob:
    number: int
    opening: Board | Recipe
    seed: int
    sides: Sequence[tuple[Entrant, Limit]]
    swap2: bool


def _play(job: _GameJob) -> Record:
    opening = some_opening(job.opening)
    with contextlib.ExitStack() as stack:
        sides = [
            Side(stack.enter_context(entrant.seated(seat, seed_for(job.seed, seat))), limit)
            for seat, (entrant, limit) in enumerate(job.sides)
        ]
        if job.number % 2:
            sides.reverse()
        return play_swap2_game(opening, sides, job.seed) if job.swap2 else play_game(opening, sides)


@dataclass(frozen=True)
class Match:
    """Each opening is played twice, with `first` as Black and then as White. With `swap2` the
    players make the openings: `first` sets the first three stones, and then `second` does.

    The match ends after `games` games, or sooner if `sprt` decides. Both may change when a match
    is resumed; nothing else may.
    """

    first: Entrant
    second: Entrant
    limit: Limit = field(default_factory=lambda: Limit(time=0.1))
    games: int = 100
    book: Book = field(default_factory=Book)
    sprt: Sprt | None = None
    seed: int = 0
    swap2: bool = False

    def __post_init__(self) -> None:
        instance("first", self.first, Entrant)
        instance("second", self.second, Entrant)
        require_limit(self.limit)
        whole("seed", self.seed)
        if whole("games", self.games, 2, 10**9) % 2:
            raise InvalidValueError(f"games come in pairs, so {self.games} is one too few or many")
        if self.swap2 and not isinstance(self.book.opening(0, self.seed), Recipe):
            raise InvalidValueError("in Swap2 the players make the openings: give no others")

    def run(
        self,
        folder: str | os.PathLike[str] | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: bool | None = None,
    ) -> Standing:
        """Play the games that `folder` lacks. Ctrl-C raises `Interrupted`, with the standing."""
        workers = workers_for(max(self.first.threads, self.second.threads), workers, scheduler)
        with Journal("match", self._settings(), folder) as journal:
            run = _Run(self, journal)
            try:
                run.play(workers, scheduler, progress)
            except KeyboardInterrupt:
                run.summarise(finished=False)
                raise Interrupted(run.standing) from None
            run.summarise(finished=not run.standing.abandoned)
            return run.standing

    def _settings(self) -> dict[str, Any]:
        return {
            "first": self.first.settings(),
            "second": self.second.settings(),
            "limit": limit_settings(self.limit),
            "openings": self.book.settings(),
            "seed": self.seed,
            **({"swap2": True} if self.swap2 else {}),
        }


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a match. Every finished game is saved."""

    def __init__(self, standing: Standing) -> None:
        super().__init__()
        self.standing = standing


class _Run:
    def __init__(self, match: Match, journal: Journal) -> None:
        self._match = match
        self._journal = journal
        first, second = match.first, match.second
        twin = " (second)" * (first.name == second.name)
        players = Effort(first.name, first.external), Effort(second.name + twin, second.external)
        self.standing = Standing(players, match.sprt, journal.folder)
        # The other game of each pair that has one game played, with the opening that it had.
        self._rematches: deque[tuple[int, Board]] = deque()
        self._resume()

    def _resume(self) -> None:
        """Count the earlier games, and write their SGF anew: a kill may have cut it short."""
        path = self._journal.folder / GAMES
        with contextlib.ExitStack() as stack:
            sgf = None
            for number, record, text in self._journal.entries(self._read):
                if number not in self.standing:
                    sgf = sgf or stack.enter_context(open_atomic(path))
                    sgf.write(text)
                    self._count(number, record)
        self.standing.resumed = self.standing.games
        if not self.standing.games and path.exists() and path.stat().st_size:
            raise InvalidValueError(f"{path} is not from this match: choose another folder")

    def _read(self, entry: dict[str, Any]) -> tuple[int, Record, bytes]:
        number, record = whole("game", entry["game"], 1) - 1, Record.from_json(entry)
        return number, record, self._sgf(number, record)

    def _sgf(self, number: int, record: Record) -> bytes:
        names = [player.name for player in self.standing.players]
        black, white = names[:: colors_of(number, record)[0]]
        text = record.to_game(black, white, event=f"Game {number + 1}").to_sgf()
        return text.rstrip("\n").encode() + b"\n"

    def _count(self, number: int, record: Record) -> None:
        self.standing.add(number, record)
        if number ^ 1 not in self.standing:
            opening = record.opening
            self._rematches.append((number ^ 1, opening.root() if record.swap2 else opening))

    def _jobs(self) -> Iterator[_GameJob]:
        """A pair's second game waits for the first if it can, so as not to generate its opening
        over again."""
        match = self._match
        sides = [(each, each.limit or match.limit) for each in (match.first, match.second)]
        issued: set[int] = set()
        for parity in (0, 1):
            for fresh in range(parity, match.games, 2):
                for number, opening in self._rematches_before(fresh):
                    if number < match.games and not (number in issued or number in self.standing):
                        issued.add(number)
                        seed = seed_for(match.seed, number)
                        yield _GameJob(number, opening, seed, sides, match.swap2)

    def _rematches_before(self, number: int) -> Iterator[tuple[int, Board | Recipe]]:
        while self._rematches:
            yield self._rematches.popleft()
        opening = self._match.book.opening(number // 2, self._match.seed)
        yield (
            number,
            opening.empty if self._match.swap2 and isinstance(opening, Recipe) else opening,
        )

    def play(self, workers: int | None, scheduler: str | None, progress: bool | None) -> None:
        standing = self.standing
        if standing.verdict:
            return
        noted = summarised = time.monotonic()
        void_in_a_row = 0
        with (
            progress_bar("Games", self._match.games, standing.games, progress) as advance,
            contextlib.closing(run_jobs(_play, self._jobs(), workers, scheduler)) as results,
        ):
            for job, record in results:
                void = standing.void
                self._save(job.number, record)
                void_in_a_row = void_in_a_row + 1 if standing.void > void else 0
                advance()
                now = time.monotonic()
                if now - noted > _NOTE_SECONDS:
                    advance(0, standing.brief())
                    noted = now
                if now - summarised > _SUMMARY_SECONDS:
                    self.summarise(finished=False)
                    summarised = now
                standing.abandoned = void_in_a_row == _MOST_VOID_IN_A_ROW
                if standing.abandoned or standing.verdict:
                    break
            advance(0, standing.brief())

    def _save(self, number: int, record: Record) -> None:
        self._journal.add({"game": number + 1, **record.to_json()})
        with (self._journal.folder / GAMES).open("ab") as sgf:
            sgf.write(self._sgf(number, record))
        self._count(number, record)

    def summarise(self, finished: bool) -> None:
        if self.standing.games:
            self._journal.summarise(self.standing.to_json(), finished)
