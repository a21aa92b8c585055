"""Proofs on the plane: the checker's lemmas can fail, and what it accepts holds on every board."""

import pickle
import random
import shutil
import subprocess
from collections import Counter

import pytest
from certificates import check_proof, mutated, sealed
from support import PATIENCE, ROOT, unavailable

import pyengine as pe
from pyengine.cli import main
from pyengine.engine.book import SHIPPED

QUICK = ("--hash", "8", "--workers", "1", "--nodes", "100000")


@pytest.fixture(scope="module")
def proofs(tmp_path_factory):
    """The files of three and four in a row."""
    folder = tmp_path_factory.mktemp("unbounded")
    for connect, size in [(3, 5), (4, 7)]:
        game = ["--size", str(size), "--connect", str(connect), "--unbounded", *QUICK]
        out = ["--out", f"{folder}/{connect}.proof", "--folder", f"{folder}/{connect}"]
        assert main(["prove", *game, *out]) == 0
    return {connect: folder / f"{connect}.proof" for connect in (3, 4)}


@pytest.fixture(scope="module")
def player(tmp_path_factory):
    """Runs the separate program."""
    compiler = shutil.which("c++") or unavailable("there is no C++ compiler")
    program = tmp_path_factory.mktemp("player") / "player"
    source = ROOT / "tests" / "solver" / "unbounded_player.cpp"
    subprocess.run([compiler, "-std=c++20", "-O2", "-o", program, source], check=True)
    return lambda *words: subprocess.run(
        [program, *words], capture_output=True, text=True, timeout=PATIENCE
    )


def written(path, body):
    path.write_bytes(sealed(body))
    return path


@pytest.mark.parametrize(
    ("connect", "size"), [(3, 5), (3, 6), (3, (9, 12)), (3, 20), (4, 7), (4, 8), (4, (9, 7))]
)
def test_the_unbounded_verdict_agrees_with_a_full_walk_of_a_finite_board(proofs, connect, size):
    (claim,) = pe.verify(proofs[connect])
    assert (claim.unbounded, claim.winner, claim.checked) == (True, pe.Color.BLACK, claim.parts)
    proof = pe.Proof.load(proofs[connect], pe.Board(size=size, connect=connect))
    assert proof.plies == claim.plies
    check_proof(proof)


@pytest.mark.parametrize(("connect", "size"), [(3, 3), (4, 5)])
def test_a_square_that_is_a_draw_gives_no_proof(cli, engine, connect, size):
    board = pe.Board(size=size, connect=connect)
    assert engine.solve(board, pe.Limit(nodes=10**7)).verdict is pe.Verdict.DRAW
    game = ("--size", size, "--connect", connect, "--unbounded", *QUICK[:-1], 3000)
    assert "No win was found after: (1,1)" in cli("prove", *game, "--out", "a.proof", status=1)


def test_a_board_without_room_for_the_square_has_no_proof(proofs):
    with pytest.raises(pe.ProofError, match="no proof that starts from this position"):
        pe.Proof.load(proofs[4], pe.Board(size=(9, 6), connect=4))


@pytest.mark.parametrize("words", [("--size", 6), ("--size", "7x9"), ("--size", 7, "d4 a1")])
def test_an_unbounded_proof_needs_an_empty_odd_square(cli, words):
    words = ("prove", *words, "--connect", 4, "--unbounded", "--out", "a.proof")
    assert "empty square board of odd size" in cli(*words, status=2)


def test_a_strategy_that_leans_on_an_edge_is_refused(engine, tmp_path):
    def on_the_plane(white):
        board = pe.Board.setup("h8 i8 j9 j10", white, pe.Color.BLACK, size=17)
        engine.solve(board, pe.Limit(nodes=10_000)).proof.save(tmp_path / "a.proof")
        assert not pe.verify(tmp_path / "a.proof")[0].unbounded
        square_of_five = bytes([5, 0, 0, 0, 0])
        body = (tmp_path / "a.proof").read_bytes()[:-5] + square_of_five
        return pe.verify(written(tmp_path / "b.proof", body))

    assert on_the_plane("a3 q2 c17")[0].unbounded
    # In the corner these have no room for five. On the plane they are an open three.
    with pytest.raises(pe.ProofError, match=r"unbounded board fails after .*: the loser wins"):
        on_the_plane("a3 b2 c1")


