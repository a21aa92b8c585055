"""The board, its moves and its rules."""

from pyengine.board.board import Board as Board
from pyengine.board.board import Moves as Moves
from pyengine.board.board import as_grids as as_grids
from pyengine.board.board import require_unfinished as require_unfinished
from pyengine.board.types import MAX_SIDE as MAX_SIDE
from pyengine.board.types import MIN_SIDE as MIN_SIDE
from pyengine.board.types import Color as Color
from pyengine.board.types import Move as Move
from pyengine.board.types import Outcome as Outcome
from pyengine.board.types import Rule as Rule
from pyengine.board.types import Size as Size
from pyengine.board.types import Termination as Termination
from pyengine.board.types import Threat as Threat
from pyengine.board.types import Word as Word
from pyengine.board.types import apply_symmetry as apply_symmetry
from pyengine.board.types import as_color as as_color
from pyengine.board.types import as_move as as_move
from pyengine.board.types import as_moves as as_moves
from pyengine.board.types import as_rule as as_rule
from pyengine.board.types import column_name as column_name
from pyengine.board.types import default_size as default_size
from pyengine.board.types import iter_moves as iter_moves
from pyengine.board.types import move_text as move_text
from pyengine.board.types import sides as sides
from pyengine.board.types import symmetries as symmetries
