"""The network in floats. `eval/network.hpp` has its layout, and `network_weights.hpp` its integers.

`Rows` makes the tables that go by a line's shape, `Windows` sees threats that are near each other,
and a `Head` gives the outputs. The `arrays` of each are its part of a weights file, and its `adopt`
is their inverse.
"""

from __future__ import annotations

import io
import math
import os
from collections.abc import Iterable, Iterator
from typing import cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import one_hot, pad

from pyengine._native import core
from pyengine._native.weights import Kind, load_weights, read_payload
from pyengine.errors import InvalidValueError
from pyengine.lab.training import model
from pyengine.lab.training.model import MOVE_CONTEXTS, PATTERNS, Arrays, Losses, integers, slope

CHANNELS = WINDOW_CHANNELS = HIDDEN = ROOMS = 32
LINK_CHANNELS = 16
_WINDOWS = WINDOW_CHANNELS // 2  # of one colour
_CELL_INPUTS = 2 * (CHANNELS + WINDOW_CHANNELS)
_WEIGHED = 2 * (CHANNELS + LINK_CHANNELS)  # a move's cell, and then its lines

# The integer form.
_ONE = 1 << 10  # a head's weight or activation of 1
_LARGEST = 32767 / _ONE
_WINDOW_ONE = 512  # a window's activation of 1
_LINE_ONE = 32  # a line's threshold of 1
_POLICY_ONE = 64  # a policy weight of 1
_ROUNDING = 0.5 / _POLICY_ONE  # in the file's bias, since the core rounds those bytes down
_NATS_PER_PRODUCT = _POLICY_ONE / 16 / model.SCORE_PER_NAT
_SUM_PER_BYTE = 2  # of a block
_ROW_LIMIT = 63
_LINK_LIMITS = [(-8, 24), (-96, 31), (0, 127)]  # of a source, a gate and a bar

_MOVE_SHARE = 0.06  # of the loss: value and policy compete for the channels
_SWING_SHARE = _DRAW_SHARE = 0.02
_SWING_ODDS = 0.15  # how often a search moves a value further than its fall, or than its rise
_DRAWS_LOST = 1.0  # in logits, to the weak moves that self-play has and the engine's games do not

_REVIVAL_SAMPLES = 8_000
_RARELY = 0.002  # a unit that is above zero in fewer positions is dead
_MIX = 0.6

# Where new links start. A cell's source is by its pattern, from `kOccupied` to `kFoul`: fours
# alone, all threats, and two ways of counting lesser ones too. Its gate opens from a pattern up.
_FIRST_SOURCES = [
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 16, 16, 0],
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 16, 16, 16, 16, 0],
    [0, 0, 0, 0, 1, 4, 5, 6, 7, 14, 15, 16, 18, 18, 0],
    [0, 0, 0, 0, 0, 2, 2, 2, 10, 12, 12, 8, 8, 8, 0],
]
_FIRST_GATES = [3, 4, 5, 8]


