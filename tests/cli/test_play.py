import io

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from prompt_toolkit.output.vt100 import Vt100_Output
from support import PATIENCE

import pyengine as pe
from pyengine.cli.terminal import view
from pyengine.cli.terminal.screen import Screen
from pyengine.cli.terminal.table import Table

UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")


def saved_game(cli, *options, typed=""):
    out = cli("play", "--depth", 2, "--save", "game.sgf", *options, typed=typed)
    return next(pe.read_games("game.sgf")), out


def test_a_typo_asks_again_and_the_end_of_input_leaves(cli):
    game, out = saved_game(cli, typed="oops\nz99\n\nJ10\nj10\n")
    assert [str(move) for move in game.moves[::2]] == ["j10"]
    assert all(cause in out for cause in ("cannot read 'oops'", "off the 18x18", "is occupied"))


def test_undo_hint_and_resign(cli):
    game, out = saved_game(cli, "--color", "white", typed="undo\na1\nundo\nhint\nb2\nresign\n")
    assert str(game.moves[1]) == "b2"
    assert game.outcome() == pe.Outcome(pe.Color.BLACK, pe.Termination.RESIGNATION)
    assert "Hint: " in out


@pytest.mark.parametrize("white", ["engine", "rule:level=2", "minimax:depth=1", "connect5"])
def test_two_computers_finish_a_game(cli, white):
    game, _ = saved_game(cli, "--size", 7, "--color", "none", "--white", white)
    assert game.is_game_over()


def test_tictactoe_explains_each_move(cli):
    out = cli("play", "b2", "--game", "tictactoe", "--explain", "--color", "o", typed="b1\n")
    first = out.split("O to move")[0]
    assert (first.count("draw"), first.count("loss in 6")) == (4, 4)
    assert "win in 5" in out


def on_screen(game, keys, message="", output=None):
    table = Table(game)
    table.message = message
    with create_pipe_input() as pipe, create_app_session(pipe, output or DummyOutput()):
        pipe.send_text(keys + "\x03")
        Screen(table).run()
    return table.game


def test_arrows_enter_and_typed_moves():
    keys = f"\r{RIGHT}{UP}\r{LEFT * 30}{DOWN}\rb7x\x7f\rnonsense\r"
    assert on_screen(pe.Game(), keys).board == pe.Board("j10 k9 a10 b7")


def test_undo_while_the_engine_thinks(engine):
    game = pe.Game(white=engine, limit=pe.Limit(time=10 * PATIENCE))
    assert on_screen(game, "a1\rb2\ru\rc3\r").board == pe.Board("c3")


def test_nothing_is_cut_off_in_an_80_by_24_terminal():
    drawn = io.StringIO()
    terminal = Vt100_Output(drawn, lambda: Size(rows=24, columns=80), enable_cpr=False)
    on_screen(pe.Game(), "", "A long message. " * 6 + "Finis", terminal)
    assert all(word in drawn.getvalue() for word in ("Finis", "quit"))


def test_the_marks():
    def styles(moves):
        pieces = view.draw(Table(pe.Game(pe.Board(moves))), pe.Move(9, 9))
        return [
            sum(mark in s for s, _ in pieces) for mark in (view.CURSOR, view.LAST, view.WINNING)
        ]

    assert styles("a1 a2") == [1, 1, 0]
    assert styles("a1 a2 b1 b2 c1 c2 d1 d2 e1") == [1, 0, 5]
