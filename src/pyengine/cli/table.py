"""The games at the terminal: who plays, what a person can type, and what is said and saved."""

from __future__ import annotations

import dataclasses
import datetime
import difflib
import functools
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter
from typing import Any, Literal

import pyengine as pe
from pyengine import jsonable, tictactoe
from pyengine._util.checks import short_repr
from pyengine.board import move_text
from pyengine.cli import describe, files, options
from pyengine.cli.review import ending
from pyengine.game import Clock
from pyengine.review import Review, review, score_words

Sequel = Literal["changed", "review", "quit"] | None
"""What a line leaves for the terminal to do. None is nothing but to show the message."""

_COMMANDS = {
    "undo": "take back your last move",
    "redo": "put it back",
    "hint": "show a good move",
    "level N": "set the computer's level",
    "review": "find the errors so far",
    "flip": "turn the board over",
    "resign": "give up this game",
    "new": "start again",
    "save FILE": "keep the game",
    "quit": "leave",
}
_SHORT = {"u": "undo", "h": "hint", "n": "new", "q": "quit", "exit": "quit", "?": "help"}
_ADVICE_SECONDS = 0.5
_EXPLAINED_MOVES = 5


@dataclass
class Computer:
    """A player that is not a person. Its `limit`, if it has one, replaces the game's."""

    player: pe.Player
    name: str
    levels: int | None = None
    """Its highest level, if it has levels."""
    limit: pe.Limit | None = None
    perfect: pe.Player | None = None
    """Plays in its place until a level is set."""

    def set_level(self, level: int) -> None:
        self.player.level, self.perfect = level, None  # type: ignore[attr-defined]
        self.name = f"{self.name.partition(':')[0].partition(' level ')[0]} level {level}"

    def play(self, board: pe.Board, limit: pe.Limit) -> pe.Result:
        """The result's time is what the move costs on the clock. A brain omits its start-up."""
        began = perf_counter()
        result = (self.perfect or self.player).play(board, self.limit or limit)
        if getattr(self.player, "times_itself", False):
            return result
        return dataclasses.replace(result, time=perf_counter() - began)

    @property
    def swap2(self) -> Callable[[pe.Board, pe.Limit], pe.Swap2Choice] | None:
        """None leaves its choices to `Swap2`."""
        own = getattr(self.player, "swap2", None)
        return own and (lambda board, limit: own(board, self.limit or limit))