class Rows(nn.Module):
    """Makes the table of lines from a small network, since free rows would overfit rare lines.

    The table has the rows of straight lines, and then those of diagonals.
    """

    _WIDTH = 192
    _SCALE = 16
    _LINK_SCALE = 6
    _REST = 3  # the pace of each row's own part, whose steps are noisy

    def __init__(self) -> None:
        super().__init__()
        cells, swapped, patterns = map(torch.tensor, core.network_rows())
        self.swapped = torch.cat([swapped, swapped + len(swapped)])
        # Both sides are read from the centre outwards, so a line and its reverse are the same.
        sides = torch.cat([cells[:, :4].flip(1), cells[:, 4:]])
        shapes, side = torch.unique(sides, dim=0, return_inverse=True)
        self.side_cells = one_hot(shapes, 4).flatten(1).float()
        self.before, self.after = side.view(2, -1)
        self.classes = PATTERNS * (patterns & 15) + (patterns >> 4)
        pairs = torch.cartesian_prod(torch.arange(PATTERNS), torch.arange(PATTERNS))
        self.class_parts = one_hot(pairs).flatten(1).float()
        # Cells far from every stone must come out as zero, or the board's size would matter.
        stones = ((cells == 1) | (cells == 2)).any(1, keepdim=True)
        self.highest = stones * float(_ROW_LIMIT)

        self.by_cell = nn.Linear(self.side_cells.shape[1], self._WIDTH)
        self.by_side = nn.Parameter(torch.zeros(len(shapes), self._WIDTH))
        self.by_class = nn.Parameter(0.3 * torch.randn(2 * PATTERNS, self._WIDTH))
        # What both kinds of line share, and how they differ.
        self.out = nn.Linear(self._WIDTH, 2 * CHANNELS)
        self.by_base = nn.Parameter(torch.zeros(2 * CHANNELS, CHANNELS))
        self.rest = nn.Parameter(torch.zeros(len(cells), CHANNELS))
        self.base = torch.zeros(2 * len(cells), CHANNELS)
        self.link_out = nn.Linear(self._WIDTH, 3 * LINK_CHANNELS)
        nn.init.zeros_(self.link_out.weight)
        nn.init.zeros_(self.link_out.bias)
        self.link_base = _first_links(patterns & 15)
        self.link_lowest, highest = torch.tensor(_LINK_LIMITS).float().T[..., None, None]
        self.link_highest = highest * (stones | (self.link_lowest == 0))

    def adopt(self, rows: Tensor, links: Tensor) -> None:
        """From here on, the small network makes only the changes to these tables."""
        self.base.copy_(rows)
        if links.any():
            self.link_base.copy_(links)
        self.out.weight.zero_()
        self.out.bias.zero_()

    def forward(self) -> tuple[Tensor, Tensor]:
        """The cells' rows; and the links' sources, gates and bars, as [3, shape, channel]."""
        sides = self.by_cell(self.side_cells) + self.by_side
        classes = (self.class_parts @ self.by_class).index_select(0, self.classes)
        mixed = sides.index_select(0, self.before) + sides.index_select(0, self.after) + classes
        base = self.base.view(2, -1, CHANNELS)
        changes = self._SCALE * self.out(mixed.relu_()) + base[0] @ self.by_base.T
        shared, apart = changes.chunk(2, 1)
        shared = shared + self._REST * self.rest
        rows = base + torch.stack([shared.add(apart, alpha=0.5), shared.sub(apart, alpha=0.5)])
        rows = torch.minimum(rows.clamp(min=-_ROW_LIMIT), self.highest).flatten(0, 1)
        link_changes = self.link_out(mixed).view(-1, 3, LINK_CHANNELS).transpose(0, 1)
        links = self.link_base.add(link_changes, alpha=self._LINK_SCALE)
        return rows, links.clamp(self.link_lowest, self.link_highest)


def _first_links(patterns: Tensor) -> Tensor:
    """Each channel counts one kind of threat, on the cells of a line that is alive enough."""
    sources = torch.tensor(_FIRST_SOURCES).T[patterns].repeat(1, len(_FIRST_GATES))
    least = torch.tensor(_FIRST_GATES).repeat_interleave(len(_FIRST_SOURCES))
    shut = patterns[:, None] < least
    return torch.stack([sources, -sources - 24 * shut, 4 + 24 * shut]).float()


