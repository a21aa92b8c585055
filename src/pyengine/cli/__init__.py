"""The `pyengine` command: the table of its subcommands, and how an error ends one."""

from __future__ import annotations

import atexit
import contextlib
import gc
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer

from pyengine import __version__
from pyengine.cli import options
from pyengine.errors import Error

COMMANDS = {
    "play": "play:play",
    "analyse": "analyse:analyse",
    "review": "review:review",
    "solve": "analyse:solve",
    "puzzles": "convert:puzzles",
    "prove": "proofs:prove",
    "verify": "proofs:verify",
    "serve": "serve:command",
    "convert": "convert:convert",
    "match": "lab:match",
    "rate": "lab:rate",
    "openings": "lab:openings",
    "tune": "lab:tune",
    "selfplay": "lab:selfplay",
    "export": "convert:export",
    "train": "train:command",
    "bench": "analyse:bench",
}
"""Each command's function, as `module:function`. Only the one that runs is imported."""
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
        options.note(options.describe(error))
        return BAD_INPUT
    return status


def find_command(name: str) -> Callable[..., Any]:
    """One of COMMANDS, with a parameter for each of its options."""
    module, _, function = COMMANDS[name].partition(":")
    return options.Group(getattr(importlib.import_module(f"{__name__}.{module}"), function))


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


def _overview(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """A fast, strong five-in-a-row engine. Start with: pyengine play"""
