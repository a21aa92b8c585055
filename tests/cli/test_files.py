"""No command loses what was in a file, or keeps quiet about what it assumed of one."""

import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import PATIENCE, faulty_brain, is_running, wait_until

import pyengine as pe
from pyengine.cli import main

ONE = (
    "(;GM[4]SZ[15]RU[freestyle]PB[Ann]PW[Bob]DT[2019-05-01]RE[W+R];B[hh]C[one]LB[aa:x]BL[50];"
    "W[ii]C[two](;B[jj]C[three];W[kk])(;B[gg]C[var]))\n"
)
THREE = ONE + "(;GM[4]SZ[9]RU[renju]PB[Cy];B[aa];W[bb])\n(;GM[4]SZ[15]PB[Ed];B[cc];W[dd])\n"
OPEN_THREE = "(;GM[4]SZ[15]RU[freestyle];B[bc];W[oo];B[cc];W[om];B[dc];W[ok])"
PLAY = ("play", "--depth", 2)
BOTH = ("play", "--color", "both")


@pytest.fixture
def notes(capsys, monkeypatch, tmp_path):
    """Like `cli`, but returns standard error."""
    monkeypatch.chdir(tmp_path)

    def run(*words, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        assert main([str(word) for word in words]) == 0
        return capsys.readouterr().err

    return run


def file_of(text, name="g.sgf"):
    """Writes it, and returns the record of each game."""
    Path(name).write_text(text)
    return records(name)


def records(name="g.sgf"):
    return [game.to_sgf() for game in pe.read_games(name)]


def lines_of(name="g.sgf"):
    return [" ".join(map(str, game.moves)) for game in pe.read_games(name)]


@pytest.mark.parametrize("options", [(), ("--ply", 2), ("--ply", 1), ("--clock", 9), ("--flip",)])
@pytest.mark.parametrize("typed", ["quit\n", "undo\n", "new\nlevel 3\n", "save g.sgf\n"])
def test_looking_at_a_game_loses_nothing(cli, options, typed):
    before = file_of(THREE)
    cli(*PLAY, "g.sgf", "--save", "g.sgf", *options, typed=typed)
    if "save" in typed:
        assert set(before) <= set(records())
    else:
        assert Path("g.sgf").read_text() == THREE


@pytest.mark.parametrize(
    ("options", "typed", "line"),
    [
        ((), "a1\n", "h8 i9 j10 k11 a1"),
        (("--ply", 2), "a1\n", "h8 i9 a1"),
        (("--ply", 2), "j10\na1\n", "h8 i9 j10 a1"),
        ((), "undo\nundo\nundo\na1\n", "h8 a1"),
        (("--clock", 600), "a1\n", "h8 i9 j10 k11 a1"),
    ],
)
@pytest.mark.parametrize("saving", [("--save", "./g.sgf"), ()])
def test_a_game_that_would_lose_something_is_kept_too(cli, options, typed, line, saving):
    first, *others = file_of(THREE)
    cli(*BOTH, "g.sgf", *saving, *options, typed=typed + "save g.sgf\n" * (not saving))
    assert lines_of()[0] == line
    assert records()[1:] == [*others, first]
    played = next(pe.read_games("g.sgf"))
    assert (played.black_name, played.white_name, played.date) == ("Ann", "Bob", "2019-05-01")
    assert (played.mainline()[0].comment, played.mainline()[0].time_left) == ("one", 50)


@pytest.mark.parametrize("options", [(), ("--clock", 600), ("--flip",), ("--rule", "standard")])
def test_an_unfinished_game_goes_on_in_its_place(cli, options):
    before = file_of(THREE)
    for move in ("a1", "o1"):
        cli(*PLAY, "g.sgf", "--index", 3, "--save", "g.sgf", *options, typed=f"{move}\n")
    assert records()[:2] == before[:2]
    *_, played = games = list(pe.read_games("g.sgf"))
    assert (len(games), played.ply, played.black_name) == (3, 6, "Ed")
    assert [path.name for path in Path().iterdir()] == ["g.sgf"]


def test_a_name_stays_and_the_record_says_who_played_on(cli):
    file_of(ONE)
    cli(*PLAY, "g.sgf", "--level", 3, "--save", "on.sgf", typed="a1\n")
    (game,) = pe.read_games("on.sgf")
    assert game.white_name == "Bob"
    assert game.root.comment == "pyengine level 3 played White from move 5."


def test_another_file_gets_the_whole_record(cli):
    before = file_of(ONE)
    cli(*PLAY, "g.sgf", "--save", "same.sgf")
    assert records("same.sgf") == before
    cli(*BOTH, "g.sgf", "--ply", 2, "--save", "cut.sgf", typed="a1\n")
    assert lines_of("cut.sgf") == ["h8 i9 a1"]
    assert all(f"C[{word}]" in records("cut.sgf")[0] for word in ("one", "two", "three", "var"))


@pytest.mark.parametrize("command", [("review",), ("analyse", "--review")])
@pytest.mark.parametrize("index", [1, 3])
def test_a_review_saved_over_a_collection_changes_only_its_game(cli, command, index):
    before = file_of(THREE)
    Path("link.sgf").symlink_to("g.sgf")
    cli(*command, "g.sgf", "--index", index, "--depth", 2, "--out", "link.sgf")
    after = records()
    assert [n for n in (1, 2, 3) if before[n - 1] != after[n - 1]] == [index]
    assert len(after) == 3
    first, _, last = pe.read_games("g.sgf")
    assert first.result == pe.Outcome(pe.Color.WHITE, pe.Termination.RESIGNATION)
    assert first.mainline()[0].comment.startswith("one")
    assert "rule" in last.assumed


@pytest.mark.parametrize("line", ["play g.sgf --save g.sgf", "review g.sgf --out g.sgf"])
def test_a_file_with_a_damaged_game_is_not_saved_over(cli, line):
    Path("g.sgf").write_text(text := ONE + "(;GM[4]SZ[15];B[aa];W[aa])")
    assert "would lose games" in cli(*line.split(), typed="a1\n", status=2)
    assert Path("g.sgf").read_text() == text


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("g.txt", b"# from the club\nh8 i9\n"),
        ("g.txt", ONE.encode()),
        ("g.sgf", b"Dear Ann, here is the game.\n" + ONE.encode()),
        ("g.sgf", "(;GM[4]SZ[15]PB[Иван Петров];B[hh]C[Хороший ход];W[ii])".encode("cp1251")),
    ],
)
def test_a_file_that_cannot_be_written_back_whole_is_copied(cli, name, contents):
    Path(name).write_bytes(contents)
    out = cli(*BOTH, name, "--save", name, typed="a1\n")
    copy = name.replace("g.", "g-2.")
    assert f"kept in {copy}" in out
    assert Path(copy).read_bytes() == contents
    assert lines_of(name)[0].endswith("a1")


