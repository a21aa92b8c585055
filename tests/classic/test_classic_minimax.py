import _thread
import itertools
import math
import pickle
import threading

import pytest
from classic.uncompiled import compiled_classic, plain_classic
from support import FIXTURES, clustered_game, lattice

import pyengine as pe
from pyengine import classic
from pyengine.classic import MinimaxPlayer


def tictactoe(moves=""):
    return pe.Board(moves, size=3, connect=3)


def named(values):
    return {str(move): value for move, value in values.items()}


def test_the_whole_tictactoe_tree_has_its_known_size():
    result = MinimaxPlayer(alpha_beta=False).play(tictactoe(), pe.Limit(time=600))
    assert (result.games, result.nodes) == (255_168, 549_946)
    assert (result.depth, result.stopped_by) == (9, pe.StoppedBy.EXHAUSTED)
    assert list(result.values.values()) == [0] * 9


@pytest.mark.parametrize(
    ("options", "nodes"),
    [
        ({}, 34_203),
        ({"all_scores": False}, 20_866),
        ({"all_scores": False, "scoring": "unit"}, 16_811),
    ],
)
def test_alpha_beta_on_the_whole_tictactoe_tree(options, nodes):
    assert MinimaxPlayer(**options).play(tictactoe()).nodes == nodes


@pytest.mark.parametrize(("margin", "moves"), [(None, 323), (2, 24), (1, 8), (32, 323)])
def test_cropping_around_one_central_stone(margin, moves):
    result = MinimaxPlayer(1, evaluation=classic.runs, crop_margin=margin).play(pe.Board("j10"))
    assert len(result.lines) == moves
    assert result.nodes == moves + 1


def test_the_crop_is_the_bounding_box_cut_off_at_the_edges():
    lines = MinimaxPlayer(1, crop_margin=1).play(pe.Board("a1 d3", size=(9, 7))).lines
    box = {pe.Move(x, y) for x in range(5) for y in range(4)}
    assert {line.move for line in lines} == box - {pe.Move(0, 0), pe.Move(3, 2)}


def test_the_answers_to_the_centre_have_exact_scores():
    result = MinimaxPlayer().play(tictactoe("b2"))
    corners, edges = ["a1", "c1", "a3", "c3"], ["b1", "a2", "c2", "b3"]
    assert named(result.values) == dict.fromkeys(corners, 0) | dict.fromkeys(edges, -4)
    assert [line.score.mate_plies for line in result.lines] == [None] * 4 + [-6] * 4


def test_depth_scoring_takes_the_faster_win():
    result = MinimaxPlayer().play(tictactoe("a1 b1 b2 a2"))
    assert (str(result.move), result.score.mate_plies) == ("c3", 1)
    assert named(result.values)["c3"] == 9
    assert named(result.values)["c1"] == 7


def test_unit_scoring_stops_at_the_first_win():
    board = tictactoe("a1 b1 b2 a2")
    first = MinimaxPlayer(alpha_beta=False, scoring="unit", all_scores=False).play(board)
    assert named(first.values) == {"c1": 1}
    assert first.score.mate_plies == 5  # at the latest
    every = MinimaxPlayer(alpha_beta=False, scoring="unit").play(board)
    assert set(every.values.values()) <= {1, 0, -1}
    assert first.nodes < every.nodes < MinimaxPlayer(alpha_beta=False).play(board).nodes


@pytest.mark.parametrize("evaluation", [classic.open_lines, classic.line_counts, classic.runs])
@pytest.mark.parametrize("seed", range(4))
def test_alpha_beta_changes_the_work_and_not_the_values(seed, evaluation):
    board = clustered_game(seed, 8, size=(5, 4), connect=4)
    plain = MinimaxPlayer(3, False, evaluation).play(board)
    pruned = MinimaxPlayer(3, True, evaluation).play(board)
    best = MinimaxPlayer(3, True, evaluation, all_scores=False).play(board)
    assert pruned.values == plain.values
    assert best.values == {best.move: max(plain.values.values())}
    assert plain.values[best.move] == best.values[best.move]
    assert best.nodes <= pruned.nodes < plain.nodes


