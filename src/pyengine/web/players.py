"""The computer's players, and their moves."""

from __future__ import annotations

import contextlib
from collections.abc import AsyncGenerator

import pyengine as pe
from pyengine import classic
from pyengine._util.checks import shown, whole
from pyengine.players import KINDS, ON_THE_PAGE
from pyengine.web import schema, translate
from pyengine.web.searches import Engines

_SHOWN = ("title", "description", "levels", "tictactoe_only")
PLAYERS = [
    schema.Player(name=name, **{key: getattr(KINDS[kind], key) for key in _SHOWN})
    for name, kind in ON_THE_PAGE.items()
]


async def play(
    engines: Engines, asked: schema.PlayRequest, board: pe.Board, limit: pe.Limit
) -> AsyncGenerator[schema.Report]:
    """The named player's one Report."""
    level = _checked_level(asked.player, asked.level)
    kind = KINDS[ON_THE_PAGE[asked.player]]
    if kind.make is None:
        job = engines.pool.play(board, limit, level, seed=asked.seed)
    else:
        player = kind.make(seed=asked.seed, **({"level": level} if kind.levels else {}))
        job = _classic_job(engines.pool, player, board, limit)
    yield translate.from_result(await (await engines.started(job)))


async def swap2(
    engines: Engines, board: pe.Board, limit: pe.Limit
) -> AsyncGenerator[schema.Swap2Choice]:
    """The engine's one choice in a Swap2 opening."""
    job = engines.pool.submit(lambda engine: engine.swap2(board, limit))
    choice = await (await engines.started(job))
    side = None if choice.color is None else translate.side_of(choice.color)
    yield schema.Swap2Choice(moves=translate.names_of(choice.moves), side=side)


def _checked_level(name: str, level: int | None) -> int:
    player = next((player for player in PLAYERS if player.name == name), None)
    if player is None:
        names = ", ".join(player.name for player in PLAYERS)
        raise pe.InvalidValueError(f"unknown player {shown(name)}: choose from {names}")
    if level is None:
        return player.levels or 1
    if player.levels is None:
        raise pe.InvalidValueError(f"the player {name!r} has no levels")
    return whole("level", level, 1, player.levels)


def _classic_job(
    pool: pe.EnginePool, player: pe.Player, board: pe.Board, limit: pe.Limit
) -> pe.Job[pe.Result]:
    """It takes an engine's place, so that the pool bounds every player."""
    stopped = contextlib.ExitStack()  # never left, since the player serves this move alone

    def stop() -> None:
        if isinstance(player, classic.MinimaxPlayer):
            stopped.enter_context(player.stopping())

    return pool.submit(lambda _: player.play(board, limit), stop)
