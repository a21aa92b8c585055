"""The long prover, on a board where it is short."""

import pytest
from certificates import check_proof

import pyengine as pe

GAME = ("--size", 6, "--connect", 4, "--hash", 8, "--workers", 1)


def test_a_run_that_gave_up_resumes_and_its_proof_holds(cli, tmp_path):
    command = ("prove", *GAME, "--out", "6.proof", "--folder", "run")
    assert "No win was found after" in cli(*command, "--nodes", 1, status=1)
    assert not (tmp_path / "6.proof").exists()
    assert "20 of the 20 distinct replies to d4" in cli(*command)
    (claim,) = pe.verify("6.proof")
    assert (claim.board, claim.checked) == (pe.Board(size=6, connect=4), 20)
    check_proof(pe.Proof.load("6.proof"))

    # As after a kill: only the missing case is proved again.
    lost, *kept = sorted((tmp_path / "run").glob("*.proof"))
    lost.unlink()
    written = [file.stat().st_mtime_ns for file in kept]
    cli(*command)
    assert lost.exists()
    assert [file.stat().st_mtime_ns for file in kept] == written


def test_a_run_keeps_its_first_move(cli):
    command = ("prove", *GAME, "--out", "6.proof", "--folder", "run", "--nodes", 1)
    cli(*command, "--move", "b2", status=1)
    assert "distinct replies to b2" in cli(*command, status=1)


def test_flip_changes_only_the_names_of_the_points(cli, tmp_path):
    plain = cli("prove", *GAME, "c3 a1", "--move", "d4", "--out", "plain.proof")
    pe.Game(pe.Board("c3 a1", size=6, connect=4)).save("game.sgf")
    for position in ("c4 a6", "game.sgf"):
        words = ("prove", *GAME, position, "--flip", "--out", "flip.proof")
        said = cli(*words, "--move", "d3")
        assert said.splitlines()[0] == plain.splitlines()[0].replace("d4", "d3")
        assert (tmp_path / "flip.proof").read_bytes() == (tmp_path / "plain.proof").read_bytes()
    assert "a6" in cli(*words, "--move", "a6", status=2)

    def open_rows(*words):
        said = cli("prove", *GAME, *words, "--nodes", 1, "--out", "x.proof", status=1)
        return [int(point[1]) for point in said.split("after: ")[1].split()]

    assert open_rows("--move", "b5", "--flip") == [7 - row for row in open_rows("--move", "b2")]
    threat = ("a1 b3 a6 c3 f1 d3", "--move", "f6", "--flip", "--out", "x.proof")
    assert "f6 does not win: a3 ends" in cli("prove", *GAME, *threat, status=2)


def test_a_certificate_is_extended_to_a_larger_board(cli):
    cli("prove", *GAME, "--out", "6.proof")
    cli("prove", *GAME, "--size", 7, "--extend", "6.proof", "--out", "7.proof")
    assert [claim.board.width for claim in pe.verify("7.proof")] == [6, 7]


def test_a_drawn_game_is_not_proved(cli, tmp_path):
    said = cli("prove", *GAME, "--size", 4, "--nodes", 20_000, "--out", "4.proof", status=1)
    assert said.startswith("0 of the")
    assert not (tmp_path / "4.proof").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [(("--out", "nowhere/a.proof"), "no folder"), (("--move", "z9", "--out", "a"), "z9")],
)
def test_bad_input_is_refused_before_any_work(cli, words, cause):
    assert cause in cli("prove", *GAME, *words, status=2)
