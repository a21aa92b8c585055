import contextlib
import http.client
import json
import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PATIENCE, QUIET, wait_until

import pyengine as pe
from pyengine import jsonable
from pyengine.formats import games_bytes, parse_games

GAME = {"moves": QUIET.split()}


@contextlib.contextmanager
def request(server, route, body=None, method=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=PATIENCE)
    with contextlib.closing(connection):
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        headers = {"Content-Type": "application/json", **headers}
        connection.request(method or ("GET" if body is None else "POST"), route, data, headers)
        with connection.getresponse() as response:
            yield response


def ask(server, route, body=None, **headers):
    with request(server, route, body, **headers) as response:
        return response.status, json.loads(response.read().splitlines()[-1])


def test_the_routes_are_few_and_described(server):
    slow = ("analyse", "attempt", "hint", "play", "ponder", "puzzle", "review", "solve", "swap2")
    routes = {f"/api/{name}" for name in (*slow, "export", "import", "info", "position")}
    assert ask(server, "/openapi.json")[1]["paths"].keys() == routes


def test_the_server_decides_the_rules(server):
    moves = ["f8", "a1", "g8", "a3", "h6", "a5", "h7", "a7"]
    _, position = ask(server, "/api/position", {"rule": "renju", "moves": moves})
    assert ask(server, "/api/position", {"rule": "renju", "moves": ["p16"]})[0] == 422
    assert (position["forbidden"], position["turn"], position["outcome"]) == (["h8"], "black", None)


def test_a_pass_is_a_move_and_a_tree_serves_wherever_a_line_does(server):
    moves = ["h8", "pass", "i8"]
    _, position = ask(server, "/api/position", {"moves": moves})
    assert (position["black"], position["white"], position["turn"]) == (["h8", "i8"], [], "white")
    tree = {"moves": [*moves, "a1"], "parents": [0, 1, 2, 0]}
    assert ask(server, "/api/position", {"tree": tree})[1] == position


def test_the_answers_are_as_described(server):
    described = ask(server, "/openapi.json")[1]["components"]["schemas"]
    game = {"moves": ["h8", "a1", "i8", "a3", "j8", "a5"]}
    report = ask(server, "/api/analyse", {"game": game, "depth": 3})[1]
    review = ask(server, "/api/review", {"game": game, "time": 0.1})[1]["review"]
    for name, answer in {
        "Report": report,
        "Line": report["lines"][0],
        "Review": review,
        "ReviewedMove": review["moves"][0],
        "Solution": ask(server, "/api/solve", {"game": game})[1],
        "Hint": ask(server, "/api/hint", {"game": game, "time": 0.1})[1],
        "Puzzle": ask(server, "/api/puzzle", {"moves": 2})[1],
        "Attempt": ask(server, "/api/attempt", {"game": game, "move": "k8", "moves": 2})[1],
    }.items():
        assert answer.keys() == described[name]["properties"].keys(), name
    solution = pe.Engine().solve(pe.Board(game["moves"]), pe.Limit(nodes=1000))
    assert jsonable.solution(solution).keys() <= described["Solution"]["properties"].keys()


def test_each_example_on_the_docs_page_is_answered(server):
    spec = ask(server, "/openapi.json")[1]
    for path in spec["paths"].keys() - {"/api/info", "/api/import"}:
        body = spec["paths"][path]["post"]["requestBody"]["content"]["application/json"]
        (example,) = spec["components"]["schemas"][body["schema"]["$ref"].split("/")[-1]][
            "examples"
        ]
        with request(
            server, path, example | {"time": 0.05} if "time" in example else example
        ) as answer:
            assert answer.status == 200, answer.read()
    wait_until(lambda: not server.searching())


@pytest.mark.parametrize("review", ["", "{", '{"outlook":1}', "[" * 5000], ids=len)
def test_a_property_that_is_no_review_stays_a_property(server, review):
    text = f"(;SZ[15]RU[freestyle];B[hh]PYREVIEW[{review}])"
    tree = ask(server, "/api/import?tree=true", text.encode())[1]["games"][0]["game"]["tree"]
    assert (tree["reviews"], tree["notes"]) == ({}, {"1": {"properties": {"PYREVIEW": [review]}}})


