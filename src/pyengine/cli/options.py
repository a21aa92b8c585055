"""The options that commands share, what they stand for, and how a command answers.

Annotate a parameter with one of the aliases and give it its default, as in `time: Time = None`.
A `Group` stands for several options, and gives the command what they add up to.
"""

from __future__ import annotations

import functools
import inspect
import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

import pyengine as pe
from pyengine._util.checks import short_repr
from pyengine.board import as_rule, sides

_Default = TypeVar("_Default")


class Group:
    """A function whose parameters are options, as one function that Typer can read.

    A parameter annotated `Annotated[T, Group(make)]` is replaced by those of `make`, and is given
    what `make` returns.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self.__doc__ = function, function.__doc__
        self.__name__ = function.__name__
        self._groups: dict[str, Group] = {}
        flat: list[inspect.Parameter] = []
        for name, parameter in inspect.signature(function, eval_str=True).parameters.items():
            if isinstance(group := getattr(parameter.annotation, "__metadata__", [None])[0], Group):
                self._groups[name] = group
                flat += group.__signature__.parameters.values()
            else:
                flat.append(parameter.replace(kind=parameter.KEYWORD_ONLY))
        self.__signature__: inspect.Signature = inspect.Signature(flat)
        self.__annotations__ = {each.name: each.annotation for each in flat}

    def __call__(self, **given: Any) -> Any:
        made = {
            name: group(**{key: given.pop(key) for key in group.__signature__.parameters})
            for name, group in self._groups.items()
        }
        return self._function(**given, **made)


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
    str | None,
    option("Board", "--rule", "RULE", "freestyle (the default), standard, renju, caro or caro6."),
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


def variant(size: Size = None, connect: Connect = None, rule: Rule = None) -> dict[str, Any]:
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


def _limit(time: Time = None, depth: Depth = None, nodes: Nodes = None) -> pe.Limit | None:
    return limit_or(None, time=time, depth=depth, nodes=nodes)


def _engine_maker(
    threads: Threads = 1, hash_mb: Hash = 64, params: Params = None, weights: Weights = None
) -> Callable[..., pe.Engine]:
    return functools.partial(pe.Engine, threads, hash_mb, load_params(params), weights=weights)


Variant = Annotated[dict[str, Any], Group(variant)]
Limit = Annotated[pe.Limit | None, Group(_limit)]
EngineMaker = Annotated[Callable[..., pe.Engine], Group(_engine_maker)]


def printable(text: str) -> str:
    """On one line, with nothing that a terminal would obey."""
    return "".join(char if char.isprintable() else "?" for char in " ".join(text.split()))


def describe(error: BaseException) -> str:
    """An error's cause, on one printable line."""
    if hasattr(error, "format_message"):
        text = str(error.format_message())
    elif isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    else:
        text = str(error) or ("out of memory" if isinstance(error, MemoryError) else repr(error))
    return printable(text)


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
