"""BRIDGE: use pyengine.engine.players."""

from pyengine.engine.players import RandomPlayer, as_player
from pyengine.engine.players import describe_error as failure

__all__ = ["RandomPlayer", "as_player", "failure"]
