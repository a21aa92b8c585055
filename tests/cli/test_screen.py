"""`play` on the whole screen: keys go in, and what is drawn is read back."""

import contextlib
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from prompt_toolkit.application import create_app_session, get_app_or_none
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from support import PATIENCE, wait_until

import pyengine as pe
from pyengine.cli import main

UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
RED, BLUE, GREEN, PURPLE = "bg:#d70000", "bg:#0087ff", "bg:#00af5f", "bg:#af5fd7"
BOTH = ("--color", "both")


class Terminal(DummyOutput):
    """Keeps the last frame, as rows of characters with their styles."""

    def __init__(self, keyboard, width, height):
        self.keyboard, self.size, self.rows = keyboard, Size(height, width), []

    def get_size(self):
        return self.size

    def flush(self):
        if (app := get_app_or_none()) and (frame := app.renderer.last_rendered_screen):
            width, cells = self.size.columns, frame.data_buffer
            self.rows = [[cells[y][x] for x in range(width)] for y in range(self.size.rows)]

    @property
    def lines(self):
        return ["".join(cell.char for cell in row).rstrip() for row in self.rows]

    def press(self, keys, until):
        """Waits until those words are on the screen."""
        self.keyboard.send_text(keys)
        wait_until(lambda: until in " ".join(self.lines))

    def find(self, style):
        """The row and the column of each character in that style."""
        rows = enumerate(self.rows)
        return [(y, x) for y, row in rows for x, cell in enumerate(row) if style in cell.style]

    def count(self, style):
        return len(self.find(style))


@pytest.fixture
def screen(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delitem(os.environ, "NO_COLOR", raising=False)

    @contextlib.contextmanager
    def run(*options, width=80, height=24):
        for stream in (sys.stdin, sys.stdout):
            monkeypatch.setattr(stream, "isatty", lambda: True)
        with create_pipe_input() as keyboard, ThreadPoolExecutor(1) as thread:
            terminal = Terminal(keyboard, width, height)

            def play():
                with create_app_session(keyboard, terminal):
                    return main(["play", "--save", "game.sgf", *map(str, options)])

            status = thread.submit(play)
            try:
                yield terminal
            finally:
                keyboard.send_text("\x03")
            assert status.result(PATIENCE) == 0

    return run


@pytest.fixture
def board_after(screen):
    def run(keys, *options):
        with screen(*options) as terminal:
            terminal.keyboard.send_text(keys)
        return next(pe.read_games("game.sgf")).board

    return run


def test_arrows_enter_and_typed_moves(board_after):
    keys = f"\r{RIGHT}{UP}\r{LEFT * 30}{DOWN}\rb7x\x7f\rnonsense\r"
    assert board_after(keys, *BOTH) == pe.Board("j10 k9 a10 b7")


def test_flip_turns_the_arrows(board_after):
    assert board_after(f"flip\r{UP}\r", *BOTH) == pe.Board("j11")


def test_undo_while_the_engine_thinks(board_after):
    assert board_after("a1\rb2\ru\rc3\r", "--time", 10 * PATIENCE) == pe.Board("c3")


def test_enter_cancels_a_review_and_places_no_stone(board_after):
    assert board_after("review\r\rb2\r", "a1", *BOTH) == pe.Board("a1 b2")


def test_a_stuck_player_does_not_hold_up_the_keys(board_after, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "stuck_bot.py").write_text(
        "def play(board, limit): return release.wait() and board.legal_moves[0]"
    )
    release = __import__("stuck_bot").release = threading.Event()
    try:
        assert board_after("a1\ru\rc3\r", "--opponent", "stuck_bot:play") == pe.Board("c3")
    finally:
        release.set()


def test_the_marks(screen):
    with screen("a1 a2 b1 b2 c1 c2 d1 d2", *BOTH) as terminal:
        terminal.press("hint\r" + RIGHT, until="> f1")
        assert [terminal.count(each) for each in (RED, BLUE, GREEN, PURPLE)] == [1, 1, 0, 1]
        terminal.press("e1\r", until="Black wins")
        assert [terminal.count(each) for each in (RED, BLUE, GREEN, PURPLE)] == [0, 0, 5, 0]


@pytest.mark.parametrize("flip", [(), ("--flip",)])
@pytest.mark.parametrize(("width", "height"), [(80, 24), (40, 12)])
def test_the_letters_and_the_cursor_stay_in_view_on_a_large_board(screen, width, height, flip):
    on, back = (UP, DOWN) if flip else (DOWN, UP)
    steps = {"af32": (RIGHT + on) * 40, "a1": (LEFT + back) * 40, "u21": (RIGHT + on) * 20}
    with screen("--size", 32, *flip, width=width, height=height) as terminal:
        for point, keys in steps.items():
            terminal.press(keys, until=f"> {point} ")
            ((y, x),) = terminal.find(RED)
            letters = "".join(row[x].char for row in terminal.rows[:2])
            assert letters.strip() + terminal.lines[y][:2].strip() == point


def test_the_computers_move_is_scrolled_into_view(screen, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "far_bot.py").write_text("def play(board, limit): return 'af32'")
    with screen("--size", 32, "--opponent", "far_bot:play", width=40, height=12) as terminal:
        terminal.press("a1\r", until="White plays af32")
        assert any(line.startswith("32 ") and "●" in line for line in terminal.lines)


@pytest.mark.parametrize("width", [40, 55, 80])
def test_help_and_errors_wrap_at_words_and_nothing_is_cut_off(screen, width):
    commands = "undo, redo, hint, level N, review, flip, resign, new, save FILE, quit."
    with screen(width=width) as terminal:
        terminal.press("help\r", until=f"Type a move such as b2, or: {commands}")
        advice = "write the column's letter and the row's number, as in h8."
        terminal.press("a very long line that is no move\r", until=advice)
        assert "help" in [line for line in terminal.lines if line][-1]


def test_a_review_opens_at_the_turning_point(screen):
    with screen("h8 h12 i8 i12 j8 j12 r18 k12 k8 l12", *BOTH, "--depth", 4) as terminal:
        terminal.press("review\r", until="7. r18?? missed win")
        assert "accuracy" in " ".join(terminal.lines)
        assert terminal.count(PURPLE) == 1
        terminal.press(RIGHT * 20, until="10. l12")
        assert terminal.count(GREEN) == 5
        terminal.press(UP, until="7. r18?? missed win")


def test_the_screen_shows_what_was_assumed(screen, tmp_path):
    (tmp_path / "old.sgf").write_text("(;GM[4]SZ[15];B[hh];W[ii])(;GM[4]SZ[15];B[aa])")
    with screen("old.sgf") as terminal:
        terminal.press("", until="freestyle")
        assert "2 games" in " ".join(terminal.lines)
