"""Which rule a file means by its own words for it."""

from __future__ import annotations

import re

from pyengine._util.checks import shown
from pyengine.board import Rule
from pyengine.errors import InvalidValueError

_CODES = {"0": Rule.FREESTYLE, "1": Rule.STANDARD, "4": Rule.RENJU}
_CARO = re.compile(r"(?<![a-z])caro(?![a-z])|^[89]$")
# The first that matches decides. Saved files rely on that, so a new name goes at the end.
_NAMES = (
    (Rule.FREESTYLE, re.compile("free.?style|free.?renju|five or more|无禁|無禁")),
    (
        Rule.RENJU,
        re.compile(
            r"renju|\brif\b|soosyrv|taraguchi|yamaguchi|sakata|tarannikov|jonsson"
            "|连珠|連珠|有禁|山口|索索夫|塔拉"
        ),
    ),
    (Rule.STANDARD, re.compile("standard|exact")),
    (Rule.RENJU, re.compile("soos[oõö]rv|рэндзю|рендзю|렌주")),
)
_EXACT_OPENINGS = re.compile(r"swap.?2(?![0-9])|^(?:gomoku\W*)?(?:long.?)?pro$")
_FOUL_WORDS = "foul|forbid|prohibit|restrict|double.?(?:three|four|3|4)|禁|фол|запрет|금수"
_FOULS = re.compile(_FOUL_WORDS)
_NO_FOULS = re.compile(
    rf"(?:\b(?:no|non|not|without|без)\W+(?:\w+\W+)?|\bun|无|無|没有|不)(?:{_FOUL_WORDS})"
    r"|禁.{0,2}(?:なし|無し|无|無|否)|(?:fouls?|forbidden)\W+(?:no|none|off|false|0)\b|\ballowed"
)
_OVERLINES = re.compile("overline|长连|長連")
# What Go editors put in RU unasked, and the game's own name: neither says what wins.
_SAYS_NOTHING = re.compile(
    r"(?:japan(?:ese)?|chin(?:a|ese)|korean?|aga|nz|goe|ing|gomoku|五子棋?)?(?:\W*(?:rules?|规则))?"
)


def rule_in(text: str) -> Rule | None:
    """The rule that an event's name or a rule's description points to. Caro is refused."""
    words = text.strip().lower()
    if _CARO.search(words):
        raise InvalidValueError(f"the caro rule is not supported ({shown(text)})")
    named = _CODES.get(words) or next((rule for rule, name in _NAMES if name.search(words)), None)
    return named or (Rule.STANDARD if _EXACT_OPENINGS.search(words) else None)


def described_rule(text: str) -> tuple[Rule | None, str]:
    """The rule that SGF's RU describes, and any doubt about it."""
    words, rule = text.strip().lower(), rule_in(text)
    if rule is None and words.isdigit():
        raise InvalidValueError(f"programs disagree on what rule {shown(text)} is: give the rule")
    no_fouls = _NO_FOULS.search(words) is not None
    fouls = not no_fouls and _FOULS.search(words) is not None
    is_named = any(name.search(words) for _, name in _NAMES)
    if is_named and (no_fouls if rule is Rule.RENJU else fouls):
        return rule, f"the rule {shown(text)} could mean more than one, and was read as {rule}"
    if fouls and not is_named and not _OVERLINES.search(words):
        return Rule.RENJU, ""
    if fouls and not is_named:  # exactly five, or renju?
        rule = None
    if rule is None and not _SAYS_NOTHING.fullmatch(words):
        return None, f"unknown rule {shown(text)}, read as freestyle"
    return rule, ""
