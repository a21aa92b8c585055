"""The levels and the temperature vary their play, and level 1 is easy."""

import re
from collections import Counter

import pytest
from opponents import beginners_share, repeats
from support import FIXTURES, QUIET, ROOT

import pyengine as pe
from pyengine.lab.rating import ladder

SHORT = pe.Limit(nodes=1500)


def self_play(**options):
    engine, board = pe.Engine(**options), pe.Board(QUIET)
    while len(board.moves) < 24 and not board.is_game_over():
        board.push(engine.play(board, SHORT).move)
    return str(board.moves)


@pytest.mark.parametrize("level", range(1, 10))
def test_a_memorised_win_does_not_repeat(level):
    assert repeats(level) <= 2


def test_a_beginner_beats_level_1():
    assert beginners_share(400) >= 0.75


@pytest.mark.parametrize("options", [{"level": 9}, {"params": pe.Params(temperature=1)}])
def test_games_vary_and_a_seed_repeats_one(options):
    games = [self_play(**options, seed=seed) for seed in range(8)]
    assert len(set(games)) >= 6
    assert self_play(**options, seed=3) == games[3]


def test_with_no_temperature_full_strength_does_not_vary():
    assert len({self_play(seed=seed) for seed in range(3)}) == 1


def test_a_temperature_prefers_better_moves_and_reports_their_true_scores():
    board, limit = pe.Board(QUIET), pe.Limit(depth=1)
    # A network that never changes, since the position must have several moves of about one score.
    weights = FIXTURES / "v1" / "network.weights"

    def plain(temperature):
        params = pe.Params(selective=False, crop_margin=1, temperature=temperature)
        return pe.Engine(params=params, weights=weights, seed=1)

    analysis = plain(9).analyse(board, limit, 12)
    assert analysis.lines == plain(0).analyse(board, limit, 12).lines
    scores, losses = {line.move: line.score.value for line in analysis.lines}, Counter()
    for temperature in (1, 4):
        engine = plain(temperature)
        for _ in range(150):
            result = engine.play(board, limit)
            assert result.score == scores.get(result.move, result.score)
            losses[temperature] += (analysis.score.value - result.score.value) / 150
    assert 0 < losses[1] < 2 * 25
    assert losses[1] < losses[4] < 2 * 100


def test_no_temperature_gives_up_a_win_or_a_draw():
    engine = pe.Engine(params=pe.Params(temperature=20), seed=1)
    for _ in range(10):
        assert engine.play(pe.Board("h8 a1 i8 a3 j8 r18"), SHORT).score.mate_plies == 3
        game = pe.Game(pe.Board(size=3, connect=3), engine, engine, pe.Limit(depth=9))
        assert game.play().winner is None


def test_a_temperature_is_checked_and_saved(tmp_path):
    with pytest.raises(pe.InvalidValueError, match="temperature must be from 0 to 20"):
        pe.Params(temperature=-1)
    pe.Params(temperature=0.5).save(tmp_path / "warm.toml")
    assert pe.Params.load(tmp_path / "warm.toml").temperature == 0.5


def test_the_manual_has_the_elo_that_ratings_use():
    page = (ROOT / "docs" / "apps.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\d+) \|.*\| (\d+)(?: ± \d+)? \|$", page, re.MULTILINE)
    assert {int(level): int(elo) for level, elo in rows} == ladder()
