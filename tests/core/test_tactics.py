"""What the core concludes without a search, by brute force."""

import pytest
from reference import Reference
from support import clustered_game, probe

GAMES = [
    {"size": 9},
    {"size": 9, "rule": "standard"},
    {"size": 9, "rule": "renju"},
    {"size": (7, 6), "connect": 4},
    {"size": 9, "connect": 6},
    {"size": 9, "blocked": 4},
    {"size": 9, "rule": "renju", "blocked": 4},
]


def quiet_positions(variant, count):
    for seed in range(count):
        board = clustered_game(seed, 8 + seed % 30, spread=1 + seed % 2, **variant)
        if (position := probe(board)).judge() == (0, []):
            yield board, position


@pytest.mark.parametrize("variant", GAMES, ids=str)
def test_every_move_left_out_of_a_defence_set_loses(variant):
    checked = {4: 0, 6: 0}
    for board, position in quiet_positions(variant, 1200):
        plies, defences = position.moves()
        if not plies or checked[plies] == 10:
            continue
        checked[plies] += 1
        reference = Reference(board)
        assert all(board.is_legal(board.move_at(index)) for index in defences)
        for move in board.legal_moves:
            if board.index(move) not in defences:
                with reference.placed((move.x, move.y), board.turn):
                    assert reference.wins_by_fours(-board.turn, plies - 1), (board, move)
    assert min(checked.values()) >= 2


@pytest.mark.parametrize("variant", GAMES, ids=str)
def test_the_leaf_search_invents_no_win(variant):
    wins = 0
    for board, position in quiet_positions(variant, 1200):
        if plies := position.fours()[0]:
            wins += 1
            # Its last five plies may be a double three, which the reference does not play.
            won = Reference(board).wins_by_fours(board.turn, plies)
            assert won or _ends_in_a_double_three(board, position), board
    assert wins


def _ends_in_a_double_three(board, position):
    while position.judge() == (0, []):
        for find in (position.fours, position.judge):
            (index,) = find()[1]
            position.make(index)
            board.push(board.move_at(index))
    plies, (index,) = position.judge()
    if plies != 5:
        return False
    board.push(board.move_at(index))
    reference = Reference(board)
    for move in board.legal_moves:
        with reference.placed((move.x, move.y), board.turn):
            if not reference.wins_by_fours(-board.turn, 3):
                return False
    return True
