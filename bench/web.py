"""Measures the browser board. Needs the extra `web`, Playwright and Chromium. Linux only."""

import collections
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

# Milliseconds from a click to the end of the frame that shows its stone.
CLICK = """point => new Promise(done => {
  const began = performance.now(), layer = document.getElementById("layer-stones");
  const painted = () => setTimeout(() => done(performance.now() - began));
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(painted);
  }).observe(layer, { childList: true });
  document.getElementById(`at-${point}`).click();
})"""
STUDY = "#moves=j10k11l10k9"
CLIENTS = 20


def status(pid: int, field: str) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0])


def clicks(browser: Browser, url: str) -> None:
    with browser.new_page() as page:
        page.goto(url + STUDY)
        delays = []
        for point in (f"{column}{row}" for row in (1, 4, 15, 18) for column in "adgmp"):
            page.wait_for_selector("#lines li")
            time.sleep(0.3)
            delays.append(page.evaluate(CLICK, point))
    print(f"A click during analysis: {statistics.median(delays):.0f} ms, at most {max(delays):.0f}")


def closed_tab(browser: Browser, url: str, pid: int) -> None:
    def ticks() -> list[str]:
        return Path(f"/proc/{pid}/stat").read_text().split()[13:15]

    page = browser.new_page()
    page.goto(url + STUDY)
    time.sleep(4)
    began = busy = time.perf_counter()
    page.close()
    seen = ticks()
    while time.perf_counter() - began < 0.8 or time.perf_counter() - busy < 0.1:
        time.sleep(0.01)
        if ticks() != seen:
            seen, busy = ticks(), time.perf_counter()
    print(f"After a tab closes, the server is busy for {busy - began:.2f} s at most")


def crowd(url: str, pid: int) -> None:
    def ask(_: int) -> tuple[int, float]:
        body = json.dumps({"game": {"moves": ["c3", "d4"]}, "time": 1}).encode()
        request = urllib.request.Request(
            f"{url}api/play", body, {"Content-Type": "application/json"}
        )
        began = time.perf_counter()
        try:
            with urllib.request.urlopen(request) as response:
                response.read()
                return response.status, time.perf_counter() - began
        except urllib.error.HTTPError as error:
            return error.code, time.perf_counter() - began

    times = collections.defaultdict(list)
    with ThreadPoolExecutor(CLIENTS) as pool:
        for code, seconds in pool.map(ask, range(10 * CLIENTS)):
            times[code].append(seconds)
    for code, taken in sorted(times.items()):
        print(f"{CLIENTS} clients: {len(taken)} got {code}, within {max(taken):.2f} s")
    print(f"The server's peak memory: {status(pid, 'VmHWM') / 1024:.0f} MB")


def main() -> None:
    command = [sys.executable, "-m", "pyengine", "serve", "--no-open", "--port", "0"]
    home = tempfile.TemporaryDirectory()  # for the server's copies of the games
    environment = {**os.environ, "XDG_CONFIG_HOME": home.name}
    with (
        home,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server,
    ):
        try:
            assert server.stdout
            url = next(word for word in server.stdout.readline().split() if word.startswith("http"))
            with sync_playwright() as driver:
                browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
                clicks(browser, url)
                closed_tab(browser, url, server.pid)
            crowd(url, server.pid)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
