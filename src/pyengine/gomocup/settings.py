"""How the user wants our brain to play: its command line, and a file beside the program for the
managers that pass no arguments."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyengine._util.checks import short_repr
from pyengine.engine import MAX_LEVEL, Engine, Params
from pyengine.errors import Error, FormatError

_FILES = ("pbrain-pyengine.ini", "pbrain-pyengine.ini.txt")  # Notepad adds .txt, and hides it
_MAX_BYTES = 64 * 1024
_YES, _NO = ("yes", "true", "on", "1"), ("no", "false", "off", "0")
_VALUES: dict[str, dict[str, int]] = {
    "level": {str(level): level for level in range(1, MAX_LEVEL + 1)},
    "ponder": {word: word in _YES for word in _YES + _NO},
}
_EXPECTED = f"write 'level = N' with N from 1 to {MAX_LEVEL}, 'ponder = yes' or 'ponder = no'"


def session_options() -> dict[str, Any]:
    """The arguments of a Session. The command line has the last word."""
    program = sys.executable if getattr(sys, "frozen", False) else sys.argv[0]
    # Rapfi's Yixin-Board passes this on Windows. We read UTF-8 in any case.
    given = _read_arguments([word for word in sys.argv[1:] if word != "--force-utf8"])
    try:
        return _read_files(Path(program).parent) | given
    except (FormatError, OSError) as error:
        return {"obstacle": str(error)}  # a GUI shows an ERROR, but not why a brain has exited


def _read_arguments(arguments: list[str]) -> dict[str, Any]:
    if not arguments:  # the usual case, which must start quickly
        return {}
    import argparse

    parser = argparse.ArgumentParser(
        "pbrain-pyengine",
        description="pyengine for Gomocup managers and Yixin-Board, on standard input and output.",
        epilog=f"It also reads level and ponder from a file {_FILES[0]} beside it.",
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("--params", metavar="FILE", help="a TOML parameter file")
    parser.add_argument("--weights", metavar="FILE", help="weights in place of the shipped ones")
    parser.add_argument("--level", metavar="1-10", type=int, help="how well to play")
    parser.add_argument("--ponder", action="store_true", help="think in the opponent's time")
    given = vars(parser.parse_args(arguments))
    try:
        if "params" in given:
            given["params"] = Params.load(given["params"])
        Engine(1, 1, given.get("params"), given.get("level"), weights=given.get("weights")).close()
    except (Error, OSError) as error:
        parser.exit(2, f"pbrain-pyengine: {error}\n")
    return given


def _read_files(folder: Path) -> dict[str, Any]:
    found: dict[str, tuple[str, object]] = {}
    for path in filter(Path.exists, (folder / name for name in _FILES)):
        for place, key, value in _read_file(path):
            first_place, first_value = found.setdefault(key, (place, value))
            if value != first_value:
                raise FormatError(f"{place}: {key} has another value in {first_place}")
    return {key: value for key, (_, value) in found.items()}


def _read_file(path: Path) -> Iterator[tuple[str, str, object]]:
    """The place, key and value of each line, but for comments and [headings]."""
    import json
    import unicodedata

    with path.open("rb") as file:
        if len(data := file.read(_MAX_BYTES + 1)) > _MAX_BYTES:
            raise FormatError(f"{path.name}: larger than the limit of {_MAX_BYTES // 1024} KB")
    # Keys and values are ASCII, so we need not tell code pages apart. That would take 30 MB.
    text = unicodedata.normalize("NFKC", data.decode(json.detect_encoding(data), "replace"))
    for number, line in enumerate(text.splitlines(), 1):
        if setting := re.sub(r"^\s*\[.*|[;#].*", "", line).strip():
            key, _, value = setting.lower().replace(":", "=").partition("=")
            key, value, place = key.strip(), value.strip(" \t\"'"), f"{path.name}, line {number}"
            if value not in _VALUES.get(key, ()):
                raise FormatError(f"{place}: cannot read {short_repr(setting)}: {_EXPECTED}")
            yield place, key, _VALUES[key][value]
