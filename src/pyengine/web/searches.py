"""Responses that search, for only as long as the client is there to hear the answer."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

import anyio
from fastapi import Response
from starlette.types import Receive, Scope, Send

import pyengine as pe
from pyengine.web import players, translate
from pyengine.web.pool import Pool

_REPORT_SECONDS = 0.02  # depths that end closer together than this share a report


class SearchResponse(Response):
    """Sends each Result as a line of JSON. The search is cancelled when the client hangs up.

    Nothing is sent before the first Result, so a refusal up to then still gets its own status.
    """

    def __init__(self, results: AsyncGenerator[pe.Result], media_type: str) -> None:
        super().__init__(media_type=media_type)
        del self.headers["content-length"]
        self._results = results

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with anyio.CancelScope() as search:
            watch = asyncio.create_task(_cancel_on_hang_up(receive, search))
            try:
                await self._stream(send)
            finally:
                watch.cancel()

    async def _stream(self, send: Send) -> None:
        started = False
        async with aclosing(self._results) as results:
            async for result in results:
                if not started:
                    start = {"status": self.status_code, "headers": self.raw_headers}
                    await send({"type": "http.response.start", **start})
                    started = True
                line = translate.from_result(result).model_dump_json().encode() + b"\n"
                await send({"type": "http.response.body", "body": line, "more_body": True})
        await send({"type": "http.response.body"})


async def _cancel_on_hang_up(receive: Receive, search: anyio.CancelScope) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    search.cancel()


async def play(
    pool: Pool, name: str, level: int | None, board: pe.Board, limit: pe.Limit
) -> AsyncGenerator[pe.Result]:
    """A player's one Result."""
    yield await players.choose_move(pool, name, level, board, limit)


async def analyse(
    pool: Pool, board: pe.Board, limit: pe.Limit, lines: int
) -> AsyncGenerator[pe.Result]:
    """The newest Result as the search deepens, and at last the final one."""
    async with pool.lend(analysis=True) as engine:
        analysis = engine.analysis(board, limit, multipv=lines)
        sent = None
        while not analysis.done():
            latest = analysis.latest
            if latest is not None and latest is not sent and latest.stopped_by is None:
                yield (sent := latest)
            await anyio.sleep(_REPORT_SECONDS)
        final = analysis.result()
    yield final
