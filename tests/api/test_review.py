import contextlib
import pickle
import threading

import pytest
from support import FIXTURES, PATIENCE, QUIET

import pyengine as pe
from pyengine import Board, Color, Game, Limit, Line, Move, Score, tictactoe
from pyengine.review import (
    Review,
    ReviewCancelledError,
    ReviewedMove,
    annotated,
    review,
    score_words,
    win_words,
)

QUICK = Limit(nodes=3_000)
# Black's h8 would make two open threes.
BEFORE_FOUL = "f8 a1 g8 o1 h6 a15 h7 o15"


def reviewed(played, best, color=Color.BLACK, number=1):
    other = Move(1, 1)
    return ReviewedMove(
        number, Move(0, 0), Score(played, color), Line(other, Score(best, color), [other])
    )


@pytest.mark.parametrize(
    ("played", "best", "judgement"),
    [
        (50, 50, "best"),
        (0, 70, "good"),
        (0, 90, "inaccuracy"),
        (0, 180, "mistake"),
        (0, 360, "blunder"),
        (-29_998, 0, "blunder"),
        (3_000, 29_995, "missed win"),
        (-29_998, 29_995, "missed win"),
        (29_981, 29_995, "good"),
        (-29_998, -29_980, "good"),
    ],
)
def test_judgements(played, best, judgement):
    move = reviewed(played, best)
    assert move.judgement == judgement
    assert move.is_flagged == bool(move.better) == (judgement not in ("best", "good"))
    assert move.is_flagged == ("b2 was better" in move.comment()) == (move.accuracy < 62)


def test_the_blame_goes_to_the_move_that_lost_and_not_to_a_later_one():
    game = Game(Board("j10 k12 j13 k13 i11 l12 h12 k9 k11 m11 n10 n12 l10 m12 j12 o12"))
    done = review(game, pe.Engine(hash_mb=16), Limit(depth=17))
    assert done.turning_point is done[6]
    assert done[6].judgement in ("blunder", "missed win")
    assert done.summary()[0].startswith("7. h12 lost the game for Black")
    assert done.accuracy(Color.BLACK) < done.accuracy(Color.WHITE)


def test_a_win_let_slip_is_flagged_though_the_game_was_won(engine):
    done = review(Game(Board("h8 a1 i8 r1 j8 a18 h9 k8")), engine, QUICK)
    slip = done[6]
    assert slip.best.score.mate_plies == 3
    assert slip.judgement == ("good" if slip.score.mate_plies else "missed win")
    done = review(Game(tictactoe.new_board("a1 b1 b2 c3 c1")), engine, QUICK)
    assert [each.judgement for each in done] == ["best", "blunder", "best", "best", "missed win"]
    assert done.turning_point is done[1]
    assert done.loser is None


def test_tictactoe_judgements_are_exact(engine):
    game = Game(tictactoe.new_board("b2 b1 a1 c3 a3 a2 c1"))
    done = review(game, engine)
    assert [score.mate_plies for score in done.scores] == [None, None, 5, 4, 3, 2, 1, 0]
    assert done.summary(names=tictactoe.MARKS)[0].startswith(
        "2. b1 lost the game for O (X wins in 3 moves)."
    )
    assert (done.accuracy(Color.BLACK), done.judgements(Color.WHITE)["blunder"]) == (100, 1)
    assert done.accuracy(Color.WHITE) < 10  # its moves after the blunder do not count
    assert pickle.loads(pickle.dumps(done)).summary() == done.summary()


def test_an_error_that_was_recovered_from_is_not_the_turning_point():
    black, white = Color.BLACK, Color.WHITE
    moves = [(-900, 900, black), (0, 900, white), (-200, 0, black), (600, 600, white)]
    done = Review(reviewed(*each, number) for number, each in enumerate(moves, 1))
    assert (done.loser, done.turning_point.number) == (black, 3)
    assert "was the turning point" in done.summary()[0]


@pytest.mark.parametrize(("steady_moves", "number"), [(0, 1), (1, 1), (2, 4)])
def test_a_worse_position_that_was_held_is_not_yet_lost(steady_moves, number):
    moves = [(-80, 900), *[(-80, -80)] * steady_moves, (-29_990, -80)]
    done = Review(reviewed(*each, number=n) for n, each in enumerate(moves, 1))
    assert done.turning_point.number == number


