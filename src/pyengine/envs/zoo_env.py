"""Two agents who take turns, for PettingZoo."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from pyengine.board import Board, Color, Moves, Rule, Size
from pyengine.envs import common
from pyengine.errors import GameOverError

_SIDES = {"player_0": Color.BLACK, "player_1": Color.WHITE}
_OTHER = {"player_0": "player_1", "player_1": "player_0"}


class ZooEnv(AECEnv):  # type: ignore[misc]
    """`player_0` is Black. An observation is a dict of `observation` and `action_mask`.

    Games start from the argument `board`, or from the one in `reset`'s options. The attribute
    `board` is the game so far. An illegal action raises, and changes nothing.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "connect5_v0",
        "render_modes": common.RENDER_MODES,
        "render_fps": 2,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        size: Size | None = None,
        connect: int = 5,
        rule: Rule | str = "freestyle",
        render_mode: str | None = None,
        *,
        board: Board | Moves = "",
    ) -> None:
        super().__init__()
        self.render_mode = common.one_of("render_mode", render_mode, [None, *common.RENDER_MODES])
        self._start = common.first_board(board, size, connect, rule)
        area = self._start.width * self._start.height
        self.possible_agents = list(_SIDES)
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(area) for agent in _SIDES
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=common.planes_space(self._start),
                action_mask=spaces.Box(0, 1, (area,), np.int8),
            )
            for agent in _SIDES
        }
        self.reset()

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_empty" in state:  # pickled by release 1.1
            self._start = state["_empty"]
        self.__dict__.update(state)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        given = {"board": self._start, **(options or {})}
        for name in given.keys() - {"options"}:  # PettingZoo's api_test sends that one
            common.one_of("an option", name, ["board"])
        self.board = common.start_board(given["board"], self._start)
        self.agents = list(_SIDES)
        self.agent_selection = self.agents[self.board.turn is Color.WHITE]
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


pettingzoo_env = ZooEnv
