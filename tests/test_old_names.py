"""Pickles and programs that name release 1.0.0's modules."""

import pickle

from support import FIXTURES

import pyengine as pe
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
