"""Play on the whole screen, with a cursor. The computer thinks on a thread, so keys always work."""

from __future__ import annotations

import asyncio
import contextlib
import threading

from prompt_toolkit import Application, print_formatted_text
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Dimension, FormattedTextControl, HSplit, Layout, Window

import pyengine as pe
from pyengine.cli.terminal.table import Table
from pyengine.cli.terminal.view import Text, draw

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_KEYS = "Arrows and Enter, or type a move, undo, hint, resign, new, save FILE or quit"
_LONGEST_TYPED = 500
_STOP_SECONDS = 0.01


class Screen:
    def __init__(self, table: Table) -> None:
        self._table = table
        width, height = table.game.board.size
        self._cursor = pe.Move(width // 2, height // 2)
        self._typed = ""
        self._thinking: tuple[threading.Thread, pe.Player] | None = None
        board = FormattedTextControl(lambda: FormattedText(self._board()), show_cursor=False)
        footer = FormattedTextControl(lambda: FormattedText(self._footer()))
        windows = [
            Window(board, dont_extend_height=True),
            Window(footer, height=Dimension(min=3), dont_extend_height=True, wrap_lines=True),
            Window(),
        ]
        self._app: Application[None] = Application(
            Layout(HSplit(windows)), key_bindings=self._bindings(), full_screen=True
        )

    def run(self) -> None:
        """Until the user quits. The last position stays in the terminal."""
        try:
            with contextlib.suppress(EOFError):
                self._app.run(pre_run=self._think)
        finally:
            self._stop_thinking()
        print_formatted_text(FormattedText(draw(self._table)), end="")
        if self._table.game.is_game_over():
            print(self._table.status())

    def _board(self) -> Text:
        table = self._table
        waiting = not table.game.is_game_over() and None in (table.game.black, table.game.white)
        just_played = table.game.moves[-1:] == [self._cursor] and table.computer_to_move
        return draw(table, self._cursor if waiting and not just_played else None)

    def _footer(self) -> Text:
        return [
            ("bold", self._table.status()),
            ("", f"  {self._table.message}\n> {self._typed}"),
            ("fg:#808080", f"{'' if self._typed else self._cursor}\n{_KEYS}"),
        ]

    def _bindings(self) -> KeyBindings:
        keys = KeyBindings()
        for name in _ARROWS:
            keys.add(name)(self._move_cursor)
        for name in ("c-c", "c-d"):
            keys.add(name)(lambda _: self._submit("quit"))
        keys.add("enter")(lambda _: self._submit(self._typed.strip() or str(self._cursor)))
        keys.add("c-j")(lambda _: self._submit(self._typed.strip() or str(self._cursor)))
        keys.add("backspace")(lambda _: self._set_typed(self._typed[:-1]))
        keys.add("escape")(lambda _: self._set_typed(""))
        keys.add("<bracketed-paste>")(self._type)
        keys.add("<any>")(self._type)
        return keys

    def _move_cursor(self, event: KeyPressEvent) -> None:
        across, down = _ARROWS[event.key_sequence[0].key]
        width, height = self._table.game.board.size
        x, y = self._cursor.x + across, self._cursor.y + down
        self._cursor = pe.Move(min(max(x, 0), width - 1), min(max(y, 0), height - 1))
        self._typed = ""

    def _type(self, event: KeyPressEvent) -> None:
        if event.data.strip().isprintable():
            self._set_typed(self._typed + (event.data.strip() or " "))

    def _set_typed(self, text: str) -> None:
        self._typed = text[:_LONGEST_TYPED]

    def _submit(self, line: str) -> None:
        self._typed = ""
        if self._table.closed:
            return
        if self._table.enter(line):
            self._stop_thinking()
            self._think()
        self._cursor = self._table.hint or self._cursor
        if self._table.closed:
            self._app.exit()

    def _think(self) -> None:
        game = self._table.game
        if (player := game.player) is None or game.is_game_over() or self._table.closed:
            return
        board, limit, loop = game.board, game.next_limit(), asyncio.get_running_loop()

        def work() -> None:
            answer: pe.Result | Exception
            try:
                answer = player.play(board, limit)
            except Exception as error:  # raised again on the main thread
                answer = error
            with contextlib.suppress(RuntimeError):  # the screen has closed
                loop.call_soon_threadsafe(self._answered, thread, answer)

        thread = threading.Thread(target=work, daemon=True)
        self._thinking = thread, player
        thread.start()

    def _answered(self, thread: threading.Thread, answer: pe.Result | Exception) -> None:
        if self._thinking is None or self._thinking[0] is not thread:
            return
        self._thinking = None
        if isinstance(answer, Exception):
            self._app.exit(exception=answer)
            return
        self._table.accept(answer)
        self._app.invalidate()
        self._think()

    def _stop_thinking(self) -> None:
        if self._thinking is None:
            return
        (thread, player), self._thinking = self._thinking, None
        while thread.is_alive():  # its search may not have begun yet
            getattr(player, "stop", lambda: None)()
            thread.join(_STOP_SECONDS)