def test_the_copies_of_kept_games_open_only_to_a_key_that_came_with_a_ticket(serve, tmp_path):
    folder, own = tmp_path / "games", {"Key": "own", "Content-Type": "text/plain"}
    with serve(backups=folder, tickets=("t",)) as server:
        assert ask(server, "/backups/", Ticket="guess", **own)[0] == 403
        with request(server, "/backups/", Ticket="t", **own) as response:
            assert (response.status, response.headers["Set-Cookie"]) == (200, None)
        for stamp in ("old", "new"):
            assert ask(server, f"/backups/g/{stamp}", {"is": stamp}, method="PUT", **own)[0] == 200
        assert ask(server, "/backups/g/new", **own)[1] == {"is": "new"}
        assert ask(server, "/backups/g/old", **own)[0] == 404
        assert ask(server, "/backups/g.x/new", {}, method="PUT", **own)[0] == 422
        for stranger in ({}, {"Key": "another"}, {"Key": "another", "Ticket": "t"}):
            assert ask(server, "/backups/", **stranger)[0] == 403
            assert ask(server, "/backups/g/new", **stranger)[0] == 403
            assert ask(server, "/backups/g/x", {}, method="PUT", **stranger)[0] == 403
        with serve(backups=folder) as other_port:
            assert ask(other_port, "/backups/", **own)[0] == 403
    with serve(urlsplit(server.url).port, backups=folder) as next_day:
        assert ask(next_day, "/backups/", **own)[1] == {"g": "new"}
    assert os.name != "posix" or folder.stat().st_mode & 0o77 == 0


def test_pondering_lasts_until_the_hang_up_and_its_engine_plays_next(server, monkeypatch):
    engines, play = [], pe.Engine.play

    def noted(engine, *arguments, **options):
        engines.append(engine)
        return play(engine, *arguments, **options)

    monkeypatch.setattr(pe.Engine, "play", noted)
    asked = {"game": {"moves": [*GAME["moves"], "l11"]}, "depth": 2, "pondered": True}
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
    body = json.dumps({"game": GAME, "expected": "l11"})
    connection.request("POST", "/api/ponder", body, {"Content-Type": "application/json"})
    wait_until(lambda: server.ponderer.is_pondering)
    assert ask(server, "/api/play", asked)[0] == 200  # another game does not have to wait
    connection.close()
    wait_until(lambda: not server.searching())
    assert not server.ponderer.is_pondering
    assert ask(server, "/api/play", asked)[0] == 200
    assert [engine is server.ponderer for engine in engines] == [False, True]


@pytest.mark.parametrize(("rule", "winner"), [("standard", "black"), ("caro", None)])
def test_caro_and_blocked_points(server, rule, winner):
    setup = {"black": ["b2", "c2", "d2", "e2"], "white": ["a2", "g2"], "blocked": ["h8"]}
    game = {"rule": rule, "setup": setup, "moves": ["f2"]}
    _, position = ask(server, "/api/position", game)
    assert (position["blocked"], (position["outcome"] or {}).get("winner")) == (["h8"], winner)
    assert "blocked" in ask(server, "/api/position", {**game, "moves": ["h8"]})[1]["detail"]
    with request(server, "/api/export", game) as response:
        read = ask(server, "/api/import", response.read())[1]["games"][0]["game"]
    assert (read["rule"], read["setup"]["blocked"]) == (rule, ["h8"])


def test_a_hint_has_its_reason_and_the_threat(server):
    game = {"moves": ["h8", "g8", "i8", "a3", "j8", "a5", "k8"]}
    _, hint = ask(server, "/api/hint", {"game": game})
    assert (hint["move"], hint["reason"][:13]) == ("l8", "blocks a four")
    assert hint["threats"] == [{"kind": "four", "stones": ["h8", "i8", "j8", "k8"]}]


@pytest.mark.parametrize(("rule", "moves"), [("freestyle", 3), ("renju", 2), ("caro", 4)])
def test_a_puzzle_is_solved_against_its_defence(server, rule, moves):
    game = {"width": 15, "height": 15, "rule": rule}
    _, puzzle = ask(server, "/api/puzzle", {"game": game, "moves": moves, "seed": 1})
    played, solution = puzzle["moves"], puzzle["solution"]
    board = pe.Board(played, size=15, rule=rule)
    for left in range(moves, 0, -1):
        asked = {"game": {**game, "moves": played}, "moves": left}
        if left == moves:
            others = [str(move) for move in pe.Engine().move_region(board)][::9]
            for move in set(others) - {solution[0]}:
                assert not ask(server, "/api/attempt", {**asked, "move": move})[1]["is_right"]
        _, verdict = ask(server, "/api/attempt", {**asked, "move": solution[0]})
        assert (verdict["is_right"], len(verdict["solution"])) == (True, 2 * left - 2)
        played, solution = [*played, solution[0], *verdict["solution"][:1]], verdict["solution"][1:]
    assert pe.Board(played, size=15, rule=rule).outcome().winner is board.turn


