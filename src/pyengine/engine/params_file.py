"""Parameter files: TOML with the fields of `Params`, and its `tuning` as a table."""

from __future__ import annotations

import difflib
import json
import os
import re
import sys
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from pyengine._util.atomic import AnyPath, write_atomic
from pyengine._util.checks import shown, whole
from pyengine._util.text import decode
from pyengine.errors import FormatError, InvalidValueError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

VERSION = 1
_MAX_BYTES = 1 << 20
_MAX_LINE = 1_000  # the time that TOML takes grows with the square of a dotted key's length
_NONE = "none"  # TOML has no null


def read_fields(
    path: AnyPath, check: Callable[..., Any], known: Collection[str], tunables: Collection[str]
) -> dict[str, Any]:
    """The `known` fields that a file sets. `check(name=value)` makes a Params, or raises."""
    lines, table = _read_toml(path)
    fields: dict[str, Any] = {}
    key = ""
    try:
        # The version comes first: a newer file's names are not mistakes.
        for key in sorted(table, key=lambda name: name.lower() != "version"):
            name, value = _name(key, fields), table[key]
            if name == "tuning" and isinstance(value, dict):
                tuning = fields[name] = {}
                for key in value:
                    name = _name(key, tuning)
                    if name in known or name == "version":
                        raise InvalidValueError(f"{name} belongs above the line [tuning]")
                    tuning.update(check(tuning={name: value[key]}).tuning)
            elif name == "version":
                if (version := whole("version", value, 1)) > VERSION:
                    raise InvalidValueError(f"written by a newer pyengine (format {shown(value)})")
                fields[name] = version
            else:
                _require_known(name, known, tunables)
                value = value.strip().lower() if isinstance(value, str) else value
                fields[name] = None if value == _NONE else value
                check(**{name: fields[name]})
    except (TypeError, ValueError) as error:
        raise FormatError(f"{os.fspath(path)}{_line_of(key, lines)}: {error}") from None
    fields.pop("version", None)
    return fields


def write_fields(path: AnyPath, fields: Mapping[str, Any]) -> None:
    def entries(table: Mapping[str, Any]) -> str:
        return "".join(f"{k} = {json.dumps(_NONE if v is None else v)}\n" for k, v in table.items())

    plain = {"version": VERSION, **fields}
    tuning = dict(sorted(plain.pop("tuning").items()))
    write_atomic(path, entries(plain) + (f"\n[tuning]\n{entries(tuning)}" if tuning else ""))


def _read_toml(path: AnyPath) -> tuple[list[str], dict[str, Any]]:
    name = os.fspath(path)
    with Path(path).open("rb") as file:
        data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise FormatError(f"{name}: larger than the limit of 1 MB")
    lines = decode(data, wide=True).text.splitlines()
    for number, line in enumerate(lines, 1):
        if len(line.partition("#")[0]) > _MAX_LINE:
            raise FormatError(f"{name}, line {number}: longer than {_MAX_LINE} characters")
    try:
        return lines, tomllib.loads("\n".join([*lines, ""]))
    except (ValueError, RecursionError) as error:
        raise FormatError(
            f"{name}: not valid TOML: {error}. Values look like 2, 1.5, true, false and"
            ' "patterns", with straight quotes'
        ) from None


def _name(key: str, seen: Collection[str]) -> str:
    if (name := key.strip().lower().replace("-", "_")) in seen:
        raise InvalidValueError(f"{name} is given twice")
    return name


def _require_known(name: str, known: Collection[str], tunables: Collection[str]) -> None:
    if name in tunables:
        raise InvalidValueError(f"{name} is a tunable: it belongs below a line [tuning]")
    if name not in known:
        near = difflib.get_close_matches(name[:100], known, n=1)
        hint = f"did you mean {near[0]!r}?" if near else f"there are {', '.join(known)}"
        raise InvalidValueError(f"unknown parameter {shown(name)}: {hint}")


def _line_of(key: str, lines: list[str]) -> str:
    pattern = re.compile(rf"[^#]*?(?<![\w-]){re.escape(key)}[\"']?\s*[=\].]")
    return next((f", line {n}" for n, line in enumerate(lines, 1) if pattern.match(line)), "")
