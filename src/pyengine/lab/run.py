"""A resumable run: jobs for the workers, and a folder that keeps each result as it comes.

The folder's state file has a line of JSON with the run's settings, and then one for each result.
A line with `players` says who played from there on. Lines are only ever added, so a kill can at
worst tear the last. That line is dropped on resuming, and its work is done again.
"""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import json
import logging
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import IO, Any, ClassVar

import filelock

from pyengine._native.weights import SHIPPED
from pyengine._util import VERSION
from pyengine._util.checks import short_repr
from pyengine._util.files import naming, write_atomic
from pyengine._util.machine import available_cores
from pyengine._util.progress import progress_bar
from pyengine.errors import FormatError, InvalidValueError
from pyengine.lab.workers import run_jobs

STATE, SUMMARY = "state.jsonl", "summary.json"
_VERSIONS = {"match": 1, "rating": 1, "tune": 1, "proof": 1, "self-play": 2}
_REPORT_SECONDS = 1.0
_RELEASE, _SHIPPED_WEIGHTS = "pyengine's version", "pyengine's shipped weights"
_BAD_DATA = (ValueError, LookupError, TypeError, OverflowError, RecursionError)

log = logging.getLogger("pyengine")

Entry = dict[str, Any]
"""A line of the state."""
Job = Callable[[], Entry]
Results = Generator[tuple[Job, Entry], None, None]
Folder = str | os.PathLike[str] | None