def test_a_game_that_was_bad_already_is_not_lost_by_one_move():
    done = Review([reviewed(-900, -300)], outcome=pe.Outcome(Color.WHITE, pe.Termination.TIME))
    assert "was Black's worst move" in done.summary()[0]


def test_the_stones_of_an_opening_are_not_held_against_anyone(engine):
    opening = pe.Swap2(Board("a1 r18 a18"))
    opening.take(Color.WHITE)
    game = opening.game()
    game.push("j10")
    done = review(game, engine, QUICK)
    assert [each.in_opening for each in done] == [True, True, True, False]
    assert not any(each.is_flagged or each.is_mistake for each in done[:3])
    assert done.accuracy(Color.BLACK) is None
    assert review(game, engine, QUICK, opening=0)[0].is_flagged


def test_a_game_lost_by_a_foul_says_so(engine, tmp_path):
    text = Game(Board(BEFORE_FOUL, size=15, rule="renju")).to_sgf().rstrip()
    (tmp_path / "foul.sgf").write_text(text[:-1] + ";B[hh])")
    (game,) = pe.read_games(tmp_path / "foul.sgf")
    done = review(game, engine, QUICK)
    assert (len(done), str(done.foul), done.turning_point) == (8, "9. h8", done.foul)
    assert done.summary()[1] == "Black lost by a foul: 9. h8 is forbidden as a double three."
    assert "by a foul" in annotated(game, done).root.comment


def test_a_game_lost_to_a_forbidden_block_says_so(engine):
    board = Board("f8 i9 g8 j10 h6 k11 m13 a1 h7 l12 o1 h8", size=15, rule="renju")
    assert review(Game(board), engine, QUICK).foul_words == (
        "Black could not block without a foul: h8 is forbidden as a double three."
    )


def test_with_no_limit_every_score_has_one_depth(engine):
    seen = []
    game = Game(Board(QUIET))
    done = review(game, engine, seconds=0.2, progress=lambda *each: seen.append(each))
    shares = [share for share, _ in seen]
    assert shares == sorted(shares)
    assert seen[-1] == (1, done)
    assert done.depth == max(latest.depth for _, latest in seen if latest) >= 6
    assert len(done.scores) == len(game.moves) + 1
    assert {score.color for score in done.scores} == {Color.BLACK}
    assert review(game, engine, QUICK).depth is None


def test_cancelling_from_another_thread_frees_the_engine(engine):
    cancel = threading.Event()
    threading.Timer(0.05, cancel.set).start()
    with pytest.raises(ReviewCancelledError):
        review(Game(Board(QUIET)), engine, Limit(time=10 * PATIENCE), cancel=cancel)
    assert engine.analyse(Board(), Limit(depth=1)).depth == 1


def test_a_stopped_engine_gives_no_shallow_scores_as_deep_ones(engine):
    game = Game(Board(QUIET))
    with engine.stopping():
        assert review(game, engine).depth is None
    with contextlib.ExitStack() as stack:

        def stop_after_a_round(_, latest):
            if latest:
                stack.enter_context(engine.stopping())

        assert review(game, engine, progress=stop_after_a_round).depth == 6


def test_games_with_no_moves_or_with_set_up_stones(engine):
    nothing = review(Game(), engine)
    assert (nothing, nothing.scores, nothing.accuracy(Color.BLACK)) == ([], [], None)
    done = review(Game(Board.setup(["h8"], [], moves="i9")), engine, QUICK)
    assert [(each.number, each.color) for each in done] == [(1, Color.WHITE)]


@pytest.mark.parametrize("bad", [{"limit": Limit()}, {"seconds": 0}])
def test_a_review_that_would_never_end_or_start_is_refused(engine, bad):
    with pytest.raises(pe.InvalidValueError):
        review(Game(), engine, **bad)


def test_moves_pickled_by_the_first_release_are_judged():
    old = pickle.loads((FIXTURES / "v1" / "more_values.pickle").read_bytes())["reviewed"]
    assert old[-1].judgement == "blunder"
    assert Review(old).turning_point is old[-1]


def test_words():
    assert [win_words(Color.BLACK, plies) for plies in (0, 1, 2, 5, -6)] == [
        "Black has won",
        *["Black wins in 1 move"] * 2,
        *["Black wins in 3 moves"] * 2,
    ]
    assert score_words(Score.mate(-4, Color.BLACK)) == "White wins in 2 moves"
    assert score_words(Score(200, Color.WHITE)) == "Black 27%"
    assert score_words(Score(5_000, Color.WHITE), Color.WHITE) == "White 99%"
