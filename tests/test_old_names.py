"""Pickles and programs that name release 1.0.0's modules."""

import importlib
import pickle

import pytest
from support import FIXTURES, run_python

import pyengine as pe
from pyengine._moved import MOVED
from pyengine.classic import MinimaxResult
from pyengine.game import Clock
from pyengine.review import ReviewedMove


def test_pickles_of_the_smaller_values():
    values = pickle.loads((FIXTURES / "v1" / "more_values.pickle").read_bytes())
    assert values["swap2"] == pe.Swap2Choice([], pe.Score(-178, pe.Color.WHITE))
    assert values["bench"] == pe.Bench(1000, 300, 0.5, "avx2")
    assert values["clock"] == Clock(60, 1, 0.05)
    assert values["tunable"][:2] == ("window", 25)
    assert [str(node.move) for node in values["node"].path()] == ["a1", "b2", "c1", "a2"]
    blunder = values["reviewed"][-1]
    assert isinstance(blunder, ReviewedMove)
    assert (blunder.is_mistake, str(blunder.best.move), blunder.loss) == (True, "b1", 0.5)
    assert isinstance(values["minimax"], MinimaxResult)
    assert (values["minimax"].games, values["minimax"].values[pe.Move(1, 0)]) == (29, 9)


@pytest.mark.parametrize("name", MOVED)
def test_an_old_module_name_is_the_new_module(name):
    new = importlib.import_module(f"pyengine.{MOVED[name]}")
    assert importlib.import_module(f"pyengine.{name}") is new


def test_a_program_that_imports_from_the_old_modules():
    code = """
        import pyengine
        from pyengine.board import Board
        from pyengine.engine import Engine
        from pyengine.game import Clock, Game, Node
        from pyengine.limit import Limit
        import pyengine.result
        result = Engine(hash_mb=1).play(Board(size=3, connect=3), Limit(depth=1))
        print(type(result) is pyengine.result.Result, type(result.move) is pyengine.move.Move)
    """
    assert run_python(code) == "True True\n"
