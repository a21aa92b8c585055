"""Game files: what is read, what is refused, and that saving them differently changes nothing."""

import codecs
import gc
import io
import tracemalloc

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import VARIANTS, clustered_game, require

import pyengine as pe
from pyengine.formats import FormatWarning, format_games, parse_games, read_openings, write_games

MOVES = "h8 i9 j10 c2"
TEXTS = {
    "a.sgf": "(;GM[4]FF[4]SZ[20]PB[Noël]PW[Second]\n;B[hh];W[ii]\n;B[jj];W[cb])\n",
    "a.psq": "Piskvorky 20x20, 11:11, 0\n8,8,5\n9,9,0\n10,10,7\n3,2,9\nNoël\nSecond\n-1\n",
    "a.rec": "Noël\nSecond\n7,7,5\n8,8,0\n9,9,7\n2,1,9\n",
    "moves.txt": "h8 i9 j10 c2\n",
    "offsets.txt": "-3,-3, -2,-2, -1,-1, -8,-9\n",
}
SAVINGS = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "blank lines": lambda text: ("\n" + text.replace("\n", " \n\n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "dos end mark": lambda text: text.encode() + b"\x1a",
}


def one(text, **options):
    (game,) = parse_games(text, **options)
    return game


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", TEXTS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name, saving):
    (tmp_path / name).write_bytes(SAVINGS[saving](TEXTS[name]))
    (game,) = pe.read_games(tmp_path / name, size=20)
    assert game.moves == pe.Board(MOVES).moves
    assert game.black_name == ("" if name.endswith("txt") else "Noël")


@pytest.mark.parametrize(
    "data",
    [
        "A game:\n(;sz[15]pb[五子棋高手];b[hh])\nThe end.".encode(),
        "(;GM[1]SZ[15]PB[五子棋高手]B[hh];;)".encode(),
    ],
)
def test_sgf_as_other_programs_write_it(data):
    game = one(data)
    assert (game.black_name, game.board) == ("五子棋高手", pe.Board("h8", size=15))


@pytest.mark.parametrize(("stated", "real"), [("UTF-8", "gbk"), ("gb2312", "utf-8")])
def test_sgf_that_names_the_wrong_encoding_is_read_with_a_warning(stated, real):
    with pytest.warns(FormatWarning, match="name the encoding"):
        game = one(f"(;CA[{stated}]SZ[15]PB[五子棋高手];B[hh])".encode(real))
    assert (game.black_name, game.board) == ("五子棋高手", pe.Board("h8", size=15))


RICH = r"""(;GM[4]SZ[15]RU[renju]PB[a \] b]PW[c\\d]RE[W+R]EV[Club]XX[kept][too]AB[aa][bb]AW[cc]PL[W]
C[Line one
line two];W[hh]C[main]LB[dd:A](;B[ii];W[jj])(;B[kk]C[other](;W[ll])(;W[mm])))"""


def test_sgf_variations_setup_comments_and_results():
    game = one(RICH)
    assert game.board.root() == pe.Board.setup("a1 b2", "c3", pe.Color.WHITE, 15, rule="renju")
    assert (game.black_name, game.white_name, game.event) == ("a ] b", "c\\d", "Club")
    assert game.outcome() == pe.Outcome(pe.Color.WHITE, pe.Termination.RESIGNATION)
    assert [(str(node.move), node.comment) for node in game.root.walk()] == [
        ("None", "Line one\nline two"),
        ("h8", "main"),
        *[("i9", ""), ("j10", "")],
        *[("k11", "other"), ("l12", ""), ("m13", "")],
    ]


def test_a_round_trip_through_sgf_loses_nothing():
    def whole(game):
        nodes = [(n.move, n.comment, n.properties, len(n.children)) for n in game.root.walk()]
        return game.board, game.black_name, game.white_name, game.event, game.outcome(), nodes

    game = one(RICH)
    assert game.root.properties["XX"] == ["kept", "too"]
    assert whole(one(game.to_sgf())) == whole(game)


@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from("[]\\();:\n")))
@example(" \n")
def test_names_and_comments_stay_text(text):
    game = pe.Game(black_name=text)
    game.push("h8", comment=text)
    read = one(game.to_sgf().encode())
    name = text.replace("\n", " ") if text.strip() else ""  # a blank name is none
    assert (read.black_name, read.node.comment, read.board) == (name, text, game.board)


