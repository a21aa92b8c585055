"""Play on the whole screen, with a cursor. Slow work runs on a thread, so keys always work."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from threading import Event
from typing import Any

from prompt_toolkit import Application, layout, print_formatted_text
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.data_structures import Point
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout.processors import AfterInput, BeforeInput

import pyengine as pe
from pyengine.board import move_text
from pyengine.cli import say, view, wrapped
from pyengine.cli.review import judgement, verdict
from pyengine.cli.table import Computer, Table
from pyengine.cli.view import Text
from pyengine.engine import StopToken
from pyengine.review import Review, score_words

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_KEYS = "Arrows and Enter, or type {move}, undo, redo, hint, review, help or quit"
_REVIEW_KEYS = "Left and Right step, Up and Down go to the errors, Enter returns to the game"
_TICK_SECONDS = 0.25
_NARROWEST_NOTES = 34
_BETTER_PLIES = 5


class Screen:
    def __init__(self, table: Table) -> None:
        self._table, board = table, table.game.board
        self._cursor = pe.Move(board.width // 2, board.height // 2)
        self._follows_cursor = False  # or else the board scrolls to its last move
        self._share: float | None = None  # of a review's work; None outside a review
        self._review: Review | None = None
        self._index = 0  # of the reviewed move on show
        self._typed = Buffer(multiline=False)
        self._worker = pe.EnginePool(1)  # a stuck player holds up only this thread
        self._task: asyncio.Task[None] | None = None
        self._app: Application[None] = Application(
            self._layout(),
            key_bindings=self._bindings(),
            full_screen=True,
            refresh_interval=_TICK_SECONDS if table.clock else None,
            before_render=lambda _: self._draw(),
        )

    def run(self) -> None:
        """Until the user quits. The last position stays in the terminal."""
        table = self._table
        try:
            with contextlib.closing(self._worker), contextlib.suppress(EOFError):
                self._app.run(pre_run=self._resume)
        finally:
            with contextlib.suppress(OSError):  # the terminal has closed
                picture = view.draw(table, table.game.board, {})
                print_formatted_text(FormattedText(picture.whole()), end="")
        if table.game.is_game_over():
            say(table.status())

    # Keys

    def _bindings(self) -> KeyBindings:
        keys = KeyBindings()
        for name in _ARROWS:
            keys.add(name)(self._arrow)
        for name in ("c-c", "c-d"):
            keys.add(name)(lambda _: self._submit("quit"))
        keys.add("enter")(self._enter)
        keys.add("escape", eager=True)(self._escape)
        return keys

    def _arrow(self, event: KeyPressEvent) -> None:
        """In a review, across is a move earlier or later, and down is to the nearest error."""
        across, down = _ARROWS[event.key_sequence[0].key]
        self._typed.reset()
        if self._share is not None:
            stops = [each.number - 1 for each in self._review or () if across or each.is_flagged]
            ahead = [stop for stop in stops if (stop - self._index) * (across or down) > 0]
            self._index = (min if across + down > 0 else max)(ahead, default=self._index)
            return
        width, height = self._table.game.board.size
        x, y = self._cursor.x + across, self._cursor.y + (-down if self._table.flip else down)
        self._cursor = pe.Move(min(max(x, 0), width - 1), min(max(y, 0), height - 1))
        self._follows_cursor = True

    def _enter(self, event: KeyPressEvent) -> None:
        if (line := self._typed.text.strip()) or self._share is None:
            self._submit(line or str(self._cursor))
        else:
            self._escape(event)

    def _escape(self, _: KeyPressEvent) -> None:
        self._typed.reset()
        self._table.notes = []
        if self._share is not None:
            self._resume()

    def _submit(self, line: str) -> None:
        table, before = self._table, self._table.game.moves
        self._typed.reset()
        if self._app.is_done:
            return
        sequel = table.enter(line)
        if sequel == "quit":
            self._app.exit()
        elif sequel == "review":
            self._start(self._review_game(), share=0.0)
        elif sequel == "changed" or self._share is not None:
            self._resume()
        played = table.game.moves[-1] if table.game.moves[:-1] == before and sequel else None
        self._cursor, self._follows_cursor = table.hint or played or self._cursor, True

    # Slow work

    def _resume(self) -> None:
        self._start(self._take_turns())

    def _start(self, work: Coroutine[Any, Any, None], share: float | None = None) -> None:
        """In place of the work in hand. An error, such as a player's crash, ends the screen."""

        def finish(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and (error := task.exception()) and not self._app.is_done:
                self._app.exit(exception=error)

        if self._task is not None:
            self._task.cancel()
        self._share, self._review, self._task = share, None, asyncio.create_task(work)
        self._task.add_done_callback(finish)

    async def _take_turns(self) -> None:
        while computer := self._table.computer:
            self._table.accept(computer, await self._ask(computer))
            self._follows_cursor = False
            self._app.invalidate()

    def _ask(self, computer: Computer) -> pe.Job[pe.Result | pe.Swap2Choice]:
        question, token = self._table.question(computer), StopToken()

        def think(_: pe.Engine) -> pe.Result | pe.Swap2Choice:
            with token.stops(computer.player):
                return question()

        return self._worker.submit(think, token.set)

    async def _review_game(self) -> None:
        def note(share: float, _: Review | None) -> None:
            if self._task is task:
                self._share = share
                self._app.invalidate()

        task, cancel = asyncio.current_task(), Event()
        reviewer = self._table.reviewer(progress=note, cancel=cancel)
        self._review = done = await self._worker.submit(reviewer, cancel.set)
        point = done.turning_point
        self._index = min(point.number if point else len(done), len(done)) - 1
        self._app.invalidate()

    # Drawing

    def _layout(self) -> layout.Layout:
        """The letters, the numbers and the points share a focus, and so scroll together."""

        def pane(
            lines: Callable[[], list[Text]], across: bool = False, down: bool = False, **size: Any
        ) -> layout.Window:
            control = layout.FormattedTextControl(
                lambda: FormattedText([bit for line in lines() for bit in (("", "\n"), *line)][1:]),
                get_cursor_position=lambda: Point(self._focus.x * across, self._focus.y * down),
            )
            margins = layout.ScrollOffsets(top=2, bottom=2, left=4, right=4)
            return layout.Window(control, scroll_offsets=margins, dont_extend_height=True, **size)

        self._picture = picture = view.draw(self._table, self._table.game.board, {})
        top, wide = len(picture.letters), layout.Dimension(max=len(picture.letters[0]), weight=99)
        numbers = pane(lambda: [[("", f"{n:>2}")] for n in self._picture.numbers], down=True)
        letters = pane(lambda: [[("", line)] for line in picture.letters], True, height=top)
        points = pane(lambda: self._picture.points, True, True)
        board = [
            layout.HSplit([layout.Window(height=top), numbers], width=3),
            layout.HSplit([letters, points], width=wide),
            pane(lambda: self._beside, dont_extend_width=True),
        ]
        offer = AfterInput(lambda: [(view.FAINT, self._offer)])
        typed = layout.BufferControl(self._typed, [BeforeInput("> "), offer])
        parts = [
            layout.VSplit(board, height=layout.Dimension(min=top + 3)),
            pane(lambda: self._below, height=layout.Dimension(weight=99)),
            layout.Window(typed, height=1),
            pane(lambda: [[(view.FAINT, self._help)]], height=1),
        ]
        return layout.Layout(layout.HSplit(parts), typed)

    def _draw(self) -> None:
        table, width = self._table, self._app.output.get_size().columns
        board, marks, notes = table.game.board, view.advice(table), table.notes
        status, message = table.status(), f"{table.message}\n{view.ranked(table)}"
        keys = _KEYS.format(move="1 to 9" if table.is_tictactoe else "a move")
        self._help = keys if len(keys) <= width else "Arrows and Enter, or type help"
        self._offer = "" if self._typed.text or self._share is not None else str(self._cursor)
        focus = self._cursor if self._follows_cursor else (board.moves or [self._cursor])[-1]
        if self._review is not None:
            move = self._review[self._index]
            board = table.game.board_at(table.game.mainline()[self._index])
            marks, focus = dict.fromkeys(move.better[:1], view.HINT), move.move or focus
            notes = verdict(self._review, table.side, table.names)
            status, message = self._verdict(self._review)
            self._help = _REVIEW_KEYS if len(_REVIEW_KEYS) <= width else "Arrows step"
        elif self._share is not None:
            status, self._help = f"Reviewing: {self._share:.0%}", "Enter cancels"
        elif table.has_person and not table.game.is_game_over():
            just_played = table.computer is not None and board.moves[-1:] == [self._cursor]
            marks = marks if just_played else {**marks, self._cursor: view.CURSOR}
        self._picture = picture = view.draw(table, board, marks)
        across = len(picture.letters[0]) // board.width
        self._focus = Point(across * focus.x + across // 2, picture.numbers.index(str(focus.y + 1)))
        self._write(status, message, "\n".join(notes), width)

    def _write(self, status: str, message: str, notes: str, width: int) -> None:
        """The notes go beside the board if there is room, and all else below it."""
        room = width - len(self._picture.letters[0]) - len("18   ")
        beside, below = (notes, "") if room >= _NARROWEST_NOTES else ("", notes)
        self._beside = [[("", f"  {line}")] for line in wrapped(beside, room)]
        texts = [("", below), ("bold", status), ("", message), ("", self._table.clocks())]
        self._below = [[(style, line)] for style, text in texts for line in wrapped(text, width)]

    def _verdict(self, review: Review) -> tuple[str, str]:
        """The status and the message for the reviewed move on show."""
        move, side, names = review[self._index], self._table.side, self._table.names
        text = move.advice(names) or f"{score_words(move.after, side, names)}."
        if move.better:
            text += f" The line: {move_text(move.better[:_BETTER_PLIES])}."
        return f"{move}{move.judgement.mark} {judgement(review, move)}", text
