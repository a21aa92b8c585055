"""A game at the terminal: what each typed line does, and what is said about it."""

from __future__ import annotations

import dataclasses
from pathlib import Path

import pyengine as pe
from pyengine import tictactoe
from pyengine.cli import describe

HELP = "Type a move such as b2, or: undo, hint, resign, new, save FILE, quit."
_HINT_TIME = 0.5
_EXPLAINED_MOVES = 5


class Table:
    """With `explain`, it keeps the scores of the moves that the side to move has."""

    def __init__(self, game: pe.Game, explain: bool = False) -> None:
        self._start = game.copy()
        self._explain = explain
        self._adviser: pe.Engine | None = None
        self.game = game
        self.is_tictactoe = tictactoe.is_tictactoe(game.board)
        self.message = ""
        self.hint: pe.Move | None = None
        self.scores: dict[pe.Move, str] = {}
        self.closed = False
        self._moved()

    @property
    def computer_to_move(self) -> bool:
        return not self.game.is_game_over() and self.game.player is not None

    def side(self, color: pe.Color) -> str:
        return tictactoe.MARKS[color] if self.is_tictactoe else color.name.title()

    def status(self) -> str:
        if (outcome := self.game.outcome()) is None:
            doing = "is thinking" if self.computer_to_move else "to move"
            return f"{self.side(self.game.turn)} {doing}"
        if outcome.winner is None:
            return f"{outcome}."
        return f"{outcome}.".replace(outcome.winner.name.title(), self.side(outcome.winner))

    def accept(self, result: pe.Result) -> None:
        """Play the computer's move."""
        side = self.side(self.game.turn)
        self.game.push(result.move, time=result.time)
        score = tictactoe.verdict(result.score) if self.is_tictactoe else result.score
        figures = f" ({score}, depth {result.depth})" if result.depth else ""
        self._moved(f"{side} plays {result.move}{figures}.")

    def enter(self, line: str) -> bool:
        """Carry out a typed line. False if it changed nothing that a search depends on."""
        word, _, rest = line.strip().partition(" ")
        try:
            return self._carry_out(word.lower(), rest.strip(), line)
        except (pe.Error, OSError) as error:
            self.message = describe(error) + "."
            return False

    def _carry_out(self, word: str, rest: str, line: str) -> bool:
        if word in ("q", "quit", "exit"):
            self.closed = True
        elif word in ("u", "undo"):
            self._undo()
        elif word == "resign":
            self.game.resign()
            self._moved()
        elif word in ("n", "new"):
            self.game = self._start.copy()
            self._moved("A new game.")
        elif word in ("h", "hint"):
            self._give_hint()
            return False
        elif word == "save" and rest:
            self.game.save(Path(rest).expanduser())
            self.message = f"Saved as {rest}."
            return False
        elif word in ("", "?", "help", "save") or self.computer_to_move:
            self.message = HELP if word in ("", "?", "help", "save") else "It is not your turn."
            return False
        else:
            self.game.push(line)
            self._moved()
        return True

    def _undo(self) -> None:
        taken = self.game.undo()
        self._moved(f"Took back {' '.join(map(str, taken)) or 'the result'}.")

    def _give_hint(self) -> None:
        player = tictactoe.PerfectPlayer() if self.is_tictactoe else self._engine()
        self.hint = self.game.hint(self._short_limit(), player)
        self.message = f"Hint: {self.hint}."

    def _moved(self, message: str = "") -> None:
        self.message, self.hint, self.scores = message, None, {}
        if not self._explain or self.game.is_game_over():
            return
        board = self.game.board
        if self.is_tictactoe:
            exact = tictactoe.PerfectPlayer().scores(board)
            self.scores = {move: tictactoe.verdict(score) for move, score in exact.items()}
        elif not self.computer_to_move:
            lines = self._engine().analyse(board, self._short_limit(), _EXPLAINED_MOVES).lines
            self.scores = {line.move: str(line.score) for line in lines}

    def _engine(self) -> pe.Engine:
        if self._adviser is None:
            self._adviser = pe.Engine(hash_mb=16)
        return self._adviser

    def _short_limit(self) -> pe.Limit:
        limit = self.game.next_limit()
        return dataclasses.replace(limit, time=min(_HINT_TIME, limit.time or _HINT_TIME))
