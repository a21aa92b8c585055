"""Playing on the page, in a real browser."""

import json
import re

import pytest
from browser_tab import answer, lines_of, on_both_screens
from support import wait_until

import pyengine as pe


def test_a_whole_game_by_keyboard(open_tab, expect):
    tab = open_tab()
    replies = iter(["r1", "r3", "r5", "r7"])
    tab.route("**/api/play", lambda route: answer(route, next(replies)))
    tab.new_game("rule", level=1)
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
    for opponent in ("rule", "connect5", "engine"):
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
    tab.click("#undo")
    tab.says("#status", "Set a black stone" if opener == "you" else "Choose your colour")


def test_pondering_is_off_until_asked_for_and_ends_with_the_turn(open_tab, server):
    tab = open_tab()
    asked = {}
    tab.on("request", lambda request: asked.update({request.url.split("/")[-1]: request}))
    tab.route("**/api/play", lambda route: answer(route, "i9", "j10"))
    tab.new_game("engine", level=10, time="0.1")
    tab.place("h8")
    tab.has_stones(2)
    assert "ponder" not in asked
    tab.new_game("engine", ponder=True)
    tab.place("h8")
    tab.says("#player-white", "Pondering")
    tab.wait_for(lambda: "ponder" in asked and server.ponderer.is_pondering)
    assert json.loads(asked["ponder"].post_data)["expected"] == "j10"
    tab.unroute("**/api/play")
    tab.place("j10")
    tab.has_stones(4)
    assert json.loads(asked["play"].post_data)["pondered"]
    tab.click("#resign")
    wait_until(lambda: not server.searching())


def test_the_page_says_when_the_game_is_proved_until_it_is_not(open_tab, expect):
    tab = open_tab()
    tab.route("**/api/play", lambda route: answer(route, "i9", mate_plies=7))
    tab.new_game("engine", level=10)
    tab.place("h8")
    proved = "The game is proved: White can force a win within 3 moves, whatever you play."
    tab.says("#status-detail", proved)
    tab.reload()
    tab.says("#status-detail", proved)
    tab.route("**/api/play", lambda route: answer(route, "a1"))
    tab.place("j10")
    tab.has_stones(4)
    expect(tab.locator("#status-detail")).to_be_hidden()
    tab.click("#undo")
    tab.says("#status-detail", proved)


@pytest.mark.parametrize(("reply", "wins"), [("k8", True), ("r18", False)])
def test_a_weak_level_promises_nothing(open_tab, expect, server, reply, wins):
    tab = open_tab("#moves=a1h8a3i8a5j8")
    tab.route("**/api/play", lambda route: answer(route, reply, mate_plies=3))
    tab.click("#play-on")
    tab.fill_fields("#new-dialog", level=1)
    tab.submit("new")
    with tab.expect_response("**/api/analyse"):
        tab.place("a7")
    tab.wait_for(lambda: not server.searching())
    if wins:
        tab.says("#status-detail", "force a win within 1 move, but at this level it may miss it")
    else:
        tab.says("#status", "Your move")
        expect(tab.locator("#status-detail")).to_be_hidden()


def test_undoing_a_resignation_brings_redo_back(open_tab):
    tab = open_tab()
    tab.new_game("person")
    tab.place("h8", "i9")
    tab.click("#undo")
    tab.click("#resign")
    tab.says("#status", "resignation")
    tab.click("#undo")
    tab.click("#redo")
    tab.has_stones(2)
    assert lines_of(tab.download()) == ["h8 i9"]


def test_a_resignation_on_the_empty_board_is_kept(open_tab):
    tab = open_tab()
    tab.click("#resign")
    tab.says("#status", "White wins by resignation")
    tab.reload()
    tab.says("#status", "White wins by resignation")


def test_the_list_of_games_follows_undo_and_redo(open_tab):
    tab = open_tab()
    tab.new_game("person", "Tic-tac-toe")
    tab.place("a1", "a2", "b1", "b2", "c1")
    for button, stones, facts in [("#undo", 4, "4 moves, 5 in all\n"), ("#redo", 5, "5 moves · X")]:
        tab.click(button)
        tab.has_stones(stones)
        assert facts in tab.kept_games()[0]


def test_a_click_while_the_computer_is_to_move_is_never_played(open_tab, expect):
    tab = open_tab()
    thinking = tab.hold("play")
    tab.place("h8")
    tab.wait_for(lambda: thinking)
    judging = tab.hold("position")
    answer(thinking.pop(), "i9")
    tab.wait_for(lambda: judging)
    tab.click("#at-a1")
    tab.release("position", judging)
    tab.says("#status", "Your move")
    assert lines_of(tab.download()) == ["h8 i9"]


def test_a_server_that_hangs_is_reported_and_the_game_goes_on(open_tab, context):
    context.add_init_script("""{
      const timeout = AbortSignal.timeout.bind(AbortSignal);
      AbortSignal.timeout = (ms) => timeout(window.patience ?? ms);
    }""")
    tab = open_tab()
    tab.evaluate("window.patience = 2000")
    tab.hold("position")
    tab.click("#at-h8")
    tab.says("#status", "Waiting for the server")
    tab.says("#notice", "does not answer")
    tab.evaluate("window.patience = null")
    tab.unroute("**/api/position")
    tab.place("a1")
    tab.has_stones(2)


@on_both_screens
def test_a_double_click_while_looking_back_only_returns(open_tab, screen):
    tab = open_tab()
    tab.new_game("person", "Tic-tac-toe")
    tab.place("a1", "a2")
    tab.move(1, "a1").click()
    tab.says("#status", "Looking back")
    if screen == "desktop":
        tab.dblclick("#at-c3", delay=50)
    else:  # as one gesture, however slow the machine
        tab.evaluate("""async () => {
          const [cell, now] = [document.getElementById("at-c3"), performance.now()];
          for (const time of [now, now + 200]) {
            const finger = { bubbles: true, pointerType: "touch" };
            cell.dispatchEvent(new PointerEvent("pointerdown", finger));
            const tap = new MouseEvent("click", { bubbles: true });
            cell.dispatchEvent(Object.defineProperty(tap, "timeStamp", { value: time }));
            await new Promise((resolve) => setTimeout(resolve, 50));
          }
        }""")
    tab.says("#status", "X to move")
    assert lines_of(tab.download()) == ["a1 a2"]


def test_each_choice_of_swap2_can_be_undone(open_tab, expect):
    tab = open_tab()
    tab.new_game("person", swap2=True)
    tab.place("h8", "i9", "h10")
    tab.click("#add-stones")
    tab.click("#undo")
    tab.click("#take-white")
    tab.says("#player-white", "Second player")
    tab.reload()
    tab.click("#undo")
    tab.says("#status", "Choose your colour")
    tab.click("#take-black")
    tab.says("#player-black", "Second player")
    assert tab.download().node.comment == "Swap2. The second player takes Black."


def test_renju_brings_its_usual_board_unless_another_was_chosen(open_tab, expect):
    tab = open_tab()
    tab.new_game("person", rule="renju")
    tab.says("#headline", "15×15, renju")
    tab.new_game("person", rule="freestyle")
    tab.says("#headline", "18×18, freestyle")
    tab.new_game("person", width=19, rule="renju")
    tab.says("#headline", "19×18, renju")
