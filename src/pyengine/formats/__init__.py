"""Game files and opening lists: SGF, RenLib, Piskvork's, move text, and what sites hand out."""

from pyengine.formats.files import (
    FORMATS,
    READ_FORMATS,
    describe_assumed,
    format_for,
    format_games,
    games_bytes,
    losses,
    parse_games,
    read_games,
    read_openings,
    write_games,
    write_openings,
)
from pyengine.formats.sgf import puzzle_game
from pyengine.formats.source import FormatWarning

__all__ = [
    "FORMATS",
    "READ_FORMATS",
    "FormatWarning",
    "describe_assumed",
    "format_for",
    "format_games",
    "games_bytes",
    "losses",
    "parse_games",
    "puzzle_game",
    "read_games",
    "read_openings",
    "write_games",
    "write_openings",
]
