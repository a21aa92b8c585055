"""What players paste and download: links, PlayOK, RenjuNet, diagrams and colour words."""

import gc
import io
import tracemalloc

import pytest

import pyengine as pe
from pyengine.formats import FormatWarning, format_games, parse_games, read_openings

BLACK, WHITE = pe.Color.BLACK, pe.Color.WHITE
LINK = "https://www.gomocalc.com/#/h8i9g9i7"


def moves_of(text, **options):
    return [" ".join(map(str, game.moves)) for game in parse_games(text, **options)]


def refusal(text, **options):
    with pytest.raises(pe.FormatError) as caught:
        list(parse_games(text, **options))
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "assumed"),
    [
        (LINK, {"size", "rule"}),
        (f"Look at this: <{LINK}>.", {"size", "rule"}),
        (f"看这个{LINK}。黑胜", {"size", "rule"}),
        (f'["{LINK}"]', {"size", "rule"}),
        ("gomocalc.com/#/H8I9G9I7", {"size", "rule"}),
        ("https://renjuportal.com/board?mvs=77866688", {"rule"}),
        ("https://renjuportal.com/board/?lang=en&mv=77866688&x=1", {"rule"}),
        ("https://www.playok.com/p/?g=gm+h8i9g9i7#22", {"rule"}),
        ("https://www.playok.com/p/?g=gm%2Bh8i9g9i7", {"rule"}),
    ],
)
@pytest.mark.parametrize("flip", [False, True])
def test_a_link_is_read_the_way_up_that_its_site_shows(text, assumed, flip):
    (game,) = parse_games(text, flip=flip)
    assert (game.board.size, game.moves) == ((15, 15), pe.Board("h8 i7 g7 i9").moves)
    assert (game.assumed, game.source_format) == (assumed, "link")


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("gap", ["", " "])
def test_a_link_anywhere_in_a_list(place, gap):
    games = ["h8 i9 j8", "g8 h9 g7"]
    lines = [game.replace(" ", gap) for game in games]
    games.insert(place, "h8 i7 g7 i9")
    lines.insert(place, LINK)
    assert moves_of("\n".join(lines)) == games


@pytest.mark.parametrize("link", ["https://www.renju.net/game/123/", "playok.com/p/?g=gm123"])
def test_a_link_without_moves_is_named(link):
    assert "holds no moves" in refusal(link)
    for text in (f"{link}\nh8 i9", f"h8 i9\n{link}"):
        with pytest.warns(FormatWarning, match="holds no moves"):
            assert moves_of(text) == ["h8 i9"]
    assert moves_of(f"h8 i9 # from {link}") == ["h8 i9"]


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("https://renjuportal.com/board?mvs=778", "cut short"),
        ("https://renjuportal.com/board?mvs=77zz", "cannot read"),
        ("https://renjuportal.com/board?mvs=77f0", "off the 15x15"),
        ("https://www.gomocalc.com/#/h8t20", "give one"),
    ],
)
def test_a_bad_link(link, cause):
    assert cause in refusal(link)


def playok(moves, tags='[GameType "61,15"]'):
    return (
        f'[Event "?"]\n[Date "2025.01.02"]\n[Black "alpha"]\n[White "beta"]\n{tags}\n\n{moves}\n\n'
    )


def test_playok():
    text = playok("1. c4 e5 2. f3 white\n3. -- g6 4. h5 f6 0-1", '[Time "9"]\n[GameType "61,15"]')
    first, second = parse_games(text + playok("1. h8 1/2-1/2"))
    assert first.board == pe.Board("c12 e11 f13 g10 h11 f10", size=15)
    assert (first.black_name, first.white_name, first.result.winner) == ("alpha", "beta", WHITE)
    assert (first.event, first.date, first.root.comment) == ("", "2025-01-02", "time: 9")
    assert (second.ply, second.result.winner) == (1, None)


