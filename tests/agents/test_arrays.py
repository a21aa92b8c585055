"""Boards as arrays, and the evaluation's win probabilities and policies."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import VARIANTS, clustered_game

import pyengine as pe
from pyengine import Board, Color
from pyengine.engine.benchmark import middlegames

ENGINE = pe.Engine()


def likely(board):
    return {str(board.move_at(index)) for index in np.flatnonzero(ENGINE.policy(board))}


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", ">i4", "i8", "f2", "f4", "f8"])
def test_a_grid_reads_the_same_in_any_type_and_layout(dtype):
    board = Board("b1 c4 g2 a3 e2", size=(7, 4), connect=4)
    grid = (board.to_numpy() % 3).astype(dtype)
    for array in (grid, np.asfortranarray(grid), np.repeat(grid, 2, axis=1)[:, ::2], grid.tolist()):
        read = Board.from_numpy(array, connect=4)
        read.push("a1")
        assert repr(read) == (
            "Board.setup(black='b1 e2 g2', white='a3 c4', turn=Color.WHITE, size=(7, 4), connect=4,"
            " moves='a1')"
        )
        assert pickle.loads(pickle.dumps(read)).root() == board
    assert not Board.from_numpy(0 * grid, connect=4).moves


def test_a_number_that_a_byte_would_wrap_is_refused():
    with pytest.raises(pe.InvalidValueError, match=r"257 at \[1, 1\]"):
        Board.from_numpy(np.diag([0, 257, 0, 0, 0]))


def test_planes():
    board = Board("a1 c2 b1", size=(4, 3), connect=3)
    own, other, last, black = board.planes()
    assert board.planes().dtype == np.float32
    assert (own - other == -board.to_numpy()).all()
    assert np.argwhere(last).tolist() == [[0, 1]]
    assert not black.any()
    assert Board().planes().sum(axis=(1, 2)).tolist() == [0, 0, 0, 324]


@pytest.mark.parametrize(("size", "count"), [(9, 8), ((9, 7), 4)])
def test_symmetries_move_the_game_its_planes_and_its_policy_alike(size, count):
    board = Board.setup("c3", "d5", size=size, moves="e4 c4 d2")
    images = board.symmetries()
    assert len({str(image) for image, _ in images}) == count
    assert images[0][0] == board
    for image, mapping in images:
        assert [*map(image.index, image.moves)] == [mapping[board.index(m)] for m in board.moves]
        assert (image.planes().reshape(4, -1)[:, mapping] == board.planes().reshape(4, -1)).all()
        turned = ENGINE.policy(image).ravel()[mapping]
        assert turned == pytest.approx(ENGINE.policy(board).ravel(), abs=1e-5)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_many_grids_are_judged_as_each_is_alone(variant):
    boards = [clustered_game(seed, 1 + 3 * seed, **variant) for seed in range(12)]
    game = {"rule": boards[0].rule, "connect": boards[0].connect}
    chances, policies = pe.evaluate_many([board.to_numpy() for board in boards], **game)
    assert chances.dtype == policies.dtype == np.float32
    for board, chance, policy in zip(boards, chances, policies, strict=True):
        assert chance == pytest.approx(ENGINE.evaluate(board).win_probability, abs=1e-6)
        assert (policy == ENGINE.policy(Board.from_numpy(board.to_numpy(), **game))).all()
        assert policy[board.legal_mask()].sum() == pytest.approx(1, abs=1e-5)
        assert not policy[~board.legal_mask()].any()


def test_a_policy_takes_wins_and_answers_threats():
    assert likely(Board()) == {"i9", "j9", "i10", "j10"}
    assert likely(Board("h8 a1 i8 a3 j8 a5 k8 r18")) == {"g8", "l8"}
    assert likely(Board("h8 g8 i8 g9 j8 h10 k8")) == {"l8"}
    assert likely(Board("h8 a1 i8 a3 j8 r18")) == {"g8", "k8"}
    assert likely(Board("h8 a1 i8 r18 j8")) == {"g8", "k8"}


def test_a_policy_favours_the_move_that_a_search_finds():
    boards = middlegames()
    best = [ENGINE.analyse(board, pe.Limit(nodes=3000)).move for board in boards]
    shares = [ENGINE.policy(board)[m.y, m.x] for board, m in zip(boards, best, strict=True)]
    assert np.mean(shares) > 0.15  # a uniform policy over the crop gives 0.01


def test_decided_and_finished_games_have_their_results():
    games = ["h8 a1 i8 a3 j8 a5 k8 r18", "h8 a1 i8 a3 j8 a5 k8", "h8 a1 i8 a3 j8 a5 k8 r18 l8"]
    grids = np.stack([Board(moves).to_numpy() for moves in games])
    chances, policies = pe.evaluate_many(grids)
    assert chances == pytest.approx([1, 0, 0], abs=1e-6)
    assert not policies[2].any()
    assert pe.evaluate_many(grids, [1, 1, 1])[0] == pytest.approx([1, 1, 1])
    assert pe.evaluate_many(grids, Color.WHITE)[0] == pytest.approx([0, 0, 0], abs=1e-6)
    assert pe.evaluate_many([[[1, -1, 1], [1, -1, -1], [-1, 1, 1]]], connect=3)[0] == [0.5]
    assert [each.shape for each in pe.evaluate_many(grids[:0])] == [(0,), (0, 18, 18)]
    with pytest.raises(pe.GameOverError):
        ENGINE.policy(Board(games[2]))


def test_threads_can_share_a_batch():
    grids = np.stack([clustered_game(seed, 20).to_numpy() for seed in range(8)] * 300)
    with ThreadPoolExecutor(3) as threads:
        parts = list(threads.map(pe.evaluate_many, np.array_split(grids, 6)))
    for whole, *pieces in zip(pe.evaluate_many(grids), *parts, strict=True):
        assert (whole == np.concatenate(pieces)).all()


@pytest.mark.parametrize(
    ("grids", "turn", "message"),
    [
        (np.zeros((9, 9)), None, r"\[n, y, x\], not shape \(9, 9\)"),
        (np.zeros((2, 4, 9, 9)), None, "three dimensions"),
        (np.zeros((2, 9, 40)), None, "40"),
        (np.zeros((2, 9, 9), bool), None, "not bool"),
        (np.zeros((2, 9, 9)), [1], "2 grids"),
        (np.zeros((2, 9, 9)), [0, 1], "1 for Black"),
        (np.pad([[[0.5]]], [(2100, 0), (4, 0), (3, 1)]), None, r"grids\[2100\].* 0.5 at \[4, 3\]"),
        (np.pad([[[-1]]], [(1, 0), (4, 0), (4, 0)]), None, r"grids\[1\].*pass turn="),
    ],
)
def test_bad_grids_are_refused(grids, turn, message):
    with pytest.raises(pe.InvalidValueError, match=message):
        pe.evaluate_many(grids, turn)
