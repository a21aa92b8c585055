"""A game: two players, a clock, and the tree of moves with a place in it."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterator, Set
from time import perf_counter
from typing import Any, NamedTuple

from pyengine._util.checks import require_finite, require_int, require_type, short_repr
from pyengine.board import Board, Color, Move, Moves, Outcome, Termination, as_color, as_move
from pyengine.engine import Engine, Limit, Player, Result
from pyengine.errors import (
    FormatError,
    GameOverError,
    IllegalMoveError,
    InvalidValueError,
    NoMoveError,
)
from pyengine.game.tree import Cursor, Node, as_move_or_pass, is_foul, moves_and_passes, set_up

DEFAULT_LIMIT = Limit(time=1)
_PICKLE_VERSION = 2
_BOARD_ENDS = (Termination.LINE, Termination.FULL_BOARD, Termination.NO_LEGAL_MOVE)


@dataclasses.dataclass(frozen=True)
class Clock:
    """Each side has `time` seconds for the game, and gains `increment` after each of its moves."""

    __module__ = "pyengine.game"

    time: float
    increment: float = 0.0
    grace: float = 0.0
    """How far a side may overrun its clock without losing. The clock then reads zero."""

    def __post_init__(self) -> None:
        for name in ("time", "increment", "grace"):
            seconds = require_finite(f"the clock's {name}", getattr(self, name))
            if seconds < 0 or (name == "time" and seconds == 0):
                bound = "be above zero" if name == "time" else "not be negative"
                raise InvalidValueError(f"the clock's {name} must {bound}, not {seconds:g}")
            object.__setattr__(self, name, seconds)

    def after(self, left: float, spent: float) -> float | None:
        """What remains of `left` after a move that took `spent`; None if that loses on time."""
        return None if spent > left + self.grace else max(0.0, left - spent) + self.increment


ClockLike = Clock | float | tuple[float, float]


def _as_clock(clock: ClockLike | None) -> Clock | None:
    """A Clock from seconds, or from `(seconds, increment)`."""
    if clock is None or isinstance(clock, Clock):
        return clock
    if not isinstance(clock, (tuple, list)):
        return Clock(clock)
    if len(clock) != 2:
        raise TypeError(f"clock must be seconds or (seconds, increment), not {short_repr(clock)}")
    return Clock(*clock)


class _Undone(NamedTuple):
    """What one `undo` took."""

    stood_at: Node
    children: list[Node]
    """These and the rest are what the node that it went back to had."""
    main: Node | None
    ending: Outcome | None
    reason: str


class Game:
    """A game in play, or one read from a file.

    `black` and `white` are the players: anything with `play(board, limit)`, such as an `Engine`.
    `step` asks the player whose turn it is for its move. None leaves that side to your own code,
    called "the caller" below, which moves with `push`.

    `limit` bounds each of a player's searches; with no limit and no clock, a move takes a second.
    `clock` gives each side a time for the whole game: seconds, `(seconds, increment)` or a `Clock`.

    The moves form a tree, with a main line and variations. `undo` removes moves from it, and `redo`
    puts them back. `back`, `forward` and `goto` only change the current position; a different move
    pushed from an earlier position starts a variation. A pass is a node like any other.

    >>> game = Game(Board("h8", size=15), black_name="Black")
    >>> game.push("i9", comment="The usual reply.")
    >>> game.resign()
    >>> print(game.outcome())
    White wins (resignation)
    """

    __module__ = "pyengine"

    assumed: frozenset[str] = frozenset()
    """Which of "size" and "rule" are defaults, since neither the file nor its reader gave them."""
    source_format = ""
    """The format that the game was read from, if it was."""

    unread: Set[str] = frozenset()
    """What the game's file holds that no game does, such as "text outside the games". It is shared
    by the games of that file, and complete once the last has been read."""

    def __init__(
        self,
        board: Board | None = None,
        black: Player | None = None,
        white: Player | None = None,
        limit: Limit | None = None,
        clock: ClockLike | None = None,
        *,
        black_name: str | None = None,
        white_name: str | None = None,
        event: str = "",
        date: str = "",
    ) -> None:
        board = Board() if board is None else board
        require_type("board", board, Board)
        require_players(black=black, white=white)
        if limit is not None:
            require_type("limit", limit, Limit)
            if limit.clock is not None:
                if clock is not None:
                    raise InvalidValueError("give the clock once: as clock=, or in the limit")
                clock = Clock(limit.clock, limit.increment)
        self.black, self.white = black, white
        self.limit, self.clock = limit, _as_clock(clock)
        self.black_name = _name_of(black) if black_name is None else black_name
        self.white_name = _name_of(white) if white_name is None else white_name
        self.event, self.date = event, date
        self._root, self._start = Node(), board.root()
        self.cursor = Cursor(self._root, self._start)
        """For readers of files, which add moves with no regard to the clock."""
        for move in board.moves:
            self.cursor.append(move)
        self._undone: list[_Undone] = []
        self._turn_began = perf_counter()

    # Where the game stands

    @property
    def board(self) -> Board:
        """The current position, as a copy: changing it does not change the game.
        After a pass, the stones from before it are set-up stones."""
        return self.cursor.board.copy()

    @property
    def start(self) -> Board:
        """The position before the first move: empty, or the set-up stones."""
        return self._start.copy()

    @property
    def turn(self) -> Color:
        return self.cursor.board.turn

    @property
    def player(self) -> Player | None:
        """Who moves next. None is the caller."""
        return self.black if self.turn is Color.BLACK else self.white

    @property
    def moves(self) -> list[Move]:
        """The stones played on the way to the current position."""
        return _stones(self.node.path())

    @property
    def ply(self) -> int:
        """How many moves and passes led to the current position."""
        return self.cursor.ply

    @property
    def root(self) -> Node:
        """The start of the record. Its comment is about the whole game."""
        return self._root

    @property
    def node(self) -> Node:
        """The current place in the record: the last move, or the root."""
        return self.cursor.node

    @property
    def last(self) -> Node:
        """The end of the main line."""
        return (self.mainline() or [self._root])[-1]

    def mainline(self) -> list[Node]:
        """The moves of the main line, with their comments and times, wherever the game stands."""
        return self._root.line()

    def positions(self) -> Iterator[tuple[Node, Board]]:
        """Each node of the main line, with a copy of the position before its move."""
        cursor = Cursor(self._root, self._start)
        for node in self.mainline():
            yield node, cursor.board.copy()
            cursor.enter(node)

    def board_at(self, node: Node) -> Board:
        """The position after a node's move."""
        return self._cursor_at(node).board

    def outcome(self) -> Outcome | None:
        """How the game ended at the current position, or None while it goes on."""
        if self.clock is not None and self._caller_is_thinking():
            self._charge(self.clock, perf_counter() - self._turn_began)
        return self.node.ending or self.cursor.board.outcome()

    def is_game_over(self) -> bool:
        return self.outcome() is not None

    @property
    def result(self) -> Outcome | None:
        """How the main line ends, wherever the game stands."""
        if (last := self.last) is self.node:
            return self.outcome()
        return last.ending or self.board_at(last).outcome()

    # Playing

    def push(self, move: Move | str, *, time: float | None = None, comment: str = "") -> None:
        """Play a move or "pass" for the side to move, whoever's it is. A refused move changes
        nothing.

        `time` is the seconds that it took; without it, a game with a clock measures them.
        A move that comes too late is refused, and its side has lost on time.
        """
        step = as_move_or_pass(move)
        if time is None and self.clock is not None:
            time = perf_counter() - self._turn_began
        if time is not None and (time := require_finite("time", time)) < 0:
            raise InvalidValueError(f"a move's time must not be negative, not {time:g}")
        if self.node.ending is not None or not self._advance(step, time):
            raise IllegalMoveError(
                f"{step or 'a pass'} comes after the end of the game: {self.node.ending}"
            )
        if comment:
            self.node.comment = comment

    def step(self) -> Result:
        """Ask the player whose turn it is for a move, and play it unless its time has run out.

        If the player raises, or its move is illegal, the error is passed on and the game is as it
        was; `finish` can then end it.
        """
        self._require_unfinished()
        if (player := self.player) is None:
            raise InvalidValueError(f"{self.turn.name.title()} has no player: push its move")
        board, limit = self.board, self.next_limit()
        began = perf_counter()
        result = player.play(board, limit)
        # A brain's own figure leaves out its start-up, and the pause that we owe it.
        spent = result.time if getattr(player, "times_itself", False) else perf_counter() - began
        self._advance(as_move(result.move), spent)
        return result

    def play(self) -> Outcome | None:
        """Step until the game ends, or until it is the caller's turn, which gives None."""
        while (outcome := self.outcome()) is None and self.player is not None:
            self.step()
        return outcome

    def hint(self, limit: Limit | None = None, player: Player | None = None) -> Move:
        """A good move for the side to move, not played. By default a new engine at full strength
        chooses it, within the game's limit for one move."""
        self._require_unfinished()
        if limit is None:
            limit = dataclasses.replace(self.limit or Limit(), clock=None, increment=0.0)
            if limit.is_empty:
                limit = Limit(time=min(1.0, max(0.01, (self.time_left(self.turn) or 20) / 20)))
        if player is not None:
            return player.play(self.board, limit).move
        with Engine(hash_mb=16, seed=0) as engine:
            return engine.play(self.board, limit).move

    def next_limit(self) -> Limit:
        """The limit for the next move, with the mover's clock: pass it to `Engine.start_play`."""
        limit = self.limit or Limit()
        if self.clock is not None:
            left = self.time_left(self.turn)
            return dataclasses.replace(limit, clock=left, increment=self.clock.increment)
        return DEFAULT_LIMIT if limit.is_empty else limit

    def time_left(self, color: Color) -> float | None:
        """A side's seconds, or None without a clock. The caller's clock runs during its turn."""
        color = as_color("color", color)
        if self.clock is None:
            return None
        ending = self.node.ending
        if ending and ending.termination is Termination.TIME and ending.winner is color.opponent:
            return 0.0
        left = self._banked(self.clock, color)
        if color is self.turn and self._caller_is_thinking():
            left -= perf_counter() - self._turn_began
        return max(0.0, left)

    def resign(self, color: Color | None = None) -> None:
        """`color` gives up. By default that is the caller, or the side to move if the caller has
        both sides or neither."""
        loser = (self._callers_side() or self.turn) if color is None else as_color("color", color)
        self.finish(loser.opponent, Termination.RESIGNATION)

    def finish(
        self,
        winner: Color | None,
        termination: Termination = Termination.RECORDED,
        reason: str = "",
    ) -> None:
        """End the game here with a result that the board does not show. None is a draw."""
        winner = None if winner is None else as_color("winner", winner)
        termination = Termination(termination)
        if termination in _BOARD_ENDS:
            raise InvalidValueError(f"only the board can end a game by '{termination}'")
        if winner is None and termination is not Termination.RECORDED:
            raise InvalidValueError(f"a game that ends by {termination} needs a winner")
        self._require_unfinished()
        self._end(Outcome(winner, termination), reason)

    # Changing the record, and moving about in it

    def undo(self, plies: int | None = None) -> list[Move]:
        """Take moves out of the record, and return their stones in playing order. The clocks go
        back too.

        Against a player, this takes back the caller's last move and the reply to it, so that it is
        the caller's turn again; otherwise one move. An ending that the board does not show, such as
        a resignation, is a step of its own. `plies` takes back exactly that many moves, and any
        such ending with them.
        """
        top, above = self.node, self.node
        if plies is not None:
            plies = require_int("plies", plies, 0)
        elif top.ending is not None:
            plies = 0
        else:
            plies = 2 if self._callers_side() is self.turn else 1
        if plies > self.ply:
            raise NoMoveError(
                f"cannot take back {plies} moves: only {self.ply} played"
                if self.ply
                else "there is no move to take back"
            )
        taken: list[Node] = []
        while len(taken) < plies and above.parent is not None:
            taken.append(above)
            above = above.parent
        if taken or top.ending:
            self._undone.append(
                _Undone(top, above.children, above.main, above.ending, above.reason)
            )
            self._turn_began = perf_counter()
        if taken:
            self.cursor.rewind(above)
            above.children = [child for child in above.children if child is not taken[-1]]
            above.main = None if above.main is taken[-1] else above.main
        elif top.ending:
            top.ending, top.reason = None, ""
        return _stones(taken[::-1])

    def redo(self) -> list[Move]:
        """Put back what the last `undo` took, unless the game has moved on since."""
        if not self._undone:
            raise NoMoveError("there is no move to redo")
        above, taken = self.node, list[Node]()
        node, above.children, above.main, above.ending, above.reason = self._undone.pop()
        while node is not above and node.parent is not None:
            taken.insert(0, node)
            node = node.parent
        for node in taken:
            self.cursor.enter(node)
        self._turn_began = perf_counter()
        return _stones(taken)

    def back(self) -> None:
        """Go to the position one move earlier."""
        if self.node.parent is None:
            raise NoMoveError("this is the start of the game")
        self.cursor.rewind(self.node.parent)
        self._begin_turn()

    def forward(self) -> None:
        """Go one move on along the current line."""
        if (following := self.node.next) is None:
            raise NoMoveError("this is the end of the line")
        self.cursor.enter(following)
        self._begin_turn()

    def goto(self, place: Node | int) -> None:
        """Go to a node, or to the position after that many moves of the main line."""
        if not isinstance(place, Node):
            line = [self._root, *self.mainline()]
            place = line[require_int("the move number", place, 0, len(line) - 1)]
        self.cursor = self._cursor_at(place)
        self._begin_turn()

    def add_variation(self, moves: Moves, after: Node | None = None) -> Node:
        """Record other moves from a node, by default the current one, without going there.
        Returns the node of the first."""
        above = self.node if after is None else after
        trial, line = self._cursor_at(above), list(moves_and_passes(moves))
        if not line:
            raise InvalidValueError("a variation needs at least one move")
        for move in line:
            trial.enter(Node(move, trial.node))
        main = above.main
        first = node = above.branch(line[0])
        above.main = main
        for move in line[1:]:
            node = node.branch(move)
        self._undone.clear()
        return first

    def validate(self) -> None:
        """Check every move of a tree that was built with `Node.add`."""
        cursor = Cursor(self._root, self._start)
        for node in self._root.walk():
            if node.parent is None:
                continue
            cursor.rewind(node.parent)
            if not node.forbidden:
                cursor.enter(node)
            elif node.children or not is_foul(cursor.board, node.move):
                raise IllegalMoveError(f"{node.text} is not a foul at the end of a line, as marked")

    # Saving and copying

    def save(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        *,
        encoding: str | None = None,
    ) -> None:
        """Write the record, atomically: as SGF, unless the suffix or `format` names another.
        `encoding` is for a RenLib library."""
        from pyengine.formats import write_games

        write_games([self], path, format, encoding=encoding)

    def to_sgf(self) -> str:
        """The record as SGF text. `pyengine.formats.parse_games` reads it."""
        from pyengine.formats import format_games

        return format_games([self])

    def copy(self) -> Game:
        """An independent game with the same record and the same players, and nothing to redo."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _root=self._root.copy(), _undone=[])
        twin._follow(self._branches())
        twin._turn_began = self._turn_began
        return twin

    __copy__ = copy

    def flipped(self) -> Game:
        """A copy that is mirrored top to bottom. The points in `Node.properties` are not."""
        start, twin = self.start, self.copy()

        def mirrored(move: Move) -> Move:
            return Move(move.x, start.height - 1 - move.y)

        for node in twin.root.walk():
            node.move = node.move and mirrored(node.move)
        black, white = ([mirrored(stone) for stone in start.stones(color)] for color in Color)
        twin._start = set_up(start, black, white, start.turn, map(mirrored, start.blocked))
        twin.goto(twin.node)
        return twin

    def __repr__(self) -> str:
        names = f"{self.black_name or 'Black'} v {self.white_name or 'White'}"
        state = self.outcome() or "unfinished"
        return f"<{type(self).__name__} {names}, {self.ply} moves: {state}>"

    def __getstate__(self) -> dict[str, Any]:
        names = ("black", "white", "limit", "assumed", "source_format")
        state = {name: getattr(self, name) for name in names}
        clock = None if self.clock is None else dataclasses.astuple(self.clock)
        record = {"sgf": self.to_sgf(), "branches": self._branches()}
        return {"version": _PICKLE_VERSION, "clock": clock, **state, **record}

    def __setstate__(self, state: dict[str, Any]) -> None:
        from pyengine.formats import parse_games

        fields = dict(state)
        if (version := fields.pop("version")) > _PICKLE_VERSION:
            raise FormatError(f"this game was pickled by a newer pyengine (format {version})")
        (read,) = parse_games(fields.pop("sgf"), "a pickled game", format="sgf")
        clock, branches = fields.pop("clock"), fields.pop("branches")
        vars(self).update(vars(read), **fields, clock=None if clock is None else Clock(*clock))
        self._follow(branches if version > 1 else _branches_of_version_1(self._root, branches))

    # The workings

    def _branches(self) -> list[int]:
        """Which child leads to the current node, at each move."""
        return [node.parent.children.index(node) for node in self.node.path() if node.parent]

    def _follow(self, branches: list[int]) -> None:
        node = self._root
        for branch in branches:
            node = node.children[branch]
        self.goto(node)

    def _cursor_at(self, node: Node) -> Cursor:
        require_type("node", node, Node)
        cursor = Cursor(self._root, self._start)
        for step in node.path():
            if step not in cursor.node.children:
                break
            cursor.enter(step)
        if cursor.node is not node:
            raise InvalidValueError(f"{node!r} is not in this game")
        return cursor

    def _begin_turn(self) -> None:
        self._undone.clear()
        self._turn_began = perf_counter()

    def _advance(self, move: Move | None, spent: float | None) -> bool:
        """Play and record a move. False if it came too late to count."""
        above, left = self.node, None
        node = above.child(move) or Node(move, above)
        if spent is not None and self.clock is not None:
            self.cursor.enter(node)  # an illegal move is refused before a late one
            self.cursor.rewind(above)
            if (left := self._charge(self.clock, spent)) is None:
                return False
        self.cursor.enter(node)
        if above.next is None:
            above.children = [node, *(child for child in above.children if child is not node)]
            above.main = node
        elif node not in above.children:
            above.children.append(node)
        if spent is not None:
            node.time, node.time_left = spent, left
        self._begin_turn()
        return True

    def _end(self, ending: Outcome, reason: str) -> None:
        self.node.ending, self.node.reason, self.node.main = ending, reason, None
        self._undone.clear()

    def _require_unfinished(self) -> None:
        if (outcome := self.outcome()) is not None:
            raise GameOverError(f"the game is over: {outcome}")

    def _charge(self, clock: Clock, spent: float) -> float | None:
        """The mover's clock after a move that took `spent`. Ends the game if that was too long."""
        left = clock.after(self._banked(clock, self.turn), spent)
        if left is None:
            self._end(Outcome(self.turn.opponent, Termination.TIME), "")
        return left

    def _banked(self, clock: Clock, color: Color) -> float:
        """A side's clock after its last timed move."""
        node = self.node.parent if color is self.turn else self.node
        while node is not None and node.parent is not None:
            if node.time_left is not None:
                return node.time_left
            node = node.parent.parent
        return clock.time

    def _caller_is_thinking(self) -> bool:
        at_rest = self.node.next or self.node.ending or self.cursor.board.is_game_over()
        return self.player is None and not at_rest

    def _callers_side(self) -> Color | None:
        """The caller's colour, if it has just one."""
        if (self.black is None) == (self.white is None):
            return None
        return Color.BLACK if self.black is None else Color.WHITE


def _stones(nodes: list[Node]) -> list[Move]:
    return [node.move for node in nodes if node.move is not None]


def _name_of(player: Player | None) -> str:
    if player is None:
        return ""
    if isinstance(name := getattr(player, "name", None), str):
        return name
    return "pyengine" if type(player) is Engine else type(player).__name__


def require_players(**players: Player | None) -> None:
    """Refuse, by its argument's name, what is neither None nor a player."""
    for name, player in players.items():
        if player is not None and not callable(getattr(player, "play", None)):
            raise TypeError(f"{name} must be None or have a play method, not {short_repr(player)}")


def _branches_of_version_1(root: Node, counted: list[int]) -> list[int]:
    """Those began after the last pass that no variation precedes, and skipped any other pass."""
    line = [root]
    while len(line[-1].children) == 1 and line[-1].main is not None:
        line.append(line[-1].main)
    while len(line) > 1 and not line[-1].is_pass:
        line.pop()
    branches, node = [0] * (len(line) - 1), line[-1]
    for count in counted:
        branches.append([i for i, child in enumerate(node.children) if child.move][count])
        node = node.children[branches[-1]]
    return branches
