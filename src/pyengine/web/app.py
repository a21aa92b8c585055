"""The application: the routes and the page, behind their guards."""

from __future__ import annotations

from pathlib import Path

from fastapi import APIRouter, FastAPI, HTTPException, Response
from fastapi.middleware.cors import CORSMiddleware

import pyengine as pe
from pyengine.web.backups import backup_routes
from pyengine.web.guard import HostGuard, SizeGuard, explain_refusals
from pyengine.web.routes import router
from pyengine.web.searches import Engines
from pyengine.web.settings import Settings

_FOLDER = Path(__file__).with_name("page")
# Not from `mimetypes`: on Windows that asks the registry, which often calls JavaScript plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def create_app(
    settings: Settings, params: pe.Params | None = None, weights: Path | None = None
) -> FastAPI:
    """`params` and `weights` are each engine's."""
    app = FastAPI(
        title="pyengine",
        version=pe.__version__,
        description="Each request carries the game that it is about.",
        docs_url=None,  # FastAPI's own viewers come from the web
        redoc_url=None,
    )
    pool = pe.EnginePool(
        settings.searches,
        threads=settings.threads,
        hash_mb=settings.hash_mb,
        params=params,
        weights=weights,
    )
    app.state.settings = settings
    app.state.engines = Engines(pool)
    app.state.surveyor = pe.Engine(1, 1, params, weights=weights)  # for what takes no search
    app.include_router(router)
    app.include_router(_page_routes())
    if settings.backups is not None:
        app.include_router(backup_routes(settings.backups))
    explain_refusals(app)
    app.add_middleware(SizeGuard)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=settings.origins,
        allow_methods=["GET", "POST"],
        expose_headers=["Retry-After", "Content-Disposition"],
    )
    app.add_middleware(HostGuard, settings=settings)
    return app


def _page_routes() -> APIRouter:
    """The pages at `/` and `/docs`, and their parts. A request never names a path on the disk."""
    files = {
        path.relative_to(_FOLDER).as_posix(): (path.read_bytes(), _TYPES[path.suffix])
        for path in _FOLDER.rglob("*")
        if path.suffix in _TYPES
    }
    router = APIRouter(include_in_schema=False)

    @router.api_route("/page/{name:path}", methods=["GET", "HEAD"])
    async def part(name: str) -> Response:
        if name not in files:
            raise HTTPException(404, "the page has no such file")
        content, media_type = files[name]
        return Response(content, headers=_HEADERS, media_type=media_type)

    @router.api_route("/", methods=["GET", "HEAD"])
    async def page() -> Response:
        return await part("index.html")

    @router.api_route("/docs", methods=["GET", "HEAD"])
    async def routes() -> Response:
        return await part("docs.html")

    return router
