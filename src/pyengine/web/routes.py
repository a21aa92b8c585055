"""The API. Each docstring is its route's description on the OpenAPI page."""

from __future__ import annotations

import io
import itertools
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

import pyengine as pe
from pyengine.notation.reading import read_as
from pyengine.notation.variant import Options
from pyengine.web import players, schema, searches, translate
from pyengine.web.settings import MAX_REQUEST_BYTES, Settings

MAX_IMPORTED_GAMES = 500
_PLAY_SECONDS = 1.0
_STREAM = "application/x-ndjson"
_SGF = "application/x-go-sgf"
_FILE = {
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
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
    )
    rules = [str(rule) for rule in pe.Rule]
    return schema.Info(version=pe.__version__, rules=rules, players=players.PLAYERS, limits=limits)


@router.post("/position")
async def position(game: schema.Game, request: Request) -> schema.Position:
    """Check a game's moves, and describe the position after them. Never waits for a search."""
    played = translate.to_game(game)
    return translate.from_position(
        played, request.app.state.pool.surveyor.move_region(played.board)
    )


@router.post("/play", response_model=schema.Report)
async def play(asked: schema.PlayRequest, request: Request) -> Response:
    """A player's move. Closing the connection stops the search."""
    limit = pe.Limit(time=_seconds(request, asked.time, _PLAY_SECONDS))
    board = translate.to_searchable_board(asked.game)
    results = searches.play(request.app.state.pool, asked.player, asked.level, board, limit)
    return searches.SearchResponse(results, "application/json")


@router.post("/analyse", response_class=_Stream, responses={200: {"model": schema.Report}})
async def analyse(asked: schema.AnalyseRequest, request: Request) -> Response:
    """A Report on each line of text, as the search deepens. Only the last has `stopped_by`.
    Closing the connection stops the search."""
    limit = pe.Limit(time=_seconds(request, asked.time, float("inf")), depth=asked.depth)
    board = translate.to_searchable_board(asked.game)
    results = searches.analyse(request.app.state.pool, board, limit, asked.lines)
    return searches.SearchResponse(results, _STREAM)


@router.post("/import", openapi_extra={"requestBody": {"required": True, **_FILE}})
async def import_games(
    request: Request,
    name: Annotated[str, Query(max_length=255, description="The file's name.")] = "the file",
    width: schema.Length = 18,
    height: schema.Length = 18,
    connect: int = 5,
    rule: str = "freestyle",
) -> schema.Imported:
    """The first 500 games in the body: SGF, psq, rec, move text or an opening list.
    The size, `connect` and `rule` serve for a game that does not give its own."""
    options = Options(fallback=pe.Board(size=(width, height), connect=connect, rule=rule))
    content = io.BytesIO(await request.body())

    def read() -> schema.Imported:
        records = read_as(content, None, options, name=name)
        games = (translate.from_game(pe.Game._of(record)) for record in records)
        first = list(itertools.islice(games, MAX_IMPORTED_GAMES + 1))
        if not first:
            raise pe.FormatError(f"{name} has no game")
        more = len(first) > MAX_IMPORTED_GAMES
        return schema.Imported(games=first[:MAX_IMPORTED_GAMES], more=more)

    return await run_in_threadpool(read)


@router.post("/export", response_class=Response, responses={200: {"content": {_SGF: {}}}})
def export_game(game: schema.Game) -> Response:
    """The game as an SGF file."""
    headers = {"Content-Disposition": 'attachment; filename="game.sgf"'}
    return Response(translate.to_game(game).to_sgf(), headers=headers, media_type=_SGF)


def _seconds(request: Request, asked: float | None, default: float) -> float:
    longest: float = request.app.state.settings.max_time
    if asked is not None and asked > longest:
        raise pe.InvalidValueError(f"time must be at most {longest:g} s here, not {asked:g}")
    return min(default, longest) if asked is None else asked
