"""A brain on standard input and output: our engine as `pbrain-pyengine`, or any Python player.

The user's settings come from the command line, and from a file beside the program for the managers
that pass no arguments.
"""

from __future__ import annotations

import contextlib
import io
import os
import queue
import re
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from pyengine._util.checks import short_repr
from pyengine.engine import MAX_LEVEL, Engine, Params, StopToken
from pyengine.errors import Error, FormatError, InvalidValueError
from pyengine.gomocup.session import Session
from pyengine.gomocup.wire import STOPS, Command, read_commands

if TYPE_CHECKING:
    from pyengine.gomocup.yixin import Yixin

# Seconds for the manager to read our move. A search that began at once could take the core on
# which it has just been woken, and the wait would be on our clock.
_PONDER_DELAY = 0.002
_MOST_WAITING = 2048  # commands; a faster writer then waits for us
_END_PATIENCE = 0.3  # managers kill a brain half a second after END
# How the commands begin that only Yixin-Board sends. Its first is YXSHOWINFO.
_ONLY_YIXIN = re.compile(r"YX(SHOW|BOARD|BLOCK|HASH|NBEST|SEARCH|BALANCE|SWAP2)|START \d+ \d+$")
_NEW_POSITIONS = ("START", "YXSWAP2STEP1")
_REACTION = 0.2  # seconds: what comes sooner after a request is a script, not a change of mind


class Brain:
    """Answers each command in turn. `options` are those of a Session.

    A thread reads the commands, so that a stop or END gets through a search.
    """

    def __init__(self, source: IO[bytes], sink: IO[bytes], **options: Any) -> None:
        self.printed = io.StringIO()
        """Text to send as DEBUG lines, ahead of the next answer."""
        self._source, self._sink = read_commands(source), sink
        self._session = Session(**options)
        self._yixin: Yixin | None = None
        self._waiting: queue.Queue[Command] = queue.Queue(_MOST_WAITING)
        self._in_hand: Command | None = None
        self._has_reader = False

    def run(self) -> None:
        if self._session.served is None or hasattr(self._session.served, "stop"):
            with contextlib.suppress(RuntimeError):  # with no thread, play on, deaf in a search
                threading.Thread(target=self._read, daemon=True).start()
                self._has_reader = True
        answered = 0.0
        try:
            while (command := self._next()).word != "END":
                # A request that queued behind another has its own time.
                command.received = max(command.received, answered)
                self._in_hand = command
                if answer := self._answer(command):
                    self._say(answer)
                    answered = time.perf_counter()
                self._in_hand = None
        finally:
            self._session.stop_pondering()

    def _answer(self, command: Command) -> list[str]:
        if not self._yixin and _ONLY_YIXIN.match(f"{command.word} {command.rest}"):
            from pyengine.gomocup.yixin import Yixin

            self._yixin = Yixin(self._session, self._say)
        try:
            if command.problem:
                raise InvalidValueError(command.problem)
            return (self._yixin or self._session).answer(command)
        except (Error, MemoryError, OSError, RuntimeError) as error:
            cause = " ".join(str(error).split()) or "there is not enough memory"
            return [f"ERROR {cause}", *(self._yixin.after_error(command) if self._yixin else ())]

    def _say(self, lines: Sequence[str]) -> None:
        printed = [f"DEBUG {line}" for line in self.printed.getvalue().splitlines() if line.strip()]
        self.printed.truncate(self.printed.seek(0))
        self._sink.write("\n".join([*printed, *lines, ""]).encode("ascii", "replace"))
        self._sink.flush()

    def _next(self) -> Command:
        """Waits for a command, and puts any pause to use. The end of input reads as END."""
        with contextlib.suppress(queue.Empty):
            return self._waiting.get(timeout=_PONDER_DELAY if self._session.to_ponder else 0)
        self._session.use_a_pause()
        return self._waiting.get() if self._has_reader else next(self._source, Command("END"))

    def _read(self) -> None:
        """Queues the commands. A stop hurries every command that came before it."""
        stop = StopToken()
        try:
            for command in self._source:
                if command.word == "END":
                    break
                if command.word in STOPS or self._abandons(command):
                    stop.set()
                    stop = StopToken()
                command.stop = stop
                self._waiting.put(command)
            else:
                return  # a script that has only run out gets its answers in full
        except OSError:
            pass  # the manager has gone, which is as good as END
        finally:
            self._waiting.put(Command("END"))
        time.sleep(_END_PATIENCE)
        stop.set()

    def _abandons(self, command: Command) -> bool:
        """Yixin-Board sends no stop when the user starts a new game during a search."""
        held = self._in_hand
        if held is None or command.word not in _NEW_POSITIONS or not self._yixin:
            return False
        held.abandoned |= command.received - held.received > _REACTION
        return held.abandoned


