"""A tiny run of the whole loop: self-play, training, export and a match."""

import contextlib
import io
import json

import numpy as np
import pytest
from support import FIXTURES, QUIET, require

import pyengine as pe
from pyengine._native import core
from pyengine._native.weights import NETWORKS, SHIPPED, load_weights, read_payload
from pyengine.engine import native_settings
from pyengine.lab.selfplay import HASH_MB, Record, SelfPlay, read_records
from pyengine.players import Entrant


def play(count, folder, workers=1, **options):
    SelfPlay(count, nodes=200, **options).run(folder, workers)
    return folder


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return play(250, tmp_path_factory.mktemp("games"), workers=None)


@pytest.fixture(scope="module")
def training():
    require("torch").set_num_threads(1)
    return require("pyengine.lab.training")


def test_self_play_is_seeded_varied_and_resumable(games, tmp_path):
    records = list(read_records(games))
    assert len({(record.width, record.height) for record in records}) > 10
    play(25, tmp_path)
    play(50, tmp_path, workers=2)
    assert list(read_records(tmp_path)) == records[:50]
    assert SelfPlay(1, nodes=200, seed=1).game(0) != records[0]


def test_games_are_stored_compactly_and_damage_is_named(games, tmp_path):
    records, state = list(read_records(games)), (games / "state.jsonl").read_text()
    assert records[30] == SelfPlay(1, nodes=200).game(30)
    assert len(state) < 7 * sum(len(record.scores) for record in records)
    lines = state.splitlines(keepends=True)
    lines[2] = lines[2][:200] + lines[2][240:]
    (tmp_path / "state.jsonl").write_text("".join(lines))
    with pytest.raises(pe.FormatError, match="line 3: a damaged entry"):
        list(read_records(tmp_path))


def test_targets_look_ahead_but_not_past_a_stray_move(training):
    record = Record(18, 18, pe.Rule.FREESTYLE, [], [1, 2, 3, 4], [1, 9, 3, 4], [0, 0, 0, 29_995])
    assert training.data.value_targets(record, 0.5) == pytest.approx([0.5, 0.5, 0.2505, 0.999])


@pytest.fixture(scope="module")
def renju_games(tmp_path_factory):
    return play(125, tmp_path_factory.mktemp("renju"), size=(15, 15), rule=pe.Rule.RENJU)


@pytest.mark.parametrize(
    ("patterns", "source"), [(False, "games"), (False, "renju_games"), (True, "games")]
)
def test_training_lowers_the_loss_and_the_integers_agree_with_the_floats(
    request, training, patterns, source, tmp_path
):
    torch, games = require("torch"), request.getfixturevalue(source)
    first, *_, last = training.Training(patterns, epochs=4, batch=256).run([games])
    assert last.taught.value < first.taught.value
    assert last.held_out.value < first.held_out.value
    assert last.held_out.move < first.held_out.move
    assert patterns or len(last.model.heads) == (2 if source == "renju_games" else 1)

    (path := tmp_path / "trained.weights").write_bytes(last.model.export())
    settings = native_settings(pe.Params(), load_weights(path))
    value_errors, move_errors = [], []
    for record in list(read_records(games))[:100]:
        board, best = record.board(), record.best[0]
        position, samples = core.Probe(board._core, settings), core.Samples(not patterns)
        samples.add_game(board._core, [], [best], [best], [1.0], -1)
        if not len(samples):
            continue
        with torch.no_grad():
            losses = last.model.step(samples, np.array([0]), learn=False)
        # Against a sure win, the loss is minus the log of the predicted chance.
        if losses.samples:
            value_errors.append(np.exp(-losses.value) - pe.Score(position.value()).win_probability)
        if losses.choices and not position.moves()[0]:
            moves = [best, *(set(wide_region(board)) - {best})]
            nats = np.array(position.move_scores(moves)) * np.log(2) / 64
            move_errors.append(np.logaddexp.reduce(nats) - nats[0] - losses.move)
    assert len(move_errors) > 50
    assert np.abs(value_errors).max() < 0.02
    assert np.abs(move_errors).max() < 0.15


@pytest.mark.parametrize("name", sorted(set(NETWORKS.values())))
def test_a_network_survives_the_trip_through_floats(training, name):
    payload = io.BytesIO(read_payload(SHIPPED / name)[1])
    for adopted in training.network.Network(SHIPPED / name).arrays():
        stored = np.frombuffer(payload.read(adopted.nbytes), adopted.dtype).astype(int)
        # Each context's bias is a sum of eight rounded numbers.
        assert np.abs(stored - adopted.flatten()).max() <= 8
    assert not payload.read()