@pytest.mark.parametrize(
    ("home", "away", "cause"),
    [
        (1, 0, "the two islands can meet"),
        (0, 1, "the two islands can meet"),
        (-4, 4, "the two islands can meet"),
        (-3, 0, "leaves the two islands|outside its own island"),
        (0, -6, "leaves the two islands|outside its own island"),
    ],
)
def test_islands_must_hold_the_play_and_lie_apart(home, away, cause, tmp_path):
    *body, own_home, own_away = SHIPPED.read_bytes()[:-4]
    file = written(tmp_path / "a.proof", bytes([*body, own_home + home, own_away + away]))
    with pytest.raises(pe.ProofError, match=cause):
        pe.verify(file, sample=1)


def test_a_zone_that_is_not_finite_is_refused(tmp_path):
    def verified(first_step, square):
        # Three in a row. Each step is its move, plies, otherwise and table.
        across, down = [113, 3, 0, 0], [127, 3, 0, 0]
        centre = [112, 5, 16, 4, 110, 8, 111, 8, 113, 8, 114, 8]
        waste_a_move = [95, 9, 24, 0]
        steps = [*across, *down, *centre, *waste_a_move]
        claim = [7, 7, 3, 0, 0, 0, 0, 0, 24, 9, first_step, 0, 0, *square]
        body = b"PYEPROOF" + bytes([2, 0, len(steps), *steps, 1, *claim])
        return pe.verify(written(tmp_path / "a.proof", body))

    assert verified(8, [3, 0, 0, 0, 0])[0].unbounded
    with pytest.raises(pe.ProofError, match="the zone is not finite"):
        verified(20, [3, 0, 0, 0, 0])


def test_a_mutant_is_refused_or_else_is_a_proof(proofs, player, tmp_path):
    rng, fates, file = random.Random(0), Counter(), tmp_path / "a.proof"
    for _ in range(1000):
        file.write_bytes(mutated(proofs[4].read_bytes(), rng))
        try:
            pe.verify(file, threads=1)
        except pe.ProofError as error:
            fates["false" if "fails after" in str(error) else "malformed"] += 1
        else:
            played = player(file, "all")
            assert played.returncode == 0, played.stderr
            fates["a proof"] += 1
    print(fates)
    assert min(fates["false"], fates["malformed"]) > 100


def test_the_separate_program_wins_with_the_shipped_proof(player):
    assert player(SHIPPED, "100000").stdout.startswith("100000 wins")


def test_the_separate_program_can_lose(proofs, player, tmp_path):
    body = bytearray(proofs[4].read_bytes()[:-4])
    body[body.rindex(bytes([7, 7, 4])) + 2] = 5  # five in a row
    assert player(written(tmp_path / "a.proof", body), "100").returncode == 1


def test_a_move_off_the_board_is_imagined_and_the_rest_still_verifies():
    proof = pe.Proof.load(board=pe.Board(size=15))
    # This diagonal has no room on 15x15. On the plane it has, so Black blocks it off the board.
    for reply in ("a3", "b2", "c1", "o15"):
        proof = proof.after(reply)
        (claim,) = pe.verify(proof)
        assert (claim.board, claim.plies, claim.unbounded) == (proof.board, proof.plies, True)
        assert pickle.loads(pickle.dumps(proof)).mainline() == proof.mainline()
        bare = pe.Board.setup(*map(proof.board.stones, (pe.Color.BLACK, pe.Color.WHITE)), size=15)
        assert pe.Engine().play(bare, pe.Limit(time=0.001)).score.mate_plies <= proof.plies
