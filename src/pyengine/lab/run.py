"""A resumable run: jobs for the workers, and a folder that keeps each result as it comes.

The folder's state file has a line of JSON with the run's settings and players, and then one for
each result. Lines are only ever added, each in one write, so a kill can at worst tear the last.
That line is dropped on resuming, and its work is done again.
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

from pyengine._native import build_digests
from pyengine._util.atomic import naming, write_atomic
from pyengine._util.checks import short_repr
from pyengine._util.machine import available_cores
from pyengine._util.progress import progress_bar
from pyengine._util.version import VERSION
from pyengine.errors import FormatError, InvalidValueError
from pyengine.lab.workers import run_jobs

STATE, SUMMARY = "state.jsonl", "summary.json"
RUNS = Path("runs")
_LOCK = ".lock"
_VERSIONS = {"match": 1, "rating": 1, "tune": 1, "proof": 1, "self-play": 2}
_SUMMARY_VERSION = 1
_LONGEST_LINE = 1 << 20
_REPORT_SECONDS = 1.0
_RELEASE, _SHIPPED_WEIGHTS = "pyengine's version", "pyengine's shipped weights"

log = logging.getLogger("pyengine")

Entry = dict[str, Any]
"""A line of the state."""
Job = Callable[[], Entry]
Results = Generator[tuple[Job, Entry], None, None]
Folder = str | os.PathLike[str] | None


class Run(ABC):
    """Each kind of run says what is left to do, and what a result counts for. An object runs once.

    A folder is resumed only with its own settings and players. Without a folder, a run gets a new
    one under `runs/`, unless it was left unfinished there. A run outlives its release, and then
    says how many of its results are from another.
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
        """A digest of each part of each player: see `identity`."""
        return {_RELEASE: VERSION, _SHIPPED_WEIGHTS: build_digests()["shipped weights"]}

    def note(self) -> str:
        """The text beside the progress bar."""
        return ""

    def is_cut_short(self) -> bool:
        """Should it stop without waiting for the jobs under way?"""
        return False

    def finish(self) -> bool:
        """Called once no work is left. Says whether the run has reached its goal."""
        return True

    def run(
        self,
        folder: Folder = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: bool | None = None,
    ) -> None:
        """Count what the folder has, and do the rest."""
        if workers is None and scheduler is None:
            workers = max(1, available_cores() // self.threads)
        self._settings, self._players = json.loads(json.dumps(self.settings())), self.players()
        self.folder = self._default_folder() if folder is None else Path(folder)
        self._path, self.done = self.folder / STATE, set()
        with _locked_state(self.folder) as self._file:
            self.resume()
            finished = False
            try:
                if not self.is_cut_short():
                    self._work(self.results(workers, scheduler), progress)
                finished = self.finish()
            finally:
                if self._file.tell():
                    self.save(finished)

    def results(self, workers: int | None, scheduler: str | None) -> Results:
        """Each job that is left, with its result."""
        return run_jobs(lambda job: job(), self.jobs(), workers, scheduler)

    def _work(self, results: Results, progress: bool | None) -> None:
        reported = time.monotonic()
        with (
            progress_bar(self.KIND.title(), self.total, len(self.done), progress) as advance,
            contextlib.closing(results),
        ):
            for _, result in results:
                before = len(self.done)
                self.add(result)
                advance(len(self.done) - before)
                if self.is_cut_short():
                    break
                if time.monotonic() - reported > _REPORT_SECONDS:
                    advance(0, self.note())
                    self.save(finished=False)
                    reported = time.monotonic()
            advance(0, self.note())

    def resume(self) -> None:
        """Count the stored entries, and check that the run can write its files."""
        self._file.seek(0)
        players: dict[str, str] = {}  # an entry names them if they are of another release
        self._is_our_release, foreign = False, 0
        for line, _, entry in read_state(self._file, self.KIND):
            if line == 1 and (change := _difference(entry["settings"], self._settings)):
                raise self._refusal(f"other settings ({change}): repeat them")
            with reading_entry(self._path, line):
                players = {**entry.get("players", players)}
                self._is_our_release = players.get(_RELEASE) == self._players.get(_RELEASE)
                if line > 1:
                    self.count(entry)
                    foreign += not self._is_our_release
            if change := self._changed_part(players):
                raise self._refusal(f"another player ({change} has changed): restore it")
        for path in (self.folder / name for name in (SUMMARY, *self.OUTPUTS)):
            if path.exists() and not self._file.tell() and path.stat().st_size:
                raise InvalidValueError(f"{path} is not from this run: choose another folder")
            if path.exists():
                path.open("ab").close()
        self._file.seek(max(0, self._file.truncate() - 1))
        if self._file.read() not in (b"", b"\n"):
            self._file.write(b"\n")
        self.resumed, self._caveat = len(self.done), ""
        if foreign:
            self._caveat = (
                f"{foreign} of the results in {self.folder} are from another release of pyengine,"
                " so their players may not be today's."
            )
            log.warning(self._caveat)

    def add(self, entry: Entry) -> None:
        """Store and count a job's result."""
        players = {} if self._is_our_release else {"players": self._players}
        lines = [entry | players]
        if not self._file.tell():
            header = {"format": f"pyengine {self.KIND}", "version": _VERSIONS[self.KIND]}
            lines = [{**header, "settings": self._settings, **players}, entry]
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
        with naming(self._path):
            self._file.write(text.encode())
            self._file.flush()
        self._is_our_release = True
        self.count(entry)

    def save(self, finished: bool) -> None:
        """Replace the summary."""
        content = {"version": _SUMMARY_VERSION, "finished": finished, **self.summary()}
        content |= {"caveat": self._caveat} if self._caveat else {}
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

    def _refusal(self, cause: str) -> InvalidValueError:
        return InvalidValueError(
            f"{self.folder} holds a run with {cause}, or choose another folder"
        )

    def _default_folder(self) -> Path:
        name = f"{self.KIND}-{fingerprint(self._settings)[:8]}"
        folders = (RUNS / (f"{name}-{n}" if n > 1 else name) for n in itertools.count(1))
        return next(
            folder
            for folder in folders
            if not _is_finished(folder) and not self._changed_part(stored_header(folder)["players"])
        )


@contextlib.contextmanager
def _locked_state(folder: Path) -> Iterator[IO[bytes]]:
    """The state file, for this run alone. A run that did nothing leaves nothing."""
    if folder.exists() and not folder.is_dir():
        raise InvalidValueError(f"{folder} is a file, but a run is kept in a folder")
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / _LOCK, blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InvalidValueError(f"another run is using {folder}") from None
    try:
        with (folder / STATE).open("a+b") as file:
            yield file
    finally:
        lock.release()
        with contextlib.suppress(OSError):
            if not (folder / STATE).stat().st_size:
                (folder / STATE).unlink()
                (folder / _LOCK).unlink(missing_ok=True)
                for each in made:
                    each.rmdir()


def read_state(file: IO[bytes], kind: str) -> Iterator[tuple[int, int, Entry]]:
    """Each whole line's number, offset and content, with the header first. The run may be going
    on. Leaves the file at the end of the last."""
    for number in itertools.count(1):
        start, line = file.tell(), file.readline(_LONGEST_LINE)
        if _is_torn(line) and (number > 1 or b'{"format"'.startswith(line[:9])):
            file.seek(start)
            return
        if number == 1:
            yield number, start, _checked_header(line, file.name, kind)
        elif line.strip():
            with reading_entry(file.name, number):
                entry = {**json.loads(line)}
            yield number, start, entry


def _is_torn(line: bytes) -> bool:
    """Does the file end before its JSON does? An editor may have taken only the newline."""
    if line.endswith(b"\n") or len(line) == _LONGEST_LINE:
        return False
    try:
        json.JSONDecoder().raw_decode(line.decode())
    except (ValueError, RecursionError):
        return True
    return False


@contextlib.contextmanager
def reading_entry(path: str | Path, line: int) -> Iterator[None]:
    """Blame that line for the errors that bad data causes."""
    try:
        yield
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise FormatError(
            f"{path}, line {line}: a damaged entry ({error}):"
            " delete the line, and its work will be done again"
        ) from None


def _checked_header(line: bytes, path: str, kind: str) -> Entry:
    header = _as_header(line)
    if header.get("format") != f"pyengine {kind}":
        raise FormatError(f"{path} is not the state of a pyengine {kind}")
    if (version := header.get("version")) not in range(1, _VERSIONS[kind] + 1):
        raise FormatError(f"{path} is from a newer pyengine (format {short_repr(version)})")
    return header


def _as_header(line: bytes) -> Entry:
    try:
        header = json.loads(line)
        settings, players = {**header["settings"]}, {**header.get("players", {})}
        return {**header, "settings": settings, "players": players}
    except (ValueError, LookupError, TypeError, RecursionError):
        return {"settings": {}, "players": {}}


def stored_header(folder: Folder) -> Entry:
    """The first line of a folder's state. Its settings and players are empty if there is none."""
    if folder is None or not (path := Path(folder) / STATE).is_file():
        return _as_header(b"")
    with path.open("rb") as file:
        return _as_header(file.readline(_LONGEST_LINE))


def _is_finished(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / SUMMARY).read_bytes())["finished"])
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _difference(stored: Any, given: Any, path: str = "") -> str | None:
    if isinstance(stored, dict) and isinstance(given, dict):
        keys = {**stored, **given}
        found = (_difference(stored.get(k), given.get(k), f"{path} {k}".strip()) for k in keys)
        return next(filter(None, found), None)
    if stored == given:
        return None
    return f"{path} was {short_repr(stored)}, and is now {short_repr(given)}"


def fingerprint(value: Any) -> str:
    """A short digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
