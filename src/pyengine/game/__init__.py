"""A game: its tree of moves, its players and its clock, and the Swap2 opening."""

from pyengine.game.game import Clock, Game
from pyengine.game.swap2 import SWAP2_ANSWERS, SWAP2_TURNS, Swap2, swap2_stones
from pyengine.game.tree import Node, moves_and_passes

__all__ = [
    "SWAP2_ANSWERS",
    "SWAP2_TURNS",
    "Clock",
    "Game",
    "Node",
    "Swap2",
    "moves_and_passes",
    "swap2_stones",
]
