"""RenLib libraries, on files built here byte by byte from the format's rules."""

import pytest

import pyengine as pe
from pyengine.formats import format_games, parse_games, write_games

HEADER = b"\xffRenLib\xff\3\0" + b"\xff" * 10
HEADER_34 = HEADER.replace(b"\3\0", b"\3\4")
SIBLING, LEAF, OLD, MARK, COMMENT, START, NO_MOVE = 0x80, 0x40, 0x20, 0x10, 0x08, 0x04, 0x02


def node(point, flags=0, comment=b"", label=b""):
    code = 0 if point is None else 16 * (int(point[1:]) - 1) + ord(point[0]) - ord("a") + 1
    texts = [text + bytes(2 - len(text) % 2) for text in (comment, label) if text]
    flags |= COMMENT * bool(comment) | bool(label)
    return bytes([code, flags]) + b"\0\1" * bool(label) + b"".join(texts)


def line(moves):
    *first, last = moves.split()
    return b"".join(map(node, first)) + node(last, LEAF)


def read(data, **options):
    warned = []
    (game,) = parse_games(data, "a.lib", on_warning=warned.append, **options)
    return game, " ".join(map(str, warned))


def outline(game):
    return [(str(n.move), n.comment, n.properties, len(n.children)) for n in game.root.walk()]


def saved(game, folder, **options):
    write_games([game], folder / "out.lib", **options)
    return (folder / "out.lib").read_bytes()


LIBRARY = HEADER_34 + b"".join(
    [
        node(None, 0, b"Openings\bFirst line\r\nsecond"),
        node("h8", START),
        node("h7", SIBLING | MARK, "\b花月必胜".encode("gbk"), b"a"),
        node("i7", SIBLING | LEAF, b"Best", b"W5"),
        node("j6", LEAF),
        node("i7", SIBLING | LEAF),
        node("a1", NO_MOVE | LEAF, label=b"x:y"),
    ]
)


def test_the_tree_with_its_comments_marks_and_board_text():
    game, warned = read(LIBRARY)
    assert outline(game) == [
        ("None", "Openings\nFirst line\nsecond", {"PYRENLIB": ["encoding=gb18030"]}, 1),
        ("h8", "", {"PYRENLIB": ["start"], "LB": ["hg:a", "aa:x:y"]}, 2),
        ("h7", "花月必胜", {"MA": ["hg"], "PYRENLIB": ["untitled"], "LB": ["ig:W5"]}, 2),
        *[("i7", "Best", {}, 0), ("j6", "", {}, 0), ("i7", "", {}, 0)],
    ]
    assert (game.board, game.assumed) == (pe.Board("h8 h7 i7", size=15), {"rule"})
    assert "read as gb18030" in warned


PASSES = node("h8") + node("i9", SIBLING | LEAF) + node(None, 0, b"If") + line("j10 a1")


@pytest.mark.parametrize(
    "data",
    [
        LIBRARY,
        HEADER + line("h8 a1 o15"),
        HEADER_34 + node(None) + line("g7"),
        HEADER_34 + node(None, LEAF),
        HEADER_34 + node(None) + PASSES,
        HEADER_34 + node(None) + node("h8") + node(None) + line("g7"),
    ],
)
def test_through_sgf_and_back_to_the_same_bytes(data, tmp_path):
    (game,) = parse_games(read(data)[0].copy().to_sgf(), on_warning=str)
    assert saved(game, tmp_path) == data


def test_a_library_with_a_pass_has_a_root(tmp_path):
    """RenLib takes the first node without a point for the root. Release 1.1.0 wrote none."""
    moves = node("h8") + node("i9") + node(None) + line("j10")
    game, _ = read(HEADER_34 + moves)
    assert [step.text for step in game.mainline()] == ["h8", "i9", "pass", "j10"]
    assert saved(game, tmp_path) == HEADER_34 + node(None) + moves


def test_convert_both_ways(cli, tmp_path):
    (tmp_path / "a.sgf").write_text("(;SZ[15];B[hh]C[Привет](;W[ii])(;W[ih]))", "utf-8")
    cli("convert", "a.sgf", "a.lib", "--to-encoding", "koi8-r")
    tree = node("h8", 0, "Привет".encode("koi8-r")) + node("i9", SIBLING | LEAF) + line("i8")
    assert (tmp_path / "a.lib").read_bytes() == HEADER + tree
    assert "B[hh]C[Привет]\n(;W[ii])\n(;W[ih]))" in cli("convert", "a.lib", "--encoding", "koi8-r")
    assert "ascii has no 'П'" in cli("convert", "a.sgf", "a.lib", "--to-encoding=ascii", status=2)


