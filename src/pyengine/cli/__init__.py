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
from collections.abc import Sequence

import click

from pyengine import __version__
from pyengine.cli.options import Command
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
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits: give that somewhere to go.
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except (Error, ValueError, OSError, MemoryError, click.UsageError) as error:
        note(describe(error))
        return BAD_INPUT
    return status


def find_command(name: str) -> Command:
    """One of COMMANDS."""
    return Command(getattr(importlib.import_module(f"{__name__}.{COMMANDS[name]}"), name))


def _run(words: list[str]) -> int:
    if words[0] == "--version":
        print(f"pyengine {__version__}")
        return 0
    # Only the overview, and the guess at a mistyped name, need every command.
    group = _Overview(
        commands=[find_command(name) for name in (words[:1] if words[0] in COMMANDS else COMMANDS)],
        params=[click.Option(["--version"], is_flag=True, help="Show the version.")],
        help="A fast, strong five-in-a-row engine. Start with: pyengine play",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    try:
        with group.make_context("pyengine", words) as context:
            return group.invoke(context) or 0
    except click.exceptions.Exit as leave:
        return leave.exit_code


class _Overview(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the table's order, which has the most used first."""
        return list(self.commands)


def printable(text: str) -> str:
    """On one line, with nothing that a terminal would obey."""
    return "".join(char if char.isprintable() else "?" for char in " ".join(text.split()))


def describe(error: BaseException) -> str:
    """An error's cause, on one printable line."""
    if isinstance(error, click.UsageError):
        text = error.format_message()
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
