"""The network in floats. `eval/network.hpp` has its layout and its integer form."""

from __future__ import annotations

import io
import os

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from pyengine._native import core
from pyengine._native.weights import Kind, load_weights, read_payload
from pyengine.errors import InvalidValueError
from pyengine.lab.training import model
from pyengine.lab.training.model import MOVE_CONTEXTS, PATTERNS, Losses, integers, like

CHANNELS = HIDDEN = 32
_ROW_LIMIT = 63
_ONE = 1 << 10  # a weight or an activation of 1, as an integer
_LARGEST = 32767 / _ONE
_POOL_UNIT = 256  # the pool that the first layer sees as 1
_POLICY_ONE = 64  # a policy weight of 1, as a byte
_NATS_PER_PRODUCT = _POLICY_ONE / 16 / model.SCORE_PER_NAT
_MOVE_SHARE = 0.06  # of the loss: the heads compete for the channels
_SWING_SHARE = 0.02
_SWING_ODDS = 0.15  # how often a search moves a value further than its fall, or than its rise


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
        self.base = torch.zeros(len(cells), CHANNELS)

    def start_from(self, rows: Tensor) -> None:
        """From here on, the small network makes only the changes to these rows."""
        self.base = rows
        self.out.weight.zero_()
        self.out.bias.zero_()

    def forward(self) -> Tensor:
        sides = self.by_cell(self.side_cells) + self.by_side
        classes = (self.class_parts @ self.by_class).index_select(0, self.classes)
        mixed = sides.index_select(0, self.before) + sides.index_select(0, self.after) + classes
        rows: Tensor = self.base + self._SCALE * (self.out(mixed.relu_()) + 0.5 * self.rest)
        return torch.minimum(rows.clamp(min=-_ROW_LIMIT), self.highest)


class Network(model.Model):
    kind = Kind.NETWORK

    def __init__(self, start: str | os.PathLike[str] | None = None) -> None:
        super().__init__()
        self.rows = Rows()
        self.bits = model.context_bits()
        self.first = nn.Linear(2 * CHANNELS, HIDDEN)
        self.by_bit = nn.Parameter(torch.zeros(self.bits.shape[1], HIDDEN))
        self.second = nn.Linear(HIDDEN, HIDDEN)
        self.output = nn.Linear(HIDDEN, 3)
        self.policy = nn.Linear(HIDDEN, 2 * CHANNELS, bias=False)
        self.policy_bias = nn.Parameter(0.3 * torch.randn(1, 2 * CHANNELS).repeat(MOVE_CONTEXTS, 1))
        with torch.no_grad():
            self.policy.weight *= 0.1
            self.first.weight *= 0.5
            if start is not None:
                self._adopt(_read_arrays(start, self.arrays()))

    def heads(self, pools: Tensor, batch: core.Batch) -> tuple[Tensor, Tensor]:
        """The value, fall and rise in logits, and the weights that make a cell's move score.

        The core interleaves the mover's and the waiter's channels; the layers have them in turn.
        """
        inputs = pools.view(-1, CHANNELS, 2).transpose(1, 2).flatten(1) / _POOL_UNIT
        threats = self.bits[batch.value_contexts()] @ self.by_bit
        hidden = (self.first(inputs) + threats).clamp(0, _LARGEST)
        logits = self.output(self.second(hidden).clamp(0, _LARGEST))
        bias = self.policy_bias.index_select(0, torch.from_numpy(batch.move_contexts()))
        weights = (self.policy(hidden) + bias).clamp(-127 / _POLICY_ONE, 127 / _POLICY_ONE)
        return logits, _NATS_PER_PRODUCT * weights.view(-1, 2, CHANNELS).transpose(1, 2).flatten(1)

    def step(self, samples: core.Samples, indices: NDArray[np.int64], learn: bool) -> Losses:
        batch = core.NetworkBatch(samples, indices)
        rows, near = self.rows(), self.near()
        pooled = batch.pools(rows.detach().round().to(torch.int8).numpy())
        pools = torch.from_numpy(pooled).requires_grad_()
        logits, weights = self.heads(pools, batch)
        loss = model.value_loss(logits[:, 0], batch)
        swing = _swing_loss(logits, batch)
        factors = weights.detach().numpy()
        move_loss, hits, choices, by_weights, by_near = batch.moves(factors, near.detach().numpy())
        if learn:
            torch.autograd.backward(
                [loss + _SWING_SHARE * swing, weights, near],
                [torch.ones(()), _MOVE_SHARE * like(by_weights, weights), like(by_near, near)],
            )
            assert pools.grad is not None
            both = batch.rows_gradient(pools.grad.numpy(), _MOVE_SHARE * factors)
            mover, waiter = torch.from_numpy(both).view(-1, CHANNELS, 2).unbind(2)
            torch.autograd.backward(rows, mover + waiter[self.rows.swapped])
        return Losses(loss.item(), len(indices), move_loss, hits, choices, swing.item())

    def constrain(self) -> None:
        with torch.no_grad():
            self.first.weight.clamp_(-_LARGEST * _POOL_UNIT / _ONE, _LARGEST * _POOL_UNIT / _ONE)
            for layer in (self.second, self.output, self.policy):
                layer.weight.clamp_(-_LARGEST, _LARGEST)

    def _adopt(self, arrays: list[NDArray[np.generic]]) -> None:
        """The inverse of `arrays`."""
        rows, first, biases, second, second_bias, output, output_bias, policy, policy_bias, near = (
            torch.from_numpy(array.astype(np.float32)) for array in arrays
        )
        by_context = biases / _ONE**2
        self.rows.start_from(rows)
        for parameter, values in (
            (self.first.weight, first.transpose(0, 1) * _POOL_UNIT / _ONE**2),
            (self.first.bias, by_context[0]),
            (self.by_bit, by_context[1 << torch.arange(len(self.by_bit))] - by_context[0]),
            (self.second.weight, second.transpose(0, 1) / _ONE),
            (self.second.bias, second_bias / _ONE**2),
            (self.output.weight, output / _ONE),
            (self.output.bias, output_bias / _ONE**2),
            (self.policy.weight, policy.transpose(0, 1) / _ONE),
            (self.policy_bias, policy_bias / _ONE**2),
            (self.near_halves, near / model.SCORE_PER_NAT / 2),
        ):
            parameter.copy_(values.reshape(parameter.shape))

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


def _read_arrays(
    path: str | os.PathLike[str], layout: list[NDArray[np.generic]]
) -> list[NDArray[np.generic]]:
    if not isinstance(load_weights(path), core.NetworkWeights):
        raise InvalidValueError(f"{os.fspath(path)} holds pattern tables, not a network")
    payload = io.BytesIO(read_payload(path)[1])
    return [np.frombuffer(payload.read(a.nbytes), a.dtype).reshape(a.shape) for a in layout]


def _swing_loss(logits: Tensor, batch: core.Batch) -> Tensor:
    """Quantile regression of how far below and above the value the targets lie."""
    error = torch.from_numpy(batch.targets()).logit() - logits[:, 0].detach()
    beyond = torch.stack([-error, error], 1) - logits[:, 1:]
    return (beyond.relu() - _SWING_ODDS * beyond).sum()
