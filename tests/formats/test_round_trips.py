"""Whatever is written reads back the same, as far as its format holds it."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import VARIANTS, clustered_game

import pyengine as pe
from pyengine.formats import FORMATS, games_bytes, parse_games

PIECES = ["(;)", "(;B[aa])", "<?xml", "{\\rtf", ",", ";", ":", "\\", "]", "[", "#", "-1", "1,1,1"]
PIECES += [
    "Piskvorky 9x9",
    "pyengine {",
    "Renju",
    "caro",
    "Swap2",
    "```",
    "\0",
    "a",
    "é",
    "五",
    " ",
]
NAMES = st.lists(st.sampled_from(PIECES), max_size=3).map("".join).filter(str.strip) | st.just("A")
COMMENTS = st.lists(st.sampled_from([*PIECES[:12], "é", "五", "\n"]), max_size=4).map("".join)
ENDS = [None, "draw", "resignation", "time", "forfeit", "recorded"]


@st.composite
def games(draw, variants):
    rng = random.Random(draw(st.integers(0, 999)))
    board = clustered_game(rng.random(), draw(st.integers(1, 24)), **draw(variants))
    game = pe.Game(board, black_name=draw(NAMES), white_name=draw(NAMES), event=draw(NAMES))
    for node in rng.choices([game.root, *game.mainline()][:-1], k=3):
        game.add_variation([rng.choice(game.board_at(node).legal_moves)], node)
        node.comment = draw(COMMENTS)
    for node in game.mainline():
        node.time = rng.randrange(9999) / 1000
    if (end := draw(st.sampled_from(ENDS))) and not game.is_game_over():
        winner = None if end == "draw" else draw(st.sampled_from(pe.Color))
        game.finish(winner, pe.Termination["RECORDED" if end == "draw" else end.upper()])
    return game


def holds(game, format):
    held = {"board": game.board, "moves": game.moves}
    if format in ("sgf", "psq", "rec"):
        held |= {"names": (game.black_name, game.white_name), "result": game.result}
        held["times"] = [node.time for node in game.mainline()]
    if format in ("sgf", "psq"):
        held["event"] = game.event
    if format in ("sgf", "renlib"):
        held["tree"] = [(n.move, n.comment, len(n.children)) for n in game.root.walk()]
    return held


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=40)
@given(data=st.data())
def test_a_round_trip(format, data):
    on_15 = [{"size": 15, "rule": rule} for rule in pe.Rule]
    game = data.draw(games(st.sampled_from(on_15 if format == "renlib" else VARIANTS)))
    board, options = game.board, {}
    if format not in ("sgf", "psq", "rec"):
        options = {"size": board.size, "connect": board.connect, "rule": board.rule}
    if format in ("offsets", "xy"):
        options["format"] = format
    (read,) = parse_games(games_bytes([game], format), **options)
    assert holds(read, format) == holds(game, format)
