import copy
import dataclasses
import math
import pickle
import sys
from pathlib import Path

import pytest
from support import QUIET, run_python

import pyengine as pe
from pyengine import Board, Limit
from pyengine.engine.benchmark import middlegames


@pytest.mark.parametrize(
    "options",
    [
        {"time": 0},
        {"time": -1},
        {"time": math.nan},
        {"time": math.inf},
        {"depth": 0},
        {"nodes": -5},
        {"clock": math.nan},
        {"clock": 1, "increment": -1},
    ],
    ids=str,
)
def test_a_bad_limit_is_refused_by_name(options):
    with pytest.raises(pe.InvalidValueError, match=list(options)[-1]):
        Limit(**options)


@pytest.mark.parametrize("method", ["play", "start_play", "analyse", "solve"])
def test_what_cannot_be_searched(engine, method):
    search = getattr(engine, method)
    with pytest.raises(pe.InvalidValueError, match="limit is empty"):
        search(Board(), Limit())
    for moves in ("a1 a2 b1 b2 c1", "b2 a1 c1 a3 a2 c2 b1 b3 c3"):
        with pytest.raises(pe.GameOverError):
            search(Board(moves, size=3, connect=3), Limit(depth=1))
    engine.close()
    with pytest.raises(pe.EngineClosedError):
        search(Board(), Limit(depth=1))


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"threads": 0}, ValueError),
        ({"threads": 257}, ValueError),
        ({"hash_mb": 0}, ValueError),
        ({"hash_mb": 10**9}, MemoryError),
        ({"level": 11}, ValueError),
        ({"params": {}}, TypeError),
    ],
    ids=str,
)
def test_a_bad_engine_is_refused_by_name(options, error):
    with pytest.raises(error, match=next(iter(options))):
        pe.Engine(**options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"crop_margin": 0}, "crop_margin"),
        ({"defence": 9}, "defence"),
        ({"evaluation": "magic"}, "evaluation"),
        ({"tuning": {"windw": 9}}, "did you mean 'window'"),
        ({"tuning": {"window": 10**6}}, "window must be from"),
    ],
)
def test_bad_parameters_are_refused_by_name(options, cause):
    with pytest.raises(pe.InvalidValueError, match=cause):
        pe.Params(**options)


@pytest.mark.parametrize("end", ["low", "high"])
def test_no_tunable_at_the_end_of_its_range_misses_a_short_win_or_a_block(end):
    for name, tunable in pe.tunables().items():
        engine = pe.Engine(hash_mb=1, params=pe.Params(tuning={name: getattr(tunable, end)}))
        board, limit = Board(QUIET), Limit(nodes=5_000)
        assert board.is_legal(engine.play(board, limit).move), name
        assert engine.play(Board("h8 a1 i8 a3 j8 r1"), limit).score.mate_plies == 3, name
        assert str(engine.play(Board("h8 a1 i8 r1 j8"), limit).move) in ("g8", "k8"), name


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        (Limit(depth=4, nodes=10**9), "depth"),
        (Limit(nodes=5_000, time=1000), "nodes"),
        (Limit(time=0.02, depth=100), "time"),
        (Limit(clock=0.3), "time"),
        (Limit(clock=-1), "time"),
    ],
    ids=str,
)
def test_the_first_limit_ends_the_search(engine, limit, reason):
    board = Board(QUIET)
    result = engine.play(board, limit)
    assert result.stopped_by == reason
    assert board == Board(QUIET)
    assert board.is_legal(result.move)


@pytest.mark.parametrize("limit", [Limit(nodes=1), Limit(time=1e-9), Limit(depth=6)], ids=str)
@pytest.mark.parametrize(
    ("board", "moves"),
    [
        (Board("h8 a1 i8 a2 j8 r1 k8"), ["g8", "l8"]),
        (Board("h8 g8 i8 a2 j8 r1 k8"), ["l8"]),
        (Board("b2 a1 c1 a3 a2 c2 b1 b3", size=3, connect=3), ["c3"]),
        (Board("a1"), None),
        (Board(), None),
    ],
    ids=repr,
)
def test_a_legal_move_always_comes_back(engine, board, moves, limit):
    assert str(engine.play(board, limit).move) in (moves or map(str, board.legal_moves))


