"""Copies of the page's kept games, so that they follow a browser from one port to another.

A browser keeps a page's storage apart for each port, but shares cookies between them. So a cookie
names the browser's own folder, and no other browser can list or read it. The page decides what a
copy holds and when it is replaced: see page/js/game/backup.js. A deleted game leaves only an
empty copy, which tells the other ports to delete it too.
"""

from __future__ import annotations

import hashlib
import secrets
from pathlib import Path
from typing import Annotated

import anyio
from fastapi import APIRouter, Cookie, HTTPException, Request, Response
from fastapi import Path as InPath
from fastapi.concurrency import run_in_threadpool

from pyengine._util.atomic import write_atomic

_COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow; each visit renews it
_MOST_BYTES, _MOST_COPIES = 256 << 20, 5_000  # of all browsers together

_Name = Annotated[str, InPath(pattern="^[0-9a-z]{1,20}$")]


def backup_routes(home: Path) -> APIRouter:
    """Each game is the file `ID.STAMP.json`, and a stamp changes whenever the game does."""
    router = APIRouter(prefix="/backups", include_in_schema=False)
    one_at_a_time = anyio.Lock()

    def folder_of(browser: str) -> Path:
        return home / hashlib.sha256(browser.encode()).hexdigest()[:32]

    @router.get("/")
    def stamps(response: Response, browser: Annotated[str, Cookie()] = "") -> dict[str, str]:
        browser = browser or secrets.token_urlsafe()
        response.set_cookie(
            "browser", browser, _COOKIE_SECONDS, path="/backups", httponly=True, samesite="strict"
        )
        names = (path.name.split(".") for path in folder_of(browser).glob("[!.]*.*.json"))
        return {name[0]: name[1] for name in names}

    @router.get("/{game}/{stamp}")
    def load(game: _Name, stamp: _Name, browser: Annotated[str, Cookie()]) -> Response:
        try:
            content = (folder_of(browser) / f"{game}.{stamp}.json").read_bytes()
        except FileNotFoundError:
            raise HTTPException(404, "there is no such copy") from None
        return Response(
            content, headers={"Cache-Control": "no-store"}, media_type="application/json"
        )

    @router.put("/{game}/{stamp}")
    async def save(
        game: _Name, stamp: _Name, browser: Annotated[str, Cookie()], request: Request
    ) -> None:
        path = folder_of(browser) / f"{game}.{stamp}.json"
        try:
            async with one_at_a_time:
                await run_in_threadpool(replace, path, f"{game}.*.json", await request.body())
        except OSError as error:
            raise HTTPException(507, f"cannot write the copy: {error.strerror}") from None

    def replace(path: Path, older: str, content: bytes) -> None:
        replaced = set(path.parent.glob(older))
        sizes = [each.stat().st_size for each in home.glob("*/*") if each not in replaced]
        if len(sizes) >= _MOST_COPIES or sum(sizes) + len(content) > _MOST_BYTES:
            raise HTTPException(507, "there is no room for another copy")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomic(path, content)
        for each in replaced - {path}:
            each.unlink(missing_ok=True)

    return router
