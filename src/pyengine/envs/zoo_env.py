"""Two agents who take turns, for PettingZoo."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from pyengine.board import Board, Color, Rule, Size
from pyengine.envs import common
from pyengine.errors import GameOverError

_SIDES = {"player_0": Color.BLACK, "player_1": Color.WHITE}
_OTHER = {"player_0": "player_1", "player_1": "player_0"}


class ZooEnv(AECEnv):  # type: ignore[misc]
    """`player_0` is Black. An observation is a dict of `observation` and `action_mask`.

    An illegal action raises, and changes nothing. `board` is the game so far.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "connect5_v0",
        "render_modes": common.RENDER_MODES,
        "render_fps": 2,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        size: Size = 18,
        connect: int = 5,
        rule: Rule | str = "freestyle",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.render_mode = common.one_of("render_mode", render_mode, [None, *common.RENDER_MODES])
        self._empty = Board(size=size, connect=connect, rule=rule)
        area = self._empty.width * self._empty.height
        self.possible_agents = list(_SIDES)
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(area) for agent in _SIDES
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=common.planes_space(self._empty),
                action_mask=spaces.Box(0, 1, (area,), np.int8),
            )
            for agent in _SIDES
        }
        self.reset()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.board = self._empty.copy()
        self.agents = list(_SIDES)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(_SIDES, 0.0)
        self._cumulative_rewards = dict.fromkeys(_SIDES, 0.0)
        self.terminations = dict.fromkeys(_SIDES, False)
        self.truncations = dict.fromkeys(_SIDES, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _SIDES}

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        side, mask = _SIDES[agent], common.action_mask(self.board)
        if side is not self.board.turn:
            mask[:] = 0
        return {"observation": common.planes_for(self.board, side), "action_mask": mask}

    def step(self, action: Any) -> None:
        if not self.agents:
            raise GameOverError("the game is over: call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        common.act(self.board, action)
        self.agent_selection = _OTHER[agent]
        if self.board.is_game_over():
            self.rewards = {each: common.reward(self.board, _SIDES[each]) for each in _SIDES}
            self.terminations = dict.fromkeys(_SIDES, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | NDArray[np.uint8] | None:
        return common.render(self.board, self.render_mode)

    def close(self) -> None:
        """There is nothing to free."""


def pettingzoo_env(
    size: Size = 18,
    connect: int = 5,
    rule: Rule | str = "freestyle",
    render_mode: str | None = None,
) -> ZooEnv:
    """An AEC environment with action masks: see `ZooEnv`."""
    return ZooEnv(size, connect, rule, render_mode)
