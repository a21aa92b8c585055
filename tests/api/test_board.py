import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyengine as pe
from pyengine import Board, Color, Move


@pytest.mark.parametrize("text", ["h8 i9 j10", "H8,I9,J10", "h8i9j10", " h8\r\ni9,\tJ10\n"])
def test_move_text_in_any_form(text):
    assert Board(text).moves == [Move(7, 7), Move(8, 8), Move(9, 9)]


@given(st.integers(0, 31), st.integers(0, 31))
def test_a_move_reads_back_from_its_text(x, y):
    assert Move.parse(str(Move(x, y))) == Move(x, y)


def test_coordinates():
    board = Board("c2", size=(6, 5), connect=4)
    assert [str(Move(0, 0)), str(Move(8, 0)), str(Move(31, 31))] == ["a1", "i1", "af32"]
    assert (board.index("c2"), board.move_at(8)) == (8, Move(x=2, y=1))
    assert board.to_numpy()[1, 2] == board["c2"] == Color.BLACK == 1
    assert board.legal_mask().shape == (5, 6)
    assert board.legal_mask().sum() == len(board.legal_moves) == 29
    assert "c2" not in board.legal_moves


@pytest.mark.parametrize(
    ("move", "error", "cause"),
    [
        ("h8", pe.IllegalMoveError, "occupied"),
        ("s1", pe.IllegalMoveError, "off the 18x18"),
        (Move(-1, 0), pe.IllegalMoveError, "off the 18x18"),
        (Move(2**70, 0), pe.IllegalMoveError, "off the 18x18"),
        ("8h", pe.InvalidMoveError, "cannot read"),
        ("h0", pe.InvalidMoveError, "cannot read"),
        ("", pe.InvalidMoveError, "one move"),
        ("a1 a2", pe.InvalidMoveError, "one move"),
        ((3, 4), pe.InvalidMoveError, "not a move"),
        (None, pe.InvalidMoveError, "not a move"),
    ],
)
def test_a_refused_move_changes_nothing(move, error, cause):
    board = Board("h8")
    with pytest.raises(error, match=cause) as raised:
        board.push(move)
    assert isinstance(raised.value, pe.Error)
    assert isinstance(raised.value, ValueError)
    assert (board, board.moves) == (Board("h8"), [Move(7, 7)])


def test_the_end_of_a_game():
    board = Board("a1 a2 b1 b2 c1", size=3, connect=3)
    assert board.outcome() == pe.Outcome(Color.BLACK, "line", [Move(x, 0) for x in range(3)])
    assert not board.legal_moves
    with pytest.raises(pe.IllegalMoveError, match="after the end"):
        board.push("c3")
    drawn = Board("b2 a1 c1 a3 a2 c2 b1 b3 c3", size=3, connect=3).outcome()
    assert (drawn.winner, drawn.termination) == (None, pe.Termination.FULL_BOARD)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 2}, "from 3 to 32"),
        ({"size": (18, 33)}, "from 3 to 32"),
        ({"size": 10**30}, "from 3 to 32"),
        ({"connect": 7}, "from 3 to 6"),
        ({"size": 4}, "from 3 to 4"),
        ({"connect": 4, "rule": "renju"}, "5|five"),
        ({"rule": "pente"}, "unknown rule"),
    ],
)
def test_a_game_out_of_range_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        Board(**options)


@pytest.mark.parametrize(
    "board",
    [
        Board(),
        Board("h8 i9 j10", size=15, rule="renju"),
        Board("a1", size=(6, 5), connect=4),
        Board.setup(["h8"], ["i9", "a1"], Color.WHITE, size=15, moves="b2"),
    ],
    ids=repr,
)
def test_a_board_survives_repr_pickle_copy_and_numpy(board):
    for twin in (eval(repr(board)), pickle.loads(pickle.dumps(board)), board.copy()):
        assert (twin, twin.moves) == (board, board.moves)
        twin.push("c3")
        assert board["c3"] is None
    assert Board.from_numpy(board.to_numpy(), board.turn, board.rule, board.connect) == board
    assert board._repr_svg_().count("<circle") // 2 == np.count_nonzero(board.to_numpy())


@pytest.mark.parametrize("white", [-1, 2])
def test_grids(white):
    board = Board.from_numpy([[1, 0, 0], [0, white, 0], [0, 0, 1]], connect=3)
    assert board.turn is Color.WHITE
    assert str(board) == "   a b c\n 1 X . .\n 2 . O .\n 3 . . X"
    with pytest.raises(pe.NoMoveError):
        board.pop()


@pytest.mark.parametrize(
    "grid",
    [
        np.zeros(25),
        np.full((5, 5), 0.5),
        np.full((5, 5), np.nan),
        np.zeros((40, 40)),
        np.diag([1, 1, 1, 0, 0]),
        np.diag([1, 1, 2, -1, 0]),
        [[0] * 5] * 4 + [[0]],
    ],
)
def test_a_bad_grid_is_refused(grid):
    with pytest.raises(pe.InvalidValueError):
        Board.from_numpy(grid)


def test_the_default_size_is_the_rules_own():
    sizes = [Board(rule=rule).size for rule in ("freestyle", "standard", " Renju")]
    assert sizes == [(18, 18), (18, 18), (15, 15)]
    assert Board.setup("h8", rule="renju").size == (15, 15)
    assert repr(Board(rule="renju")) == "Board(rule='renju')"
    assert repr(Board(size=18, rule="renju")) == "Board(size=18, rule='renju')"
