import contextlib
import shutil
import threading
from types import SimpleNamespace

import pytest
from support import PATIENCE, require, unavailable

import pyengine as pe


@pytest.fixture(scope="module")
def server():
    """A real server on loopback. `searching()` counts its engines that are busy."""
    for package in ("fastapi", "uvicorn"):
        require(package)
    from pyengine.web.app import create_app
    from pyengine.web.server import Server, address, listen
    from pyengine.web.settings import Settings

    engines = []

    def make_engine(threads, hash_mb):
        engines.append(pe.Engine(threads, hash_mb))
        return engines[-1]

    def searching():
        return sum(not task.done() for task in (e._core.task() for e in engines) if task)

    running = Server(create_app(Settings(hash_mb=4, max_time=10 * PATIENCE), make_engine))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=running.run, args=([listener],))
        url = address(listener)
        thread.start()
        yield SimpleNamespace(url=url, engines=engines, searching=searching)
        running.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser():
    playwright = require("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("there is no browser: install Chromium")
    with playwright.sync_playwright() as driver:
        flags = ["--disable-background-networking"]
        with contextlib.closing(
            driver.chromium.launch(executable_path=program, args=flags)
        ) as made:
            yield made


@pytest.fixture
def open_page(browser, server):
    """Opens a tab. The test fails if the page throws, or asks another host for anything."""
    faults = []
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda r: server.url.rstrip("/") in r.url or faults.append(r.url))

    def opened(fragment=""):
        page = context.new_page()
        page.goto(server.url + fragment)
        page.wait_for_selector("#app:not([hidden])")
        return page

    yield opened
    context.close()
    assert not faults