@pytest.mark.parametrize("start", ["freestyle", FIXTURES / "v1" / "network.weights"])
def test_training_can_go_on_from_a_network(training, games, start, tmp_path):
    if start != "freestyle":
        player = Entrant("engine", {"hash_mb": HASH_MB, "weights": start})
        games = play(250, tmp_path, engine=player)
    (fresh,) = training.Training(epochs=1).run([games])
    (continued,) = training.Training(epochs=1, rate=0.0001, start=start).run([games])
    assert continued.held_out.value < fresh.held_out.value / 2


def test_confidence_scales_the_values_of_both_colours_once(training, renju_games, tmp_path):
    def values(confidence):
        run = training.Training(epochs=2, rate=0.0001, start="renju", confidence=confidence)
        *_, last = run.run([renju_games])
        (path := tmp_path / f"{confidence}.weights").write_bytes(last.model.export())
        settings = native_settings(pe.Params(), load_weights(path))
        boards = [record.board() for record in list(read_records(renju_games))[:40]]
        assert {board.turn for board in boards} == set(pe.Color)
        return np.array([core.Probe(board._core, settings).value() for board in boards])

    plain = values(1.0)
    assert np.abs(plain).max() > 100
    assert values(0.5) == pytest.approx(plain / 2, abs=4)


@pytest.mark.parametrize("confidence", [0, -1, 1.5, float("nan")])
def test_a_confidence_out_of_range_is_refused(training, confidence):
    with pytest.raises(pe.InvalidValueError, match="confidence"):
        training.Training(confidence=confidence)


@pytest.mark.parametrize("rule", ["freestyle", "renju"])
def test_dead_units_are_revived_and_the_outputs_stay(training, games, rule):
    torch, network = require("torch"), training.network.Network(SHIPPED / NETWORKS[rule])
    samples = training.data.Lessons(0.4).samples(training.data.find_games([(games, 3)]).taught)
    with torch.no_grad():
        network.rows.base[:, 5] = -9
        network.windows.threshold[3::16] = 50
        for head in network.heads:
            head.first.bias[1] = head.second.bias[2] = -1e3

    def look():
        with torch.no_grad():
            seen = training.network.layer_inputs(network, samples)
            losses = network.step(samples, np.arange(len(samples)), learn=False)
        places = [("first", 5), ("first", 35), ("first", 51), ("second", 1), ("output", 2)]
        live = {bool(seen[getattr(h, n)][:, i].any()) for h in network.heads for n, i in places}
        return live, (losses.value, losses.move)

    live, losses = look()
    assert live == {False}
    torch.manual_seed(0)
    training.network.revive(network, samples)
    assert look() == ({True}, pytest.approx(losses, rel=0.002))


def test_the_optimiser_beats_adam_on_inputs_that_move_together(training):
    torch = require("torch")
    torch.manual_seed(0)
    inputs = torch.randn(500, 1) + 0.02 * torch.randn(500, 16)
    targets = inputs @ torch.randn(16, 4)

    def loss_after(make):
        weights = torch.zeros(16, 4, requires_grad=True)
        optimiser = make([{"params": [weights], "lr": 0.02, "weight_decay": 0}])
        for _ in range(200):
            optimiser.zero_grad()
            (loss := (inputs @ weights - targets).square().mean()).backward()
            optimiser.step()
        return loss.item()

    assert loss_after(training.fit.Soap) < loss_after(torch.optim.AdamW) / 10


def test_only_a_network_can_be_started_from(games, training):
    with pytest.raises(pe.InvalidValueError, match="pattern tables, not a network"):
        next(training.Training(start=SHIPPED / "patterns.weights").run([games]))
    with pytest.raises(pe.InvalidValueError, match="only the network"):
        training.Training(patterns=True, start="renju")
    with pytest.raises(pe.InvalidValueError, match="only the network"):
        training.Training(patterns=True, confidence=0.9)


def test_a_killed_run_ends_with_the_same_weights_though_the_games_have_grown(
    training, tmp_path, monkeypatch
):
    monkeypatch.setattr(training.fit, "_CHUNK", 1)
    folder, checkpoint = play(75, tmp_path / "games"), tmp_path / "checkpoint"
    run = training.Training(epochs=2, batch=512, walks=0.1)
    *_, whole = run.run([folder])

    def die(*given):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(training.fit, "progress_bar", lambda *_: contextlib.nullcontext(die))
        for _ in range(3):
            with pytest.raises(KeyboardInterrupt):
                list(run.run([folder], checkpoint))
    play(100, folder)
    for _ in range(2):  # the second is a kill between the last step and the saving of the weights
        (resumed,) = run.run([folder], checkpoint)
        assert (resumed.model.export(), resumed.taught) == (whole.model.export(), whole.taught)
    with pytest.raises(pe.InvalidValueError, match="epochs was 2, not 3"):
        next(training.Training(epochs=3, batch=512, walks=0.1).run([folder], checkpoint))
    namesake = play(25, tmp_path / "other" / "games", seed=1)
    with pytest.raises(pe.InvalidValueError, match="whose games' digest was"):
        next(run.run([namesake], checkpoint))
    checkpoint.write_bytes(b"something else")
    with pytest.raises(pe.FormatError, match="not a training checkpoint"):
        next(run.run([folder], checkpoint))


