"""What releases of the page stored opens whole. Never regenerate the fixtures.

kept-1.1.json is the storage of a Chromium that used release 1.1.0. For each game it also has the
link and the download that the release gave, and the number of stones on show.
"""

import json
import re
from pathlib import Path

from browser_tab import FILL_STORAGE, lines_of

from pyengine.formats import parse_games

FIXTURES = Path(__file__).with_name("fixtures")
KEPT = json.loads((FIXTURES / "kept-1.1.json").read_text())


def stored_tab(open_tab):
    tab = open_tab()
    tab.evaluate(FILL_STORAGE, KEPT)
    tab.reload()
    return tab


def take_down(tab, name):
    tab.click("#games")
    tab.click(f"#game-list [data-id='{KEPT['games'][name]['id']}'] .kept")
    tab.wait_for_selector("#games-dialog", state="hidden")


def assert_shows(tab, name):
    game = KEPT["games"][name]
    tab.has_stones(game["stones"])
    (downloaded,) = parse_games(game["sgf"])
    if name == "reviewed":  # the release left the review out
        assert lines_of(tab.download()) == lines_of(downloaded)
    else:
        assert tab.download().to_sgf() == downloaded.to_sgf(), name


def test_every_kept_game_of_1_1_opens_whole(open_tab):
    tab = stored_tab(open_tab)
    assert_shows(tab, "a foul")
    for name in KEPT["games"]:
        take_down(tab, name)
        assert_shows(tab, name)
    take_down(tab, "passes")  # once more, now that it is stored in today's form
    assert_shows(tab, "passes")
    take_down(tab, "reviewed")
    tab.says("#accuracy", re.compile(r"100%\s+\d\d%"))
    tab.says("#remark-outlook", "Black has won")
    take_down(tab, "swap2 not yet settled")
    tab.says("#status", "Set a black stone")


def test_the_computer_plays_on_in_a_kept_game_of_1_1(open_tab):
    for name, player in [("against the engine", "level 4"), ("against minimax", "Minimax")]:
        tab = stored_tab(open_tab)
        take_down(tab, name)
        tab.says("#player-white", player)
        tab.place("a15")
        tab.has_stones(KEPT["games"][name]["stones"] + 2)
    tab = stored_tab(open_tab)
    take_down(tab, "resigned to a classic player")
    tab.says("#player-black", "Rules, level 2")
    tab.click("#undo")
    tab.place("a15")
    tab.has_stones(5)


def test_every_link_of_1_1_opens_whole(open_tab):
    for name, game in KEPT["games"].items():
        tab = open_tab(game["link"])
        assert_shows(tab, name)
        tab.close()
