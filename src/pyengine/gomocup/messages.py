"""The figures in a brain's MESSAGE lines. The protocol fixes no format; this reads the usual."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace

from pyengine.board import Color, Move, move_text
from pyengine.engine import Result, Score, StoppedBy

_LARGEST_SCORE = 20_000  # below every mate
_POINTS_PER_LOGIT = 200
_LONGEST_MATE = 1024
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}


def _field(names: str, value: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w/])(?:{names})[ =:]+{value}", re.IGNORECASE | re.ASCII)


_SCORE_NAMES = "eval|evaluation|ev|score|value|val"
_DECIMAL = r"(\d{1,15}(?:\.\d{1,9})?)"
_DEPTH = _field("depth", r"(\d{1,4})")
_NODES = _field("nodes?|n", rf"{_DECIMAL}([kmg]?)\b")
_TIME = _field("time|tm", rf"{_DECIMAL} ?(ms|s|)\b")
_SCORE = _field(_SCORE_NAMES, r"(?:cp )?([+-]?\d{1,9})")
_PERCENT = _field(_SCORE_NAMES, rf"{_DECIMAL} ?%")
_MATE = _field(_SCORE_NAMES, r"([+-]?)m(?:ate)? ?([+-]?\d{1,4})")


@dataclass(frozen=True)
class Report:
    """What a brain has said so far about one search."""

    elapsed: float = 0.0
    """Seconds from the request to this line, by our clock."""
    depth: int = 0
    nodes: int = 0
    score: Score | None = None
    own_time: float | None = None
    """The seconds that the brain says it has searched."""
    move: Move | None = None
    """Set in the last report."""


def read_message(text: str, earlier: Report, turn: Color) -> Report:
    """`earlier`, with whatever figures the text brings."""
    report = earlier
    if found := _DEPTH.search(text):
        report = replace(report, depth=int(found[1]))
    if found := _NODES.search(text):
        report = replace(report, nodes=round(float(found[1]) * _UNITS[found[2].lower()]))
    if found := _TIME.search(text):
        report = replace(report, own_time=float(found[1]) / (1 if found[2] in ("s", "S") else 1000))
    if (found := _MATE.search(text)) and 0 < abs(plies := int(found[2])) <= _LONGEST_MATE:
        report = replace(report, score=Score.mate(-abs(plies) if found[1] == "-" else plies, turn))
    elif found := _PERCENT.search(text):
        chance = max(0.001, min(0.999, float(found[1]) / 100))
        value = round(_POINTS_PER_LOGIT * math.log(chance / (1 - chance)))
        report = replace(report, score=Score(value, turn))
    elif found := _SCORE.search(text):
        value = max(-_LARGEST_SCORE, min(_LARGEST_SCORE, int(found[1])))
        report = replace(report, score=Score(value, turn))
    return report


def score_text(score: Score) -> str:
    """Points, or `+M5` for a win in five plies."""
    plies = score.mate_plies
    return str(score.value) if plies is None else f"{'+' if plies > 0 else '-'}M{abs(plies)}"


def search_text(result: Result) -> str:
    """How a MESSAGE about one of our searches starts."""
    proved = "the game is proved | " if result.stopped_by is StoppedBy.PROOF else ""
    return (
        f"MESSAGE {proved}depth {result.depth} | eval {score_text(result.score)}"
        f" | nodes {result.nodes} | time {1000 * result.time:.1f}ms"
    )


def write_message(result: Result) -> str:
    """Our own line about a search."""
    return f"{search_text(result)} | pv {move_text(result.pv)}"
