"""Analysis, the review, the tree and proofs on the page, in a real browser."""

import itertools
import re

from browser_tab import STUDY, lines_of, on_both_screens
from support import wait_until

import pyengine as pe

# White leaves an open three alone.
LOST_BY_I11 = "#moves=j9i9h10i8i10h11j10k10j12i11j11j13j8"
# Black could block the three, or make an open four.
LOST_BY_R18 = "#moves=j10b2k10c3l10d4r18e5a1f6"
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


def test_a_line_has_the_movers_chance_and_wins_are_in_moves(open_tab, expect):
    tab = open_tab(OPEN_THREE)
    tab.click("#start")
    tab.says("#verdict", "Black wins in 2 moves")
    tab.says("#lines", "Black wins in 2 moves")
    tab.says("#progress", "Black to move")
    tab.click("#first")
    tab.place("h8", "a1", "i9")
    tab.says("#progress", "White to move")
    tab.says("#lines li >> nth=0", re.compile(r"White [1-4]?\d%|Black wins"))
    tab.place("c2", "o3", "d2", "o1", "e2", "o15")
    tab.says("#verdict", "White wins in 2 moves")
    expect(tab.locator(".candidate.best").first).to_have_text("100")


@on_both_screens
def test_a_review_makes_plain_which_move_lost(open_tab, expect, review_depth):
    review_depth(6)
    tab = open_tab(LOST_BY_R18)
    tab.click("#review")
    tab.says("#turning-point", "7. r18 lost the game")
    tab.stands_at(7, "r18")
    tab.says("#remark-title", "7. r18")
    tab.says("#accuracy", re.compile(r"\d+%\s+\d+%"))
    expect(tab.locator("#moves em").nth(7)).to_be_visible()
    expect(tab.move(7, "r18").locator("em")).to_have_text("??")
    expect(tab.locator(".judged[data-point=r18]")).to_have_text("??")
    expect(tab.locator("#graph-dots i").first).to_be_visible()
    tab.says("#graph-title", "Black's chances by move, depth 6")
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


def test_a_review_has_advice_for_white_and_no_praise_for_a_move_that_is_too_late(
    open_tab, expect, review_depth
):
    review_depth(6)
    tab = open_tab(LOST_BY_I11)
    tab.click("#review")
    expect(tab.locator("#review-stop")).to_be_hidden()
    expect(tab.move(10, "i11").locator("em")).to_contain_text("?")
    tab.move(10, "i11").click()
    tab.says("#remark-outlook", "was better")
    tab.move(12, "j13").click()
    tab.says("#remark-title", "came too late")
    expect(tab.move(12, "j13").locator("em")).to_have_count(0)


def test_a_review_survives_a_download_a_link_and_the_review_of_a_variation(
    open_tab, expect, review_depth
):
    review_depth(6)
    tab = open_tab(LOST_BY_R18)
    tab.fill("#comment", "Mine.")
    tab.click("#review")
    tab.stands_at(7, "r18")
    summary = tab.inner_text("#summary")
    game = tab.download()
    blunder = game.mainline()[6]
    assert "BM" in blunder.properties
    assert "Better: " in blunder.comment
    assert game.node.comment.startswith("Mine.\nReview: ")
    linked, opened = open_tab(tab.copy_link()), open_tab()
    opened.open_game(game)
    for other in (linked, opened):
        assert other.inner_text("#summary") == summary
        other.move(10, "f6").click()
        expect(other.locator("#comment")).to_have_value("Mine.")
        assert other.download().to_sgf() == game.to_sgf()
    review_depth(2)
    tab.click("#better")
    tab.click("#review")
    expect(tab.locator("#review-stop")).to_be_hidden()
    tab.says("#graph-title", "depth 2 to 6")
    tab.says("#title", "Variation")
    after = tab.download().mainline()
    assert [node.comment for node in after] == [node.comment for node in game.mainline()]


def test_a_deletion_can_be_undone_whatever_happens_in_between(open_tab, expect, review_depth):
    review_depth(2)
    tab = open_tab(STUDY)
    reviewing = tab.hold("review")
    tab.click("#review")
    tab.move(3, "l10").click()
    tab.click("#delete")
    tab.release("review", reviewing)
    expect(tab.locator("#review-stop")).to_be_hidden()
    tab.keyboard.press("Home")
    tab.has_stones(0)
    tab.click("#notice-action")
    tab.stands_at(3, "l10")
    tab.click("#delete")
    tab.has_stones(2)
    tab.place("l10", "a1")  # the same move again, with another reply
    tab.fill("#comment", "Later.")
    tab.click("#undo-edit")
    expect(tab.locator("#undo-edit")).to_be_hidden()
    game = tab.download()
    assert lines_of(game) == ["j10 k11 l10 k9", "j10 k11 l10 a1"]
    assert "Later." in game.to_sgf()


def test_a_variation_never_becomes_the_game_by_itself(open_tab):
    tab = open_tab(STUDY)
    tab.place("a1", "a2")
    tab.says("#title", "Variation")
    tab.move(2, "k11").click()
    tab.has_stones(2)
    tab.place("b2")
    assert lines_of(tab.download())[0] == "j10 k11 l10 k9"
    tab.move(3, "l10").click()
    tab.click("#delete")
    assert lines_of(tab.download()) == ["j10 k11", "j10 k11 b2"]


def test_a_game_can_be_entered_on_the_empty_board(open_tab):
    tab = open_tab()
    tab.click("#mode-analyse")
    tab.place("h8", "i9")
    tab.reload()
    tab.place("j10")
    assert lines_of(tab.download()) == ["h8 i9 j10"]


def test_solve_says_when_it_is_waiting_and_when_it_is_not(open_tab):
    tab = open_tab(OPEN_THREE)
    held = tab.hold("solve")
    tab.click("#solve")
    tab.wait_for(lambda: held)
    held.pop().fulfill(status=503, json={"detail": "busy"})
    tab.says("#proved", "Waiting for the server")
    tab.says("#proved", "Solving")
    tab.release("solve", held)
    tab.says("#proved", "Black wins within 2 moves")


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
    tab.says("#proved", "Black wins within 3 moves")
    tab.click("#proof-step")
    tab.says("#proof-detail", "White to move")
    tab.says("#proved", "Black wins within 2 moves")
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
