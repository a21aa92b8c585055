import contextlib
import dataclasses
import itertools
import pickle
import threading

import pytest
from reviews import is_better, lost_games
from support import FIXTURES, PATIENCE, QUIET, require

import pyengine as pe
from pyengine import Board, Color, Game, Limit, Line, Move, Score, tictactoe
from pyengine.review import (
    Review,
    ReviewCancelledError,
    ReviewedMove,
    annotated,
    plot,
    review,
    score_words,
    win_words,
)

QUICK = Limit(nodes=3_000)
# Black's h8 would make two open threes.
BEFORE_FOUL = "f8 a1 g8 o1 h6 a15 h7 o15"
THROWN = "h8 h12 i8 i12 j8 j12 r18 k12 k8 l12"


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
        (-800, -600, "good"),
        (-1_000, -600, "inaccuracy"),
        (-3_000, -1_600, "good"),
        (-29_996, -1_600, "blunder"),
        (-29_980, -700, "mistake"),
        (-29_998, -29_980, "blunder"),
        (-29_998, -29_996, "inaccuracy"),
        (-29_996, -29_994, "inaccuracy"),
        (-29_990, -29_988, "good"),
        (-29_990, -29_990, "good"),
        (-29_970, -29_940, "good"),
        (-29_996, -29_996, "too late"),
        (-29_998, -29_998, "too late"),
    ],
)
def test_judgements(played, best, judgement):
    move = reviewed(played, best)
    assert move.judgement == judgement
    assert move.is_flagged == bool(move.better) == (judgement not in ("best", "good", "too late"))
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
    words = ["best", "blunder", "best", "too late", "missed win"]
    assert [each.judgement for each in done] == words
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


def test_playing_in_the_corners_is_not_accurate(engine):
    done = review(Game(Board("j10 a1 k10 r1 l10 a18 m10 r18 n10")), engine, Limit(depth=10))
    assert done.accuracy(Color.WHITE) < 60
    assert (done[5].is_flagged, done[7].judgement) == (True, "too late")
    assert str(done[5].better[0]) in ("i10", "m10")


@pytest.mark.parametrize(
    "moves",
    [
        "j9 i9 h10 i8 i10 h11 j10 k10 j12 i11 j11 j13 j8",
        "j10 j12 k10 l10 k11 l12 l11 k12 m12 j11 j9 n13 i8",
    ],
)
def test_ignoring_an_open_three_is_an_error_even_in_a_bad_position(engine, moves):
    done = review(Game(Board(moves)), engine, Limit(depth=10))
    slip = done[9]
    assert (slip.is_flagged, slip.loss < 0.1, done.turning_point) == (True, True, slip)
    assert slip.advice().startswith(f"Now Black wins in 2 moves. {slip.better[0]} was better")
    assert slip.advice() in done.summary()[0]
    assert is_better(Board(moves), slip, 20_000)


@pytest.mark.parametrize(
    ("moves", "rule", "judgements"),
    [
        ("h8 g8 i8 a1 j8 o1 k8 a15", "freestyle", ("mistake", "blunder")),
        ("h8 a1 i8 o1 j8 a15 k8 o15", "freestyle", ("too late",)),
        ("f8 i9 g8 j10 h6 k11 m13 a1 h7 l12 g7", "renju", ("too late",)),  # h8 is forbidden
    ],
)
def test_a_move_that_ignores_a_four_gets_no_praise(engine, moves, rule, judgements):
    done = review(Game(Board(moves, size=15, rule=rule)), engine, QUICK)
    assert done[-1].judgement in judgements


def test_vain_fours_are_not_offered_as_a_defence(engine):
    """Black has two open threes. White can make two fours, which change nothing."""
    board = Board.setup(
        "h8 i8 j8 h12 i12 j12", "a1 b1 c1 r18 r17 r16", moves="g8", turn=Color.WHITE
    )
    (block,) = review(Game(board), engine, Limit(depth=10))
    assert block.best.score > block.score
    assert (block.judgement, block.better) == ("too late", [])


