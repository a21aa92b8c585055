"""A fixed number of engines, lent to one search at a time."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import AsyncIterator, Callable

import anyio
import anyio.to_thread
from fastapi import HTTPException

import pyengine as pe
from pyengine.web.settings import Settings

_WAIT_SECONDS = 0.4


def busy(cause: str) -> HTTPException:
    """The refusal of a request that may well succeed a moment later."""
    return HTTPException(503, f"the server is busy: {cause}", {"Retry-After": "1"})


@contextlib.asynccontextmanager
async def turn_at(places: anyio.Semaphore, cause: str) -> AsyncIterator[None]:
    """Hold one of the places. Requests queue for them in order, but only briefly."""
    with anyio.move_on_after(_WAIT_SECONDS) as wait:
        await places.acquire()
    if wait.cancelled_caught:
        raise busy(cause)
    try:
        yield
    finally:
        places.release()


async def _stop(engine: pe.Engine) -> None:
    """`stop` waits for the search to end, which the event loop must never do."""
    with anyio.CancelScope(shield=True):
        await anyio.to_thread.run_sync(engine.stop)


class Pool:
    """Engines are made as they are first needed, and kept."""

    def __init__(self, settings: Settings, make_engine: Callable[[int, int], pe.Engine]) -> None:
        self._make = functools.partial(make_engine, settings.threads, settings.hash_mb)
        self._idle = [self._make()]  # so that bad settings are refused at the start
        self._places = anyio.Semaphore(settings.searches)
        # An analysis may run for minutes: it never gets the last place, so that games go on.
        self._analyses = anyio.Semaphore(max(1, settings.searches - 1))
        self._cause = f"it runs at most {settings.searches} searches at once"
        self.surveyor = make_engine(1, 1)
        """For questions that take no search."""

    @contextlib.asynccontextmanager
    async def lend(self, *, analysis: bool = False) -> AsyncIterator[pe.Engine]:
        """An engine that remembers nothing of other clients, and stops when it is handed back."""
        async with contextlib.AsyncExitStack() as held:
            for places in (self._analyses, self._places) if analysis else (self._places,):
                await held.enter_async_context(turn_at(places, self._cause))
            engine = self._idle.pop() if self._idle else await self._another()
            held.callback(self._idle.append, engine)
            held.push_async_callback(_stop, engine)
            await anyio.to_thread.run_sync(engine.new_game)
            yield engine

    async def _another(self) -> pe.Engine:
        try:
            return await anyio.to_thread.run_sync(self._make)
        except MemoryError:
            raise busy("it has no memory for another search") from None
