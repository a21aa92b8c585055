"""Pickles that releases wrote open whole, and today's name only public modules."""

import io
import pickle

import pytest
from support import FIXTURES, run_python

import pyengine as pe
from pyengine import classic, formats, gomocup, review
from pyengine.game import Clock

STORED = ["v1/values.pickle", "v1/more_values.pickle", "1.1/values.pickle"]


def stored(name):
    return pickle.loads((FIXTURES / name).read_bytes())


@pytest.fixture(scope="module")
def values():
    return stored("1.1/values.pickle")


def test_the_smaller_values_of_release_1_0():
    values = stored("v1/more_values.pickle")
    assert values["swap2"] == pe.Swap2Choice([], pe.Score(-178, pe.Color.WHITE))
    assert values["bench"] == pe.Bench(1000, 300, 0.5, "avx2")
    assert values["clock"] == Clock(60, 1, 0.05)
    assert values["tunable"][:2] == ("window", 25)
    assert [str(node.move) for node in values["node"].path()] == ["a1", "b2", "c1", "a2"]
    blunder = values["reviewed"][-1]
    assert isinstance(blunder, review.ReviewedMove)
    assert (blunder.judgement, str(blunder.best.move), blunder.loss) == ("blunder", "b1", 0.5)
    assert isinstance(values["minimax"], classic.MinimaxResult)
    assert (values["minimax"].games, values["minimax"].values[pe.Move(1, 0)]) == (29, 9)


def test_boards_and_settings(values):
    assert values["board"] == pe.Board("h8 i9", size=15, rule="renju")
    assert (values["setup"].root().turn, values["setup"].moves) == (pe.Color.WHITE, [pe.Move(2, 2)])
    assert (values["move"], values["rule"]) == (pe.Move(3, 4), pe.Rule.STANDARD)
    assert values["outcome"] == pe.Board("h8 h12 i8 i12 j8 j12 r18 k12 k8 l12").outcome()
    assert values["limit"] == pe.Limit(clock=5, increment=1)
    assert values["params"] == pe.Params(None, False, 1.5, "patterns", {"window": 40})
    assert (values["tunable"].name, values["clock"]) == ("crop_rays", Clock(60, 1))


def test_results_and_proofs(values):
    assert [line.score.mate_plies for line in values["result"].lines] == [3, 3]
    assert values["score"].pov(pe.Color.BLACK).value == 178
    assert values["score"].win_probability == pytest.approx(0.291, abs=0.001)
    for name, plies in [("solution", 7), ("listed_solution", 3)]:
        assert (values[name].proof.plies, values[name].proof.mainline()) == (plies, values[name].pv)
    assert values["draw"].verdict is pe.Verdict.DRAW
    assert (values["verified"][0].plies, values["bench"].nodes) == (13, 1000)
    assert values["swap2_choice"].score.value == -187
    assert (values["rating"].elo, values["rating"].results[1]) == (100, (1, 0, 0))
    assert values["batch"].planes.shape == (1, 4, 15, 15)


def test_games_and_reviews(values):
    game = values["game"]
    assert (game.white_name, game.outcome().winner) == ("Zoë", pe.Color.WHITE)
    assert [str(node.move) for node in game.root.children] == ["c3", "e5"]
    assert [node.comment for node in values["node"].path()] == ["Quiet.", ""]
    values["swap2"].take(pe.Color.WHITE)
    assert values["swap2"].colors == (pe.Color.BLACK, pe.Color.WHITE)
    slip = values["review"].turning_point
    assert (str(slip), slip.judgement) == ("7. r18", "missed win")


def test_games_with_passes(values):
    text = (FIXTURES / "1.1" / "passes.sgf").read_text(encoding="utf-8")
    assert formats.format_games(values["passes"], "sgf") == text
    assert formats.format_games(list(formats.parse_games(text)), "sgf") == text


def test_players_and_errors(values):
    board = pe.Board("a1 a2 b1 b2", size=3, connect=3)
    assert values["random_player"].play(board, pe.Limit(depth=1)).move in board.legal_moves
    for name in ("rule_player", "minimax_player"):
        assert str(values[name].play(board, pe.Limit(depth=2)).move) == "c1"
    assert values["fault"][0] is gomocup.Fault.CRASH
    assert [type(error) for error in values["errors"][-3:]] == [
        pe.FormatError,
        formats.FormatWarning,
        review.ReviewCancelledError,
    ]


@pytest.mark.parametrize("name", STORED)
def test_a_pickle_opens_before_any_import(name):
    code = "import pickle, sys; print(len(pickle.load(open(sys.argv[1], 'rb'))))"
    assert int(run_python(code, FIXTURES / name)) == len(stored(name))


def test_new_pickles_name_only_public_modules(values):
    named = set()

    class Watcher(pickle.Unpickler):
        def find_class(self, module, name):
            named.add(module)
            return super().find_class(module, name)

    Watcher(io.BytesIO(pickle.dumps(values))).load()
    ours = {name for name in named if name.startswith("pyengine.")}
    parts = {"errors", "formats", "game", "gomocup", "review"}
    assert {name[9:] for name in ours if not name.startswith("pyengine.classic")} == parts
