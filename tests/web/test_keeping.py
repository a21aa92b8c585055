"""Files, links and the browser's list of games: nothing is lost, and nothing is misread."""

import json
import random
import socket
from pathlib import Path

from browser_tab import FILL_STORAGE, STUDY, lines_of, on_both_screens
from support import require

import pyengine as pe
from pyengine.formats import games_bytes

STORED = json.loads((Path(__file__).with_name("fixtures") / "stored.json").read_text())
"""What the page wrote, in each version of its links and its storage. Never regenerate these."""
# Black's h8 makes a double three, and the game goes on.
FREESTYLE_PSQ = "Piskvorky 15x15, 11:11, 0\n" + "".join(
    f"{move.x + 1},{move.y + 1},0\n" for move in pe.Board("f8 a1 g8 a3 h6 a5 h7 a7 h8 a9").moves
)


def annotated_game():
    markup = "<img src=x onerror=boom()>"
    game = pe.Game(pe.Board("h8 i9", size=15), black_name=markup, white_name="Zoë", event="Cup")
    game.add_variation("a1 a2", game.node.parent).comment = "Odd."
    game.push("j10", comment=markup, time=1.5)
    game.node.properties["LB"] = ["cc:A"]
    game.resign()
    return game


@on_both_screens
def test_a_file_comes_back_whole_from_a_download_and_from_a_link(open_tab, expect):
    game, tab = annotated_game(), open_tab()
    tab.open_game(game)
    expect(tab.locator("#comment")).to_have_value(game.black_name)
    tab.says("#headline", game.black_name)
    expect(tab.locator("main img, .strip img")).to_have_count(0)
    expect(tab.locator("#layer-captions .caption")).to_have_text("A")
    tab.move(3, "a2").click()
    tab.stands_at(3, "a2")
    assert tab.download().to_sgf() == game.to_sgf()
    linked = open_tab(tab.copy_link())
    linked.stands_at(3, "a2")
    assert linked.download().to_sgf() == game.to_sgf()


def test_a_link_says_what_it_leaves_out_and_a_damaged_one_is_refused(open_tab, server):
    game, tab = annotated_game(), open_tab()
    game.root.comment = random.Random(0).randbytes(20_000).hex()
    tab.open_game(game)
    fragment = tab.copy_link()
    tab.says("#notice", "leaves out the variations and the comments")
    tab.goto(server.url + fragment[:40])
    tab.says("#notice", "cut short")
    tab.goto(server.url + fragment)
    tab.wait_for_selector("#notice", state="hidden")
    linked = tab.download()
    assert (lines_of(linked), linked.result) == (["h8 i9 j10"], game.result)
    assert linked.white_name == "Zoë"


@on_both_screens
def test_a_file_is_never_read_under_the_last_games_rule(open_tab, expect):
    tab = open_tab("#size=9&rule=renju&moves=e5")
    tab.choose_file(FREESTYLE_PSQ, "game.psq")
    tab.says("#question", "There is no rule in game.psq")
    expect(tab.locator("#open-variant [name=width]")).to_be_hidden()
    tab.submit("open")
    tab.says("#headline", "15×15, freestyle")
    tab.has_stones(10)
    tab.click("#open")
    tab.fill("#pasted", "h8 t20")
    tab.click("#open-dialog [type=submit]")
    tab.says("#open-error", "t20")
    tab.fill_fields("#open-variant", width=20, height=20, rule="standard")
    tab.submit("open")
    tab.says("#headline", "20×20, standard")


def test_a_renlib_library_opens_as_a_tree(open_tab):
    game, tab = annotated_game(), open_tab()
    tab.choose_file(games_bytes([game], "renlib"), "book.lib")
    tab.says("#question", "rule")
    tab.submit("open")
    tab.says("#headline", "book.lib · 15×15, renju")
    tab.says("#warnings", "read as renju")
    assert lines_of(tab.download()) == lines_of(game)
    assert tab.downloaded_name == "book.sgf"
    assert tab.kept_games()[0].startswith("book.lib\n15×15, renju · 3 moves, 5 in all")


def test_a_collection_opens_without_its_bad_game_and_shows_warnings(open_tab):
    tab = open_tab()
    start = "(;SZ[15]RU[freestyle]"
    tab.choose_file(f"{start};B[aa]){start};B[aa];W[aa])(;SZ[15]RU[house rules];B[bb];W[cc])")
    tab.says("#skipped", "occupied")
    tab.says("#choice-label", "2 games")
    tab.select_option("#choice", index=1)
    tab.submit("open")
    tab.stands_at(2, "c3")
    tab.says("#warnings", "house rules")


