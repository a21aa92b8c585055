"""Every refusal has one form: a status, and `{"detail": "the cause"}`."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

_LONGEST = 500


def problem(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    """The cause may quote anything from the request, so it is cut short and written as ASCII."""
    detail = cause if len(cause) <= _LONGEST else cause[:_LONGEST] + "..."
    return Response(json.dumps({"detail": detail}), status, headers, "application/json")


def busy(cause: str) -> HTTPException:
    """The refusal of a request that may well succeed a moment later."""
    return HTTPException(503, f"the server is busy: {cause}", {"Retry-After": "1"})


def explain_refusals(app: FastAPI) -> None:
    """Turn the library's errors, and FastAPI's, into problems."""

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        return problem(422, _cause(error.errors()[0]))

    @app.exception_handler(MemoryError)
    async def out_of_memory(request: Request, _: Exception) -> Response:
        return await refused(request, busy("it has no memory for this request"))

    # The core refuses with a plain ValueError, and pyengine's errors about input are ones too.
    @app.exception_handler(ValueError)
    async def against_the_rules(_: Request, error: Exception) -> Response:
        return problem(422, str(error))


def _cause(error: Mapping[str, Any]) -> str:
    if error["type"] == "json_invalid":
        return f"the body is not JSON: {error['ctx']['error']} at character {error['loc'][-1]}"
    place = ".".join(map(str, error["loc"][1:]))
    if error["type"] == "value_error":
        return f"{place or 'the body'}: {error['ctx']['error']}"
    if not place:
        return "the body must be a JSON object, sent as application/json"
    return f"{place}: {error['msg']}"
