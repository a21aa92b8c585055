"""Release 1.1.0 kept passes apart from the tree. It made this pickle: never regenerate it."""

import pickle
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def stored():
    return pickle.loads(Path(__file__).with_name("passes-1.1.pickle").read_bytes())


def texts(nodes):
    return " ".join(node.text for node in nodes)


def test_a_game_stands_where_it_stood(stored):
    game = stored["game"]
    assert texts(game.node.path()) == "h8 pass i9 d4 e5"
    assert texts(game.mainline()) == "h8 pass i9 pass a1"


def test_a_node_has_its_passes_among_the_children(stored):
    fork = stored["node"].parent
    top = fork.parent
    assert (texts(top.children), texts(top.line())) == ("pass b2 d4", "pass a1")
    assert (texts(fork.children), texts(fork.line())) == ("e5 pass", "e5")
    closed = top.children[1]
    assert (texts(closed.children), closed.next) == ("c3", None)
    assert closed.properties == {"LB": ["aa:x:y"]}