def test_any_move_that_wins_in_time_is_right_and_a_slower_one_is_not(server):
    def is_right(move, moves):
        asked = {"game": {"moves": ["h8", "a1", "i8", "a3", "j8", "r1"]}, "move": move}
        return ask(server, "/api/attempt", {**asked, "moves": moves})[1]["is_right"]

    assert [is_right(move, 2) for move in ("g8", "k8", "l8", "h9")] == [True, True, False, False]
    assert not is_right("g8", 1)


def test_the_page_is_served_and_no_other_file(server):
    for path, status in {
        "/": 200,
        "/docs": 200,
        "/page/js/main.js": 200,
        "/page/../app.py": 404,
    }.items():
        with request(server, path) as response:
            assert response.status == status


@pytest.mark.parametrize("player", ["engine", "perfect", "connect5", "rule"])
def test_every_player_takes_a_win(server, player):
    game = {"width": 3, "height": 3, "connect": 3, "moves": ["a1", "a2", "b1", "b2"]}
    assert ask(server, "/api/play", {"game": game, "player": player})[1]["move"] == "c1"


def test_a_move_keeps_to_its_depth_or_nodes(server):
    _, deep = ask(server, "/api/play", {"game": GAME, "depth": 3})
    assert (deep["depth"], deep["stopped_by"]) == (3, "depth")
    assert ask(server, "/api/play", {"game": GAME, "nodes": 500})[1]["stopped_by"] == "nodes"


@pytest.mark.parametrize("player", ["engine", "rule"])
def test_a_seed_repeats_a_move(server, player):
    def moves():
        asked = {"game": GAME, "player": player, "level": 1}
        return [ask(server, "/api/play", {**asked, "seed": seed})[1]["move"] for seed in range(12)]

    first = moves()
    assert moves() == first
    assert len(set(first)) > 1


def test_an_analysis_streams_to_its_depth(server):
    _, last = ask(server, "/api/analyse", {"game": GAME, "depth": 5, "lines": 3})
    assert (last["depth"], last["stopped_by"], len(last["lines"])) == (5, "depth", 3)


def test_hanging_up_stops_the_search(server):
    with request(server, "/api/analyse", {"game": GAME}) as response:
        assert json.loads(response.readline())["stopped_by"] is None
        assert server.searching() == 1
    wait_until(lambda: not server.searching())


@pytest.mark.parametrize("route", ["play", "hint", "swap2", "review", "solve"])
def test_so_does_hanging_up_before_the_answer(server, route):
    body = json.dumps({"game": {"moves": ["h8", "i9", "a1"]}, "time": 10 * PATIENCE})
    with contextlib.closing(http.client.HTTPConnection(urlsplit(server.url).netloc)) as connection:
        connection.request("POST", f"/api/{route}", body, {"Content-Type": "application/json"})
        wait_until(server.searching)
    wait_until(lambda: not server.searching())


def test_a_search_that_is_slow_to_stop_holds_up_nobody(server, monkeypatch):
    started, stopped = threading.Event(), threading.Event()

    def deaf(*_):
        started.set()
        stopped.wait()

    monkeypatch.setattr(pe.Engine, "solve", deaf)
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
    try:
        connection.request("POST", "/api/solve", "{}", {"Content-Type": "application/json"})
        assert started.wait(PATIENCE)
        connection.close()
        assert ask(server, "/api/play", {"depth": 1})[0] == 200
        assert server.searching() == 1
    finally:
        stopped.set()
    wait_until(lambda: not server.searching())


def test_a_review_streams_deeper_and_deeper_to_its_end(server):
    game = {"width": 3, "height": 3, "connect": 3, "moves": ["a1", "a2", "c3"]}
    with request(server, "/api/review", {"game": game}) as response:
        *earlier, last = map(json.loads, response)
    assert all(line["progress"] < 1 for line in earlier)
    moves = last["review"]["moves"]
    assert [move["judgement"] for move in moves][1:] == ["blunder", "missed win"]
    assert moves[1]["outlook"] == {
        "chance": 1,
        "winner": "black",
        "moves": 3,
        "text": "X wins in 3 moves",
    }
    assert (last["progress"], moves[1]["better"][0]) == (1, "b2")


