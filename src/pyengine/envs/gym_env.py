"""One agent against the engine, for Gymnasium."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from pyengine._util.checks import whole
from pyengine.board import Board, Color, Rule, Size
from pyengine.engine import MAX_LEVEL, Engine, Limit, Player, require_limit
from pyengine.engine.adapters import as_player
from pyengine.envs import common
from pyengine.errors import GameOverError, IllegalMoveError

_Planes = NDArray[np.float32]
_LIMIT = Limit(nodes=100_000)  # more than any level below full strength takes
_HASH_MB = 16


class _Actions(gymnasium.spaces.Discrete):
    """Samples among the legal moves, unless it is given a mask of its own."""

    legal: NDArray[np.int8] | None = None

    def sample(self, mask: Any = None, *rest: Any, **options: Any) -> Any:
        if mask is None and not rest and options.get("probability") is None:
            mask = self.legal
        return super().sample(mask, *rest, **options)


class GymEnv(gymnasium.Env[_Planes, Any]):
    """Each step plays the agent's move and the reply of the engine's `level`, or of `opponent`,
    which is anything that `as_player` takes. The seed of `reset` decides the engine's choices.

    The mask is `info["action_mask"]`, and `action_masks()`. An illegal action raises and changes
    nothing, or with `illegal="lose"` ends the game as a loss. `color` is the agent's: "black",
    "white", or "random" for each game. `board` is the game so far.
    """

    metadata: dict[str, Any] = {"render_modes": common.RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        size: Size = 18,
        level: int = 3,
        *,
        connect: int = 5,
        rule: Rule | str = "freestyle",
        color: Color | str = "black",
        opponent: Any = None,
        limit: Limit = _LIMIT,
        illegal: str = "raise",
        render_mode: str | None = None,
    ) -> None:
        require_limit(limit)
        self.level = whole("level", level, 1, MAX_LEVEL)
        """A change holds from the next `reset`."""
        self.render_mode = common.one_of("render_mode", render_mode, [None, *common.RENDER_MODES])
        self._colors = common.one_of("color", str(color), ["black", "white", "random"])
        self._illegal = common.one_of("illegal", illegal, ["raise", "lose"])
        self._empty = Board(size=size, connect=connect, rule=rule)
        self._source, self._limit = opponent, limit
        self._opponent: Player | None = None
        self.board, self.color = self._empty.copy(), Color.BLACK
        self.observation_space = common.planes_space(self.board)
        self.action_space = self._actions = _Actions(self.board.width * self.board.height)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Planes, dict[str, Any]]:
        super().reset(seed=seed)
        game_seed = int(self.np_random.integers(2**32))
        if self._source is None:
            self._opponent = Engine(1, _HASH_MB, level=self.level, seed=game_seed)
        else:
            self._opponent = as_player(self._source, seed=game_seed)
        white = self.np_random.integers(2) if self._colors == "random" else self._colors == "white"
        self.board, self.color = self._empty.copy(), Color.WHITE if white else Color.BLACK
        if white:
            self.board.push(self._opponent.play(self.board, self._limit).move)
        return self._observe()

    def step(self, action: Any) -> tuple[_Planes, float, bool, bool, dict[str, Any]]:
        if self._opponent is None:
            raise GameOverError("no game is going on: call reset()")
        try:
            common.act(self.board, action)
        except IllegalMoveError:
            if self._illegal == "raise":
                raise
            return self._end(-1.0)
        if not self.board.is_game_over():
            try:
                self.board.push(self._opponent.play(self.board, self._limit).move)
            except BaseException:
                self.board.pop()  # so that it is the agent's turn, as before the step
                raise
        if self.board.is_game_over():
            return self._end(common.reward(self.board, self.color))
        planes, info = self._observe()
        return planes, 0.0, False, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each legal action. Stable-Baselines3's MaskablePPO looks for this name."""
        return self.board.legal_mask().ravel()

    def render(self) -> Any:
        return common.render(self.board, self.render_mode)

    def close(self) -> None:
        self._opponent = None

    def _end(self, reward: float) -> tuple[_Planes, float, bool, bool, dict[str, Any]]:
        self._opponent = None
        planes, info = self._observe()
        return planes, reward, True, False, info

    def _observe(self) -> tuple[_Planes, dict[str, Any]]:
        self._actions.legal = common.action_mask(self.board)
        if self.render_mode == "human":
            self.render()
        return common.planes_for(self.board, self.color), {
            "action_mask": self._actions.legal.copy()
        }
