"""The API, and the engines behind it. A route's docstring describes it on the OpenAPI page."""

from __future__ import annotations

import asyncio
import contextlib
import dataclasses
import json
import math
import threading
import time
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from typing import Annotated, Any, TypeVar

import anyio
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

import pyengine as pe
from pyengine import jsonable
from pyengine import review as reviews
from pyengine._util.checks import require_int, short_repr
from pyengine.board import default_size
from pyengine.engine import MAX_LEVEL, StopToken
from pyengine.engine.solver import find_puzzles
from pyengine.game import SWAP2_TURNS
from pyengine.jsonable import Json
from pyengine.players import FACTORIES, LEVELS
from pyengine.web import Settings, games, guard, schema

_PLAY_SECONDS = 1.0
_SOLVE_SECONDS = 10.0
_PROGRESS_SECONDS = 0.1
_POLL_SECONDS = 0.01
_QUEUE_SECONDS = 0.4
_HANG_UP_SECONDS = 0.2  # for the news that a game has stopped pondering
_PROOFS_KEPT = 8
_SGF = "application/x-go-sgf"
_BYTES = {"type": "string", "format": "binary", "examples": ["h8 i9 j10"]}
_FILE = {"required": True, "content": {"application/octet-stream": {"schema": _BYTES}}}
_PLAYERS = {
    "engine": ("Engine", "the full search"),
    "perfect": ("Perfect", "cannot be beaten"),
    "connect5": ("Minimax", "the classic, two moves deep"),
    "rule": ("Rules", "wins, blocks or takes the centre"),
}
_T = TypeVar("_T")


class Engines:
    """The pool, and who gets into it. A request queues only briefly, and is then refused.

    Nothing here waits for a search to stop: a hang-up cancels the job, and its worker does that.
    """

    def __init__(self, settings: Settings, **options: Any) -> None:
        options |= {"threads": settings.threads, "hash_mb": settings.hash_mb}
        self.settings, self.pool = settings, pe.EnginePool(settings.searches, **options)
        self.ponderer = pe.Engine(**options)
        """Unlike the pool's engines, it remembers one search in the next."""
        self._ponderer_lock = threading.Lock()
        self.proofs: deque[pe.Proof] = deque(maxlen=_PROOFS_KEPT)
        self._long = anyio.Semaphore(max(1, settings.searches - 1))

    def seconds(self, asked: float | None, default: float = math.inf) -> float:
        """How long a search may take."""
        most = self.settings.max_time
        if asked is not None and asked > most:
            raise pe.InvalidValueError(f"time must be at most {most:g} s here, not {asked:g}")
        return asked or min(default, most)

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
        with anyio.move_on_after(_QUEUE_SECONDS):
            return await wait()
        raise guard.busy(f"it runs at most {self.pool.workers} searches at once")


class _Stream(Response):
    """Sends each of a search's answers as a line of JSON.

    Nothing is sent before the first answer, so a refusal up to then still gets its own status.
    """

    media_type = "application/x-ndjson"

    def __init__(self, answers: AsyncGenerator[Json], status_code: int = 200) -> None:
        super().__init__(status_code=status_code)
        del self.headers["content-length"]
        self._answers = answers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with contextlib.aclosing(self._answers) as answers:
            answer: Json | None = await anext(answers)
            start = {"status": self.status_code, "headers": self.raw_headers}
            await send({"type": "http.response.start", **start})
            while answer is not None:
                line = json.dumps(answer, separators=(",", ":")).encode() + b"\n"
                await send({"type": "http.response.body", "body": line, "more_body": True})
                answer = await anext(answers, None)
        await send({"type": "http.response.body"})


async def _engines_of(request: Request) -> Any:  # async, or FastAPI would give it a thread
    return request.app.state.engines


_Engines = Annotated[Engines, Depends(_engines_of)]

router = APIRouter(
    prefix="/api",
    generate_unique_id_function=lambda route: route.name,
    responses={
        "4XX": {"model": schema.Problem, "description": "A bad request, and its cause."},
        503: {"model": schema.Problem, "description": "The server is busy: try again."},
    },
)


