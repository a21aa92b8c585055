"""Turns a request away before it reaches a route: from a foreign site, or too large."""

from __future__ import annotations

import ipaddress
import re

import anyio
from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pyengine._util.checks import shown
from pyengine.web.problems import busy, problem
from pyengine.web.settings import MAX_FILE_BYTES, MAX_REQUEST_BYTES, MAX_TREE_BYTES, Settings

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")
_UPLOAD_SECONDS = 30
_LARGE_BYTES = 64 << 10
_LARGE_REQUESTS = 4
_ROOMY_ROUTES = {"/api/import": MAX_FILE_BYTES, "/api/export": MAX_TREE_BYTES}


class HostGuard:
    """Any site that the user visits can make their browser call this server: directly, which shows
    in Origin, or by pointing a name of its own at this machine, which shows in Host."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._names = {"localhost", *(name.lower() for name in settings.hosts)}
        self._any_address = settings.any_address
        self._origins = settings.origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        cause = self._objection(Headers(scope=scope)) if scope["type"] == "http" else None
        await (problem(403, cause) if cause else self._app)(scope, receive, send)

    def _objection(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        if not (found := _HOST.fullmatch(host)) or not self._is_ours(found[1] or found[2]):
            return f"the Host {shown(host)} is not this server's: if it should be, see --allow-host"
        for origin in headers.getlist("origin"):
            if origin.lower() not in (f"http://{host}", f"https://{host}", *self._origins):
                return f"the Origin {shown(origin)} is not this server's: see --allow-origin"
        return None

    def _is_ours(self, name: str) -> bool:
        if name in self._names:
            return True
        try:
            return ipaddress.ip_address(name).is_loopback or self._any_address
        except ValueError:
            return False


class SizeGuard:
    """Reads each body before its route does, and bounds the memory that bodies take together."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._large: set[int] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            unread = [await self._read(scope, receive)]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            if unread[0]["type"] == "http.request":
                await self._app(scope, replay, send)
        except HTTPException as error:
            await problem(error.status_code, error.detail, error.headers)(scope, receive, send)
        finally:
            self._large.discard(id(scope))
        return None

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
        if size > (most := _ROOMY_ROUTES.get(scope["path"], MAX_REQUEST_BYTES)):
            raise HTTPException(413, f"this request may have at most {most >> 20} MB")
        if size > _LARGE_BYTES and id(scope) not in self._large:
            if len(self._large) >= _LARGE_REQUESTS:
                raise busy(f"it takes at most {_LARGE_REQUESTS} large requests at once")
            self._large.add(id(scope))
