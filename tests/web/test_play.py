"""Playing on the page, in a real browser."""

import json
import re

import pytest
from browser_tab import lines_of, on_both_screens
from support import wait_until

import pyengine as pe


def answer(route, move, *rest, mate_plies=None):
    """Stands in for the engine, where a test needs one certain move."""
    line = {"move": move, "score": 0, "mate_plies": mate_plies, "pv": [move, *rest]}
    route.fulfill(json={**line, "win_probability": 0.5})


def test_a_whole_game_by_keyboard(open_tab, expect):
    tab = open_tab()
    replies = iter(["r1", "r3", "r5", "r7"])
    tab.route("**/api/play", lambda route: answer(route, next(replies)))
    tab.new_game("rules", level=1)
    for _ in range(9):
        tab.keyboard.press("ArrowLeft")
    for count in range(5):
        tab.has_stones(2 * count)
        tab.keyboard.press("Enter")
        tab.keyboard.press("ArrowUp")
    tab.says("#status", "win")
    expect(tab.locator("#at-a6")).to_have_attribute("aria-label", "a6, Black")
    expect(tab.locator("#layer-win > *")).to_have_count(1)
    expect(tab.locator("#review-played")).to_be_visible()
    tab.keyboard.press("u")
    tab.has_stones(8)


def test_tictactoe_by_mouse(open_tab, expect):
    tab = open_tab()
    tab.new_game("perfect", "Tic-tac-toe")
    for count in range(0, 9, 2):
        tab.has_stones(count)
        if "O wins" in tab.inner_text("#status"):
            break
        tab.get_by_role("gridcell", name="empty").first.click()
    expect(tab.locator("#status")).to_have_text(re.compile("O wins|Draw", re.IGNORECASE))


def test_renju_shows_forbidden_points(open_tab, expect):
    tab = open_tab("#size=15&rule=renju&moves=f8a1g8a3h6a5h7a7")
    expect(tab.get_by_role("gridcell", name="forbidden")).to_have_id("at-h8")


@on_both_screens
def test_looking_back_and_trying_moves_leave_the_game_as_it_is(open_tab, expect):
    tab = open_tab()
    tab.new_game("person")
    tab.place("h8", "i9", "j10")
    tab.move(1, "h8").click()
    tab.says("#status", "Looking back at move 1")
    expect(tab.locator("#mode-play")).to_have_attribute("aria-pressed", "true")
    tab.has_stones(1)
    tab.click("#resume")
    tab.has_stones(3)
    tab.click("#undo")
    tab.has_stones(2)
    tab.place("a1")
    tab.click("#mode-analyse")
    tab.place("b2")
    tab.click("#mode-play")
    tab.has_stones(3)
    expect(tab.locator("#redo")).to_have_attribute("aria-disabled", "true")
    tab.click("#resign")
    tab.says("#status", "Black wins by resignation")
    game = tab.download()
    assert lines_of(game) == ["h8 i9 a1", "h8 i9 a1 b2", "h8 i9 j10"]
    assert game.result.termination is pe.Termination.RESIGNATION
    assert re.fullmatch(r"\d{4}-\d\d-\d\d", game.date)


def test_a_failed_move_can_always_be_tried_again(open_tab, expect):
    tab = open_tab()
    tab.route("**/api/play", lambda route: route.abort())
    tab.place("h8")
    tab.says("#status-detail", "does not answer")
    tab.copy_link()
    tab.click("#notice-close")
    tab.unroute("**/api/play")
    tab.click("#try-again")
    tab.has_stones(2)
    expect(tab.locator("#status-detail")).to_be_hidden()


def test_the_dialog_keeps_the_level_and_speaks_plainly(open_tab, expect):
    tab = open_tab()
    tab.click("#new-game")
    tab.fill_fields("#new-dialog", level=7)
    for opponent in ("rules", "minimax", "engine"):
        tab.fill_fields("#new-dialog", opponent=opponent)
    tab.says("#level-field", re.compile(r"7 of 10\s+Easiest\s+Strongest"))
    for fields, words in [
        ({"rule": "renju", "width": 4, "height": 4}, "A 4×4 board has no room for 5 in a row."),
        ({"width": 40}, "The width must be a whole number from 3 to 32."),
    ]:
        tab.fill_fields("#new-dialog", **fields)
        tab.click("#new-dialog [type=submit]")
        tab.says("#new-error", words)
    tab.fill_fields("#new-dialog", width=4, connect=4)
    tab.says("#new-variant", "Only five in a row has a choice of rules")
    tab.submit("new")
    tab.says("#headline", "4×4, 4 in a row")
    tab.says("#player-white", "level 7")


@on_both_screens
def test_swap2_between_two_people(open_tab, expect, review_depth):
    tab = open_tab()
    tab.new_game("person", swap2=True)
    tab.place("h8", "i9", "h10")
    tab.says("#status-detail", "second player")
    tab.reload()
    tab.click("#add-stones")
    tab.says("#status", "Set a white stone")
    tab.place("a1", "h9")
    expect(tab.locator("#add-stones")).to_be_hidden()
    tab.click("#take-white")
    tab.says("#player-white", "First player")
    expect(tab.locator("#undo")).to_have_attribute("aria-disabled", "true")
    review_depth(4)
    tab.click("#mode-analyse")
    tab.click("#review")
    tab.says("#accuracy", "–")  # the opening's stones are not held against anyone


@pytest.mark.parametrize("opener", ["you", "computer"])
def test_swap2_against_the_engine(open_tab, expect, opener):
    tab = open_tab()
    tab.new_game("engine", swap2=True, time="0.1", side="black" if opener == "you" else "white")
    if opener == "you":
        tab.place("i9", "a1", "j10")  # far too good for Black to be left to the user
        tab.says("#notice", "takes Black")
        tab.says("#player-white", "You")
    else:
        tab.click("#take-black")
        tab.says("#player-black", "You")
    tab.says("#status", "Your move")
    tab.has_stones(3 if opener == "you" else 4)


def test_pondering_is_off_until_asked_for_and_then_answers_the_expected_move(open_tab, server):
    tab = open_tab()
    asked = []
    tab.on("request", lambda request: asked.append(request.url.split("/")[-1]))
    tab.route("**/api/play", lambda route: answer(route, "i9", "j10"))
    tab.new_game("engine", level=10, time="0.1")
    tab.place("h8")
    tab.has_stones(2)
    assert "analyse" not in asked
    tab.new_game("engine", ponder=True)
    with tab.expect_response("**/api/analyse") as pondered:
        tab.place("h8")
    assert json.loads(pondered.value.request.post_data)["game"]["moves"] == ["h8", "i9", "j10"]
    tab.says("#player-white", "Pondering")
    asked.clear()
    tab.place("j10")
    tab.has_stones(4)
    assert "play" not in asked
    tab.click("#resign")
    wait_until(lambda: not server.searching())


def test_the_page_says_when_the_game_is_proved(open_tab):
    tab = open_tab()
    tab.route("**/api/play", lambda route: answer(route, "i9", mate_plies=7))
    tab.place("h8")
    tab.says("#status-detail", "The game is proved: White wins in 3 moves")
