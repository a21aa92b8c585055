# BRIDGE: use pyengine.game.Replay
from pyengine.board import Board, Color


def board_for(board: Board, turn: Color) -> Board:
    black, white = board.stones(Color.BLACK), board.stones(Color.WHITE)
    return Board.setup(black, white, turn, board.size, board.connect, board.rule)
