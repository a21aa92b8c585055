"""What a run stores about its players, so that it is never resumed with others.

A player's settings are what was asked for. Its identity is what stood behind them: the content of
each file that it is made of. Those that come with pyengine are known by the release.
"""

from __future__ import annotations

import contextlib
import os
import re
import site
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyengine
from pyengine.board import Board
from pyengine.engine import Limit, Params
from pyengine.gomocup.player import GomocupPlayer, split_command_line
from pyengine.lab.run import Entry, fingerprint
from pyengine.lab.workers import run_jobs
from pyengine.players import Entrant, file_digest

_ENGINE_HASH_MB = 64
_SYSTEM = ("/proc", "/sys", "/etc")
_LARGEST_SCRIPT = 1 << 18
_WORD = re.compile(r"[\w./\\:~+-]+")
_MODULE = re.compile(r"(?:\bimport|\bfrom|\s-m)\s+([\w.]+)")
_REPORTS = {".log", ".out", ".txt", ".md", ".csv", ".jsonl", ".sgf"}
"""A script that names such a file is more likely to write it than to play by it."""


def limit_settings(limit: Limit | None) -> Entry | None:
    if limit is None:
        return None
    return {name: value for name, value in vars(limit).items() if value}


def player_settings(entrant: Entrant) -> Entry:
    """As JSON. Stored runs are compared with this, so a new key must be absent by default."""
    options, own = entrant.options, Entry()
    if entrant.kind == "engine":
        params = vars(entrant.params) | {"tuning": dict(entrant.params.tuning)}
        changed = {name: value for name, value in params.items() if value != vars(Params())[name]}
        own = {"params": changed, "weights": entrant.digest, "level": options.get("level")}
        own["hash"] = options.get("hash_mb", _ENGINE_HASH_MB)
        own |= {"book": True} if options.get("book") else {}
    elif entrant.kind == "gomocup":
        own = {"command": options["command"], "info": options["info"]}
    elif entrant.kind == "python":
        own = {"target": options["target"]}
    elif entrant.kind == "object":
        own = {"token": os.urandom(16).hex()}  # nothing shows that it is the same
    else:
        own = {"options": dict(options)}
    limit = limit_settings(entrant.limit)
    return dict(name=entrant.name, limit=limit, threads=entrant.threads, kind=entrant.kind, **own)


def identity(entrant: Entrant, board: Board, limit: Limit) -> dict[str, str]:
    """A digest of each part of a player that will play on such a board, by the part's name."""
    if entrant.kind == "gomocup":
        return _brain_identity(entrant)
    if entrant.kind == "python":
        ((_, parts),) = run_jobs(lambda it: _python_identity(it, board, limit), [entrant], 1)
        return parts
    return {}


def _brain_identity(entrant: Entrant) -> dict[str, str]:
    """Its program, its answer to ABOUT, and the files named in its command, INFO or scripts."""
    _, *words = split_command_line(entrant.options["command"])
    words += entrant.options["info"].values()
    words += [word.partition("=")[2] for word in words] + _modules_in(" " + " ".join(words))
    given = {file for file in _files_among(words) if file.suffix != ".log"}
    files = given | _named_in([*given, entrant.file] if entrant.file else given)
    before = _digests(files)
    about = GomocupPlayer(**entrant.options).about()
    unwritten = dict(before.items() & _digests(files).items())
    return {"the program": entrant.digest or "", **unwritten, "the ABOUT line": about}


def _python_identity(entrant: Entrant, board: Board, limit: Limit) -> dict[str, str]:
    """The files that it reads, up to the end of a trial move, and those that its code names, as
    compiled code opens a file unseen. This needs a new process, which has imported none of them."""
    read: set[Path] = set()
    written: set[Path] = set()

    def watch(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(details[0], int):
            files = written if details[2] & (os.O_WRONLY | os.O_RDWR) else read
            files.add(Path(os.fsdecode(details[0])).absolute())

    earlier = set(sys.modules)
    sys.addaudithook(watch)
    player = entrant.make(0)
    with contextlib.suppress(Exception):  # a fault is for a game to report
        if not board.moves:  # many players answer the empty board without their model
            board.push(board.legal_moves[len(board.legal_moves) // 2])
        player.play(board, entrant.limit or limit)
    sources = (vars(sys.modules[name]).get("__file__") for name in set(sys.modules) - earlier)
    code = _own(_files_among(filter(None, sources)), entrant)
    files = code | _own(_files_among(read - written), entrant)
    listing = fingerprint(sorted(file.name for file in files))
    return {**_digests(files | (_named_in(code) - written)), "the list of files": listing}


def _own(files: Iterable[Path], entrant: Entrant) -> set[Path]:
    """Without those of the system, of Python, and of every library but the player's own."""
    libraries = [*site.getsitepackages(), site.getusersitepackages()]
    foreign = [*libraries, sysconfig.get_path("stdlib"), *pyengine.__path__, *_SYSTEM]
    package = re.split("[.:]", entrant.options["target"])[0]
    own = [Path(folder, package + end) for folder in libraries for end in ("", ".py")]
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
            beside = (script.parent / word.lstrip("/") for word in words)  # as in "$HERE/brain"
            named = _files_among([*words, *beside])
            scripts |= {file.resolve() for file in named - found if file.suffix == ".py"}
            found |= named
    return {file for file in found if file.suffix not in _REPORTS}


def _modules_in(text: str) -> list[str]:
    return [module.replace(".", "/") + ".py" for module in _MODULE.findall(text)]


def _files_among(words: Iterable[str | Path]) -> set[Path]:
    """The files that can be read. Any word may come, even one too long to be a name."""
    readable = (word for word in words if os.path.isfile(word) and os.access(word, os.R_OK))  # noqa: PTH113
    return {Path(word).absolute() for word in readable}


def _digests(files: Iterable[Path]) -> dict[str, str]:
    """By name alone, so that a run can move with its player."""
    digests: dict[str, str] = {}
    for file in sorted(_files_among(files)):
        key = f"the file {file.name}"
        digests[key] = digests.get(key, "") + file_digest(file)
    return digests
