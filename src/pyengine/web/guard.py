"""Refusals, which all have one form: a status, and `{"detail": "the cause"}`.

A request from a foreign site, or one that is too large, is turned away before it reaches a route.
"""

from __future__ import annotations

import asyncio
import ipaddress
import json
import re
from collections.abc import Mapping
from typing import Any

import anyio
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pyengine._util.checks import short_repr
from pyengine.web import Settings

MAX_REQUEST_BYTES = 4 << 20
MAX_FILE_BYTES = 16 << 20
_MAX_TREE_BYTES = 4 * MAX_FILE_BYTES  # a game is longer in JSON than in its file
_ROOMY_ROUTES = {
    "/api/import": MAX_FILE_BYTES,
    "/api/export": _MAX_TREE_BYTES,
    "/backups/": _MAX_TREE_BYTES,
}
_LARGE_BYTES = 64 << 10
_LARGE_REQUESTS = 4
_UPLOAD_SECONDS = 30
_LONGEST_CAUSE = 500
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")


def protect(app: FastAPI, settings: Settings) -> None:
    """Put the guards round the application. A request meets the last of them first."""
    for kind in (HTTPException, RequestValidationError, MemoryError, OSError, ValueError):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(_BodyGuard)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=settings.origins,
        allow_methods=["GET", "POST"],
        expose_headers=["Retry-After", "Content-Disposition"],
    )
    app.add_middleware(_HostGuard, settings=settings)


def busy(cause: str) -> HTTPException:
    """The refusal of a request that may well succeed a moment later."""
    return HTTPException(503, f"the server is busy: {cause}", {"Retry-After": "1"})


def _problem(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    """The cause may quote anything from the request, so it is cut short and written as ASCII."""
    detail = cause if len(cause) <= _LONGEST_CAUSE else cause[:_LONGEST_CAUSE] + "..."
    return Response(json.dumps({"detail": detail}), status, headers, "application/json")


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, MemoryError):
        error = busy("it has no memory for this request")
    if isinstance(error, HTTPException):
        return _problem(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return _problem(422, _cause(error.errors()[0]))
    if isinstance(error, OSError):
        status = 404 if isinstance(error, FileNotFoundError) else 507
        return _problem(status, f"cannot use the server's disk: {error.strerror}")
    # The core refuses with a plain ValueError, and pyengine's errors about input are ones too.
    return _problem(422, str(error))


def _cause(error: Mapping[str, Any]) -> str:
    if error["type"] == "json_invalid":
        return f"the body is not JSON: {error['ctx']['error']} at character {error['loc'][-1]}"
    place = ".".join(map(str, error["loc"][1:]))
    if error["type"] == "value_error":
        return f"{place or 'the body'}: {error['ctx']['error']}"
    if not place:
        return "the body must be a JSON object, sent as application/json"
    return f"{place}: {error['msg']}"


class _HostGuard:
    """Any site that the user visits can make their browser call this server: directly, which shows
    in Origin, or by pointing a name of its own at this machine, which shows in Host."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._names = {"localhost", *(name.lower() for name in settings.hosts)}
        self._any_address = not self._names.isdisjoint(("0.0.0.0", "::"))
        self._origins = settings.origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        cause = self._objection(Headers(scope=scope)) if scope["type"] == "http" else None
        await (_problem(403, cause) if cause else self._app)(scope, receive, send)

    def _objection(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        if not (found := _HOST.fullmatch(host)) or not self._is_ours(found[1] or found[2]):
            name = short_repr(host)
            return f"the Host {name} is not this server's: if it should be, see --allow-host"
        for origin in headers.getlist("origin"):
            if origin.lower() not in (f"http://{host}", f"https://{host}", *self._origins):
                return f"the Origin {short_repr(origin)} is not this server's: see --allow-origin"
        return None

    def _is_ours(self, name: str) -> bool:
        if name in self._names:
            return True
        try:
            return ipaddress.ip_address(name).is_loopback or self._any_address
        except ValueError:
            return False


class _BodyGuard:
    """Reads each body before its route does, and bounds the memory that bodies take together.

    All that a client can do after that is to hang up, which cancels a route of the API, and with it
    any search. Other routes go on, so that a copy of a game is saved once it has been read.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._large: set[int] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            if (body := await self._read(scope, receive))["type"] == "http.request":
                await self._serve(scope, body, receive, send)
        except HTTPException as error:
            await _problem(error.status_code, error.detail, error.headers)(scope, receive, send)
        finally:
            self._large.discard(id(scope))
        return None

    async def _serve(self, scope: Scope, body: Message, receive: Receive, send: Send) -> None:
        unread, route = [body], anyio.CancelScope()

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def cancel_on_hang_up() -> None:
            if (await receive())["type"] == "http.disconnect" and scope["path"].startswith("/api/"):
                route.cancel()

        with route:
            watch = asyncio.create_task(cancel_on_hang_up())
            try:
                await self._app(scope, replay, send)
            finally:
                watch.cancel()

    async def _read(self, scope: Scope, receive: Receive) -> Message:
        """The whole body as one message, or the news that the client has gone."""
        self._admit(scope, int(Headers(scope=scope).get("content-length", 0)))
        body = bytearray()
        with anyio.move_on_after(_UPLOAD_SECONDS):
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                self._admit(scope, len(body))
                if not message.get("more_body"):
                    return {"type": "http.request", "body": bytes(body)}
            return message
        raise HTTPException(408, f"the request took more than {_UPLOAD_SECONDS} s to arrive")

    def _admit(self, scope: Scope, size: int) -> None:
        roomy = (most for path, most in _ROOMY_ROUTES.items() if scope["path"].startswith(path))
        if size > (most := next(roomy, MAX_REQUEST_BYTES)):
            raise HTTPException(413, f"this request may have at most {most >> 20} MB")
        if size > _LARGE_BYTES and id(scope) not in self._large:
            if len(self._large) >= _LARGE_REQUESTS:
                raise busy(f"it takes at most {_LARGE_REQUESTS} large requests at once")
            self._large.add(id(scope))