def test_each_line_plays_out_to_its_score():
    for line in MinimaxPlayer().play(tictactoe("a1 b1")).lines:
        board = tictactoe(["a1", "b1", *line.pv])
        plies = line.score.mate_plies
        assert len(line.pv) == abs(plies or 7)
        assert board.outcome().winner == (plies and (1 if plies > 0 else -1))


def test_a_seed_repeats_the_choice_among_equal_moves():
    moves = [str(MinimaxPlayer(seed=seed).play(tictactoe("b2")).move) for seed in [*range(24), 0]]
    assert set(moves) == {"a1", "c1", "a3", "c3"}
    assert moves[0] == moves[-1]


def test_connect5_blocks_a_four_before_making_its_own_open_four():
    board = pe.Board.setup("f10 g10 h10 e5", "f5 g5 h5 i5")
    assert str(MinimaxPlayer.connect5().play(board).move) == "j5"


def test_connect5_wins_before_it_blocks():
    board = pe.Board.setup("f10 g10 h10 i10 e5", "f5 g5 h5 i5 e10")
    result = MinimaxPlayer.connect5().play(board, pe.Limit(time=600))
    assert (str(result.move), result.score.mate_plies) == ("j10", 1)


def test_connect5_blocks_an_open_three():
    board = pe.Board.setup("h7 j12 f13", "g10 h10 i10")
    assert str(MinimaxPlayer.connect5().play(board).move) in ("f10", "j10")


def test_the_users_evaluation_gets_real_boards_and_the_players_colour():
    seen = []

    def corner(board, color):
        seen.append((len(board.moves), color))
        return float(board["c3"] is color)

    board = tictactoe("b2")
    assert str(MinimaxPlayer(2, evaluation=corner).play(board).move) == "c3"
    assert set(seen) == {(3, pe.Color.WHITE)}
    assert board == tictactoe("b2")


def test_no_evaluation_outranks_a_win():
    player = MinimaxPlayer(1, evaluation=lambda board, color: math.inf)
    result = player.play(tictactoe("a1 a2 b1 b2"))
    assert [line.score.mate_plies for line in result.lines] == [1, None, None, None, None]


@pytest.mark.parametrize("value", [None, "1", math.nan])
def test_an_evaluation_must_return_a_number(value):
    with pytest.raises(ValueError, match="must return a number"):
        MinimaxPlayer(1, evaluation=lambda board, color: value).play(tictactoe())


@pytest.mark.parametrize("nodes", [1, 2, 17, 100, 1000])
@pytest.mark.parametrize("board", [tictactoe(), pe.Board("e5", size=9)], ids=["small", "large"])
def test_a_node_limit_is_met_exactly(board, nodes):
    result = MinimaxPlayer(evaluation=classic.runs).play(board, pe.Limit(nodes=nodes))
    assert (result.nodes, result.stopped_by) == (nodes, pe.StoppedBy.NODES)
    assert board.is_legal(result.move)


@pytest.mark.parametrize("limit", [pe.Limit(time=0.02), pe.Limit(clock=0.2), pe.Limit(clock=-1)])
def test_an_endless_search_stops_at_its_time_and_still_blocks(limit):
    board = pe.Board.setup("f10 g12 h14 e5", "f5 g5 h5 i5")
    result = MinimaxPlayer().play(board, limit)
    assert result.stopped_by == pe.StoppedBy.TIME
    assert result.depth == 1 or str(result.move) == "j5"


def test_the_limits_depth_bounds_the_players():
    result = MinimaxPlayer(5).play(tictactoe(), pe.Limit(depth=2))
    assert (result.depth, result.nodes, result.stopped_by) == (2, 1 + 9 + 72, pe.StoppedBy.DEPTH)


