"""`pyengine serve`: the board in a browser."""

# ruff: noqa: B008 (an option is declared as its parameter's default)
from __future__ import annotations

import contextlib
import ipaddress
import secrets
import sys
import threading
import webbrowser
from pathlib import Path

import click

import pyengine as pe
from pyengine._util.checks import import_extra
from pyengine.cli import options
from pyengine.cli.options import group, option
from pyengine.web import Settings


def serve(
    host: str = option("--host ADDRESS", "Where to listen. There is no login.", "127.0.0.1"),
    port: int | None = option(
        "--port N", "By default 8000, or the next that is free.", min=0, max=65535
    ),
    open_page: bool = option("--open/--no-open", "Open the page in a browser.", True),
    allow_host: tuple[str, ...] = option(
        "--allow-host NAME", "Another name that the server goes by; may be repeated."
    ),
    allow_origin: tuple[str, ...] = option(
        "--allow-origin URL",
        "A site whose pages may call the routes, such as http://localhost:5173; may be repeated.",
    ),
    searches: int = option("--searches N", "How many searches may run at once.", Settings.searches),
    max_time: float = option("--max-time SECONDS", "The longest search.", Settings.max_time),
    threads: int = options.THREADS,
    hash_mb: int = options.hash_option(Settings.hash_mb),
    params: pe.Params = group(options.load_params),
    weights: Path | None = options.WEIGHTS,
) -> None:
    """Play and analyse on a board in the browser."""
    for package in ("fastapi", "uvicorn"):
        import_extra(package, "web")
    from pyengine.web import server

    with server.listen(host, port) as listener:
        address = listener.getsockname()[0]
        is_private = ipaddress.ip_address(address).is_loopback and not allow_host
        printed, opened = secrets.token_hex(16), secrets.token_hex(16)
        settings = Settings(
            searches=searches,
            threads=threads,
            hash_mb=hash_mb,
            max_time=max_time,
            hosts=(host, address, *allow_host),
            origins=allow_origin,
            # Other machines are not given room on this one's disk.
            backups=Path(click.get_app_dir("pyengine"), "games") if is_private else None,
            tickets=(printed, opened),
        )
        running = server.Server(settings, params, weights)
        url = server.address(listener)
        print(f"pyengine is at {url} (Ctrl-C stops it)")
        if is_private:
            print(f"With your games from other ports: {url}#ticket={printed}")
            url += f"#ticket={opened}"
        sys.stdout.flush()
        if open_page:
            # Some browsers keep their caller waiting until they close.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            running.run([listener])
