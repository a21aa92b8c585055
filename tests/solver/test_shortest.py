"""Shortest wins and puzzles. tests/cpp/test_shortest.cpp compares both with an unpruned search."""

import pickle

import pytest
from reference import Reference
from support import QUIET

import pyengine as pe
from pyengine import Board, Limit
from pyengine.engine import StopToken
from pyengine.engine.solver import find_puzzles

AMPLE = Limit(nodes=10**8)


@pytest.mark.parametrize(
    ("moves", "variant"),
    [
        *((moves, {}) for moves in range(1, 6)),
        *((3, {"rule": rule, "size": 15}) for rule in pe.Rule),
        (3, {"size": 3, "connect": 3}),
        (3, {"size": (7, 6), "connect": 4}),
        (3, {"connect": 6}),
    ],
    ids=str,
)
def test_a_puzzle_has_one_fastest_first_move(engine, moves, variant):
    (puzzle,), plies = pe.puzzles(1, moves, seed=1, **variant), 2 * moves - 1
    board, solution = puzzle.board.copy(), puzzle.solution
    assert board.root() == Board(**variant)
    assert (solution.is_shortest, solution.proof.plies, len(solution.pv)) == (True, plies, plies)
    again = engine.solve(board, AMPLE, shortest=True)
    assert (again.move, again.is_shortest, len(again.pv)) == (solution.move, True, plies)
    others = [move for move in board.legal_moves if move != solution.move]
    rival = engine.analyse(board, Limit(nodes=20_000), root_moves=others)
    assert rival.score < pe.Score.mate(plies)
    for move in solution.pv:
        board.push(move)
    assert board.outcome().winner is puzzle.board.turn


def test_a_seed_repeats_its_puzzles_and_no_two_are_alike():
    puzzles = pe.puzzles(6, 2, seed=5)
    assert len({puzzle.board.key(symmetric=True) for puzzle in puzzles}) == 6
    assert pe.puzzles(2, 2, seed=5) == puzzles[:2] != pe.puzzles(2, 2, seed=6)
    assert pickle.loads(pickle.dumps(puzzles)) == puzzles
    assert pe.verify(puzzles[0].solution.proof)[0].plies == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"count": -1}, "count must be at least 0"),
        ({"count": 1, "moves": 8}, "moves must be from 1 to 7"),
        ({"count": 1, "moves": 5, "size": 3, "connect": 3}, "3x3 gave no wins in 5"),
        ({"count": 999, "moves": 1, "size": 3, "connect": 3}, "3x3 gave .* wins in 1"),
    ],
)
def test_puzzles_that_cannot_be_had(arguments, cause):
    with pytest.raises(pe.InvalidValueError, match=cause):
        pe.puzzles(**arguments, seed=1)


def test_a_token_ends_the_search_for_puzzles():
    token = StopToken()
    found = find_puzzles(Board(), 1000, 2, token=token)
    next(found)
    token.set()
    assert list(found) == []


def test_a_shortest_loss_and_an_exact_no_within_a_depth(engine):
    (puzzle,) = pe.puzzles(1, 4, seed=2)
    board = puzzle.board
    board.push(puzzle.solution.move)
    for limit in (AMPLE, Limit(depth=6)):
        lost = engine.solve(board, limit, shortest=True)
        assert (str(lost), len(lost.pv)) == ("loss in 6 plies", 6)
    unknown = engine.solve(Board(QUIET), Limit(depth=6), shortest=True)
    assert (unknown.verdict, unknown.stopped_by, unknown.is_shortest) == ("unknown", "depth", False)


def test_a_long_win_is_kept_if_the_limit_ends_the_ruling_out(engine):
    board = Board("e11d11b14e10d12c13c12f12f11g11e13f14g10e12h12h13f13i12j11i14i10h14j14")
    solution = engine.solve(board, Limit(nodes=300_000), shortest=True)
    assert (solution.verdict, solution.is_shortest) == ("win", False)
    assert str(solution).startswith("win within")


def test_the_shortest_win_by_fours_may_be_longer_than_by_any_moves(engine):
    board = Board(
        "h8 g6 f8 h7 h5 f6 h6 i5 i8 g8 g9 i7 g7 e7 f9 e9 f11 f10 i9 h9 j10 k11 i10 i11 h10 k10 g11"
        " f12 h11 h4 g5 k7 j6 k8 k9 g12 e8 i12 d7 g10 h12 l9 h13 h14 j7 l11 j11 l10 e11 d11 c6 b5"
        " j9 j8 l8 j12 i13 m10 j14 k15 m7 n6 n8",
        size=15,
    )
    by_fours, by_any = (engine.solve(board, AMPLE, how, shortest=True) for how in ("fours", "any"))
    assert (by_fours.is_shortest, by_any.is_shortest) == (True, True)
    assert (len(by_any.pv), len(by_fours.pv)) == (5, 7)
    assert not Reference(board).wins_by_fours(board.turn, 5)


def test_in_renju_a_forbidden_block_is_faster_than_a_four_three(engine):
    rows = "OXXOOX.O .OXXX.XX .X.XO.OX .XOOOOXO OXX.XXX. .OO..XXO OX..O.OX .OXOO.XO"
    grid = [[".XO".index(point) for point in row] for row in rows.split()]
    solution = engine.solve(Board.from_numpy(grid, pe.Color.WHITE, "renju"), AMPLE, shortest=True)
    assert (str(solution), len(solution.pv)) == ("win in 5 plies", 5)