@router.get("/info")
async def info(engines: _Engines) -> schema.Info:
    """The server's version, rules, players and limits."""
    settings = engines.settings
    players = [
        schema.Player(
            name=name,
            title=title,
            description=description,
            levels=LEVELS.get(name),
            tictactoe_only=name == "perfect",
        )
        for name, (title, description) in _PLAYERS.items()
    ]
    limits = schema.Limits(
        time=settings.max_time,
        searches=settings.searches,
        threads=settings.threads,
        hash_mb=settings.hash_mb,
        request_bytes=guard.MAX_REQUEST_BYTES,
        file_bytes=guard.MAX_FILE_BYTES,
    )
    return schema.Info(
        version=pe.__version__,
        rules=[str(rule) for rule in pe.Rule],
        sizes={str(rule): default_size(rule) for rule in pe.Rule},
        players=players,
        swap2=[turn._asdict() for turn in SWAP2_TURNS],
        backups=settings.backups is not None,
        limits=limits,
    )


@router.post("/position", response_model=schema.Position)
async def position(record: schema.Game, engines: _Engines) -> Json:
    """Check a game's moves, and describe the position after them. Never waits for a search."""
    game = await _game(record)
    board, outcome = game.board, game.outcome()
    region = engines.ponderer.move_region(board)  # which takes no search
    forbidden = [] if outcome else board.forbidden_moves
    return {
        **games.stones_of(board),
        "forbidden": jsonable.moves(forbidden),
        "refusals": {str(move): board.why_illegal(move) for move in (*forbidden, *board.blocked)},
        "region": [] if outcome else jsonable.moves(region),
        "outcome": outcome and jsonable.outcome(outcome),
    }


@router.post("/play", response_model=schema.Report)
async def play(asked: schema.PlayRequest, engines: _Engines) -> Json:
    """A player's move. It takes 1 s by default, but with `depth` or `nodes` the longest time."""
    seconds = engines.seconds(asked.time, math.inf if asked.depth or asked.nodes else _PLAY_SECONDS)
    limit = pe.Limit(time=seconds, depth=asked.depth, nodes=asked.nodes)
    board, level = await _searchable(asked.game), _checked_level(asked.player, asked.level)
    if asked.player != "engine":
        player = FACTORIES[asked.player](seed=asked.seed, **({"level": level} if level else {}))
        result = await engines.run(lambda player: player.play(board, limit), player)
    elif asked.pondered and level == MAX_LEVEL and asked.seed is None:
        result = await engines.run(lambda engine: engine.play(board, limit), engines.ponderer)
    else:
        job = engines.pool.play(board, limit, level, seed=asked.seed)
        result = await (await engines.started(job))
    return _report(result, board)


@router.post("/ponder")
async def ponder(asked: schema.PonderRequest, engines: _Engines) -> Json:
    """Think in the opponent's time, for a /api/play with `pondered` to build on. It takes the
    longest time by default."""
    limit, board = pe.Limit(time=engines.seconds(asked.time)), await _searchable(asked.game)

    def think(engine: pe.Engine) -> None:
        if engine is engines.ponderer:
            engine.ponder(board, asked.expected, limit=limit)
        while engine.is_pondering:
            time.sleep(_POLL_SECONDS)

    async with engines.long_search():
        await engines.run(think, engines.ponderer)
    return {}


@router.post("/hint", response_model=schema.Hint)
async def hint(asked: schema.SearchRequest, engines: _Engines) -> Json:
    """A good move, the reason for it, and the threats that it answers. It takes 1 s by default."""
    limit = pe.Limit(time=engines.seconds(asked.time, _PLAY_SECONDS))
    board = await _searchable(asked.game)

    def advise(engine: pe.Engine) -> Json:
        move = engine.play(board, limit).move
        threats = [
            {"kind": threat.kind, "stones": jsonable.moves(threat.stones)}
            for threat in board.threats(board.turn.opponent)
            if move in threat.defences
        ]
        return {"move": str(move), "reason": _reason(engine, board, move), "threats": threats}

    return await engines.run(advise)


@router.post("/swap2", response_model=schema.Swap2Choice)
async def swap2(asked: schema.SearchRequest, engines: _Engines) -> Json:
    """The engine's turn in a Swap2 opening: three stones for the empty board, or its choice after
    three or five. It takes 1 s by default."""
    limit = pe.Limit(time=engines.seconds(asked.time, _PLAY_SECONDS))
    board = await _searchable(asked.game)
    choice = await engines.run(lambda engine: engine.swap2(board, limit))
    side = None if choice.color is None else str(choice.color)
    return {"moves": jsonable.moves(choice.moves), "side": side}


