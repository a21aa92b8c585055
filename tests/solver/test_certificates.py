"""Saving a proof, and the checker, which must be able to fail."""

import pickle
import random
import shutil
import subprocess
from collections import Counter

import pytest
from certificates import check_proof, mutated, sealed, small_wins
from support import FIXTURES, PATIENCE, ROOT, unavailable

import pyengine as pe

ENOUGH = pe.Limit(nodes=5_000_000)
STORED = FIXTURES / "1.1" / "small.proof"


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju", "caro", "caro6"])
@pytest.mark.parametrize("blocked", [0, 2])
def test_a_saved_proof_loads_and_verifies(rule, blocked, tmp_path):
    for proof in small_wins(4, rule, blocked=blocked):
        proof.save(tmp_path / "a.proof")
        loaded = pe.Proof.load(tmp_path / "a.proof")
        assert (loaded.board, loaded.move, loaded.plies) == (proof.board, proof.move, proof.plies)
        assert pickle.loads(pickle.dumps(loaded)) == loaded
        (claim,) = pe.verify(tmp_path / "a.proof")
        assert (claim.board, claim.winner) == (proof.board, proof.winner)
        check_proof(loaded)


def test_a_short_win_is_played_out_where_black_nearly_runs_out_of_moves(engine):
    rows = "OXOXX.X. XOXOXOXX OOXX.XOO O...XO.. XX...O.. O.O..XXO XOOX.X.X OOX.OOXO".replace(
        " ", ""
    )
    black, white = ([pe.Move(i % 8, i // 8) for i in range(64) if rows[i] == own] for own in "XO")
    board = pe.Board.setup(black, white, pe.Color.WHITE, size=8, rule="renju")
    proof = engine.solve(board, ENOUGH).proof
    assert pe.verify(proof)[0].winner is pe.Color.WHITE
    check_proof(proof)


def test_a_certificate_of_format_1_still_holds():
    (claim,) = pe.verify(STORED)
    assert (claim.board, claim.winner) == (pe.Board(size=(6, 5), connect=4), pe.Color.BLACK)
    check_proof(pe.Proof.load(STORED))


def test_a_mutant_is_refused_or_else_is_a_proof(tmp_path):
    file, originals = tmp_path / "a.proof", []
    others = "standard", "renju", "caro", "caro6"
    for proof in small_wins(12) + [each for rule in others for each in small_wins(3, rule)]:
        proof.save(file)
        originals.append(file.read_bytes())
    rng, fates = random.Random(0), Counter()
    for _ in range(1000):
        file.write_bytes(mutated(rng.choice(originals), rng))
        try:
            pe.verify(file, threads=1)
        except pe.ProofError as error:
            fates["false" if "fails after" in str(error) else "malformed"] += 1
        else:
            check_proof(pe.Proof.load(file))
            fates["a proof"] += 1
    print(fates)
    assert min(fates["false"], fates["malformed"]) > 100


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "not a pyengine certificate"),
        (lambda data: b"(;GM[4])", "not a pyengine certificate"),
        (lambda data: data[:-9], "damaged or cut short"),
        (lambda data: data[:40] + bytes([data[40] ^ 1]) + data[41:], "damaged or cut short"),
        (lambda data: sealed(data[:8] + b"\x03" + data[9:-4]), "format 3"),
    ],
)
@pytest.mark.parametrize("read", [pe.verify, pe.Proof.load])
def test_a_damaged_file_is_refused_by_name(damage, cause, read, tmp_path):
    (tmp_path / "bad.proof").write_bytes(damage(STORED.read_bytes()))
    with pytest.raises(pe.ProofError, match=f"bad.proof: .*{cause}"):
        read(tmp_path / "bad.proof")


def test_an_oversized_file_is_refused(cli, tmp_path):
    with (tmp_path / "huge.proof").open("wb") as file:
        file.truncate(257 << 20)
    assert "larger than 256 MB" in cli("verify", "huge.proof", status=2)


def test_solve_writes_what_verify_accepts(cli):
    assert "small.proof" in cli("solve", "--size", "6x5", "--connect", 4, "--out", "small.proof")
    assert "VERIFIED: 6x5 freestyle, 4 in a row: Black wins" in cli("verify", "small.proof")
    assert "was not written" in cli("solve", "--size", 3, "--connect", 3, "--out", "draw.proof")


def test_a_win_by_fours_alone_can_be_asked_for(engine):
    by_threes = pe.Board("j10 a1 k10 a18 l11 r1 l12 r18")
    assert engine.solve(by_threes, ENOUGH).verdict is pe.Verdict.WIN
    none = engine.solve(by_threes, ENOUGH, "fours")
    assert (none.verdict, none.stopped_by) == (pe.Verdict.UNKNOWN, pe.StoppedBy.EXHAUSTED)
    by_fours = pe.Board("i10 h10 j10 a18 k10 r1 l11 r18 l12 a1")
    proof = engine.solve(by_fours, ENOUGH, "fours").proof
    assert (str(proof.move), proof.plies) == ("l10", 5)


def test_the_checker_builds_alone(tmp_path):
    compiler = shutil.which("c++") or unavailable("there is no C++ compiler")
    shutil.copytree(ROOT / "src/cpp/verify", tmp_path / "alone")
    sources = ["alone/checker.cpp", "alone/program/main.cpp"]
    subprocess.run([compiler, "-std=c++20", "-o", "check", *sources], cwd=tmp_path, check=True)
    (tmp_path / "short.proof").write_bytes(STORED.read_bytes()[:-1])
    good, bad = (
        subprocess.run([tmp_path / "check", file], capture_output=True, text=True, timeout=PATIENCE)
        for file in (STORED, tmp_path / "short.proof")
    )
    assert (good.returncode, bad.returncode) == (0, 1)
    assert good.stdout.startswith("Black wins 4 in a row, freestyle, on 6x5")
    assert "cut short" in bad.stderr