class Run(ABC):
    """Each kind of run says what is left to do, and what a result counts for. An object runs once.

    A folder is resumed only with its own settings and players. Without a folder, a run gets a new
    one under `runs/`, unless it was left unfinished there.
    """

    KIND: ClassVar[str]
    OUTPUTS: ClassVar[tuple[str, ...]] = ()
    """The files that it makes from the state, besides the summary."""

    total: int | None = None
    """How many pieces of work there are, if that is known."""
    threads = 1
    """How many cores a job keeps busy."""
    folder: Path
    done: set[Any]
    """The pieces of work that are done."""
    resumed = 0
    """How many of them the folder had already."""

    @abstractmethod
    def settings(self) -> Entry: ...

    @abstractmethod
    def jobs(self) -> Iterator[Job]:
        """The work that is left. Each job is drawn after the results so far have been counted."""

    @abstractmethod
    def count(self, entry: Entry) -> None:
        """Take in an entry, stored or new, and add its work to `done`."""

    @abstractmethod
    def summary(self) -> Entry:
        """For people and programs to read while the run goes on."""

    def players(self) -> dict[str, str]:
        """A digest of each part of each player, by the part's name."""
        weights = b"".join(file.read_bytes() for file in sorted(SHIPPED.glob("*.weights")))
        return {_RELEASE: VERSION, _SHIPPED_WEIGHTS: hashlib.sha256(weights).hexdigest()[:12]}

    def note(self) -> str:
        """The text beside the progress bar."""
        return ""

    def work_done(self, unit: str) -> str:
        """For a report, as in "8 games (2 from an earlier run)"."""
        earlier = f" ({self.resumed} from an earlier run)" if self.resumed else ""
        return f"{len(self.done)} {unit}{earlier}"

    def is_cut_short(self) -> bool:
        """Should it stop without waiting for the jobs under way?"""
        return False

    def finish(self) -> bool:
        """Called once no work is left. Says whether the run has reached its goal."""
        return True

    def results(self, workers: int | None, scheduler: str | None) -> Results:
        """Each job that is left, with its result."""
        if workers is None and scheduler is None:
            workers = max(1, available_cores() // self.threads)
        return run_jobs(lambda job: job(), self.jobs(), workers, scheduler)

    def run(
        self,
        folder: Folder = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: bool | None = None,
    ) -> None:
        """Count what the folder has, and do the rest."""
        self._settings, self._players = json.loads(json.dumps(self.settings())), self.players()
        self.folder = self._default_folder() if folder is None else Path(folder)
        self.done, finished = set(), False
        with _locked_state(self.folder) as self._state:
            self.resume()
            try:
                self._work(self.results(workers, scheduler), progress)
                finished = self.finish()
            finally:
                if self._state.tell():
                    self.save(finished)

    def _work(self, results: Results, progress: bool | None) -> None:
        bar = progress_bar(self.KIND.title(), self.total, len(self.done), progress)
        with bar as advance, contextlib.closing(results):
            reported = 0.0
            while not self.is_cut_short() and (result := next(results, None)):
                before = len(self.done)
                self.add(result[1])
                advance(len(self.done) - before)
                if time.monotonic() - reported > _REPORT_SECONDS:
                    advance(0, self.note())
                    self.save(finished=False)
                    reported = time.monotonic()
            advance(0, self.note())

    def resume(self) -> None:
        """Count the stored entries, and check that the run can write its files."""
        self._stored_players: dict[str, str] = {}
        foreign = 0
        for line, _, entry in read_state(self._state, self.KIND):
            if line == 1 and (change := _difference(entry["settings"], self._settings)):
                raise self._refusal(f"other settings ({change}): repeat them")
            with reading_entry(self._state.name, line):
                self._stored_players = {**entry.get("players", self._stored_players)}
                if line > 1:
                    self.count(entry)
                    foreign += self._stored_players.get(_RELEASE) != self._players.get(_RELEASE)
        if part := self._changed_part(self._stored_players):
            raise self._refusal(f"another player ({part} has changed): restore it")
        for path in filter(Path.exists, (self.folder / name for name in (SUMMARY, *self.OUTPUTS))):
            if path.stat().st_size and not self._state.tell():
                raise InvalidValueError(f"{path} is not from this run: choose another folder")
            path.open("ab").close()
        self._state.seek(max(0, self._state.truncate() - 1))  # drops a torn line
        if self._state.read() not in (b"", b"\n"):  # an editor took the last newline
            self._state.write(b"\n")
        self.resumed = len(self.done)
        if foreign:
            said = f"{foreign} of the results in {self.folder} are from another release of pyengine"
            log.warning("%s, so their players may not be today's.", said)

    def add(self, entry: Entry) -> None:
        """Store and count a job's result."""
        players = {} if self._stored_players == self._players else {"players": self._players}
        lines = [entry | players]
        if not self._state.tell():
            header = {"format": f"pyengine {self.KIND}", "version": _VERSIONS[self.KIND]}
            lines = [{**header, "settings": self._settings, **players}, entry]
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
        with naming(self._state.name):
            self._state.write(text.encode())
            self._state.flush()
        self._stored_players = self._players
        self.count(entry)

    def save(self, finished: bool) -> None:
        """Bring the summary, and any other outputs, up to date."""
        content = {"version": 1, "finished": finished, **self.summary()}
        try:
            write_atomic(self.folder / SUMMARY, json.dumps(content, indent=2) + "\n")
        except PermissionError as error:  # on Windows, a reader can hold it for any time
            if finished:
                log.warning("The summary is out of date (%s): repeat the command.", error)

    def _changed_part(self, stored: dict[str, str]) -> str | None:
        """Which part of a player is not as stored. Another release has its own shipped weights."""
        spared = () if stored.get(_RELEASE) == VERSION else (_RELEASE, _SHIPPED_WEIGHTS)
        changed = (part for part in stored if stored[part] != self._players.get(part))
        return next((part for part in changed if part not in spared), None)

    def _refusal(self, cause: str) -> Exception:
        problem = f"{self.folder} holds a run with {cause}, or choose another folder"
        return InvalidValueError(problem)

    def _default_folder(self) -> Path:
        name = f"{self.KIND}-{fingerprint(self._settings)[:8]}"
        folder, numbers = Path("runs", name), itertools.count(2)
        while _is_finished(folder) or self._changed_part(stored_header(folder)["players"]):
            folder = Path("runs", f"{name}-{next(numbers)}")
        return folder


@contextlib.contextmanager
def _locked_state(folder: Path) -> Iterator[IO[bytes]]:
    """The state file, for this run alone. A run that did nothing leaves nothing."""
    if folder.exists() and not folder.is_dir():
        raise InvalidValueError(f"{folder} is a file, but a run is kept in a folder")
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    state, lock = folder / STATE, folder / ".lock"
    try:
        held = filelock.FileLock(lock).acquire(blocking=False)
    except filelock.Timeout:
        raise InvalidValueError(f"another run is using {folder}") from None
    try:
        with held, state.open("a+b") as file:
            yield file
    finally:
        with contextlib.suppress(OSError):
            if not state.stat().st_size:
                state.unlink()
                lock.unlink(missing_ok=True)
                for each in made:
                    each.rmdir()


def read_state(file: IO[bytes], kind: str) -> Iterator[tuple[int, int, Entry]]:
    """Each whole line's number, offset and content, with the header first. The run may be going
    on. Leaves the file at the end of the last."""
    file.seek(0)
    if not (first := file.readline()):
        return
    header = _as_header(first)
    if header.get("format") != f"pyengine {kind}":
        raise FormatError(f"{file.name} is not the state of a pyengine {kind}")
    if (version := header.get("version")) not in range(1, _VERSIONS[kind] + 1):
        raise FormatError(f"{file.name} is from a newer pyengine (format {short_repr(version)})")
    yield 1, 0, header
    for number, line in enumerate(file, 2):
        offset = file.tell() - len(line)
        if _is_torn(line):
            file.seek(offset)
            return
        if line.strip():
            with reading_entry(file.name, number):
                entry = {**json.loads(line)}
            yield number, offset, entry


def _is_torn(line: bytes) -> bool:
    """Does the file end before its JSON does? An editor may have taken only the newline."""
    with contextlib.suppress(*_BAD_DATA):
        return not (line.endswith(b"\n") or json.JSONDecoder().raw_decode(line.decode()))
    return True


@contextlib.contextmanager
def reading_entry(path: str | Path, line: int) -> Iterator[None]:
    """Blame that line for the errors that bad data causes."""
    try:
        yield
    except _BAD_DATA as error:
        advice = "delete the line, and its work will be done again"
        raise FormatError(f"{path}, line {line}: a damaged entry ({error}): {advice}") from None


def stored_header(folder: Folder) -> Entry:
    """The first line of a folder's state. Its settings and players are empty if there is none."""
    if folder is None or not (path := Path(folder) / STATE).is_file():
        return _as_header(b"")
    with path.open("rb") as file:
        return _as_header(file.readline())


def _as_header(line: bytes) -> Entry:
    try:
        header = json.loads(line)
        settings, players = {**header["settings"]}, {**header.get("players", {})}
        return {**header, "settings": settings, "players": players}
    except _BAD_DATA:
        return {"settings": {}, "players": {}}


def _is_finished(folder: Path) -> bool:
    with contextlib.suppress(OSError, *_BAD_DATA):
        return bool(json.loads((folder / SUMMARY).read_bytes())["finished"])
    return False


def _difference(stored: Any, given: Any, path: str = "") -> str | None:
    if stored == given:
        return None
    if not (isinstance(stored, dict) and isinstance(given, dict)):
        return f"{path} was {short_repr(stored)}, and is now {short_repr(given)}"
    for key in stored | given:
        if found := _difference(stored.get(key), given.get(key), f"{path} {key}".strip()):
            return found
    return None


def fingerprint(value: Any) -> str:
    """A short digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
