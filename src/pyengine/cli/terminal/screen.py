"""Play on the whole screen, with a cursor. Slow work runs on a thread, so keys always work."""

from __future__ import annotations

import asyncio
import contextlib
import threading
from concurrent.futures import Future

from prompt_toolkit import Application, print_formatted_text
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from pyengine.cli.options import say
from pyengine.cli.terminal import view
from pyengine.cli.terminal.table import Finish, Table
from pyengine.engine import StopToken

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_LONGEST_TYPED = 500
_TICK_SECONDS = 0.2
_LEAVING_SECONDS = 2.0


class Screen:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._frame = view.Frame(table)
        self._typed = ""
        self._token = StopToken()
        self._thread: threading.Thread | None = None
        self._app: Application[None] = Application(
            Layout(Window(FormattedTextControl(self._text))),
            key_bindings=self._bindings(),
            full_screen=True,
        )

    def run(self) -> None:
        """Until the user quits. The last position stays in the terminal."""
        try:
            with contextlib.suppress(EOFError):
                self._app.run(pre_run=self._start)
        finally:
            self._token.set()
            if self._thread is not None:
                self._thread.join(_LEAVING_SECONDS)
            self._table.leave_review()
            with contextlib.suppress(OSError):  # the terminal has closed
                print_formatted_text(FormattedText(view.draw(self._table)), end="")
        if self._table.game.is_game_over():
            say(self._table.status())

    def _text(self) -> FormattedText:
        size = self._app.output.get_size()
        lines = self._frame.lines(self._typed, size.columns, size.rows)
        return FormattedText([piece for line in lines for piece in (("", "\n"), *line)][1:])

    def _start(self) -> None:
        self._app.create_background_task(self._tick())
        self._work()

    async def _tick(self) -> None:
        """Redraw what changes by itself: the clocks, and a review's progress."""
        shown = None
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            table = self._table
            if shown != (shown := (table.clocks(), table.status())):
                self._app.invalidate()

    def _bindings(self) -> KeyBindings:
        keys = KeyBindings()
        for name in _ARROWS:
            keys.add(name)(self._arrow)
        for name in ("c-c", "c-d"):
            keys.add(name)(lambda _: self._submit("quit"))
        for name in ("enter", "c-j"):
            keys.add(name)(self._enter)
        keys.add("backspace")(self._backspace)
        keys.add("escape")(self._escape)
        keys.add("<bracketed-paste>")(self._type)
        keys.add("<any>")(self._type)
        return keys

    def _arrow(self, event: KeyPressEvent) -> None:
        self._typed = ""
        step = self._frame.step_review if self._table.is_reviewing else self._frame.move_cursor
        step(*_ARROWS[event.key_sequence[0].key])

    def _enter(self, event: KeyPressEvent) -> None:
        if self._table.is_reviewing and not self._typed.strip():
            self._escape(event)
        else:
            self._submit(self._typed.strip() or str(self._frame.cursor))

    def _escape(self, _: KeyPressEvent) -> None:
        self._typed, self._table.notes = "", []
        if self._table.leave_review():
            self._work()

    def _type(self, event: KeyPressEvent) -> None:
        if event.data.strip().isprintable():
            self._typed = (self._typed + (event.data.strip() or " "))[:_LONGEST_TYPED]

    def _backspace(self, _: KeyPressEvent) -> None:
        self._typed = self._typed[:-1]

    def _submit(self, line: str) -> None:
        self._typed = ""
        if self._table.closed:
            return
        if self._frame.enter(line):
            self._work()
        if self._table.closed:
            self._app.exit()

    def _work(self) -> None:
        """Stop the work in hand, and start what the table now waits for. This never blocks, since
        a user's player may be stuck: it is the new thread that waits for the old one."""
        self._token.set()
        if (work := self._table.work()) is None:
            return
        token, earlier, loop = StopToken(), self._thread, asyncio.get_running_loop()

        def run() -> None:
            if earlier is not None:
                earlier.join()
            if token.is_set():
                return
            outcome: Future[Finish] = Future()
            try:
                outcome.set_result(work(token))
            except Exception as error:
                outcome.set_exception(error)
            with contextlib.suppress(RuntimeError):  # the screen has closed
                loop.call_soon_threadsafe(self._finish, token, outcome)

        self._token, self._thread = token, threading.Thread(target=run, daemon=True)
        self._thread.start()

    def _finish(self, token: StopToken, outcome: Future[Finish]) -> None:
        if token.is_set():
            return
        try:
            outcome.result()()
        except Exception as error:  # such as a player's crash: it is reported outside the screen
            self._table.closed = True
            self._app.exit(exception=error)
            return
        self._app.invalidate()
        self._work()
