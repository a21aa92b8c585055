"""What a manager has told our brain with INFO."""

from __future__ import annotations

import functools

from pyengine._util.checks import short_repr
from pyengine._util.machine import available_mb
from pyengine.board import Rule
from pyengine.engine import MAX_THREADS, Limit
from pyengine.errors import InvalidValueError
from pyengine.gomocup import wire

_DEFAULT_TURN = 5.0  # seconds, if the manager sets no limit of any kind
_SHORTEST = 0.0001
# What a turn keeps back for the answer to arrive. Pipes and waking take about 0.1 ms, and a busy
# system more, so a longer turn keeps more, which costs it nothing.
_LEAST_MARGIN, _SHORT_TURN_SHARE = 0.0003, 0.1
_MARGIN, _MARGIN_SHARE = 0.002, 0.01
_CLOCK_RESERVE = 0.03  # the engine keeps some too, but knows nothing of pipes and busy managers
_HASH_MB, _LARGEST_HASH_MB = 64, 256
_LEAST_MB = 48  # what the process needs with one thread and the smallest hash table
_OTHER_MB, _THREAD_MB = 60, 3  # what a larger table leaves for the rest, and for each thread
_UNKNOWN_MB = 4096  # taken as free where the system does not say
_HUGE = 10**20
_RANGES = {
    "timeout_turn": (0, _HUGE),
    "timeout_match": (0, _HUGE),
    "time_left": (-_HUGE, _HUGE),
    "time_increment": (0, _HUGE),
    "max_memory": (0, _HUGE),
    "max_depth": (-1, _HUGE),
    "max_node": (-1, _HUGE),
    "thread_num": (0, MAX_THREADS),
    "pondering": (0, 1),
}
_YIXIN_RANGES = {"hash_size": (0, _HUGE), "show_detail": (0, _HUGE), "caution_factor": (0, _HUGE)}
_YIXIN_RENJU = 2
_YIXIN_ANY_DEPTH = 100
_YIXIN_UNLIMITED = (2_000_000, 100_000_000)  # its timeout_turn and timeout_match for no limit
_CROP_MARGINS = {4: 3, 5: None}
_RULES: dict[int | None, Rule] = {code: rule for rule, code in wire.RULE_CODES.items()}
_RULES[5] = Rule.RENJU  # with the bit for exactly five
_CARO, _CONTINUOUS = 8, 2


