"""`play` by lines of text."""

import datetime
import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import QUIET

import pyengine as pe
from pyengine.cli import main


def saved_game(cli, *options, typed=""):
    out = cli("play", "--depth", 2, "--save", "game.sgf", *options, typed=typed)
    return next(pe.read_games("game.sgf")), out


def test_a_typo_asks_again_and_the_end_of_input_leaves(cli):
    game, out = saved_game(cli, typed="oops\nz99\n\nJ10\nj10\n")
    assert [str(move) for move in game.moves[::2]] == ["j10"]
    assert all(cause in out for cause in ("cannot read 'oops'", "from a1 to r18", "is occupied"))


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


def test_redo_puts_back_both_moves(cli):
    game, out = saved_game(cli, typed="redo\nj10\nundo\nredo\n")
    assert "there is no move to redo" in out
    assert f"Put back j10 {game.moves[1]}." in out


def test_undo_takes_back_a_new_game(cli):
    game, _ = saved_game(cli, "--color", "white", typed="a1\nnew\nundo\n")
    assert (len(game.moves), str(game.moves[1])) == (3, "a1")


def test_a_saved_game_has_the_level_and_the_date(cli):
    before = datetime.datetime.now().astimezone().date().isoformat()
    game, out = saved_game(cli, "--level", 3, typed="level\nj10\nlevel 11\nlevel 5\n")
    assert "Level 3 of 10" in out
    assert "from 1 to 10, not '11'" in out
    assert game.white_name == "pyengine level 5"
    assert game.root.comment == "pyengine level 3 became level 5 after move 2."
    assert before <= game.date <= datetime.datetime.now().astimezone().date().isoformat()


def test_playing_on_from_a_file_keeps_its_record(cli):
    old = pe.Game(pe.Board("j10"), clock=1000, black_name="Ann", date="1999-01-01")
    old.add_variation("a1 a2")
    old.push("k11", time=999, comment="Slow.")
    old.resign()
    old.save("game.sgf")
    game, out = saved_game(cli, "game.sgf", "--clock", 600, typed="redo\nj11\n")
    assert (len(game.moves), game.result, game.black_name) == (4, None, "Ann")
    assert game.mainline()[1].comment == "Slow."
    assert [str(node.move) for node in game.mainline()[0].children] == ["k11", "a1"]
    assert "White 10:00" in out


def test_level_reaches_the_player(cli):
    def reply(*options, typed=""):
        return saved_game(cli, "--seed", 1, *options, typed=typed + "j10\nk10\nj12\n")[0].moves

    assert reply(typed="level 1\n") == reply("--level", 1) != reply()
    assert "Level 2 of 3" in cli("play", "--opponent", "rule", typed="level 2\n")
    assert "no player in this game has levels." in cli("play", "--color", "both", typed="level 2\n")


def test_the_level_option_reaches_any_opponent_that_has_levels(cli):
    def level(*options):
        return re.search(r"Level (.*);", cli("play", "--depth", 1, *options, typed="level\n"))[1]

    assert level("--opponent", "rule", "--level", 1) == "1 of 3"
    assert level("--opponent", "engine:hash=1", "--level", 4) == "4 of 10"
    assert level("--opponent", "rule:level=2", "--level", 1) == "2 of 3"
    assert "from 1 to 3" in cli("play", "--opponent", "rule", "--level", 4, status=2)
    both = ("--black", "rule", "--white", "engine", "--size", 6)
    game, _ = saved_game(cli, *both, "--level", 8)
    assert (game.black_name, game.white_name) == ("rule", "pyengine level 8")


