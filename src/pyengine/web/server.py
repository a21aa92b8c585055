"""Runs the application on a socket."""

from __future__ import annotations

import errno
import os
import socket

import uvicorn
from fastapi import FastAPI

DEFAULT_PORT = 8000
_PORTS_TRIED = 100
_MAX_CONNECTIONS = 512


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
    """`run([listener])` serves until Ctrl-C, or until `should_exit` is set."""

    def __init__(self, app: FastAPI) -> None:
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
