"""pyengine convert."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

import pyengine as pe
from pyengine.cli import describe, options
from pyengine.formats import FORMATS, write_games
from pyengine.notation.reading import as_format
from pyengine.notation.writing import format_for, game_bytes

_NAMES = ", ".join(FORMATS)


def command(
    source: Annotated[Path, typer.Argument(metavar="FILE", help="A game file or opening list.")],
    target: Annotated[
        Path | None, typer.Argument(metavar="[OUT]", help="By default, standard output.")
    ] = None,
    to: Annotated[
        str | None, typer.Option(metavar="FORMAT", help=f"{_NAMES}; by default OUT's suffix.")
    ] = None,
    format: Annotated[
        str | None, typer.Option("--from", metavar="FORMAT", help="By default it is found out.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="FILE's; by default it is found out.")
    ] = None,
    to_encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="OUT's, for RenLib; by default the library's, or UTF-8."),
    ] = None,
    flip: Annotated[
        bool, typer.Option("--flip", help="FILE's move text has row 1 at the bottom.")
    ] = False,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Report a game that cannot be read, and go on.")
    ] = False,
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    index: options.Index = None,
) -> None:
    """Convert games between SGF, RenLib, psq, rec, move text and opening lists."""
    games = pe.read_games(
        source,
        format=format,
        flip=flip,
        encoding=encoding,
        on_error=_report_skipped if skip_bad else None,
        on_warning=report_warning,
        **options.variant(size, connect, rule),
    )
    if index is not None:
        games = iter([options.pick_game(games, source, index)])
    if target is None:
        contents = game_bytes(games, as_format(to or "sgf"), flip=False, encoding=to_encoding)
        sys.stdout.buffer.writelines(contents)
    else:
        count = write_games(games, target, format_for(target, to), encoding=to_encoding)
        print(f"Wrote {count:,} game{'s' * (count != 1)} to {target}")


def report_warning(warning: Warning) -> None:
    print(f"pyengine: warning: {describe(warning)}", file=sys.stderr)


def _report_skipped(error: pe.FormatError) -> None:
    print(f"pyengine: skipped: {describe(error)}", file=sys.stderr)