def test_a_forced_move_comes_at_once(engine):
    result = engine.play(Board("h8 g8 i8 a2 j8 r1 k8"), Limit(time=1000))
    assert result.stopped_by is pe.StoppedBy.FORCED


def test_scores(engine):
    win = engine.analyse(Board("h8 a1 i8 a3 j8 r1"), Limit(depth=8))
    loss = engine.analyse(Board("h8 a1 i8 a3 j8 r1 k8"), Limit(depth=8)).score
    assert (win.score.mate_plies, len(win.pv), loss.mate_plies) == (3, 3, -2)
    assert (win.score.win_probability, loss.win_probability) == (1, 0)
    assert loss.pov(pe.Color.BLACK) == -loss > win.score > pe.Score(500) > 0 > loss
    assert engine.evaluate(Board("j10 a1 k10 r1")) > 0


def test_analysis_repeats_after_new_game_whatever_the_seed_and_level():
    results = []
    for seed in (1, 2):
        engine = pe.Engine(hash_mb=4, seed=seed, level=seed)
        engine.play(Board(QUIET), Limit(nodes=9_000 * seed))
        engine.new_game()
        result = engine.analyse(Board(QUIET), Limit(nodes=30_000), multipv=3)
        results.append(dataclasses.replace(result, time=0))
    assert results[0] == results[1]
    assert len({line.move for line in results[0].lines}) == 3


def test_play_varies_among_symmetric_moves_as_its_seed_says():
    def replies(seed):
        engine = pe.Engine(hash_mb=1, seed=seed)
        return [engine.play(Board("h8", size=15), Limit(depth=2)).move for _ in range(30)]

    assert replies(1) == replies(1) != replies(2)
    assert len(set(replies(1))) >= 4


@pytest.mark.parametrize("level", range(1, 11))
def test_every_level_keeps_to_its_root_moves(level):
    engine, limit = pe.Engine(level=level, seed=level), Limit(time=0.01)
    # Symmetric, in the book, with a five to make, with a four to block, and with a three to block.
    for moves in (
        "",
        "j10 a1",
        "h8 a1 i8 a3 j8 a5 k8 a7",
        "h8 g8 i8 a3 j8 a5 k8",
        "h8 a1 i8 a3 j8",
    ):
        for allowed in (["r2"], ["r2", "c17", "q1"]):
            assert str(engine.play(Board(moves), limit, allowed).move) in allowed
    board = Board("h8 a1 i8 a3 j8 a5 k8 a7")
    assert str(engine.start_play(board, limit, "r2 l8 c17").result().move) == "l8"
    with pe.EnginePool(1) as pool:
        assert str(pool.play(board, limit, level, root_moves="r2").result().move) == "r2"


def test_an_engine_loads_only_the_network_that_it_plays_with():
    code = """
        import pyengine as pe
        from pyengine._native.weights import shipped_network
        pe.Engine().play(pe.Board("h8", rule="renju"), pe.Limit(nodes=1))
        print(shipped_network.cache_info().currsize)
    """
    assert run_python(code) == "1\n"


def test_root_moves(engine):
    result = engine.analyse(Board(QUIET), Limit(depth=3), multipv=5, root_moves=["a1", "r18"])
    assert {str(line.move) for line in result.lines} == {"a1", "r18"}
    with pytest.raises(pe.IllegalMoveError, match="occupied"):
        engine.analyse(Board(QUIET), Limit(depth=3), root_moves=["j10"])
    assert str(engine.play(Board(), Limit(time=0.01), root_moves="b1").move) == "b1"


def test_a_higher_level_wins():
    wins = 0
    for seed in range(10):
        weak, strong = (pe.Engine(hash_mb=1, level=level, seed=seed) for level in (2, 6))
        game = pe.Game(Board(size=15), weak, strong, Limit(nodes=2_000))
        wins += game.play().winner is pe.Color.WHITE
    assert wins >= 9


def test_a_defensive_style_fears_the_opponents_stones_more():
    board = Board("j10 a1 k10 r1 k11")
    values = [pe.Engine(1, 1, pe.Params(defence=each)).evaluate(board) for each in (0, 1, 3)]
    assert values[0] > values[1] > values[2]


def test_values_pickle(engine):
    result = engine.analyse(Board(QUIET), Limit(depth=3), multipv=2)
    for value in (
        result,
        result.move,
        Limit(clock=3, increment=1),
        pe.Params(tuning={"window": 9}),
    ):
        assert pickle.loads(pickle.dumps(value)) == value