def test_a_loser_who_made_no_error_is_shown_its_weakest_move():
    moves = [(-700, -600), (-1_000, -800), (-29_950, -1_500)]
    done = Review(reviewed(*each, Color.WHITE, n) for n, each in enumerate(moves, 1))
    assert (done.turning_point.number, done.turning_point.is_flagged) == (2, False)
    assert done.summary() == [
        "White made no clear error. 2. a1 was its weakest move: b2 was a little better."
    ]


def test_a_game_lost_by_small_steps_has_its_largest_flagged():
    slip = reviewed(-870, -600)
    assert (slip.judgement, dataclasses.replace(slip, singled_out=True).judgement) == (
        "good",
        "inaccuracy",
    )
    assert not dataclasses.replace(reviewed(-700, -600), singled_out=True).is_flagged


@pytest.mark.parametrize("loser", list(Color))
def test_the_levels_lost_games_have_a_move_to_learn_from(engine, loser):
    """A small run of bench/reviews.py."""
    taught = 0
    for board in itertools.islice(lost_games(loser, seed=0), 5):
        point = review(Game(board), engine, Limit(depth=10)).turning_point
        assert point.color is loser
        taught += point.is_flagged and is_better(board, point, 100_000)
    assert taught >= 4


def test_a_game_with_passes_is_reviewed_whole(engine):
    game = Game(Board("h8 a1 i8 r1 j8"))
    for move in ("pass", "k8", "pass", "pass", "pass"):
        game.push(move)
    done = review(game, engine, QUICK)
    assert [each.color for each in done] == [Color.BLACK, Color.WHITE] * 5
    assert [str(each) for each in done[4:7]] == ["5. j8", "6. pass", "7. k8"]
    assert (done[5].is_flagged, done[5].score.mate_plies) == (True, -4)
    assert [each.judgement for each in done[7:]] == ["too late", "good", "too late"]
    notes = annotated(game, done).mainline()
    assert [node.move for node in notes[4].children] == [None, done[5].best.move]


def test_annotating_adds_the_better_line_to_a_copy(engine):
    game = Game(Board(THROWN))
    done = review(game, engine, QUICK)
    slip, notes = done[6], annotated(game, done).mainline()
    assert (slip.is_flagged, slip.best.score.mate_plies, done[-1].is_flagged) == (True, 3, False)
    assert f"{slip.best.move} was better" in notes[6].comment
    assert notes[6].properties == {"BM": ["1"]}
    assert [node.move for node in notes[5].children] == [slip.move, slip.best.move]
    assert game.to_sgf() == Game(Board(THROWN)).to_sgf()
    with pytest.raises(pe.InvalidValueError, match="another game"):
        annotated(Game(Board(THROWN.replace("r18", "r17"))), done)


def test_annotating_loses_nothing_and_repeats_nothing(engine):
    game = Game(Board(THROWN), black_name="Ann", event="Club night", date="2020-01-02")
    done = review(game, engine, QUICK)
    before, slip = game.mainline()[5:7]
    game.root.comment, slip.comment, slip.time = "A game.", "Oops.", 2.5
    slip.properties.update(BM=["2"], LB=["aa:A"])
    game.goto(before)
    game.push(done[6].best.move, comment="Mine.")
    game.resign()
    notes = annotated(game, done)
    for old, new in zip(
        [game.root, *game.mainline()], [notes.root, *notes.mainline()], strict=True
    ):
        assert new.comment.startswith(old.comment)
        assert (new.move, new.time, new.ending) == (old.move, old.time, old.ending)
    assert notes.mainline()[6].properties == slip.properties
    assert (notes.black_name, notes.event, notes.date) == ("Ann", "Club night", "2020-01-02")
    assert (notes.result, notes.outcome()) == (game.result, game.outcome())
    assert (notes.node.comment.splitlines()[0], notes.node.children) == ("Mine.", [])
    assert annotated(notes, done).to_sgf() == notes.to_sgf()


