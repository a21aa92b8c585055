import doctest
from collections import Counter

import pytest

import pyengine as pe
from pyengine import Board, Color, Limit, Move, Swap2, Swap2Choice
from pyengine.classic import RulePlayer

EMPTY = Board(size=15, rule="standard")
QUICK = Limit(nodes=20_000)


def opening_of(moves, *players):
    return Swap2(Board(moves, size=15), *players, limit=Limit(nodes=2000), seed=0)


def test_the_example():
    example = doctest.DocTestParser().get_doctest(Swap2.__doc__, globals(), "Swap2", None, 0)
    assert doctest.DocTestRunner().run(example) == (0, 5)


def test_offers_vary_stay_level_and_are_often_answered_with_two_stones(engine):
    offers = [Board(engine.swap2(EMPTY, QUICK).moves, 15, rule="standard") for _ in range(25)]
    assert len({repr(offer) for offer in offers}) == 25
    deeper = sorted(abs(engine.analyse(each, Limit(nodes=30_000)).score.value) for each in offers)
    assert deeper[12] < 80
    assert 2 in [len(engine.swap2(offer, QUICK).moves) for offer in offers]
    plain = [engine.swap2(offer, Limit(nodes=2000), add_two=False) for offer in offers]
    assert all(choice.color for choice in plain)


def test_a_lopsided_offer_is_simply_taken(engine):
    assert engine.swap2(Board("h8 a1 i8", size=15), QUICK).color is Color.BLACK
    assert engine.swap2(Board("a1 h8 o15", size=15), QUICK).color is Color.WHITE


def test_a_stop_between_two_searches_ends_the_whole_turn(engine, monkeypatch):
    start, searches = engine.analyse, []

    def stop_then_start(*arguments, **options):
        searches.append(arguments)
        if len(searches) == 3:
            engine.stop()
        return start(*arguments, **options)

    monkeypatch.setattr(engine, "analyse", stop_then_start)
    assert len(engine.swap2(EMPTY, Limit(time=1000)).moves) == 3
    assert len(searches) == 3


@pytest.mark.parametrize(
    "limit", [Limit(nodes=1), Limit(depth=2), Limit(time=1e-9), Limit(clock=0)]
)
@pytest.mark.parametrize("variant", [{"size": 3, "connect": 3}, {"size": 5, "rule": "renju"}])
def test_any_limit_and_board_give_an_opening(engine, limit, variant):
    assert Swap2(Board(**variant), engine, engine, limit).play()


@pytest.mark.parametrize(
    ("moves", "color", "seat", "first"),
    [
        ("h8 h9 k11", Color.BLACK, 1, Color.WHITE),
        ("h8 h9 k11", Color.WHITE, 1, Color.BLACK),
        ("h8 h9 k11 a1 a2", Color.BLACK, 0, Color.BLACK),
        ("h8 h9 k11 a1 a2", Color.WHITE, 0, Color.WHITE),
    ],
)
def test_two_people(moves, color, seat, first):
    opening = opening_of(moves)
    opening.take(color)
    assert (opening.seat, opening.colors) == (seat, (first, first.opponent))
    game = opening.game(names=("A", "B"), clock=60)
    assert (game.black_name, game.turn) == ("A" if first is Color.BLACK else "B", Color.WHITE)
    assert f"takes {color.name.title()}" in game.to_sgf()


def test_a_person_against_the_engine_with_undo(engine):
    opening = opening_of("a1 h8", None, engine)
    assert not opening.play()
    opening.push("o15")
    assert opening.play()
    game = opening.game()
    assert (game.black, game.white, len(game.moves)) == (None, engine, 4)
    opening.undo()
    assert (opening.board, opening.colors) == (Board("a1 h8", size=15), None)


def test_a_player_that_knows_only_play_takes_part(engine):
    for players in ((RulePlayer(), engine), (engine, RulePlayer())):
        opening = opening_of("", *players)
        assert opening.play()
        game = opening.game()
        assert Counter([game.black, game.white]) == Counter(players)
        assert (game.black, game.white)[game.play().winner is Color.WHITE] is engine


@pytest.mark.parametrize(
    ("moves", "act", "cause"),
    [
        ("h8 h9", lambda o: o.take(Color.BLACK), "Set stone 3 of 3"),
        ("h8 h9 k11 a1", lambda o: o.take(Color.BLACK), "Set stone 5 of 5"),
        ("h8 h9 k11 a1 a2", lambda o: o.push("a3"), "Take Black or White"),
        ("h8", lambda o: o.push("h8"), "occupied"),
        ("h8", Swap2.step, "caller's turn"),
        ("h8 h9 k11", Swap2.game, "not settled"),
        ("", Swap2.undo, "no stone"),
        ("", lambda o: o.apply(Swap2Choice([])), "adds 0 to 0"),
        ("h8 h9 k11", lambda o: o.apply(Swap2Choice([Move(0, 0)] * 2)), "occupied"),
        ("h8 h9 k11 a1 a2", lambda o: o.apply(Swap2Choice([Move(5, 0), Move(6, 0)])), "2 to 5"),
    ],
)
def test_what_is_refused_changes_nothing(moves, act, cause):
    opening = opening_of(moves)
    with pytest.raises(pe.Error, match=cause):
        act(opening)
    assert (opening.board, opening.is_over) == (Board(moves, size=15), False)


def test_the_engine_opens_around_blocked_points_if_they_leave_room(engine):
    board = pe.Board.setup(size=7, blocked="d4 c3 e5")
    assert all(map(board.is_legal, engine.swap2(board, pe.Limit(nodes=500)).moves))
    cramped = pe.Board.setup(size=3, connect=3, blocked="a1 b1 c1 a2 b2 c2")
    with pytest.raises(pe.InvalidValueError, match="not blocked"):
        engine.swap2(cramped, pe.Limit(nodes=500))
