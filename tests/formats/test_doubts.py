"""What a reader tells its caller beside the games: what it assumed, doubted and skipped."""

import pytest

import pyengine as pe
from pyengine.formats import (
    FORMATS,
    describe_assumed,
    format_games,
    games_bytes,
    losses,
    parse_games,
)


@pytest.mark.parametrize(
    ("text", "given", "assumed"),
    [
        ("(;SZ[15]RU[renju];B[hh])", {}, set()),
        ("(;SZ[15]RU[Japanese];B[hh])", {}, {"rule"}),
        ("(;B[hh])", {"rule": "renju"}, {"size"}),
        ("Piskvorky 20x20, 11:11, 0\n8,8,0\n-1\n", {}, {"rule"}),
        ("Piskvorky 15x15, 11:11, 0\n8,8,0\na\nb\n-1\n0,Renju\n", {}, set()),
        ("a\nb\n8,8,0\n", {}, {"size", "rule"}),
        ("h8 i9", {"size": 15}, {"rule"}),
        ("0,0, 1,-1", {}, {"size", "rule"}),
    ],
)
def test_a_game_tells_what_was_assumed(text, given, assumed):
    assert next(parse_games(text, **given)).assumed == assumed


def test_warnings_as_data():
    warned = []
    list(parse_games("(;SZ[9];B[aa])(;SZ[9]RU[ours];B[aa])", on_warning=warned.append))
    assert ["game 2: unknown rule 'ours'" in str(warning) for warning in warned] == [True]


@pytest.mark.parametrize(
    "bad",
    [
        "(;SZ[9];B[cc];W[cc])",
        "(;SZ[9];B[cc]?(;W[dd])(;W[ee]))",
        "(;SZ[9];B[cc];W[dd]",
        "(;SZ[9];[cc])",
        "(;SZ[9];B[cc]" + "(;" * 2001,
    ],
    ids=lambda text: text[:30],
)
def test_the_reading_goes_on_past_a_bad_game(bad):
    errors = []
    games = parse_games(f"(;SZ[9];B[aa])\n{bad}\n(;SZ[9];B[bb])", on_error=errors.append)
    assert [str(game.moves[0]) for game in games] == ["a1", "b2"]
    assert ["game 2" in str(error) for error in errors] == [True]


def test_an_assumption_is_put_into_words_and_is_not_saved_as_a_fact():
    (game,) = parse_games("h8 i9")
    assert describe_assumed(game) == "no size or rule is stored, so it was read as 18x18 freestyle"
    assert next(parse_games(game.to_sgf())).assumed == {"rule"}
    assert describe_assumed(next(parse_games(pe.Game().to_sgf()))) == ""


def test_defaults_give_way_to_the_file():
    defaults = pe.Board(size=9, rule="standard")
    first, second = parse_games("(;B[aa])(;SZ[15]RU[renju])", defaults=defaults)
    assert (first.start, second.start) == (defaults, pe.Board(size=15, rule="renju"))


def test_defaults_give_way_to_the_callers_size_and_length_of_line():
    defaults = pe.Board(size=15, rule="renju")
    (game,) = parse_games("a1", size=9, defaults=defaults)
    assert game.start == pe.Board(size=9, rule="renju")
    for text in ("a1", "(;SZ[15];B[aa])"):
        (game,) = parse_games(text, connect=4, defaults=defaults)
        assert game.start == pe.Board(size=15, connect=4)


@pytest.mark.parametrize(
    ("text", "unread"),
    [
        ("(;B[aa])\r\n\r\n(;B[bb])\n\x1a", False),
        ("(;B[aa])\nThe best so far.", True),
        ("Mine:\n(;B[aa])", True),
        ("h8 i9 1-0\n", False),
        ("h8 i9 # a remark", True),
        ("Monday\nh8 i9", True),
        ("Ann\nBen\n7,7,5\n-1\nA fine game.\n", True),
        ("Monday\nPiskvorky 20x20, 11:11, 0\n8,8,0\n-1\n", True),
    ],
)
def test_a_game_tells_if_its_file_holds_more(text, unread):
    assert bool(list(parse_games(text))[0].unread) is unread  # noqa: RUF015


@pytest.mark.parametrize(
    ("format", "lost"),
    [
        ("sgf", []),
        ("renlib", ["names", "date", "result"]),
        ("psq", ["variations", "comments", "marks", "date"]),
        ("moves", ["variations", "comments", "marks", "names", "date", "result"]),
    ],
)
def test_what_a_format_would_drop(format, lost):
    (game,) = parse_games("(;SZ[15]PB[A]DT[2020]RE[B+R];B[hh]C[Hm]LB[aa:x](;W[ii])(;W[jj]))")
    assert losses(game, format) == lost
    assert losses(pe.Game(pe.Board(size=15)), format) == []


FOUL = "h8 a1 i8 a3 j7 a5 j6 a7 j8"


@pytest.mark.parametrize(
    "text",
    [
        "Piskvorky 20x20, 11:11, 0\r\n8,8,5\r\nAnn\r\nBen\r\n-1\r\n",
        "Ann\r\nBen\r\n7,7,5\r\n15\r\n",
        "h8 pass i9 W+R\n",
        "h8i9 draw\nh8passh9 B+\n",
    ],
)
def test_a_read_and_a_write_change_nothing(text):
    games = list(parse_games(text))
    assert format_games(games, games[0].source_format) == text
    assert losses(games[0], games[0].source_format) == []


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_keeps_a_foul(format):
    (game,) = parse_games(FOUL, rule="renju")
    (read,) = parse_games(games_bytes([game], format), format=format, rule="renju")
    assert (read.ply, read.node.foul.text, read.result.winner) == (8, "j8", pe.Color.WHITE)