class Options:
    """INFO is never answered, so a bad value waits for `check`."""

    def __init__(self) -> None:
        self.yixin = False
        """The manager is Yixin-Board, which has more keys, and its own number for renju."""
        self._values: dict[str, int] = {}
        self._complaint = ""
        self._rule = "0"

    def set(self, text: str) -> None:
        """Take `key value`. Unknown keys are ignored."""
        key, value = wire.split_command(text)
        key, number = key.lower(), _read_int(value)
        if key == "rule":
            self._rule = value
        elif key in _RANGES or key in _YIXIN_RANGES:
            low, high = _RANGES.get(key) or _YIXIN_RANGES[key]
            if number is not None and low <= number <= high:
                self._values[key] = number
            elif self.yixin or key in _RANGES:
                span = f" from {low}" * (low > -_HUGE) + f" to {high}" * (high < _HUGE)
                self._complaint = (
                    f"INFO {key} must be a whole number{span}, not {short_repr(value)}"
                )

    def check(self) -> None:
        """Raise for a bad value, once; and for an obstacle, for as long as it is there."""
        complaint, self._complaint = self._complaint, ""
        if complaint := self.obstacle or complaint:
            raise InvalidValueError(complaint)

    @property
    def obstacle(self) -> str:
        """Why we cannot play with these settings, if we cannot."""
        if self._known_rule() is None:
            return _unsupported_rule(self._rule)
        if (most := self._memory_mb()) is not None and most < _LEAST_MB:
            given = self._values["max_memory"]
            return f"max_memory is {given} bytes, but this brain needs {_LEAST_MB} MB"
        return ""

    @property
    def rule(self) -> Rule:
        return self._known_rule() or Rule.FREESTYLE

    @property
    def threads(self) -> int:
        """As many as were asked for, and fit in the memory."""
        wanted = self._values.get("thread_num") or 1
        if (most := self._memory_mb()) is None:
            return wanted
        return min(wanted, 1 + max(0, most - _LEAST_MB) // _THREAD_MB)

    @property
    def hash_mb(self) -> int:
        most = self._memory_mb()
        wanted = _HASH_MB if most is None else _LARGEST_HASH_MB
        if (kilobytes := self._yixin_value("hash_size")) is not None:
            wanted = min(kilobytes >> 10, largest_hash_mb())
        if most is not None:
            wanted = min(wanted, most - _OTHER_MB - _THREAD_MB * self.threads)
        return max(1, wanted)

    @property
    def pondering(self) -> bool:
        return bool(self._values.get("pondering"))

    @property
    def detail(self) -> int:
        """The bits that say what Yixin-Board can draw."""
        return self._yixin_value("show_detail") or 0

    def crop_margin(self, usual: int | None) -> int | None:
        """Yixin-Board's two most cautious styles look further from the stones."""
        return _CROP_MARGINS.get(self._yixin_value("caution_factor") or 0, usual)

    def new_game(self) -> None:
        self._values.pop("time_left", None)

    def spend(self, seconds: float) -> None:
        """Keep the clock ourselves, in case the manager does not send it before each move."""
        if (clock := self._clock()) is not None:
            self._values["time_left"] = clock - round(1000 * seconds) + self._increment()

    def limit(self, spent: float) -> Limit:
        """For a move that was asked for `spent` seconds ago."""
        depth, nodes = (max(0, self._values.get(key, 0)) for key in ("max_depth", "max_node"))
        turn, clock = self._values.get("timeout_turn"), self._clock()
        if self.yixin and (turn, self._values.get("timeout_match")) == _YIXIN_UNLIMITED:
            return Limit(depth=depth or _HUGE, nodes=nodes or None)
        if self.yixin and turn is not None and depth >= _YIXIN_ANY_DEPTH:
            depth = 0  # its way to say "none", which must not turn the proof off
        if turn is not None:
            time = max(_SHORTEST, _search_time((turn or 1) / 1000) - spent)
        else:
            time = 0 if depth or nodes or clock is not None else _DEFAULT_TURN
        return Limit(
            time=time or None,
            depth=depth or None,
            nodes=nodes or None,
            clock=None if clock is None else clock / 1000 - spent - _CLOCK_RESERVE,
            increment=0 if clock is None else self._increment() / 1000,
        )

    def _known_rule(self) -> Rule | None:
        code = _read_int(self._rule)
        return Rule.RENJU if self.yixin and code == _YIXIN_RENJU else _RULES.get(code)

    def _yixin_value(self, key: str) -> int | None:
        return self._values.get(key) if self.yixin else None

    def _memory_mb(self) -> int | None:
        return most >> 20 if (most := self._values.get("max_memory")) else None

    def _increment(self) -> int:
        return self._values.get("time_increment", 0)

    def _clock(self) -> int | None:
        match = self._values.get("timeout_match")
        left = self._values.get("time_left", match)
        return None if match == 0 or left is None or left >= wire.UNLIMITED else left


@functools.cache
def largest_hash_mb() -> int:
    """The table that Yixin-Board may ask for: half of the memory that was free at the start."""
    return max(1, (available_mb() or _UNKNOWN_MB) // 2)


def _search_time(turn: float) -> float:
    margin = min(_SHORT_TURN_SHARE * turn, _MARGIN + _MARGIN_SHARE * turn)
    return turn - max(_LEAST_MARGIN, margin)


def _read_int(text: str) -> int | None:
    return next(iter(wire.read_numbers(text, 1) or ()), None)


def _unsupported_rule(text: str) -> str:
    code, name = _read_int(text), ""
    if code is not None and 0 < code < 2 * _CARO:
        name = " (caro)" if code & _CARO else " (continuous game)" if code & _CONTINUOUS else ""
    choices = "0 freestyle, 1 exactly five or 4 renju"
    return f"rule {short_repr(text)}{name} is not supported: use {choices}"
