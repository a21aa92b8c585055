"""Makes a player of a plain function or a class, and the player who moves at random."""

from __future__ import annotations

import inspect
import sys
import traceback
from collections.abc import Callable
from typing import Any

from pyengine._util.checks import random_for, require_int, short_repr
from pyengine.board import Board, Move, as_move, move_text, require_unfinished
from pyengine.engine.search import Limit, Player, Result
from pyengine.errors import IllegalMoveError, PlayerError


class RandomPlayer:
    """Plays any legal move, each as likely as the others."""

    __module__ = "pyengine"

    name = "random"

    def __init__(self, seed: int | None = None) -> None:
        self._random = random_for(seed)

    def play(self, board: Board, limit: Limit | None = None) -> Result:
        require_unfinished(board)
        return Result(self._random.choice(board.legal_moves))


def as_player(source: Any, name: str | None = None, seed: int | None = None) -> Player:
    """A Player from a function of `(board)` or `(board, limit)`, or an object with such a `play`.

    A class, or a function that needs no argument, is called once to make one of those, with
    `seed` if it takes one. A move may be a Move, its text, its index or a Result. Anything else,
    and any exception, becomes a PlayerError that says where it happened.
    """
    name = name or getattr(source, "__name__", None) or type(source).__name__
    if _is_factory(source):
        seeded = seed is not None and "seed" in _parameters(source)
        try:
            source = source(seed=seed) if seeded else source()
        except Exception as error:
            raise PlayerError(f"making {name} {describe_error(error)}") from error
    choose = getattr(source, "play", source)
    if not callable(choose):
        raise PlayerError(
            f"{name} is {short_repr(source)}, not a player: give a function that takes a board"
        )
    return _Adapter(choose, name, source)


def describe_error(error: BaseException) -> str:
    """What another's code raised, and on which line: the end of a sentence."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    theirs = [frame for frame in frames if not frame.filename.startswith("<frozen")]
    where = f" ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else ""
    return f"raised {type(error).__name__}: {error}{where}"


def _parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    try:
        if sys.version_info >= (3, 14):  # where an annotation may name what was never imported
            from annotationlib import Format

            return dict(inspect.signature(function, annotation_format=Format.STRING).parameters)
        return dict(inspect.signature(function).parameters)
    except ValueError:  # compiled code need not say
        return {"board": inspect.Parameter("board", inspect.Parameter.POSITIONAL_ONLY)}


def _positional(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return [each for each in _parameters(function).values() if each.kind < each.KEYWORD_ONLY]


def _is_factory(source: Any) -> bool:
    if isinstance(source, type):
        return True
    if hasattr(source, "play") or not callable(source):
        return False
    return all(
        each.name == "seed" or (each.default is not each.empty and each.name != "board")
        for each in _positional(source)
    )


class _Adapter:
    def __init__(self, choose: Callable[..., Any], name: str, source: object) -> None:
        self._choose = choose
        self._takes_limit = any(
            each.name == "limit" or (each.default is each.empty and each.kind < each.VAR_POSITIONAL)
            for each in _positional(choose)[1:2]
        )
        self.name = name
        for method in ("stop", "stopping"):
            if callable(found := getattr(source, method, None)):
                setattr(self, method, found)

    def play(self, board: Board, limit: Limit) -> Result:
        own = board.copy()
        try:
            answer = self._choose(own, limit) if self._takes_limit else self._choose(own)
        except Exception as error:
            after = f"after {move_text(board.moves)}" if board.moves else "at its first move"
            raise PlayerError(f"{self.name} {describe_error(error)}, {after}") from error
        return answer if isinstance(answer, Result) else Result(self._move(answer, board))

    def _move(self, answer: Any, board: Board) -> Move:
        try:
            if isinstance(answer, (Move, str)):
                return as_move(answer)
            index = require_int("a move", answer)
        except (TypeError, ValueError):
            raise PlayerError(
                f"{self.name} answered {short_repr(answer)}, which is not a move: return"
                " Move(x=column, y=row), text such as 'h8', or the index y * width + x"
            ) from None
        if not 0 <= index < board.width * board.height:
            raise IllegalMoveError(f"the index {short_repr(index)} is off the board")
        return board.move_at(index)
