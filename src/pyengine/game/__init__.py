"""A game in play."""

from pyengine.game.game import Game
from pyengine.game.swap2 import Swap2
from pyengine.record import Clock, Node

__all__ = ["Clock", "Game", "Node", "Swap2"]