def test_a_hint_names_a_colour_when_one_is_to_be_taken(cli):
    def hint(stones):
        out = cli("play", stones, "--swap2", "--color", "both", "--depth", 4, typed="hint\n")
        return re.search(r"Hint: (.*)", out)[1]

    assert hint("j10 a1 k10") == hint("j10 a1 k10 r1 k11") == "take black."
    assert hint("a1 j10 r1 k10 a18") == "take white."


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
@pytest.mark.parametrize("name", ["a\0b", "loop"])
def test_a_name_that_cannot_be_saved_to_does_not_end_the_game(cli, name):
    Path("loop").symlink_to("loop")
    out = cli("play", "--color", "both", typed=f"a1\nsave {name}\nb1\nsave g.sgf\n")
    assert out.count("Saved as") == 1
    assert next(pe.read_games("g.sgf")).board == pe.Board("a1 b1")


def test_a_level_ends_perfect_tictactoe(cli):
    def winner(seed, typed):
        options = ("--game", "tictactoe", "--seed", seed)
        return saved_game(cli, *options, typed=typed + "1\n2\n3\n4\n5\n6\n7\n8\n9\n")[
            0
        ].result.winner

    assert pe.Color.BLACK not in {winner(seed, "") for seed in range(3)}
    assert pe.Color.BLACK in (winner(seed, "level 1\n") for seed in range(50))


def test_tictactoe_takes_the_squares_numbers(cli):
    game, out = saved_game(cli, "--game", "tictactoe", "--color", "both", typed="0\n10\n3\n7\n5\n")
    assert [str(move) for move in game.moves] == ["c1", "a3", "b2"]
    assert out.count("the squares are 1 to 9") == 2


def test_a_mistyped_command_changes_nothing(cli):
    game, out = saved_game(cli, "--color", "both", typed="a1\nudno\nundo 3\nresing\n")
    assert (len(game.moves), game.result) == (1, None)
    assert "nearest command is resign" in out
    assert "undo takes nothing after it" in out


def test_review_prints_the_table_and_the_game_goes_on(cli):
    start = "h8 h12 i8 i12 j8 j12 r18 k12"
    game, out = saved_game(cli, start, "--color", "both", typed="review\nk8\n")
    assert re.search(r"7\. r18\?\? .* missed win", out)
    assert "Black: accuracy" in out
    assert len(game.moves) == 9


def test_flip_turns_the_rows(cli):
    rows = cli("play", "--size", 5, "--flip").splitlines()[3:8]
    assert [row.split()[0] for row in rows] == ["5", "4", "3", "2", "1"]


def test_the_clock_is_shown_saved_and_new_for_each_game(cli):
    game, out = saved_game(cli, "--clock", 600, "--increment", 60, typed="j10\nnew\nj10\n")
    assert 600 < game.mainline()[0].time_left < 660
    assert len(re.findall(r"Black (10:00|9:\d\d)   White 10:00", out)) == 2


def test_either_side_can_lose_on_time(cli):
    assert "White wins (time)" in cli("play", "--clock", 1e-6, typed="j10\n")
    assert "Black wins (time)" in cli("play", "j10", "--clock", 1e-6)


@pytest.mark.parametrize(
    ("typed", "moves", "comment"),
    [
        ("white\n", "h8 h9 k11", "The second player takes White"),
        ("a1\nwhite\na2\nb5\nblack\n", "h8 h9 k11 a1 a2", "The first player takes Black"),
        ("take black\nb2\nundo\nundo\nundo\nc3\nwhite\n", "h8 h9 c3", "second player takes White"),
    ],
)
def test_swap2_between_two_people(cli, typed, moves, comment):
    game, _ = saved_game(cli, "--swap2", "--color", "both", typed="h8\nblack\nh9\nk11\n" + typed)
    assert game.board == pe.Board(moves)
    assert comment in game.node.comment


def test_swap2_against_the_engine(cli):
    game, out = saved_game(cli, "--swap2", "--color", "second", "--size", 9, typed="black\n")
    assert "You are Black" in out
    assert (len(game.moves), game.black_name, game.white_name) == (4, "", "pyengine level 10")
    game, out = saved_game(cli, "--swap2", typed="j10\na1\nk10\n")
    assert "You are White" in out
    assert game.black_name == "pyengine level 10"


