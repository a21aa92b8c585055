"""A game in play."""

from pyengine.game.game import Game
from pyengine.record import Clock, Node

__all__ = ["Clock", "Game", "Node"]
