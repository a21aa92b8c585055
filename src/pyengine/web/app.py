"""The application: the routes and the page, behind their guards."""

from __future__ import annotations

from collections.abc import Callable

from fastapi import FastAPI

import pyengine as pe
from pyengine.web.assets import page_routes
from pyengine.web.guard import HostGuard, SizeGuard
from pyengine.web.pool import Pool
from pyengine.web.problems import explain_refusals
from pyengine.web.routes import router
from pyengine.web.settings import Settings


def create_app(
    settings: Settings, make_engine: Callable[[int, int], pe.Engine] = pe.Engine
) -> FastAPI:
    """`make_engine(threads, hash_mb)` makes each engine."""
    app = FastAPI(
        title="pyengine",
        version=pe.__version__,
        description="The server keeps no games: each request carries the one that it is about.",
        redoc_url=None,
    )
    app.state.settings = settings
    app.state.pool = Pool(settings, make_engine)
    app.include_router(router)
    app.include_router(page_routes())
    explain_refusals(app)
    app.add_middleware(SizeGuard)
    app.add_middleware(HostGuard, settings=settings)
    return app
