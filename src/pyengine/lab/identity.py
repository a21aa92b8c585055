"""What a run stores about its players, so that it is never resumed with others.

A player's settings are what was asked for. Its identity is what stood behind them: the content of
each file that it is made of. Those that come with pyengine are known by the release.
"""

from __future__ import annotations

import contextlib
import dataclasses
import os
import re
import site
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pyengine
from pyengine.board import Board, Move
from pyengine.engine import Limit, Params
from pyengine.gomocup.player import GomocupPlayer, split_command_line
from pyengine.lab.run import Entry, fingerprint
from pyengine.lab.workers import run_jobs
from pyengine.players import Entrant, file_digest

_ENGINE_HASH_MB = 64
_LARGEST_SCRIPT = 1 << 18
_WORD = re.compile(r"[\w./\\:~+-]+")
_MODULE = re.compile(r"(?:\bimport|\bfrom|\s-m)\s+([\w.]+)")
_REPORTS = {".log", ".out", ".txt", ".md", ".csv", ".jsonl", ".sgf"}
"""A script that names such a file is more likely to write it than to play by it."""


def limit_settings(limit: Limit | None) -> Entry | None:
    if limit is None:
        return None
    return {name: value for name, value in dataclasses.asdict(limit).items() if value}


def player_settings(entrant: Entrant) -> Entry:
    """As JSON. Stored runs are compared with this, so a new key must be absent by default."""
    kind, options = entrant.kind, entrant.options
    settings: Entry = {"name": entrant.name, "limit": limit_settings(entrant.limit)}
    settings |= {"threads": entrant.threads, "kind": kind}
    if kind == "gomocup":
        return settings | {"command": options["command"], "info": options.get("info", {})}
    if kind == "python":
        return settings | {"target": options["target"]}
    if kind == "object":
        return settings | {"token": os.urandom(16).hex()}  # nothing shows that it is the same
    if kind != "engine":
        return settings | {"options": dict(options)}
    defaults = Params()
    changed = {
        name: dict(value) if isinstance(value, Mapping) else value
        for name, value in vars(entrant.params).items()
        if value != getattr(defaults, name)
    }
    engine: Entry = {"params": changed, "weights": entrant.digest, "level": options.get("level")}
    engine |= {"hash": options.get("hash_mb", _ENGINE_HASH_MB)}
    return settings | engine | ({"book": True} if options.get("book") else {})


def identity(entrant: Entrant, name: str, board: Board, limit: Limit) -> dict[str, str]:
    """A digest of each part of a player that will play on such a board, by the part's name."""
    if entrant.kind == "gomocup":
        parts = _brain_identity(entrant)
    elif entrant.kind == "python":
        ((_, parts),) = run_jobs(
            _python_identity, [(entrant, board, entrant.limit or limit)], workers=1
        )
    else:
        parts = {}
    return {f"{part} of {name}": digest for part, digest in parts.items()}


def _brain_identity(entrant: Entrant) -> dict[str, str]:
    """Its program, its answer to ABOUT, and the files named in its command, INFO or scripts."""
    _, *words = split_command_line(entrant.options["command"])
    words += entrant.options.get("info", {}).values()
    words += [word.partition("=")[2] for word in words]
    given = _files_among([*words, *_modules_in(" ".join(["", *words]))], Path())
    given = {file for file in given if file.suffix != ".log"}
    files = given | _named_in([*given, *filter(None, [entrant.file])])
    before = _digests(files)
    brain = entrant.make(0)
    assert isinstance(brain, GomocupPlayer)
    about = brain.about()
    unwritten = dict(before.items() & _digests(files).items())
    return {"the program": entrant.digest or "", **unwritten, "the ABOUT line": about}


def _python_identity(job: tuple[Entrant, Board, Limit]) -> dict[str, str]:
    """The files that it reads, up to the end of a trial move, and those that its code names, as
    compiled code opens a file unseen. This needs a new process, which has imported none of them."""
    entrant, board, limit = job
    read: set[Path] = set()
    written: set[Path] = set()

    def watch(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(details[0], int):
            files = written if details[2] & (os.O_WRONLY | os.O_RDWR) else read
            files.add(Path(os.fsdecode(details[0])).absolute())

    modules = set(sys.modules)
    sys.addaudithook(watch)
    player = entrant.make(0)
    with contextlib.suppress(Exception):  # a fault is for a game to report
        board = board.copy()
        if not board.moves:
            board.push(Move(board.width // 2, board.height // 2))
        player.play(board, limit)
    sources = (vars(sys.modules[name]).get("__file__") for name in set(sys.modules) - modules)
    code = _own(_files_among(filter(None, sources), Path()), entrant)
    data = _own(_files_among(map(str, read - written), Path()), entrant)
    listing = fingerprint(sorted(file.name for file in code | data))
    return {**_digests(code | data | (_named_in(code) - written)), "the list of files": listing}


def _own(files: Iterable[Path], entrant: Entrant) -> set[Path]:
    """Without those of the system, of Python, and of every library but the player's own."""
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    foreign = [*libraries, *pyengine.__path__, "/proc", "/sys", "/etc"]
    package = re.split("[.:]", entrant.options["target"])[0]
    own = [Path(folder, package + end) for folder in libraries[1:] for end in ("", ".py")]
    return {
        file
        for file in files
        if "__pycache__" not in file.parts
        and (any(map(file.is_relative_to, own)) or not any(map(file.is_relative_to, foreign)))
    }


def _named_in(files: Iterable[Path]) -> set[Path]:
    """The files that scripts name, such as the program that one starts or a module that it imports,
    and those that the Python among them names in turn."""
    found: set[Path] = set()
    scripts = set(files)
    while scripts:
        script = scripts.pop()
        if script.stat().st_size <= _LARGEST_SCRIPT and b"\0" not in (data := script.read_bytes()):
            text = data.decode(errors="replace")
            words = {*_WORD.findall(text), *_modules_in(text)}
            beside = {word.lstrip("/") for word in words}  # as in "$(dirname "$0")/brain"
            named = _files_among(words, Path()) | _files_among(beside, script.parent)
            named = {file for file in named if os.access(file, os.R_OK)}
            scripts |= {file.resolve() for file in named - found if file.suffix == ".py"}
            found |= named
    return {file for file in found if file.suffix not in _REPORTS}


def _modules_in(text: str) -> list[str]:
    return [module.replace(".", "/") + ".py" for module in _MODULE.findall(text)]


def _files_among(words: Iterable[str], folder: Path) -> set[Path]:
    paths = (folder.absolute() / word for word in words)
    return {path for path in paths if os.path.isfile(path)}  # noqa: PTH113 (any word may come)


def _digests(files: Iterable[Path]) -> dict[str, str]:
    """By name alone, so that a run can move with its player."""
    digests: dict[str, str] = {}
    for file in sorted(filter(Path.is_file, files)):
        key = f"the file {file.name}"
        digests[key] = digests.get(key, "") + file_digest(file)
    return digests
