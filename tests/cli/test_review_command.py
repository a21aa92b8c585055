import json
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
    assert (found["turning_point"], found["accuracy"]["black"], found["foul"]) == (2, 100, None)


def test_a_foul_has_a_row_of_its_own(cli):
    Path("foul.sgf").write_text(
        "(;GM[4]SZ[15]RU[renju];B[fh];W[aa];B[gh];W[oa];B[hf];W[ao];B[hg];W[oo];B[hh])"
    )
    lines = cli("review", "foul.sgf", "--depth", 3).splitlines()
    assert " ".join(lines[9].split()).startswith("9. h8?? Black White has won foul")
    assert lines[-1] == "Black lost by a foul: 9. h8 is forbidden as a double three."


def test_analyse_still_reviews_with_a_line_for_each_move(cli):
    out = cli("analyse", THROWN, "--review", "--nodes", 2000, "--out", "notes.sgf")
    assert "A mistake" in out.splitlines()[6]
    assert next(pe.read_games("notes.sgf")).mainline()[6].properties == {"BM": ["1"]}


def test_the_plot(cli):
    require("matplotlib")
    cli("review", THROWN, "--nodes", 500, "--plot", "scores.png")
    assert Path("scores.png").read_bytes().startswith(b"\x89PNG")
