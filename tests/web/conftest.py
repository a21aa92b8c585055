import contextlib
import functools
import shutil
import threading
from types import SimpleNamespace

import pytest
from browser_tab import Tab
from support import PATIENCE, require, unavailable

import pyengine as pe
from pyengine import review

FRIEND = "http://localhost:5173"
TOUCH = {"has_touch": True, "is_mobile": True}
SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 720}},
    "phone": {"viewport": {"width": 360, "height": 740}, **TOUCH},
    **{
        f"{width}x{height}": {"viewport": {"width": width, "height": height}, **TOUCH}
        for width, height in [(568, 320), (360, 640), (320, 568)]
    },
}
# An open analysis would take a core for the whole of each test.
NO_ANALYSIS = 'if (location.host) sessionStorage["pyengine.analysing"] ??= "false"'


@contextlib.contextmanager
def serving(port=0, **settings):
    """A real server on loopback. `searching()` counts its jobs."""
    for package in ("fastapi", "uvicorn"):
        require(package)
    from pyengine.web import Settings
    from pyengine.web.server import Server, address, listen

    running = Server(Settings(hash_mb=16, max_time=10 * PATIENCE, origins=(FRIEND,), **settings))
    with contextlib.closing(running.engines.pool), listen("127.0.0.1", port) as listener:
        thread = threading.Thread(target=running.run, args=([listener],))
        url = address(listener)
        thread.start()
        try:
            yield SimpleNamespace(
                url=url,
                friend=FRIEND,
                searching=lambda: running.engines.pool.pending,
                ponderer=running.engines.ponderer,
            )
        finally:
            running.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


@pytest.fixture
def serve():
    """`with serve(port, **settings) as server`, for a test that needs its own."""
    return serving


@pytest.fixture
def review_depth(monkeypatch):
    """Call it with a depth, and reviews go that deep, however slow the machine."""
    timed = review.review

    def fix(depth):
        monkeypatch.setattr(review, "review", functools.partial(timed, limit=pe.Limit(depth=depth)))

    return fix


@pytest.fixture(scope="module")
def browser():
    playwright = require("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("there is no browser: install Chromium")
    with playwright.sync_playwright() as driver:
        flags = ["--disable-background-networking", "--disable-gpu"]
        with contextlib.closing(
            driver.chromium.launch(executable_path=program, args=flags)
        ) as made:
            yield made


@pytest.fixture
def expect():
    check = require("playwright.sync_api").expect
    check.set_options(timeout=30_000)
    return check


@pytest.fixture
def screen():
    """A test marked `on_both_screens` has this replaced."""
    return "desktop"


@pytest.fixture
def context(browser, screen):
    """A new user's browser. The test fails if a page throws, or asks another host for anything."""
    faults = []
    permissions = ["clipboard-read", "clipboard-write"]
    made = browser.new_context(permissions=permissions, reduced_motion="reduce", **SCREENS[screen])
    made.add_init_script(NO_ANALYSIS)
    made.on("weberror", lambda error: faults.append(error.error))
    made.on("request", lambda r: "http://127.0.0.1:" in r.url or faults.append(r.url))
    yield made
    made.close()
    assert not faults


@pytest.fixture
def open_tab(context, server, screen, expect):
    def opened(fragment="", url=server.url):
        tab = Tab(context.new_page(), expect, touch=screen != "desktop")
        tab.goto(url + fragment)
        tab.wait_until_ready()
        return tab

    return opened
