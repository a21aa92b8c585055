"""The textbook players: short enough to learn from, and independent of the native core.

Read them in this order: `grid`, `evaluations`, `search`, `players`.
`grid`, `evaluations` and `search` are in Cython's pure Python mode. The build compiles them,
and the same files run uncompiled.

>>> import pyengine as pe
>>> MinimaxPlayer(alpha_beta=False).play(pe.Board(size=3, connect=3)).games
255168
"""

from pyengine.classic.evaluations import Evaluation, line_counts, open_lines, runs
from pyengine.classic.grid import COMPILED
from pyengine.classic.players import MinimaxPlayer, MinimaxResult, RulePlayer

__all__ = [
    "COMPILED",
    "Evaluation",
    "MinimaxPlayer",
    "MinimaxResult",
    "RulePlayer",
    "line_counts",
    "open_lines",
    "runs",
]
