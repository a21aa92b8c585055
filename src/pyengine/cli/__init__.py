"""The `pyengine` command: the table of its subcommands, how one is run, and how it speaks."""

from __future__ import annotations

import atexit
import contextlib
import gc
import importlib
import io
import json
import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import typer

from pyengine import __version__
from pyengine.cli.options import as_command, flag
from pyengine.errors import Error

COMMANDS = {
    "play": "play",
    "analyse": "analyse",
    "review": "review",
    "solve": "analyse",
    "puzzles": "convert",
    "prove": "lab",
    "verify": "analyse",
    "serve": "serve",
    "convert": "convert",
    "match": "lab",
    "rate": "lab",
    "openings": "lab",
    "tune": "lab",
    "selfplay": "lab",
    "export": "convert",
    "train": "lab",
    "bench": "analyse",
}
"""The module that has each command's function. Only that of the one that runs is imported."""
UNFINISHED = 1
BAD_INPUT = 2
INTERRUPTED = 130  # as shells report SIGINT
BROKEN_PIPE = 141  # and SIGPIPE

# The base of all usage errors. It lives in Click or in Typer's copy of Click, by Typer's version.
_UsageError: type[Exception] = next(
    base for base in typer.BadParameter.__mro__ if base.__name__ == "ClickException"
)


def main(args: Sequence[str] | None = None) -> int:
    """Run a command line, by default this process's, and return its exit status."""
    if args is None:
        atexit.register(gc.freeze)  # a last search for garbage only delays the exit
    words = list(sys.argv[1:] if args is None else args) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="replace")  # a name from a file need not fit the terminal
    try:
        status = _run(words)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits: give that somewhere to go.
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except (Error, ValueError, OSError, MemoryError, _UsageError) as error:
        note(describe(error))
        return BAD_INPUT
    return status


def find_command(name: str) -> Callable[..., Any]:
    """One of COMMANDS, with a parameter for each of its options."""
    return as_command(getattr(importlib.import_module(f"{__name__}.{COMMANDS[name]}"), name))


def _run(words: list[str]) -> int:
    if words[0] == "--version":
        print(f"pyengine {__version__}")
        return 0
    app = typer.Typer(
        add_completion=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback()(_overview)
    # Only the overview, and the guess at a mistyped name, need every command.
    for name in words[:1] if words[0] in COMMANDS else COMMANDS:
        app.command(name)(find_command(name))
    group = typer.main.get_command(app)
    try:
        with group.make_context("pyengine", words) as context:
            status = group.invoke(context)
    except typer.Exit as leave:
        return leave.exit_code
    return status if isinstance(status, int) else 0


def _overview(version: bool = flag("--version", "Show the version.")) -> None:
    """A fast, strong five-in-a-row engine. Start with: pyengine play"""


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
