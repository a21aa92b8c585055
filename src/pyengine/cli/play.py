"""pyengine play."""

from __future__ import annotations

import contextlib
import os
import random
import sys
from pathlib import Path
from typing import Annotated

import typer

import pyengine as pe
from pyengine import tictactoe
from pyengine._util.checks import shown
from pyengine.cli import options
from pyengine.cli.terminal import lines
from pyengine.cli.terminal.table import Table
from pyengine.notation.writing import format_for

HUMAN, ENGINE = "human", "engine"
_COLORS = {
    "black": (True, False),
    "white": (False, True),
    "both": (True, True),
    "none": (False, False),
}
_ALIASES = {"x": "black", "first": "black", "o": "white", "second": "white"}
_GAMES = ("connect5", "tictactoe")


def command(
    position: options.Position = None,
    game: Annotated[str, typer.Option(metavar="NAME", help="connect5 or tictactoe.")] = _GAMES[0],
    color: Annotated[
        str,
        typer.Option(
            "--color",
            "--colour",
            metavar="SIDE",
            help="Yours: black (or x, first), white (o, second), random, both, or none to watch.",
        ),
    ] = "black",
    opponent: Annotated[
        str,
        typer.Option(
            metavar="PLAYER",
            help="Any player of `pyengine match`, or a Gomocup brain.",
        ),
    ] = ENGINE,
    black: Annotated[
        str | None, typer.Option(metavar="PLAYER", help="Black's player, or human.")
    ] = None,
    white: Annotated[
        str | None, typer.Option(metavar="PLAYER", help="White's player, or human.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the moves' scores: exact in tic-tac-toe.")
    ] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the game on leaving.")
    ] = None,
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    index: options.Index = None,
    ply: options.Ply = None,
    time: options.Time = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    level: options.Level = None,
    threads: options.Threads = 1,
    hash_mb: options.Hash = 64,
    params: options.Params = None,
    weights: options.Weights = None,
    seed: options.Seed = None,
) -> None:
    """Play in the terminal: the arrow keys and Enter, or typed moves. The engine takes a second."""
    if (game := game.lower().replace("-", "")) not in _GAMES:
        raise pe.InvalidValueError(f"--game must be {' or '.join(_GAMES)}, not {shown(game)}")
    if game == "tictactoe":
        if size is not None or connect is not None:
            raise pe.InvalidValueError("--game tictactoe fixes --size and --connect")
        size, connect = "3", 3
    if save is not None:  # find out now, and not after the game
        format_for(save)
        if not save.absolute().parent.is_dir():
            raise pe.InvalidValueError(f"--save: there is no folder {save.parent}")
    board = options.load_board(position, size, connect, rule, index, ply)
    limit = options.make_limit(time, depth, nodes)
    rng = random.Random(seed)

    with contextlib.ExitStack() as stack:

        def seat(number: int, name: str) -> pe.Player | None:
            own_seed = rng.getrandbits(32)
            if name == HUMAN:
                return None
            if name != ENGINE:
                return _guest(name, number, own_seed, stack)
            if tictactoe.is_tictactoe(board) and level is None:
                return tictactoe.PerfectPlayer(own_seed)
            engine = options.make_engine(threads, hash_mb, params, weights, level, own_seed)
            return stack.enter_context(engine)

        humans = zip((black, white), _human_sides(color, rng), strict=True)
        names = [given or (HUMAN if human else opponent) for given, human in humans]
        table = Table(pe.Game(board, seat(0, names[0]), seat(1, names[1]), limit), explain)
        try:
            _run(table)
        finally:
            if save is not None:
                table.game.save(save)


def _human_sides(color: str, rng: random.Random) -> tuple[bool, bool]:
    name = _ALIASES.get(color.lower(), color.lower())
    if name == "random":
        name = rng.choice(("black", "white"))
    if name not in _COLORS:
        choices = ", ".join([*_COLORS, "random"])
        raise pe.InvalidValueError(f"--color must be one of {choices}, not {shown(color)}")
    return _COLORS[name]


class _Limited:
    """A player whose description gave it a limit of its own."""

    def __init__(self, player: pe.Player, limit: pe.Limit | None, name: str) -> None:
        self._player, self._limit, self.name = player, limit, name
        self.stop = getattr(player, "stop", lambda: None)

    def play(self, board: pe.Board, limit: pe.Limit) -> pe.Result:
        return self._player.play(board, self._limit or limit)


def _guest(text: str, seat: int, seed: int, stack: contextlib.ExitStack) -> pe.Player:
    from pyengine.players.parsing import parse_entrant

    entrant = parse_entrant(text)
    return _Limited(stack.enter_context(entrant.seated(seat, seed)), entrant.limit, entrant.name)


def _run(table: Table) -> None:
    at_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if at_terminal and os.environ.get("TERM") != "dumb" and not os.environ.get("NO_COLOR"):
        from pyengine.cli.terminal.screen import Screen

        Screen(table).run()
    else:
        lines.run(table)
