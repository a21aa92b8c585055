"""The computer's players, and how each is asked for a move without holding up the server."""

from __future__ import annotations

import asyncio

import anyio

import pyengine as pe
from pyengine import classic
from pyengine._util.checks import shown, whole
from pyengine.players import KINDS, ON_THE_PAGE
from pyengine.web.pool import Pool
from pyengine.web.schema import Player

_SHOWN = ("title", "description", "levels", "tictactoe_only")
PLAYERS = [
    Player(name=name, **{key: getattr(KINDS[kind], key) for key in _SHOWN})
    for name, kind in ON_THE_PAGE.items()
]
_STOP_POLL_SECONDS = 0.01
_DONE_POLL_SECONDS = 0.002


async def choose_move(
    pool: Pool, name: str, level: int | None, board: pe.Board, limit: pe.Limit
) -> pe.Result:
    """The named player's move. Cancelling this ends its search."""
    level = _checked_level(name, level)
    # Every player takes an engine's place, so that the pool bounds them all.
    async with pool.lend() as engine:
        kind = KINDS[ON_THE_PAGE[name]]
        if kind.make is None:
            engine.level = level
            search = engine.start_play(board, limit)
            while not search.done():
                await anyio.sleep(_DONE_POLL_SECONDS)
            return search.result()
        return await _in_thread(
            kind.make(level=level) if kind.levels else kind.make(), board, limit
        )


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


async def _in_thread(player: pe.Player, board: pe.Board, limit: pe.Limit) -> pe.Result:
    thinking = asyncio.get_running_loop().run_in_executor(None, player.play, board, limit)
    try:
        return await asyncio.shield(thinking)
    finally:
        with anyio.CancelScope(shield=True):
            # Over and over, since a stop that comes before the search has begun is lost.
            while not thinking.done():
                if isinstance(player, classic.MinimaxPlayer):
                    player.stop()
                await asyncio.wait([thinking], timeout=_STOP_POLL_SECONDS)
