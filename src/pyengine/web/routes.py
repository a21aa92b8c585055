"""The API. Each docstring is its route's description on the OpenAPI page."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

import pyengine as pe
from pyengine.notation.variant import Options
from pyengine.review.search import SECONDS as _REVIEW_SECONDS
from pyengine.web import files, players, reviews, schema, searches, study_schema, translate, trees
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
    rules = [str(rule) for rule in pe.Rule]
    return schema.Info(version=pe.__version__, rules=rules, players=players.PLAYERS, limits=limits)


@router.post("/position")
async def position(game: schema.Game, request: Request) -> schema.Position:
    """Check a game's moves, and describe the position after them. Never waits for a search."""
    played = translate.to_game(game)
    return translate.from_position(played, request.app.state.surveyor.move_region(played.board))


@router.post("/play", response_model=schema.Report)
async def play(asked: schema.PlayRequest, request: Request) -> Response:
    """A player's move. Closing the connection stops the search."""
    default = _LONGEST if asked.depth or asked.nodes else _PLAY_SECONDS
    seconds = _seconds(request, asked.time, default)
    limit = pe.Limit(time=seconds, depth=asked.depth, nodes=asked.nodes)
    board = translate.to_searchable_board(asked.game)
    return SearchResponse(players.play(request.app.state.engines, asked, board, limit), _JSON)


@router.post("/swap2", response_model=schema.Swap2Choice)
async def swap2(asked: schema.Swap2Request, request: Request) -> Response:
    """The engine's turn in a Swap2 opening: three stones for the empty board, or its choice."""
    limit = pe.Limit(time=_seconds(request, asked.time, _PLAY_SECONDS))
    board = translate.to_searchable_board(asked.game)
    return SearchResponse(players.swap2(request.app.state.engines, board, limit), _JSON)


@router.post("/analyse", response_class=_Stream, responses={200: {"model": schema.Report}})
async def analyse(asked: schema.AnalyseRequest, request: Request) -> Response:
    """A Report on each line of text, as the search deepens. Only the last has `stopped_by`.
    Closing the connection stops the search."""
    limit = pe.Limit(time=_seconds(request, asked.time, _LONGEST), depth=asked.depth)
    board = translate.to_searchable_board(asked.game)
    reports = searches.analyse(request.app.state.engines, board, limit, asked.lines)
    return SearchResponse(reports, _STREAM)


@router.post(
    "/review", response_class=_Stream, responses={200: {"model": study_schema.ReviewProgress}}
)
async def review(asked: study_schema.ReviewRequest, request: Request) -> Response:
    """Judge each move of the main line, deeper and deeper, with the progress on each line of text.
    Closing the connection stops the review."""
    seconds = _seconds(request, asked.time, _REVIEW_SECONDS)
    game = await run_in_threadpool(trees.to_game, asked.game)
    return SearchResponse(reviews.review(request.app.state.engines, game, seconds), _STREAM)


@router.post("/solve", response_model=study_schema.Solution)
async def solve(asked: study_schema.SolveRequest, request: Request) -> Response:
    """Prove a win, a loss or a draw. To follow a proof, ask again with more moves: while the
    winner keeps to it, the answer takes no search. Closing the connection stops the search."""
    limit = pe.Limit(time=_seconds(request, asked.time, _SOLVE_SECONDS))
    board = translate.to_searchable_board(asked.game)
    return SearchResponse(request.app.state.proofs.solve(board, limit), _JSON)


@router.post("/import", response_model=study_schema.Imported, openapi_extra={"requestBody": _FILE})
async def import_games(
    request: Request,
    name: Annotated[str, Query(max_length=255, description="The file's name.")] = "the file",
    width: schema.Length = 18,
    height: schema.Length = 18,
    connect: int = 5,
    rule: str = "freestyle",
    overrule: Annotated[bool, Query(description="Use `rule` whatever the file says.")] = False,
    tree: Annotated[bool, Query(description="Give each game with its variations.")] = False,
) -> Response:
    """The first 500 games in the body: SGF, RenLib, psq, rec, move text or an opening list.
    The size, `connect` and `rule` serve for a game that does not give its own.
    With `tree` and none of them, such a game gets what is usual in its format."""
    fallback = pe.Board(size=(width, height), connect=connect, rule=rule)
    options = Options(rule=fallback.rule if overrule else None, fallback=fallback)
    if tree and request.query_params.keys().isdisjoint(("width", "height", "connect", "rule")):
        options = Options()
    content = await request.body()
    text = await run_in_threadpool(
        lambda: files.read(content, name, options, tree).model_dump_json()
    )
    return Response(text, media_type=_JSON)


@router.post("/export", response_class=Response, responses={200: {"content": {_SGF: {}}}})
def export_game(game: study_schema.WholeGame) -> Response:
    """The game as an SGF file."""
    headers = {"Content-Disposition": 'attachment; filename="game.sgf"'}
    return Response(trees.to_game(game).to_sgf(), headers=headers, media_type=_SGF)


def _seconds(request: Request, asked: float | None, default: float) -> float:
    longest: float = request.app.state.settings.max_time
    if asked is not None and asked > longest:
        raise pe.InvalidValueError(f"time must be at most {longest:g} s here, not {asked:g}")
    return min(default, longest) if asked is None else asked