@router.post("/analyse", response_class=_Stream, responses={200: {"model": schema.Report}})
async def analyse(asked: schema.AnalyseRequest, engines: _Engines) -> _Stream:
    """A Report on each line of text, as the search deepens. Only the last has `stopped_by`.
    It takes the longest time by default."""
    limit = pe.Limit(time=engines.seconds(asked.time), depth=asked.depth)
    board = await _searchable(asked.game)
    return _Stream(_deepening(engines, board, limit, asked.lines))


async def _deepening(
    engines: Engines, board: pe.Board, limit: pe.Limit, lines: int
) -> AsyncGenerator[Json]:
    async with engines.long_search(), engines.pool.analysis(board, limit, lines) as analysis:
        await engines.started(analysis.job)
        async for result in analysis:
            yield _report(result, board)


@router.post("/review", response_class=_Stream, responses={200: {"model": schema.ReviewProgress}})
async def review(asked: schema.SearchRequest, engines: _Engines) -> _Stream:
    """Judge each move of the main line, deeper and deeper, with the progress on each line of text.
    The whole game takes 7 s by default."""
    seconds, game = engines.seconds(asked.time, reviews.SECONDS), await _game(asked.game)
    if not game.mainline():
        raise pe.InvalidValueError("the game has no move to review")
    return _Stream(_reviewing(engines, game, seconds))


async def _reviewing(engines: Engines, game: pe.Game, seconds: float) -> AsyncGenerator[Json]:
    cancel, names = threading.Event(), jsonable.names_on(game.board)
    latest: tuple[float, reviews.Review | None] = (0.0, None)

    def note(share: float, whole: reviews.Review | None) -> None:
        nonlocal latest
        latest = (share, whole)

    def work(engine: pe.Engine) -> reviews.Review:
        return reviews.review(game, engine, seconds=seconds, progress=note, cancel=cancel)

    async def told(whole: reviews.Review) -> Json:
        data = await run_in_threadpool(jsonable.review, whole, names)
        return {**data, "moves": [*data["moves"], *filter(None, [data["foul"]])]}

    async with engines.long_search():
        done = asyncio.wrap_future(await engines.started(engines.pool.submit(work, cancel.set)))
        try:
            sent = None
            while not (await asyncio.wait([done], timeout=_PROGRESS_SECONDS))[0]:
                share, whole = latest
                news = None if whole is None or whole is sent else await told(whole)
                yield {"progress": min(share, 0.99), "review": news}
                sent = whole
        finally:
            done.cancel()
    yield {"progress": 1.0, "review": await told(done.result())}


@router.post("/solve", response_model=schema.Solution)
async def solve(asked: schema.SearchRequest, engines: _Engines) -> Json:
    """Prove a win, a loss or a draw, in 10 s by default. To follow a proof, ask again with more
    moves: while the winner keeps to it, the answer takes no search, and the win gets shorter."""
    limit = pe.Limit(time=engines.seconds(asked.time, _SOLVE_SECONDS))
    board = await _searchable(asked.game)
    if steps := [step for proof in engines.proofs if (step := _followed(proof, board))]:
        return min((_from_proof(step, board) for step in steps), key=lambda data: data["plies"])
    async with engines.long_search():
        solution = await engines.run(lambda engine: engine.solve(board, limit))
    if solution.proof is None:
        return {**jsonable.solution(solution), "text": "", "defences": []}
    engines.proofs.append(solution.proof)
    return _from_proof(solution.proof, board, solution.nodes, solution.time)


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
    """The Solution that a step of a proof gives for the board that `_followed` it.

    Only a win in one move is sure to be the fastest: any other is "within" so many.
    """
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
        "text": reviews.win_words(step.winner, plies, jsonable.names_on(board), within=moves > 1),
        "defences": [
            {"move": str(move), "moves": reviews.moves_to_win(step.after(move).plies)}
            for move in defences
        ],
    }


@router.post("/puzzle", response_model=schema.Puzzle)
async def puzzle(asked: schema.PuzzleRequest, engines: _Engines) -> Json:
    """A position that arises from `game`, where the side to move wins in exactly so many moves,
    and by only one first move."""
    seconds, start, token = engines.seconds(asked.time), await _searchable(asked.game), StopToken()
    puzzles = find_puzzles(start, 1, asked.moves, asked.seed, token)
    async with engines.long_search():
        with anyio.move_on_after(seconds) as wait:
            found = await engines.run(lambda _: next(puzzles, None), token=token)
    if wait.cancelled_caught or found is None:
        raise pe.InvalidValueError(f"no puzzle was found in {seconds:g} s")
    moves = found.board.moves[len(start.moves) :]
    return {"moves": jsonable.moves(moves), "solution": jsonable.moves(found.solution.pv)}


