"""A game: its tree of moves, its players and its clock, and the Swap2 opening."""

from pyengine.game.game import Clock as Clock
from pyengine.game.game import Game as Game
from pyengine.game.swap2 import SWAP2_ANSWERS as SWAP2_ANSWERS
from pyengine.game.swap2 import SWAP2_TURNS as SWAP2_TURNS
from pyengine.game.swap2 import Swap2 as Swap2
from pyengine.game.swap2 import swap2_stones as swap2_stones
from pyengine.game.tree import Node as Node
from pyengine.game.tree import moves_and_passes as moves_and_passes
