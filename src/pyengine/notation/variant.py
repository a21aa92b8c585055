# BRIDGE: use pyengine.formats.read_games(defaults=) and pyengine.game.Replay
from pyengine.board import Board, Move
from pyengine.formats.source import Options

__all__ = ["Options", "is_foul"]


def is_foul(board: Board, move: Move) -> bool:
    return not board.is_game_over() and move in board.forbidden_moves
