"""Play on the whole screen, with a cursor. Slow work runs on a thread, so keys always work."""

from __future__ import annotations

import asyncio
import contextlib

from prompt_toolkit import Application, print_formatted_text
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from pyengine.cli.terminal import view
from pyengine.cli.terminal.frame import Frame
from pyengine.cli.terminal.table import Table
from pyengine.cli.terminal.task import Finish, Task, Worker
from pyengine.cli.terminal.wrap import say

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_LONGEST_TYPED = 500
_TICK_SECONDS = 0.2


class Screen:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._frame = Frame(table)
        self._typed = ""
        self._worker = Worker()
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
            self._worker.close()
            self._table.study = None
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
            if shown != (shown := (table.clocks(), (table.study or table).status())):
                self._app.invalidate()

    def _bindings(self) -> KeyBindings:
        keys = KeyBindings()
        for name in _ARROWS:
            keys.add(name)(self._arrow)
        for name in ("c-c", "c-d"):
            keys.add(name)(lambda _: self._submit("quit"))
        for name in ("enter", "c-j"):
            keys.add(name)(self._enter)
        keys.add("backspace")(lambda _: self._set_typed(self._typed[:-1]))
        keys.add("escape")(self._escape)
        keys.add("<bracketed-paste>")(self._type)
        keys.add("<any>")(self._type)
        return keys

    def _arrow(self, event: KeyPressEvent) -> None:
        across, down = _ARROWS[event.key_sequence[0].key]
        self._typed = ""
        if (study := self._table.study) is None:
            self._frame.move_cursor(across, down)
        elif across:
            study.step(across)
        else:
            study.jump(down)

    def _enter(self, event: KeyPressEvent) -> None:
        if self._table.study is not None and not self._typed.strip():
            self._escape(event)
        else:
            self._submit(self._typed.strip() or str(self._frame.cursor))

    def _escape(self, _: KeyPressEvent) -> None:
        self._typed, self._table.notes = "", []
        if self._table.study is not None:
            self._table.study = None
            self._work()

    def _type(self, event: KeyPressEvent) -> None:
        if event.data.strip().isprintable():
            self._set_typed(self._typed + (event.data.strip() or " "))

    def _set_typed(self, text: str) -> None:
        self._typed = text[:_LONGEST_TYPED]

    def _submit(self, line: str) -> None:
        self._typed = ""
        if self._table.closed:
            return
        if self._frame.enter(line):
            self._work()
        if self._table.closed:
            self._app.exit()

    def _work(self) -> None:
        """Drop any work in hand, and start what the table now waits for."""
        loop = asyncio.get_running_loop()

        def done(task: Task, finish: Finish) -> None:
            with contextlib.suppress(RuntimeError):  # the screen has closed
                loop.call_soon_threadsafe(self._finish, task, finish)

        self._worker.replace(self._table.task(), done)

    def _finish(self, task: Task, finish: Finish) -> None:
        if task is not self._worker.task:
            return
        self._worker.task = None  # stopping it now would stop the pondering that follows it
        try:
            finish()
        except Exception as error:  # such as a player's crash: it is reported outside the screen
            self._table.closed = True
            self._app.exit(exception=error)
            return
        self._app.invalidate()
        self._work()
