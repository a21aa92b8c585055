"""The shipped proofs, and playing from them."""

import hashlib
import random
import re

import pytest
from opponents import PROOF_TESTERS, play_from_proof
from support import FIXTURES, ROOT

import pyengine as pe
from pyengine.engine.book import SHIPPED

TIMED = pe.Limit(time=0.001)
PROOF = pe.StoppedBy.PROOF


def test_the_shipped_file_is_the_one_that_was_checked_in_full():
    page = (ROOT / "docs" / "proofs.md").read_text(encoding="utf-8")
    assert hashlib.sha256(SHIPPED.read_bytes()).hexdigest() == re.search("[0-9a-f]{64}", page)[0]


def test_a_sample_of_the_shipped_proofs_holds():
    claims = pe.verify(sample=2, seed=1)
    assert [(claim.board, claim.winner, claim.parts) for claim in claims] == [
        (pe.Board(size=15), pe.Color.BLACK, 35),
        (pe.Board(size=18), pe.Color.BLACK, 170),
    ]


@pytest.mark.parametrize("size", [15, 18])
@pytest.mark.parametrize("white", PROOF_TESTERS)
def test_black_wins_no_later_than_it_announces(size, white):
    for seed in range(6):
        assert play_from_proof(PROOF_TESTERS[white], seed, size) >= 9


def test_every_mirror_image_is_covered(engine):
    board, rng = pe.Board("j10 k11"), random.Random(0)
    board.push(engine.play(board, TIMED).move)
    board.push(rng.choice(board.legal_moves))
    results = [engine.play(image, TIMED) for image, _ in board.symmetries()]
    assert {result.stopped_by for result in results} == {PROOF}


LONG = (
    *("i9", "h10", "j10", "h8", "i11", "i8", "k9", "l8", "j11", "h11", "h12", "g13", "j9", "j8"),
    *("k8", "h9", "h7", "j7", "k6", "k10", "j12", "j13", "i12", "g8", "f8", "k12", "i13", "i10"),
    *("j14", "f7", "e6", "f11", "g10", "g11", "m9", "l9", "k11", "l10", "l12", "m13"),
)


def test_a_long_game_is_followed_to_its_end_though_it_began_by_a_transposition(engine):
    swapped = [LONG[0], LONG[3], LONG[2], LONG[1], *LONG[4:]]
    for moves in (LONG, swapped):
        result = engine.play(pe.Board(" ".join(moves)), pe.Limit(time=0.001))
        assert (result.stopped_by, result.score.mate_plies) == (PROOF, 5)


def test_stones_in_no_order_are_found(engine):
    board = pe.Board.setup(" ".join(LONG[:24:2]), " ".join(LONG[1:24:2]))
    assert engine.play(board, pe.Limit(time=2)).stopped_by is PROOF


def test_a_position_off_the_proof_is_searched(engine):
    for board in (pe.Board("a1 j10"), pe.Board("j10"), pe.Board(rule="standard")):
        assert engine.play(board, TIMED).stopped_by is not PROOF


def test_only_timed_play_at_full_strength_uses_the_proof(engine):
    board = pe.Board("j10 k11")
    assert engine.play(board, pe.Limit(clock=60)).stopped_by is PROOF
    searched = [
        engine.analyse(board, TIMED),
        engine.play(board, pe.Limit(depth=2)),
        engine.play(board, pe.Limit(time=5, nodes=100)),
        pe.Engine(level=9).play(board, TIMED),
        pe.Engine(book=False).play(board, TIMED),
    ]
    assert all(result.stopped_by is not PROOF and result.nodes for result in searched)


def test_a_certificate_of_ones_own_is_a_book():
    engine = pe.Engine(book=FIXTURES / "1.1" / "small.proof")
    assert engine.play(pe.Board(size=(6, 5), connect=4), TIMED).stopped_by is PROOF


def test_the_terminal_says_that_the_game_is_proved(cli):
    assert "The game is proved" in cli("play", "--color", "white", typed="quit\n")
