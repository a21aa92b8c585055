"""The state of a resumable run: a line of JSON with its settings, then one per piece of work.

Lines are only ever added, each in one write, so a kill can at worst tear the last one. That line
is dropped on opening, and its work is done again.
"""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import json
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

import filelock

from pyengine._native import core
from pyengine._util.atomic import write_atomic
from pyengine._util.checks import shown
from pyengine.errors import FormatError, InvalidValueError

VERSION = 1
"""Of the summary, and of the state unless its kind has a later one."""
_LATER_VERSIONS = {"self-play": 2}
STATE, SUMMARY = "state.jsonl", "summary.json"
_LOCK = ".lock"
RUNS = Path("runs")
_LONGEST_LINE = 1 << 20

_Entry = TypeVar("_Entry")


class Journal:
    """The state file in `folder`, locked until closed. A run with other settings is refused.

    Without a folder it is a new one under `runs/`, unless the same run of the same build was left
    unfinished there.
    """

    def __init__(
        self, kind: str, settings: Mapping[str, Any], folder: str | os.PathLike[str] | None
    ) -> None:
        self._kind = kind
        self.version = _LATER_VERSIONS.get(kind, VERSION)
        """Of this file. A resumed run keeps the version that it began with."""
        self._settings = json.loads(json.dumps(settings))
        self.folder = _default_folder(kind, self._settings) if folder is None else Path(folder)
        self._path = self.folder / STATE
        self._made = [each for each in (self.folder, *self.folder.parents) if not each.exists()]
        self.folder.mkdir(parents=True, exist_ok=True)
        self._lock = filelock.FileLock(self.folder / _LOCK, blocking=False, thread_local=False)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise InvalidValueError(f"another run is using {self.folder}") from None
        self._file = self._path.open("a+b")

    def entries(self, read: Callable[[dict[str, Any]], _Entry]) -> Iterator[_Entry]:
        """The work of earlier runs, each through `read`. Take all of it before adding any."""
        self._file.seek(0)
        for _, entry in _entries(self._file, self._path, self._kind, read, self._check_header):
            yield entry
        self._file.truncate()

    def _check_header(self, version: int, settings: dict[str, Any]) -> None:
        self.version = version
        if difference := _difference(settings, self._settings):
            raise InvalidValueError(
                f"{self.folder} holds a run with other settings ({difference}):"
                " repeat them, or choose another folder"
            )

    def add(self, entry: Mapping[str, Any]) -> None:
        lines = [entry]
        if not self._file.seek(0, os.SEEK_END):
            name = f"pyengine {self._kind}"
            lines.insert(0, {"format": name, "version": self.version, "settings": self._settings})
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
        self._file.write(text.encode())
        self._file.flush()

    def summarise(self, summary: Mapping[str, Any], finished: bool) -> None:
        """Replace the summary, which is for people and programs to read while the run goes on."""
        content = {"version": VERSION, "finished": finished, **summary}
        write_atomic(self.folder / SUMMARY, json.dumps(content, indent=2) + "\n")

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *exception: object) -> None:
        """A run that did nothing leaves nothing."""
        with self._file:
            empty = not self._file.seek(0, os.SEEK_END)
        if empty:
            self._path.unlink(missing_ok=True)
        self._lock.release()
        if empty:
            with contextlib.suppress(OSError):
                (self.folder / _LOCK).unlink(missing_ok=True)
                for folder in self._made:
                    folder.rmdir()


class Place(NamedTuple):
    """Where an entry is. Lines are only ever added, so this holds while the run goes on."""

    path: Path
    line: int
    offset: int

    def read(self, read: Callable[[dict[str, Any]], _Entry]) -> _Entry:
        with self.path.open("rb") as file:
            file.seek(self.offset)
            return _parsed(self, file.readline(_LONGEST_LINE), read)


def read_journal(
    kind: str, folder: str | os.PathLike[str], read: Callable[[dict[str, Any]], _Entry]
) -> Iterator[tuple[Place, _Entry]]:
    """The work of a run so far, each through `read`. The run may be going on."""
    path = Path(folder) / STATE
    with path.open("rb") as file:
        yield from _entries(file, path, kind, read, lambda version, settings: None)


def _entries(
    file: IO[bytes],
    path: Path,
    kind: str,
    read: Callable[[dict[str, Any]], _Entry],
    check_header: Callable[[int, dict[str, Any]], None],
) -> Iterator[tuple[Place, _Entry]]:
    """Leaves the file at the end of its last whole line."""
    for number in itertools.count(1):
        start = file.tell()
        line = file.readline(_LONGEST_LINE)
        ours = number > 1 or b'{"format"'.startswith(line[:9])
        if not line.endswith(b"\n") and len(line) < _LONGEST_LINE and ours:
            file.seek(start)
            return
        if number == 1:
            check_header(*_header(line, path, kind))
        elif line.strip():
            place = Place(path, number, start)
            yield place, _parsed(place, line, read)


def _parsed(place: Place, line: bytes, read: Callable[[dict[str, Any]], _Entry]) -> _Entry:
    try:
        return read(json.loads(line))
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise FormatError(
            f"{place.path}, line {place.line}: a damaged entry ({error}):"
            " delete the line, and its work will be done again"
        ) from None


def _header(line: bytes, path: Path, kind: str) -> tuple[int, dict[str, Any]]:
    try:
        header = json.loads(line)
        name, version, settings = header["format"], header["version"], dict(header["settings"])
    except (ValueError, LookupError, TypeError, RecursionError):
        name = None
    if name != f"pyengine {kind}":
        raise FormatError(f"{path} is not the state of a pyengine {kind}")
    if version not in range(1, _LATER_VERSIONS.get(kind, VERSION) + 1):
        raise FormatError(f"{path} is from a newer pyengine (format {shown(version)})")
    return version, settings


def _difference(saved: Any, given: Any, path: str = "") -> str | None:
    if not (isinstance(saved, dict) and isinstance(given, dict)):
        return None if saved == given else f"{path} was {shown(saved)}, and is now {shown(given)}"
    found = (
        _difference(saved.get(key), given.get(key), f"{path} {key}".strip())
        for key in {**saved, **given}
    )
    return next(filter(None, found), None)


def fingerprint(value: Any) -> str:
    """A short digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _default_folder(kind: str, settings: Mapping[str, Any]) -> Path:
    module = Path(core.__file__)
    build = [module, *sorted((Path(__file__).parents[1] / "data").glob("*.*"))]
    stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in build]
    name = f"{kind}-{fingerprint([settings, stamps])[:8]}"
    folders = (RUNS / (f"{name}-{n}" if n > 1 else name) for n in itertools.count(1))
    return next(folder for folder in folders if not _is_finished(folder))


def _is_finished(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / SUMMARY).read_bytes())["finished"])
    except (OSError, ValueError, LookupError, TypeError):
        return False
