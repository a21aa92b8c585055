"""Which game a file is about: what the caller says, what the file says, and the defaults."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from pyengine.board import Board, Color, Move, Outcome, Rule, Termination
from pyengine.errors import FormatError, IllegalMoveError, InvalidValueError
from pyengine.game import Node, Replay
from pyengine.notation.source import FormatWarning

FOUL = Outcome(Color.WHITE, Termination.FORFEIT)


@dataclass(frozen=True)
class Options:
    """What the caller said. None leaves it to the file."""

    size: tuple[int, int] | None = None
    connect: int | None = None
    rule: Rule | None = None
    flip: bool = False
    on_error: Callable[[FormatError], object] | None = None
    fallback: Board | None = None
    """Its size and rule replace the defaults, and give way to the file's."""
    on_warning: Callable[[FormatWarning], object] | None = None

    def board(
        self,
        size: tuple[int, int] | None = None,
        rule: Rule | None = None,
        connect: int | None = None,
        default_side: int = 18,
    ) -> Board:
        """The empty board of a file that states these. Only its rule can be overruled."""
        if size and self.size and size != self.size:
            raise InvalidValueError(
                "the file's board is {}x{}, not the {}x{} asked for".format(*size, *self.size)
            )
        if connect and self.connect and connect != self.connect:
            raise InvalidValueError(
                f"the file's game is {connect} in a row, not the {self.connect} asked for"
            )
        if (like := self.fallback) is not None:
            if size is None:
                size, connect = like.size, connect or like.connect
            rule = rule or (like.rule if connect in (None, 5) else None)
        return Board(
            size=size or self.size or default_side,
            connect=(self.connect or 5) if connect is None else connect,
            rule=self.rule or rule or Rule.FREESTYLE,
        )

    def assumed(self, has_size: bool, has_rule: bool) -> frozenset[str]:
        """What neither the file nor the caller has said: see `Game.assumed`."""
        known = {"size": has_size or self.size, "rule": has_rule or self.rule}
        return frozenset(name for name, given in known.items() if not given)

    def refuse(self, error: FormatError) -> None:
        """Give up on one game of several: raise, unless the caller wants to go on."""
        if self.on_error is None:
            raise error from None
        self.on_error(error)


def is_foul(board: Board, move: Move) -> bool:  # BRIDGE: use Replay.is_foul
    return not board.is_game_over() and move in board.forbidden_moves


def end_by_foul(foul: Node) -> None:
    """If a forbidden move continues its line, Black has lost by it."""
    if (above := foul.parent) and above.main is foul:
        above.ending = above.ending or FOUL


def why_refused(
    replay: Replay, move: Move | None, error: IllegalMoveError, guessed_size: bool
) -> str:
    """The cause of an illegal move, and the setting that may mend it."""
    board, cause = replay.board, f"move {len(replay.steps) + 1}: {error}"
    if move and not (0 <= move.x < board.width and 0 <= move.y < board.height):
        return cause + "; the file stores no size, so give one" * guessed_size
    if (outcome := board.outcome()) and outcome.termination is Termination.LINE:
        overline = len(outcome.winning_line) > 5 and board.connect == 5
        hint = "; if only exactly five wins, give the rule standard" * overline
        return f"{cause} ({outcome}){hint}"
    return cause
