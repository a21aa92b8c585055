"""Each of the server's routes over loopback, on a usual input and on one ten times as large.

Searches get the least limit, so that what is timed is the route and not the engine.
"""

import contextlib
import http.client
import json
import threading

import pytest

import pyengine as pe

pytest.importorskip("fastapi")
pytest.importorskip("uvicorn")

from pyengine.web import Settings
from pyengine.web.server import Server, listen

pytestmark = pytest.mark.benchmark(max_time=0.2, min_rounds=3)
on_both_sizes = pytest.mark.parametrize("scale", [1, 10])


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    server = Server(Settings(backups=tmp_path_factory.mktemp("backups"), tickets=("t",)))
    with contextlib.closing(server.engines.pool), listen("127.0.0.1", 0) as listener:
        connection = http.client.HTTPConnection(*listener.getsockname())
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()

        def send(path, body=None, method="POST"):
            data = body if isinstance(body, bytes | None) else json.dumps(body)
            kind = "text/plain" if method == "PUT" else "application/json"
            headers = {"Content-Type": kind, "Key": "bench", "Ticket": "t"}
            connection.request(method, path, data, headers)
            response = connection.getresponse()
            answer = response.read()
            assert response.status == 200, answer
            return answer

        yield send
        connection.close()
        server.should_exit = True
        thread.join()


def quiet_game(scale):
    """24 or 240 moves with no threat: pairs of each colour, shifted from row to row."""
    points = [pe.Move(x, y) for y in range(32) for x in range(32)]
    black, white = ([p for p in points if (p.x // 2 + p.y) % 2 == side] for side in (0, 1))
    moves = [str(move) for pair in zip(black, white, strict=True) for move in pair]
    return {"width": 32, "height": 32, "moves": moves[: 24 * scale]}


def library(scale):
    """1,000 or 10,000 moves, as SGF."""
    game = pe.Game(pe.Board(size=15))
    points = game.board.legal_moves
    for first in points[: 10 * scale]:
        node = game.root.branch(first)
        for second in points[101:200]:
            node.branch(second)
    return game.to_sgf().encode()


def test_info(benchmark, ask):
    benchmark(ask, "/api/info", method="GET")


@on_both_sizes
def test_position(benchmark, ask, scale):
    benchmark(ask, "/api/position", quiet_game(scale))


@on_both_sizes
@pytest.mark.parametrize("route", ["play", "analyse"])
def test_search(benchmark, ask, route, scale):
    benchmark(ask, f"/api/{route}", {"game": quiet_game(scale), "depth": 1})


@on_both_sizes
@pytest.mark.parametrize("route", ["solve", "review"])
def test_study(benchmark, ask, route, scale):
    benchmark(ask, f"/api/{route}", {"game": quiet_game(scale), "time": 0.001})


@on_both_sizes
def test_hint(benchmark, ask, scale):
    benchmark(ask, "/api/hint", {"game": quiet_game(scale), "time": 0.001})


@pytest.mark.parametrize("moves", [3, 5])
def test_puzzle(benchmark, ask, moves):
    benchmark(ask, "/api/puzzle", {"moves": moves, "seed": 0})


@pytest.mark.parametrize("moves", [3, 5])
def test_attempt(benchmark, ask, moves):
    puzzle = json.loads(ask("/api/puzzle", {"moves": moves, "seed": 0}))
    asked = {"game": {"moves": puzzle["moves"]}, "move": puzzle["solution"][0], "moves": moves}
    assert json.loads(benchmark(ask, "/api/attempt", asked))["is_right"]


def test_swap2(benchmark, ask):
    benchmark(ask, "/api/swap2", {"game": {"moves": ["h8", "i9", "h10"]}, "time": 0.001})


@on_both_sizes
def test_import(benchmark, ask, scale):
    benchmark(ask, "/api/import?tree=true", library(scale))


@on_both_sizes
def test_export(benchmark, ask, scale):
    game = json.loads(ask("/api/import?tree=true", library(scale)))["games"][0]["game"]
    benchmark(ask, "/api/export", json.dumps(game).encode())


@on_both_sizes
def test_list_of_backups(benchmark, ask, scale):
    for number in range(20 * scale):
        ask(f"/backups/{number}/stamp", {}, "PUT")
    benchmark(ask, "/backups/", method="GET")
