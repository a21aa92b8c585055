"""The shipped proofs, and playing from them."""

import hashlib
import random
import re

import pytest
from opponents import PROOF_TESTERS, play_from_proof, without_order
from support import FIXTURES, ROOT

import pyengine as pe
from pyengine.engine.book import SHIPPED

TIMED = pe.Limit(time=0.001)
PROOF = pe.StoppedBy.PROOF


def test_the_shipped_file_is_the_one_that_was_checked_in_full():
    page = (ROOT / "docs" / "proofs.md").read_text(encoding="utf-8")
    assert hashlib.sha256(SHIPPED.read_bytes()).hexdigest() == re.search("[0-9a-f]{64}", page)[0]


def test_a_sample_of_the_shipped_proofs_holds():
    (claim,) = pe.verify(sample=3, seed=1)
    assert (claim.board, claim.winner) == (pe.Board(size=15), pe.Color.BLACK)
    assert (claim.unbounded, claim.parts, claim.checked) == (True, 253, 3)


@pytest.mark.parametrize("size", [15, 18, (15, 20), 32], ids=str)
@pytest.mark.parametrize("white", PROOF_TESTERS)
def test_black_wins_no_later_than_it_announces(size, white):
    for seed in range(4):
        assert play_from_proof(PROOF_TESTERS[white], seed, size, bare=seed % 2) >= 9


@pytest.mark.parametrize("size", range(15, 33))
def test_every_size_is_announced_from_the_first_move(engine, size):
    result = engine.play(pe.Board(size=size), TIMED)
    assert (result.stopped_by, result.score.mate_plies) == (PROOF, pe.Proof.load().plies)


def test_the_first_stone_may_be_wherever_the_square_fits(engine):
    assert engine.play(pe.Board("h8 z20", size=32), TIMED).stopped_by is PROOF
    assert engine.play(pe.Board("g8 z20", size=32), TIMED).stopped_by is not PROOF


def test_every_mirror_image_is_covered(engine):
    board, rng = pe.Board("j10 k11"), random.Random(0)
    board.push(engine.play(board, TIMED).move)
    board.push(rng.choice(board.legal_moves))
    results = [engine.play(image, TIMED) for image, _ in board.symmetries()]
    assert {result.stopped_by for result in results} == {PROOF}


def long_game():
    """Up to Black's last few moves."""
    board = pe.Board()
    proof = pe.Proof.load(board=board).after("k10")
    for move in ["j10", "k10", *proof.mainline()[:-5]]:
        board.push(move)
    assert len(board.moves) >= 30
    return board


def test_a_long_game_is_followed_to_its_end_though_it_began_by_a_transposition(engine):
    first, reply, second, other, *rest = (board := long_game()).moves
    swapped = pe.Board(" ".join(map(str, [first, other, second, reply, *rest])))
    in_order, transposed = engine.play(board, TIMED), engine.play(swapped, TIMED)
    assert (in_order.stopped_by, transposed.stopped_by) == (PROOF, PROOF)
    assert transposed.score.mate_plies <= in_order.score.mate_plies


def test_stones_in_no_order_are_found(engine):
    assert engine.play(without_order(long_game()), TIMED).stopped_by is PROOF


def test_a_position_off_the_proof_is_searched(engine):
    others = pe.Board(rule="standard"), pe.Board(size=(14, 20)), pe.Board.setup(blocked="j11")
    for board in (pe.Board("a1 j10"), pe.Board("j10"), *others):
        assert engine.play(board, TIMED).stopped_by is not PROOF


@pytest.mark.parametrize(("moves", "verdict"), [("", "win"), ("k11", "loss"), ("k11 a1", "win")])
def test_solve_consults_the_proofs(engine, moves, verdict):
    board = pe.Board(moves, size=20)
    solution = engine.solve(board, pe.Limit(time=0.01))
    assert (solution.verdict, solution.stopped_by) == (verdict, PROOF)
    (claim,) = pe.verify(solution.proof, sample=1)
    assert (claim.board, claim.winner, claim.plies) == (board, pe.Color.BLACK, solution.proof.plies)
    for move in solution.pv:
        board.push(move)
    assert board.outcome().winner is pe.Color.BLACK


def test_solve_searches_without_a_book_or_under_a_node_limit(engine):
    assert engine.solve(pe.Board(), pe.Limit(nodes=1000)).proof is None
    assert pe.Engine(book=False).solve(pe.Board(), pe.Limit(time=0.01)).proof is None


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


def test_a_proof_with_blocked_points_is_a_book_only_for_them(engine, tmp_path):
    board, other = (pe.Board.setup(size=(5, 4), connect=3, blocked=at) for at in ("a2", "b2"))
    engine.solve(board, pe.Limit(nodes=10**6)).proof.save(tmp_path / "a.proof")
    engine.book = tmp_path / "a.proof"
    mirrored = pe.Board.setup(size=(5, 4), connect=3, blocked="e2")
    assert {engine.play(each, TIMED).stopped_by for each in (board, mirrored)} == {PROOF}
    assert engine.play(other, TIMED).stopped_by is not PROOF


def test_a_certificate_of_ones_own_is_a_book():
    engine = pe.Engine(book=FIXTURES / "1.1" / "small.proof")
    assert engine.play(pe.Board(size=(6, 5), connect=4), TIMED).stopped_by is PROOF


def test_the_terminal_says_that_the_game_is_proved(cli):
    assert "The game is proved" in cli("play", "--color", "white", typed="quit\n")
