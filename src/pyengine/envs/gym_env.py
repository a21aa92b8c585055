"""One agent against the engine, for Gymnasium."""

from __future__ import annotations

import inspect
import pickle
import traceback
import weakref
from collections.abc import Iterable, Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv
from gymnasium.vector.utils import batch_space, iterate
from numpy.typing import NDArray

from pyengine._util.checks import random_for, require_int
from pyengine.board import Board, Color, Moves, Rule, Size
from pyengine.engine import MAX_LEVEL, Engine, Limit, Player, require_limit
from pyengine.engine.players import as_player
from pyengine.envs import common
from pyengine.errors import GameOverError, IllegalMoveError, PlayerError

_Planes = NDArray[np.float32]
_Step = tuple[_Planes, float, bool, bool, dict[str, Any]]
_LIMIT = Limit(nodes=100_000)  # more than any level below full strength takes
_HASH_MB = 16
_COLORS = {"black": [Color.BLACK], "white": [Color.WHITE], "random": list(Color)}


class _Actions(gymnasium.spaces.Discrete):
    """Samples among the legal moves, unless it is given a mask of its own. Saved models hold a
    pickle of this class, so it keeps its name."""

    legal: NDArray[np.int8] | None = None

    def sample(self, mask: Any = None, *rest: Any, **options: Any) -> Any:
        if mask is None and not rest and options.get("probability") is None:
            mask = self.legal
        return super().sample(None if mask is None else np.asarray(mask, np.int8), *rest, **options)


class _VectorActions(gymnasium.spaces.MultiDiscrete):
    """Samples among each environment's legal moves, unless it is given masks of its own."""

    vector: weakref.ref[Any] | None = None

    def sample(self, mask: Any = None, *rest: Any, **options: Any) -> Any:
        vector = self.vector and self.vector()
        is_plain = mask is None and not rest and options.get("probability") is None
        if is_plain and vector and not vector.closed:
            mask = vector.call("action_masks")
        masks = None if mask is None else tuple(np.asarray(mask, np.int8))
        return super().sample(masks, *rest, **options)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"vector": None}


class _VectorAction(int):
    """One environment's part of a vector's step, which an exception would leave half done."""


@batch_space.register(_Actions)
def _batch_actions(space: _Actions, n: int = 1) -> _VectorActions:
    """Gymnasium does not say which vector the space is for, so it is found among the callers.
    A vector entry point could, but `make_vec` then refuses `wrappers`, and its modes bypass it."""
    actions = _VectorActions(np.full(n, space.n))
    frames = traceback.walk_stack(inspect.currentframe())
    callers = (frame.f_locals.get("self") for frame, _ in frames)
    vectors = (each for each in callers if isinstance(each, SyncVectorEnv | AsyncVectorEnv))
    actions.vector = next(map(weakref.ref, vectors), None)
    return actions


@iterate.register(_VectorActions)
def _split_actions(_: Any, actions: Iterable[Any]) -> Iterator[_VectorAction]:  # type: ignore[misc]
    return iter([_VectorAction(common.as_action(action)) for action in actions])


