import pytest

import pyengine as pe
from pyengine import classic
from pyengine.tictactoe import PerfectPlayer, new_board, verdict


@pytest.mark.parametrize("color", pe.Color)
def test_no_line_of_play_beats_any_move_that_it_may_choose(color):
    player = PerfectPlayer()

    known = {}

    def results(moves):
        board = new_board(moves)
        if str(board) not in known:
            known[str(board)] = explore(board, moves)
        return known[str(board)]

    def explore(board, moves):
        if outcome := board.outcome():
            return {outcome.winner}
        options = board.legal_moves
        if board.turn is color:
            scores = player.scores(board)
            options = [move for move in scores if scores[move] == max(scores.values())]
            assert player.play(board).move in options
        return set().union(*(results((*moves, move)) for move in options))

    assert results(()) == {color, None}


def test_every_position_has_the_classic_players_scores():
    player, oracle = PerfectPlayer(), classic.MinimaxPlayer()
    seen, waiting = set(), [new_board()]
    while waiting:
        board = waiting.pop()
        if not board.is_game_over() and str(board) not in seen:
            seen.add(str(board))
            expected = {line.move: line.score.value for line in oracle.play(board).lines}
            assert player.scores(board) == expected
            waiting += (new_board([*board.moves, move]) for move in board.legal_moves)
    assert len(seen) == 4520


def test_the_edges_lose_to_the_centre():
    scores = {str(m): verdict(s) for m, s in PerfectPlayer().scores(new_board("b2")).items()}
    assert scores == dict.fromkeys(["a1", "c1", "a3", "c3"], "draw") | dict.fromkeys(
        ["b1", "a2", "c2", "b3"], "loss in 6"
    )


@pytest.mark.parametrize(("moves", "count"), [("", 9), ("b2", 4)])
def test_it_varies_among_equal_moves(moves, count):
    player = PerfectPlayer(seed=1)
    assert len({player.play(new_board(moves)).move for _ in range(100)}) == count
