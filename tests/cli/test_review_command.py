import json
import re
from pathlib import Path

from support import require

import pyengine as pe

THROWN = "h8 h12 i8 i12 j8 j12 r18 k12 k8 l12"
TICTACTOE = ("b2 b1 a1 c3 a3 a2 c1", "--size", 3, "--connect", 3)


def test_the_table_names_the_move_that_lost(cli):
    pe.Game(pe.Board(THROWN), black_name="Ann").save("game.sgf")
    title, heading, *rows = cli("review", "game.sgf", "--depth", 4).splitlines()
    assert (title, heading.split()[2]) == ("Black: Ann", "Black's")
    assert " ".join(rows[6].split()).startswith("7. r18?? Black White wins in 2 moves missed win")
    assert rows[6].index("missed win") == heading.index("Judgement")
    assert max(map(len, rows[:10])) <= 80
    assert any(re.match(r"Instead of 7\. r18, [gk]8 makes an open four", row) for row in rows)
    assert "1 missed win" in rows[-3]
    assert rows[-1].startswith("7. r18 lost the game for Black")


def test_every_percentage_is_for_one_side(cli):
    def chances(side):
        rows = cli("review", "j10 a1 k10 r1", "--depth", 2, "--side", side).splitlines()[1:4]
        return [int(row.split()[3].rstrip("%")) for row in rows]

    assert min(chances("black")) > 50
    assert [100 - each for each in chances("black")] == chances("white")


def test_tictactoe_is_reviewed_as_x_and_o(cli):
    out = cli("review", *TICTACTOE)
    assert "2. b1 lost the game for O (X wins in 3 moves)" in out
    assert "Black" not in out


def test_a_named_encoding_is_obeyed(cli):
    Path("game.sgf").write_bytes("(;GM[4]SZ[15]PB[Иван];B[hh])".encode("koi8-r"))
    assert "Black: Иван" in cli("review", "game.sgf", "--encoding", "koi8-r", "--depth", 1)


def test_json(cli):
    found = json.loads(cli("review", *TICTACTOE, "--json"))
    assert [row["judgement"] for row in found["moves"][:3]] == ["best", "blunder", "best"]
    assert [bool(row["reason"]) for row in found["moves"][:3]] == [False, True, False]
    assert (found["turning_point"], found["accuracy"]["black"], found["foul"]) == (2, 100, None)


def test_a_foul_has_a_row_of_its_own(cli):
    Path("foul.sgf").write_text(
        "(;GM[4]SZ[15]RU[renju];B[fh];W[aa];B[gh];W[oa];B[hf];W[ao];B[hg];W[oo];B[hh])"
    )
    lines = cli("review", "foul.sgf", "--depth", 3).splitlines()
    assert " ".join(lines[9].split()).startswith("9. h8?? Black White has won foul")
    assert re.fullmatch(r"Black lost by a foul: 9\. h8 is forbidden .*double three.*", lines[-1])


def test_analyse_still_reviews_with_a_line_for_each_move(cli):
    out = cli("analyse", THROWN, "--review", "--nodes", 2000, "--out", "notes.sgf")
    assert "Missed win" in out.splitlines()[6]
    assert next(pe.read_games("notes.sgf")).mainline()[6].properties == {"BM": ["1"]}


def test_the_plot(cli):
    require("matplotlib")
    cli("review", THROWN, "--nodes", 500, "--plot", "scores.png")
    assert Path("scores.png").read_bytes().startswith(b"\x89PNG")
    cli("review", THROWN, "--nodes", 500, "--plot", "scores.svg")
    assert "r18?? " in Path("scores.svg").read_text()  # the label of the flagged move
    assert ".png" in cli("review", THROWN, "--plot", "scores.doc", status=2)


def test_several_files(cli):
    pe.Game(pe.Board(THROWN), black_name="Ann").save("a.sgf")
    pe.Game(pe.Board("j10 a1"), black_name="Bob").save("b.psq")
    out = cli("review", "a.sgf", "b.psq", "--depth", 2, "--out", "notes.sgf")
    assert re.findall(r"== (.*) ==\nBlack: (\w+)", out) == [("a.sgf", "Ann"), ("b.psq", "Bob")]
    notes = list(pe.read_games("notes.sgf"))
    assert [game.black_name for game in notes] == ["Ann", "Bob"]
    assert all(node.comment for game in notes for node in game.mainline())
    rows = map(json.loads, cli("review", "a.sgf", "b.psq", "--depth", 2, "--json").splitlines())
    assert [(row["file"], len(row["moves"])) for row in rows] == [("a.sgf", 10), ("b.psq", 2)]
    assert "c.sgf" in cli("review", "a.sgf", "c.sgf", status=2)
    assert "one game" in cli("review", "a.sgf", "b.psq", "--plot", "a.png", status=2)


def test_a_game_with_a_pass_is_shown_whole(cli):
    Path("g.sgf").write_text("(;GM[4]SZ[15]RU[Renju];B[hh];W[hg];B[ig];W[];B[gi];W[jf])")
    rows = [row.split()[:3] for row in cli("review", "g.sgf", "--depth", 2).splitlines()[1:7]]
    assert [(number, move.rstrip("?!"), side) for number, move, side in rows] == [
        ("1.", "h8", "Black"),
        ("2.", "h7", "White"),
        ("3.", "i7", "Black"),
        ("4.", "pass", "White"),
        ("5.", "g9", "Black"),
        ("6.", "j6", "White"),
    ]
    assert "  4. pass White" in cli("analyse", "g.sgf", "--review", "--depth", 2)
