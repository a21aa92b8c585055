"""The board: stones, legal moves and the end of the game. The rules themselves are in the core."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from pyengine._native import core
from pyengine._util.checks import require_int, require_type, short_repr
from pyengine.board.types import (
    MAX_SIDE,
    Color,
    LegalMoves,
    Move,
    Outcome,
    Rule,
    Size,
    Termination,
    Threat,
    as_color,
    as_move,
    as_moves,
    as_rule,
    column_name,
    default_size,
    move_text,
    points,
    sides,
    symmetries,
)
from pyengine.errors import (
    FormatError,
    GameOverError,
    IllegalMoveError,
    InvalidValueError,
    NoMoveError,
)

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
    from PIL.Image import Image

    from pyengine.board.drawing import Picture

Moves = str | Iterable[Move | str]
Marks = Mapping[Move, object] | Mapping[str, object]

_PICKLE_VERSION = 1
_BLOCKED = 3
_STONES = {1: Color.BLACK, -1: Color.WHITE, 0: None, _BLOCKED: None}
_SYMBOLS = {0: ".", 1: "X", 0xFF: "O", _BLOCKED: "#"}  # by the core's byte for a point
# Both by the core's names.
_ENDS = {
    "black won": (Color.BLACK, Termination.LINE),
    "white won": (Color.WHITE, Termination.LINE),
    "full board": (None, Termination.FULL_BOARD),
    "no legal move": (None, Termination.NO_LEGAL_MOVE),
}
_REFUSALS = {
    "off board": "is off the board",
    "occupied": "is occupied",
    "blocked": "is blocked",
    "game over": "comes after the end of the game",
    "overline": "is forbidden to Black: an overline",
    "double four": "is forbidden to Black: a double four",
    "double three": "is forbidden to Black: a double three",
}


def _turn_from_counts(black: int, white: int) -> Color:
    if black - white not in (0, 1):
        raise InvalidValueError(
            f"{black} black and {white} white stones do not say whose move it is: pass turn="
        )
    return Color.BLACK if black == white else Color.WHITE


class Board:
    """A position and the moves that led to it. Black moves first.

    `size` is one side or `(width, height)`: by default 18, or 15 in renju. `connect` stones in a
    row win.

    >>> board = Board("h8 i9", size=15)
    >>> board.push("j10")
    >>> board.turn
    <Color.WHITE: -1>
    """

    __module__ = "pyengine"

    __slots__ = (
        "_connect",
        "_core",
        "_first",
        "_height",
        "_moves",
        "_points",
        "_rule",
        "_state",
        "_width",
    )

    def __init__(
        self,
        moves: Moves = "",
        size: Size | None = None,
        connect: int = 5,
        rule: Rule | str = "freestyle",
    ) -> None:
        self._rule = as_rule(rule)
        self._width, self._height = sides(default_size(self._rule) if size is None else size)
        self._connect = require_int("connect", connect, 3, 6)
        self._points = points(self._width, self._height)
        self._start([], [], [], Color.BLACK, moves)

    @classmethod
    def setup(
        cls,
        black: Moves = (),
        white: Moves = (),
        turn: Color | None = None,
        size: Size | None = None,
        connect: int = 5,
        rule: Rule | str = "freestyle",
        moves: Moves = "",
        blocked: Moves = (),
    ) -> Board:
        """A position from its stones, and any `moves` after it. `pop()` stops at those stones.

        Without `turn`, the counts decide: Black moves if they are equal, White if Black has one
        stone more, and anything else is an error. `blocked` points count as the edge.
        """
        board = cls(size=size, connect=connect, rule=rule)
        taken: set[int] = set()
        groups: tuple[list[int], list[int], list[int]] = ([], [], [])
        for placed, given in zip(groups, (black, white, blocked), strict=True):
            for move in as_moves(given):
                if (index := board.index(move)) in taken:
                    raise IllegalMoveError(f"{move} is set up twice")
                taken.add(index)
                placed.append(index)
        first = _turn_from_counts(*map(len, groups[:2])) if turn is None else as_color("turn", turn)
        board._start(*groups, first, moves)
        return board

    @classmethod
    def from_numpy(
        cls,
        array: ArrayLike,
        turn: Color | None = None,
        rule: Rule | str = "freestyle",
        connect: int = 5,
    ) -> Board:
        """A position from a grid indexed `[y, x]`: 0 empty, 1 Black, -1 or 2 White, 3 blocked."""
        grid = as_grids(array, 2)
        height, width = grid.shape
        game = "", (width, height), connect, rule
        board = _shared_board(*game).copy() if cls is Board else cls(*game)
        mover = 0 if turn is None else as_color("turn", turn)
        board._core, white_to_move, board._state = core.from_grid(board._core, grid, mover)
        board._first = Color.WHITE if white_to_move else Color.BLACK
        return board

    def _start(
        self, black: list[int], white: list[int], blocked: list[int], turn: Color, moves: Moves
    ) -> None:
        """Set up the points with those indices, and play the moves."""
        game = self._width, self._height, self._connect, self._rule
        self._core = core.Board(*game, black, white, turn is Color.WHITE, blocked)
        self._first = turn
        self._moves: list[Move] = []
        self._state = self._core.state()
        for move in as_moves(moves):
            try:
                self.push(move)
            except IllegalMoveError as error:
                raise IllegalMoveError(f"move {len(self._moves) + 1}: {error}") from None

    @property
    def width(self) -> int:
        return self._width

    @property
    def height(self) -> int:
        return self._height

    @property
    def size(self) -> tuple[int, int]:
        """`(width, height)`."""
        return self._width, self._height

    @property
    def connect(self) -> int:
        return self._connect

    @property
    def rule(self) -> Rule:
        return self._rule

    @property
    def turn(self) -> Color:
        """The side to move."""
        return self._first.opponent if len(self._moves) % 2 else self._first

    @property
    def moves(self) -> list[Move]:
        """The moves played, as a new list. Set-up stones are not moves."""
        return self._moves.copy()

    @property
    def legal_moves(self) -> LegalMoves:
        """Where the side to move may play; nowhere once the game is over."""
        return LegalMoves(self._points, self._core.legal())

    @property
    def forbidden_moves(self) -> list[Move]:
        """The empty points that renju forbids to the side to move. Only Black has any."""
        if self._rule is not Rule.RENJU or self._state not in (None, "no legal move"):
            return []
        cells = zip(self._points, self._core.stones(), self._core.legal(), strict=True)
        return [move for move, stone, legal in cells if not stone and not legal]

    def push(self, move: Move | str) -> None:
        """Play a move. A refused move raises, and changes nothing."""
        if type(move) is not Move:
            move = as_move(move)
        try:
            state = self._core.push(move.x, move.y)
        except TypeError:  # too large for the core's integers
            state = "off board"
        if state in _REFUSALS:
            self.index(move)
            raise IllegalMoveError(f"{move} {_REFUSALS[state]}")
        self._moves.append(move)
        self._state = state

    def pop(self) -> Move:
        """Take back the last move, and return it."""
        if not self._moves:
            raise NoMoveError("there is no move to take back")
        self._core.pop()
        self._state = None
        return self._moves.pop()

    def peek(self) -> Move:
        """The last move."""
        if not self._moves:
            raise NoMoveError("no move has been played")
        return self._moves[-1]

    def is_legal(self, move: Move | str) -> bool:
        """Would `push` accept this move? Unreadable text still raises."""
        move = as_move(move)
        return self._contains(move) and not self._core.refusal(move.x, move.y)

    def why_illegal(self, move: Move | str) -> str | None:
        """Why `push` would refuse this move, in a sentence for a player. None if it is legal."""
        move = as_move(move)
        x, y = (move.x, move.y) if self._contains(move) else (-1, -1)
        return self._core.why_illegal(x, y) or None

    def threats(self, color: Color) -> list[Threat]:
        """One side's fours and open threes, the gravest first. A finished game has none."""
        point = self._points.__getitem__
        return [
            Threat(kind, list(map(point, stones)), list(map(point, defences)))
            for kind, stones, defences in self._core.threats(as_color("color", color) < 0)
        ]

    def key(self, symmetric: bool = False) -> int:
        """A number for the position, which equal boards share. It is the same in every release,
        and below 2**63. With `symmetric`, the board's turns and reflections share it too."""
        return self._core.key(bool(symmetric))

    def outcome(self) -> Outcome | None:
        """How the game ended, or None while it goes on."""
        if not self._state:
            return None
        return Outcome(*_ENDS[self._state], [self._points[i] for i in self._core.winning_line()])

    def is_game_over(self) -> bool:
        return self._state is not None

    def __getitem__(self, move: Move | str) -> Color | None:
        """The stone on a point, or None."""
        return _STONES[self._core.stone(self.index(move))]

    def stones(self, color: Color) -> list[Move]:
        """One side's stones, in reading order."""
        return self._holding(as_color("color", color) & 0xFF)

    @property
    def blocked(self) -> list[Move]:
        """The points that count as the edge, in reading order."""
        return self._holding(_BLOCKED) if _BLOCKED in self._core.stones() else []

    def _holding(self, byte: int) -> list[Move]:
        cells = zip(self._points, self._core.stones(), strict=True)
        return [move for move, stone in cells if stone == byte]

    def _contains(self, move: Move) -> bool:
        return 0 <= move.x < self._width and 0 <= move.y < self._height

    def index(self, move: Move | str) -> int:
        """`y * width + x`."""
        move = as_move(move)
        if not self._contains(move):
            raise IllegalMoveError(
                f"{move} is off the {self._width}x{self._height} board (a1 to {self._points[-1]})"
            )
        return move.y * self._width + move.x

    def move_at(self, index: int) -> Move:
        """The inverse of `index`."""
        return self._points[require_int("index", index, 0, len(self._points) - 1)]

    def copy(self) -> Board:
        """An independent board with the same moves."""
        twin = object.__new__(type(self))
        twin._width, twin._height, twin._points = self._width, self._height, self._points
        twin._connect, twin._rule = self._connect, self._rule
        twin._first, twin._state = self._first, self._state
        twin._core, twin._moves = self._core.copy(), self._moves.copy()
        return twin

    def _set_up_stones(self) -> list[list[Move]]:
        """Black's and White's."""
        if self._core.stones().count(0) + len(self._moves) == len(self._points):
            return [[], []]
        return [*map(self.root().stones, Color)]

    def root(self) -> Board:
        """The position before the first move: empty, or the set-up stones."""
        start = self.copy()
        while start._moves:
            start.pop()
        return start

    def to_numpy(self) -> NDArray[np.int8]:
        """The stones, indexed `[y, x]`: Black is 1, White -1, empty 0 and blocked 3."""
        import numpy as np

        return np.frombuffer(self._core.stones(), np.int8).reshape(self._height, -1).copy()

    def legal_mask(self) -> NDArray[np.bool_]:
        """True where the side to move may play, indexed `[y, x]`."""
        import numpy as np

        return np.frombuffer(self._core.legal(), np.bool_).reshape(self._height, -1).copy()

    def planes(self) -> NDArray[np.float32]:
        """A network's input, `[4, y, x]` of 0 and 1: the mover's stones, the other side's, the
        last move, and a plane that is all ones if Black is to move. Blocked points are in both of
        the first two."""
        return core.input_planes(self._core)

    def symmetries(self) -> list[tuple[Board, NDArray[np.intp]]]:
        """The game under each turn and reflection: eight of a square board, four of any other,
        and first of all as it is. With each comes its map: the point with index `i` here has the
        index `map[i]` there."""
        import numpy as np

        found, groups = [], (*self._set_up_stones(), self.blocked, self._moves)
        for mapping in symmetries(self._width, self._height):
            black, white, blocked, moves = (
                [mapping[self.index(move)] for move in each] for each in groups
            )
            image = self.copy()
            image._start(
                black, white, blocked, self._first, [self._points[index] for index in moves]
            )
            found.append((image, np.array(mapping, np.intp)))
        return found

    def _own_symmetries(self) -> list[tuple[int, ...]]:
        """The maps of those symmetries that leave every stone where it is."""
        cells = self._core.stones()
        identity, *others = symmetries(self._width, self._height)
        for index in itertools.compress(identity, cells):
            others = [mapping for mapping in others if cells[mapping[index]] == cells[index]]
            if not others:
                break
        return [identity, *others]

    def diagram(self, flip: bool = False) -> str:
        """The board as text: X is Black, O White and # blocked. `flip` puts row 1 at the bottom,
        as renju sites do."""
        cells, width = self._core.stones(), self._width
        spacing = len(column_name(width - 1)) + 1
        symbols = {byte: symbol.rjust(spacing) for byte, symbol in _SYMBOLS.items()}
        rows = [cells[first : first + width] for first in range(0, len(cells), width)]
        lines = [f"{y:2}" + "".join(symbols[byte] for byte in row) for y, row in enumerate(rows, 1)]
        header = "  " + "".join(column_name(x).rjust(spacing) for x in range(width))
        return "\n".join([header, *(reversed(lines) if flip else lines)])

    def svg(self, flip: bool = False, numbers: bool = False, marks: Marks | None = None) -> str:
        """The board as an SVG picture. The last move is blue, the winning line has red rings,
        forbidden points are red crosses, and blocked ones squares.

        `flip` puts row 1 at the bottom, and `numbers` numbers the moves. `marks` puts green labels
        of up to four characters on points, as in `{"h8": "A", "i9": "53%"}`.
        """
        return self._picture(flip, numbers, marks).svg()

    def image(self, flip: bool = False, numbers: bool = False, marks: Marks | None = None) -> Image:
        """The picture of `svg` as a Pillow image, whose font has few characters beyond ASCII. It
        needs the extra `image`."""
        return self._picture(flip, numbers, marks).image()

    def _picture(self, flip: bool, numbers: bool, marks: Marks | None) -> Picture:
        from pyengine.board.drawing import Picture

        if not isinstance(marks, Mapping | None):
            raise TypeError(f"marks must be such as {{'h8': 'A'}}, not {short_repr(marks)}")
        labels = {self._points[self.index(point)]: text for point, text in (marks or {}).items()}
        stones = {move: color for color in Color for move in self.stones(color)}
        line = outcome.winning_line if (outcome := self.outcome()) else []
        shown = stones, self.blocked, self.forbidden_moves, line, self._moves, labels
        return Picture(self.size, *shown, flip, numbers)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return self.diagram()

    def __repr__(self) -> str:
        black, white = map(move_text, self._set_up_stones())
        moves = move_text(self._moves)
        size = self._width if self._width == self._height else self.size
        options = [f"size={size}"] * (size != default_size(self._rule))
        options += [f"connect={self._connect}"] * (self._connect != 5)
        options += [f"rule='{self._rule}'"] * (self._rule is not Rule.FREESTYLE)
        options += [f"blocked={move_text(self.blocked)!r}"] * bool(self.blocked)
        if not (black or white or self.blocked) and self._first is Color.BLACK:
            return f"Board({', '.join([repr(moves)] * bool(moves) + options)})"
        options += [f"moves={moves!r}"] * bool(moves)
        stones = [f"black={black!r}", f"white={white!r}", f"turn=Color.{self._first.name}"]
        return f"Board.setup({', '.join(stones + options)})"

    def _position(self) -> tuple[object, ...]:
        return self.size, self._connect, self._rule, self.turn, self._core.stones()

    def __eq__(self, other: object) -> bool:
        """Boards are equal if the game, the stones and the side to move are, in any move order."""
        return self._position() == other._position() if isinstance(other, Board) else NotImplemented

    __hash__ = None  # type: ignore[assignment]
    __iter__ = None  # not a sequence, in spite of __getitem__

    def __copy__(self) -> Board:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        black, white = map(move_text, self._set_up_stones())
        return {
            "version": _PICKLE_VERSION,
            "size": self.size,
            "connect": self._connect,
            "rule": str(self._rule),
            "black": black,
            "white": white,
            "turn": int(self._first),
            "moves": move_text(self._moves),
            **({"blocked": move_text(self.blocked)} if self.blocked else {}),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        fields = dict(state)
        if (version := fields.pop("version")) != _PICKLE_VERSION:
            raise FormatError(f"this board was pickled by a newer pyengine (format {version})")
        replayed = Board.setup(**fields)
        for name in Board.__slots__:
            setattr(self, name, getattr(replayed, name))


_shared_board = functools.lru_cache(maxsize=64, typed=True)(Board)  # quicker to copy than to make


def require_unfinished(board: Board) -> None:
    """Refuse what is not a Board, or has no move to choose."""
    require_type("board", board, Board)
    if board.is_game_over():
        raise GameOverError(f"the game is over: {board.outcome()}")


def as_grids(array: ArrayLike, dimensions: int = 3) -> NDArray[Any]:
    """An array of numbers whose last two dimensions are a board's rows and columns."""
    import numpy as np

    # Measure a list by its first items, so that a huge one is refused before it is converted.
    shape: tuple[int, ...] = ()
    first: Any = array
    while isinstance(first, list | tuple | range) and len(shape) <= dimensions:
        shape, first = (*shape, len(first)), first[0] if first else 0
    shape += tuple(getattr(first, "shape", ()) if shape else np.shape(array))
    if len(shape) != dimensions:
        wanted = "two dimensions, [y, x]" if dimensions == 2 else "three dimensions, [n, y, x]"
        raise InvalidValueError(f"the array must have {wanted}, not shape {shape}")
    if max(shape[-2:]) > MAX_SIDE:
        sides((shape[-1], shape[-2]))  # raises the error that says why
    try:
        grids = np.asarray(array)
    except ValueError:
        raise InvalidValueError("the grid's rows must all have the same length") from None
    if grids.dtype.kind not in "iuf":
        raise InvalidValueError(f"the grid must hold numbers, not {grids.dtype}")
    return grids