def test_the_games_of_an_earlier_day_are_kept(cli):
    for move in ("a1", "", "b1"):
        cli(*BOTH, "--save", "g.sgf", typed=f"{move}\n")
    assert (lines_of(), lines_of("g-2.sgf"), Path("g-3.sgf").exists()) == (["b1"], ["a1"], False)


def test_new_keeps_the_game_before_it(cli):
    cli(*BOTH, "--save", "g.sgf", typed="a1\nnew\nnew\nb1\nnew\nc1\nundo\nundo\nb2\nnew\n")
    assert lines_of() == ["a1", "b1 b2"]
    assert "g-2.psq" in cli(*BOTH, "--save", "g.psq", typed="a1\nnew\nb1\nb2\n")
    assert (lines_of("g.psq"), lines_of("g-2.psq")) == (["a1"], ["b1 b2"])
    cli(*BOTH, typed="a1\nsave s.sgf\na2\nsave s.sgf\nnew\nb1\nsave s.sgf\n")
    assert lines_of("s.sgf") == ["a1 a2", "b1"]


@pytest.mark.parametrize("name", ["g.sgf", "g.psq", "g.rec", "g.txt", "g.lib"])
def test_every_format_is_saved_and_played_on(cli, name):
    cli(*BOTH, "--size", 15, "--save", name, typed="h8\ni9\n")
    cli(*BOTH, name, "--size", 15, "--save", name, typed="a1\n")
    (game,) = pe.read_games(name, size=15)
    assert game.board == pe.Board("h8 i9 a1", size=15)
    assert game.source_format == {"txt": "moves", "lib": "renlib"}.get(name[2:], name[2:])
    assert [path.name for path in Path().iterdir()] == [name]


