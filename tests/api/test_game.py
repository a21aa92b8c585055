import pickle

import pytest

import pyengine as pe
from pyengine import Board, Color, Game, Limit, Move


class Scripted:
    def __init__(self, *moves):
        self.moves, self.limits = list(moves), []

    def play(self, board, limit):
        self.limits.append(limit)
        return pe.Result(Move.parse(self.moves.pop(0)))


def test_undo_against_a_player_takes_back_both_moves():
    game = Game(white=Scripted("a1", "a2"))
    for move in ("h8", "i8"):
        game.push(move)
        game.step()
    assert game.undo() == [Move.parse("i8"), Move.parse("a2")]
    assert game.board == Board("h8 a1")
    game.redo()
    with pytest.raises(pe.NoMoveError):
        game.redo()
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


def texts(nodes):
    return " ".join(node.text for node in nodes)


def test_a_pass_is_a_move_like_any_other():
    game = Game(Board("h8 i9"))
    game.push("pass", comment="Why?")
    game.push("j10")
    assert (texts(game.mainline()), game.ply, game.turn) == ("h8 i9 pass j10", 4, Color.BLACK)
    assert (game.moves, game.start) == (Board("h8 i9 j10").moves, Board())
    assert game.board == Board.setup("h8", "i9 j10", Color.BLACK)
    assert [board.turn for _, board in game.positions()] == [Color.BLACK, Color.WHITE] * 2
    for twin in (game.copy(), pickle.loads(pickle.dumps(game))):
        assert (twin.board, twin.node.parent.comment) == (game.board, "Why?")
    assert game.undo(3) == Board("i9 j10").moves
    assert game.board.moves == Board("h8").moves
    game.redo()
    game.back()
    game.back()
    assert (game.board.moves, game.turn) == (Board("h8 i9").moves, Color.BLACK)
    assert texts(game.add_variation("a1 pass a2").line()) == "pass a2"


def test_no_pass_follows_the_end():
    game = Game(Board("a1 b1 a2 b2 a3", size=3, connect=3))
    with pytest.raises(pe.IllegalMoveError, match="after the end"):
        game.push("pass")
    assert game.ply == 5


def test_a_variation_never_becomes_the_main_line_by_itself():
    game = Game(Board("h8 i9"))
    game.add_variation("a1")
    game.add_variation("a2", game.node.parent)
    assert texts(game.mainline()) == "h8 i9"
    game.undo()
    for twin in (game, game.copy(), pickle.loads(pickle.dumps(game))):
        assert (texts(twin.mainline()), texts(twin.node.children)) == ("h8", "a2")
    game.redo()
    assert (texts(game.mainline()), texts(game.node.parent.children)) == ("h8 i9", "i9 a2")
    game.push("a3")
    assert (texts(game.mainline()), texts(game.node.parent.children)) == ("h8 i9 a3", "a3 a1")


def test_a_tree_built_by_hand_is_checked():
    game = Game(Board("h8"))
    last = game.node.add(None).add(Move(0, 0))
    game.validate()
    last.add(Move(7, 7))
    with pytest.raises(pe.IllegalMoveError, match="h8 is occupied"):
        game.validate()


def test_a_flipped_game():
    game = Game(Board.setup("a1", "b2", size=(9, 7), moves="c3"))
    game.add_variation("pass d1")
    twin = game.flipped()
    assert twin.board == Board.setup("a7 c5", "b6", size=(9, 7))
    assert texts(twin.node.walk()) == "c5 pass d7"
    assert twin.flipped().to_sgf() == game.to_sgf()
