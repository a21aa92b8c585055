"""What browsers differ in, in Firefox: storage, streams, links, clicks and layout.

Playwright drives only its own build of Firefox, so these go through geckodriver.
"""

import http.client
import json
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from browser_tab import FILL_STORAGE, STUDY
from support import PATIENCE, unavailable, wait_until

KEPT = json.loads((Path(__file__).with_name("fixtures") / "kept-1.1.json").read_text())


class Firefox:
    """The few WebDriver commands that these tests need."""

    def __init__(self, port, program):
        self._port, self._session = port, ""
        options = {"binary": program, "args": ["-headless", "-width=1280", "-height=800"]}
        wanted = {"alwaysMatch": {"moz:firefoxOptions": options}}
        self._session = "/" + self.send("", capabilities=wanted)["sessionId"]

    def send(self, command, method="POST", **body):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)
        path = f"/session{self._session}/{command}".rstrip("/")
        try:
            connection.request(method, path, json.dumps(body) if method == "POST" else None)
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        assert response.status == 200, value
        return value

    def run(self, function, *arguments):
        return self.send(
            "execute/sync", script=f"return ({function})(...arguments)", args=arguments
        )

    def new_tab(self, url):
        """Returns the tab's handle, for `switch`."""
        handle = self.send("window/new", type="tab")["handle"]
        self.switch(handle)
        self.send("url", url=url.split("#")[0] + "docs")
        self.run("() => { sessionStorage['pyengine.analysing'] = false }")
        self.send("url", url=url)
        self.has("[data-ready]")
        return handle

    def switch(self, handle):
        self.send("window", handle=handle)

    def reload(self):
        self.send("refresh")
        self.has("[data-ready]")

    def has(self, selector, count=1):
        wait_until(
            lambda: self.run("(s) => document.querySelectorAll(s).length", selector) == count
        )

    def has_stones(self, count):
        self.has("#layer-stones .stone", count)

    def says(self, selector, text):
        shown = "(s) => [...document.querySelectorAll(s)].filter((e) => e.checkVisibility())"
        wait_until(lambda: text in self.run(f"{shown}.map((e) => e.innerText).join()", selector))

    def click(self, selector, times=1):
        element = self.send("element", using="css selector", value=selector)
        self.run("(element) => element.scrollIntoView({ block: 'nearest' })", element)
        steps = [{"type": "pointerMove", "origin": element, "x": 0, "y": 0}]
        steps += [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}] * times
        self.send("actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])
        self.send("actions", "DELETE")  # or the next click might count as this one's second


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program or not shutil.which("geckodriver"):
        unavailable("there is no Firefox to drive: install it, and geckodriver")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["geckodriver", f"--port={port}", "--websocket-port=0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as driver:
        try:
            wait_until(lambda: is_listening(port))
            browser = Firefox(port, program)
            yield browser
            browser.send("", "DELETE")
        finally:
            driver.terminate()


def test_a_game_is_played_and_a_double_click_while_looking_back_only_returns(firefox, server):
    firefox.new_tab(server.url)
    firefox.click("#at-j10")
    firefox.has_stones(2)
    firefox.click("#moves button")
    firefox.says("#status", "Looking back")
    firefox.click("#at-a1", times=2)
    firefox.says("#status", "Your move")
    firefox.reload()
    firefox.has_stones(2)


def test_a_deletion_is_undone_and_each_tab_keeps_its_own_game(firefox, server):
    first = firefox.new_tab(server.url + STUDY)
    firefox.new_tab(server.url + STUDY)
    firefox.click("#delete")
    firefox.has_stones(3)
    firefox.click("#first")
    firefox.has_stones(0)
    firefox.click("#notice-action")
    firefox.has_stones(4)
    firefox.click("#delete")
    firefox.has_stones(3)
    firefox.switch(first)
    firefox.reload()
    firefox.says("#notice", "Another tab")
    firefox.has_stones(4)


def test_a_review_streams_and_goes_into_a_link(firefox, server, review_depth):
    review_depth(4)
    firefox.new_tab(server.url + "#moves=j10b2k10c3l10d4r18e5a1f6")
    firefox.click("#review")
    firefox.says("#remark-title", "7. r18")
    firefox.run("() => { navigator.clipboard.writeText = async (text) => { window.link = text } }")
    firefox.click("#copy-link")
    firefox.says("#notice", "copied")
    firefox.new_tab(firefox.run("() => window.link"))
    firefox.says("#turning-point", "7. r18 lost the game")


def test_a_kept_game_of_1_1_opens_and_follows_to_another_port(firefox, serve, tmp_path):
    game = KEPT["games"]["passes"]
    settings = {"backups": tmp_path, "tickets": ["t"]}
    with serve(**settings) as one, serve(**settings) as two:
        firefox.new_tab(one.url + "#ticket=t")
        firefox.run(FILL_STORAGE, KEPT)
        firefox.reload()
        wait_until(lambda: len(list(tmp_path.glob("[!.]*.json"))) == len(KEPT["games"]))
        firefox.new_tab(two.url + "#ticket=t")
        firefox.click("#games")
        firefox.has("#game-list li", len(KEPT["games"]))
        firefox.click(f"[data-id='{game['id']}'] .kept")
        firefox.has_stones(game["stones"])
        firefox.says("#moves", "pass")
