"""`pbrain-pyengine`: our engine for Gomocup managers and GUIs, on standard input and output."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import IO, Any

from pyengine.engine import Engine, Params
from pyengine.errors import Error
from pyengine.gomocup.commands import Commands
from pyengine.gomocup.inbox import Inbox
from pyengine.gomocup.minds import EngineMind, Mind

# Seconds for the manager to read our move. A search that began at once could take the core on
# which it has just been woken, and the wait would be on our clock.
_PONDER_DELAY = 0.002


class Brain:
    """Answers each command in turn: with the engine, or with another `mind`."""

    def __init__(
        self,
        source: IO[bytes],
        sink: IO[bytes],
        params: Params | None = None,
        weights: str | None = None,
        level: int | None = None,
        *,
        ponder: bool = False,
        mind: Mind | None = None,
    ) -> None:
        self._sink = sink
        self._mind = mind or EngineMind(params, weights, level)
        self._mind.options.set(f"pondering {int(ponder)}")
        self._inbox = Inbox(source, self._mind)

    def run(self) -> None:
        try:
            self._serve()
        finally:
            self._inbox.release()
            self._mind.rest()

    def say(self, lines: Sequence[str]) -> None:
        self._sink.write("".join(f"{line}\n" for line in lines).encode("ascii", "replace"))
        self._sink.flush()

    def _serve(self) -> None:
        commands = Commands(self._mind)
        while (command := self._inbox.take()).word != "END":
            if command.yixin and not self._mind.options.yixin:
                from pyengine.gomocup.yixin import YixinCommands

                commands = YixinCommands(self._mind, commands.stones, self.say)
            if answer := commands.answer(command):
                self.say([*self._mind.remarks(), *answer])
                self._inbox.answered()
            if self._mind.would_ponder and self._inbox.stays_empty(_PONDER_DELAY):
                self._inbox.release()
                self._mind.ponder()
            if command.word in ("START", "RECTSTART", "INFO") and self._inbox.stays_empty():
                commands.use_a_pause()


def on_standard_streams(**options: Any) -> Brain:
    # Streams of our own: Python cannot exit while a thread reads sys.stdin, nor quietly after a
    # failed write to sys.stdout.
    return Brain(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0), **options)


def _engine_options(arguments: list[str]) -> dict[str, Any]:
    if not arguments:  # the usual case, which must start quickly
        return {}
    import argparse

    parser = argparse.ArgumentParser(
        "pbrain-pyengine",
        description="pyengine for Gomocup managers and Yixin-Board, on standard input and output.",
    )
    parser.add_argument("--params", metavar="FILE", help="a TOML parameter file")
    parser.add_argument("--weights", metavar="FILE", help="weights in place of the shipped ones")
    parser.add_argument("--level", metavar="1-10", type=int, help="how well to play")
    parser.add_argument("--ponder", action="store_true", help="think in the opponent's time")
    given = parser.parse_args(arguments)
    try:
        params = None if given.params is None else Params.load(given.params)
        Engine(1, 1, params, given.level, weights=given.weights).close()
    except (Error, OSError) as error:
        parser.exit(2, f"pbrain-pyengine: {error}\n")
    return vars(given) | {"params": params}


def main() -> int:
    try:
        on_standard_streams(**_engine_options(sys.argv[1:])).run()
    except (BrokenPipeError, KeyboardInterrupt):
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
