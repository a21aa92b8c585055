import pickle

import pytest

import pyengine as pe
from pyengine import Board, Color, Game, Limit, Move
from pyengine.review import annotated, review


class Scripted:
    def __init__(self, *moves):
        self.moves, self.limits = list(moves), []

    def play(self, board, limit):
        self.limits.append(limit)
        return pe.Result(Move.parse(self.moves.pop(0)))


def test_undo_against_a_player_takes_back_both_moves():
    game = Game(white=Scripted("a1", "a2"))
    assert (game.can_undo, game.can_redo) == (False, False)
    for move in ("h8", "i8"):
        game.push(move)
        game.step()
    assert game.undo() == [Move.parse("i8"), Move.parse("a2")]
    assert game.board == Board("h8 a1")
    assert (game.can_undo, game.can_redo) == (True, True)
    game.redo()
    assert not game.can_redo
    assert game.board == Board("h8 a1 i8 a2")


def test_a_resignation_ends_the_game_until_it_is_undone():
    game = Game(Board("h8"), white=Scripted())
    game.resign()
    assert game.outcome() == pe.Outcome(Color.WHITE, pe.Termination.RESIGNATION)
    with pytest.raises(pe.IllegalMoveError, match="after the end"):
        game.push("a1")
    with pytest.raises(pe.GameOverError):
        game.step()
    game.undo()
    assert (game.outcome(), game.board) == (None, Board("h8"))


def test_a_players_illegal_move_changes_nothing():
    game = Game(Board("h8"), white=Scripted("h8"))
    with pytest.raises(pe.IllegalMoveError):
        game.step()
    assert (game.board, game.outcome()) == (Board("h8"), None)


def test_a_step_needs_a_player():
    with pytest.raises(pe.InvalidValueError, match="Black has no player"):
        Game().step()


def test_the_clock():
    player = Scripted("a1")
    game = Game(white=player, clock=(1000, 2))
    game.push("h8", time=400)
    game.step()
    assert (player.limits[0].clock, player.limits[0].increment) == (1000, 2)
    assert game.mainline()[0].time_left == 602
    with pytest.raises(pe.IllegalMoveError):
        game.push("i8", time=603)
    assert game.outcome() == pe.Outcome(Color.WHITE, pe.Termination.TIME)


def test_a_hint_is_not_played():
    game = Game(Board("h8 g8 i8 a2 j8 r1 k8"), limit=Limit(depth=2))
    assert str(game.hint()) == "l8"
    assert len(game.moves) == 7


def test_a_new_move_from_an_earlier_position_is_a_variation_and_pickles():
    game = Game(Board("h8 i9 j10"))
    game.goto(1)
    game.push("a1", comment="Far away.")
    twin = pickle.loads(pickle.dumps(game))
    assert [str(node.move) for node in twin.mainline()] == ["h8", "i9", "j10"]
    assert (twin.board, twin.node.comment) == (Board("h8 a1"), "Far away.")


def test_a_review_finds_the_move_that_threw_the_game_away(engine):
    game = Game(Board("h8 h12 i8 i12 j8 j12 r18 k12 k8 l12"))
    moves = review(game, engine, Limit(nodes=5_000))
    blunder = moves[6]
    assert (blunder.number, blunder.is_mistake, blunder.best.score.mate_plies) == (7, True, 3)
    assert moves[-1].score.mate_plies == 1
    assert not moves[-1].is_mistake
    notes = annotated(game, moves).mainline()
    assert f"{blunder.best.move} was better" in notes[6].comment
    assert [node.move for node in notes[5].children] == [blunder.move, blunder.best.move]
    assert not game.mainline()[6].comment


def test_back_and_forward_leave_the_record_whole():
    game = Game(Board("h8 i9"))
    with pytest.raises(pe.NoMoveError, match="end of the line"):
        game.forward()
    game.back()
    game.back()
    with pytest.raises(pe.NoMoveError, match="start of the game"):
        game.back()
    game.forward()
    assert game.board == Board("h8")
    game.push("a1")
    assert [str(node.move) for node in game.mainline()] == ["h8", "i9"]
    assert [str(node.move) for node in game.node.parent.children] == ["i9", "a1"]
