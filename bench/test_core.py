"""The native core. Each search records its nodes, to tell a change of tree from one of speed."""

import importlib

import pytest
from labelled import labelled_positions
from support import probe

import pyengine as pe
from pyengine._native import LEVELS
from pyengine._native.weights import SHIPPED

DEPTH = 12
ROUNDS = 100


def search_all(benchmark, boards, depth=DEPTH, **params):
    engine, limit = pe.Engine(hash_mb=16, params=pe.Params(**params)), pe.Limit(depth=depth)

    def search():
        return [engine.new_game() or engine.analyse(board, limit) for board in boards]

    results = benchmark(search)
    benchmark.extra_info["nodes"] = sum(result.nodes for result in results)
    assert all(result.depth == depth or result.score.mate_plies for result in results)


@pytest.mark.benchmark(group="make and unmake")
@pytest.mark.parametrize("evaluation", [None, "patterns", "network"])
def test_make_and_unmake(benchmark, boards, evaluation):
    position = probe(boards[0], evaluation=evaluation or "patterns")
    moves, before = position.region(), position.key()
    benchmark.extra_info["moves"] = ROUNDS * len(moves)
    benchmark(position.cycle, moves, ROUNDS, evaluation is not None)
    assert position.key() == before


@pytest.mark.benchmark(group="evaluations")
@pytest.mark.parametrize("evaluation", ["patterns", "network"])
def test_fixed_depth_from_a_cold_hash(benchmark, boards, evaluation):
    search_all(benchmark, boards, evaluation=evaluation)


@pytest.mark.benchmark(group="cropping")
@pytest.mark.parametrize("margin", [2, None])
@pytest.mark.parametrize(("selective", "depth"), [(True, DEPTH), (False, 4)])
def test_cropping(benchmark, boards, margin, selective, depth):
    search_all(benchmark, boards, depth, crop_margin=margin, selective=selective)


@pytest.mark.benchmark(group="board sizes")
@pytest.mark.parametrize("size", [15, 18, 32])
def test_board_size(benchmark, size):
    middle = size // 2
    offsets = [(0, 0), (1, 1), (2, 0), (1, -1), (1, 0), (-1, 0)]
    search_all(benchmark, [pe.Board([pe.Move(middle + x, middle + y) for x, y in offsets], size)])


@pytest.mark.benchmark(group="forced wins")
def test_time_to_find_a_forced_win(benchmark):
    engine = pe.Engine(hash_mb=16)
    boards = [row["board"] for row in labelled_positions("forced-wins-18.tsv")[4:12]]

    def first_mate(board):
        engine.new_game()
        with engine.analysis(board, pe.Limit(nodes=30_000_000)) as stream:
            return next(filter(None, (result.score.mate_plies for result in stream)), 0)

    assert min(benchmark(lambda: [first_mate(board) for board in boards])) > 0


@pytest.mark.benchmark(group="CPU levels")
@pytest.mark.parametrize("level", LEVELS)
def test_cpu_level(benchmark, boards, level):
    # The API holds one level for the life of a process, so this goes beneath it.
    core = importlib.import_module(f"pyengine._native._core_{level}")
    files = (SHIPPED / f"{name}.weights" for name in ("patterns", "network"))
    patterns, network = (core.parse_weights(file.read_bytes()) for file in files)
    settings = core.Settings(2, True, 1.0, "auto", {}, patterns, [network] * len(pe.Rule))
    engine = core.Engine(1, 16)
    board = core.Board(18, 18, 5, "freestyle", [], [], False, [])
    for move in boards[0].moves:
        board.push(move.x, move.y)

    def search():
        engine.new_game()
        limit = (DEPTH, 0, 0.0, -1.0, 0.0)
        return engine.search(board, settings, limit, 1, [], 0, 0, 0, False, False, True).result()[3]

    expected = pe.Engine(hash_mb=16).analyse(boards[0], pe.Limit(depth=DEPTH))
    assert benchmark(search) == expected.nodes
