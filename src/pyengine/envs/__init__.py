"""Environments for PettingZoo and Gymnasium, and a bot for OpenSpiel. They need the extra `rl`.

An action is a point's index, `y * width + x`, and an observation is `Board.planes()`. A win is
rewarded with 1, a loss with -1, and everything else with 0. Importing this package registers
`pyengine/Connect5-v0` with Gymnasium.
"""

from __future__ import annotations

import contextlib
import importlib
from typing import TYPE_CHECKING, Any

from pyengine._util.checks import import_extra
from pyengine.errors import MissingExtraError

if TYPE_CHECKING:
    from pyengine.envs.gym_env import GymEnv
    from pyengine.envs.spiel_bot import OpenSpielBot
    from pyengine.envs.zoo_env import ZooEnv, pettingzoo_env

__all__ = ["GYM_ID", "GymEnv", "OpenSpielBot", "ZooEnv", "pettingzoo_env"]

GYM_ID = "pyengine/Connect5-v0"
# Each name's module, and the package that it needs.
_HOMES = {
    "GymEnv": ("gym_env", "gymnasium"),
    "OpenSpielBot": ("spiel_bot", "pyspiel"),
    "ZooEnv": ("zoo_env", "pettingzoo"),
    "pettingzoo_env": ("zoo_env", "pettingzoo"),
}

with contextlib.suppress(MissingExtraError):
    # No wrappers, which would hide `action_masks` and `board`. GymEnv checks the order of calls.
    import_extra("gymnasium", "rl").register(
        GYM_ID, "pyengine.envs.gym_env:GymEnv", order_enforce=False, disable_env_checker=True
    )

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'pyengine.envs' has no attribute {name!r}")
        module, package = _HOMES[name]
        import_extra(package, "rl")
        return getattr(importlib.import_module(f"pyengine.envs.{module}"), name)
