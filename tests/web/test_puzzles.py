"""Reasons and puzzles on the page."""

import pytest
from browser_tab import lines_of, on_both_screens

import pyengine as pe


@pytest.fixture
def pose():
    """Makes a tab's puzzles an open three, which k8 or g8 wins in two moves."""
    puzzle = {"moves": ["h8", "a1", "i8", "a3", "j8", "o1"], "solution": ["k8", "g8", "l8"]}
    return lambda tab: tab.route("**/api/puzzle", lambda route: route.fulfill(json=puzzle))


def test_a_hint_gives_its_reason_and_shows_the_threat(open_tab, expect):
    tab = open_tab("#moves=h8g8i8a3j8a5k8")
    tab.click("#mode-play")
    tab.click("#hint")
    tab.says("#status", "Hint: l8")
    tab.says("#status-detail", "It blocks a four")
    expect(tab.locator(".threat")).to_have_count(1)
    tab.place("l8")
    expect(tab.locator(".threat")).to_have_count(0)


def test_a_refused_move_is_explained(open_tab):
    moves = "f8a1g8a3h6a5h7a7"
    tab = open_tab(f"#rule=renju&moves={moves}")
    tab.click("#at-h8")
    tab.says("#notice", pe.Board(moves, rule="renju").why_illegal("h8"))


@on_both_screens
def test_a_puzzle_is_judged_and_defended_and_the_game_waits(open_tab, expect):
    tab = open_tab()
    tab.new_game("person")
    tab.place("a1", "b2")
    tab.click("#puzzle-start")
    tab.says("#puzzle-task", "wins in 3 moves")
    with tab.expect_response("**/api/puzzle") as found:
        tab.check("#puzzle [value='2']")
    puzzle = found.value.json()
    tab.says("#puzzle-task", "wins in 2 moves")
    tab.place(puzzle["solution"][0])
    tab.says("#puzzle-remark", "The defence is")
    tab.has_stones(len(puzzle["moves"]) + 2)
    tab.click("#puzzle-leave")
    tab.has_stones(2)
    tab.place("c3")
    assert lines_of(tab.download()) == ["a1 b2 c3"]
    assert len(tab.kept_games()) == 1


def test_a_wrong_move_is_not_played_and_another_win_is_right(open_tab, pose, expect):
    pose(tab := open_tab())
    tab.click("#puzzle-start")
    tab.check("#puzzle [value='2']")
    tab.says("#puzzle-task", "Black wins in 2 moves")
    tab.click("#at-h9")
    tab.says("#puzzle-remark", "h9 does not win in time")
    tab.has_stones(6)
    tab.place("g8")
    tab.says("#puzzle-task", "Black wins in 1 move")
    tab.click("#puzzle-show")
    expect(tab.locator("#layer-advice .hint")).to_have_count(1)
    tab.place("k8" if tab.locator("#at-k8[aria-label$=empty]").count() else "f8")
    tab.says("#puzzle-task", "Solved")


def test_a_reload_or_a_slow_puzzle_leaves_the_game_as_it_was(open_tab, pose):
    tab = open_tab("#moves=h8i9j10")
    tab.click("#mode-play")
    held = tab.hold("puzzle")
    tab.click("#puzzle-start")
    tab.says("#puzzle-task", "Looking")
    tab.wait_for(lambda: held)
    tab.click("#mode-analyse")
    tab.stands_at(3, "j10")
    pose(tab)
    tab.click("#mode-play")
    tab.click("#puzzle-start")
    tab.has_stones(6)
    tab.reload()
    tab.stands_at(3, "j10")