def test_another_releases_checkpoint_is_named_as_that_and_kept(training, games, tmp_path):
    """Its settings differ too, but nobody could repeat those."""
    stored = {"settings": {"epochs": 8, "device": "cpu", "pyengine": "1.1.0"}, "state": {}}
    require("torch").save(stored, checkpoint := tmp_path / "checkpoint")
    with pytest.raises(pe.InvalidValueError, match=r"of pyengine 1\.1\.0: finish it with that"):
        next(training.Training().run([games], checkpoint))
    assert checkpoint.exists()


def test_walks_are_seeded_and_add_positions_that_no_game_has(training, games):
    batches = training.data.find_games([(games, 2)]).taught
    plain, walking = (training.data.Lessons(0.4, walks=share) for share in (0, 0.5))
    counts = [len(walking.samples(batches, seed)) for seed in (1, 1, 2)]
    assert counts[0] == counts[1] != counts[2]
    assert counts[0] > 1.5 * len(plain.samples(batches))

    walker, board = core.Walker(native_settings(pe.Params()), 300), pe.Board(QUIET)
    opening = [board.index(move) for move in board.moves]
    walks = [walker.walk(pe.Board()._core, opening, seed) for seed in range(20)]
    assert len({tuple(played) for played, _, _ in walks}) > 5
    assert all(abs(score) <= 650 for _, _, scores in walks for score in scores[:-1])


@pytest.mark.parametrize(
    ("size", "plies", "last", "drawn"),
    [(9, 80, 0, 1), (9, 80, -29_996, 0), (18, 124, 0, 0.5), (32, 120, 0, 0)],
)
def test_a_game_that_was_cut_short_is_a_draw_on_a_crowded_board(training, size, plies, last, drawn):
    moves = list(range(plies))
    record = Record(size, size, pe.Rule.FREESTYLE, [], moves, moves, [last] * plies)
    assert training.data.draw_target(record) == drawn


def test_the_links_gradient_points_downhill(training, games):
    """Links are bytes, so the slope is compared with steps of one, in many weights at a time."""
    torch, network = require("torch"), training.network.Network(SHIPPED / NETWORKS["freestyle"])
    samples = training.data.Lessons(0).samples(training.data.find_games([(games, 4)]).taught)
    indices, tables = np.arange(len(samples)), network.rows.link_base.requires_grad_()
    before = network.step(samples, indices, learn=True)
    for table, slope in enumerate(tables.grad):
        step = torch.zeros_like(tables)
        step[table] = -slope.sign() * (slope.abs() > slope.abs().flatten().quantile(0.999))
        with torch.no_grad():
            network.rows.link_base = tables + step
            after = network.step(samples, indices, learn=False)
        assert after.value + 0.06 * after.move < before.value + 0.06 * before.move


def test_the_windows_gradient_is_the_slope_of_their_pools(games, training):
    places = training.data.find_games([(games, None)]).held_out
    batch = core.NetworkBatch(training.data.Lessons(0).samples(places), np.arange(200), 1)
    rng = np.random.default_rng(0)
    count = len(batch.sums(np.zeros((2 * len(core.network_rows()[0]), 32), np.int8))[1]) // 2
    point, way = ([rng.normal(size=count), rng.random(32)] for _ in range(2))
    by_pool = rng.normal(size=200 * 64)

    def loss(step):
        return by_pool @ batch.windows(*(a + step * b for a, b in zip(point, way, strict=True)))

    slopes = batch.windows_gradient(*point, batch.windows(*point), by_pool)
    slope = sum(a @ b for a, b in zip(slopes, way, strict=True))
    assert slope == pytest.approx((loss(1e-4) - loss(-1e-4)) / 2e-4, rel=0.02)


def wide_region(board):
    """The moves that training lets a position choose from."""
    return core.Probe(board._core, native_settings(pe.Params(tuning={"crop_rays": 4}))).region()


def test_the_commands_make_a_network_that_plays(cli, games, training):
    assert "held out" in cli("train", games, "--out", "own.weights", "--epochs", 2, "--batch", 128)
    words = ("--games", 10, "--nodes", 500, "--json")
    assert json.loads(cli("match", "engine:weights=own.weights,hash=1", "rule", *words))["wins"] > 7
    assert "state.jsonl" in cli("train", "nowhere", "--out", "own.weights", status=2)
    assert pe.Engine(1, 1, weights="own.weights").play(pe.Board(), pe.Limit(depth=3)).depth == 3