@router.post("/attempt", response_model=schema.Attempt)
async def attempt(asked: schema.AttemptRequest, engines: _Engines) -> Json:
    """Judge a move in a puzzle: any that wins in time is right."""
    board, move = await _searchable(asked.game), pe.Move.parse(asked.move)
    plies, seconds = 2 * asked.moves - 2, engines.seconds(asked.time, _SOLVE_SECONDS)
    (after := board.copy()).push(move)

    def judge(engine: pe.Engine) -> Json:
        outcome, line = after.outcome(), []
        if outcome is None and plies:
            found = engine.solve(after, pe.Limit(time=seconds, depth=plies), shortest=True)
            if found.verdict is pe.Verdict.LOSS and found.proof and found.proof.plies <= plies:
                line = jsonable.moves(found.pv)
            elif found.stopped_by in (pe.StoppedBy.TIME, pe.StoppedBy.MEMORY):
                raise pe.InvalidValueError(f"{move} could not be judged in {seconds:g} s")
        is_right = bool(line or (outcome and outcome.winner is board.turn))
        return {"is_right": is_right, "reason": _reason(engine, board, move), "solution": line}

    return await engines.run(judge)


@router.post("/import", response_model=schema.Imported, openapi_extra={"requestBody": _FILE})
async def import_games(
    request: Request,
    name: Annotated[str, Query(max_length=255, description="The file's name.")] = "the file",
    width: schema.Length | None = None,
    height: schema.Length | None = None,
    connect: int = 5,
    rule: str = "freestyle",
    encoding: Annotated[str | None, Query(max_length=40, description="Of its text.")] = None,
    overrule: Annotated[bool, Query(description="Use `rule` whatever the file says.")] = False,
    tree: Annotated[bool, Query(description="Give each game with its variations.")] = False,
) -> Response:
    """The first 500 games in the body: a game file, move text, a link or an opening list.
    The size, `connect` and `rule` serve for a game that does not give its own.
    With none of them, such a game gets what is usual in its format."""
    usual = default_size(rule)
    board = pe.Board(size=(width or usual, height or usual), connect=connect, rule=rule)
    is_given = request.query_params.keys() & {"width", "height", "connect", "rule"}
    options = {
        "defaults": board if is_given else None,
        "rule": board.rule if overrule else None,
        "encoding": encoding,
    }
    found = await run_in_threadpool(games.read_file, await request.body(), name, tree, options)
    return Response(await run_in_threadpool(found.model_dump_json), media_type="application/json")


@router.post("/export", response_class=Response, responses={200: {"content": {_SGF: {}}}})
def export_game(game: schema.Game) -> Response:
    """The game as an SGF file."""
    headers = {"Content-Disposition": 'attachment; filename="game.sgf"'}
    return Response(games.to_game(game).to_sgf(), headers=headers, media_type=_SGF)


async def _game(record: schema.Game) -> pe.Game:
    """A tree may be large enough to hold up other requests; a single line never is."""
    if record.tree is None:
        return games.to_game(record)
    return await run_in_threadpool(games.to_game, record)


async def _searchable(record: schema.Game) -> pe.Board:
    """The position of a game that must not be over."""
    game = await _game(record)
    if (outcome := game.outcome()) is not None:
        raise pe.GameOverError(f"the game is over: {outcome}")
    return game.board


def _checked_level(name: str, level: int | None) -> int | None:
    if name not in _PLAYERS:
        names = ", ".join(_PLAYERS)
        raise pe.InvalidValueError(f"unknown player {short_repr(name)}: choose from {names}")
    if level is None:
        return LEVELS.get(name)
    if name not in LEVELS:
        raise pe.InvalidValueError(f"the player {name!r} has no levels")
    return require_int("level", level, 1, LEVELS[name])


def _reason(engine: pe.Engine, board: pe.Board, move: pe.Move) -> str:
    return jsonable.reworded(engine.explain(board, move), jsonable.names_on(board))


def _report(result: pe.Result, board: pe.Board) -> Json:
    result = dataclasses.replace(result, lines=result.lines[: schema.MAX_LINES])
    return jsonable.result(result, jsonable.names_on(board))
