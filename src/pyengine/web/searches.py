"""The routes' searches: how they share the engines, and go on only while the client is there."""

from __future__ import annotations

import asyncio
import contextlib
import json
import math
import threading
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar

import anyio
from fastapi import Response
from starlette.types import Receive, Scope, Send

import pyengine as pe
from pyengine import jsonable
from pyengine import review as reviews
from pyengine.engine import StopToken
from pyengine.jsonable import Json
from pyengine.web.guard import busy
from pyengine.web.settings import Settings

_WAIT_SECONDS = 0.4
_HANG_UP_SECONDS = 0.2  # for the news that a game has stopped pondering
_PROOFS_KEPT = 8
_CERTAIN_MOVES = 1  # a proof of a longer win need not be of the fastest
_T = TypeVar("_T")


class Engines:
    """The pool, and who gets into it. A request queues only briefly, and is then refused.

    Nothing here waits for a search to stop: a hang-up cancels the job, and its worker does that.
    """

    def __init__(self, settings: Settings, **options: Any) -> None:
        options |= {"threads": settings.threads, "hash_mb": settings.hash_mb}
        self.pool, self._max_time = pe.EnginePool(settings.searches, **options), settings.max_time
        self.ponderer = pe.Engine(**options)
        """Unlike the pool's engines, it remembers one search in the next."""
        self._ponderer_lock = threading.Lock()
        self.proofs: deque[pe.Proof] = deque(maxlen=_PROOFS_KEPT)
        self._long = anyio.Semaphore(max(1, settings.searches - 1))

    def seconds(self, asked: float | None, default: float = math.inf) -> float:
        """How long a search may take."""
        if asked is not None and asked > self._max_time:
            raise pe.InvalidValueError(
                f"time must be at most {self._max_time:g} s here, not {asked:g}"
            )
        return asked or min(default, self._max_time)

    async def run(
        self,
        work: Callable[[Any], _T],
        player: pe.Player | None = None,
        token: StopToken | None = None,
    ) -> _T:
        """`work(player)` in one of the pool's places; by default with that place's engine, which
        also stands in for a `ponderer` that another game has. A hang-up sets the `token`."""
        token = token or StopToken()

        def in_place(engine: pe.Engine) -> _T:
            with contextlib.ExitStack() as stack:
                if player is self.ponderer:
                    if not self._ponderer_lock.acquire(timeout=_HANG_UP_SECONDS):
                        return work(engine)
                    stack.callback(self._ponderer_lock.release)
                stack.enter_context(token.stops(player))
                return work(player or engine)

        return await (await self.started(self.pool.submit(in_place, token.set)))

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

    def __init__(self, answers: AsyncGenerator[Json], media_type: str | None) -> None:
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
                line = json.dumps(answer, separators=(",", ":")).encode() + b"\n"
                await send({"type": "http.response.body", "body": line, "more_body": True})
        await send({"type": "http.response.body"})


async def _cancel_on_hang_up(receive: Receive, search: anyio.CancelScope) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    search.cancel()


def followed(proof: pe.Proof, board: pe.Board) -> pe.Proof | None:
    """The step of the proof that the board stands at, or just after; None if it left the proof."""
    start = proof.board
    known = len(start.moves)
    if start.root() != board.root() or board.moves[:known] != start.moves:
        return None
    for move in board.moves[known:]:
        if start.turn is not proof.winner:
            proof = proof.after(move)
        elif move != proof.move:
            return None
        start.push(move)
    return proof


def from_proof(step: pe.Proof, board: pe.Board, nodes: int = 0, time: float = 0.0) -> Json:
    """The Solution that a step of a proof gives for the board that `followed` it."""
    wins = board.turn is step.winner
    played = int(step.move is not None and not wins)  # the step's own move is on the board
    pv, plies = step.mainline()[played:], step.plies - played
    moves = reviews.moves_to_win(plies)
    verdict = pe.Verdict.WIN if wins else pe.Verdict.LOSS
    defences = [] if wins else step.defences or pv[:1]
    return {
        **jsonable.solution(pe.Solution(verdict, pv, step, nodes, time, pe.StoppedBy.MATE)),
        "plies": plies,
        "moves": moves,
        "text": reviews.win_words(
            step.winner, plies, jsonable.names_on(board), within=moves > _CERTAIN_MOVES
        ),
        "defences": [
            {"move": str(move), "moves": reviews.moves_to_win(step.after(move).plies)}
            for move in defences
        ],
    }
