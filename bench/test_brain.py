"""What each request costs our brain, from its first line to the answer, beside the search.

A search has one node, so that the figures are those of the protocol. Each is timed in a usual
position, and in one with ten times the stones. Every figure includes an ABOUT, which marks the
answer's end: the request "" is that alone.
"""

import itertools
import math

import pytest
from gomocup_manager import Manager

ROUNDS = 20
USUAL, LARGE = 16, 160


def quiet_game(size, stones):
    """A clump in the middle, in a pattern that never has three of a colour in a row."""
    middle = (size // 2, size // 2)
    points = sorted(itertools.product(range(size), repeat=2), key=lambda at: math.dist(at, middle))
    black = [f"{x},{y}" for x, y in points if (x + 2 * y) % 4 < 2]
    white = [f"{x},{y}" for x, y in points if (x + 2 * y) % 4 >= 2]
    return [point for pair in zip(black, white, strict=False) for point in pair][:stones]


def position(word, points):
    rows = (f"{point},{1 + (len(points) - n) % 2}" for n, point in enumerate(points))
    return [word, *rows, "DONE"]


@pytest.fixture(scope="module", params=[15, 18, 32])
def size(request):
    return request.param


@pytest.fixture(scope="module", params=[USUAL, LARGE])
def points(request, size):
    return quiet_game(size, request.param)


@pytest.fixture
def brain(size):
    with Manager() as manager:
        manager.ask(f"START {size}", "INFO max_node 1", "BEGIN")
        yield manager


def time_request(benchmark, brain, lines, before=list):
    """`before` is not timed."""

    def setup():  # pytest-benchmark would take what `before` returns for arguments
        before()

    said = benchmark.pedantic(brain.ask, lines, setup=setup, rounds=ROUNDS, warmup_rounds=2)
    assert not any(line.startswith(("ERROR", "UNKNOWN")) for line in said)
    return said


@pytest.mark.parametrize("line", ["", "INFO time_left 9000", "RESTART", "START {}"])
def test_a_request_without_stones(benchmark, brain, size, line):
    time_request(benchmark, brain, [line.format(size)])


def test_begin(benchmark, brain):
    assert "," in time_request(benchmark, brain, ["BEGIN"], lambda: brain.ask("RESTART"))[-1]


def test_board(benchmark, brain, points):
    assert time_request(benchmark, brain, position("BOARD", points))[-1] not in points


def test_turn(benchmark, brain, points):
    def our_move_before_it():
        ours = brain.ask(*position("BOARD", points[:-2]))[-1]
        lines[0] = "TURN " + next(point for point in points[-2:] if point != ours)

    lines = [""]
    assert "," in time_request(benchmark, brain, lines, our_move_before_it)[-1]


def test_takeback(benchmark, brain, points):
    def set_up():
        lines[0] = "TAKEBACK " + brain.ask(*position("BOARD", points))[-1]

    lines = [""]
    time_request(benchmark, brain, lines, set_up)


@pytest.mark.parametrize("stones", [[], ["7,7", "0,0", "8,7"]], ids=len)
def test_swap2(benchmark, brain, stones):
    assert time_request(benchmark, brain, ["SWAP2BOARD", *stones, "DONE"])


def test_yixin_sets_a_position(benchmark, brain, size, points):
    time_request(benchmark, brain, [f"START {size} {size}", *position("YXBOARD", points)])


@pytest.mark.parametrize(
    "lines",
    [
        ["INFO rule 2", "YXSHOWFORBID"],
        ["YXNBEST 3"],
        ["YXSEARCHDEFEND"],
        ["YXBALANCEONE 0"],
        ["YXBALANCETWO 0"],
        ["YXBLOCK", "0,0", "1,1", "DONE", "YXNBEST 1"],
    ],
    ids=lambda lines: next(line for line in lines if line.startswith("YX")),
)
def test_yixin_asks_about_a_position(benchmark, brain, points, lines):
    brain.ask("INFO show_detail 3", "YXSHOWINFO")
    assert time_request(benchmark, brain, lines, lambda: brain.ask(*position("YXBOARD", points)))
