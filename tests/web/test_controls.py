"""Clicks, taps, keys, notices and small screens, in a real browser."""

import re

import pytest
from browser_tab import STUDY, on_both_screens

SIZES = [(320, 568), (360, 740), (568, 320), (844, 390), (768, 1024), (1024, 768), (1280, 720)]
# The controls that lie off the side of the screen, under something, or are too narrow for their
# text. Those in the cards may be scrolled to; the rest must be in view as they are.
MISFITS = """() => [...document.querySelectorAll("#board, .top button, main :is(button, select)")]
  .filter((control) => control.checkVisibility())
  .filter((control) => {
    if (control.closest(".side")) control.scrollIntoView({ block: "center" });
    else scrollTo(0, 0);
    const { left, right, top, bottom } = control.getBoundingClientRect();
    const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    const inView = left >= 0 && right <= innerWidth && top >= 0 && bottom <= innerHeight + 1;
    return !inView || !control.contains(hit) || control.scrollWidth > control.clientWidth;
  })
  .map((control) => control.id || control.textContent)"""


def test_the_second_half_of_a_double_click_does_nothing(open_tab, expect, screen):
    tab = open_tab()
    tab.new_game("person")
    for size in [(1280, 720), (360, 740)]:  # the button lies over the cards, then over the board
        tab.set_viewport_size({"width": size[0], "height": size[1]})
        for button in ("[type=submit]", "[data-close]"):
            tab.click("#new-game")
            tab.hover(f"#new-dialog {button}")
            tab.evaluate("() => { window.reached = []; onclick = (e) => reached.push(e.detail) }")
            tab.mouse.down()
            tab.mouse.up()
            expect(tab.locator("#new-dialog")).to_be_hidden()
            tab.mouse.down(click_count=2)
            tab.mouse.up(click_count=2)
            assert tab.evaluate("reached") == [1]
    tab.place("a1", "a2", "a3")
    tab.dblclick("#undo")  # but a step may be repeated
    tab.has_stones(1)


def test_shortcuts_work_wherever_the_focus_is(open_tab, expect):
    tab = open_tab(STUDY)
    for control in ("#back", "#grid", "#line-count", "[data-view=flip]", "#moves [aria-current]"):
        tab.focus(control)
        tab.keyboard.press("ArrowLeft")
        tab.stands_at(3, "l10")
        tab.keyboard.press("r")
        tab.stands_at(4, "k9")
    tab.keyboard.press("u")
    tab.stands_at(3, "l10")
    tab.keyboard.press("Shift+ArrowUp")
    tab.keyboard.press("Enter")
    tab.stands_at(4, "j9")
    tab.keyboard.press("ArrowUp")
    tab.stands_at(4, "k9")
    tab.focus("#theme")
    expect(tab.locator(".cursor")).to_have_count(0)
    tab.keyboard.press("Tab")
    expect(tab.locator(".cursor")).to_have_count(1)
    tab.click("#mode-play")
    tab.keyboard.press("u")
    tab.has_stones(3)


@on_both_screens
def test_a_notice_ends_with_its_cause_and_moves_nothing(open_tab, expect):
    tab = open_tab("#size=15&rule=renju&moves=f8a1g8a3h6a5h7a7")
    places = [tab.locator(part).bounding_box() for part in ("#back", "#board")]
    tab.click("#at-h8")
    tab.says("#notice", re.compile("^h8 is forbidden"))
    assert tab.evaluate(MISFITS) == []
    assert [tab.locator(part).bounding_box() for part in ("#back", "#board")] == places
    tab.click("#back")
    expect(tab.locator("#notice")).to_be_hidden()


def test_everything_fits_every_screen_and_the_steps_stay_put(open_tab, expect, review_depth):
    review_depth(2)
    tab = open_tab("#moves=j10a1k10a3l10a5m10a7n10")
    tab.click("#review")
    expect(tab.locator("#summary")).to_be_visible()
    for mode in ("#mode-analyse", "#mode-play"):
        tab.click(mode)
        for width, height in SIZES:
            tab.set_viewport_size({"width": width, "height": height})
            assert tab.evaluate(MISFITS) == [], (mode, width, height)
            assert tab.evaluate("document.documentElement.scrollWidth") == width
            assert tab.locator("#board").bounding_box()["width"] > 0.7 * min(width, height)
    tab.set_viewport_size({"width": 320, "height": 568})
    tab.click("#mode-analyse")
    place = tab.locator("#back").bounding_box()
    tab.click("#back")
    tab.stands_at(8, "a7")
    assert tab.locator("#back").bounding_box() == place


@pytest.mark.parametrize("screen", ["phone"])
def test_a_tap_only_aims_where_the_points_are_small(open_tab, expect):
    tab = open_tab(STUDY)
    for point in ("a1", "b2"):
        tab.tap(f"#at-{point}")
        expect(tab.locator("#layer-pointer .ghost")).to_have_attribute("data-point", point)
        tab.says("#notice", f"Tap {point} again to place the stone")
    tab.tap("#at-b2")
    tab.stands_at(5, "b2")
    tab.click("#mode-play")
    tab.new_game("person", "Tic-tac-toe")
    tab.tap("#at-a1")
    tab.has_stones(1)


@pytest.mark.parametrize("screen", ["568x320", "360x640", "320x568"])
def test_on_a_small_phone_each_answer_is_in_sight(open_tab, expect):
    def in_sight(*parts):
        for part in parts:
            expect(tab.locator(part)).to_be_in_viewport(ratio=0.9)

    tab = open_tab()
    tab.new_game("person")
    in_sight("#board", "#status", "#headline")
    tab.place("h8", "a1", "i8", "a3", "j8", "a5")
    tab.click("#mode-analyse")
    tab.click("#delete")
    in_sight("#notice")
    tab.click("#notice-action")
    tab.click("#solve")
    tab.says("#proved", "Black wins")
    in_sight("#proved", "#board")
    tab.click("#set-up")
    in_sight("#setup .status", "#setup-done", "#board")
    tab.choose_file("h8 i9", "moves.txt")
    in_sight("#open-dialog [type=submit]", "#open-variant [name=rule]")


def test_numbers_stay_on_their_stones(open_tab):
    # Pairs of each colour, shifted from row to row, never make a line.
    points = [(x, y) for y in range(32) for x in range(32)]
    black, white = ([p for p in points if (p[0] // 2 + p[1]) % 2 == side] for side in (0, 1))
    column = [*"abcdefghijklmnopqrstuvwxyz", "aa", "ab", "ac", "ad", "ae", "af"]
    moves = [f"{column[x]}{y + 1}" for pair in zip(black, white, strict=True) for x, y in pair]
    tab = open_tab("#size=32&moves=" + "".join(moves[:1002]))
    tab.check("[data-view=numbers]")
    widths = tab.eval_on_selector_all(
        "#layer-marks text", "all => all.map((t) => t.getComputedTextLength() * t.getScreenCTM().a)"
    )
    assert len(widths) == 1002
    assert max(widths) < 0.8 * tab.locator("#layer-stones .body").first.bounding_box()["width"]


def test_the_routes_page_needs_no_other_host_and_can_try_a_route(context, server, expect):
    page = context.new_page()
    page.goto(server.url + "docs")
    route = page.locator("section", has_text="POST /api/position")
    route.get_by_role("button", name="Send").click()
    expect(route.get_by_role("status")).to_contain_text('"black":["h8"]')
    expect(page.locator("#PlayRequest")).to_contain_text("seed")
