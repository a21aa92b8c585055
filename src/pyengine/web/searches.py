"""How requests share the engines, and responses that search only while the client is there."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from typing import TypeVar

import anyio
from fastapi import Response
from pydantic import BaseModel
from starlette.types import Receive, Scope, Send

import pyengine as pe
from pyengine.web import schema, translate
from pyengine.web.problems import busy

_WAIT_SECONDS = 0.4
_T = TypeVar("_T")


class Engines:
    """The pool, and who gets into it. A request queues only briefly, and is then refused.

    Nothing here waits for a search to stop: a hang-up cancels the job, and its worker does that.
    """

    def __init__(self, pool: pe.EnginePool) -> None:
        self.pool = pool
        self._long = anyio.Semaphore(max(1, pool.workers - 1))

    async def started(self, job: pe.Job[_T]) -> pe.Job[_T]:
        """The job, once it has an engine."""
        await self._briefly(job.started)
        return job

    @contextlib.asynccontextmanager
    async def long_search(self) -> AsyncIterator[None]:
        """Analyses, reviews and proofs never get the last engine, so that games go on."""
        await self._briefly(self._long.acquire)
        try:
            yield
        finally:
            self._long.release()

    async def _briefly(self, wait: Callable[[], Awaitable[None]]) -> None:
        with anyio.move_on_after(_WAIT_SECONDS):
            return await wait()
        raise busy(f"it runs at most {self.pool.workers} searches at once")


class SearchResponse(Response):
    """Sends each answer as a line of JSON. The search is cancelled when the client hangs up.

    Nothing is sent before the first answer, so a refusal up to then still gets its own status.
    """

    def __init__(self, answers: AsyncGenerator[BaseModel], media_type: str) -> None:
        super().__init__(media_type=media_type)
        del self.headers["content-length"]
        self._answers = answers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with anyio.CancelScope() as search:
            watch = asyncio.create_task(_cancel_on_hang_up(receive, search))
            try:
                await self._stream(send)
            finally:
                watch.cancel()

    async def _stream(self, send: Send) -> None:
        started = False
        async with contextlib.aclosing(self._answers) as answers:
            async for answer in answers:
                if not started:
                    start = {"status": self.status_code, "headers": self.raw_headers}
                    await send({"type": "http.response.start", **start})
                    started = True
                line = answer.model_dump_json().encode() + b"\n"
                await send({"type": "http.response.body", "body": line, "more_body": True})
        await send({"type": "http.response.body"})


async def _cancel_on_hang_up(receive: Receive, search: anyio.CancelScope) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    search.cancel()


async def analyse(
    engines: Engines, board: pe.Board, limit: pe.Limit, lines: int
) -> AsyncGenerator[schema.Report]:
    """A Report for each depth, and at last the final one."""
    async with engines.long_search(), engines.pool.analysis(board, limit, lines) as analysis:
        await engines.started(analysis.job)
        async for result in analysis:
            yield translate.from_result(result)