@pytest.mark.parametrize("seed", range(4))
def test_a_proof_is_followed_to_its_end_with_one_search(server, monkeypatch, seed):
    rng, board = random.Random(seed), pe.Board(size=(6, 5), connect=4)
    game = {"width": 6, "height": 5, "connect": 4, "moves": ["c3", "a1"]}
    for move in game["moves"]:
        board.push(move)
    left = ask(server, "/api/solve", {"game": game, "time": PATIENCE})[1]["moves"]
    monkeypatch.delattr(pe.Engine, "solve")
    while not board.is_game_over():
        _, found = ask(server, "/api/solve", {"game": {**game, "moves": [*map(str, board.moves)]}})
        assert (found["winner"], found["move"]) == ("black", found["pv"][0])
        assert 0 < found["moves"] <= left
        wins = board.turn is pe.Color.BLACK
        assert (found["verdict"], not found["defences"]) == ("win" if wins else "loss", wins)
        board.push(found["move"] if wins else rng.choice(board.legal_moves))
        left = found["moves"] - wins
    assert board.outcome().winner is pe.Color.BLACK


@pytest.mark.parametrize("moves", [[], ["h8"], ["h8", "h9"]])
def test_solve_knows_the_shipped_proofs(serve, moves):
    game = {"width": 15, "height": 15, "moves": moves}
    with serve() as server:
        _, found = ask(server, "/api/solve", {"game": game, "time": 0.5})
    assert (found["winner"], bool(found["defences"])) == ("black", len(moves) == 1)
    assert pe.Board([*moves, *found["pv"]], size=15).outcome().winner is pe.Color.BLACK


@pytest.mark.parametrize(
    "moves",
    [
        "AB[aa]PL[W]C[x]XY[1][2];W[bb]WL[9.5](;B[cc]C[y];W[dd])(;B[dd]PYEND[W+T])",
        "RE[B+R];B[aa](;)(;W[bb])",
        "RU[renju];B[fh];W[aa];B[gh];W[ac];B[hf];W[ae];B[hg];W[ag];B[hh]",
        ";B[hh]C[before];W[ii];B[];W[jj](;B[gg])(;B[aa])",
        ";B[hh](;W[ii];B[aa])(;W[];B[aa]C[after];W[bb])",
    ],
)
def test_a_tree_keeps_all_that_a_file_holds(server, moves):
    text = f"(;SZ[15]{'' if 'RU' in moves else 'RU[freestyle]'}{moves})"
    (game,) = parse_games(text, on_warning=lambda _: None)
    _, read = ask(server, "/api/import?tree=true", text.encode())
    with request(server, "/api/export", read["games"][0]["game"]) as response:
        assert response.read().decode() == game.to_sgf()


def test_an_import_tells_what_it_skipped_and_what_the_file_does_not_say(server):
    body = b"(;SZ[15];B[aa])(;SZ[15];B[aa];W[aa])(;SZ[9]RU[renju];B[aa])"
    _, read = ask(server, "/api/import?rule=standard", body)
    games = [(each["game"]["rule"], each["unstated"]) for each in read["games"]]
    assert games == [("standard", ["rule"]), ("renju", [])]
    assert ["occupied" in cause for cause in read["skipped"]] == [True]
    _, read = ask(server, "/api/import?rule=standard&overrule=true", body)
    assert read["games"][1]["game"]["rule"] == "standard"


@pytest.mark.parametrize(("bad", "more"), [(500, False), (501, True)])
def test_an_import_gives_up_after_500_bad_games(server, bad, more):
    _, read = ask(server, "/api/import", b"(;SZ[15];B[aa])" + b"(;SZ[15];B[aa];W[aa])" * bad)
    assert (len(read["games"]), len(read["skipped"]), read["more"]) == (1, 500, more)