def start_play(folder, *options):
    command = [sys.executable, "-m", "pyengine", "play", "--save", folder / "g.sgf", *options]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert any("Black to move" in line for line in process.stdout)
    return process


def enter(process, line, until):
    print(line, file=process.stdin, flush=True)
    assert any(until in line for line in process.stdout)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGKILL"])
def test_a_killed_game_is_saved_and_leaves_no_brain(tmp_path, name):
    opponent = "random" if name == "SIGKILL" else faulty_brain(tmp_path, "hang")
    with start_play(tmp_path, "--opponent", opponent, "--time", str(PATIENCE)) as process:
        enter(process, "j10", until="White is thinking")
        pids = tmp_path / "pids"
        wait_until(lambda: opponent == "random" or (pids.exists() and pids.read_text()))
        process.send_signal(number := getattr(signal, name))
        assert process.wait(PATIENCE) in (128 + number, -signal.SIGKILL)
    assert lines_of(tmp_path / "g.sgf")[0].startswith("j10")
    if opponent != "random":
        wait_until(lambda: not any(is_running(int(pid)) for pid in pids.read_text().split()))


def test_a_game_goes_on_when_its_file_is_changed_or_cannot_be_written(tmp_path):
    (folder := tmp_path / "games").mkdir()
    with start_play(folder, "--color", "both") as process:
        (folder / "g.sgf").write_text(ONE)
        enter(process, "a1", until="is kept in")
        assert (folder / "g-2.sgf").read_text() == ONE
        folder.rename(tmp_path / "away")
        enter(process, "a2", until="The game is not saved")
        folder.mkdir()
        process.communicate("quit\n", PATIENCE)
    assert (process.returncode, lines_of(folder / "g.sgf")) == (0, ["a1 a2"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("play --save a.lib", "15x15"),
        ("play setup.sgf --save a.psq", "set-up"),
        ("play --save a.png", "not a .png file"),
        ("play --save .", "folder"),
        ("review g.sgf --out a.psq", "use .sgf, .lib"),
        ("review j10 --out a.lib", "15x15"),
        ("analyse g.sgf --review --out a.json", "not a .json file"),
        ("solve --out missing/a.proof", "no folder"),
        ("solve g.sgf --out a.sgf", "use .proof"),
        ("solve game --out game", "reads that file"),
        ("convert g.sgf g.sgf --index 2", "reads that file"),
        ("convert g.sgf missing/a.sgf", "no folder"),
        ("convert g.sgf a.pdf", "not a .pdf file"),
        ("convert g.sgf a.psq --to sgf", "--to"),
        ("export . game", "reads that file"),
        ("export . a.csv", "not a .csv file"),
    ],
)
def test_an_output_is_checked_before_the_work(cli, monkeypatch, line, cause):
    given = {"g.sgf": THREE, "game": THREE, "setup.sgf": "(;GM[4]SZ[15]AB[hh]AW[ii])"}
    for name, text in given.items():
        Path(name).write_text(text)
    for search in ("play", "solve", "analyse", "analysis"):
        monkeypatch.setattr(pe.Engine, search, None)
    assert cause in cli(*line.split(), typed="a1\n", status=2)
    assert {path.name: path.read_text() for path in Path().iterdir()} == given


