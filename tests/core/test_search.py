import itertools
import random
import statistics

import numpy as np
import pytest
from labelled import labelled_positions
from support import BLOCKED, FIXTURES, QUIET, VARIANTS, clustered_game, probe, run_python

import pyengine as pe
from pyengine._native import LEVELS
from pyengine.engine import MATE
from pyengine.lab.openings import Recipe, generate_openings


def minimax(position, depth, ply, empty):
    """No window and no hash table, over the core's own moves and evaluation."""

    def after(move):
        position.make(move)
        value = -minimax(position, depth - 1, ply + 1, empty - 1)
        position.unmake()
        return value

    plies, blocks = position.judge()
    if plies:
        return MATE - ply - plies if plies > 0 else ply - plies - MATE
    if not empty:
        return 0
    if blocks:
        return max(map(after, blocks))
    if depth <= 0:
        plies = position.fours()[0]
        return MATE - ply - plies if plies else position.value()
    doomed, moves = position.moves()
    return max([*map(after, moves), *[ply + doomed - MATE] * bool(doomed)], default=0)


@pytest.mark.parametrize("variant", VARIANTS + BLOCKED, ids=str)
@pytest.mark.parametrize("evaluation", ["auto", "patterns"])
def test_plain_alpha_beta_equals_minimax(variant, evaluation):
    options = {"crop_margin": 1, "evaluation": evaluation}
    engine = pe.Engine(hash_mb=1, params=pe.Params(selective=False, **options))
    compared = 0
    for seed in range(12):
        board = clustered_game(seed, 1 + seed % 6 * 2, spread=1, **variant)
        position = probe(board, **options)
        if not position.judge()[0] and position.moves()[1]:
            engine.new_game()
            result = engine.analyse(board, pe.Limit(depth=3))
            empty = board.width * board.height - len(board.moves) - len(board.blocked)
            assert result.score == minimax(position, result.depth, 0, empty), board
            compared += 1
    assert compared


def test_every_line_of_several_has_its_exact_score():
    board = clustered_game(5, 6, size=9)
    engine = pe.Engine(hash_mb=1, params=pe.Params(selective=False))
    lines = engine.analyse(board, pe.Limit(depth=3), multipv=6).lines
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)
    for line in lines:
        assert engine.analyse(board, pe.Limit(depth=3), root_moves=[line.move]).score == line.score


def test_every_cpu_level_has_one_signature():
    if len(LEVELS) < 2:
        pytest.skip("this CPU runs only one level")
    code = """
        import pyengine as pe
        print(pe.build_info()["cpu_level"])
        for evaluation in ("network", "patterns"):
            print(pe.bench(10, params=pe.Params(evaluation=evaluation)).signature)
    """
    runs = [run_python(code, env={"PYENGINE_CPU": level}).split() for level in LEVELS]
    assert [run[0] for run in runs] == list(LEVELS)
    assert len({tuple(run[1:]) for run in runs}) == 1


@pytest.mark.parametrize("evaluation", ["network", "patterns"])
def test_the_short_tactics(evaluation):
    engine = pe.Engine(hash_mb=4, params=pe.Params(evaluation=evaluation))
    rows = labelled_positions("short-tactics-18.tsv")
    assert len(rows) == 400
    for row in rows:
        engine.new_game()
        result = engine.play(row["board"], pe.Limit(nodes=10_000))
        assert result.move in [pe.Move.parse(move) for move in row["right_moves"].split()], row
        if row["kind"].startswith("win"):
            assert result.score.mate_plies == int(row["kind"][3:])


def test_a_claimed_mate_is_delivered_in_time_against_an_uncropped_defence(engine):
    defender = pe.Engine(hash_mb=4, params=pe.Params(crop_margin=None))
    claims = 0
    for row in labelled_positions("forced-wins-18.tsv")[:25]:
        board, winner = row["board"], row["board"].turn
        engine.new_game()
        plies = engine.analyse(board, pe.Limit(nodes=50_000)).score.mate_plies
        if plies:
            claims += 1
            for _ in range(plies):
                if not board.is_game_over():
                    player = engine if board.turn is winner else defender
                    board.push(player.play(board, pe.Limit(nodes=50_000)).move)
            assert board.outcome().winner is winner
    assert claims > 10


