"""The page, in a real browser."""

import re

import pytest
from support import require, wait_until

import pyengine as pe

STUDY = "#moves=j10k11l10k9"


@pytest.fixture
def expect():
    check = require("playwright.sync_api").expect
    check.set_options(timeout=30_000)
    return check


def stones(page, side=".*"):
    return page.get_by_role("gridcell", name=re.compile(f", (?!empty|forbidden){side}$"))


def new_game(page, opponent, kind="Five in a row", **fields):
    page.click("#new-game")
    page.locator("#new-dialog").get_by_text(kind, exact=True).click()
    page.select_option("[name=opponent]", opponent)
    for name, value in fields.items():
        field = page.locator(f"#new-dialog [name={name}]")
        field.select_option(value) if name == "rule" else field.fill(value)
    page.get_by_role("button", name="Start game").click()
    page.wait_for_selector("#new-dialog", state="hidden")


def test_a_whole_game_by_keyboard(open_page, expect):
    page = open_page()
    new_game(page, "rules", level="1")
    page.focus("#grid")
    for _ in range(9):
        page.keyboard.press("ArrowLeft")
    for count in range(5):
        expect(stones(page)).to_have_count(2 * count)
        page.keyboard.press("Enter")
        page.keyboard.press("ArrowUp")
    expect(page.locator("#status")).to_contain_text("win")
    expect(page.locator("#at-a6")).to_have_attribute("aria-label", "a6, Black")
    expect(page.locator("#layer-win > *")).to_have_count(1)
    page.keyboard.press("u")
    expect(stones(page)).to_have_count(8)


def test_tictactoe_by_mouse(open_page, expect):
    page = open_page()
    new_game(page, "perfect", "Tic-tac-toe")
    for count in range(0, 9, 2):
        expect(stones(page)).to_have_count(count)
        if "O wins" in page.inner_text("#status"):
            break
        page.get_by_role("gridcell", name="empty").first.click()
    expect(page.locator("#status")).to_have_text(re.compile("O wins|Draw", re.IGNORECASE))


def test_analysis_starts_and_stops(open_page, expect, server):
    page = open_page(STUDY)
    expect(page.locator("#lines li").first).to_be_visible()
    assert server.searching()
    page.click("#stop")
    wait_until(lambda: not server.searching())
    page.click("#start")
    expect(page.locator("#stop")).to_be_visible()
    wait_until(server.searching)
    page.close()
    wait_until(lambda: not server.searching())


def test_a_file_opens_with_its_text_as_text_and_downloads(open_page, expect, tmp_path):
    markup = "<img src=x onerror=boom()>"
    game = pe.Game(pe.Board("h8 i9", size=15), black_name=markup)
    game.push("j10", comment=markup)
    game.save(tmp_path / "game.sgf")
    page = open_page()
    page.click("#open")
    page.set_input_files("#file", tmp_path / "game.sgf")
    expect(stones(page)).to_have_count(3)
    expect(page.locator("#comment")).to_have_text(markup)
    expect(page.locator(".record")).to_contain_text(f"{markup} ")
    expect(page.locator("main img")).to_have_count(0)
    with page.expect_download() as download:
        page.click("#download")
    (saved,) = pe.read_games(download.value.path())
    assert (saved.board, saved.black_name, saved.node.comment) == (game.board, markup, markup)


def test_tabs_keep_their_own_games_through_a_reload_and_a_link(open_page, expect):
    tabs = open_page(), open_page()
    for page, point in zip(tabs, ("a1", "r18"), strict=True):
        new_game(page, "rules")
        page.click(f"#at-{point}")
        expect(stones(page)).to_have_count(2)
    for page, point in zip(tabs, ("a1", "r18"), strict=True):
        page.reload()
        expect(stones(page, "Black")).to_have_attribute("aria-label", f"{point}, Black")
    tabs[1].click("#copy-link")
    expect(tabs[1].locator("#notice")).to_contain_text("copied")
    link = tabs[1].evaluate("navigator.clipboard.readText()")
    expect(stones(open_page(link[link.index("#") :]), "Black")).to_have_id("at-r18")


def test_renju_shows_forbidden_points(open_page, expect):
    page = open_page("#size=15&rule=renju&moves=f8a1g8a3h6a5h7a7")
    expect(page.get_by_role("gridcell", name="forbidden")).to_have_id("at-h8")


def test_it_fits_a_phone(open_page):
    page = open_page(STUDY)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#board").bounding_box()["width"] > 320