def test_a_review_is_written_in_the_format_of_its_name(cli):
    file_of(ONE)
    cli("review", "g.sgf", "--depth", 2, "--out", "notes.lib")
    assert Path("notes.lib").read_bytes().startswith(b"\xffRenLib")
    assert "%" in next(pe.read_games("notes.lib")).mainline()[0].comment


@pytest.mark.parametrize("command", ["play", "analyse", "review", "solve"])
def test_a_command_says_what_it_assumed_and_what_it_left_out(notes, command):
    file_of(THREE)
    run = (command, "g.sgf", "--nodes", 50)
    assert "g.sgf has 3 games, and this is the first" in notes(*run)
    assert notes(*run, "--index", 1) == notes(*run, "--index", 3, "--rule", "renju") == ""
    assert all(word in notes(*run, "--index", 3) for word in ("freestyle", "--rule"))
    file_of(ONE * 50)
    assert "more than 20 games" in notes(*run)
    Path("g.sgf").write_text(ONE + "(;GM[4]SZ[15];B[aa];W[aa])")
    assert "several games" in notes(*run)


def test_convert_says_what_it_assumed_and_what_the_format_leaves_out(notes):
    file_of(THREE)
    assert notes("convert", "g.sgf", "all.sgf").count("freestyle") == 1
    said = notes("convert", "g.sgf", "one.psq", "--index", 1)
    assert all(word in said for word in ("comments", "variations"))


def test_renju_is_played_on_15x15(cli):
    cli(*BOTH, "--rule", "renju", "--save", "g.sgf", typed="h8\n")
    assert next(pe.read_games("g.sgf")).board.size == (15, 15)
    assert "off the 15x15" in cli("analyse", "p1", "--rule", "renju", status=2)


@pytest.mark.parametrize("command", ["analyse", "solve"])
def test_flip_counts_the_rows_from_the_bottom(cli, command):
    def line(*position):
        return json.loads(cli(command, *position, "--nodes", 5000, "--json"))["pv"]

    file_of(OPEN_THREE)
    plain, flipped = line("g.sgf"), line("g.sgf", "--flip")
    assert (plain[0], flipped[0]) == ("e3", "e13")
    assert flipped == [f"{move[0]}{16 - int(move[1:])}" for move in plain]
    Path("g.txt").write_text(typed := "b13 o1 c13 o3 d13 o5")
    assert line(typed, "--size", 15, "--flip") == line("g.txt", "--size", 15, "--flip") == flipped
    assert "b13 is occupied" in cli(command, "b13 b13", "--flip", status=2)


def test_a_certificate_is_of_the_files_position_with_or_without_flip(cli):
    file_of(OPEN_THREE)
    assert "wins within 3 plies: e13" in cli("solve", "g.sgf", "--flip", "--out", "g.proof")
    assert pe.Proof.load("g.proof", next(pe.read_games("g.sgf")).board).move == pe.Move.parse("e3")
    for options, number in (((), "3"), (("--flip",), "13")):
        rows = cli("verify", "g.proof", *options).splitlines()
        assert [row.split()[0] for row in rows if "X X X" in row] == [number]


@pytest.mark.parametrize("options", [(), ("--swap2",)])
def test_flip_gives_a_point_one_name_in_every_command(cli, options):
    cli(*BOTH, "--size", 15, "--flip", "--save", "g.sgf", *options, typed="a1\nb2\n")
    assert cli("convert", "g.sgf", "--to", "moves", "--flip").split() == ["a1", "b2"]
    assert "b2 is occupied" in cli(*BOTH, "g.sgf", "--flip", typed="b2\n")
    search = ("--flip", "--depth", 2, "--multipv", 3)
    named, typed = cli("analyse", "g.sgf", *search), cli("analyse", "a1 b2", "--size", 15, *search)
    assert named.splitlines()[-1] == typed.splitlines()[-1]
    assert "2. b2" in cli("review", "g.sgf", "--flip", "--depth", 2, "--out", "g.sgf")
    assert lines_of() == ["a1 b2"]