@pytest.mark.parametrize("rule", list(pe.Rule))
def test_a_mate_once_found_only_comes_nearer_however_short_the_later_searches(rule):
    engines = {color: pe.Engine(hash_mb=16, seed=0) for color in pe.Color}
    long_claims = 0
    for seed in range(100):
        board, due = clustered_game(seed, 6, size=15, rule=rule), {}
        while not board.is_game_over():
            limit = pe.Limit(nodes=1 if board.turn in due else 1_000)
            result = engines[board.turn].play(board, limit)
            plies = result.score.mate_plies or 0
            if board.turn in due:
                # One ply plays a winning double three, but does not score it as a mate.
                # The next turn shows whether it was one.
                assert 0 < (plies or 5) <= due[board.turn], board
                due[board.turn] = (plies or 5) - 2
            elif plies > 0:
                long_claims += plies >= 9
                due[board.turn] = plies - 2
            board.push(result.move)
    assert long_claims > 10


def test_the_narrowest_search_invents_no_mate(engine):
    tuning = {"shortlist_span": 64, "shortlist_depth": 4000, "count_base": 16, "count_slope": 0}
    narrow, claims = pe.Engine(hash_mb=1, params=pe.Params(tuning=tuning)), 0
    for seed in range(150):
        board = clustered_game(seed, 14, size=15)
        if plies := narrow.analyse(board, pe.Limit(nodes=3_000)).score.mate_plies:
            claims += abs(plies) > 5
            verdict = engine.solve(board, pe.Limit(nodes=3_000_000)).verdict
            assert verdict is (pe.Verdict.WIN if plies > 0 else pe.Verdict.LOSS), board
    assert claims > 20


def test_any_corner_of_the_tunables_ranges_plays():
    rng, board = random.Random(0), pe.Board(QUIET)
    for _ in range(100):
        tuning = {name: rng.choice([each.low, each.high]) for name, each in pe.tunables().items()}
        engine = pe.Engine(hash_mb=1, params=pe.Params(tuning=tuning))
        result = engine.analyse(board, pe.Limit(nodes=3_000))
        assert board.is_legal(result.move)
        assert result.score.mate_plies is None


def test_a_forbidden_block_is_a_loss_with_a_legal_move_at_once(engine):
    board = pe.Board.setup("f8 g8 h6 h7 c3", "d4 e5 f6 g7", pe.Color.BLACK, size=15, rule="renju")
    assert pe.Move.parse("h8") in board.forbidden_moves
    result = engine.play(board, pe.Limit(time=1000))
    assert board.is_legal(result.move)
    assert result.score.mate_plies == -2


def test_white_wins_by_a_foul(engine):
    stones = {"black": "f8 g8 h6 h7 c3", "white": "d4 e5 f6", "turn": pe.Color.WHITE, "size": 15}
    result = engine.play(pe.Board.setup(**stones, rule="renju"), pe.Limit(nodes=10_000))
    assert (str(result.move), result.score.mate_plies) == ("g7", 3)
    assert engine.play(pe.Board.setup(**stones), pe.Limit(nodes=10_000)).score.mate_plies != 3


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@pytest.mark.parametrize("level", [1, 5, None])
def test_whole_games_have_only_legal_moves_and_lines(variant, level):
    board, engine = pe.Board(**variant), pe.Engine(hash_mb=1, level=level, seed=1)
    while not board.is_game_over():
        result = engine.play(board, pe.Limit(nodes=300))
        line = board.copy()
        for move in result.pv:
            line.push(move)
        assert result.pv[0] == result.move
        board.push(result.move)


def test_an_unfinished_iteration_does_not_flatter_the_mover():
    """Two scores in a row are for opposite sides, so their chances add up to 1 on average."""
    openings = generate_openings(100, Recipe(pe.Board(), seed=3, nodes=2_000), workers=1)
    excess = []
    for board in openings:
        engine, scores = pe.Engine(hash_mb=1), []
        while not board.is_game_over() and len(scores) < 40:
            result = engine.play(board, pe.Limit(nodes=1_000))
            scores.append(result.score)
            board.push(result.move)
        chances = [score.win_probability for score in scores if score.mate_plies is None]
        excess += [one + other - 1 for one, other in itertools.pairwise(chances)]
    assert abs(statistics.fmean(excess)) < 0.01


