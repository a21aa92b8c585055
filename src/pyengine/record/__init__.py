"""The record of a game: its tree of moves, its names and its time control."""

from pyengine.record.clock import Clock, ClockLike, as_clock
from pyengine.record.record import Record
from pyengine.record.tree import Node

__all__ = ["Clock", "ClockLike", "Node", "Record", "as_clock"]
