"""Names and comments in the encodings that players' files come in."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import run_python

import pyengine as pe
from pyengine.formats import format_games, parse_games

FORMS = [
    "(;GM[4]SZ[15]PB[{}]PW[Second];B[hh];W[ii])",
    "Piskvorky 15x15, 11:11, 0\r\n8,8,5\r\n9,9,0\r\n{}\r\nSecond\r\n-1\r\n",
    "{}\r\nSecond\r\n7,7,5\r\n8,8,0\r\n",
]


def read(data, **options):
    warned = []
    (game,) = parse_games(data, on_warning=warned.append, **options)
    assert game.moves == pe.Board("h8 i9").moves
    return game.black_name, " ".join(map(str, warned))


@given(st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1, max_size=4))
@example("é")
@example("Анна")
@example("ÅÄÖ")
@example("CA[GBK]é")
@example("中];")
def test_what_we_write_reads_back_exactly(name):
    game = pe.Game(pe.Board("h8 i9", size=20), black_name=name)
    for format in ("sgf", "psq", "rec"):
        assert read(format_games([game], format).encode()) == (name, "")


def test_control_characters_do_not_pass_for_utf16():
    game = pe.Game(pe.Board("h8"))
    for comment in ("\0", "\0\0", "\x80", "é\0"):
        game.node.comment = comment
        assert next(parse_games(game.to_sgf().encode())).node.comment == comment


@pytest.mark.parametrize("form", FORMS, ids=["sgf", "psq", "rec"])
@pytest.mark.parametrize(
    ("name", "encoding", "is_guess"),
    [
        ("张三", "gbk", True),
        ("五子棋高手", "utf-16-le", False),
        ("五子棋高手", "utf-16-be", False),
        ("林書玄", "big5", True),
        ("Зайцев Волков", "cp1251", True),
        ("김민수 이영희", "cp949", True),
        ("Noël", "cp1252", True),
        ("José", "cp1252", True),
        ("Владимир Сушков", "cp1251", True),
    ],
)
def test_an_encoding_is_found_and_a_guess_is_told(form, name, encoding, is_guess):
    found, warned = read(form.format(name).encode(encoding))
    assert (found, "name the encoding" in warned) == (name, is_guess)


@pytest.mark.parametrize(("name", "encoding"), [("张三", "gbk"), ("中村茂", "cp932")])
def test_a_games_moves_do_not_outvote_its_names(name, encoding):
    moves = "".join(f";{'BW'[i % 2]}[{'adgjm'[i % 5]}{'acegik'[i // 5]}]" for i in range(30))
    (game,) = parse_games(f"(;PB[{name}]{moves})".encode(encoding), on_warning=str)
    assert game.black_name == name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Němec", "windows-1250"), ("Анна", "KOI8-R"), ("許功", "Big5"), ("中村能", "Shift_JIS")],
)
def test_a_named_encoding_is_obeyed(name, encoding):
    for form in FORMS:
        assert read(form.format(name).encode(encoding), encoding=encoding) == (name, "")
    assert read(FORMS[0].replace("GM[4]", f"CA[{encoding}]").format(name).encode(encoding)) == (
        name,
        "",
    )


def test_a_named_encoding_is_obeyed_even_if_another_fits():
    assert read(FORMS[0].format("é").encode(), encoding="cp1252") == ("Ã©", "")
    with pytest.raises(pe.FormatError, match="not valid utf-8"):
        read(FORMS[0].format("é").encode("cp1252"), encoding="utf-8")


def test_gbk_that_is_utf8_by_chance_is_obeyed_and_doubted():
    data = FORMS[0].replace("GM[4]", "CA[GBK]").format("谢").encode("gbk")
    name, warned = read(data)
    assert (name, "name the encoding" in warned) == ("谢", True)
    assert read(data, encoding="gbk") == ("谢", "")


@pytest.mark.parametrize(
    ("name", "encoding", "shown", "is_doubted"),
    [
        ("Noël", "latin-1", "Noël", False),
        ("Noël", "utf-8", "Noël", True),
        ("五子棋", "gbk", "Îå×ÓÆå", True),
    ],
)
def test_sgfs_default_encoding_is_often_named_in_error(name, encoding, shown, is_doubted):
    found, warned = read(FORMS[0].replace("GM[4]", "CA[ISO-8859-1]").format(name).encode(encoding))
    assert (found, "name the encoding" in warned) == (shown, is_doubted)


@pytest.mark.parametrize("stated", ["hex", "utf-16", "utf-7", "unicode_escape", "idna", "a\0"])
def test_a_name_that_no_sgf_could_be_in_is_passed_over(stated):
    assert read(FORMS[0].replace("GM[4]", f"CA[{stated}]").format("Noël").encode()) == ("Noël", "")


@pytest.mark.parametrize("plain_games", [0, 3_000])
def test_one_guess_serves_a_whole_collection(plain_games):
    names, warned = ["Ann"] * plain_games + ["Ян", "Дмитрий Епифанов"], []
    games = [FORMS[0].format(name).encode("cp1251") for name in names]
    read_back = parse_games(b"\n".join(games), on_warning=warned.append)
    assert [game.black_name for game in read_back] == names
    assert ["cp1251" in str(warning) for warning in warned] == [True]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
@pytest.mark.parametrize("pad", ["", "x", "xx"])
def test_a_letter_across_two_pieces_of_a_long_file(encoding, pad):
    text = pad + "黑棋必胜白棋防不住" * 70_000
    (game,) = parse_games(f"(;C[{text}];B[hh])".encode(encoding), on_warning=str)
    assert game.root.comment == text


def test_a_named_encoding_stands_for_its_windows_code_page():
    assert read(FORMS[0].replace("GM[4]", "CA[gb2312]").format("陶喆").encode("gbk")) == (
        "陶喆",
        "",
    )


def test_a_bad_byte_does_not_overrule_the_name():
    name, warned = read(b"(;CA[UTF-8]PB[" + "张三".encode() + b"]C[\xe4];B[hh];W[ii])")
    assert (name, "U+FFFD" in warned) == ("张三", True)


def test_a_byte_order_mark_overrules_the_name():
    text = FORMS[0].replace("GM[4]", "CA[windows-1251]").format("Анна")
    assert read(text.encode("utf-8-sig")) == read(text.encode("utf-16")) == ("Анна", "")


def test_the_library_is_loaded_only_for_text_that_needs_it():
    code = r"""
        import sys, pyengine as pe, pyengine.gomocup.brain
        from pyengine.formats import games_bytes, parse_games
        game = pe.Game(pe.Board("h8", size=15))
        for comment, encoding in [("Noel", "ascii"), ("\u82b1" * 999, "utf-8"), ("\u82b1", "gbk")]:
            game.node.comment = comment
            for data in games_bytes([game], "renlib", encoding=encoding), games_bytes([game]):
                list(parse_games(data, on_warning=str))
            print("chardet" in sys.modules)
    """
    assert run_python(code).split() == ["False", "False", "True"]