@on_both_screens
def test_no_game_is_lost_to_a_new_game_or_a_closed_tab(open_tab, expect):
    tab = open_tab(STUDY)
    tab.click("#back")
    tab.click("#play-on")
    tab.fill_fields("#new-dialog", opponent="rule")
    tab.submit("new")
    tab.place("a1")
    tab.has_stones(5)
    tab.new_game("person", width=9, height=9)
    tab.place("e5")
    tab.close()
    tab = open_tab(STUDY)
    tab.click("#games")
    games = tab.locator("#game-list li")
    expect(games).to_contain_text(["4 moves", "9×9", "Rules, level 1"])
    games.nth(1).get_by_role("button", name="Delete").dblclick()
    expect(games.nth(1)).to_contain_text("Deleted")
    games.nth(2).get_by_role("button", name="Delete").click()
    games.nth(2).get_by_role("button", name="Undo").click()
    expect(games.nth(2)).not_to_contain_text("Deleted")
    tab.reload()
    tab.click("#games")
    expect(games).to_have_count(2)
    games.nth(1).get_by_role("button", name="Rules").click()
    tab.says("#status", "Your move")
    tab.place("r18")
    tab.has_stones(7)


def test_two_tabs_that_change_one_game_keep_both_versions(open_tab, expect):
    tabs = open_tab(STUDY), open_tab(STUDY)
    for tab, point in zip(tabs, ("a1", "r18"), strict=True):
        tab.place(point)
    for tab, point in zip(tabs, ("a1", "r18"), strict=True):
        tab.reload()
        tab.stands_at(5, point)
    tabs[1].click("#games")
    expect(tabs[1].locator("#game-list li")).to_have_count(2)


def test_a_reload_shows_the_tabs_own_game_whatever_another_has_done(open_tab):
    first = open_tab()
    first.new_game("person")
    first.place("h8", "i9", "j10")
    second = open_tab()
    second.click("#games")
    second.click("#game-list .kept")
    second.has_stones(3)
    second.dblclick("#undo")
    second.has_stones(1)
    second.place("a1")
    second.click("#resign")
    second.says("#status", "resignation")
    first.reload()
    first.says("#notice", "Another tab has a newer version")
    first.says("#status", "White to move")
    first.place("k11")
    assert lines_of(first.download()) == ["h8 i9 j10 k11"]
    assert [row.split("\n")[0] for row in first.kept_games()] == ["h8 i9 j10 k11", "h8 a1"]


def test_a_full_storage_is_reported_and_the_game_is_not_listed(open_tab, context, server):
    tab = open_tab()
    quota = {"origin": server.url.rstrip("/"), "quotaSize": 1}
    context.new_cdp_session(tab.main_frame.page).send("Storage.overrideQuotaForOrigin", quota)
    tab = open_tab(STUDY)
    tab.says("#notice", "The browser cannot keep this game: its storage is full. Download it.")
    assert tab.kept_games() == []
    tab.reload()
    tab.has_stones(4)


def test_the_browser_is_asked_to_keep_the_games_for_good(open_tab, context):
    context.add_init_script("if (location.host) navigator.storage.persist = () => { asked = true }")
    assert open_tab(STUDY).evaluate("window.asked")


