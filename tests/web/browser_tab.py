"""A tab with the page in it, and what users do there."""

import re

import pytest
from support import wait_until

import pyengine as pe

on_both_screens = pytest.mark.parametrize("screen", ["desktop", "phone"])
STUDY = "#moves=j10k11l10k9"
FILL_STORAGE = """async ({ tab, browser, trees }) => {
  Object.assign(sessionStorage, tab);
  Object.assign(localStorage, browser);
  const { inDatabase } = await import("./page/js/base/storage.js");
  for (const [id, tree] of Object.entries(trees)) await inDatabase.save(id, tree);
}"""


class Tab:
    """Playwright's Page, with more methods."""

    def __init__(self, page, expect, touch):
        self._page, self._expect, self._touch = page, expect, touch

    def __getattr__(self, name):
        return getattr(self._page, name)

    def wait_until_ready(self):
        self.wait_for_selector("[data-ready]", state="attached")

    def reload(self):
        self._page.reload()
        self.wait_until_ready()

    def says(self, selector, text):
        shown = self.locator(selector).filter(visible=True)
        self._expect(shown).to_contain_text(text, use_inner_text=True)

    def stones(self, side="(Black|White|X|O)"):
        return self.locator("#grid").get_by_label(re.compile(f", {side}$"))

    def has_stones(self, count):
        self._expect(self.stones()).to_have_count(count)

    def move(self, number, point):
        """A move in the list."""
        return self.locator("#moves").get_by_label(re.compile(rf"^Move {number}, \w+ {point}\b"))

    def stands_at(self, number, point):
        self._expect(self.move(number, point)).to_have_attribute("aria-current", "step")

    def place(self, *points):
        for point in points:
            cell = self.locator(f"#at-{point}")
            if self._touch:
                cell.tap()
                cell.tap()
            else:
                cell.click()
            self._expect(cell).not_to_have_attribute("aria-label", f"{point}, empty")

    def fill_fields(self, within, **fields):
        for name, value in fields.items():
            field = self.locator(f"{within} [name={name}]")
            if name == "side":
                self.check(f"{within} [name=side][value={value}]")
            elif isinstance(value, bool):
                field.set_checked(value)
            elif name in ("rule", "time", "opponent"):
                field.select_option(value)
            else:
                field.fill(str(value))

    def new_game(self, opponent, kind="Five in a row", **fields):
        self.click("#new-game")
        self.locator("#new-dialog").get_by_text(kind, exact=True).click()
        self.fill_fields("#new-dialog", opponent=opponent, **fields)
        self.submit("new")

    def submit(self, dialog):
        self.click(f"#{dialog}-dialog [type=submit]")
        self.wait_for_selector(f"#{dialog}-dialog", state="hidden")

    def choose_file(self, content, name="game.sgf"):
        data = content.encode() if isinstance(content, str) else content
        self.click("#open")
        self.set_input_files("#file", {"name": name, "mimeType": "", "buffer": data})

    def open_game(self, game):
        self.choose_file(game if isinstance(game, str) else game.to_sgf())
        self.wait_for_selector("#open-dialog", state="hidden")

    def download(self):
        with self.expect_download() as download:
            self.click("#download")
        self.downloaded_name = download.value.suggested_filename
        (game,) = pe.read_games(download.value.path())
        return game

    def kept_games(self):
        """The text of each row in the list of games."""
        self.click("#games")
        rows = self.locator("#game-list .kept").all_inner_texts()
        self.keyboard.press("Escape")
        return rows

    def hold(self, route):
        """Keep a route's requests waiting. The list that is returned has them."""
        held = []
        self.route(f"**/api/{route}", lambda request: held.append(request))
        return held

    def release(self, route, held):
        self.wait_for(lambda: held)
        for request in held:
            request.continue_()
        self.unroute(f"**/api/{route}")

    def wait_for(self, condition):
        """Playwright only hears from the browser while it is being called."""
        wait_until(lambda: self.evaluate("0") or condition())

    def copy_link(self):
        """The link's fragment."""
        self.click("#copy-link")
        self.says("#notice", "copied")
        link = self.evaluate("navigator.clipboard.readText()")
        return link[link.index("#") :]


def answer(route, move, *rest, mate_plies=None):
    """Stands in for the engine, where a test needs one certain move."""
    line = {"move": move, "score": 0, "mate_plies": mate_plies, "pv": [move, *rest]}
    route.fulfill(json={**line, "win_probability": 0.5})


def lines_of(game):
    """Each line of a game's tree as text, the main line first."""
    ends = [node for node in game.root.walk() if node.next is None]
    return [" ".join(step.text for step in end.path()) for end in ends]
