"""The computer's players, and how each is asked for a move without holding up the server."""

from __future__ import annotations

import asyncio

import anyio

import pyengine as pe
from pyengine import classic, tictactoe
from pyengine._checks import shown, whole
from pyengine.engine import MAX_LEVEL
from pyengine.web.pool import Pool
from pyengine.web.schema import Player

PLAYERS = [
    Player(name="engine", title="Engine", description="the full search", levels=MAX_LEVEL),
    Player(name="perfect", title="Perfect", description="cannot be beaten", tictactoe_only=True),
    Player(name="minimax", title="Minimax", description="the classic, two moves deep"),
    Player(name="rules", title="Rules", description="wins, blocks or takes the centre", levels=3),
]
_STOP_POLL_SECONDS = 0.01


async def choose_move(
    pool: Pool, name: str, level: int | None, board: pe.Board, limit: pe.Limit
) -> pe.Result:
    """The named player's move. Cancelling this ends its search."""
    level = _checked_level(name, level)
    # Every player takes an engine's place, so that the pool bounds them all.
    async with pool.lend() as engine:
        if name == "engine":
            engine.level = level
            return await engine.start_play(board, limit)
        if name == "perfect":
            return await _in_thread(tictactoe.PerfectPlayer(), board, limit)
        if name == "minimax":
            return await _in_thread(classic.MinimaxPlayer.connect5(), board, limit)
        return await _in_thread(classic.RulePlayer(level), board, limit)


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