@pytest.mark.parametrize(
    "opening",
    ["1. h8 a1 2. i8 black 3. a3 j8 4. a5", "1. h8 a1 2. i8 a3 3. -- j8 4. white -- 5. a5"],
)
def test_playoks_tags_name_seats_and_not_colours(opening):
    (game,) = parse_games(playok(f"{opening} k8 a7 l8 0-1"))
    assert (game.black_name, game.white_name, game.result.winner) == ("beta", "alpha", BLACK)
    with pytest.warns(FormatWarning, match="could be a win for either"):
        (game,) = parse_games(playok(f"{opening} 0-1"))
    assert (game.result, game.root.comment) == (None, "result: 0-1")


def test_another_game_from_playok_is_refused_and_can_be_skipped():
    text, errors = playok("1. e4 e5", '[GameType "20"]') + playok("1. h8 *"), []
    assert moves_of(text, on_error=errors.append) == ["h8"]
    assert ["game 1, line 1: not gomoku" in str(error) for error in errors] == [True]


def rif(games):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<database>
<rules><rule id="1" name="Renju" category="2"/><rule id="4" name="Swap2" category="1"/>
<rule id="7" name="Mixed" category="3"/></rules>
<openings><opening id="3" name="Kagetsu"/></openings>
<players><player id="1" name="Zoë" surname="First"/>
<player id="2" name="" surname="Second"/></players>
<tournaments><tournament id="1" name="Cup &amp; Plate" start="2003-05-00"/>
<tournament id="2" name="" start="0000-00-00"/></tournaments>
<games>{games}</games>
</database>"""


GAME = """<game id="9" tournament="1" round="2" rule="4" black="1" white="2" bresult="0.5"
opening="3" alt="j8" swap="R"><move>h8 h9 i9</move><info>A (;B[aa]) remark</info></game>"""


def test_renjunet():
    others = '<game rule="1" tournament="2" bresult="0"><move/></game><game rule="7" bresult=""/>'
    game, gomoku, mixed = parse_games(rif(GAME + others).encode())
    assert game.board == pe.Board("h8 h7 i7", size=15, rule="renju")
    assert (game.black_name, game.white_name, game.event) == ("Zoë First", "Second", "Cup & Plate")
    assert (game.date, game.result.winner, game.assumed) == ("2003-05", None, set())
    assert game.root.comment == "A (;B[aa]) remark"
    assert game.root.properties == {
        "RO": ["2"],
        "ON": ["Kagetsu"],
        "GC": ["rule: Swap2\nid: 9\nalt: j8\nswap: R"],
    }
    assert (gomoku.board.rule, gomoku.date, gomoku.result.winner) == ("standard", "", WHITE)
    assert (mixed.assumed, mixed.result) == ({"rule"}, None)


def test_renjunet_in_other_encodings():
    for encoding in ("utf-16", "cp1252"):
        data = rif(GAME).replace("UTF-8", encoding).encode(encoding)
        assert next(parse_games(data)).black_name == "Zoë First"
    with pytest.warns(FormatWarning, match="FFFD"):
        assert next(parse_games(rif(GAME).encode("cp1252"))).black_name == "Zo\ufffd First"


def test_a_bad_game_of_renjunet_can_be_skipped():
    errors = []
    text = rif(GAME.replace("i9", "h9") + GAME.replace("0.5", "2") + GAME)
    assert moves_of(text, on_error=errors.append) == ["h8 h7 i7"]
    assert ["game 1 (id '9')" in str(errors[0]), "bresult" in str(errors[1])] == [True, True]


def test_renjunet_is_read_as_a_stream():
    data = io.BytesIO(rif(GAME.replace("remark", "x" * 20_000) * 500).encode())
    tracemalloc.start()
    for count, _ in enumerate(pe.read_games(data), 1):
        if count % 50 == 0:
            gc.collect()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 500
    assert peak < len(data.getvalue()) / 4


@pytest.mark.parametrize("size", [15, (7, 6), 32, 3])
@pytest.mark.parametrize("flip", [False, True])
def test_our_printed_board(size, flip):
    board = pe.Board("a1 c2 b3", size=size, connect=3)
    shown = board.diagram(flip)
    for text in (shown, shown.replace(" ", "\xa0"), f"My game\n```\n{shown.strip()}\n```"):
        (game,) = parse_games(text, connect=3)
        assert (game.board, game.moves) == (board, [])


def test_a_diagram_that_may_be_cut_short():
    with pytest.warns(FormatWarning, match="18x17: is it cut short"):
        moves_of(pe.Board("h8").diagram().rpartition("\n")[0])


def test_a_diagram_with_marks_and_the_side_to_move():
    text = "    a  b  c\n 1 (X) .  X\n 2  . <.> .\n 3  .  .  .\n"
    assert "whose move" in refusal(text, connect=3)
    (game,) = parse_games(text + "White to move", connect=3)
    assert game.board == pe.Board.setup("a1 c1", "", WHITE, 3, 3)


@pytest.mark.parametrize(
    "text",
    [
        "黒1 H8 白2 I9 黒3 G9",
        "黑H8,白I9,黑G9",
        "1. Black h8\n2. White i9\n3. Black g9",
        "Black: Ann\nWhite: Ben\nBlack: h8 White: i9\nBlack: g9",
        "B h8, W i9, B g9",
        "1 흑 h8 2 백 i9 3 흑 g9",
        "чёрные h8, белые i9, чёрные g9",
        "●h8 ○i9 ●g9",
    ],
)
def test_moves_with_colour_words(text):
    assert moves_of(text) == ["h8 i9 g9"]


def test_columns_b_and_w_are_no_colours():
    assert moves_of("b1 w2 b3 W4", size=32) == ["b1 w2 b3 w4"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("START 15\nBOARD\n7,7,1\n8,8,1\n7,8,2\nDONE\n", "protocol"),
        ("> start 15\n< OK\n> turn 7,7\n< 8,8\n", "protocol"),
        ("ABOUT\nSTART 15\n7,7,1\n", "protocol"),
        ("brain <- START 15\nbrain -> OK\nbrain <- TURN 7,7\n", "protocol"),
        ("BOARD\r\n7,7,1\r\n8,8,2\r\nDONE", "protocol"),
        (". . . . .\n. X O . .\n. . . . .\n", "diagram"),
        ("XXO....\n.......\n", "diagram"),
        ("   A B C D E\n 5 . . x . .\n", "diagram"),
        ("┌┬┬┬┬┐\n├┼●○┼┤\n", "diagram"),
        (pe.Board("h8").diagram().replace("X", "@"), "only X, O, # and dots"),
        (pe.Board("h8").diagram().replace("\n 3 .", "\n 3"), "row 3"),
        (pe.Board("h8").diagram().replace("\n 3", "\n 4"), "missing"),
        (pe.Board("h8").diagram() + "\ni9 j10", "not both"),
        ("Spring Cup,2003=[Alpha,Beta,+,8889797A9A,?,-,]", r".bdt"),
        ("h8 g7 \u04356 \u04415", "Cyrillic"),
        ("h8\ng7\n\u04356", "Cyrillic"),
        ("Black: h8 i9\nWhite: h9 j10", "playing order"),
        ("White h8 Black i9", "Black's turn"),
        ('<?xml version="1.0"?><svg/>', "no RenjuNet"),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><database/>', "entities"),
        (rif(GAME)[:-30], "cut short"),
        (rif(GAME.replace("remark", "x" * (2 << 20))), "1 MB"),
    ],
    ids=lambda text: text[:20].encode("ascii", "replace").decode(),
)
def test_what_is_not_read_is_named(text, cause):
    assert cause in refusal(text)


def test_players_named_like_commands_read_back():
    game = pe.Game(pe.Board("h8", size=20), black_name="START 15", white_name="BOARD")
    (read,) = parse_games(format_games([game], "rec"))
    assert (read.black_name, read.white_name, read.board) == ("START 15", "BOARD", game.board)


def test_a_list_under_renju_is_on_15x15(tmp_path):
    (path := tmp_path / "openings.txt").write_text("0,0, 1,-1\n")
    assert read_openings(path, rule="renju") == [pe.Board("h8 i7", size=15, rule="renju")]
