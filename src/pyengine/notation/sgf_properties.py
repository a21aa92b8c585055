"""Writes a node's properties as valid SGF, whatever was merged into the node."""

from __future__ import annotations

import re

from pyengine.errors import InvalidValueError
from pyengine.notation.sgf_values import HEADERS, Composed, escape, one_line

GAME_INFO = frozenset({*HEADERS, "RE"})
"""What a game has attributes for. A variation that is another game may have its own."""

_NAME = re.compile("[A-Z]{1,64}")
_ODD_NAME = re.compile("[A-Z0-9_]{1,64}")
_COMPOSED = frozenset({"AP", "AR", "FG", "LB", "LN"})
_ONE_LINE = frozenset("AN BR BT CP DT EV GN N ON OT PB PC PW RE RO RU SO US WR WT".split())  # noqa: SIM905
# A node may have one value from each of these groups.
_GROUPS = {
    **{name: name for name in _ONE_LINE},
    **{name: name for name in "AP BL FG GC HA HO KM MN OB OW PM ST TM V WL".split()},  # noqa: SIM905
    **dict.fromkeys(("DM", "GB", "GW", "UC"), "position"),
    **dict.fromkeys(("BM", "DO", "IT", "TE"), "move"),
}
# A point may have one value from each of these.
_POINT_GROUPS = {
    **dict.fromkeys(("CR", "MA", "SL", "SQ", "TR"), "mark"),
    **{name: name for name in ("AR", "DD", "LB", "LN", "VW")},
}


def property_text(name: str, *values: str) -> str:
    return f"{name}[{']['.join([_value(name, value) for value in values])}]" if values else ""


def properties_text(properties: dict[str, list[str]], reserved: frozenset[str]) -> str:
    """What one node cannot hold, and the `reserved` names, go into PYPROPERTY as `name:value`."""
    text, odd = "", []
    taken: set[object] = set()
    seen: set[tuple[str, str]] = set()
    for name, values in sorted(properties.items()):
        if not _ODD_NAME.fullmatch(name) or name in ("B", "W", "C") or isinstance(values, str):
            raise InvalidValueError(
                f"cannot write the property {name!r}: it needs a name in capitals other than B, W"
                " and C, and a list of texts"
            )
        if name in reserved or not _NAME.fullmatch(name):
            odd += [f"{name}:{value}" for value in values]
            continue
        fitting = []
        for value in values:
            slot = _slot(name, value)
            if slot is None or slot not in taken:
                taken.add(slot)
                fitting.append(value)
            elif (name, value) not in seen:
                odd.append(f"{name}:{value}")
            seen.add((name, value))
        text += property_text(name, *fitting)
    return text + property_text("PYPROPERTY", *odd)


def _slot(name: str, value: str) -> object:
    """What this value shares with those that it excludes, or None."""
    if name in _POINT_GROUPS:
        return _POINT_GROUPS[name], value.partition(":")[0] if name == "LB" else value
    return _GROUPS.get(name)


def _value(name: str, value: str) -> str:
    if isinstance(value, Composed):
        parts = value.parts
    elif name in _COMPOSED and value.count(":") > 1:
        parts = value.split(":", 1)
    else:
        return escape(one_line(value) if name in _ONE_LINE else value)
    return ":".join(escape(part).replace(":", "\\:") for part in parts)
