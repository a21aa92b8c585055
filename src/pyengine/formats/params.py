"""Parameter files: TOML with the fields of `Params`, and its `tuning` as a table."""

from __future__ import annotations

import dataclasses
import difflib
import os
import re
import sys
from pathlib import Path
from typing import Any

from pyengine._checks import instance, shown, whole
from pyengine.errors import InvalidValueError
from pyengine.formats import charsets
from pyengine.formats.atomic import AnyPath, write_atomic
from pyengine.formats.source import Source
from pyengine.params import Params, tunables

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

VERSION = 1
_MAX_BYTES = 1 << 20
_MAX_LINE = 1_000  # the time that TOML takes grows with the square of a dotted key's length
_NO_CROP = "none"  # TOML has no null
_FIELDS = [field.name for field in dataclasses.fields(Params)]
_TYPOGRAPHY = str.maketrans("\u201c\u201d\u2018\u2019\u2212\u00a0\ufeff", "\"\"''-  ")
_WORDS = {"true": "true", "false": "false", "none": f'"{_NO_CROP}"'}
_PYTHON_WORD = re.compile(r"(=[ \t]{0,99})(true|false|none)\b", re.IGNORECASE | re.ASCII)


def read_params(path: AnyPath) -> Params:
    """The parameters in a file. What it leaves out keeps its default."""
    with Path(path).open("rb") as file:
        source = Source(file, os.fspath(path), limit=_MAX_BYTES)
        data = b"\n".join(line for _, line in source.raw_lines()).rstrip(b"\x1a")
    # Only comments can hold anything but ASCII, so a wrong guess does no harm.
    lines = data.decode(charsets.detect(data) or "utf-8", "replace").split("\n")
    lines = [_tidy(line) for line in lines]
    for number, line in enumerate(lines, 1):
        if len(line) > _MAX_LINE and len(line.partition("#")[0]) > _MAX_LINE:
            raise source.error(f"line {number}", f"longer than {_MAX_LINE} characters")
    try:
        table = tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        raise source.error("", f"not valid TOML: {error}") from None
    fields: dict[str, Any] = {}
    tuning: dict[str, Any] = {}
    key = ""
    try:
        # The version comes first: a newer file's names are not mistakes.
        for key in sorted(table, key=lambda name: name.lower() != "version"):
            if (name := _name(key, fields)) != "tuning" or not isinstance(table[key], dict):
                fields[name] = _field(name, table[key])
                continue
            fields[name], entries = tuning, table[key]
            for key in entries:
                name = _name(key, tuning)
                if name in _FIELDS or name == "version":
                    raise InvalidValueError(f"{name} belongs above the line [tuning]")
                tuning.update(Params(tuning={name: entries[key]}).tuning)
    except (TypeError, ValueError) as error:
        raise source.error(_line_of(key, lines), error) from None
    fields.pop("version", None)
    return Params(**fields)


def params_text(params: Params) -> str:
    instance("params", params, Params)
    crop = f'"{_NO_CROP}"' if params.crop_margin is None else params.crop_margin
    lines = [
        f"version = {VERSION}",
        f"crop_margin = {crop}",
        f"selective = {str(params.selective).lower()}",
        f"defence = {params.defence!r}",
        f'evaluation = "{params.evaluation}"',
    ]
    if params.tuning:
        lines += ["", "[tuning]", *(f"{key} = {n}" for key, n in sorted(params.tuning.items()))]
    return "\n".join([*lines, ""])


def write_params(params: Params, path: AnyPath) -> None:
    write_atomic(path, params_text(params))


def _tidy(line: str) -> str:
    """Undo what word processors and Python habits do to a line. No value holds free text."""
    line = line.translate(_TYPOGRAPHY)
    return _PYTHON_WORD.sub(lambda found: found[1] + _WORDS[found[2].lower()], line, count=1)


def _name(key: str, seen: dict[str, Any]) -> str:
    if (name := key.strip().lower().replace("-", "_")) in seen:
        raise InvalidValueError(f"{name} is given twice")
    return name


def _field(name: str, value: Any) -> Any:
    if name == "version":
        if whole("version", value, 1) > VERSION:
            raise InvalidValueError(f"written by a newer pyengine (format {shown(value)})")
        return value
    if name not in _FIELDS:
        if name in tunables():
            raise InvalidValueError(f"{name} is a tunable: it belongs below a line [tuning]")
        near = difflib.get_close_matches(name[:100], _FIELDS, n=1)
        hint = f"did you mean {near[0]!r}?" if near else f"there are {', '.join(_FIELDS)}"
        raise InvalidValueError(f"unknown parameter {shown(name)}: {hint}")
    if isinstance(value, str):
        value = value.strip().lower()
    if name == "crop_margin" and value == _NO_CROP:
        value = None
    return getattr(Params(**{name: value}), name)


def _line_of(key: str, lines: list[str]) -> str:
    pattern = re.compile(rf"[^#]*?(?<![\w-]){re.escape(key)}[\"']?\s*[=\].]")
    return next((f"line {n}" for n, line in enumerate(lines, 1) if pattern.match(line)), "")