def test_the_oldest_files_have_no_header_and_swedish_comments():
    game, _ = read(node("h8", OLD) + b"Tv} dra\xe7" + node("i9", OLD | LEAF) + b"Bo\xeb?")
    assert [step.comment for step in game.mainline()] == ["Två drag", "Bok"]


def test_one_damaged_comment_spoils_no_other():
    text = "黑棋必胜白棋防不住" * 150
    data = HEADER + node("h8", 0, text.encode("gbk")) + node("i9", LEAF, b"\xf6 ")
    for options in ({}, {"encoding": "gbk"}):
        game, warned = read(data, **options)
        assert [step.comment for step in game.mainline()] == [text, "\ufffd "]
        assert "U+FFFD" in warned


@pytest.mark.parametrize(
    ("text", "encoding"), [("흑이 여기서 이깁니다", "cp949"), ("白棋只能擋在這裡", "big5")]
)
def test_a_library_is_saved_in_the_encoding_that_it_had(text, encoding, tmp_path):
    data = HEADER + node("h8", LEAF, text.encode(encoding))
    game, warned = read(data)
    assert (game.node.comment, encoding in warned, saved(game, tmp_path)) == (text, True, data)
    game.save(tmp_path / "b.lib", encoding="utf-8")
    assert text.encode() in (tmp_path / "b.lib").read_bytes()


def test_siblings_on_one_point_are_both_kept():
    game, _ = read(HEADER + node("h8") + node("i9", SIBLING) + line("a1") + line("i9 b2"))
    assert [str(step.move) for step in game.root.walk()][1:] == ["h8", "i9", "a1", "i9", "b2"]


def test_a_branch_that_cannot_be_played_is_left_out_with_a_warning():
    game, warned = read(HEADER + node("h8") + node("h8", SIBLING) + line("a1 a2") + line("i9 a1"))
    assert (game.board, len(outline(game))) == (pe.Board("h8 i9 a1", size=15), 4)
    assert "offset 22: move 2: h8 is occupied" in warned


def test_a_foul_is_kept_under_renju():
    game, _ = read(HEADER + line("h8 a1 i8 a3 j7 a5 j6 a7 j8"), rule="renju")
    assert (game.node.children[0].forbidden, game.result.winner) == (True, pe.Color.WHITE)


def test_a_saved_branch_still_announces_siblings():
    game, warned = read(HEADER + node("h8") + node("i9", SIBLING) + line("a1"))
    assert (len(game.moves), "one branch" in warned) == (3, True)


@pytest.mark.parametrize("length", range(len(LIBRARY)))
def test_every_truncation_is_told_with_its_offset(length):
    try:
        _, said = read(LIBRARY[:length])
    except pe.FormatError as error:
        said = str(error)
    assert f"a.lib, offset {length}: " in said
    assert "cut short" in said


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"!<arch>\n" + bytes(99), "offset 0: not a RenLib library"),
        (HEADER.replace(b"\3\0", b"\3\5") + line("h8"), r"offset 8: .*3\.5"),
        (HEADER + node("h8") + b"\x70\x40", "offset 22: the byte 0x70 is no point"),
        (HEADER + line("h8") + line("a1"), "offset 22: more follows"),
        (HEADER + node("h8", SIBLING | LEAF) + node("a1", SIBLING | LEAF), "offset 24: .*short"),
        (HEADER + bytes(32 << 20), "32 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_foreign_or_damaged_file_is_refused(data, cause):
    with pytest.raises(pe.FormatError, match=cause):
        read(data)


def test_what_a_library_cannot_hold(tmp_path):
    with pytest.raises(pe.InvalidValueError, match="15x15"):
        saved(pe.Game(pe.Board("h8")), tmp_path)
    with pytest.raises(pe.InvalidValueError, match="set-up"):
        saved(pe.Game(pe.Board.setup("a1", "b2", size=15)), tmp_path)
    with pytest.raises(pe.InvalidValueError, match="not text"):
        format_games([pe.Game(pe.Board(size=15))], "renlib")
    assert list(tmp_path.iterdir()) == []
