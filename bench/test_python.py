"""What each call from Python costs, on a usual input and on one ten times as large."""

import copy
import functools
import pickle
import random

import pytest
from support import require

import pyengine as pe

ONE_NODE, GLANCE = pe.Limit(nodes=1), pe.Limit(nodes=300)
SHUFFLES = [random.Random(seed).sample(range(18 * 18), 18 * 18) for seed in range(50)]


class Inputs:
    """A game of 12 or 120 moves on a board of that size, and what the calls need beside it."""

    def __init__(self, size, scale):
        self.size, self.scale, self.engine = size, scale, pe.Engine()
        self.board = board = quiet_game(size, 12 * scale)
        self.text = " ".join(map(str, board.moves))
        self.grid, self.pickled = board.to_numpy(), pickle.dumps(board)
        self.move, self.boards = board.legal_moves[0], [board] * scale
        self.limit = pe.Limit(nodes=1000 * scale)
        self.threatened = with_threats(board)
        self.won = pe.Board("h8 a1 i8 a3 j9 o1 j10 o3", size=size)
        self.proof = self.engine.solve(self.won, pe.Limit(nodes=10**5)).proof

    def fresh_engine(self):
        self.engine.new_game()
        return self.engine


def quiet_game(size, plies):
    """Random moves near the centre, none of which leaves either side a quick win."""
    board, engine, rng = pe.Board(size=size), pe.Engine(), random.Random(size)
    while len(board.moves) < plies:
        board.push(rng.choice(engine.move_region(board)))
        if board.is_game_over() or engine.analyse(board, GLANCE).score.mate_plies:
            taken_back = min(len(board.moves), rng.randint(1, 2))
            for _ in range(taken_back):
                board.pop()
    return board


def with_threats(board):
    """The board with black stones added, until Black has two threats."""
    black, white = map(board.stones, pe.Color)
    for move in pe.Engine().move_region(board):
        more = pe.Board.setup([*black, move], white, pe.Color.WHITE, board.size)
        if len(more.threats(pe.Color.BLACK)) >= 2:
            return more
        black += [] if more.is_game_over() else [move]
    raise AssertionError("the board has no room for threats")


def set_up(given):
    black, white = map(given.board.stones, pe.Color)
    return pe.Board.setup(black, white, size=given.size)


CALLS = {
    "Board(text)": lambda given: pe.Board(given.text, given.size),
    "Board.setup": set_up,
    "Board.from_numpy": lambda given: pe.Board.from_numpy(given.grid),
    "push and pop": lambda given: given.board.push(given.move) or given.board.pop(),
    "is_legal": lambda given: given.board.is_legal(given.move),
    "legal_moves": lambda given: list(given.board.legal_moves),
    "stones": lambda given: given.board.stones(pe.Color.BLACK),
    "copy": lambda given: given.board.copy(),
    "root": lambda given: given.board.root(),
    "==": lambda given: given.board == given.board,
    "to_numpy": lambda given: given.board.to_numpy().size,
    "legal_mask": lambda given: given.board.legal_mask().size,
    "planes": lambda given: given.board.planes().size,
    "symmetries": lambda given: given.board.symmetries(),
    "diagram": lambda given: given.board.diagram(),
    "svg": lambda given: given.board.svg(),
    "image": lambda given: given.board.image(numbers=True).size,
    "threats": lambda given: given.threatened.threats(pe.Color.BLACK),
    "why_illegal": lambda given: given.board.why_illegal(given.board.peek()),
    "key": lambda given: given.board.key(),
    "symmetric key": lambda given: given.board.key(symmetric=True),
    "repr": lambda given: repr(given.board),
    "pickle": lambda given: pickle.dumps(given.board),
    "unpickle": lambda given: pickle.loads(given.pickled),
    "Engine()": lambda given: pe.Engine(),
    "evaluate": lambda given: given.engine.evaluate(given.board),
    "policy": lambda given: given.engine.policy(given.board).size,
    "move_region": lambda given: given.engine.move_region(given.board),
    "the shortest play": lambda given: given.engine.play(given.board, ONE_NODE),
    "analyse": lambda given: given.fresh_engine().analyse(given.board, given.limit),
    "analysis": lambda given: list(given.fresh_engine().analysis(given.board, given.limit)),
    "start_play": lambda given: given.fresh_engine().start_play(given.board, given.limit).result(),
    "analyse_many": lambda given: pe.analyse_many(given.boards, pe.Limit(nodes=1000)),
    "evaluate_many": lambda given: pe.evaluate_many([given.grid] * 10 * given.scale),
    "swap2": lambda given: given.engine.swap2(pe.Board(size=given.size), given.limit),
    "solve": lambda given: given.engine.solve(given.won, given.limit),
    "shortest": lambda given: given.engine.solve(given.won, given.limit, shortest=True),
    "explain": lambda given: given.engine.explain(given.board, given.move),
    "Proof.mainline": lambda given: given.proof.mainline(),
}


@pytest.mark.parametrize("scale", [1, 10])
@pytest.mark.parametrize("size", [15, 18, 32])
@pytest.mark.parametrize("call", CALLS)
def test_call(benchmark, call, size, scale):
    benchmark.group = call
    if call == "image":
        require("PIL")
    assert benchmark(CALLS[call], inputs(size, scale))


inputs = functools.cache(Inputs)


@pytest.mark.benchmark(group="100 puzzles")
@pytest.mark.parametrize("moves", [3, 5])
def test_puzzles(benchmark, moves):
    assert len(benchmark.pedantic(pe.puzzles, (100, moves, 1), rounds=1)) == 100


@pytest.mark.benchmark(group="a pool")
@pytest.mark.parametrize("count", [10, 100])
def test_jobs(benchmark, boards, count):
    def play_all():
        jobs = [pool.play(boards[0], ONE_NODE) for _ in range(count)]
        return [job.result() for job in jobs]

    with pe.EnginePool(1) as pool:
        assert len(benchmark(play_all)) == count


@pytest.mark.benchmark(group="the shipped proof")
@pytest.mark.parametrize(
    "call", [lambda proof: pe.Proof.load(), copy.deepcopy], ids=["load", "copy"]
)
def test_the_shipped_proof(benchmark, call):
    assert benchmark(call, pe.Proof.load()).winner is pe.Color.BLACK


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
