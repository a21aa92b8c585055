"""What a manager has told our brain with INFO, and what that means for a search."""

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
_LOWEST = {"time_left": -_HUGE, "max_depth": -1, "max_node": -1}  # of other keys, 0
_HIGHEST = {"thread_num": MAX_THREADS, "pondering": 1}
_RULES: dict[int | None, Rule] = {code: rule for rule, code in wire.RULE_CODES.items()}
# A continuous game adds 2. Its fives come back as blocked points, which hide who is renju's Black.
_RULES |= {code + 2: rule for rule, code in wire.RULE_CODES.items() if rule is not Rule.RENJU}
_RULES[5] = Rule.RENJU  # with the bit for exactly five
_YIXIN_RULES = _RULES | {2: Rule.RENJU}
_YIXIN_ANY_DEPTH = 100
_YIXIN_UNLIMITED = (2_000_000, 100_000_000)  # its timeout_turn and timeout_match for no limit


class Options:
    """An attribute for each key that takes a number. Times are in milliseconds."""

    timeout_turn: int | None = None
    timeout_match: int | None = None
    time_left: int | None = None
    time_increment: int = 0
    max_depth: int = 0
    max_node: int = 0
    max_memory: int = 0  # bytes
    hash_size: int | None = None  # KB
    thread_num: int = 1
    pondering: int = 0
    show_detail: int = 0  # bits that say what Yixin-Board can draw
    caution_factor: int = 0

    def __init__(self) -> None:
        self.yixin = False
        """The manager is Yixin-Board, which has its own ways to say renju and "no limit"."""
        self._rule = "0"
        self._complaint = ""

    def set(self, text: str) -> None:
        """Take `key value`, or ignore an unknown key. INFO is never answered, so a bad value
        waits for `check`."""
        key, value = wire.split_command(text)
        key, number = key.lower(), wire.read_int(value)
        low, high = _LOWEST.get(key, 0), _HIGHEST.get(key, _HUGE)
        if key == "rule":
            self._rule = value
        elif key in Options.__annotations__:
            if number is not None and low <= number <= high:
                setattr(self, key, number)
            else:
                span = f" from {low}" * (low > -_HUGE) + f" to {high}" * (high < _HUGE)
                wanted = f"INFO {key} must be a whole number{span}"
                self._complaint = f"{wanted}, not {short_repr(value)}"

    def check(self) -> None:
        """Raise for a bad value, once."""
        complaint, self._complaint = self._complaint, ""
        if complaint:
            raise InvalidValueError(complaint)

    def rule(self) -> Rule:
        """Raises for one that we do not play."""
        if rule := (_YIXIN_RULES if self.yixin else _RULES).get(wire.read_int(self._rule)):
            return rule
        choices = "0 freestyle, 1 exactly five, 4 renju, or 8 or 9 caro"
        raise InvalidValueError(f"rule {short_repr(self._rule)} is not supported: use {choices}")

    def threads_and_hash_mb(self) -> tuple[int, int]:
        """As much as was asked for, and fits in the memory. Raises if nothing does."""
        threads, most = self.thread_num or 1, self.max_memory >> 20
        hash_mb = _LARGEST_HASH_MB if most else _HASH_MB
        if self.hash_size is not None:
            hash_mb = min(self.hash_size >> 10, largest_hash_mb())
        if self.max_memory:
            if most < _LEAST_MB:
                needs = f"this brain needs {_LEAST_MB} MB"
                raise InvalidValueError(f"max_memory is {self.max_memory} bytes, but {needs}")
            threads = min(threads, 1 + (most - _LEAST_MB) // _THREAD_MB)
            hash_mb = min(hash_mb, most - _OTHER_MB - _THREAD_MB * threads)
        return threads, max(1, hash_mb)

    def limit(self, spent: float) -> Limit:
        """For a move that was asked for `spent` seconds ago."""
        depth, nodes = max(0, self.max_depth), max(0, self.max_node)
        turn, clock = self.timeout_turn, self._clock()
        if self.yixin and (turn, self.timeout_match) == _YIXIN_UNLIMITED:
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
            increment=0 if clock is None else self.time_increment / 1000,
        )

    def spend(self, seconds: float) -> None:
        """Keep the clock ourselves, in case the manager does not send it before each move."""
        if (clock := self._clock()) is not None:
            self.time_left = clock - round(1000 * seconds) + self.time_increment

    def _clock(self) -> int | None:
        left = self.timeout_match if self.time_left is None else self.time_left
        return None if self.timeout_match == 0 or left is None or left >= wire.UNLIMITED else left


@functools.cache
def largest_hash_mb() -> int:
    """The table that a manager may ask for: half of the memory that was free at the start."""
    return max(1, (available_mb() or _UNKNOWN_MB) // 2)


def _search_time(turn: float) -> float:
    margin = min(_SHORT_TURN_SHARE * turn, _MARGIN + _MARGIN_SHARE * turn)
    return turn - max(_LEAST_MARGIN, margin)