def test_no_level_says_that_a_won_position_is_lost():
    board = pe.Board("h8 i9 f8 j9 g9 i7 h10 i8 g8 i11", size=15)
    assert pe.Engine().solve(board, pe.Limit(nodes=10**6)).verdict is pe.Verdict.WIN
    for level, seed in itertools.product(range(1, 7), range(60)):
        result = pe.Engine(level=level, seed=seed).play(board, pe.Limit(nodes=1_000))
        assert (result.score.mate_plies or 0) >= 0
        assert result.stopped_by != "mate" or result.score.mate_plies


@pytest.mark.parametrize("level", [1, 3, 4, 5, 6])
def test_a_levels_mate_is_true_of_the_position(engine, level):
    claims = 0
    for seed in range(150):
        board = clustered_game(seed, 14, size=15)
        result = pe.Engine(level=level, seed=seed).play(board, pe.Limit(nodes=1_000))
        if plies := result.score.mate_plies:
            claims += 1
            engine.new_game()
            truth = engine.analyse(board, pe.Limit(nodes=20_000)).score.mate_plies
            assert 0 < truth / plies <= 1, board
    assert claims > 10


def test_an_analysis_goes_on_to_the_fastest_mate():
    """A search that ends at its first mate says 9."""
    board = pe.Board(
        "l12 k11 g11 m10 j11 m11 m9 n11 l11 l9 o12 n12 l10 n13 n14 m13 l13 l14 o11 m14 m12 k15 j16"
        " m15 k14 n16 o17 m17 m16 o15 j15 i16 p14 l15 n15"
    )
    engine = pe.Engine(hash_mb=16, weights=FIXTURES / "1.1" / "network.weights")
    result = engine.analyse(board, pe.Limit(nodes=10**7))
    assert (result.score.mate_plies, result.stopped_by) == (7, "mate")


@pytest.mark.parametrize("moves", ["h8 h7 h6 h9", "h8", "h8 i9 j10"])
@pytest.mark.parametrize("count", [2, 3, 10])
def test_mirror_images_have_one_score(engine, moves, count):
    board = pe.Board(moves, size=15, rule="renju")
    lines = engine.analyse(board, pe.Limit(depth=8), multipv=count).lines
    assert len({line.move for line in lines}) == count
    scores = {}
    for line in lines:
        after = board.copy()
        after.push(line.move)
        turns = [np.rot90(after.to_numpy(), turn) for turn in range(4)]
        key = min(grid.tobytes() for each in turns for grid in (each, each.T))
        assert scores.setdefault(key, line.score) == line.score
        for move in line.pv[1:]:
            after.push(move)
    assert count < 10 or len(scores) < count


def test_a_dead_position_is_called_a_draw_and_an_open_one_is_not(engine):
    board, limit = pe.Board(size=9), pe.Limit(nodes=5_000)
    for _ in range(44):
        board.push(engine.play(board, limit).move)
    score = engine.analyse(board, limit).score
    assert score.draw_probability > 0.8
    assert score.pov(board.turn.opponent).draw_probability == pytest.approx(score.draw_probability)
    assert engine.analyse(pe.Board(QUIET, size=32), limit).score.draw_probability < 0.15
    assert engine.analyse(pe.Board("h8 a1 i8 a3 j8 a5"), limit).score.draw_probability == 0


@pytest.mark.parametrize(
    "options",
    [
        {"params": pe.Params(evaluation="patterns")},
        {"weights": FIXTURES / "1.1" / "network.weights"},
    ],
)
def test_an_evaluation_that_knows_no_draws_says_so(options):
    result = pe.Engine(hash_mb=1, **options).analyse(pe.Board(QUIET), pe.Limit(depth=2))
    assert result.score.draw_probability is None
