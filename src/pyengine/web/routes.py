"""The API. Each docstring is its route's description on the OpenAPI page."""

from __future__ import annotations

import functools
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

import pyengine as pe
from pyengine import jsonable
from pyengine.board import default_size
from pyengine.game import SWAP2_TURNS
from pyengine.review import SECONDS as _REVIEW_SECONDS
from pyengine.web import games, schema, searches
from pyengine.web.searches import SearchResponse
from pyengine.web.settings import MAX_FILE_BYTES, MAX_REQUEST_BYTES, Settings

_PLAY_SECONDS = 1.0
_SOLVE_SECONDS = 10.0
_LONGEST = float("inf")
_JSON = "application/json"
_STREAM = "application/x-ndjson"
_SGF = "application/x-go-sgf"
_FILE = {
    "required": True,
    "content": {
        "application/octet-stream": {
            "schema": {"type": "string", "format": "binary", "examples": ["h8 i9 j10"]}
        }
    },
}

router = APIRouter(
    prefix="/api",
    generate_unique_id_function=lambda route: route.name,
    responses={
        "4XX": {"model": schema.Problem, "description": "A bad request, and its cause."},
        503: {"model": schema.Problem, "description": "The server is busy: try again."},
    },
)


class _Stream(Response):
    media_type = _STREAM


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
        players=list(searches.PLAYERS.values()),
        swap2=[schema.Swap2Turn(**turn._asdict()) for turn in SWAP2_TURNS],
        backups=settings.backups is not None,
        limits=limits,
    )


@router.post("/position", response_model=schema.Position)
async def position(record: schema.Game, request: Request) -> jsonable.Json:
    """Check a game's moves, and describe the position after them. Never waits for a search."""
    game = await _game(record)
    board, outcome = game.board, game.outcome()
    return {
        **games.stones_of(board),
        "forbidden": [] if outcome else jsonable.moves(board.forbidden_moves),
        "region": [] if outcome else jsonable.moves(request.app.state.surveyor.move_region(board)),
        "outcome": outcome and jsonable.outcome(outcome),
    }


@router.post("/play", response_model=schema.Report)
async def play(asked: schema.PlayRequest, request: Request) -> Response:
    """A player's move. Closing the connection stops the search."""
    default = _LONGEST if asked.depth or asked.nodes else _PLAY_SECONDS
    seconds = _seconds(request, asked.time, default)
    limit = pe.Limit(time=seconds, depth=asked.depth, nodes=asked.nodes)
    board = await _searchable(asked.game)
    return SearchResponse(searches.play(request.app.state.engines, asked, board, limit), _JSON)


@router.post("/swap2", response_model=schema.Swap2Choice)
async def swap2(asked: schema.Swap2Request, request: Request) -> Response:
    """The engine's turn in a Swap2 opening: three stones for the empty board, or its choice."""
    limit = pe.Limit(time=_seconds(request, asked.time, _PLAY_SECONDS))
    board = await _searchable(asked.game)
    return SearchResponse(searches.swap2(request.app.state.engines, board, limit), _JSON)


@router.post("/analyse", response_class=_Stream, responses={200: {"model": schema.Report}})
async def analyse(asked: schema.AnalyseRequest, request: Request) -> Response:
    """A Report on each line of text, as the search deepens. Only the last has `stopped_by`.
    Closing the connection stops the search."""
    limit = pe.Limit(time=_seconds(request, asked.time, _LONGEST), depth=asked.depth)
    board = await _searchable(asked.game)
    reports = searches.analyse(request.app.state.engines, board, limit, asked.lines)
    return SearchResponse(reports, _STREAM)


@router.post("/review", response_class=_Stream, responses={200: {"model": schema.ReviewProgress}})
async def review(asked: schema.ReviewRequest, request: Request) -> Response:
    """Judge each move of the main line, deeper and deeper, with the progress on each line of text.
    Closing the connection stops the review."""
    seconds = _seconds(request, asked.time, _REVIEW_SECONDS)
    game = await _game(asked.game)
    return SearchResponse(searches.review(request.app.state.engines, game, seconds), _STREAM)


@router.post("/solve", response_model=schema.Solution)
async def solve(asked: schema.SolveRequest, request: Request) -> Response:
    """Prove a win, a loss or a draw. To follow a proof, ask again with more moves: while the
    winner keeps to it, the answer takes no search. Closing the connection stops the search."""
    limit = pe.Limit(time=_seconds(request, asked.time, _SOLVE_SECONDS))
    board = await _searchable(asked.game)
    return SearchResponse(searches.solve(request.app.state.engines, board, limit), _JSON)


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
    read = functools.partial(
        games.read_file,
        defaults=board if is_given else None,
        rule=board.rule if overrule else None,
        encoding=encoding,
    )
    content = await request.body()
    text = await run_in_threadpool(lambda: read(content, name, tree).model_dump_json())
    return Response(text, media_type=_JSON)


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


def _seconds(request: Request, asked: float | None, default: float) -> float:
    longest: float = request.app.state.settings.max_time
    if asked is not None and asked > longest:
        raise pe.InvalidValueError(f"time must be at most {longest:g} s here, not {asked:g}")
    return min(default, longest) if asked is None else asked
