"""Ends a classic search at its limit.

This file is never compiled: Python notices Ctrl-C, and lets other threads run, only while it
interprets something, and the calls to `poll` are its chance.
"""

from __future__ import annotations

import math
import time

from pyengine.engine import Limit, StoppedBy, seconds_for

_NODES_PER_POLL = 16
_MOVES_TO_PLAN = 20


class OutOfBudgetError(Exception):
    """Unwinds a search."""

    def __init__(self, reason: StoppedBy) -> None:
        self.reason = reason


class Budget:
    """The time and nodes for one move, which may take several searches."""

    def __init__(self, limit: Limit) -> None:
        self._start = time.perf_counter()
        self._nodes = min(limit.nodes, 2**62) if limit.nodes else math.inf
        self._seconds = seconds_for(limit, _MOVES_TO_PLAN)
        self.nodes_spent = 0
        """By the searches that have ended."""
        self.share = 1.0
        """How much of the budget may be used for now."""
        self.stopped = False

    @property
    def is_endless(self) -> bool:
        return self._nodes == self._seconds == math.inf

    @property
    def is_spent(self) -> bool:
        return self.stopped or self.nodes_spent >= self._nodes or self.elapsed >= self._seconds

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._start

    def check_time(self) -> None:
        if self.stopped:
            raise OutOfBudgetError(StoppedBy.STOP)
        if time.perf_counter() - self._start >= self._seconds * self.share:
            raise OutOfBudgetError(StoppedBy.TIME)

    def poll(self, nodes: int) -> int:
        """Hear a search's node count, and say at which count to ask again."""
        self.check_time()
        left = self._nodes * self.share - self.nodes_spent - nodes
        if left < 1:
            raise OutOfBudgetError(StoppedBy.NODES)
        return nodes + (_NODES_PER_POLL if left > _NODES_PER_POLL else int(left))