@dataclass(eq=False)
class Table:
    """Each game starts from `source`, and every change is saved in `autosave`.

    A method that changes the game returns a sentence on what it did, for `changed`.
    """

    source: files.Source
    seats: tuple[Computer | None, Computer | None]
    """Black's and White's, or with `swap2` the first and the second player's. None is a person."""
    limit: pe.Limit | None
    clock: Clock | None
    autosave: files.GameFile | None
    explain: bool
    swap2: bool
    ponder: bool
    seed: int | None
    notes: list[str] = field(default_factory=list)
    """Text that is too long for a message."""

    def __post_init__(self) -> None:
        start = self.source.game
        self._files = [self.autosave] if self.autosave else []
        self._earlier: list[tuple[pe.Game, pe.Swap2 | None]] = []  # the games that `new` left
        self._saved_by_hand: pe.Game | None = None
        # Does the first game do more to its source than add moves at the end?
        self._departs = self.swap2 or bool(start.node.children or start.node.ending)
        self._asked = perf_counter()
        self.computers = [each for each in self.seats if each is not None]
        self.has_person, self.flip = None in self.seats, self.source.flip
        self.is_tictactoe = tictactoe.is_tictactoe(start.board)
        self.names = jsonable.names_on(start.board)
        self._begin()
        self.changed()

    def close(self) -> None:
        """The last save. If it fails, the error gives the moves, which are nowhere else."""
        if problem := self._save_as_we_go(is_last=True):
            raise pe.Error(f"{problem} Its moves: {move_text(self.game.moves)}")

    @property
    def opening(self) -> pe.Swap2 | None:
        """The Swap2 opening, until the colours are settled. Meanwhile `game` has its stones."""
        return None if self._opening is None or self._opening.is_over else self._opening

    @property
    def computer(self) -> Computer | None:
        """The computer whose turn it is."""
        if (opening := self.opening) is not None:
            return self.seats[opening.seat]
        player = None if self.game.is_game_over() else self.game.player
        return player if isinstance(player, Computer) else None

    @property
    def side(self) -> pe.Color:
        """Whose chances a review shows: the person's, if there is just one."""
        only_white = self.game.white is None and self.game.black is not None
        return pe.Color.WHITE if only_white else pe.Color.BLACK

    def status(self) -> str:
        if (opening := self.opening) is not None:
            if self.computer:
                return "Swap2. The computer is thinking"
            who = "" if self.computers else f"{('First', 'Second')[opening.seat]} player: "
            return f"Swap2. {who}{opening.prompt()}{' (type black or white)' * opening.can_take}"
        if (outcome := self.game.outcome()) is not None:
            return ending(outcome, self.names)
        return f"{self.names[self.game.turn]} {'is thinking' if self.computer else 'to move'}"

    def clocks(self) -> str:
        """Such as "Black 4:59   White 5:00". Empty without a clock."""
        clocks = []
        for color in pe.Color:
            if (left := self.game.time_left(color)) is not None:
                if color is self.game.turn and self.computer:
                    left = max(0.0, left - (perf_counter() - self._asked))
                minutes, seconds = divmod(math.ceil(left), 60)
                clocks.append(f"{self.names[color]} {minutes}:{seconds:02}")
        return "   ".join(clocks)

    def changed(self, message: str = "") -> None:
        """Save the game, and drop the advice on the position before."""
        self.message = f"{self._save_as_we_go()} {message}".strip()
        self.hint: pe.Move | None = None
        self.scores: dict[pe.Move, str] = {}
        """With `explain`, those of the moves that the side to move has."""
        for computer in self.computers:
            if isinstance(computer.player, pe.Engine):
                computer.player.stop_pondering()
        if not self.explain or self.opening is not None or self.game.is_game_over():
            return
        if self.is_tictactoe:
            exact = tictactoe.PerfectPlayer().scores(self.game.board)
            self.scores = {move: tictactoe.verdict(score) for move, score in exact.items()}
        elif self.computer is None:
            best = self._adviser.analyse(self.game.board, self._advice_limit(), _EXPLAINED_MOVES)
            self.scores = {line.move: str(line.score) for line in best.lines}

    # What a person can do

    def help_line(self) -> str:
        move = "a square's number, 1 to 9" if self.is_tictactoe else "a move such as b2"
        return f"Type {move}, or: {', '.join(_COMMANDS)}."

    def enter(self, line: str) -> Sequel:
        """Carry out a typed line. The answer, or the refusal, is the `message`."""
        self.notes = []
        try:
            return self._carry_out(line.strip())
        except (pe.Error, ValueError, OSError) as error:
            self.message = describe(error) + "."
            return None

    def _carry_out(self, line: str) -> Sequel:
        word, _, rest = " ".join(line.split(None, 1)).partition(" ")
        match word := _SHORT.get(word.lower(), word.lower()):
            case "quit":
                return "quit"
            case "review" if self.game.mainline():
                self.changed()
                return "review"
            case "review":
                raise pe.NoMoveError("there are no moves to review")
            case "undo" | "redo" | "resign" | "new" if rest:
                raise pe.InvalidValueError(f"{word} takes nothing after it")
            case "undo" | "redo" | "resign" | "new":
                self.changed(getattr(self, word)())
                return "changed"
            case "level" if rest:
                self.changed(self.set_level(rest))
                return "changed"
            case "level":
                self.message = self.levels()
            case "" | "help":
                self.notes = [f"{name:10}{meaning}" for name, meaning in _COMMANDS.items()]
                self.message = self.help_line()
            case "hint":
                self.message = self.give_hint()
            case "flip":
                self.flip = not self.flip
                self.message = f"Row 1 is at the {'bottom' if self.flip else 'top'}."
            case "save" if name := rest.strip("'\""):  # it may be quoted, as for a shell
                self.save_as(Path(os.path.expanduser(name)))  # noqa: PTH111 (Path's can raise)
                self.message = f"Saved as {rest}."
            case "save":
                self.message = "Name the file, as in: save game.sgf"
            case _:
                self.changed(self.play(self._read_choice(line)))
                return "changed"
        return None

    def _read_choice(self, line: str) -> pe.Move | pe.Color:
        color = options.SIDES.get(line.lower().removeprefix("take").strip())
        if color is not None and self.opening is not None:
            return color
        if self.is_tictactoe and line.isdecimal():
            if line not in [str(number) for number in range(1, 10)]:
                raise pe.InvalidMoveError(f"the squares are 1 to 9, not {short_repr(line)}")
            return self.game.board.move_at(int(line) - 1)
        try:
            return pe.Move.parse(line)
        except pe.InvalidMoveError:
            words = [name.split()[0] for name in _COMMANDS]
            for word in difflib.get_close_matches(line.lower()[:20], words, 1, 0.7):
                problem = f"cannot read {short_repr(line)}: the nearest command is {word}"
                raise pe.InvalidMoveError(problem) from None
            raise

    def play(self, choice: pe.Move | pe.Color) -> str:
        """A stone, or in a Swap2 opening a colour."""
        if self.computer is not None:
            raise pe.IllegalMoveError("It is not your turn")
        if isinstance(choice, pe.Move) and (why := self.game.board.why_illegal(choice)):
            raise pe.IllegalMoveError(jsonable.reworded(why, self.names))
        if (opening := self.opening) is None:
            assert isinstance(choice, pe.Move)
            self._push(choice)
            return ""
        if isinstance(choice, pe.Move):
            opening.push(choice)
        else:
            opening.take(choice)
        return self._follow(opening)

    def undo(self) -> str:
        """Take back a turn, and say what went. Before a new game's first, take back `new`."""
        if self._earlier and self._is_untouched():
            self.game, self._opening = self._earlier.pop()
            self.game.goto(self.game.node)  # restarts the turn's clock
            return "Back to the previous game."
        before = self.game.node.path()
        if self.opening is None:
            self.game.undo()
        if (opening := self._opening) is not None and (
            not opening.is_over or self.game.ply < len(opening.board.moves)
        ):
            opening.undo()
            self._follow(opening)
        self._departs |= self.game.ply < self.source.game.ply
        taken = " ".join(node.text for node in before[self.game.ply :])
        return f"Took back {taken or ('the choice of colour' if self.opening else 'the result')}."

    def redo(self) -> str:
        before = self.game.ply
        self.game.redo()
        nodes = self.game.node.path()[before:]
        return f"Put back {' '.join(node.text for node in nodes) or 'the result'}."

    def resign(self) -> str:
        if self.opening is not None:
            raise pe.InvalidValueError("nobody has a colour to resign yet")
        self.game.resign()
        return ""

    def new(self) -> str:
        self._save_as_we_go()  # a clock may have run out since the last change
        if not self._is_untouched():
            self._earlier.append((self.game, self._opening))
        self._begin()
        return "A new game."

    def levels(self) -> str:
        said = [
            f"{getattr(each.player, 'level', None) or each.levels} of {each.levels}"
            for each in self.computers
            if each.levels
        ]
        if not said:
            raise pe.InvalidValueError("no player in this game has levels")
        return f"Level {' and '.join(dict.fromkeys(said))}; 1 is the easiest."

    def set_level(self, text: str) -> str:
        """Of each computer that has levels. The record says when it changed."""
        self.levels()
        highest = min(each.levels for each in self.computers if each.levels)
        if text not in map(str, range(1, highest + 1)):
            problem = f"the level must be from 1 to {highest}, not {short_repr(text)}"
            raise pe.InvalidValueError(problem)
        for computer in (each for each in self.computers if each.levels):
            old = computer.name
            computer.set_level(int(text))
            if computer.name != old and self.game.ply > self.source.game.ply:
                self._remark(f"{old} became level {text} after move {self.game.ply}.")
        self._name_players()
        return self.levels()

    def give_hint(self) -> str:
        if self.opening is not None and self.opening.can_take:
            choice = self._adviser.swap2(self.game.board, self._advice_limit(), add_two=False)
            return f"Hint: take {choice.color}."
        adviser = tictactoe.PerfectPlayer() if self.is_tictactoe else self._adviser
        self.hint = hint = self.game.hint(self._advice_limit(), adviser)
        board = self.game.board
        square = f" (square {board.index(hint) + 1})" * self.is_tictactoe
        text = f"Hint: {hint}{square} {self._adviser.explain(board, hint)}."
        return jsonable.reworded(text, self.names)

    @functools.cached_property
    def _adviser(self) -> pe.Engine:
        """At full strength, whatever the opponent's level."""
        return pe.Engine(hash_mb=16)

    def _advice_limit(self) -> pe.Limit:
        limit = self.game.next_limit()
        return dataclasses.replace(limit, time=min(_ADVICE_SECONDS, limit.time or _ADVICE_SECONDS))

    # Slow work. Each function that is returned changes nothing, so it suits any thread.

    def reviewer(self, **watchers: Any) -> Callable[[pe.Engine], Review]:
        """Reviews the game so far. A limit that is not a time holds for the review too."""
        limit = self.limit if self.limit and (self.limit.depth or self.limit.nodes) else None
        return functools.partial(review, self.game.copy(), limit=limit, **watchers)

    def question(self, computer: Computer) -> Callable[[], pe.Result | pe.Swap2Choice]:
        """Asks the computer whose turn it is. The answer is for `accept`."""
        self._asked = perf_counter()
        if (opening := self.opening) is not None:
            return opening.ask
        return functools.partial(computer.play, self.game.board, self.game.next_limit())

    def accept(self, computer: Computer, answer: pe.Result | pe.Swap2Choice) -> None:
        """Take the computer's turn, unless its time has run out."""
        if isinstance(answer, pe.Result):
            self._accept_move(computer, answer)
        elif (opening := self.opening) is not None:
            self._accept_choice(opening, answer)

    def _accept_move(self, computer: Computer, result: pe.Result) -> None:
        side, board = self.names[self.game.turn], self.game.board
        try:
            self._push(result.move, result.time)
        except pe.IllegalMoveError as error:
            if self.game.is_game_over():
                return self.changed()
            raise pe.IllegalMoveError(f"{computer.name} made an illegal move: {error}") from None
        engine = computer.player if isinstance(computer.player, pe.Engine) else None
        score = score_words(result.score) if engine else str(result.score)
        score = tictactoe.verdict(result.score) if self.is_tictactoe else score
        figures = f" ({score}, depth {result.depth})" if result.depth else ""
        proved = f" The game is proved: {score}." * (result.stopped_by is pe.StoppedBy.PROOF)
        self.changed(f"{side} plays {result.move}{figures}.{proved}")
        if engine and self.ponder and self.has_person and computer.perfect is None:
            engine.ponder_after(board, result)
        return None

    def _accept_choice(self, opening: pe.Swap2, choice: pe.Swap2Choice) -> None:
        opening.apply(choice)
        colours, stones = self._follow(opening), move_text(choice.moves)
        if choice.color is None:
            self.changed(f"The computer sets {stones}.")
        else:
            self.changed(colours + f" White plays {stones}." * bool(stones))

    # The record

    def _begin(self) -> None:
        start, self._opening = self.source.game, None
        if self.swap2:
            self._opening = pe.Swap2(start.board, *self.seats, self.limit, self.seed)
            self._follow(self._opening)
            return
        self.game = game = start.copy()
        game.black, game.white = self.seats
        game.limit, game.clock, game.date = self.limit, self.clock, start.date or _today()
        game.undo(0)  # a resignation or the like: play goes on from the position
        game.node.main = None  # the file's later moves become a variation
        if self.clock is not None:
            for node in game.node.path():
                node.time_left = None  # of an earlier clock
        game.goto(game.node)  # starts the turn, with nothing to redo
        self._name_players()

    def _follow(self, opening: pe.Swap2) -> str:
        """Bring `game` up to date after a step of the opening, and say who has which colour."""
        self.game = opening.game(clock=self.clock) if opening.is_over else pe.Game(opening.board)
        self.game.date = _today()
        if mark := self.source.game.root.properties.get(files.FLIP_MARK):
            self.game.root.properties[files.FLIP_MARK] = mark
        if not opening.is_over:
            return ""
        if len(self.computers) == 1:
            return f"You are {self.names[self.side]}."
        return f"{opening.prompt()}."

    def _push(self, move: pe.Move, spent: float | None = None) -> None:
        self.game.push(move, time=spent)
        self.game.node.main = None  # where a file has this move too, the game need not follow it

    def _name_players(self) -> None:
        """A name from a file stays. If another now plays that side, the record says so."""
        start, game = self.source.game, self.game
        for side, player in (("black", game.black), ("white", game.white)):
            old, new = getattr(start, f"{side}_name"), getattr(player, "name", "")
            setattr(game, f"{side}_name", old or new)
            text = f"{new or 'A person'} played {side.title()} from move"
            is_other = old and old != new and (new or old.startswith("pyengine"))
            if is_other and text not in game.root.comment:
                self._remark(f"{text} {start.ply + 1}.")

    def _remark(self, sentence: str) -> None:
        self.game.root.comment = f"{self.game.root.comment}\n{sentence}".removeprefix("\n")

    def _is_untouched(self) -> bool:
        """Has this game nothing but its start and, against a person, the computer's first turn?"""
        start, moves = self.source.game, self.game.moves
        most = start.ply
        if self.seats[start.turn is pe.Color.WHITE] is not None and self.has_person:
            most += 3 if self.swap2 else 1
        follows = all(a == b for a, b in zip(moves, start.moves, strict=False))
        return follows and self.game.ply <= most and self.game.node.ending is None

    # Saving

    def save_as(self, path: Path) -> None:
        file = next((each for each in self._files if files.same_file(each.path, path)), None)
        if file is None:
            self._files.append(file := files.GameFile(path, [self.source]))
        self.notes += file.check(self.game)
        self._put(file, self._record())
        self.notes += file.write(is_last=file is not self.autosave)
        if file is self.autosave:
            self._saved_by_hand = self.game

    def _save_as_we_go(self, is_last: bool = False) -> str:
        """Returns a sentence if it failed. A game that nobody has played in displaces no other."""
        if (file := self.autosave) is None:
            return ""
        has_work = not self._is_untouched() or self.game is self._saved_by_hand
        is_wanted = has_work or (file.is_new and not self._earlier)
        try:
            self._put(file, self._record() if is_wanted else None)
            file.put(("new", len(self._earlier) + 1), None)  # one that `undo` has taken back
            self.notes += file.write(is_last)
        except (pe.Error, OSError) as error:
            return f"The game is not saved: {describe(error)}."
        return ""

    def _put(self, file: files.GameFile, game: pe.Game | None) -> None:
        place = ("new", len(self._earlier)) if self._earlier else file.place_of(self.source)
        file.put(place, game, keep_old=self._departs and game is not self.source.game)

    def _record(self) -> pe.Game:
        """The game to save: a file's own until play goes on, and with the file's clock times."""
        start, game = self.source.game, self.game
        at_end = start.node is start.last and game.ply == start.ply
        if self.source.path is not None and at_end and self._is_untouched():
            return start
        if self.clock is not None:
            game = game.copy()
            for node, was in zip(game.node.path(), start.node.path(), strict=False):
                if node.time_left is None:
                    node.time_left = was.time_left
        return game


def _today() -> str:
    return datetime.datetime.now().astimezone().date().isoformat()
