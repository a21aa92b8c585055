"""The command `play`: it seats the players, and runs the game on the screen or by lines."""

# ruff: noqa: B008 (an option is declared as its parameter's default)
from __future__ import annotations

import contextlib
import dataclasses
import io
import os
import random
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import pyengine as pe
from pyengine import tictactoe
from pyengine._util.checks import require_int, short_repr
from pyengine.cli import files, note, options, printable, say, view
from pyengine.cli.options import engine_option, flag, group, option
from pyengine.cli.review import print_review
from pyengine.cli.table import Computer, Table
from pyengine.engine import MAX_LEVEL
from pyengine.game import Clock

HUMAN, ENGINE = "human", "engine"
_COLORS = {
    **dict.fromkeys(("black", "x", "first"), (True, False)),
    **dict.fromkeys(("white", "o", "second"), (False, True)),
    "both": (True, True),
    "none": (False, False),
}
_GAMES = ("connect5", "tictactoe")
_SAVED_PICTURES = ("sgf", "psq", "rec", "renlib")
"""`play` saves these, so --flip only turns their picture: their points keep their names."""
_LONGEST_LINE = 4096


def _start(
    reader: files.Reader = group(files.Reader),
    position: tuple[str, ...] = files.POSITION,
    ply: int | None = files.PLY,
    blocked: str | None = options.BLOCKED,
    game: str = option("--game NAME", "connect5 or tictactoe.", _GAMES[0]),
) -> files.Source:
    """With --flip, a game that comes by its names gets a mark that tells other commands so."""
    if (game := game.lower().replace("-", "")) not in _GAMES:
        raise pe.InvalidValueError(f"--game must be {' or '.join(_GAMES)}, not {short_repr(game)}")
    if game == "tictactoe":
        if reader.variant.keys() & {"size", "connect"}:
            raise pe.InvalidValueError("--game tictactoe fixes --size and --connect")
        reader.variant.update(size=3, connect=3)
    source = files.start(reader, position, ply, blocked)
    if source.flip and source.game.source_format not in _SAVED_PICTURES:
        source = dataclasses.replace(source, game=source.named())
        source.game.root.properties[files.FLIP_MARK] = ["1"]
    return source


def play(
    source: files.Source = group(_start),
    color: str = option(
        "--color SIDE",
        "Yours: black (or x, first), white (o, second), random, both, or none to watch.",
        "black",
    ),
    opponent: str = option(
        "--opponent PLAYER", "Any player of `pyengine match`, or a Gomocup brain.", ENGINE
    ),
    black: str | None = option("--black PLAYER", "Black's player, or human."),
    white: str | None = option("--white PLAYER", "White's player, or human."),
    explain: bool = flag("--explain", "Show the moves' scores: exact in tic-tac-toe."),
    save: Path | None = option("--save FILE", "Save the games as they go."),
    swap2: bool = flag("--swap2", "Open with Swap2. --color first sets the three stones."),
    limit: pe.Limit | None = group(options.limit),
    clock: float | None = options.CLOCK,
    increment: float = options.INCREMENT,
    level: int | None = engine_option("--level 1-10", "1 is the easiest, and 10 the default."),
    ponder: bool = flag("--ponder", "Think in your time too, at full strength.", "Engine"),
    make_engine: Callable[..., pe.Engine] = group(options.engine_maker),
    seed: int | None = engine_option("--seed N", "Repeat the random choices."),
) -> None:
    """Play in the terminal: the arrow keys and Enter, or typed moves. The engine takes a second."""
    if clock is None and increment:
        raise pe.InvalidValueError("--increment needs --clock")
    game_clock = None if clock is None else Clock(clock, increment)
    file = None if save is None else files.GameFile(save, [source])
    notes = [*source.notes, *(file.check(source.game) if file else ())]
    rng = random.Random(seed)
    humans = zip((black, white), _human_sides(color, rng), strict=True)
    names = [given or (HUMAN if human else opponent) for given, human in humans]

    with contextlib.ExitStack() as stack:

        def seat(number: int, name: str) -> Computer | None:
            own_seed = rng.getrandbits(32)
            if name == HUMAN:
                return None
            if name != ENGINE:
                from pyengine.players import LEVELS, parse_entrant

                entrant = parse_entrant(name)
                player = stack.enter_context(entrant.seated(number, own_seed))
                computer = Computer(player, entrant.name, LEVELS.get(entrant.kind), entrant.limit)
                takes_level = ENGINE not in names and "level" not in entrant.options
                if level is not None and computer.levels and takes_level:
                    computer.set_level(require_int("--level", level, 1, computer.levels))
                return computer
            engine = stack.enter_context(make_engine(level=level, seed=own_seed))
            exact = tictactoe.is_tictactoe(source.game.board) and level is None
            perfect = tictactoe.PerfectPlayer(own_seed) if exact else None
            name = f"pyengine level {level or MAX_LEVEL}"
            return Computer(engine, name, MAX_LEVEL, perfect=perfect)

        seats = seat(0, names[0]), seat(1, names[1])
        table = Table(source, seats, limit, game_clock, file, explain, swap2, ponder, seed)
        stack.enter_context(_leaving_on_signals())
        stack.callback(table.close)
        _run(table, notes)


