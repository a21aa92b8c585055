"""The application: the routes and the page, behind their guards."""

from __future__ import annotations

from pathlib import Path

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

import pyengine as pe
from pyengine.web.assets import page_routes
from pyengine.web.guard import HostGuard, SizeGuard
from pyengine.web.problems import explain_refusals
from pyengine.web.proofs import Proofs
from pyengine.web.routes import router
from pyengine.web.searches import Engines
from pyengine.web.settings import Settings


def create_app(
    settings: Settings, params: pe.Params | None = None, weights: Path | None = None
) -> FastAPI:
    """`params` and `weights` are each engine's."""
    app = FastAPI(
        title="pyengine",
        version=pe.__version__,
        description="The server keeps no games: each request carries the one that it is about.",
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
    app.state.proofs = Proofs(app.state.engines)
    app.state.surveyor = pe.Engine(1, 1, params, weights=weights)  # for what takes no search
    app.include_router(router)
    app.include_router(page_routes())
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
