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
from pyengine.cli.terminal.computer import Computer
from pyengine.cli.terminal.table import Table
from pyengine.game import Clock
from pyengine.notation.writing import format_for
from pyengine.players import parse_entrant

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
    flip: Annotated[bool, typer.Option("--flip", help="Put row 1 at the bottom.")] = False,
    swap2: Annotated[
        bool,
        typer.Option("--swap2", help="Open with Swap2. --color first sets the three stones."),
    ] = False,
    size: options.Size = None,
    connect: options.Connect = None,
    rule: options.Rule = None,
    index: options.Index = None,
    ply: options.Ply = None,
    time: options.Time = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    clock: options.Clock = None,
    increment: options.Increment = 0.0,
    level: options.Level = None,
    ponder: Annotated[
        bool,
        typer.Option(
            "--ponder", help="Think in your time too, at full strength.", rich_help_panel="Engine"
        ),
    ] = False,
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
        options.require_folder("--save", save)
    if ply is None:
        start = options.load_game(position, size, connect, rule, index)
    else:
        start = pe.Game(options.load_board(position, size, connect, rule, index, ply))
    board = start.board
    if clock is None and increment:
        raise pe.InvalidValueError("--increment needs --clock")
    limit = pe.Limit(time=time, depth=depth, nodes=nodes)
    start.limit = None if limit.is_empty else limit
    start.clock = None if clock is None else Clock(clock, increment)
    rng = random.Random(seed)

    with contextlib.ExitStack() as stack:

        def seat(number: int, name: str) -> pe.Player | None:
            own_seed = rng.getrandbits(32)
            if name == HUMAN:
                return None
            if name != ENGINE:
                return _guest(name, number, own_seed, stack)
            exact = tictactoe.is_tictactoe(board) and level is None
            engine = options.make_engine(threads, hash_mb, params, weights, level, own_seed)
            perfect = tictactoe.PerfectPlayer(own_seed) if exact else None
            return Computer(stack.enter_context(engine), perfect=perfect)

        humans = zip((black, white), _human_sides(color, rng), strict=True)
        names = [given or (HUMAN if human else opponent) for given, human in humans]
        start.black, start.white = seat(0, names[0]), seat(1, names[1])
        table = Table(start, explain, flip=flip, swap2=swap2, ponder=ponder, seed=seed)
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


def _guest(text: str, seat: int, seed: int, stack: contextlib.ExitStack) -> pe.Player:
    entrant = parse_entrant(text)
    return Computer(stack.enter_context(entrant.seated(seat, seed)), entrant.name, entrant.limit)


def _run(table: Table) -> None:
    at_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if at_terminal and os.environ.get("TERM") != "dumb" and not os.environ.get("NO_COLOR"):
        from pyengine.cli.terminal.screen import Screen

        Screen(table).run()
    else:
        lines.run(table)
