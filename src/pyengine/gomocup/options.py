"""What a manager has told our brain with INFO."""

from __future__ import annotations

from pyengine._util.checks import shown
from pyengine.board import Rule
from pyengine.engine import MAX_THREADS, Limit
from pyengine.errors import InvalidValueError
from pyengine.gomocup import wire

_DEFAULT_TURN = 5.0  # seconds, if the manager sets no limit of any kind
_SHORTEST = 0.001
_MARGIN, _MARGIN_SHARE = 0.002, 0.01  # of a turn, for the answer to arrive
_HASH_MB, _LARGEST_HASH_MB = 64, 256
_OTHER_MB = 60  # what the process needs besides the hash table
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
}
_RULES = {code: rule for rule, code in wire.RULE_CODES.items()} | {5: Rule.RENJU}
_CARO, _CONTINUOUS = 8, 2


class Options:
    """INFO is never answered, so a bad value waits for `check`."""

    def __init__(self) -> None:
        self._values: dict[str, int] = {}
        self._complaint = ""
        self._rule_complaint = ""
        self.rule = Rule.FREESTYLE

    def set(self, text: str) -> None:
        """Take `key value`. Unknown keys are ignored."""
        key, value = wire.split_command(text)
        key, number = key.lower(), next(iter(wire.read_numbers(value, 1) or ()), None)
        if key == "rule":
            self.rule = _RULES.get(-1 if number is None else number, self.rule)
            self._rule_complaint = "" if number in _RULES else _lacking(number, value)
        elif key in _RANGES:
            low, high = _RANGES[key]
            if number is not None and low <= number <= high:
                self._values[key] = number
            else:
                span = f" from {low}" * (low > -_HUGE) + f" to {high}" * (high < _HUGE)
                self._complaint = f"INFO {key} must be a whole number{span}, not {shown(value)}"

    def check(self) -> None:
        """Raise for a bad value, once; and for a rule that we lack, for as long as it is set."""
        complaint, self._complaint = self._complaint, ""
        if complaint := self._rule_complaint or complaint:
            raise InvalidValueError(complaint)

    @property
    def threads(self) -> int:
        return self._values.get("thread_num") or 1

    @property
    def hash_mb(self) -> int:
        if not (most := self._values.get("max_memory")):
            return _HASH_MB
        return max(1, min(_LARGEST_HASH_MB, (most >> 20) - _OTHER_MB - 2 * self.threads))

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
        if turn is not None:
            time = max(_SHORTEST, turn / 1000 * (1 - _MARGIN_SHARE) - _MARGIN - spent)
        else:
            time = 0 if depth or nodes or clock is not None else _DEFAULT_TURN
        return Limit(
            time=time or None,
            depth=depth or None,
            nodes=nodes or None,
            clock=None if clock is None else clock / 1000 - spent,
            increment=0 if clock is None else self._increment() / 1000,
        )

    def _increment(self) -> int:
        return self._values.get("time_increment", 0)

    def _clock(self) -> int | None:
        match = self._values.get("timeout_match")
        left = self._values.get("time_left", match)
        return None if match == 0 or left is None or left >= wire.UNLIMITED else left


def _lacking(code: int | None, text: str) -> str:
    name = ""
    if code is not None and 0 < code < 2 * _CARO:
        name = " (caro)" if code & _CARO else " (continuous game)" if code & _CONTINUOUS else ""
    return f"rule {shown(text)}{name} is not supported: use 0 freestyle, 1 exactly five or 4 renju"
