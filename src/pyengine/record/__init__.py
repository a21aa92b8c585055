# BRIDGE: use pyengine.game
from typing import Any, NamedTuple

from pyengine.game import Clock, Node

__all__ = ["Clock", "Node", "Prelude"]


class Prelude(NamedTuple):
    start: Any
    nodes: Any