class GymEnv(gymnasium.Env[_Planes, Any]):
    """Each step plays the agent's move and the reply of the engine's `level`, or of `opponent`,
    which is anything that `as_player` takes. The seed of `reset` decides the engine's choices.

    Games start from the argument `board`. `color` is the agent's: "black", "white", or "random"
    for each game. `reset` takes another `board`, `color` or `level` for one game in its options.

    The mask is `info["action_mask"]`, and `action_masks()`. With `illegal="raise"` an illegal
    action raises and changes nothing, and with "lose" it loses the game. By default it raises,
    except in a vector. The attribute `board` is the game so far.
    """

    metadata: dict[str, Any] = {"render_modes": common.RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        size: Size | None = None,
        level: int = 3,
        *,
        connect: int = 5,
        rule: Rule | str = "freestyle",
        board: Board | Moves = "",
        color: Color | str = "black",
        opponent: Any = None,
        limit: Limit = _LIMIT,
        illegal: str | None = None,
        render_mode: str | None = None,
    ) -> None:
        require_limit(limit)
        self.level = require_int("level", level, 1, MAX_LEVEL)
        """A change holds from the next `reset`."""
        self.render_mode = common.one_of("render_mode", render_mode, [None, *common.RENDER_MODES])
        self._colors = common.one_of("color", str(color), _COLORS)
        self._illegal = common.one_of("illegal", illegal, [None, "raise", "lose"])
        self._start = common.first_board(board, size, connect, rule)
        self._source, self._limit = opponent, limit
        self._opponent: Player | None = None
        self._seeded = self._playing = False
        self._game_level = self.level
        self.board, self.color = self._start.copy(), Color.BLACK
        self.observation_space = common.planes_space(self.board)
        self.action_space = self._actions = _Actions(self.board.width * self.board.height)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Planes, dict[str, Any]]:
        given = {"board": self._start, "color": self._colors, "level": self.level}
        for name, value in (options or {}).items():
            given[common.one_of("an option", name, given)] = value
        board = common.start_board(given["board"], self._start)
        colors = _COLORS[common.one_of("color", str(given["color"]), _COLORS)]
        self._game_level = require_int("level", given["level"], 1, MAX_LEVEL)
        super().reset(seed=seed)
        self._seeded |= seed is not None
        self._playing = False
        if self._source is not None:
            self._opponent = as_player(self._source, seed=self._next_seed())
        self.board, self.color = board, random_for(self._next_seed()).choice(colors)
        if board.turn is not self.color:
            self._reply()
        if board.is_game_over():
            raise GameOverError(f"the opponent's first move, {board.peek()}, ends the game")
        planes, *_, info = self._observe(0.0, ended=False)
        return planes, info

    def step(self, action: Any) -> _Step:
        if not self._playing:
            raise GameOverError("no game is going on: call reset()")
        try:
            common.act(self.board, action)
        except IllegalMoveError:
            usual = "lose" if isinstance(action, _VectorAction) else "raise"
            if (self._illegal or usual) == "raise":
                raise
            return self._observe(-1.0, ended=True)
        if not self.board.is_game_over():
            try:
                self._reply()
            except BaseException:
                self.board.pop()  # so that it is the agent's turn, as before the step
                raise
        return self._observe(common.reward(self.board, self.color), self.board.is_game_over())

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each legal action. Stable-Baselines3's MaskablePPO looks for this name."""
        return self.board.legal_mask().ravel()

    def render(self) -> Any:
        return common.render(self.board, self.render_mode)

    def close(self) -> None:
        self._opponent, self._playing = None, False

    def __getstate__(self) -> dict[str, Any]:
        """An opponent that cannot be pickled, such as the engine, is made again by the copy."""
        try:
            pickle.dumps(self._opponent)
        except (TypeError, AttributeError, pickle.PicklingError):
            return vars(self) | {"_opponent": None}
        return vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_empty" in state:  # pickled by release 1.1
            self._start, self._playing = state["_empty"], state["_opponent"] is not None
            self._seeded = state.get("_np_random") is not None
        vars(self).update(state)

    def _next_seed(self) -> int | None:
        """None unless the user gave a seed or a generator, so that forked workers differ."""
        seeded = self._seeded or self.np_random_seed == -1
        return int(self.np_random.integers(2**32)) if seeded else None

    def _reply(self) -> None:
        if self._opponent is None and self._source is None:
            self._opponent = Engine(1, _HASH_MB)
        elif self._opponent is None:
            self._opponent = as_player(self._source, seed=self._next_seed())
        if isinstance(self._opponent, Engine):
            # It remembers nothing between moves, so that a copy's new engine replies alike.
            self._opponent.level = self._game_level
            self._opponent.new_game(self._next_seed())
        try:
            self.board.push(self._opponent.play(self.board, self._limit).move)
        except IllegalMoveError as error:
            raise PlayerError(f"the opponent's move is illegal: {error}") from None

    def _observe(self, reward: float, ended: bool) -> _Step:
        self._playing = not ended
        self._actions.legal = common.action_mask(self.board)
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self._actions.legal.copy()}
        return common.planes_for(self.board, self.color), reward, ended, False, info
