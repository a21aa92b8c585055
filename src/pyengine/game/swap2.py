"""A Swap2 opening between any two players, which ends in a `Game`."""

from __future__ import annotations

from typing import Any, NamedTuple

from pyengine._util.checks import random_for, require_type
from pyengine.board import Board, Color, Move, as_color, as_move
from pyengine.engine import Limit, Player, require_limit
from pyengine.engine.swap2 import COUNTER_OFFER, OFFER, STONES_TO_ADD, Swap2Choice, improvise
from pyengine.errors import IllegalMoveError, InvalidValueError, NoMoveError
from pyengine.game.game import DEFAULT_LIMIT, Game, require_players
from pyengine.game.tree import set_up

_SEATS = ("The first player", "The second player")
_COMMENT = "Swap2."


class Swap2Turn(NamedTuple):
    """What happens next in an opening whose colours are not settled."""

    seat: int
    """0 is the first player, and 1 the second."""
    can_push: bool
    can_take: bool
    to_set: int
    """The stones to set before anyone can take a colour."""
    prompt: str


SWAP2_TURNS = (
    Swap2Turn(0, True, False, 3, "Set stone 1 of 3, a black one"),
    Swap2Turn(0, True, False, 2, "Set stone 2 of 3, a white one"),
    Swap2Turn(0, True, False, 1, "Set stone 3 of 3, a black one"),
    Swap2Turn(1, True, True, 0, "Take Black, take White, or add a white and a black stone"),
    Swap2Turn(1, True, False, 1, "Set stone 5 of 5, a black one"),
    Swap2Turn(0, False, True, 0, "Take Black or White"),
)
"""By the number of stones on the board."""
SWAP2_ANSWERS = ("took Black", "took White", "added two")
"""What the second player can do with the first three stones."""


