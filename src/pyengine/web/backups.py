"""Copies of the page's kept games, so that they follow the user from one port to another.

Nothing that a browser shares between ports may unlock them, so there is no cookie. Each port's page
makes up a key, which stays in its own storage, and which is good on that port alone. The server
learns a key when it comes with a ticket: `serve` puts one into the link that it opens, and one into
the link that it prints. Other programs may see a link, so a ticket works once.

The page decides what a copy holds and when it is replaced: see page/js/game/backup.js. A deleted
game leaves only an empty copy, which tells the other ports to delete it too.
"""

from __future__ import annotations

import hashlib
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Header, HTTPException, Response
from fastapi import Path as InPath

from pyengine._util.files import write_atomic

_Name = Annotated[str, InPath(pattern="^[0-9a-z]{1,20}$")]
_Header = Annotated[str, Header()]


def backup_routes(folder: Path, tickets: Iterable[str]) -> APIRouter:
    """Each game is the file `ID.STAMP.json`, and a stamp changes whenever the game does."""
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
