"""Analysis, the review, the tree and proofs on the page, in a real browser."""

import itertools
import re

from browser_tab import STUDY, lines_of, on_both_screens
from support import wait_until

import pyengine as pe

LOST_BY_H12 = "#moves=j10k12j13k13i11l12h12k9k11m11n10n12l10m12j12o12"
OPEN_THREE = "#size=15&moves=g8a1h8a3i8a5"
DOUBLE_THREE_NEXT = "#size=15&moves=f8a1g8o1h6a15h7m15"


def test_analysis_starts_and_stops(open_tab, expect, server):
    tab = open_tab(STUDY)
    tab.click("#start")
    expect(tab.locator("#lines li").first).to_be_visible()
    assert server.searching()
    tab.dblclick("#stop")
    wait_until(lambda: not server.searching())
    tab.says("#progress", "stopped")
    tab.click("#start")
    wait_until(server.searching)
    tab.close()
    wait_until(lambda: not server.searching())


def test_scores_are_blacks_whoever_is_to_move_and_wins_are_in_moves(open_tab, expect):
    tab = open_tab(OPEN_THREE)
    tab.click("#start")
    tab.says("#verdict", "Black wins in 2 moves")
    tab.says("#lines", "Black wins in 2 moves")
    tab.says("#progress", "Black to move")
    tab.click("#first")
    tab.place("h8", "a1", "i9")
    tab.says("#progress", "White to move")
    tab.says("#lines li >> nth=0", re.compile(r"Black ([6-9]\d%|wins)"))


@on_both_screens
def test_a_review_makes_plain_which_move_lost(open_tab, expect, review_depth):
    review_depth(17)
    tab = open_tab(LOST_BY_H12)
    tab.click("#review")
    tab.says("#turning-point", "7. h12 lost the game")
    tab.stands_at(7, "h12")
    tab.says("#remark-title", "7. h12")
    tab.says("#accuracy", re.compile(r"\d+%\s+\d+%"))
    expect(tab.locator("#moves em")).to_have_count(16)
    expect(tab.move(7, "h12").locator("em")).to_have_text("??")
    expect(tab.locator(".judged[data-point=h12]")).to_have_text("??")
    expect(tab.locator("#graph-dots i").first).to_be_visible()
    tab.says("#graph-title", "Black's chances by move, depth 17")
    better = tab.locator("#layer-advice .better").get_attribute("data-point")
    tab.says("#better", f"Better: {better}")
    tab.reload()
    tab.click("#better")
    tab.stands_at(7, better)
    tab.says("#title", "Variation")
    # Nothing is known of the variation at the review's depth, so the graph has a gap there.
    expect(tab.locator("#graph-known > g")).to_have_attribute("data-moves", "0-6")
    width = tab.locator("#graph").bounding_box()["width"]
    tab.hover("#graph", position={"x": width - 2, "y": 20})
    tab.says("#graph-tip", "not analysed")
    tab.hover("#graph", position={"x": 2, "y": 20})
    tab.says("#graph-tip", "Start: Black")


def test_a_review_shows_progress_and_can_be_stopped(open_tab, expect, server, review_depth):
    review_depth(60)
    tab = open_tab(STUDY)
    tab.click("#review")
    expect(tab.locator("#review-progress")).to_be_visible()
    wait_until(server.searching)
    tab.click("#review-stop")
    wait_until(lambda: not server.searching())
    expect(tab.locator("#review-progress")).to_be_hidden()


def test_a_game_lost_by_a_foul_says_so(open_tab, review_depth):
    review_depth(4)
    tab = open_tab()
    tab.open_game("(;SZ[15]RU[renju];B[fh];W[aa];B[gh];W[ac];B[hf];W[ae];B[hg];W[ag];B[hh])")
    tab.says("#details", "White wins by Black's foul at h8")
    tab.click("#review")
    tab.says("#turning-point", "Black lost by a foul")
    tab.says("#remark-title", "9. h8 was a foul")
    assert tab.download().node.children[0].forbidden