def test_the_plot_shows_blacks_chances_and_names_each_error(monkeypatch, tmp_path):
    require("matplotlib")
    from matplotlib.figure import Figure

    drawn, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda *a, **k: (drawn.append(a[0]), save(*a, **k)))
    plot([reviewed(0, 0), reviewed(-200, 0, Color.WHITE, 2)], tmp_path / "chances.svg")
    (panel,) = drawn[0].axes
    curve, error = (line.get_xydata().round().tolist() for line in panel.lines)
    assert (curve, error) == ([[1, 50], [2, 73]], [[2, 73]])
    assert [text.get_text() for text in panel.texts] == ["a1? b2"]
    assert "<svg" in (tmp_path / "chances.svg").read_text()


def test_the_stones_of_an_opening_are_not_held_against_anyone(engine):
    opening = pe.Swap2(Board("a1 r18 a18"))
    opening.take(Color.WHITE)
    game = opening.game()
    game.push("j10")
    done = review(game, engine, QUICK)
    assert [each.in_opening for each in done] == [True, True, True, False]
    assert not any(each.is_flagged for each in done[:3])
    assert done.accuracy(Color.BLACK) is None
    assert review(game, engine, QUICK, opening=0)[0].is_flagged


@pytest.mark.parametrize(
    ("answer", "stones"), [("took Black", 3), ("took White", 3), ("added two", 5), ("won", 0)]
)
def test_nor_are_those_of_a_swap2_match(engine, answer, stones):
    game = Game(Board("a1 r18 a18 r1 j1 j10"))
    game.root.comment = f"Swap2: A opened, and B {answer}."
    assert sum(each.in_opening for each in review(game, engine, QUICK)) == stones


def test_a_game_lost_by_a_foul_says_so(engine, tmp_path):
    text = Game(Board(BEFORE_FOUL, size=15, rule="renju")).to_sgf().rstrip()
    (tmp_path / "foul.sgf").write_text(text[:-1] + ";B[hh])")
    (game,) = pe.read_games(tmp_path / "foul.sgf")
    done = review(game, engine, QUICK)
    assert (len(done), str(done.foul), done.turning_point) == (8, "9. h8", done.foul)
    assert done.summary()[1] == f"Black lost by a foul: 9. {game.board.why_illegal('h8')}."
    assert "double three" in done.summary()[1]
    notes = annotated(game, done)
    assert "by a foul" in notes.root.comment
    assert [node.move for node in notes.last.children] == [done.foul.move, done.foul.best.move]
    assert notes.result == game.result


def test_a_game_lost_to_a_forbidden_block_says_so(engine):
    board = Board("f8 i9 g8 j10 h6 k11 m13 a1 h7 l12 o1 h8", size=15, rule="renju")
    words = review(Game(board), engine, QUICK).foul_words
    assert words.startswith("Black could not block without a foul. h8 is forbidden")
    assert "double three" in words


def test_a_better_move_has_its_reason(engine):
    game = Game(Board("h8 h9 i8 i9 j8 a1"))
    done = review(game, engine, Limit(depth=8))
    assert done[5].reason.startswith("blocks an open three")
    assert done[5].advice().endswith(f". It {done[5].reason}.")
    assert [bool(each.reason) for each in done] == [each.is_flagged for each in done]
    assert done[5].reason in annotated(game, done).last.comment


def test_advice_gives_the_length_of_a_win_once(engine):
    slip = review(Game(Board("h8 g8 i8 a1 j8 a3 k9 a5 k10 a7 r18")), engine, Limit(depth=8))[-1]
    assert slip.advice() == "k8 was better: Black wins in 3 moves. It makes a four-three."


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
    assert score_words(Score.mate(7, Color.BLACK)) == "Black wins within 4 moves"
    assert score_words(Score(200, Color.WHITE)) == "Black 27%"
    assert score_words(Score(5_000, Color.WHITE), Color.WHITE) == "White 99%"
