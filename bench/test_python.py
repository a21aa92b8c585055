"""What a call from Python costs."""

import random

import pytest
from support import require

import pyengine as pe

SHUFFLES = [random.Random(seed).sample(range(18 * 18), 18 * 18) for seed in range(50)]


@pytest.mark.benchmark(group="calls")
def test_push_and_pop(benchmark, boards):
    board, move = boards[0].copy(), pe.Move(0, 0)
    assert benchmark(lambda: board.push(move) or board.pop()) == move


@pytest.mark.benchmark(group="calls")
def test_evaluate(benchmark, boards):
    assert benchmark(pe.Engine().evaluate, boards[0]).mate_plies is None


@pytest.mark.benchmark(group="calls")
def test_the_shortest_search(benchmark, boards):
    assert benchmark(pe.Engine().play, boards[0], pe.Limit(nodes=1)).depth == 1


def our_random_games():
    points, lengths = list(pe.Board().legal_moves), []
    for order in SHUFFLES:
        board = pe.Board()
        for index in order:
            board.push(points[index])
            if board.outcome():
                break
        lengths.append(len(board.moves))
    return lengths


@pytest.mark.benchmark(group="random games")
def test_random_games(benchmark):
    lengths = benchmark(our_random_games)
    benchmark.extra_info["moves"] = sum(lengths)
    assert min(lengths) >= 9


@pytest.mark.benchmark(group="random games")
def test_random_games_in_open_spiel(benchmark):
    pyspiel = require("pyspiel")
    game = pyspiel.load_game("gomoku", {"size": 18})

    def games():
        lengths = []
        for order in SHUFFLES:
            state = game.new_initial_state()
            for index in order:
                state.apply_action(index)
                if state.is_terminal():
                    break
            lengths.append(state.move_number())
        return lengths

    assert benchmark(games) == our_random_games()
