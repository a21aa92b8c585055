"""Entrants from text, such as `engine:level=5,nodes=10000` or a brain's command line."""

from __future__ import annotations

import dataclasses
import difflib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pyengine._util.checks import shown
from pyengine.engine import RETIRED, Limit, Params, tunables
from pyengine.errors import InvalidValueError
from pyengine.players.entrants import BrainEntrant, ClassicEntrant, EngineEntrant, Entrant
from pyengine.players.kinds import KINDS, NUMBER, PARAMS, TEXT, WHOLE, Reader
from pyengine.players.python import TARGET, PythonEntrant

_LIMITS: Mapping[str, Reader] = {
    "time": NUMBER,
    "nodes": WHOLE,
    "depth": WHOLE,
    "clock": NUMBER,
    "increment": NUMBER,
}
_INFO = "info."


def parse_entrant(text: str) -> Entrant:
    """`KIND`, `KIND:key=value,...` or `module:callable,key=value,...`. Anything else is a
    brain's command line."""
    kind, _, rest = text.strip().partition(":")
    target, _, after = text.strip().partition(",")
    if TARGET.fullmatch(target) and (kind not in KINDS or Path(f"{kind}.py").exists()):
        readers = {"name": TEXT, **_LIMITS}
        options = {key: _read(target, key, value, readers) for key, value in _split(after).items()}
        name = options.pop("name", text.strip())
        return PythonEntrant(target=target, name=name, limit=Limit(**options) if options else None)
    if kind not in KINDS:
        return BrainEntrant(command=text.strip())
    given = _split(rest)
    readers = {"name": TEXT, **_LIMITS, **KINDS[kind].options}
    if kind == "engine":
        readers = {**dict.fromkeys([*tunables(), *RETIRED], WHOLE), **readers}
    elif kind == "gomocup":
        readers |= {key: TEXT for key in given if key.startswith(_INFO)}
    options = {key: _read(kind, key, value, readers) for key, value in given.items()}
    limits = _take(options, _LIMITS)
    common = {
        "name": options.pop("name", "" if kind == "gomocup" else text.strip()),
        "limit": Limit(**limits) if limits else None,
        **_take(options, ["threads"]),
    }
    if kind == "engine":
        return _engine(options, common)
    if kind != "gomocup":
        return ClassicEntrant(kind=kind, options=options, **common)
    if "cmd" not in options:
        raise InvalidValueError("gomocup: needs cmd=COMMAND as its last option")
    common |= {"command": options.pop("cmd"), **_take(options, ["grace"])}
    info = {key.removeprefix(_INFO): value for key, value in options.items()}
    return BrainEntrant(info=info, **common)


def _split(text: str) -> dict[str, str]:
    """`cmd=` takes all the rest, commas included."""
    head, *command = re.split(r"(?:^|,)\s*cmd=", text, maxsplit=1)
    given = {"cmd": command[0]} if command else {}
    for item in filter(str.strip, head.split(",")):
        key, _, value = (part.strip() for part in item.partition("="))
        if not value:
            raise InvalidValueError(f"a player's option must be key=value, not {shown(item)}")
        if key in given:
            raise InvalidValueError(f"a player's option {shown(key)} is given twice")
        given[key] = value
    return given


def _read(kind: str, key: str, text: str, readers: Mapping[str, Reader]) -> Any:
    if key not in readers:
        near = difflib.get_close_matches(key[:100], readers, n=1)
        own = KINDS[kind].options if kind in KINDS else ()
        known = ", ".join(["name", *_LIMITS, *own]) + ", a tunable" * (kind == "engine")
        hint = f"did you mean {near[0]!r}?" if near else f"choose from {known}"
        raise InvalidValueError(f"{kind} has no option {shown(key)}: {hint}")
    read, expected = readers[key]
    try:
        return read(text)
    except (ValueError, RuntimeError):  # the second is a ~name with no home folder
        raise InvalidValueError(f"{key} must be {expected}, not {shown(text)}") from None


def _take(options: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    return {key: options.pop(key) for key in keys if key in options}


def _engine(options: dict[str, Any], common: dict[str, Any]) -> EngineEntrant:
    base = Params.load(options.pop("params")) if "params" in options else Params()
    if "hash" in options:
        common["hash_mb"] = options.pop("hash")
    common |= _take(options, ["weights", "level", "book"])
    named = _take(options, PARAMS)
    params = dataclasses.replace(base, tuning={**base.tuning, **options}, **named)
    return EngineEntrant(params=params, **common)