def test_a_busy_port_leads_to_the_same_one_each_time(serve, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(require("pyengine.web.server"), "DEFAULT_PORT", taken.getsockname()[1])
        with serve(None) as first:
            pass
        with serve(None) as second:
            assert second.url == first.url


def test_kept_games_follow_the_browser_from_port_to_port(
    open_tab, context, serve, tmp_path, expect
):
    def lists(tab, *texts):
        tab.click("#games")
        expect(tab.locator("#game-list .kept")).to_contain_text(list(texts))
        expect(tab.locator("#game-list .kept")).to_have_count(len(texts))

    def has_copies(*texts):
        copies = [path.read_text() for path in tmp_path.glob("*.json")]
        return all(any(text in copy for copy in copies) for text in texts)

    settings = {"backups": tmp_path, "tickets": ["t"]}
    with serve(**settings) as one, serve(**settings) as two:
        here = open_tab("#ticket=t", one.url)
        assert here.url == one.url
        here.new_game("person")
        here.place("h8")
        here.wait_for(lambda: has_copies("h8"))
        there = open_tab(url=two.url)
        lists(there)
        there.says("#locked-out", "second link")
        there.keyboard.press("Escape")
        there.goto(two.url + "#ticket=t")
        lists(there, "h8")
        assert context.cookies() == []
        there.click("#game-list .kept")
        there.has_stones(1)
        there.place("a1")
        there.wait_for(lambda: has_copies("a1"))
        here.place("b2")  # both have changed it, so both versions stay
        here.wait_for(lambda: has_copies("a1", "b2"))
        lists(here, "h8 b2", "h8 a1")
        here.click("#game-list li:has-text('h8 a1') .small")
        here.wait_for(lambda: list(tmp_path.glob("*.deleted.json")))
        lists(open_tab(url=two.url), "h8 b2")


@on_both_screens
def test_caro_and_blocked_points_are_set_up_kept_and_linked(open_tab, expect):
    tab = open_tab()
    tab.new_game("person", rule="caro", blocked=7)
    tab.says("#headline", "18×18, caro, 7 blocked")
    tab.reload()
    expect(tab.locator("#layer-stones .blocked")).to_have_count(7)
    tab.click("#mode-analyse")
    tab.click("#set-up")
    tab.click("#setup-clear")
    tab.check("[name=tool][value=blocked]")
    tab.place("c3")
    tab.click("#setup-done")
    tab.place("h8")
    tab.click("#at-c3")
    tab.says("#notice", "blocked")
    board = pe.Board.setup(blocked="c3", rule="caro", moves="h8")
    assert tab.download().board == open_tab(plain := tab.copy_link()).download().board == board
    tab.fill("#comment", "Now the link holds SGF.")
    assert open_tab(packed := tab.copy_link()).download().board == board
    assert ("sgf" in packed, plain[:4], packed[:4]) == (True, "#v=3", "#v=3")


def test_what_a_file_says_about_its_game_is_shown(open_tab, expect):
    tab = open_tab()
    tab.open_game(
        "(;SZ[15]RU[freestyle]GN[Puzzle 7/a]GC[White to play.];B[hh];W[];B[ih]BM[2]N[Key]"
        "TR[hh]SQ[aa:bb]LB[gh:A])"
    )
    tab.says("#headline", "Puzzle 7/a")
    tab.says("#details", "White to play.")
    tab.says("#node-name", "Key")
    expect(tab.move(2, "pass")).to_be_visible()
    expect(tab.move(3, "i8").locator("em")).to_have_text("??")
    expect(tab.locator("#layer-advice ~ g .caption")).to_have_text([*"△□□□□A"])
    tab.download()
    assert tab.downloaded_name == "Puzzle-7-a.sgf"


def test_an_encoding_that_was_guessed_can_be_named(open_tab, expect):
    tab = open_tab()
    tab.choose_file("(;SZ[15]RU[freestyle];B[hh]C[Ход])".encode("koi8_r"))
    tab.select_option("#encoding", "koi8_r")
    tab.says("#encoding-sample", "Ход")
    tab.submit("open")
    expect(tab.locator("#comment")).to_have_value("Ход")


def test_the_pages_own_link_can_be_pasted(open_tab, server):
    tab = open_tab()
    tab.click("#open")
    tab.fill("#pasted", server.url + STORED["link 2"])
    tab.submit("open")
    tab.stands_at(3, "a2")


def test_another_rule_is_offered_only_where_it_would_help(open_tab, expect):
    tab = open_tab()
    tab.choose_file(b"\x89PNG\r\n\x1a\n" + bytes(100), "board.png")
    tab.says("#open-error", "board.png")
    expect(tab.locator("#question")).to_be_hidden()


def test_the_links_of_every_version_open(open_tab, server):
    tab = open_tab(STORED["link 1"])
    tab.stands_at(2, "i9")
    game = tab.download()
    assert lines_of(game) == ["h8 i9 j10"]
    assert game.board.root() == pe.Board.setup(["a1"], ["b2"], pe.Color.WHITE, (15, 14), 5, "renju")
    tab.goto(server.url + STORED["link 2"])
    tab.stands_at(3, "a2")
    assert tab.download().to_sgf() == annotated_game().to_sgf()


def test_a_tab_that_release_1_1_left_open_can_be_reloaded(open_tab):
    tab = open_tab()
    tab.evaluate(FILL_STORAGE, STORED["storage 2"])
    tab.reload()
    tab.stands_at(3, "a2")
    game = tab.download()
    assert lines_of(game) == ["h8 i9 j10", "h8 a1 a2"]
    assert (game.white_name, game.result) == ("Zoë", annotated_game().result)
    assert game.node.comment == annotated_game().node.comment