class Windows(nn.Module):
    """From a block's bytes to its share of a window's channels: Black's, then White's.

    Where both colours have the same rules, White's weights are Black's with the colours exchanged.
    """

    _WEIGHT_ONE = 64
    _BYTE_ONE = 128
    # The core adds the products of 16 weights in 16 bits. This leaves room to round each one up.
    _MOST_TOGETHER = (32767 // 127 - 8) / _WEIGHT_ONE

    def __init__(self, sides: int) -> None:
        super().__init__()
        outputs = sides * _WINDOWS
        self.weight = nn.Parameter(torch.rand(outputs, CHANNELS, 2) / 2 - 0.25)
        self.threshold = nn.Parameter(0.05 * torch.rand(outputs))

    def _bytes(self) -> Tensor:
        """[output, channel, colour], rounded as in the file. Gradients pass straight through."""
        weight: Tensor = self.weight
        if len(weight) < WINDOW_CHANNELS:
            weight = torch.cat([weight, weight.flip(2)])
        together = weight.view(WINDOW_CHANNELS, 2, -1, 2, 2)
        sums = torch.stack([together.relu(), (-together).relu()], 1).sum((3, 5))
        excess = (sums.flatten(1).amax(1) / self._MOST_TOGETHER).clamp(min=1)
        scaled = (self._WEIGHT_ONE * weight / excess[:, None, None]).clamp(-127, 127)
        return scaled + (scaled.round() - scaled).detach()

    def thresholds(self) -> Tensor:
        return self.threshold.abs().repeat(WINDOW_CHANNELS // len(self.threshold))

    def forward(self, blocks: Tensor) -> Tensor:
        return blocks @ (self._bytes().flatten(1).T / (self._WEIGHT_ONE * self._BYTE_ONE))

    def arrays(self) -> Arrays:
        by_quad = self._bytes().view(WINDOW_CHANNELS, -1, 4).transpose(0, 1)
        return [integers(by_quad, 1, "i1"), integers(self.thresholds(), _WINDOW_ONE, "<i2")]

    def adopt(self, by_quad: Tensor, thresholds: Tensor) -> None:
        """A network without windows leaves these random."""
        if by_quad.any():
            weight = by_quad.transpose(0, 1).reshape(-1, CHANNELS, 2) / self._WEIGHT_ONE
            self.weight.copy_(weight[: len(self.weight)])
            self.threshold.copy_(thresholds[: len(self.weight)] / _WINDOW_ONE)


class Head(nn.Module):
    """The layers that see the position from the side to move."""

    def __init__(self) -> None:
        super().__init__()
        # The integer that the first layer sees as 1: in the board's sum, the windows' sum and their
        # maximum, for the mover and then for the waiter.
        units = [256.0] * CHANNELS + [4.0 * _WINDOW_ONE] * _WINDOWS + [1.0 * _WINDOW_ONE] * _WINDOWS
        # After those come the lines' sum and maximum, in the same order.
        lines = [128.0] * LINK_CHANNELS + [32.0] * LINK_CHANNELS
        self.units = torch.tensor(2 * units + 2 * lines)
        self.first = nn.Linear(len(self.units), HIDDEN)
        self.by_bit = nn.Parameter(torch.zeros(model.CONTEXT_BITS.shape[1], HIDDEN))
        self.second = nn.Linear(HIDDEN, HIDDEN)
        self.output = nn.Linear(HIDDEN, 4)
        self.draw_steps = nn.Parameter(torch.full((ROOMS,), -0.2))
        self.policy = nn.Linear(HIDDEN, _WEIGHED, bias=False)
        self.policy_bias = nn.Parameter(0.3 * torch.randn(1, _WEIGHED).repeat(MOVE_CONTEXTS, 1))
        with torch.no_grad():
            self.policy.weight *= 0.1
            self.first.weight *= 1 / math.sqrt(2)

    def forward(
        self, inputs: Tensor, value_contexts: Tensor, move_contexts: Tensor, rooms: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The value, fall, rise and draw in logits; and the weights that make a move's score in
        nats: for its cell and then for its lines, the mover's channels and then the waiter's."""
        threats = model.CONTEXT_BITS[value_contexts] @ self.by_bit
        hidden = (self.first(inputs / self.units) + threats).clamp(0, _LARGEST)
        logits = self.output(self.second(hidden).clamp(0, _LARGEST))
        by_room = self.draw_steps.cumsum(0)[rooms, None] - _DRAWS_LOST
        logits = logits + pad(by_room, (3, 0))
        bias = self.policy_bias.index_select(0, move_contexts)
        weights = (self.policy(hidden) + bias).clamp(-127 / _POLICY_ONE, 127 / _POLICY_ONE)
        return logits, _NATS_PER_PRODUCT * weights

    def arrays(self) -> Arrays:
        def matrix(weight: Tensor, scale: float) -> NDArray[np.generic]:
            return integers(weight.view(len(weight), -1, 2).transpose(0, 1), scale, "<i2")

        return [
            matrix(self.first.weight / self.units, _ONE**2),
            integers(self.first.bias + model.CONTEXT_BITS @ self.by_bit, _ONE**2, "<i4"),
            matrix(self.second.weight, _ONE),
            integers(self.second.bias, _ONE**2, "<i4"),
            integers(self.output.weight, _ONE, "<i2"),
            integers(self.output.bias, _ONE**2, "<i4"),
            matrix(self.policy.weight[: 2 * CHANNELS], _ONE),
            integers(self.policy_bias[:, : 2 * CHANNELS] + _ROUNDING, _ONE**2, "<i4"),
            matrix(self.policy.weight[2 * CHANNELS :], _ONE),
            integers(self.policy_bias[:, 2 * CHANNELS :] + _ROUNDING, _ONE**2, "<i4"),
            integers(self.draw_steps.cumsum(0), _ONE**2, "<i4"),
        ]

    def adopt(self, stored: Iterable[Tensor]) -> None:
        arrays = iter(stored)
        first, biases = next(arrays).transpose(0, 1).flatten(1), next(arrays) / _ONE**2
        for parameter, values in (
            (self.first.weight, first * self.units / _ONE**2),
            (self.first.bias, biases[0]),
            (self.by_bit, biases[1 << torch.arange(len(self.by_bit))] - biases[0]),
            (self.second.weight, next(arrays).transpose(0, 1) / _ONE),
            (self.second.bias, next(arrays) / _ONE**2),
            (self.output.weight, next(arrays) / _ONE),
            (self.output.bias, next(arrays) / _ONE**2),
            (self.policy.weight[: 2 * CHANNELS], next(arrays).transpose(0, 1) / _ONE),
            (self.policy_bias[:, : 2 * CHANNELS], next(arrays) / _ONE**2 - _ROUNDING),
            (self.policy.weight[2 * CHANNELS :], next(arrays).transpose(0, 1) / _ONE),
            (self.policy_bias[:, 2 * CHANNELS :], next(arrays) / _ONE**2 - _ROUNDING),
        ):
            parameter.copy_(values.reshape(parameter.shape))
        if (draw_bias := next(arrays) / _ONE**2).any():
            self.draw_steps.copy_(draw_bias.diff(prepend=torch.zeros(1)))


class Network(model.Model):
    """With `by_color`, as renju needs, each colour has a head and windows of its own. So it has if
    the network in the file `start` does."""

    kind = Kind.NETWORK

    def __init__(self, start: str | os.PathLike[str] | None = None, by_color: bool = False) -> None:
        super().__init__()
        self.rows = Rows()
        self.windows = Windows(1)
        self.line_threshold = nn.Parameter(torch.full((LINK_CHANNELS,), 0.5))
        self.heads = cast(list[Head], nn.ModuleList([Head()]))
        stored = [] if start is None else [*self._read(start)]
        if by_color or len(stored[1:]) > 1:
            self.windows = Windows(2)
            self.heads.append(Head())
        if stored:
            self._adopt(*stored)

    def step(
        self, samples: core.Samples, indices: NDArray[np.int64], learn: bool, seed: int = 0
    ) -> Losses:
        batch = core.NetworkBatch(samples, indices, seed)
        (rows, links), near, thresholds = self.rows(), self.near(), self.windows.thresholds()
        line_thresholds = self.line_thresholds()
        sums = batch.sums(_bytes(rows))
        boards, blocks = (model.leaf(flat.reshape(-1, 2 * CHANNELS)) for flat in sums)
        lines = model.leaf(batch.links(np.concatenate([_bytes(links), _bytes(line_thresholds)])))
        shares = self.windows(blocks)
        into_windows = shares.detach().numpy(), thresholds.detach().numpy()
        pooled = batch.windows(*into_windows)
        pools = model.leaf(pooled)
        logits, weights = self._outputs(batch, boards, pools, lines)

        targets, draws = torch.from_numpy(batch.targets()), torch.from_numpy(batch.draws())
        loss, known = model.value_loss(logits[:, 0], targets), targets >= 0
        swing = _swing_loss(logits[known], targets[known])
        draw = model.value_loss(logits[:, 3], draws)
        factors = weights.detach().numpy()
        move_loss, hits, choices, by_weights, by_near = batch.moves(factors, near.detach().numpy())
        if learn:
            total = loss + _SWING_SHARE * swing + _DRAW_SHARE * draw
            by_moves = (weights, _MOVE_SHARE * by_weights), (near, _MOVE_SHARE * by_near)
            model.backward((total, torch.ones(())), *by_moves)
            by_share, by_threshold = batch.windows_gradient(*into_windows, pooled, slope(pools))
            model.backward((shares, by_share), (thresholds, by_threshold))
            by_block = np.divide(slope(blocks), _SUM_PER_BYTE, dtype=np.float32)
            by_row = batch.rows_gradient(slope(boards), by_block, _MOVE_SHARE * factors)
            by_link, by_line = batch.links_gradient(slope(lines), _MOVE_SHARE * factors)
            by_rows = self._for_black(by_row, CHANNELS)
            by_links = self._for_black(by_link, 3 * LINK_CHANNELS).view(-1, 3, LINK_CHANNELS)
            model.backward(
                (rows, by_rows), (links, by_links.transpose(0, 1)), (line_thresholds, by_line)
            )
        return Losses(loss.item(), int(known.sum()), move_loss, hits, choices, swing.item())

    def line_thresholds(self) -> Tensor:
        """[channel, colour]."""
        return (_LINE_ONE * self.line_threshold.abs()).clamp(max=127)[:, None].expand(-1, 2)

    def _for_black(self, interleaved: NDArray[np.float32], channels: int) -> Tensor:
        """A gradient by both colours' rows, as one by Black's, from which White's are made."""
        black, white = torch.from_numpy(interleaved).view(-1, channels, 2).unbind(2)
        return black + white[self.rows.swapped[: len(white)]]

    def _outputs(
        self, batch: core.NetworkBatch, boards: Tensor, pools: Tensor, lines: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The core has Black's and White's channels, and a head the mover's and the waiter's."""
        white = torch.from_numpy(batch.movers() == 1)[:, None]

        def turned(by_color: Tensor) -> Tensor:
            return torch.where(white[:, None], by_color.flip(1), by_color)

        of_cells = [
            boards.view(-1, CHANNELS, 2).transpose(1, 2),
            *(_WINDOW_ONE * pools.view(-1, 2, 2, _WINDOWS)).unbind(1),
        ]
        of_lines = lines.view(-1, 2 * LINK_CHANNELS, 2).transpose(1, 2)
        inputs = torch.cat(
            [turned(torch.cat(of_cells, 2)).flatten(1), turned(of_lines).flatten(1)], 1
        )
        contexts = batch.value_contexts(), batch.move_contexts(), batch.rooms()
        given = (inputs, *map(torch.from_numpy, contexts))
        logits, weights = self.heads[0](*given)
        for head in self.heads[1:]:
            own_logits, own_weights = head(*given)
            logits = torch.where(white, own_logits, logits)
            weights = torch.where(white, own_weights, weights)
        interleaved = [
            turned(part.view(len(part), 2, -1)).transpose(1, 2).flatten(1)
            for part in weights.split(2 * CHANNELS, 1)
        ]
        return logits, torch.cat(interleaved, 1)

    @torch.no_grad()
    def constrain(self) -> None:
        for head in self.heads:
            most = _LARGEST * head.units / _ONE
            head.first.weight.clamp_(-most, most)
            for layer in (head.second, head.output, head.policy):
                layer.weight.clamp_(-_LARGEST, _LARGEST)

    @torch.no_grad()
    def scale_values(self, factor: float) -> None:
        """Multiply every value, fall and rise. The policy and the draws stay."""
        for head in self.heads:
            head.output.weight[:3].mul_(factor)
            head.output.bias[:3].mul_(factor)

    def arrays(self) -> Arrays:
        return self._shared_arrays() + [each for head in self.heads for each in head.arrays()]

    def _shared_arrays(self) -> Arrays:
        near = integers(self.near(), model.SCORE_PER_NAT, "<i2")
        rows, links = (integers(table, 1, "i1") for table in self.rows())
        line_thresholds = integers(self.line_thresholds(), 1, "i1")
        return [rows, *self.windows.arrays(), near, links, line_thresholds]

    def _read(self, path: str | os.PathLike[str]) -> Iterator[list[Tensor]]:
        """A file's shared arrays, and then those of each head."""
        if not isinstance(load_weights(path), core.NetworkWeights):
            raise InvalidValueError(f"{os.fspath(path)} holds pattern tables, not a network")
        payload, shapes = io.BytesIO(read_payload(path)[1]), self._shared_arrays()

        def read(like: NDArray[np.generic]) -> Tensor:
            values = np.frombuffer(payload.read(like.nbytes), like.dtype)
            return torch.from_numpy(values.reshape(like.shape).astype(np.float32))

        while payload.tell() < len(payload.getvalue()):
            yield [*map(read, shapes)]
            shapes = self.heads[0].arrays()

    @torch.no_grad()
    def _adopt(self, shared: list[Tensor], *heads: list[Tensor]) -> None:
        rows, by_quad, thresholds, near, links, line_thresholds = shared
        self.rows.adopt(rows, links)
        self.windows.adopt(by_quad, thresholds)
        self.near_halves.copy_(near / model.SCORE_PER_NAT / 2)
        if links.any():
            self.line_threshold.copy_(line_thresholds[:, 0] / _LINE_ONE)
        self.heads[0].adopt(heads[0])
        self.heads[-1].adopt(heads[-1])


def _bytes(values: Tensor) -> NDArray[np.int8]:
    return values.detach().round().to(torch.int8).flatten().numpy()


def _swing_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Quantile regression of how far below and above the value the targets lie."""
    error = targets.logit() - logits[:, 0].detach()
    beyond = torch.stack([-error, error], 1) - logits[:, 1:3]
    return (beyond.relu() - _SWING_ODDS * beyond).sum()


@torch.no_grad()
def revive(network: Network, samples: core.Samples) -> None:
    """Put the dead units back to work.

    A unit that is zero in every position gets no gradient, so it stays dead through every later
    round, and still costs its time in the search. Each becomes a mix of two live ones that nothing
    reads yet, which leaves the outputs as they were. PyTorch's random numbers choose the two.
    """
    seen, heads = layer_inputs(network, samples), network.heads
    # [colour, input]: the board's sums, the windows' sums and their maxima.
    inputs = seen[heads[0].first][:, :_CELL_INPUTS].reshape(-1, _CELL_INPUTS // 2)

    rows, windows = network.rows.base, network.windows
    for dead, one, other in _mixes(inputs[:, :CHANNELS]):
        # Every other one takes its second part from the opponent's view of the line.
        second = rows[network.rows.swapped] if dead % 2 else rows
        rows[:, dead] = _MIX * (rows[:, one] + second[:, other])
        windows.weight[:, dead] = 0
        for head in heads:
            _by_color(head.first.weight, _CELL_INPUTS)[..., dead] = 0
            _by_color(head.policy.weight.T, 2 * CHANNELS)[..., dead] = 0
            _by_color(head.policy_bias, 2 * CHANNELS)[..., dead] = 0

    for dead, one, other in _mixes(inputs[:, CHANNELS : CHANNELS + _WINDOWS]):
        weights = windows.weight.view(-1, _WINDOWS, 2 * CHANNELS)
        weights[:, dead] = _MIX * (weights[:, one] + weights[:, other])
        thresholds = windows.threshold.abs_().view(-1, _WINDOWS)
        thresholds[:, dead] = _MIX * thresholds[:, [one, other]].mean(1)
        for head in heads:
            _by_color(head.first.weight, _CELL_INPUTS)[..., CHANNELS + dead :: _WINDOWS] = 0

    for head in heads:
        _revive_head(head, seen)


def layer_inputs(network: Network, samples: core.Samples) -> dict[nn.Module, Tensor]:
    """What each dense layer is given, for some of the samples."""
    seen: dict[nn.Module, Tensor] = {}
    hooks = [
        layer.register_forward_pre_hook(lambda layer, given: seen.update({layer: given[0]}))
        for head in network.heads
        for layer in (head.first, head.second, head.output)
    ]
    network.step(samples, np.arange(0, len(samples), len(samples) // _REVIVAL_SAMPLES + 1), False)
    for hook in hooks:
        hook.remove()
    return seen


def _revive_head(head: Head, seen: dict[nn.Module, Tensor]) -> None:
    for layer, readers in (head.first, [head.second, head.policy]), (head.second, [head.output]):
        for dead, one, other in _mixes(seen[readers[0]]):
            for reader in readers:
                reader.weight[:, dead] = 0
            layer.weight[dead] = _MIX * (layer.weight[one] - layer.weight[other])
            layer.bias[dead] = -(seen[layer] @ layer.weight[dead]).median()
            if layer is head.first:
                head.by_bit[:, dead] = 0


def _mixes(activations: Tensor) -> Iterator[tuple[int, int, int]]:
    """Each dead unit, with two live ones."""
    is_live = (activations > 0).float().mean(0) >= _RARELY
    live = is_live.nonzero().flatten()
    for dead in (~is_live).nonzero().flatten().tolist() if len(live) > 1 else ():
        one, other = live[torch.randperm(len(live))[:2]].tolist()
        yield dead, one, other


def _by_color(weights: Tensor, columns: int) -> Tensor:
    return weights[:, :columns].view(len(weights), 2, -1)
