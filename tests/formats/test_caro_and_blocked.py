"""Caro and blocked points in a game and in its files."""

import pickle

import pytest
from support import BLOCKED, clustered_game

import pyengine as pe
from pyengine.formats import FORMATS, format_games, games_bytes, losses, parse_games
from pyengine.review import review

BLACK, WHITE = pe.Color.BLACK, pe.Color.WHITE
SHUT_IN = "h8 g8 i8 m8 j8 a1 k8 a3 l8 a5"
"""Black's five is between g8 and m8, and the game goes on."""


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        *[(words, "caro") for words in ("caro", "9", "Cờ Caro", "Standard Caro", "Caro15")],
        *[(words, "caro6") for words in ("caro6", "8", "Caro-6", "Freestyle caro")],
    ],
)
def test_caro_by_name_and_by_number(words, rule):
    (game,) = parse_games(f"(;SZ[15]RU[{words}];B[hh])")
    assert (game.board.rule, game.assumed) == (rule, set())
    assert f"RU[{words}];" in game.to_sgf()


@pytest.mark.parametrize("rule", ["caro", "caro6"])
@pytest.mark.parametrize("format", FORMATS)
def test_a_format_keeps_caro_or_says_that_it_does_not(format, rule):
    game = pe.Game(pe.Board(SHUT_IN, size=15, rule=rule))
    is_kept = format in ("sgf", "psq", "rec")
    assert losses(game, format) == ([] if is_kept else ["rule"])
    options = {} if is_kept else {"format": format, "size": 15, "rule": rule}
    (read,) = parse_games(games_bytes([game], format), **options)
    assert (read.board, losses(read, format)) == (game.board, [])


def test_a_psq_goes_on_after_a_five_that_is_shut_in():
    rows = [f"{move.x + 1},{move.y + 1},0" for move in pe.Board(SHUT_IN, rule="caro").moves]
    text = "\n".join(["Piskvorky 15x15, 11:11, 0", *rows, "a.zip", "b.zip", "-1"])
    (game,) = parse_games(text + "\n0,Caro")
    assert (game.board, game.result.winner) == (pe.Board(SHUT_IN, size=15, rule="caro"), None)
    with pytest.raises(pe.FormatError, match=r"line 11.*shut in.*give the rule caro"):
        list(parse_games(text))


@pytest.mark.parametrize("variant", BLOCKED, ids=str)
def test_blocked_points_stay_with_a_game(variant):
    board = clustered_game(1, 12, **variant)
    game = pe.Game(board)
    game.push("pass")
    for twin in (pickle.loads(pickle.dumps(game)), game.flipped().flipped(), game.copy()):
        assert (twin.start, twin.board.blocked) == (board.root(), board.blocked)
    with pytest.raises(pe.IllegalMoveError, match="is blocked"):
        game.push(board.blocked[0])


def test_blocked_points_in_sgf():
    (game,) = parse_games("(;SZ[9]PYBLOCKED[aa:ab][ee];B[dd])")
    assert game.board == pe.Board.setup(blocked="a1 a2 e5", size=9, moves="d4")
    assert game.flipped().board.blocked == pe.Board("e5 a8 a9").moves
    assert "PYFORMAT[2]SZ[9]PYBLOCKED[aa][ab][ee];" in game.to_sgf()  # release 1.1 refuses it
    assert "PYFORMAT[1]" in pe.Game().to_sgf()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("PYBLOCKED[aa];B[aa]", "a1 is blocked"),
        ("PYBLOCKED[aa]AB[aa]", "a1 is set up by both"),
        (";B[aa];PYBLOCKED[bb]", "after the game has begun"),
    ],
)
def test_a_blocked_point_that_cannot_be(body, cause):
    with pytest.raises(pe.FormatError, match=cause):
        list(parse_games(f"(;SZ[9]{body})"))


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"sgf"}))
def test_the_other_formats_refuse_blocked_points(format):
    with pytest.raises(pe.InvalidValueError, match="blocked points, which only SGF"):
        games_bytes([pe.Game(pe.Board.setup(blocked="a1", size=15, moves="h8"))], format)


def test_a_diagram_with_a_blocked_point():
    board = pe.Board.setup("c1", blocked="a1 b2", size=3, connect=3)
    assert next(parse_games(board.diagram(), connect=3)).board == board


def test_swap2_on_a_board_with_blocked_points():
    opening = pe.Swap2(pe.Board.setup(blocked="h8", size=15, rule="caro", moves="a1 c3"))
    with pytest.raises(pe.IllegalMoveError, match="is blocked"):
        opening.push("h8")
    opening.push("e5")
    opening.take(WHITE)
    (game,) = parse_games(format_games([opening.game()]))
    assert game.board == pe.Board.setup(blocked="h8", size=15, rule="caro", moves="a1 c3 e5")


@pytest.mark.parametrize(("blocked", "is_flagged"), [("", True), ("g8 l8", False)])
def test_a_review_knows_of_blocked_points(engine, blocked, is_flagged):
    board = pe.Board.setup("h8 i8 j8", "a1 a15", WHITE, 15, moves="o1", blocked=blocked)
    (move,) = review(pe.Game(board), engine, pe.Limit(depth=6))
    assert (move.score.mate_plies == -4) is is_flagged


def test_a_review_of_caro_takes_a_shut_in_for_a_defence(engine):
    board = pe.Board.setup("h8 i8 j8 k8", "g8 a1 a15", WHITE, 15, rule="caro", moves="m8")
    (move,) = review(pe.Game(board), engine, pe.Limit(depth=6))
    assert (move.score.mate_plies, move.judgement == "too late") == (None, False)