def test_a_review_with_flip_leaves_a_file_the_way_up_that_it_was(cli):
    file_of(OPEN_THREE)
    assert "1. b13" in cli("review", "g.sgf", "--flip", "--depth", 2, "--out", "g.sgf")
    assert lines_of() == ["b3 o15 c3 o13 d3 o11"]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("g.sgf", "(;GM[4]FF[4]CA[UTF-8]PYFORMAT[1]SZ[15]RU[renju]DT[2027-01-02];B[aa];W[bb])\n"),
        ("g.psq", "Piskvorky 15x15, 11:11, 0\r\n1,1,0\r\n2,2,0\r\nBlack\r\nWhite\r\n-1\r\n"),
        ("g.txt", "a1 b2\n"),
    ],
)
def test_a_game_that_1_1_saved_with_flip_opens_as_it_did(cli, name, saved):
    Path(name).write_bytes(saved.encode())
    out = cli(*BOTH, name, "--flip", "--save", name, typed="c3\n")
    assert " 2  . (O) ." in out
    assert out.index(" 2  . (O) .") < out.index(" 1  X  . ")
    assert lines_of(name) == ["a1 b2 c3"]


def test_a_printed_board_keeps_its_names_with_flip(cli):
    Path("g.txt").write_text(pe.Board("b3 g7 c3 g5 d3 a7", size=7).diagram(flip=True))
    assert "wins within 3 plies: e3" in cli("solve", "g.txt", "--flip")


@pytest.mark.parametrize("text", ["1. h8 2. a1 3. i8", "black h8 white a1 black i8", "h8 pass i8"])
def test_pasted_moves_are_read_as_a_file_of_them_is(cli, text):
    assert "3. i8" in cli("review", *text.split(), "--depth", 1)


def test_the_first_of_two_links_is_not_taken_in_silence(notes):
    links = ("https://www.gomocalc.com/#/h8i9", "www.gomocalc.com/#/h8i7")
    assert "has 2 games" in notes("analyse", *links, "--depth", 1)


def test_leaving_before_the_first_move_is_no_error_in_any_format(cli):
    for name in ("g.sgf", "g.psq", "g.rec", "g.txt", "g.lib"):
        assert "not saved" not in cli(*BOTH, "--size", 15, "--flip", "--save", name, typed="quit\n")


def test_a_link_is_a_position(cli):
    link = "https://www.gomocalc.com/#/b13o1c13o3d13o5"
    assert "wins within 3 plies: e13" in cli("solve", link, "--flip")
    assert "b13 is occupied" in cli(*BOTH, link, "--flip", typed="b13\n")


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout")
def test_a_pipe_gets_the_game_once():
    command = [sys.executable, "-m", "pyengine", *BOTH, "--save", "/dev/stdout"]
    out = subprocess.check_output(command, input="a1\nb1\n", text=True, timeout=PATIENCE)
    assert (out.count("(;GM[4]"), out.count(";W[ba]")) == (1, 1)


def test_moves_taken_back_and_saved_by_hand_stay_so(cli):
    (old,) = file_of(OPEN_THREE)
    cli(*BOTH, "g.sgf", "--save", "g.sgf", typed="undo\nundo\nsave g.sgf\n")
    assert (lines_of()[0], records()[1:]) == ("b3 o15 c3 o13", [old])


def test_the_options_for_one_game_do_not_change_the_others(cli):
    _, other = file_of("(;GM[4]SZ[9];B[ee];W[dd])(;GM[4]PB[Bo];B[aa];W[bb])")
    cli("review", "g.sgf", "--rule", "renju", "--depth", 1, "--out", "g.sgf")
    assert (next(pe.read_games("g.sgf")).board.rule, records()[1]) == ("renju", other)
