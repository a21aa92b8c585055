"""`pyengine serve`: the board in a browser."""

from __future__ import annotations

import contextlib
import ipaddress
import secrets
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from pyengine._util.checks import import_extra
from pyengine.cli import options
from pyengine.web import Settings


def command(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. There is no login.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, max=65535, help="By default 8000, or the next that is free."
        ),
    ] = None,
    open_page: Annotated[
        bool, typer.Option("--open/--no-open", help="Open the page in a browser.")
    ] = True,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name that the server goes by; may be repeated."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="URL",
            help="A site whose pages may call the routes, such as http://localhost:5173;"
            " may be repeated.",
        ),
    ] = None,
    searches: Annotated[
        int, typer.Option(metavar="N", help="How many searches may run at once.")
    ] = Settings.searches,
    max_time: Annotated[
        float, typer.Option(metavar="SECONDS", help="The longest search.")
    ] = Settings.max_time,
    threads: options.Threads = Settings.threads,
    hash_mb: options.Hash = Settings.hash_mb,
    params: options.Params = None,
    weights: options.Weights = None,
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
            hosts=(host, address, *(allow_host or ())),
            origins=tuple(allow_origin or ()),
            # Other machines are not given room on this one's disk.
            backups=Path(typer.get_app_dir("pyengine"), "games") if is_private else None,
            tickets=(printed, opened),
        )
        running = server.Server(settings, options.load_params(params), weights)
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
