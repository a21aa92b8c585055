"""A tiny run of the whole loop: self-play, training, export and a match."""

import json

import numpy as np
import pytest
from support import require

import pyengine as pe
from pyengine._native import core
from pyengine._native.weights import SHIPPED, load_weights
from pyengine.engine.settings import native_settings
from pyengine.lab.selfplay import Record, SelfPlay, read_records

RUN = SelfPlay(nodes=200)


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return RUN.run(250, tmp_path_factory.mktemp("games"))[0]


@pytest.fixture(scope="module")
def training():
    require("torch").set_num_threads(1)
    return require("pyengine.lab.training")


def test_self_play_is_seeded_varied_and_resumable(games, tmp_path):
    records = list(read_records(games))
    assert len({(record.width, record.height) for record in records}) > 10
    RUN.run(25, tmp_path, workers=1)
    RUN.run(50, tmp_path, workers=2)
    assert list(read_records(tmp_path)) == records[:50]
    assert SelfPlay(nodes=200, seed=1).game(0) != records[0]


def test_targets_look_ahead_but_not_past_a_stray_move(training):
    record = Record(18, 18, pe.Rule.FREESTYLE, [], [1, 2, 3, 4], [1, 9, 3, 4], [0, 0, 0, 29_995])
    assert training.data.value_targets(record, 0.5) == pytest.approx([0.5, 0.5, 0.2505, 0.999])


@pytest.mark.parametrize("patterns", [False, True])
def test_training_lowers_the_loss_and_the_integers_agree_with_the_floats(
    games, training, patterns, tmp_path
):
    torch = require("torch")
    first, *_, last = training.Training(patterns, epochs=5, batch=256).run([games])
    assert last.held_out.value < first.held_out.value
    assert last.held_out.move < first.held_out.move

    (path := tmp_path / "trained.weights").write_bytes(last.model.export())
    settings = native_settings(pe.Params(), load_weights(path))
    value_errors, move_errors = [], []
    for record in list(read_records(games))[:100]:
        board, best = record.board(), record.best[0]
        position, samples = core.Probe(board._core, settings), core.Samples(not patterns)
        samples.add_game(board._core, [best], [best], [1.0])
        if not len(samples):
            continue
        with torch.no_grad():
            losses = last.model.step(samples, np.array([0]), learn=False)
        # Against a sure win, the loss is minus the log of the predicted chance.
        value_errors.append(np.exp(-losses.value) - pe.Score(position.value()).win_probability)
        if losses.choices and not position.moves()[0]:
            moves = [best, *(set(wide_region(board)) - {best})]
            nats = np.array(position.move_scores(moves)) * np.log(2) / 64
            move_errors.append(np.logaddexp.reduce(nats) - nats[0] - losses.move)
    assert len(move_errors) > 50
    assert np.abs(value_errors).max() < 0.02
    assert np.abs(move_errors).max() < 0.15


def test_training_can_go_on_from_a_network(games, training):
    start = SHIPPED / "network.weights"
    adopted = training.network.Network(start).arrays()
    stored = training.network._read_arrays(start, adopted)
    # Each context's bias is a sum of eight rounded numbers.
    assert max(np.abs(a.astype(int) - b).max() for a, b in zip(adopted, stored, strict=True)) <= 8
    (fresh,) = training.Training(epochs=1).run([games])
    (continued,) = training.Training(epochs=1, rate=0.0001, start=start).run([games])
    assert continued.held_out.value < fresh.held_out.value / 2
    with pytest.raises(pe.InvalidValueError, match="pattern tables, not a network"):
        next(training.Training(start=SHIPPED / "patterns.weights").run([games]))
    with pytest.raises(pe.InvalidValueError, match="only the network"):
        training.Training(patterns=True, start=start)


def wide_region(board):
    """The moves that training lets a position choose from."""
    return core.Probe(board._core, native_settings(pe.Params(tuning={"crop_rays": 4}))).region()


def test_the_commands_make_a_network_that_plays(cli, games, training):
    assert "held out" in cli("train", games, "--out", "own.weights", "--epochs", 2, "--batch", 128)
    words = ("--games", 10, "--nodes", 500, "--json")
    assert json.loads(cli("match", "engine:weights=own.weights,hash=1", "rule", *words))["wins"] > 7
    assert "state.jsonl" in cli("train", "nowhere", "--out", "own.weights", status=2)
    assert pe.Engine(1, 1, weights="own.weights").play(pe.Board(), pe.Limit(depth=3)).depth == 3