@pytest.mark.parametrize("ponder", [False, True])
def test_it_ponders_only_if_asked_and_only_in_a_game(cli, monkeypatch, ponder):
    engines, pondering, lines = [], [], iter(["resign\n", "undo\n", ""])

    class Watched(pe.Engine):
        def play(self, board, limit):
            engines.append(self)
            return super().play(board, limit)

    def readline(_):
        pondering.append(engines[0].is_pondering)
        return next(lines)

    monkeypatch.setattr(pe, "Engine", Watched)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(readline=readline, isatty=lambda: True))
    assert main(["play", *QUIET.split(), "--color=o", "--depth=4", *["--ponder"] * ponder]) == 0
    assert pondering == [ponder, False, False]


def test_a_function_and_random_are_opponents(cli, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "corner_bot.py").write_text(
        "def first(board, limit): return board.legal_moves[0]\n"
        "def stuck(board, limit): return 'j10'\n"
    )
    game, _ = saved_game(cli, "--opponent", "corner_bot:first", typed="j10\n")
    assert (game.board, game.white_name) == (pe.Board("j10 a1"), "corner_bot:first")
    game, _ = saved_game(cli, "--size", 5, "--black", "random", "--white", "random", "--swap2")
    assert game.is_game_over()
    options = ("--opponent", "corner_bot:stuck", "--save", "kept.sgf")
    complaint = cli("play", *options, typed="j10\n", status=2)
    assert "corner_bot:stuck" in complaint
    assert "j10 is occupied" in complaint
    assert next(pe.read_games("kept.sgf")).board == pe.Board("j10")


def test_play_goes_on_after_a_pass(cli, tmp_path):
    (tmp_path / "game.sgf").write_text("(;GM[4]SZ[15];B[hh];W[];B[ii];W[])")
    game, out = saved_game(cli, "game.sgf", "--color", "both", typed="a1\nundo\nundo\nredo\nb1\n")
    assert [node.text for node in game.mainline()] == ["h8", "pass", "i9", "pass", "b1"]
    assert game.board["b1"] is pe.Color.BLACK
    assert "Took back pass." in out


def test_the_plain_diagram_marks_the_last_move_a_hint_and_the_winning_line(cli):
    options = ("a1 a2 b1 b2 c1 c2 d1 d2", "--size", 6, "--color", "both", "--depth", 2)
    out = cli("play", *options, typed="hint\ne1\n")
    assert " 1  X  X  X  X <.> .\n 2  O  O  O (O) .  .\n" in out
    assert " 1 [X][X][X][X][X] .\n" in out


def test_a_hint_gives_its_reason_and_marks_the_threat(cli):
    out = cli("play", "b2 a2 c2 a5 d2 f5 e2", "--size", 7, "--color", "both", typed="hint\n")
    assert "Hint: f2 blocks a four" in out
    assert " 2  O {X}{X}{X}{X}<.> .\n" in out


def test_an_illegal_move_is_explained(cli):
    board = pe.Board.setup(rule="renju", blocked="c3", moves="f8 a1 g8 a3 h6 a5 h7 a7")
    options = ("--rule", "renju", "--blocked", "c3", "--color", "both")
    out = cli("play", *board.moves, *options, typed="h8\nc3\nf8\n")
    assert all(f"{board.why_illegal(move)}.\n" in out for move in ("h8", "c3", "f8"))


@pytest.mark.parametrize("options", [(), ("--swap2",), ("--flip",)])
def test_caro_and_blocked_points_are_played_and_saved(cli, options):
    variant = ("--size", 9, "--rule", "caro", "--blocked", "e5 a1")
    game, out = saved_game(cli, *variant, "--color", "none", *options)
    assert game.is_game_over()
    assert game.start == pe.Board.setup(size=9, rule="caro", blocked="e5 a1")
    assert " 1  # " in out
    assert "--blocked" in cli("play", "game.sgf", "--blocked", "b2", status=2)
