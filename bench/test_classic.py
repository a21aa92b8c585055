"""One search three ways: as plain Python, compiled by Cython, and in the core."""

import pytest
from classic.uncompiled import compiled_classic, plain_classic
from support import QUIET

import pyengine as pe

WAYS = ["python", "cython", "core"]


def searcher(way, margin=2):
    """Plain alpha-beta. Each way has its own evaluation, so the trees are alike and not equal."""
    if way in ("core", "engine"):
        params = pe.Params(margin, selective=False, evaluation="patterns")
        engine = pe.Engine(hash_mb=16, params=params if way == "core" else None)
        return lambda board, limit: engine.new_game() or engine.analyse(board, limit)
    classic = plain_classic() if way == "python" else compiled_classic()
    return classic.MinimaxPlayer(None, True, classic.runs, margin, all_scores=False).play


@pytest.mark.benchmark(group="three plies")
@pytest.mark.parametrize(("way", "margin"), [*((way, 2) for way in WAYS), ("cython", None)])
def test_fixed_depth(benchmark, way, margin):
    arguments = pe.Board(QUIET), pe.Limit(depth=3)
    result = benchmark.pedantic(
        searcher(way, margin), arguments, rounds=1 if way == "python" else 5
    )
    benchmark.extra_info["nodes"] = result.nodes
    assert result.depth == 3


@pytest.mark.benchmark(group="one second")
@pytest.mark.parametrize("way", [*WAYS, "engine"])
def test_depth_in_one_second(benchmark, way):
    result = benchmark.pedantic(searcher(way), (pe.Board(QUIET), pe.Limit(time=1)))
    benchmark.extra_info.update(depth=result.depth, nodes=result.nodes)
    assert result.stopped_by == "time"
