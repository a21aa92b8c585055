import contextlib
import http.client
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PATIENCE, QUIET, wait_until

import pyengine as pe

GAME = {"moves": QUIET.split()}


@contextlib.contextmanager
def request(server, route, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=PATIENCE)
    with contextlib.closing(connection):
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        headers = {"Content-Type": "application/json", **headers}
        connection.request("GET" if body is None else "POST", route, data, headers)
        with connection.getresponse() as response:
            yield response


def ask(server, route, body=None, **headers):
    with request(server, route, body, **headers) as response:
        return response.status, json.loads(response.read().splitlines()[-1])


def test_the_routes_are_few_and_described(server):
    routes = ("analyse", "export", "import", "info", "play", "position")
    assert sorted(ask(server, "/openapi.json")[1]["paths"]) == [f"/api/{name}" for name in routes]


def test_the_server_decides_the_rules(server):
    moves = ["f8", "a1", "g8", "a3", "h6", "a5", "h7", "a7"]
    _, position = ask(server, "/api/position", {"rule": "renju", "moves": moves})
    assert (position["forbidden"], position["turn"], position["outcome"]) == (["h8"], "black", None)


@pytest.mark.parametrize("player", ["engine", "perfect", "minimax", "rules"])
def test_every_player_takes_a_win(server, player):
    game = {"width": 3, "height": 3, "connect": 3, "moves": ["a1", "a2", "b1", "b2"]}
    assert ask(server, "/api/play", {"game": game, "player": player})[1]["move"] == "c1"


def test_an_analysis_streams_to_its_depth(server):
    _, last = ask(server, "/api/analyse", {"game": GAME, "depth": 5, "lines": 3})
    assert (last["depth"], last["stopped_by"], len(last["lines"])) == (5, "depth", 3)


def test_hanging_up_stops_the_search(server):
    with request(server, "/api/analyse", {"game": GAME}) as response:
        assert json.loads(response.readline())["stopped_by"] is None
        assert server.searching() == 1
    wait_until(lambda: not server.searching())


def test_a_search_that_is_slow_to_stop_holds_up_nobody(server, monkeypatch):
    stopping, stopped, stop = threading.Event(), threading.Event(), pe.Engine.stop

    def slowly(engine):
        stopping.set()
        stopped.wait()
        stop(engine)

    monkeypatch.setattr(pe.Engine, "stop", slowly)
    try:
        with request(server, "/api/analyse", {"game": GAME}) as response:
            response.readline()
        assert stopping.wait(PATIENCE)
        assert ask(server, "/api/info")[0] == 200
    finally:
        stopped.set()
    wait_until(lambda: not server.searching())


def test_export_and_import(server):
    game = {**GAME, "black_name": "]<b>", "comments": {"1": "(;)"}}
    with request(server, "/api/export", game) as response:
        _, read = ask(server, "/api/import", response.read())
    assert game.items() <= read["games"][0]["game"].items()


@pytest.mark.parametrize(
    ("query", "body", "game"),
    [
        ("width=9&height=9&rule=renju", b"a1", (9, 5, "renju")),
        ("width=9&height=9&rule=renju", b"(;SZ[15]RU[1];B[aa])", (15, 5, "standard")),
        ("width=3&height=3&connect=3", b"a1", (3, 3, "freestyle")),
        ("width=3&height=3&connect=3", b"(;SZ[15];B[aa])", (15, 5, "freestyle")),
    ],
)
def test_a_files_own_game_outranks_the_board_on_show(server, query, body, game):
    read = ask(server, f"/api/import?{query}", body)[1]["games"][0]["game"]
    assert (read["width"], read["connect"], read["rule"]) == game


def test_twenty_clients_get_an_answer_or_a_refusal(server):
    with ThreadPoolExecutor(20) as pool:
        answers = pool.map(lambda _: ask(server, "/api/play", {"game": GAME, "time": 1}), range(20))
        assert {status for status, _ in answers} == {200, 503}
    assert len(server.engines) <= 5


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("position", {"moves": ["h8", "h8"]}, 422, "h8 is occupied"),
        ("position", {"width": 99}, 422, "width"),
        ("position", {"rule": "caro"}, 422, "caro"),
        ("position", {"move": []}, 422, "unknown field 'move'"),
        ("position", b"{", 422, "not JSON"),
        ("position", b"[" * 100_000, 400, "pars"),
        ("play", {"time": 1e9}, 422, "at most"),
        ("play", {"threads": 64}, 422, "threads"),
        ("play", {"level": 99}, 422, "level"),
        ("play", {"player": "perfect"}, 422, "tic-tac-toe"),
        ("analyse", b'{"time": NaN}', 422, "time"),
        ("import", b"(;SZ[15];B[hh];W[hh])", 422, "occupied"),
        ("nothing", {}, 404, "Not Found"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_its_cause(server, route, body, status, cause):
    answer = ask(server, f"/api/{route}", body)
    assert answer[0] == status
    assert cause in answer[1]["detail"]


def test_a_request_over_the_limit_is_refused_before_it_arrives(server):
    assert ask(server, "/api/import", b"", **{"Content-Length": str((4 << 20) + 1)})[0] == 413


@pytest.mark.parametrize(
    "header", [{"Host": "other.invalid"}, {"Origin": "http://other.invalid"}, {"Origin": "null"}]
)
def test_a_foreign_host_or_origin_is_refused(server, header):
    status, answer = ask(server, "/api/position", GAME, **header)
    assert status == 403
    assert next(iter(header)) in answer["detail"]


VALUES = st.recursive(
    st.none()
    | st.integers()
    | st.floats()
    | st.text()
    | st.sampled_from(["a1", "black", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["0", "black", "turn", "winner", "termination"]), inner)
    ),
    max_leaves=5,
)
FIELDS = ["width", "connect", "rule", "setup", "moves", "ending", "black_name", "comments"]


@given(st.sampled_from(["position", "export"]), st.sampled_from(FIELDS), VALUES)
def test_no_request_gets_a_500(server, route, field, value):
    with request(server, f"/api/{route}", {field: value}) as response:
        assert response.status in (200, 422)