@pytest.mark.parametrize("build", [plain_classic, compiled_classic])
def test_ctrl_c_ends_an_endless_search(build):
    player, board = build().MinimaxPlayer(), pe.Board("j10")
    timer = threading.Timer(0.05, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        timer.start()
        player.play(board)
    timer.join()
    assert board == pe.Board("j10")
    assert player.play(tictactoe("a1 a2 b1 b2")).score.mate_plies == 1


def test_a_stop_that_comes_before_the_search_is_not_lost():
    player = MinimaxPlayer(4)
    with player.stopping():
        assert player.play(pe.Board("j10")).stopped_by == pe.StoppedBy.STOP
    assert player.play(tictactoe()).depth == 4


def test_a_search_that_could_never_end_is_given_a_time_limit(monkeypatch):
    seconds = itertools.count()
    monkeypatch.setattr("pyengine.classic.players.time.perf_counter", lambda: next(seconds))
    assert MinimaxPlayer().play(pe.Board("j10")).stopped_by == pe.StoppedBy.TIME
    assert MinimaxPlayer().play(tictactoe("b2")).stopped_by == pe.StoppedBy.EXHAUSTED


@pytest.mark.parametrize("turn", list(pe.Color))
def test_the_time_is_read_while_fouls_are_judged(turn, monkeypatch):
    board, ticks = lattice(32, turn), itertools.count()
    monkeypatch.setattr("pyengine.classic.players.time.perf_counter", lambda: next(ticks) / 1000)
    result = MinimaxPlayer.connect5().play(board, pe.Limit(time=0.05))
    assert (result.stopped_by, result.depth < 2) == (pe.StoppedBy.TIME, True)
    assert result.time < 0.06
    assert board.is_legal(result.move)


def test_stop_ends_an_endless_search():
    def stopping(board, color):
        player.stop()
        return 0

    player = MinimaxPlayer(evaluation=stopping)
    assert player.play(pe.Board("j10"), pe.Limit(time=600)).stopped_by == pe.StoppedBy.STOP


@pytest.mark.parametrize(
    "variant",
    [{"size": 7}, {"size": 7, "rule": "renju"}, {"size": (8, 5), "rule": "standard"}],
    ids=str,
)
def test_compiled_and_uncompiled_agree(variant):
    builds = compiled_classic(), plain_classic()
    assert [build.COMPILED for build in builds] == [True, False]
    board = clustered_game(1, 16, **variant)
    for name, depth in (("open_lines", 1), ("line_counts", 1), ("runs", 3)):
        players = (b.MinimaxPlayer(depth, True, getattr(b, name), 1, seed=1) for b in builds)
        fast, slow = (player.play(board) for player in players)
        assert (fast.values, fast.lines, fast.nodes) == (slow.values, slow.lines, slow.nodes)


def test_a_player_that_release_1_1_pickled_after_a_move_plays_on():
    player = pickle.loads((FIXTURES / "1.1" / "played_minimax.pickle").read_bytes())
    assert (player.depth, str(player.play(tictactoe("a1 a2 b1 b2")).move)) == (2, "c1")


def test_players_and_results_pickle():
    player = MinimaxPlayer.connect5(seed=3)
    twin = pickle.loads(pickle.dumps(player))
    result = player.play(pe.Board("j10"))
    assert twin.play(pe.Board("j10")).lines == result.lines
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"depth": 0}, ValueError),
        ({"depth": 1.5}, TypeError),
        ({"crop_margin": 0}, ValueError),
        ({"scoring": "elo"}, ValueError),
        ({"alpha_beta": "no"}, TypeError),
        ({"evaluation": "runs"}, TypeError),
    ],
)
def test_bad_options_are_refused_by_name(arguments, error):
    with pytest.raises(error, match=next(iter(arguments))):
        MinimaxPlayer(**arguments)


@pytest.mark.parametrize("player", [MinimaxPlayer(), classic.RulePlayer()], ids=repr)
def test_a_finished_game_is_refused(player):
    with pytest.raises(pe.GameOverError):
        player.play(tictactoe("a1 a2 b1 b2 c1"), pe.Limit(depth=1))
