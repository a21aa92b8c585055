"""What a reader tells its caller beside the games: what it assumed, doubted and skipped."""

import pytest

from pyengine.formats import parse_games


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
