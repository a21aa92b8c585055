"""Renju boards full of Black, which may have no legal move, or fouls that are slow to judge."""

import itertools
import random

import pytest
from support import PATIENCE, lattice

import pyengine as pe

DRAWN = (
    "a5 g7 c7 g8 b6 f5 d6 h4 d1 g2 e3 f8 a4 h3 d8 b4 a6 a2 b8 h2 b2 h8 c8 d4 e4 b1 b3 c2 a3 g5 c3 "
    "h1 c5 e2 e5 g6 d2 h7 c1 d7 h6 f2 g3 a1 c4 b7 e8 e6 e1 f1 g1 a7 f6 d5 f7 d3 g4 b5 e7 a8 h5"
)


def brute_force(board, known):
    """1, 0 or -1 for the side to move, by the Board's own rules."""
    if outcome := board.outcome():
        return 0 if outcome.winner is None else -1
    key = board.to_numpy().tobytes()
    if key not in known:
        values = []
        for move in list(board.legal_moves):
            board.push(move)
            values.append(-brute_force(board, known))
            board.pop()
        known[key] = max(values)
    return known[key]


def crowded(rng):
    """Black is everywhere but on one or two lines, where White is building a five."""
    side = rng.choice([8, 9, 10])
    cells = dict.fromkeys(itertools.product(range(side), repeat=2), "black")
    for _ in range(rng.randint(1, 2)):
        length, across = rng.randint(5, 7), rng.randrange(side)
        start = rng.randint(0, side - length)
        line = [(along, across) for along in range(start, start + length)]
        line = line if rng.random() < 0.5 else [cell[::-1] for cell in line]
        cells |= dict.fromkeys(line) | dict.fromkeys(rng.sample(line, rng.randint(2, 4)), "white")
    cells |= dict.fromkeys(rng.sample(list(cells), rng.randrange(3)), "white")
    cells |= dict.fromkeys(rng.sample(list(cells), rng.randrange(2)))
    black, white = (
        [pe.Move(*cell) for cell in cells if cells[cell] == color] for color in ("black", "white")
    )
    if list(cells.values()).count(None) > 7:
        return None
    try:
        board = pe.Board.setup(black, white, rng.choice(list(pe.Color)), size=side, rule="renju")
    except pe.InvalidValueError:  # both have five
        return None
    return None if board.is_game_over() else board


def test_a_four_does_not_win_if_black_then_has_no_move(engine):
    board = pe.Board(DRAWN, size=8, rule="renju")
    assert brute_force(board, {}) == 0
    assert engine.analyse(board, pe.Limit(depth=8)).score.value == 0
    assert engine.solve(board, pe.Limit(time=PATIENCE)).verdict is pe.Verdict.DRAW


def test_searches_and_proofs_agree_with_brute_force(engine):
    rng, values = random.Random(0), []
    verdicts = {1: pe.Verdict.WIN, 0: pe.Verdict.DRAW, -1: pe.Verdict.LOSS}
    while len(values) < 400:
        if (board := crowded(rng)) is None:
            continue
        values.append(value := brute_force(board, {}))
        for depth in (1, 2, 3, 8):
            engine.new_game()
            result = engine.analyse(board, pe.Limit(depth=depth))
            plies = result.score.mate_plies or 0
            assert (plies > 0) - (plies < 0) in ({value} if depth == 8 else {value, 0}), board
        assert engine.solve(board, pe.Limit(time=PATIENCE)).verdict is verdicts[value], board
        board.push(result.move)
        assert -brute_force(board, {}) == value, board
    assert min(map(values.count, verdicts)) > 20


@pytest.mark.parametrize("turn", list(pe.Color))
@pytest.mark.parametrize("threads", [1, 2])
def test_a_stop_or_a_node_limit_ends_even_the_first_depth(turn, threads):
    board, engine = lattice(32, turn), pe.Engine(threads, 1)
    with engine.stopping():
        stopped = engine.play(board, pe.Limit(time=PATIENCE))
        unsolved = engine.solve(board, pe.Limit(time=PATIENCE))
    counted = engine.analyse(board, pe.Limit(nodes=5), multipv=2)
    assert stopped.stopped_by == unsolved.stopped_by == "stop"
    assert counted.stopped_by == "nodes"
    assert max(stopped.nodes, unsolved.nodes, counted.nodes) < 20
    assert all(board.is_legal(result.move) for result in (stopped, counted))