@pytest.mark.parametrize(("last", "rule"), [("o15", "renju"), ("h8 a9", "freestyle")])
def test_a_library_is_read_as_renju_if_that_loses_no_move(server, last, rule):
    game = pe.Game(pe.Board(f"f8 a1 g8 a3 h6 a5 h7 a7 {last}", size=15))
    (read,) = ask(server, "/api/import", games_bytes([game], "renlib"))[1]["games"]
    assert (read["game"]["rule"], read["length"]) == (rule, game.ply)
    assert f"read as {rule}" in read["assumed"]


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
    wait_until(lambda: not server.searching())


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("position", {"moves": ["h8", "h8"]}, 422, "h8 is occupied"),
        ("position", {"width": 99}, 422, "width"),
        ("position", {"rule": "chess"}, 422, "chess"),
        ("position", {"move": []}, 422, "unknown field 'move'"),
        ("position", b"{", 422, "not JSON"),
        ("position", b"[" * 100_000, 400, "pars"),
        ("play", {"time": 1e9}, 422, "at most"),
        ("play", {"threads": 64}, 422, "threads"),
        ("play", {"level": 99}, 422, "level"),
        ("play", {"player": "perfect"}, 422, "tic-tac-toe"),
        ("analyse", b'{"time": NaN}', 422, "time"),
        ("import", b"(;SZ[15];B[hh];W[hh])", 422, "occupied"),
        ("play", {"depth": 0}, 422, "depth"),
        ("review", {"game": {}}, 422, "no move"),
        ("attempt", {"game": {"moves": ["h8"]}, "move": "h8", "moves": 2}, 422, "occupied"),
        ("puzzle", {"moves": 9}, 422, "moves"),
        ("swap2", {"game": {"moves": ["h8"]}}, 422, "Swap2"),
        ("export", {"tree": {"moves": ["a1"], "parents": [1]}}, 422, "parent of node 1"),
        ("export", {"tree": {"moves": ["a1"], "parents": []}}, 422, "as many parents"),
        ("export", {"tree": {"moves": ["a1", "a2", "a2"], "parents": [0, 0, 2]}}, 422, "occupied"),
        ("export", {"tree": {"notes": {"1": {}}}}, 422, "no node '1'"),
        ("export", {"tree": {"notes": {"0": {"parent": 0}}}}, 422, "parent"),
        ("export", {"tree": {}, "moves": ["a1"]}, 422, "with a tree"),
        ("nothing", {}, 404, "Not Found"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_its_cause(server, route, body, status, cause):
    answer = ask(server, f"/api/{route}", body)
    assert answer[0] == status
    assert cause in answer[1]["detail"]


@pytest.mark.parametrize(("route", "megabytes"), [("play", 4), ("import", 16), ("export", 64)])
def test_a_request_over_the_limit_is_refused_before_it_arrives(server, route, megabytes):
    length = {"Content-Length": str((megabytes << 20) + 1)}
    assert ask(server, f"/api/{route}", b"", **length)[0] == 413


def test_only_four_large_requests_are_read_at_once(server):
    large, address = b"{}".ljust(100_000), urlsplit(server.url).netloc
    with contextlib.ExitStack() as stack:
        for _ in range(4):
            slow = stack.enter_context(contextlib.closing(http.client.HTTPConnection(address)))
            slow.request("POST", "/api/position", b"{", {"Content-Length": str(len(large))})
        assert ask(server, "/api/position", {})[0] == 200
        assert ask(server, "/api/position", large)[0] == 503
    wait_until(lambda: ask(server, "/api/position", large)[0] == 200)


def test_a_body_that_never_comes_is_refused(server, monkeypatch):
    monkeypatch.setattr("pyengine.web.guard._UPLOAD_SECONDS", 0)
    assert ask(server, "/api/position", b"{", **{"Content-Length": "2"})[0] == 408


def test_an_allowed_origin_may_call_the_routes_and_read_refusals(server):
    asking = {"Access-Control-Request-Method": "POST"}
    asking["Access-Control-Request-Headers"] = "content-type"
    for method, body, headers, status in [
        ("OPTIONS", None, asking, 200),
        ("POST", {"depth": 1}, {}, 200),
        ("POST", {"depth": 0}, {}, 422),
    ]:
        with request(server, "/api/play", body, method, Origin=server.friend, **headers) as answer:
            assert answer.status == status
            assert answer.headers["Access-Control-Allow-Origin"] == server.friend


def test_an_origin_is_taken_as_typed_or_refused(server):
    from pyengine.web import Settings

    typed = ("HTTP://Localhost:5173/", "https://app.invalid:443")
    assert Settings(origins=typed).origins == ("http://localhost:5173", "https://app.invalid")
    for origin in ("*", "null", "localhost:5173", "http://localhost/app"):
        with pytest.raises(pe.InvalidValueError, match="--allow-origin takes"):
            Settings(origins=(origin,))


@pytest.mark.parametrize(
    "header", [{"Host": "other.invalid"}, {"Origin": "http://other.invalid"}, {"Origin": "null"}]
)
def test_a_foreign_host_or_origin_is_refused(server, header):
    status, answer = ask(server, "/api/position", GAME, **header)
    assert status == 403
    assert next(iter(header)) in answer["detail"]


KEYS = ["0", "black", "turn", "winner", "termination", "moves", "parents", "notes", "comment"]
VALUES = st.recursive(
    st.none()
    | st.integers()
    | st.floats()
    | st.text()
    | st.sampled_from(["a1", "black", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=5,
)
FIELDS = ["width", "connect", "rule", "setup", "moves", "ending", "black_name", "comments", "tree"]


@given(st.sampled_from(["position", "export"]), st.sampled_from(FIELDS), VALUES)
def test_no_request_gets_a_500(server, route, field, value):
    with request(server, f"/api/{route}", {field: value}) as response:
        assert response.status in (200, 422)