class Swap2:
    """The first player sets three stones: black, white, black. The second takes a colour, or adds
    a white and a black stone, and then the first takes a colour. White moves next.

    As in a `Game`, a player of None is the caller, who acts with `push` and `take`. `board` gives
    the size, the rule, and any blocked points or first moves. A player needs only `play`; one
    that has a `swap2` method, as the engine and brains do, is asked through that.

    >>> opening = Swap2(Board("h8 h9", size=15))
    >>> opening.push("k11")
    >>> opening.prompt()
    'Take Black, take White, or add a white and a black stone'
    >>> opening.take(Color.WHITE)
    >>> opening.colors
    (<Color.BLACK: 1>, <Color.WHITE: -1>)
    """

    __module__ = "pyengine"

    def __init__(
        self,
        board: Board | None = None,
        first: Player | None = None,
        second: Player | None = None,
        limit: Limit | None = None,
        seed: int | None = None,
    ) -> None:
        board = Board() if board is None else board
        require_type("board", board, Board)
        require_players(first=first, second=second)
        if limit is not None:
            require_limit(limit)
        self._board = set_up(board, (), (), Color.BLACK, board.blocked)
        if board.root() != self._board or len(board.moves) > COUNTER_OFFER:
            raise InvalidValueError(
                f"a Swap2 opening starts from the empty board, with at most {COUNTER_OFFER} moves"
            )
        self.players = first, second
        self.limit = limit
        self._random = random_for(seed)
        self._chosen: tuple[int, Color] | None = None  # after how many stones, and which
        for move in board.moves:
            self.push(move)

    @property
    def board(self) -> Board:
        """The stones so far, as a copy."""
        return self._board.copy()

    @property
    def is_over(self) -> bool:
        """Are the colours settled?"""
        return self._chosen is not None

    @property
    def seat(self) -> int:
        """Who acts next, or who chose: 0 is the first player, and 1 the second."""
        stones = len(self._board.moves) if self._chosen is None else self._chosen[0]
        return SWAP2_TURNS[stones].seat

    @property
    def player(self) -> Player | None:
        """The player in that seat. None is the caller."""
        return self.players[self.seat]

    @property
    def can_take(self) -> bool:
        return not self.is_over and SWAP2_TURNS[len(self._board.moves)].can_take

    @property
    def answer(self) -> str:
        """One of SWAP2_ANSWERS, or nothing until the second player has answered."""
        if self._chosen is not None and self._chosen[0] == OFFER:
            return SWAP2_ANSWERS[self._chosen[1] is Color.WHITE]
        return SWAP2_ANSWERS[-1] if len(self._board.moves) >= COUNTER_OFFER else ""

    @property
    def colors(self) -> tuple[Color, Color] | None:
        """The first and the second player's colours, once they are settled."""
        if self._chosen is None:
            return None
        taken = self._chosen[1]
        return (taken.opponent, taken) if self.seat else (taken, taken.opponent)

    def prompt(self) -> str:
        """What is to be done next, or what was chosen, in words for a person."""
        if self._chosen is not None:
            return f"{_SEATS[self.seat]} takes {self._chosen[1].name.title()}"
        return SWAP2_TURNS[len(self._board.moves)].prompt

    def push(self, move: Move | str) -> None:
        """Set the next stone. A fourth stone means that two are being added."""
        if self.is_over or not SWAP2_TURNS[len(self._board.moves)].can_push:
            raise IllegalMoveError(f"no stone can be set now. {self.prompt()}")
        self._board.push(move)
        if self._board.is_game_over():
            raise IllegalMoveError(f"{self._board.pop()} would end the game before it begins")

    def take(self, color: Color) -> None:
        """Choose a colour, after three stones or five. That ends the opening."""
        color = as_color("color", color)
        if not self.can_take:
            raise InvalidValueError(f"no colour can be taken now. {self.prompt()}")
        self._chosen = len(self._board.moves), color

    def undo(self) -> None:
        """Take back the choice of colour, or else the last stone; and then whatever a player did
        before that, so that it is the caller's turn."""
        if not self._board.moves:
            raise NoMoveError("there is no stone to take back")
        while True:
            stones = len(self._board.moves) - 1 if self._chosen is None else self._chosen[0]
            self._chosen = None
            while len(self._board.moves) > stones:
                self._board.pop()
            if self.player is None or not stones:
                return

    def apply(self, choice: Swap2Choice) -> None:
        """Carry out a whole turn, as `Engine.swap2` gives it. A refused one changes nothing."""
        require_type("choice", choice, Swap2Choice)
        moves, stones = [as_move(move) for move in choice.moves], len(self._board.moves)
        if self.is_over or len(moves) not in STONES_TO_ADD.get(stones, ()):
            raise IllegalMoveError(
                f"Swap2 has no turn that adds {len(moves)} to {stones} stones. {self.prompt()}"
            )
        after = self.board
        for move in moves:
            after.push(move)
        if choice.color is not None:
            self._chosen = stones, choice.color
        elif after.is_game_over():
            raise IllegalMoveError(f"{moves[-1]} would end the game before it begins")
        self._board = after

    def ask(self, limit: Limit | None = None) -> Swap2Choice:
        """What the player whose turn it is wants to do. Nothing changes until `apply`, so this can
        run on another thread."""
        if self.is_over:
            raise InvalidValueError(f"the opening is over. {self.prompt()}")
        if (player := self.player) is None:
            raise InvalidValueError(f"it is the caller's turn. {self.prompt()}")
        limit = limit or self.limit or DEFAULT_LIMIT
        if (swap2 := getattr(player, "swap2", None)) is None:
            return improvise(player, self.board, limit, self._random)
        choice: Swap2Choice = swap2(self.board, limit)
        return choice

    def step(self) -> Swap2Choice:
        """Ask the player whose turn it is, and carry out its choice."""
        choice = self.ask()
        self.apply(choice)
        return choice

    def play(self) -> bool:
        """Step until the colours are settled, which gives True, or it is the caller's turn."""
        while not self.is_over and self.player is not None:
            self.step()
        return self.is_over

    def game(self, names: tuple[str, str] | None = None, **options: Any) -> Game:
        """The game that follows, with each player on its colour and the choice as a comment.

        `names` are the first and the second player's. The options are those of `Game`, whose clock
        starts now.
        """
        if self._chosen is None or (colors := self.colors) is None:
            raise InvalidValueError(f"the colours are not settled. {self.prompt()}")
        black, white = self.players[:: colors[0]]
        if names is not None:
            options["black_name"], options["white_name"] = names[:: colors[0]]
        game = Game(self._board, black, white, **{"limit": self.limit, **options})
        game.mainline()[self._chosen[0] - 1].comment = f"{_COMMENT} {self.prompt()}."
        return game


def swap2_stones(game: Game) -> int:
    """How many moves were set before the colours were chosen, by the comment of `Swap2.game`, or
    by that of a match, which is on the whole game and ends in the second player's answer."""
    for line in game.root.comment.splitlines():
        if line.startswith("Swap2: ") and (words := line.removesuffix(".")).endswith(SWAP2_ANSWERS):
            return COUNTER_OFFER if words.endswith(SWAP2_ANSWERS[-1]) else OFFER
    for number, node in enumerate(game.mainline()[:COUNTER_OFFER], 1):
        if node.comment.startswith(_COMMENT):
            return number
    return 0
