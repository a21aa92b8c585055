"""The application: the routes and the page, behind their guards."""

from __future__ import annotations

from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.middleware.cors import CORSMiddleware
from starlette.routing import Route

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
_PAGES = {"index.html": "/", "docs.html": "/docs"}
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
    app.state.settings = settings
    app.state.engines = Engines(settings, params=params, weights=weights)
    app.include_router(router)
    if settings.backups is not None:
        app.include_router(backup_routes(settings.backups, settings.tickets))
    _add_page(app)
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


def _add_page(app: FastAPI) -> None:
    """Each file has a route of its own, so that a request never names a path on the disk."""
    for path in _FOLDER.rglob("*"):
        if path.suffix in _TYPES:
            name = path.relative_to(_FOLDER).as_posix()
            content = Response(path.read_bytes(), headers=_HEADERS, media_type=_TYPES[path.suffix])
            app.routes.append(Route(_PAGES.get(name, f"/page/{name}"), content, methods=["GET"]))
