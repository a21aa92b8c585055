"""The record of a game: its tree of moves, its names and its time control."""

from pyengine.record.clock import Clock, ClockLike, as_clock
from pyengine.record.record import Record
from pyengine.record.tree import Node, Prelude

__all__ = ["Clock", "ClockLike", "Node", "Prelude", "Record", "as_clock"]
