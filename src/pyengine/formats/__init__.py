"""Game files and opening lists: SGF, RenLib, psq, rec, move text and lists of openings."""

from pyengine.formats.games import parse_games, read_games
from pyengine.formats.openings import read_openings, write_openings
from pyengine.notation.reading import FORMATS
from pyengine.notation.source import FormatWarning
from pyengine.notation.writing import format_games, write_games

__all__ = [
    "FORMATS",
    "FormatWarning",
    "format_games",
    "parse_games",
    "read_games",
    "read_openings",
    "write_games",
    "write_openings",
]
