"""The network in floats. `eval/network.hpp` has its layout and its integer form."""

from __future__ import annotations

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from pyengine._native import core
from pyengine.lab.training import model
from pyengine.lab.training.model import MOVE_CONTEXTS, PATTERNS, Losses, integers, like
from pyengine.weights import Kind

CHANNELS = HIDDEN = 32
_ROW_LIMIT = 63
_ONE = 1 << 10  # a weight or an activation of 1, as an integer
_LARGEST = 32767 / _ONE
_POOL_UNIT = 256  # the pool that the first layer sees as 1
_POLICY_ONE = 64  # a policy weight of 1, as a byte
_NATS_PER_PRODUCT = _POLICY_ONE / 16 / model.SCORE_PER_NAT
_MOVE_SHARE = 0.06  # of the loss: the two heads compete for the channels


class Rows(nn.Module):
    """Makes the table of lines from a small network, since free rows would overfit rare lines."""

    _WIDTH = 96
    _SCALE = 16

    def __init__(self) -> None:
        super().__init__()
        cells, swapped, patterns = map(torch.tensor, core.network_rows())
        self.swapped = swapped
        # Both sides are read from the centre outwards, so a line and its reverse are the same.
        sides = torch.cat([cells[:, :4].flip(1), cells[:, 4:]])
        shapes, side = torch.unique(sides, dim=0, return_inverse=True)
        self.side_cells = nn.functional.one_hot(shapes, 4).flatten(1).float()
        self.before, self.after = side.view(2, -1)
        self.classes = PATTERNS * (patterns & 15) + (patterns >> 4)
        pairs = torch.arange(PATTERNS**2)
        self.class_parts = (
            nn.functional.one_hot(torch.stack([pairs // PATTERNS, PATTERNS + pairs % PATTERNS], 1))
            .sum(1)
            .float()
        )
        # Cells far from every stone must come out as zero, or the board's size would matter.
        stones = ((cells == 1) | (cells == 2)).any(1, keepdim=True)
        self.highest = stones * float(_ROW_LIMIT)

        self.by_cell = nn.Linear(self.side_cells.shape[1], self._WIDTH)
        self.by_side = nn.Parameter(torch.zeros(len(shapes), self._WIDTH))
        self.by_class = nn.Parameter(0.3 * torch.randn(2 * PATTERNS, self._WIDTH))
        self.out = nn.Linear(self._WIDTH, CHANNELS)
        self.rest = nn.Parameter(torch.zeros(len(cells), CHANNELS))

    def forward(self) -> Tensor:
        sides = self.by_cell(self.side_cells) + self.by_side
        classes = (self.class_parts @ self.by_class).index_select(0, self.classes)
        mixed = sides.index_select(0, self.before) + sides.index_select(0, self.after) + classes
        rows: Tensor = self._SCALE * (self.out(mixed.relu_()) + 0.5 * self.rest)
        return torch.minimum(rows.clamp(min=-_ROW_LIMIT), self.highest)


class Network(model.Model):
    kind = Kind.NETWORK

    def __init__(self) -> None:
        super().__init__()
        self.rows = Rows()
        self.bits = model.context_bits()
        self.first = nn.Linear(2 * CHANNELS, HIDDEN)
        self.by_bit = nn.Parameter(torch.zeros(self.bits.shape[1], HIDDEN))
        self.second = nn.Linear(HIDDEN, HIDDEN)
        self.output = nn.Linear(HIDDEN, 1)
        self.policy = nn.Linear(HIDDEN, 2 * CHANNELS, bias=False)
        self.policy_bias = nn.Parameter(0.3 * torch.randn(1, 2 * CHANNELS).repeat(MOVE_CONTEXTS, 1))
        with torch.no_grad():
            self.policy.weight *= 0.1
            self.first.weight *= 0.5

    def heads(self, pools: Tensor, batch: core.Batch) -> tuple[Tensor, Tensor]:
        """Value logits, and the weights that turn a cell's channels into a move score.

        The core interleaves the mover's and the waiter's channels; the layers have them in turn.
        """
        inputs = pools.view(-1, CHANNELS, 2).transpose(1, 2).flatten(1) / _POOL_UNIT
        threats = self.bits[batch.value_contexts()] @ self.by_bit
        hidden = (self.first(inputs) + threats).clamp(0, _LARGEST)
        logits = self.output(self.second(hidden).clamp(0, _LARGEST))[:, 0]
        bias = self.policy_bias.index_select(0, torch.from_numpy(batch.move_contexts()))
        weights = (self.policy(hidden) + bias).clamp(-127 / _POLICY_ONE, 127 / _POLICY_ONE)
        return logits, _NATS_PER_PRODUCT * weights.view(-1, 2, CHANNELS).transpose(1, 2).flatten(1)

    def step(self, samples: core.Samples, indices: NDArray[np.int64], learn: bool) -> Losses:
        batch = core.NetworkBatch(samples, indices)
        rows, near = self.rows(), self.near()
        pooled = batch.pools(rows.detach().round().to(torch.int8).numpy())
        pools = torch.from_numpy(pooled).requires_grad_()
        logits, weights = self.heads(pools, batch)
        loss = model.value_loss(logits, batch)
        factors = weights.detach().numpy()
        move_loss, hits, choices, by_weights, by_near = batch.moves(factors, near.detach().numpy())
        if learn:
            torch.autograd.backward(
                [loss, weights, near],
                [torch.ones(()), _MOVE_SHARE * like(by_weights, weights), like(by_near, near)],
            )
            assert pools.grad is not None
            both = batch.rows_gradient(pools.grad.numpy(), _MOVE_SHARE * factors)
            mover, waiter = torch.from_numpy(both).view(-1, CHANNELS, 2).unbind(2)
            torch.autograd.backward(rows, mover + waiter[self.rows.swapped])
        return Losses(loss.item(), len(indices), move_loss, hits, choices)

    def constrain(self) -> None:
        with torch.no_grad():
            self.first.weight.clamp_(-_LARGEST * _POOL_UNIT / _ONE, _LARGEST * _POOL_UNIT / _ONE)
            for layer in (self.second, self.output, self.policy):
                layer.weight.clamp_(-_LARGEST, _LARGEST)

    def arrays(self) -> list[NDArray[np.generic]]:
        def matrix(layer: nn.Linear, scale: float) -> NDArray[np.generic]:
            by_pair = layer.weight.view(layer.out_features, -1, 2).transpose(0, 1)
            return integers(by_pair, scale, "<i2")

        return [
            integers(self.rows(), 1, "i1"),
            matrix(self.first, _ONE * _ONE / _POOL_UNIT),
            integers(self.first.bias + self.bits @ self.by_bit, _ONE * _ONE, "<i4"),
            matrix(self.second, _ONE),
            integers(self.second.bias, _ONE * _ONE, "<i4"),
            integers(self.output.weight, _ONE, "<i2"),
            integers(self.output.bias, _ONE * _ONE, "<i4"),
            matrix(self.policy, _ONE),
            integers(self.policy_bias, _ONE * _ONE, "<i4"),
            integers(self.near(), model.SCORE_PER_NAT, "<i2"),
        ]
