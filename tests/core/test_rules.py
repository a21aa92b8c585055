"""The referee's board against the reference."""

import pickle
import random

import pytest
from reference import Reference
from support import BLOCKED, VARIANTS, clustered_game

import pyengine as pe


@pytest.mark.parametrize("variant", VARIANTS + BLOCKED, ids=str)
@pytest.mark.parametrize("seed", range(4))
def test_a_random_game_ends_when_the_reference_says_and_undo_restores_it(variant, seed):
    rng = random.Random(seed)
    board = clustered_game(seed, 12, **variant)
    reference, earlier = Reference(board), []
    while not board.is_game_over():
        earlier.append(board.copy())
        move, color = rng.choice(board.legal_moves), board.turn
        point = move.x, move.y
        assert reference.is_legal(point, color)
        won = reference.wins(point, color)
        reference.stones[point] = color
        board.push(move)
        outcome = board.outcome()
        assert (outcome and outcome.winner) == (color if won else None)
    if won:
        assert move in outcome.winning_line
        assert len(outcome.winning_line) >= board.connect
        assert {board[at] for at in outcome.winning_line} == {color}
    else:
        assert not any(reference.is_legal(at, board.turn) for at in reference.empty())
    for before in reversed(earlier):
        board.pop()
        assert (board, board.outcome(), board.legal_moves) == (before, None, before.legal_moves)


def test_forbidden_moves_in_crowded_positions():
    count = 0
    for seed in range(60):
        rng = random.Random(seed)
        points = rng.sample(list(pe.Board(size=10).legal_moves), 32)
        board = pe.Board.setup(points[:27], points[27:], pe.Color.BLACK, size=10, rule="renju")
        if not board.is_game_over():
            reference = Reference(board)
            fouls = [at for at in reference.empty() if not reference.is_legal(at, 1)]
            assert [(move.x, move.y) for move in board.forbidden_moves] == fouls
            count += len(fouls)
    assert count > 100


@pytest.mark.parametrize(
    ("black", "white", "point", "foul"),
    [
        ("c8 d8 e8 g8 h8", "", "f8", "an overline"),
        ("e8 f8 g8 h5 h6 h7", "", "h8", "a double four"),
        ("e8 g8 i8 k8", "", "h8", "a double four"),
        ("f8 g8 h6 h7", "", "h8", "a double three"),
        ("f8 g8 h6 h7", "d8 j8", "h8", None),  # a three with no room is false
        ("f8 g8 h5 h6 h7", "", "h8", None),  # four-three
        ("d8 e8 f8 g8 h6 h7 f6 g7", "", "h8", None),  # a five outranks a foul
    ],
)
def test_renju_names_the_foul(black, white, point, foul):
    board = pe.Board.setup(black, white, pe.Color.BLACK, size=15, rule="renju")
    assert board.is_legal(point) == (foul is None)
    if foul:
        with pytest.raises(pe.IllegalMoveError, match=foul):
            board.push(point)


@pytest.mark.parametrize(
    ("rule", "color", "wins"),
    [("freestyle", 1, True), ("standard", 1, False), ("standard", -1, False), ("renju", -1, True)],
)
def test_six_in_a_row(rule, color, wins):
    stones = {"black" if color == 1 else "white": "a1 b1 c1 e1 f1"}
    board = pe.Board.setup(**stones, turn=pe.Color(color), size=15, rule=rule)
    board.push("d1")
    assert board.is_game_over() == wins


@pytest.mark.parametrize(
    ("black", "white", "blocked", "caro", "caro6"),
    [
        ("b1 c1 d1 e1", "a1", "", True, True),
        ("b1 c1 d1 e1", "a1 g1", "", False, False),
        ("b1 c1 d1 e1", "a1", "g1", True, True),  # like the edge, it shuts nothing in
        ("g1 h1 i1 j1", "e1", "", True, True),
        ("b1 c1 d1 e1 g1", "a1 h1", "", False, True),
    ],
)
def test_a_five_that_is_shut_in_does_not_win_caro(black, white, blocked, caro, caro6):
    for rule, wins in (("caro", caro), ("caro6", caro6)):
        board = pe.Board.setup(black, white, pe.Color.BLACK, 10, 5, rule, "f1", blocked)
        assert board.is_game_over() == wins


def test_blocked_points_are_kept_by_every_copy_and_refuse_a_stone():
    board = pe.Board.setup(blocked="c1 a2", moves="a1 b2", size=(6, 5))
    assert board.blocked == [pe.Move(2, 0), pe.Move(0, 1)]
    assert board != pe.Board("a1 b2", size=(6, 5))
    assert pickle.loads(pickle.dumps(board)) == board == pe.Board.from_numpy(board.to_numpy())
    assert eval(repr(board), vars(pe)) == board == board.symmetries()[0][0]
    assert board.planes()[:2, 0, 2].tolist() == [1, 1]
    assert (board["c1"], len(board.legal_moves)) == (None, 26)
    with pytest.raises(pe.IllegalMoveError, match="c1 is blocked"):
        board.push("c1")


def test_the_first_move_finds_room_among_blocked_points(engine):
    board = pe.Board.setup(blocked="h8 g7 i9 g9 i7", size=15)
    move = engine.play(board, pe.Limit(depth=2)).move
    assert board.is_legal(move)
    assert max(abs(move.x - 7), abs(move.y - 7)) <= 3


def test_a_line_does_not_wrap_round_the_edge():
    board = pe.Board.setup("ad1 ae1 af1 a2", turn=pe.Color.BLACK, size=32)
    board.push("b2")
    assert board.outcome() is None
