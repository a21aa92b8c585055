"""A game at the terminal: what each typed line does, and what is said about it."""

from __future__ import annotations

import contextlib
import difflib
import math
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import pyengine as pe
from pyengine import tictactoe
from pyengine._util.checks import shown
from pyengine.board import move_text
from pyengine.cli import describe, review_table
from pyengine.cli.terminal.adviser import Adviser
from pyengine.cli.terminal.computer import Computer
from pyengine.cli.terminal.sitting import Sitting
from pyengine.cli.terminal.study import Study
from pyengine.cli.terminal.task import Finish, Task

COMMANDS = {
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
_TAKEN = {"black": pe.Color.BLACK, "white": pe.Color.WHITE}
_TAKEN |= {"x": pe.Color.BLACK, "o": pe.Color.WHITE}


class Table:
    """With `explain`, it keeps the scores of the moves that the side to move has."""

    def __init__(
        self,
        game: pe.Game,
        explain: bool = False,
        *,
        flip: bool = False,
        swap2: bool = False,
        ponder: bool = False,
        seed: int | None = None,
    ) -> None:
        self.sitting = Sitting(game, swap2, seed)
        self._explain, self._ponder = explain, ponder
        self._adviser = Adviser()
        self._asked = perf_counter()
        self.is_tictactoe = tictactoe.is_tictactoe(game.board)
        self.names = review_table.names_on(game.board)
        self.flip = flip
        self.message = ""
        self.notes: list[str] = []
        """Text that is too long for a message."""
        self.hint: pe.Move | None = None
        self.scores: dict[pe.Move, str] = {}
        self.study: Study | None = None
        self.closed = False
        self._moved()

    @property
    def game(self) -> pe.Game:
        return self.sitting.game

    @property
    def help(self) -> str:
        move = "a square's number, 1 to 9" if self.is_tictactoe else "a move such as b2"
        return f"Type {move}, or: {', '.join(COMMANDS)}."

    def status(self) -> str:
        thinking = self.sitting.computer is not None
        if (opening := self.sitting.opening) is not None:
            who = "" if self.sitting.computers else f"{('First', 'Second')[opening.seat]} player: "
            if thinking:
                return "Swap2. The computer is thinking"
            return f"Swap2. {who}{opening.prompt()}{' (type black or white)' * opening.can_take}"
        if (outcome := self.game.outcome()) is not None:
            return review_table.ending(outcome, self.names)
        return f"{self.names[self.game.turn]} {'is thinking' if thinking else 'to move'}"

    def clocks(self) -> dict[pe.Color, str]:
        """Each side's time, such as "Black 4:59". Empty without a clock."""
        clocks = {}
        for color in pe.Color:
            if (left := self.game.time_left(color)) is None:
                return {}
            if color is self.game.turn and self.sitting.computer and self.study is None:
                left = max(0.0, left - (perf_counter() - self._asked))
            minutes, seconds = divmod(math.ceil(left), 60)
            clocks[color] = f"{self.names[color]} {minutes}:{seconds:02}"
        return clocks

    def task(self, own_progress: bool = True) -> Task | None:
        """What must be worked out before a person can go on: a review, or the computer's turn."""
        if self.study is not None:
            return None if self.study.review else self.study.task(own_progress)
        if self.closed or (computer := self.sitting.computer) is None:
            return None
        self._asked = perf_counter()
        opening, board, limit = self.sitting.opening, self.game.board, self.game.next_limit()

        def run() -> Finish:
            if opening is not None:
                choice = opening.ask()
                return lambda: self._accept_choice(opening, choice)
            result, spent = computer.timed_play(board, limit)
            return lambda: self._accept(computer, result, spent)

        return Task(run, computer.stopping)

    def enter(self, line: str) -> bool:
        """Carry out a typed line. False if it changed nothing that a task depends on."""
        word, _, rest = " ".join(line.split(None, 1)).partition(" ")
        word, rest = _SHORT.get(word.lower(), word.lower()), rest.strip()
        was_studying, self.study, self.notes = self.study is not None, None, []
        try:
            return self._carry_out(word, rest, line.strip()) or was_studying
        except (pe.Error, OSError) as error:
            self.message = describe(error) + "."
            return was_studying

    def _carry_out(self, word: str, rest: str, line: str) -> bool:
        changes: dict[str, Callable[[], str]] = {
            "undo": self.sitting.undo,
            "redo": lambda: f"Put back {move_text(self.game.redo()) or 'the result'}.",
            "resign": self._resign,
            "new": self._new,
        }
        if word in changes and rest:
            raise pe.InvalidValueError(f"{word} takes nothing after it")
        if word in changes:
            self._moved(changes[word]())
        elif word == "quit":
            self.closed = True
        elif word == "review":
            self._review()
        elif word == "level" and rest:
            self._set_level(rest)
        elif (answer := self._answer(word, rest)) is not None:
            self.message = answer
            return False
        else:
            self._play(line)
        return True

    def _answer(self, word: str, rest: str) -> str | None:
        """Carry out a command that leaves the game as it is. None if `word` is not one."""
        if word in ("", "help"):
            self.notes = [f"{name:10}{meaning}" for name, meaning in COMMANDS.items()]
            return self.help
        if word == "hint":
            self.hint = self._adviser.hint(self.game)
            return f"Hint: {self._called(self.hint)}."
        if word == "level":
            return self._levels()
        if word == "flip":
            self.flip = not self.flip
            return f"Row 1 is at the {'bottom' if self.flip else 'top'}."
        if word == "save" and rest:
            self.game.save(_path(rest))
            return f"Saved as {rest}."
        return "Name the file, as in: save game.sgf" if word == "save" else None

    def _play(self, line: str) -> None:
        opening, color = self.sitting.opening, _TAKEN.get(line.lower().removeprefix("take").strip())
        move = None if opening is not None and color is not None else self._read_move(line)
        if self.sitting.computer is not None:
            raise pe.IllegalMoveError("It is not your turn")
        if move is not None:
            self.sitting.push(move)
            self._moved(keep_pondering=not self.game.is_game_over())
        elif opening is not None and color is not None:
            opening.take(color)
            self.sitting.follow_opening()
            self._moved(self._colours())

    def _read_move(self, line: str) -> pe.Move:
        if self.is_tictactoe and line.isdecimal():
            if line not in [str(number) for number in range(1, 10)]:
                raise pe.InvalidMoveError(f"the squares are 1 to 9, not {shown(line)}")
            return self.game.board.move_at(int(line) - 1)
        words = [name.split()[0] for name in COMMANDS]
        for word in difflib.get_close_matches(line.lower()[:20], words, 1, 0.7):
            raise pe.InvalidMoveError(f"cannot read {shown(line)}: the nearest command is {word}")
        return pe.Move.parse(line)

    def _called(self, move: pe.Move) -> str:
        return (
            f"{move} (square {self.game.board.index(move) + 1})" if self.is_tictactoe else str(move)
        )

    def _resign(self) -> str:
        if self.sitting.opening is not None:
            raise pe.InvalidValueError("nobody has a colour to resign yet")
        self.game.resign()
        return ""

    def _new(self) -> str:
        self.sitting.new()
        return "A new game."

    def _review(self) -> None:
        """For the person's side. A limit that is not a time holds for the review too."""
        only_white = self.game.white is None and self.game.black is not None
        limit = self.game.limit
        limit = limit if limit is not None and (limit.depth or limit.nodes) else None
        self.study = Study(self.game, pe.Color.WHITE if only_white else pe.Color.BLACK, limit)
        self.message = ""
        self._stop_pondering()

    def _levels(self) -> str:
        said = [f"{each.level} of {each.levels}" for each in self.sitting.computers if each.levels]
        if not said:
            raise pe.InvalidValueError("no player in this game has levels")
        return f"Level {' and '.join(dict.fromkeys(said))}; 1 is the easiest."

    def _set_level(self, text: str) -> None:
        self._levels()
        highest = min(each.levels for each in self.sitting.computers if each.levels)
        if text not in [str(level) for level in range(1, highest + 1)]:
            raise pe.InvalidValueError(f"the level must be from 1 to {highest}, not {shown(text)}")
        self._stop_pondering()
        self.sitting.set_level(int(text))
        self.message = self._levels()

    def _accept(self, computer: Computer, result: pe.Result, spent: float) -> None:
        """Play the computer's move, unless its time has run out."""
        side = self.names[self.game.turn]
        try:
            self.game.push(result.move, time=spent)
        except pe.IllegalMoveError as error:
            if not self.game.is_game_over():
                raise pe.IllegalMoveError(
                    f"{computer.name} made an illegal move: {error}"
                ) from None
            self._moved()
            return
        score = tictactoe.verdict(result.score) if self.is_tictactoe else None
        score = score or computer.words(result.score) or str(result.score)
        figures = f" ({score}, depth {result.depth})" if result.depth else ""
        proved = result.stopped_by is pe.StoppedBy.PROOF
        verdict = f" The game is proved: {score}." if proved else ""
        self._moved(f"{side} plays {result.move}{figures}.{verdict}")
        if self._ponder and self.sitting.has_person and not proved:
            computer.ponder(self.game.board, result)

    def _accept_choice(self, opening: pe.Swap2, choice: pe.Swap2Choice) -> None:
        opening.apply(choice)
        self.sitting.follow_opening()
        stones = move_text(choice.moves)
        if choice.color is None:
            self._moved(f"The computer sets {stones}.")
        else:
            self._moved(self._colours() + f" White plays {stones}." * bool(stones))

    def _colours(self) -> str:
        """Who has which colour, once Swap2 has settled it."""
        mine = [self.game.black is None, self.game.white is None]
        if mine.count(True) == 1:
            return f"You are {self.names[pe.Color.BLACK if mine[0] else pe.Color.WHITE]}."
        comments = (node.comment for node in self.game.mainline())
        return "".join(comments).removeprefix("Swap2. ")

    def _moved(self, message: str = "", keep_pondering: bool = False) -> None:
        self.message, self.hint, self.scores = message, None, {}
        if not keep_pondering:
            self._stop_pondering()
        if self._explain and self.sitting.opening is None and not self.game.is_game_over():
            self.scores = self._adviser.scores(self.game)

    def _stop_pondering(self) -> None:
        for computer in self.sitting.computers:
            computer.stop_pondering()


def _path(text: str) -> Path:
    """A name may be quoted, as it would be for a shell."""
    path = Path(text[1:-1] if text[0] == text[-1] and text[0] in "'\"" else text)
    with contextlib.suppress(RuntimeError):  # a ~name with no home folder
        path = path.expanduser()
    return path
