"""Move text and opening lists, as people, spreadsheets and scripts write them."""

import pytest

import pyengine as pe
from pyengine.formats import FormatWarning, format_games, parse_games, read_openings

BLACK, WHITE = pe.Color.BLACK, pe.Color.WHITE
FIVE = "1. h8 a1 2. i8 a3 3. j8 a5 4. k8 a7 5. l8"


def read(text, **options):
    warned = []
    games = parse_games(text, on_warning=warned.append, **options)
    return [" ".join(map(str, game.moves)) for game in games], " ".join(map(str, warned))


@pytest.mark.parametrize(
    "text",
    [
        *("h8_i9_j10", "H8-I9-J10", "h8 - i9 - j10", "h8\u2013i9\u2013j10", "h8 -> i9 → j10"),
        *("h8|i9|j10", "1) h8 2) i9 3) j10", "1.h8 i9!\n2.j10?? *", "h8\ni9\nj10", "[h8, i9, j10]"),
        *('["h8", "i9", "j10"]', "['h8', 'i9', 'j10',]"),
        *("```\nh8 i9 j10\n```", "### Mine\n###\nh8 i9 j10 # not #REF!"),
        "#NOTE! Black wins\nh8 i9 j10",
    ],
)
def test_one_game(text):
    assert read(text) == (["h8 i9 j10"], "")


@pytest.mark.parametrize(
    "text",
    [
        '"H8I9J10",\n"G7I7J9"',
        "h8_i9_j10\ng7_i7_j9",
        "1. h8i9j10\n2. g7i7j9",
        "1. h8 i9 2. j10 1-0\n1. g7 i7 2. j9 0-1",
    ],
)
def test_two_games(text):
    assert read(text) == (["h8 i9 j10", "g7 i7 j9"], "")


@pytest.mark.parametrize(
    ("text", "winner", "termination"),
    [
        (f"{FIVE} 1-0", BLACK, "line"),
        (f"{FIVE} W+T", WHITE, "time"),
        ("1. h8 i9 0-1", WHITE, "recorded"),
        ("1. h8 i9\n2. j10\n1:0", BLACK, "recorded"),
        ("h8 i9 ½\u2013½", None, "recorded"),
        ("h8 i9 W+R", WHITE, "resignation"),
        ("1. h8 i9 2. resigns", WHITE, "resignation"),
        ("h8 i9\nWhite resigns.", BLACK, "resignation"),
    ],
)
def test_a_result_after_the_moves(text, winner, termination):
    result = next(parse_games(text)).result
    assert (result.winner, result.termination.name.lower()) == (winner, termination)


@pytest.mark.parametrize(
    "text",
    [
        "h8 i9 pass j10 g7",
        "h8\ni9\nPass\nj10\ng7",
        "h8-i9-pass-j10-g7",
        "h8 i9\nBlack passes\nj10 g7",
    ],
)
def test_a_pass(text):
    (game,) = parse_games(text)
    assert game.board == pe.Board.setup("h8 g7", "i9 j10", WHITE)
    assert format_games([game], "moves") == "h8 i9 pass j10 g7\n"


@pytest.mark.parametrize(
    ("text", "games", "doubt"),
    [
        ("7,7\n8,8\n7,8", ["h8 i9 h9"], "x,y from 0"),
        ("x;y\n7;7\n8;8\n7;8", ["h8 i9 h9"], "x,y from 0"),
        ("7,7, 8,8", ["q17 r18"], "or xy"),
        ("0.0,0.0\n1.0,-1.0", ["j10", "k9"], "each line was read as a game"),
        ("0,0\n1,-1", ["j10", "k9"], "each line was read as a game"),
        ("h8,i9,j10\ng7,i7,j9", ["h8 i9 j10 g7 i7 j9"], "or pos if each is a game"),
    ],
)
def test_a_text_that_could_be_two_things_says_so(text, games, doubt):
    found, warned = read(text)
    assert found == games
    assert doubt in warned


@pytest.mark.parametrize("text", ["[(7, 7), (8, 7)]", "(7,7) (8,7)", "[7, 7]\n[8, 7]"])
def test_pairs_need_their_format(text):
    with pytest.raises(pe.FormatError, match=r"\(x, y\) or \(row, column\).*format xy"):
        read(text)
    assert read(text, format="xy") == (["h8 i8"], "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{FIVE} 0-1", "end otherwise"),
        ("h8 -- i9", "cannot read '--'"),
        ("10,10, 11,11", "off the 18x18.*or xy for"),
        ("NaN,7\n8,8\n9,9", "line 1: NaN stands in place"),
        ("0,0, 1,1\ninf,inf", "line 2: inf stands in place"),
        ('{"moves": ["h8"]}', "JSON is not read"),
        ('["h8i9", "g7i7"]', "JSON is not read"),
        ('[["h8", "i9"], ["g7", "i7"]]', "JSON is not read"),
        ('[\n"h8i9"\n]', "JSON is not read"),
        ("[" * 100_000 + '"', "JSON"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(text, cause):
    with pytest.raises(pe.FormatError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "row",
    ["#REF!,0,1,-1", "0,0,#N/A,#N/A", "#BEZUG!;0", "#NAME?", "0\t0\t#DIV/0!", "####,1", "Err:502"],
)
def test_a_spreadsheets_error_is_no_comment(row):
    errors = []
    assert read(f"{row}\n0,0,1,-1\n", on_error=errors.append) == (["j10 k9"], "")
    assert ["line 1" in str(error) and "spreadsheet" in str(error) for error in errors] == [True]


@pytest.mark.parametrize("gap", [",", " ", ";", "\t", "-"])
def test_each_line_is_an_opening(gap, tmp_path):
    (path := tmp_path / "book.csv").write_text("h8,i9,j10\ng7,i7,j9\n".replace(",", gap))
    assert read_openings(path, 15) == [pe.Board(m, size=15) for m in ("h8i9j10", "g7i7j9")]


def test_the_openings_of_a_match(cli, tmp_path):
    (path := tmp_path / "book.csv").write_text("h8,i9,j10\ng7,i7,j9\n")
    assert len(read_openings(path, format="moves")[0].moves) == 6
    for command in (["match", "engine", "engine"], ["tune", "window"]):
        assert "whole number" in cli(*command, "--openings", path, "--from", "xy", status=2)


def test_one_game_given_as_a_list_of_openings_is_doubted(tmp_path):
    (path := tmp_path / "game.txt").write_text("1. h8 i9\n2. j10 k11\n")
    with pytest.warns(FormatWarning, match="give the format moves"):
        assert len(read_openings(path)) == 2
