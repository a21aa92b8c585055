"""Serves the page's files."""

from __future__ import annotations

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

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


def page_routes() -> APIRouter:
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
