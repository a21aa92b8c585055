"""Self-play runs as arrays and as SGF."""

import numpy as np
import pytest

import pyengine as pe
from pyengine.cli import main
from pyengine.lab.selfplay import SelfPlay, read_records


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    play = SelfPlay(25, nodes=60, size=(11, 9))
    play.run(tmp_path_factory.mktemp("run"), workers=1)
    return play.folder, play.positions


def test_the_arrays_agree_with_the_games(run, tmp_path):
    folder, positions = run
    batches = list(pe.selfplay_batches(folder, 64))
    assert {len(batch.value) for batch in batches[:-1]} == {64}
    planes, policy, value, result = map(np.concatenate, zip(*batches, strict=True))
    assert (planes.shape[1:], policy.shape[1:]) == ((4, 9, 11), (9, 11))
    assert main(["export", str(folder), str(tmp_path / "games.sgf")]) == 0
    at, games = 0, pe.read_games(tmp_path / "games.sgf")
    for record, game in zip(read_records(folder), games, strict=True):
        board, winner = record.board(), game.outcome().winner
        moves = game.board.moves[len(board.moves) :]
        ending = [board.index(move) for move in moves[len(record.best) :]]
        for move, best in zip(moves, [*record.best, *ending], strict=True):
            assert (planes[at] == board.planes()).all()
            assert np.flatnonzero(policy[at]).tolist() == [best]
            assert result[at] == (winner or 0) * board.turn
            board.push(move)
            at += 1
        assert board.is_game_over()
        assert not winner or value[at - 2 : at].tolist() == [0, 1]
    assert at == len(value) > positions
    assert result.any()


def test_shuffled_batches_hold_the_same_positions(run):
    def rows(**options):
        """What no reflection changes: the labels, and how far the move is from the last one."""
        return [
            (value, result, np.abs(np.argwhere(planes[2]) - np.argwhere(policy)).sum())
            for batch in pe.selfplay_batches(run[0], 50, **options)
            for planes, policy, value, result in zip(*batch, strict=True)
        ]

    assert rows(shuffle=True, seed=1) == rows(shuffle=True, seed=1) != rows()
    assert sorted(rows(shuffle=True, seed=1)) == sorted(rows())
    with pytest.raises(pe.InvalidValueError, match="no game on 18x18"):
        pe.selfplay_batches(run[0], size=18)