def _on_standard_streams(**options: Any) -> Brain:
    # Streams of our own: Python cannot exit while a thread reads sys.stdin, nor quietly after a
    # failed write to sys.stdout.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    # All others get an empty input. On Windows a library such as NumPy looks at it as it loads, and
    # would wait for ever behind the thread that reads it.
    null = os.open(os.devnull, os.O_RDONLY)
    os.dup2(null, 0)
    os.close(null)
    return Brain(source, sink, **options)


def serve(player: Any, name: str | None = None) -> None:
    """Play for a Gomocup manager on standard input and output, until it says END.

    `player` is a function from a board to a move, or anything else that `as_player` takes. If it
    raises, or its move is illegal, the manager gets ERROR. What it prints goes to the manager as
    DEBUG lines, since any other stray line can lose the game.
    """
    from pyengine.engine.players import as_player

    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(BrokenPipeError):
        brain = _on_standard_streams(player=as_player(player, name))
        brain.printed = printed
        brain.run()


# The program and its settings

_FILES = ("pbrain-pyengine.ini", "pbrain-pyengine.ini.txt")  # Notepad adds .txt, and hides it
_MAX_BYTES = 64 * 1024
_YES, _NO = ("yes", "true", "on", "1"), ("no", "false", "off", "0")
_VALUES: dict[str, dict[str, int]] = {
    "level": {str(level): level for level in range(1, MAX_LEVEL + 1)},
    "ponder": {word: word in _YES for word in _YES + _NO},
}
_EXPECTED = f"write 'level = N' with N from 1 to {MAX_LEVEL}, 'ponder = yes' or 'ponder = no'"


def session_options() -> dict[str, Any]:
    """The arguments of a Session. The command line has the last word."""
    program = sys.executable if getattr(sys, "frozen", False) else sys.argv[0]
    # Rapfi's Yixin-Board passes this on Windows. We read UTF-8 in any case.
    given = _read_arguments([word for word in sys.argv[1:] if word != "--force-utf8"])
    try:
        return _read_files(Path(program).parent) | given
    except (FormatError, OSError) as error:
        return {"obstacle": str(error)}  # a GUI shows an ERROR, but not why a brain has exited


def _read_arguments(arguments: list[str]) -> dict[str, Any]:
    if not arguments:  # the usual case, which must start quickly
        return {}
    import argparse

    parser = argparse.ArgumentParser(
        "pbrain-pyengine",
        description="pyengine for Gomocup managers and Yixin-Board, on standard input and output.",
        epilog=f"It also reads level and ponder from a file {_FILES[0]} beside it.",
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("--params", metavar="FILE", help="a TOML parameter file")
    parser.add_argument("--weights", metavar="FILE", help="weights in place of the shipped ones")
    parser.add_argument("--level", metavar="1-10", type=int, help="how well to play")
    parser.add_argument("--ponder", action="store_true", help="think in the opponent's time")
    given = vars(parser.parse_args(arguments))
    try:
        if "params" in given:
            given["params"] = Params.load(given["params"])
        Engine(1, 1, given.get("params"), given.get("level"), weights=given.get("weights")).close()
    except (Error, OSError) as error:
        parser.exit(2, f"pbrain-pyengine: {error}\n")
    return given


def _read_files(folder: Path) -> dict[str, Any]:
    found: dict[str, tuple[str, object]] = {}
    for path in filter(Path.exists, (folder / name for name in _FILES)):
        for number, line in enumerate(_text_of(path).splitlines(), 1):
            if not (setting := re.sub(r"^\s*\[.*|[;#].*", "", line).strip()):
                continue  # a comment, or a [heading]
            key, _, word = setting.lower().replace(":", "=").partition("=")
            key, place = key.strip(), f"{path.name}, line {number}"
            if (value := _VALUES.get(key, {}).get(word.strip(" \t\"'"))) is None:
                raise FormatError(f"{place}: cannot read {short_repr(setting)}: {_EXPECTED}")
            if found.setdefault(key, (place, value))[1] != value:
                raise FormatError(f"{place}: {key} has another value in {found[key][0]}")
    return {key: value for key, (_, value) in found.items()}


def _text_of(path: Path) -> str:
    import json
    import unicodedata

    with path.open("rb") as file:
        if len(data := file.read(_MAX_BYTES + 1)) > _MAX_BYTES:
            raise FormatError(f"{path.name}: larger than the limit of {_MAX_BYTES // 1024} KB")
    # Keys and values are ASCII, so we need not tell code pages apart. That would take 30 MB.
    return unicodedata.normalize("NFKC", data.decode(json.detect_encoding(data), "replace"))


def main() -> int:
    try:
        _on_standard_streams(**session_options()).run()
    except (BrokenPipeError, KeyboardInterrupt):
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
