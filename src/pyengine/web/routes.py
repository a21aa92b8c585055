"""The API. Each docstring is its route's description on the OpenAPI page."""

from __future__ import annotations

import asyncio
import dataclasses
import inspect
import math
import threading
import time
from collections.abc import AsyncGenerator, Callable
from typing import Annotated, Any

import anyio
from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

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
from pyengine.web import games, schema
from pyengine.web.searches import Engines, SearchResponse, followed, from_proof
from pyengine.web.settings import MAX_FILE_BYTES, MAX_REQUEST_BYTES, Settings

_PLAY_SECONDS = 1.0
_SOLVE_SECONDS = 10.0
_PROGRESS_SECONDS = 0.1
_POLL_SECONDS = 0.01
_SGF = "application/x-go-sgf"
_FILE = {
    "required": True,
    "content": {
        "application/octet-stream": {
            "schema": {"type": "string", "format": "binary", "examples": ["h8 i9 j10"]}
        }
    },
}
_PLAYERS = {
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
_Search = Callable[[Any, Engines], AsyncGenerator[Json]]

router = APIRouter(
    prefix="/api",
    generate_unique_id_function=lambda route: route.name,
    responses={
        "4XX": {"model": schema.Problem, "description": "A bad request, and its cause."},
        503: {"model": schema.Problem, "description": "The server is busy: try again."},
    },
)


class _Stream(Response):
    media_type = "application/x-ndjson"


def _search_route(
    takes: type, gives: type, form: type[Response] = JSONResponse
) -> Callable[[_Search], None]:
    """Make a route of a function that yields a search's answers."""

    def register(search: _Search) -> None:
        async def route(asked: Any, request: Request) -> Response:
            return SearchResponse(search(asked, request.app.state.engines), form.media_type)

        route.__annotations__["asked"] = takes  # which is where FastAPI looks for the body's form
        router.post(
            f"/{search.__name__}",
            name=search.__name__,
            description=f"{inspect.getdoc(search)} Closing the connection stops the search.",
            response_class=form,
            responses={200: {"model": gives}},
        )(route)

    return register


@router.get("/info")
async def info(request: Request) -> schema.Info:
    """The server's version, rules, players and limits."""
    settings: Settings = request.app.state.settings
    limits = schema.Limits(
        time=settings.max_time,
        searches=settings.searches,
        threads=settings.threads,
        hash_mb=settings.hash_mb,
        request_bytes=MAX_REQUEST_BYTES,
        file_bytes=MAX_FILE_BYTES,
    )
    return schema.Info(
        version=pe.__version__,
        rules=[str(rule) for rule in pe.Rule],
        sizes={str(rule): default_size(rule) for rule in pe.Rule},
        players=list(_PLAYERS.values()),
        swap2=[turn._asdict() for turn in SWAP2_TURNS],
        backups=settings.backups is not None,
        limits=limits,
    )


@router.post("/position", response_model=schema.Position)
async def position(record: schema.Game, request: Request) -> Json:
    """Check a game's moves, and describe the position after them. Never waits for a search."""
    game = await _game(record)
    board, outcome = game.board, game.outcome()
    region = request.app.state.engines.ponderer.move_region(board)  # which takes no search
    forbidden = [] if outcome else board.forbidden_moves
    return {
        **games.stones_of(board),
        "forbidden": jsonable.moves(forbidden),
        "refusals": {str(move): board.why_illegal(move) for move in (*forbidden, *board.blocked)},
        "region": [] if outcome else jsonable.moves(region),
        "outcome": outcome and jsonable.outcome(outcome),
    }


@_search_route(schema.PlayRequest, schema.Report)
async def play(asked: schema.PlayRequest, engines: Engines) -> AsyncGenerator[Json]:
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
    yield _report(result, board)


@_search_route(schema.PonderRequest, dict)
async def ponder(asked: schema.PonderRequest, engines: Engines) -> AsyncGenerator[Json]:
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
    yield {}


@_search_route(schema.SearchRequest, schema.Hint)
async def hint(asked: schema.SearchRequest, engines: Engines) -> AsyncGenerator[Json]:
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

    yield await engines.run(advise)


@_search_route(schema.SearchRequest, schema.Swap2Choice)
async def swap2(asked: schema.SearchRequest, engines: Engines) -> AsyncGenerator[Json]:
    """The engine's turn in a Swap2 opening: three stones for the empty board, or its choice after
    three or five. It takes 1 s by default."""
    limit = pe.Limit(time=engines.seconds(asked.time, _PLAY_SECONDS))
    board = await _searchable(asked.game)
    choice = await engines.run(lambda engine: engine.swap2(board, limit))
    side = None if choice.color is None else str(choice.color)
    yield {"moves": jsonable.moves(choice.moves), "side": side}


@_search_route(schema.AnalyseRequest, schema.Report, _Stream)
async def analyse(asked: schema.AnalyseRequest, engines: Engines) -> AsyncGenerator[Json]:
    """A Report on each line of text, as the search deepens. Only the last has `stopped_by`.
    It takes the longest time by default."""
    limit = pe.Limit(time=engines.seconds(asked.time), depth=asked.depth)
    board = await _searchable(asked.game)
    async with engines.long_search(), engines.pool.analysis(board, limit, asked.lines) as analysis:
        await engines.started(analysis.job)
        async for result in analysis:
            yield _report(result, board)


@_search_route(schema.ReviewRequest, schema.ReviewProgress, _Stream)
async def review(asked: schema.ReviewRequest, engines: Engines) -> AsyncGenerator[Json]:
    """Judge each move of the main line, deeper and deeper, with the progress on each line of text.
    The whole game takes 7 s by default."""
    seconds, game = engines.seconds(asked.time, reviews.SECONDS), await _game(asked.game)
    if not game.mainline():
        raise pe.InvalidValueError("the game has no move to review")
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


@_search_route(schema.SolveRequest, schema.Solution)
async def solve(asked: schema.SolveRequest, engines: Engines) -> AsyncGenerator[Json]:
    """Prove a win, a loss or a draw, in 10 s by default. To follow a proof, ask again with more
    moves: while the winner keeps to it, the answer takes no search, and the win gets shorter."""
    limit = pe.Limit(time=engines.seconds(asked.time, _SOLVE_SECONDS))
    board = await _searchable(asked.game)
    if steps := [step for proof in engines.proofs if (step := followed(proof, board))]:
        yield min((from_proof(step, board) for step in steps), key=lambda data: data["plies"])
        return
    async with engines.long_search():
        solution = await engines.run(lambda engine: engine.solve(board, limit))
    if solution.proof is None:
        yield {**jsonable.solution(solution), "text": "", "defences": []}
    else:
        engines.proofs.append(solution.proof)
        yield from_proof(solution.proof, board, solution.nodes, solution.time)


@_search_route(schema.PuzzleRequest, schema.Puzzle)
async def puzzle(asked: schema.PuzzleRequest, engines: Engines) -> AsyncGenerator[Json]:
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
    yield {"moves": jsonable.moves(moves), "solution": jsonable.moves(found.solution.pv)}


@_search_route(schema.AttemptRequest, schema.Attempt)
async def attempt(asked: schema.AttemptRequest, engines: Engines) -> AsyncGenerator[Json]:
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

    yield await engines.run(judge)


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
