"""The server: its socket, the API, the page's files, and the copies of the page's games."""

from __future__ import annotations

import errno
import hashlib
import os
import socket
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import uvicorn
from fastapi import APIRouter, Body, Depends, FastAPI, Header, HTTPException, Response
from fastapi import Path as InPath
from starlette.routing import Route

import pyengine as pe
from pyengine._util.files import write_atomic
from pyengine.web import Settings, guard, routes

DEFAULT_PORT = 8000
_PORTS_TRIED = 100
_MAX_CONNECTIONS = 512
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
_Name = Annotated[str, InPath(pattern="^[0-9a-z]{1,20}$")]
_Header = Annotated[str, Header()]


def listen(host: str, port: int | None) -> socket.socket:
    """A listening socket. Without a port: the usual one, or else the next that is free, so that a
    browser finds its storage at the same address from run to run."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    last = min(DEFAULT_PORT + _PORTS_TRIED, 1 << 16)
    for wanted in [*range(DEFAULT_PORT, last), 0] if port is None else [port]:
        try:
            listener = socket.create_server((host, wanted), family=family)
            break
        except OSError as error:
            if port is None and wanted and error.errno in (errno.EADDRINUSE, errno.EACCES):
                continue
            cause = "it is not an address of this machine"
            if error.errno in errno.errorcode:
                cause = os.strerror(error.errno or 0)
            raise OSError(f"cannot listen on {host} port {wanted}: {cause}") from None
    # asyncio does this only for sockets that it made. Without it, answers come 40 ms late.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    """Where a browser on this machine finds the page."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


class Server(uvicorn.Server):
    """`run([listener])` serves until Ctrl-C, or until `should_exit` is set.

    `params` and `weights` are each engine's.
    """

    def __init__(
        self, settings: Settings, params: pe.Params | None = None, weights: Path | None = None
    ) -> None:
        app = FastAPI(
            title="pyengine",
            version=pe.__version__,
            description="Each request carries its game. Closing the connection stops a search.",
            docs_url=None,  # FastAPI's own viewers come from the web
            redoc_url=None,
        )
        self.engines = app.state.engines = routes.Engines(settings, params=params, weights=weights)
        app.include_router(routes.router)
        if settings.backups is not None:
            app.include_router(_backup_routes(settings.backups, settings.tickets))
        _add_page(app)
        guard.protect(app, settings)
        config = uvicorn.Config(
            app,
            loop="asyncio",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            limit_concurrency=_MAX_CONNECTIONS,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Hang up on every client, which ends their searches, rather than wait for them."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def _add_page(app: FastAPI) -> None:
    """Each file has a route of its own, so that a request never names a path on the disk."""
    for path in _FOLDER.rglob("*"):
        if path.suffix in _TYPES:
            name = path.relative_to(_FOLDER).as_posix()
            content = Response(path.read_bytes(), headers=_HEADERS, media_type=_TYPES[path.suffix])
            app.routes.append(Route(_PAGES.get(name, f"/page/{name}"), content, methods=["GET"]))


def _backup_routes(folder: Path, tickets: Iterable[str]) -> APIRouter:
    """Copies of the page's kept games, so that they follow the user from one port to another.

    Nothing that a browser shares between ports may unlock them, so there is no cookie. Each port's
    page makes up a key, which stays in its own storage, and is good on that port alone. The server
    learns a key when it comes with a ticket: `serve` puts one into the link that it opens, and one
    into the link that it prints. Other programs may see a link, so a ticket works once.

    Each game is the file `ID.STAMP.json`, and a stamp changes whenever the game does. The page
    decides what a copy holds and when it is replaced: see page/js/game/backup.js. A deleted game
    leaves only an empty copy, which tells the other ports to delete it too.
    """
    unused, one_at_a_time = set(tickets), threading.Lock()

    def admit(host: _Header, key: _Header = "", ticket: _Header = "") -> None:
        known = folder / f"{hashlib.sha256(f'{host} {key}'.encode()).hexdigest()}.key"
        with one_at_a_time:
            if key and ticket in unused:
                unused.remove(ticket)
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                known.touch()
        if not known.exists():
            raise HTTPException(403, "open the page once by the link that `serve` printed")

    router = APIRouter(prefix="/backups", dependencies=[Depends(admit)], include_in_schema=False)

    @router.get("/")
    def stamps() -> dict[str, str]:
        names = (path.name.split(".") for path in folder.glob("*.*.json"))
        return {name[0]: name[1] for name in names}

    @router.get("/{game}/{stamp}")
    def load(game: _Name, stamp: _Name) -> Response:
        content = (folder / f"{game}.{stamp}.json").read_bytes()
        return Response(content, 200, {"Cache-Control": "no-store"}, "application/json")

    @router.put("/{game}/{stamp}")
    def save(game: _Name, stamp: _Name, content: Annotated[bytes, Body()]) -> None:
        with one_at_a_time:
            write_atomic(path := folder / f"{game}.{stamp}.json", content)
            for older in set(folder.glob(f"{game}.*.json")) - {path}:
                older.unlink()

    return router
