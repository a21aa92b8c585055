"""Game files and opening lists: SGF, RenLib, Piskvork's, move text, and what sites hand out."""

from pyengine.formats.files import (
    describe_assumed,
    parse_games,
    read_games,
    read_openings,
    write_openings,
)
from pyengine.notation.reading import FORMATS
from pyengine.notation.source import FormatWarning
from pyengine.notation.writing import format_for, format_games, games_bytes, losses, write_games

READ_FORMATS = FORMATS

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
    "read_games",
    "read_openings",
    "write_games",
    "write_openings",
]