@on_both_screens
def test_variations_are_entered_promoted_deleted_and_commented(open_tab, expect):
    tab = open_tab(STUDY)
    tab.move(2, "k11").click()
    tab.stands_at(2, "k11")
    tab.place("a1", "b2")
    tab.fill("#comment", "u r h")
    expect(tab.move(4, "b2")).to_have_class("commented")
    tried = tab.download()
    assert lines_of(tried) == ["j10 k11 l10 k9", "j10 k11 a1 b2"]
    assert [node.comment for node in tried.root.walk() if node.comment] == ["u r h"]
    tab.click("#leave-variation")
    tab.stands_at(2, "k11")
    tab.move(4, "b2").click()
    expect(tab.locator("#comment")).to_have_value("u r h")
    tab.click("#promote")
    tab.move(3, "l10").click()
    tab.says("#title", "Variation")
    tab.click("#delete")
    expect(tab.move(4, "k9")).to_have_count(0)
    tab.click("#notice-action")
    tab.stands_at(3, "l10")
    assert lines_of(tab.download()) == ["j10 k11 a1 b2", "j10 k11 l10 k9"]
    tab.click("#delete")
    assert lines_of(tab.download()) == ["j10 k11 a1 b2"]


def test_a_large_library_opens_and_shows_only_the_way_to_the_move(open_tab, expect):
    game = pe.Game(pe.Board(size=15, rule="renju"))
    rows = [[pe.Move(x, y) for x in range(15) for y in ys] for ys in ((0, 1), (5, 6), (10, 11))]
    for first, second in itertools.product(*rows[:2]):
        node = game.root.branch(first).branch(second)
        for third in rows[2][:24]:
            node.branch(third)
    tab = open_tab()
    tab.open_game(game)
    tab.stands_at(3, "a11")
    assert tab.locator("#moves button").count() < 60
    tab.click("#first")
    expect(tab.locator("#layer-marks .option")).to_have_count(30)
    tab.place("o2", "o7", "h8")
    fragment = tab.copy_link()
    tab.says("#notice", "leaves out the variations")
    assert len(lines_of(tab.download())) == 30 * 30 * 24 + 1
    open_tab(fragment).stands_at(3, "h8")


@on_both_screens
def test_a_proof_is_stepped_through_and_answers_any_defence(open_tab, expect):
    tab = open_tab(DOUBLE_THREE_NEXT)
    tab.click("#solve")
    tab.says("#proved", "Black wins in 3 moves")
    tab.click("#proof-step")
    tab.says("#proof-detail", "White to move")
    tab.says("#proved", "Black wins in 2 moves")
    tab.place("o15")
    tab.has_stones(11)
    tab.says("#proved", "Black wins in 1 move")
    tab.locator("#defences button").first.click()
    tab.says("#proved", "Black wins with 5 in a row")
    main, proof = lines_of(tab.download())
    assert (len(main.split()), len(proof.split())) == (8, 13)
    tab.click("#first")
    expect(tab.locator("#proof")).to_be_hidden()


@on_both_screens
def test_a_set_up_has_its_own_size_and_rule_and_is_what_is_shared(open_tab, expect):
    tab = open_tab(STUDY)
    tab.click("#set-up")
    tab.fill_fields("#setup", width=11, height=10, rule="renju")
    tab.says("#headline", "11×10, renju")
    tab.place("a1")
    drafted = pe.Board.setup(["j10", "a1"], ["k9"], pe.Color.BLACK, (11, 10), rule="renju")
    assert tab.download().board == drafted
    assert open_tab(tab.copy_link()).download().board == drafted
    tab.bring_to_front()
    tab.reload()
    tab.click("#setup-done")
    expect(tab.locator("#setup")).to_be_hidden()
    assert tab.download().board == drafted