def test_analyse_many_is_in_order_and_as_if_alone():
    boards = [Board(f"j10 {reply}") for reply in ("k11", "k10", "a1", "l12", "k11")]
    boards.insert(2, Board("a1 a2 b1 b2 c1", size=3, connect=3))
    limit = Limit(nodes=3_000)
    results = pe.analyse_many(iter(boards), limit, workers=2)
    assert results.pop(2) is None
    del boards[2]
    alone = [pe.Engine().analyse(board, limit) for board in boards]
    assert [(r.lines, r.nodes) for r in results] == [(r.lines, r.nodes) for r in alone]
    assert pe.analyse_many([], limit) == []
    with pytest.raises(TypeError, match="board 1"):
        pe.analyse_many([Board(), "h8"], limit)
    with pytest.raises(TypeError, match=r"board 0 .* not an array: use Board\.from_numpy"):
        pe.analyse_many([Board().to_numpy()], limit)
    with pytest.raises(pe.InvalidValueError, match="multipv"):
        pe.analyse_many(boards, limit, multipv=0)


def test_swap2(engine):
    limit = Limit(nodes=100_000)
    opening = engine.swap2(Board(size=15), limit)
    assert len(Board(opening.moves, size=15).moves) == 3
    assert abs(opening.score.win_probability - 0.5) < 0.15
    assert engine.swap2(Board("h8 a1 i8", size=15), limit).swap
    assert len(engine.swap2(Board("a1 h8 o15 i8 a15", size=15), limit).moves) == 1
    with pytest.raises(pe.InvalidValueError, match="3 or 5 stones"):
        engine.swap2(Board("h8"), limit)


def test_a_solution_says_its_length_and_copies_whole(engine):
    solution = engine.solve(Board("h8 a1 i8 a3 j8 r1"), Limit(nodes=10_000))
    assert str(solution) == "win in 3 plies"
    assert str(solution.proof).endswith("within 3 plies>")
    assert copy.deepcopy(solution) == pickle.loads(pickle.dumps(solution)) == solution
    assert str(engine.solve(Board(size=3, connect=3), Limit(nodes=10**6))) == "draw"


@pytest.mark.skipif(sys.version_info < (3, 14), reason="needs Python 3.14's lazy annotations")
def test_a_players_annotations_are_never_evaluated():
    def corner(board: NotImported, limit: NotImported):  # noqa: F821
        return "a1"

    class Corner:
        def __init__(self, seed: NotImported = None):  # noqa: F821
            self.play = corner

    for source in (corner, Corner):
        assert str(pe.as_player(source, seed=1).play(Board(), Limit(depth=1)).move) == "a1"


def test_the_benchmark_takes_a_size_and_weights():
    weights = Path(__file__).parents[1] / "fixtures" / "1.1" / "network.weights"
    options = [{"size": 15}, {"size": (32, 20)}, {"weights": weights, "size": 15}]
    assert all(pe.bench(3, **each).nodes > 0 for each in options)
    with pytest.raises(FileNotFoundError):
        pe.bench(3, weights="no such file")
    with pytest.raises(pe.InvalidValueError, match="15 or more"):
        pe.bench(3, size=9)
    for size in (15, 18, 32):
        assert {(each.size, len(each.moves)) for each in middlegames(size)} == {((size, size), 20)}


def test_the_shortest_play_loads_no_futures_or_threading():
    code = """
        import importlib.util, sys  # the first loads threading in some releases of Python
        before = set(sys.modules)
        import pyengine as pe
        pe.Engine(hash_mb=1).play(pe.Board(), pe.Limit(time=0.001))
        loaded = set(sys.modules) - before
        print(*{"asyncio", "concurrent", "json", "logging", "threading"} & loaded)
    """
    assert run_python(code).strip() == ""


def test_playing_loads_no_heavy_package():
    code = """
        import sys, pyengine as pe, pyengine.gomocup.brain
        pe.Engine(hash_mb=1).play(pe.Board(), pe.Limit(depth=2))
        print(*{"numpy", "click", "rich", "prompt_toolkit", "torch"} & set(sys.modules))
    """
    assert run_python(code).strip() == ""
