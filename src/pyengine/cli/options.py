"""The options that commands share, what they stand for, and how a command answers.

Annotate a parameter with one of the aliases and give it its default, as in `time: Time = None`.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

import pyengine as pe
from pyengine._util.checks import short_repr
from pyengine.board import as_rule, sides
from pyengine.cli import printable

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable


_Default = TypeVar("_Default")


def option(panel: str, name: str, metavar: str, meaning: str, least: int | None = None) -> Any:
    """An option that the help lists under the heading `panel`."""
    return typer.Option(name, metavar=metavar, help=meaning, rich_help_panel=panel, min=least)


Position = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[MOVES | FILE]",
        help="Moves such as 'h8 i9', or a game file. By default, the empty board.",
        show_default=False,
    ),
]
Size = Annotated[
    str | None,
    option("Board", "--size", "N|WxH", "The sides, 3 to 32; by default 18, or 15 in renju."),
]
Connect = Annotated[
    int | None, option("Board", "--connect", "N", "How many in a row win, 3 to 6; 5 by default.")
]
Rule = Annotated[
    str | None, option("Board", "--rule", "RULE", "freestyle (the default), standard or renju.")
]
Index = Annotated[
    int | None, option("Board", "--index", "N", "Which game of the file, counting from 1.", least=1)
]
Ply = Annotated[int | None, option("Board", "--ply", "N", "The position after the first N moves.")]
Flip = Annotated[
    bool,
    typer.Option(
        "--flip", help="Row 1 is at the bottom, as on renju sites.", rich_help_panel="Board"
    ),
]
Encoding = Annotated[
    str | None, option("Board", "--encoding", "NAME", "The file's, if it is guessed wrongly.")
]

Time = Annotated[float | None, option("Limits", "--time", "SECONDS", "Time for each search.")]
Depth = Annotated[int | None, option("Limits", "--depth", "PLIES", "Depth of each search.")]
Nodes = Annotated[int | None, option("Limits", "--nodes", "N", "Nodes for each search.")]
Clock = Annotated[
    float | None, option("Limits", "--clock", "SECONDS", "Each side's time for the game.")
]
Increment = Annotated[
    float, option("Limits", "--increment", "SECONDS", "Added to the clock after each move.")
]

Threads = Annotated[int, option("Engine", "--threads", "N", "Search threads.")]
Hash = Annotated[int, option("Engine", "--hash", "MB", "The size of the hash table.")]
Params = Annotated[Path | None, option("Engine", "--params", "FILE", "A TOML parameter file.")]
Weights = Annotated[
    Path | None, option("Engine", "--weights", "FILE", "Weights in place of the shipped ones.")
]
Level = Annotated[
    int | None,
    option("Engine", "--level", "1-10", "1 is the easiest; 10, full strength, by default."),
]
Seed = Annotated[int | None, option("Engine", "--seed", "N", "Repeat the random choices.")]

Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]

SIDES = {"black": pe.Color.BLACK, "white": pe.Color.WHITE, "x": pe.Color.BLACK, "o": pe.Color.WHITE}
GAME_SUFFIXES = (".sgf", ".psq", ".rec", ".txt", ".lib")
_FORMAT_SUFFIXES = {
    *GAME_SUFFIXES,
    *(".rif", ".sav", ".pos", ".bdt", ".proof", ".weights", ".toml", ".py"),
    *(".json", ".jsonl", ".csv", ".tsv", ".xml", ".html", ".npz", ".zip", ".gz"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf"),
}
_SIZE = re.compile(r"\s*([0-9]{1,9})\s*(?:[xX\u00d7]\s*([0-9]{1,9})\s*)?")


def parse_size(text: str | None) -> tuple[int, int]:
    """The width and height that `--size` names."""
    if text is None:
        return pe.Board().size
    if not (found := _SIZE.fullmatch(text)):
        raise pe.InvalidValueError(f"--size must be like 15 or 7x6, not {short_repr(text)}")
    return sides((int(found[1]), int(found[2] or found[1])))


def variant(size: str | None, connect: int | None, rule: str | None) -> dict[str, Any]:
    """Those of `--size`, `--connect` and `--rule` that were given, as keywords for `Board`."""
    given = {
        "size": None if size is None else parse_size(size),
        "connect": connect,
        "rule": None if rule is None else as_rule(rule),
    }
    return {name: value for name, value in given.items() if value is not None}


def limit_or(default: _Default, **given: Any) -> pe.Limit | _Default:
    """The limit that the options give, or `default` if they give none."""
    limit = pe.Limit(**given)
    return default if limit.is_empty else limit


def load_params(path: Path | None) -> pe.Params:
    """The parameters in the file, or the defaults."""
    return pe.Params() if path is None else pe.Params.load(path)


def make_engine(
    threads: int = 1,
    hash_mb: int = 64,
    params: Path | None = None,
    weights: Path | None = None,
    level: int | None = None,
    seed: int | None = None,
) -> pe.Engine:
    """The engine that the options describe."""
    return pe.Engine(threads, hash_mb, load_params(params), level, seed, weights)


def wrapped(text: str, width: int) -> list[str]:
    """Each line of the text, broken between words into lines of at most `width`."""
    return [
        part
        for line in text.splitlines()
        for part in textwrap.wrap(line, max(width, 1), break_on_hyphens=False)
    ]


def say(text: str) -> None:
    """Print sentences: wrapped for a terminal, and whole for a program that reads them."""
    if sys.stdout.isatty():
        text = "\n".join(wrapped(text, shutil.get_terminal_size().columns))
    print(text, flush=True)


def note(text: str) -> None:
    """Tell the user something that is not the command's output, on standard error."""
    print(f"pyengine: {printable(text)}", file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    """One line of JSON. Moves and other objects appear as their text."""
    print(json.dumps(value, default=str), flush=True)


def check_output(
    path: Path, suffixes: Collection[str], reads: Iterable[Path | str | None] = ()
) -> None:
    """Refuse a file that should not or could not be written, before the work that would fill it.

    `suffixes` name the formats that the command writes. A name that promises another format is
    refused, and so is a file that the command `reads`. A name that promises nothing is accepted.
    """
    folder, suffix = path.resolve().parent, path.suffix.lower()
    if path.is_dir():
        problem = "it is a folder"
    elif not folder.is_dir():
        problem = f"there is no folder {path.parent}"
    elif not all(os.access(each, os.W_OK) for each in _must_be_writable(path, folder)):
        problem = "permission is denied"
    elif suffix in _FORMAT_SUFFIXES and suffix not in suffixes:
        problem = f"the output is not a {suffix} file; use {', '.join(suffixes)}"
    elif any(each is not None and same_file(path, Path(each)) for each in reads):
        problem = "the command reads that file, and would lose what is in it"
    else:
        return
    raise pe.InvalidValueError(f"cannot write {path}: {problem}")


def _must_be_writable(path: Path, folder: Path) -> list[Path]:
    """A file is replaced by a new one in its folder. A pipe or a device is written directly."""
    return [path, folder] if path.is_file() else [path] if path.exists() else [folder]


def same_file(one: Path, other: Path) -> bool:
    """Also through a link, and for a file that is yet to be written."""
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()
