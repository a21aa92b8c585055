import random

import pytest
from support import BLOCKED, clustered_game

import pyengine as pe
from pyengine import classic
from pyengine.classic import MinimaxPlayer, RulePlayer
from pyengine.classic.grid import Grid

BLACK, WHITE = pe.Color.BLACK, pe.Color.WHITE


def tictactoe(moves=""):
    return pe.Board(moves, size=3, connect=3)


def choices(level, board):
    return {str(RulePlayer(level, seed).play(board).move) for seed in range(40)}


@pytest.mark.parametrize(
    "variant",
    [
        {"size": (3, 7), "connect": 3},
        {"size": (32, 4), "connect": 6},
        {"size": 8},
        {"size": 8, "rule": "standard"},
        {"size": 8, "rule": "renju"},
        {"size": 8, "rule": "caro"},
        {"size": 8, "rule": "caro6"},
        *BLOCKED,
    ],
    ids=str,
)
def test_the_grid_agrees_with_the_core(variant):
    for seed in range(12):
        rng, board = random.Random(seed), clustered_game(seed, 1, **variant).root()
        grid = Grid(board)
        assert grid.empties == len(board.legal_moves)
        while not board.is_game_over():
            assert [grid.move(cell) for cell in grid.moves()] == board.legal_moves
            move = rng.choice(board.legal_moves)
            board.push(move)
            assert grid.push(grid.cell(move)) == bool(board.outcome() and board.outcome().winner)
        for _ in board.moves:
            grid.pop()
        assert grid.cells == Grid(board.root()).cells


@pytest.mark.parametrize("player", [RulePlayer(), MinimaxPlayer(1)], ids=repr)
@pytest.mark.parametrize(
    ("black", "white", "blocked", "wins_in"),
    [
        ("b1 c1 d1 e1", "a1 g1", "", "freestyle standard renju"),
        ("b1 c1 d1 e1", "a1", "g1", "freestyle standard renju caro caro6"),
        ("a1 b1 c1 d1", "f1", "", "freestyle standard renju caro caro6"),
        ("b1 c1 d1 f1 g1", "a1 h1", "", "freestyle caro6"),
        ("a1 b1 d1 e1", "", "c1", ""),
    ],
)
def test_the_players_know_which_lines_win(player, black, white, blocked, wins_in):
    for rule in pe.Rule:
        board = pe.Board.setup(black, white, BLACK, size=9, rule=rule, blocked=blocked)
        assert (player.play(board).score.mate_plies == 1) == (rule in wins_in.split()), rule


def test_fouls_agree_with_the_core_in_crowded_positions():
    fouls = 0
    for seed in range(300):
        stones = random.Random(seed).sample(list(pe.Board(size=9).legal_moves), 26)
        try:
            board = pe.Board.setup(stones[:22], stones[22:], BLACK, size=9, rule="renju")
        except ValueError:
            continue
        if not board.is_game_over():
            grid = Grid(board)
            assert [grid.move(cell) for cell in grid.moves()] == board.legal_moves
            fouls += len(board.forbidden_moves)
    assert fouls > 500


def test_the_search_knows_that_a_forbidden_block_loses():
    stones = {"black": "f8 g8 h9 h10 c3", "white": "d4 e5 f6", "turn": WHITE, "size": 11}
    player = MinimaxPlayer(3, evaluation=classic.runs, crop_margin=1, all_scores=False)
    result = player.play(pe.Board.setup(**stones, rule="renju"))
    assert (str(result.move), result.score.mate_plies) == ("g7", 3)
    assert player.play(pe.Board.setup(**stones)).score.mate_plies is None


@pytest.mark.parametrize(("move", "value"), [("b2", 4), ("a1", 3), ("b1", 2)])
def test_open_lines(move, value):
    assert classic.open_lines(tictactoe(move), BLACK) == value
    assert classic.open_lines(tictactoe(move), WHITE) == -value


def test_line_counts():
    assert classic.line_counts(tictactoe("b2"), BLACK) == 40
    # X has the top row with two marks and the first column with one; O has two lines with one.
    assert classic.line_counts(tictactoe("a1 b2 b1"), BLACK) == 100 + 10 - 20
    assert classic.line_counts(tictactoe("a1 a3 b1 b3 c1"), BLACK) == 1000 + 10 + 10 - 100


@pytest.mark.parametrize(
    ("black", "worth"),
    [
        ("h8", 4 * 10),
        ("a1", 3 * 1),
        ("h8 i8 j8", 1000 + 9 * 10),
        ("a8 b8 c8", 100 + 7 * 10 + 2 * 1),
        ("h8 i8 j8 k8", 10_000 + 12 * 10),
    ],
)
def test_runs(black, worth):
    board = pe.Board.setup(black, turn=WHITE)
    assert classic.runs(board, BLACK) == worth
    assert classic.runs(board, WHITE) == -1.5 * worth
    assert classic.runs.with_defence(3)(board, WHITE) == -3 * worth


def test_a_defence_out_of_range_is_refused():
    with pytest.raises(ValueError, match="defence"):
        classic.runs.with_defence(-1)


def test_the_rules_in_order():
    assert choices(3, tictactoe("a1 a3 b1 b3")) == {"c1"}
    assert choices(3, tictactoe("a1 a3 b1")) == {"c1"}
    assert choices(3, tictactoe()) == {"b2"}
    assert choices(3, pe.Board()) == {"i9", "j9", "i10", "j10"}


def test_lower_levels_skip_rules():
    assert choices(2, tictactoe("a1 a3 b1 b3")) == {"c1"}
    assert choices(2, tictactoe("a1 a3 b1")) == {"b2"}
    assert choices(1, tictactoe("a1 a3 b1 b3")) == {"c1", "a2", "b2", "c2", "c3"}


@pytest.mark.parametrize("level", [0, 4])
def test_a_level_out_of_range_is_refused(level):
    with pytest.raises(ValueError, match="level must be from 1 to 3"):
        RulePlayer(level)


@pytest.mark.parametrize("rule", list(pe.Rule))
def test_classic_players_finish_a_game(rule):
    board = clustered_game(0, 2, size=7, rule=rule)
    game = pe.Game(board, RulePlayer(seed=0), MinimaxPlayer.connect5(seed=0), pe.Limit(depth=2))
    assert game.play().winner is WHITE