@pytest.mark.parametrize(
    "text",
    ["\nb\n10,10,0\n3,2,0\n", "\nPiskvorky 20x20, 11:11, 0\n1,1,0\n", "(;SZ[9];B[aa])", "Al (;x"],
)
@pytest.mark.parametrize("format", ["sgf", "psq", "rec"])
def test_text_that_looks_like_another_format(format, text):
    board = pe.Board("h8 i9", size=20)
    game = pe.Game(board, black_name=text, white_name=text)
    assert one(format_games([game], format)).board == board


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_sgf_holds_every_game(variant):
    board = clustered_game(1, 20, spread=12, **variant)
    read = one(pe.Game(board).to_sgf())
    assert (read.board, read.moves) == (board, board.moves)


@pytest.mark.parametrize("format", ["psq", "rec", "moves", "pos", "offsets"])
def test_the_other_formats_keep_the_moves(format):
    board = clustered_game(1, 20, size=20)
    assert one(format_games([pe.Game(board)], format), format=format, size=20).moves == board.moves


def test_sgfmill_reads_what_we_write():
    read = require("sgfmill.sgf").Sgf_game.from_string(one(RICH).to_sgf())
    assert (read.get_size(), read.get_player_name("b"), read.get_winner()) == (15, "a ] b", "w")
    points = [node.get_move() for node in read.get_main_sequence()[1:]]
    assert points == [("w", (7, 7)), ("b", (6, 8)), ("w", (5, 9))]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.sgf", "(;SZ[15];B[hh]\n;W[hh])", "line 2.*h8 is occupied"),
        ("a.sgf", "(;SZ[15];B[hh];B[ii])", "line 1.*Black"),
        ("a.sgf", "(;SZ[15];B[pp];W[aa])", "off the 15x15"),
        ("a.sgf", "(;SZ[40])", "from 3 to 32"),
        ("a.sgf", "(;SZ[15]RU[2])", "give the rule"),
        ("a.sgf", "(;SZ[15];B[hh", "line 1"),
        ("a.sgf", "(;SZ[15]" + "(;" * 2100, "2,?000"),
        ("a.psq", "Piskvorky 20x20, 11:11, 0\n1,1,0\n21,1,0\n", "line 3"),
        ("a.txt", "h8 i9 h8", "occupied"),
        ("a.txt", "1,1, 2\n", "line 1"),
        ("a.lib", "\xffRenLib", "RenLib"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_file_is_refused_with_its_name_place_and_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_bytes(text.encode("latin-1"))
    with pytest.raises(pe.FormatError, match=f"{name}.*{cause}"):
        list(pe.read_games(tmp_path / name))


def test_a_file_over_the_limit_is_refused_at_once(tmp_path):
    with (path := tmp_path / "huge.sgf").open("wb") as file:
        file.truncate((256 << 20) + 1)
    with pytest.raises(pe.FormatError, match="256 MB"):
        next(pe.read_games(path))


def test_a_bad_game_can_be_skipped():
    errors = []
    games = parse_games("(;SZ[9];B[aa])(;SZ[9];B[aa];W[aa])(;SZ[9];B[bb])", on_error=errors.append)
    assert [str(game.moves[0]) for game in games] == ["a1", "b2"]
    assert ["game 2" in str(error) for error in errors] == [True]


def test_a_collection_is_read_as_a_stream():
    data = io.BytesIO((b"(;SZ[15]C[" + b"x" * 20_000 + b"];B[hh])\n") * 1_000)
    tracemalloc.start()
    for count, _ in enumerate(pe.read_games(data), 1):
        if count % 100 == 0:
            gc.collect()  # a game's tree has cycles, and each Python frees those at its own pace
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1_000
    assert peak < len(data.getvalue()) / 4


def test_opening_lists(tmp_path):
    (path := tmp_path / "openings.txt").write_text("h8I9\n\na1\n")
    assert read_openings(path, 15) == [pe.Board(moves, size=15) for moves in ("h8 i9", "a1")]
    assert read_openings(path, 15, flip=True)[1] == pe.Board("a15", size=15)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def games():
        yield pe.Game(pe.Board("a1"))
        raise KeyboardInterrupt

    pe.Game(pe.Board("h8")).save(path := tmp_path / "game.sgf")
    with pytest.raises(KeyboardInterrupt):
        write_games(games(), path)
    assert next(pe.read_games(path)).board == pe.Board("h8")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.filterwarnings("ignore::pyengine.formats.FormatWarning")
@given(st.sampled_from([*TEXTS.values(), RICH]), st.data())
def test_a_mangled_file_is_read_or_refused(text, data):
    content = bytearray(text.encode())
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(content)))
        content[at : at + data.draw(st.integers(0, 3))] = data.draw(st.binary(max_size=3))
    try:
        games = list(parse_games(content))
    except pe.FormatError:
        return
    for game in games:
        assert one(game.to_sgf()).board == game.board
