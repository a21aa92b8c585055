"""How psq and rec files tell a game's end."""

import pytest
from support import FIXTURES

import pyengine as pe
from pyengine.formats import format_games, parse_games

BLACK, WHITE = pe.Color.BLACK, pe.Color.WHITE
# Stripes two points wide, shifted on each row, hold no five.
POINTS = [pe.Move(x, y) for y in range(15) for x in range(15)]
STRIPES = [[p for p in POINTS if (p.x // 2 + p.y) % 2 == side] for side in (0, 1)]
DRAWN = [move for pair in zip(*STRIPES, strict=False) for move in pair][:200]


def read(moves, *trailer, name="a.psq", rule=None):
    rows = [f"{move.x + 1},{move.y + 1},0" for move in pe.Board(moves, size=15).moves]
    text = "\n".join(["Piskvorky 15x15, 11:11, 0", *rows, "a.exe", "b.exe", *trailer])
    warned = []
    (game,) = parse_games(text, name, rule=rule, on_warning=warned.append)
    return game, " ".join(map(str, warned))


@pytest.mark.parametrize("code", ["0", "-1"])
def test_a_draw_with_25_points_left(code):
    game, warned = read(DRAWN, code)
    assert (game.result, warned) == (pe.Outcome(None, pe.Termination.RECORDED), "")


def test_our_unfinished_game_is_no_draw():
    game = pe.Game(pe.Board(DRAWN, size=15))
    assert next(parse_games(format_games([game], "psq"))).result is None


def test_a_normal_end_on_a_foul_needs_the_rule():
    moves = "g8 a1 i8 a3 h7 a5 h9 a7 h8"
    assert "give the rule" in read(moves, "0")[1]
    game, warned = read(moves, "0", rule="renju")
    assert (game.result.winner, warned) == (WHITE, "")


@pytest.mark.parametrize(
    ("trailer", "name", "winner", "doubt"),
    [
        (["16"], "a.psq", WHITE, ""),
        (["0"], "a.psq", None, "neither won nor drawn"),
        (["7"], "a.psq", None, "unknown code 7"),
        (["-1", "2,Renju"], "a.psq", WHITE, ""),
        (["-1", "1,Renju"], "0_1_2_2.psq", WHITE, ""),
        (["-1", "1,Renju"], "a.psq", None, "the winner is in doubt"),
    ],
)
def test_an_end_that_the_board_does_not_show(trailer, name, winner, doubt):
    game, warned = read("h8 i9", *trailer, name=name)
    assert (game.result and game.result.winner, game.root.comment) == (winner, "")
    assert doubt in warned if doubt else not warned


@pytest.mark.parametrize("names", ["(;)\r\n,Bob", "<?xml\r\nWhite", "{\\rtf\r\n(;"])
@pytest.mark.parametrize("moves", ["", "7,7,0\r\n"])
def test_a_rec_whose_names_look_like_another_format(names, moves):
    (game,) = parse_games(f"{names}\r\n{moves}-1\r\n")
    assert ([game.black_name, game.white_name], len(game.moves)) == (names.split(), bool(moves))


def test_version_1_of_our_note():
    (game,) = pe.read_games(FIXTURES / "piskvork_note_v1.rec")
    assert game.board == pe.Board("c3 d4", size=(9, 7), connect=4)
    assert (game.black_name, game.result) == ("(;)", pe.Outcome(BLACK, pe.Termination.RESIGNATION))


@pytest.mark.parametrize(
    ("note", "cause"),
    [('{"version": 2, "x": 1}', "newer"), ('{"width": "9"}', "'width'"), ('{"res', "cut short")],
)
def test_a_bad_note(note, cause):
    with pytest.raises(pe.FormatError, match=f"line 7.*{cause}"):
        read("h8 i9", "-1", f"pyengine {note}")
