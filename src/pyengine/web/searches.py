"""The routes' searches: how they share the engines, and go on only while the client is there."""

from __future__ import annotations

import asyncio
import contextlib
import dataclasses
import json
import threading
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from typing import TypeVar

import anyio
from fastapi import Response
from fastapi.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

import pyengine as pe
from pyengine import jsonable
from pyengine import review as reviews
from pyengine._util.checks import require_int, short_repr
from pyengine.engine import StopToken
from pyengine.jsonable import Json
from pyengine.players import FACTORIES, LEVELS
from pyengine.web import schema
from pyengine.web.guard import busy

_WAIT_SECONDS = 0.4
_PROGRESS_SECONDS = 0.1
_PROOFS_KEPT = 8
_CERTAIN_MOVES = 1  # a proof of a longer win need not be of the fastest
_T = TypeVar("_T")

PLAYERS = {
    name: schema.Player(
        name=name,
        title=title,
        description=description,
        levels=LEVELS.get(name),
        tictactoe_only=name == "perfect",
    )
    for name, title, description in [
        ("engine", "Engine", "the full search"),
        ("perfect", "Perfect", "cannot be beaten"),
        ("connect5", "Minimax", "the classic, two moves deep"),
        ("rule", "Rules", "wins, blocks or takes the centre"),
    ]
}


class Engines:
    """The pool, and who gets into it. A request queues only briefly, and is then refused.

    Nothing here waits for a search to stop: a hang-up cancels the job, and its worker does that.
    """

    def __init__(self, pool: pe.EnginePool) -> None:
        self.pool = pool
        self.proofs: deque[pe.Proof] = deque(maxlen=_PROOFS_KEPT)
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

    def __init__(self, answers: AsyncGenerator[Json], media_type: str) -> None:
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


def _report(result: pe.Result, board: pe.Board) -> Json:
    result = dataclasses.replace(result, lines=result.lines[: schema.MAX_LINES])
    return jsonable.result(result, jsonable.names_on(board))


async def play(
    engines: Engines, asked: schema.PlayRequest, board: pe.Board, limit: pe.Limit
) -> AsyncGenerator[Json]:
    """The named player's one Report."""
    level = _checked_level(asked.player, asked.level)
    if asked.player == "engine":
        job = engines.pool.play(board, limit, level, seed=asked.seed)
    else:
        player = FACTORIES[asked.player](seed=asked.seed, **({"level": level} if level else {}))
        token = StopToken()

        def work(_: pe.Engine) -> pe.Result:
            with token.stops(player):
                return player.play(board, limit)

        # It takes an engine's place, so that the pool bounds every player.
        job = engines.pool.submit(work, token.set)
    yield _report(await (await engines.started(job)), board)


def _checked_level(name: str, level: int | None) -> int | None:
    if name not in PLAYERS:
        names = ", ".join(PLAYERS)
        raise pe.InvalidValueError(f"unknown player {short_repr(name)}: choose from {names}")
    if level is None:
        return LEVELS.get(name)
    if name not in LEVELS:
        raise pe.InvalidValueError(f"the player {name!r} has no levels")
    return require_int("level", level, 1, LEVELS[name])


async def swap2(engines: Engines, board: pe.Board, limit: pe.Limit) -> AsyncGenerator[Json]:
    """The engine's one choice in a Swap2 opening."""
    job = engines.pool.submit(lambda engine: engine.swap2(board, limit))
    choice = await (await engines.started(job))
    side = None if choice.color is None else str(choice.color)
    yield {"moves": jsonable.moves(choice.moves), "side": side}


async def analyse(
    engines: Engines, board: pe.Board, limit: pe.Limit, lines: int
) -> AsyncGenerator[Json]:
    """A Report for each depth, and at last the final one."""
    async with engines.long_search(), engines.pool.analysis(board, limit, lines) as analysis:
        await engines.started(analysis.job)
        async for result in analysis:
            yield _report(result, board)


async def review(engines: Engines, game: pe.Game, seconds: float) -> AsyncGenerator[Json]:
    """The share done so far, with each deeper review as it is finished."""
    if not game.mainline():
        raise pe.InvalidValueError("the game has no move to review")
    cancel, names = threading.Event(), jsonable.names_on(game.board)
    latest: tuple[float, reviews.Review | None] = (0.0, None)

    def note(share: float, whole: reviews.Review | None) -> None:
        nonlocal latest
        latest = (share, whole)

    def work(engine: pe.Engine) -> reviews.Review:
        return reviews.review(game, engine, seconds=seconds, progress=note, cancel=cancel)

    def told(whole: reviews.Review) -> Json:
        data = jsonable.review(whole, names)
        return {**data, "moves": [*data["moves"], *filter(None, [data["foul"]])]}

    async with engines.long_search():
        job = await engines.started(engines.pool.submit(work, cancel.set))
        done = asyncio.wrap_future(job)
        try:
            sent = None
            while not (await asyncio.wait([done], timeout=_PROGRESS_SECONDS))[0]:
                share, whole = latest
                news = (
                    None if whole is None or whole is sent else await run_in_threadpool(told, whole)
                )
                yield {"progress": min(share, 0.99), "review": news}
                sent = whole
        finally:
            done.cancel()
    yield {"progress": 1.0, "review": await run_in_threadpool(told, done.result())}


async def solve(engines: Engines, board: pe.Board, limit: pe.Limit) -> AsyncGenerator[Json]:
    """The position's one Solution.

    A position on the way of a recent proof is answered from it, with no search, so that a user who
    tries defences meets one strategy, which gets shorter with every move.
    """
    steps = [step for proof in engines.proofs if (step := _followed(proof, board))]
    if steps:
        yield min((_from_proof(step, board) for step in steps), key=lambda data: data["plies"])
        return
    async with engines.long_search():
        job = engines.pool.submit(lambda engine: engine.solve(board, limit))
        solution = await (await engines.started(job))
    if solution.proof is None:
        yield {**jsonable.solution(solution), "text": "", "defences": []}
    else:
        engines.proofs.append(solution.proof)
        yield _from_proof(solution.proof, board, nodes=solution.nodes, time=solution.time)


def _followed(proof: pe.Proof, board: pe.Board) -> pe.Proof | None:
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


def _from_proof(step: pe.Proof, board: pe.Board, nodes: int = 0, time: float = 0.0) -> Json:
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