def _human_sides(color: str, rng: random.Random) -> tuple[bool, bool]:
    name = rng.choice(("black", "white")) if color.lower() == "random" else color.lower()
    if name not in _COLORS:
        choices = "black, white, both, none, random"
        raise pe.InvalidValueError(f"--color must be one of {choices}, not {short_repr(color)}")
    return _COLORS[name]


@contextlib.contextmanager
def _leaving_on_signals() -> Iterator[None]:
    """A closed terminal or a `kill` ends the game as Ctrl-C does, and leaves no brain running."""

    def leave(number: int, _: object) -> None:
        for each in replaced:  # a shell passes a hang-up on, so it can come twice
            signal.signal(each, signal.SIG_IGN)
        sys.exit(128 + number)

    is_main = threading.current_thread() is threading.main_thread()
    ending = [each for each in signal.Signals if each.name in ("SIGHUP", "SIGTERM") and is_main]
    replaced = [each for each in ending if signal.getsignal(each) is signal.SIG_DFL]
    for each in replaced:
        signal.signal(each, leave)
    try:
        yield
    finally:
        for each in replaced:
            signal.signal(each, signal.SIG_DFL)


def _run(table: Table, notes: list[str]) -> None:
    for text in notes:
        note(text)
    at_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if at_terminal and os.environ.get("TERM") != "dumb" and not os.environ.get("NO_COLOR"):
        from pyengine.cli.screen import Screen

        table.notes += map(printable, notes)  # the screen covers what was printed
        Screen(table).run()
    else:
        _play_by_lines(table)


def _play_by_lines(table: Table) -> None:
    """For pipes, and for terminals that cannot move the cursor. It goes on until the input ends
    or, unless a person is at the keyboard, until the game does."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    stays = table.has_person and bool(sys.stdin) and sys.stdin.isatty()
    say(table.help_line())
    drawn = None
    while True:
        picture = view.draw(table, table.game.board, view.advice(table), coloured=False)
        if picture != drawn:
            print("\n", *(piece for _, piece in picture.whole()), sep="", end="")
        texts = view.ranked(table), table.message, *table.notes, table.clocks(), table.status()
        say("\n".join(filter(None, texts)))
        drawn, table.notes = picture, []
        if table.game.is_game_over() and not stays:
            return
        if computer := table.computer:
            table.accept(computer, table.question(computer)())
        elif not (line := _next_line()) or (sequel := table.enter(line)) == "quit":
            return
        elif sequel == "review":
            with pe.Engine() as engine:
                done = table.reviewer()(engine)
            print()
            print_review(done, table.side, table.names)


def _next_line() -> str:
    """Its start, if it is endless; nothing at the end of input."""
    line = rest = sys.stdin.readline(_LONGEST_LINE) if sys.stdin else ""
    while rest and not rest.endswith("\n"):
        rest = sys.stdin.readline(_LONGEST_LINE)
    return line.lstrip("\ufeff")
