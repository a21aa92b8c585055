"""The network's dense layers in floats, and their integer form in `eval/network_weights.hpp`."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from pyengine.lab.training import model
from pyengine.lab.training.model import MOVE_CONTEXTS, integers
from pyengine.lab.training.rows import CHANNELS, LINK_CHANNELS

WINDOW_CHANNELS = HIDDEN = 32
ROOMS = 32
WINDOW_ONE = 512  # a window's activation of 1, as an integer
_WEIGHED = 2 * (CHANNELS + LINK_CHANNELS)  # a move's cell, and then its lines
_DRAWS_LOST_TO_WEAK_MOVES = (
    1.0  # in logits: self-play has such moves, and the engine's games do not
)
_ONE = 1 << 10  # a weight or an activation of 1, as an integer
_LARGEST = 32767 / _ONE
_POLICY_ONE = 64  # a policy weight of 1, as a byte
_ROUNDING = 0.5 / _POLICY_ONE  # in the file's bias, since the core rounds those bytes down
_NATS_PER_PRODUCT = _POLICY_ONE / 16 / model.SCORE_PER_NAT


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
        outputs = sides * WINDOW_CHANNELS // 2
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
        return model.straight_through(scaled, scaled.round())

    def thresholds(self) -> Tensor:
        return self.threshold.abs().repeat(WINDOW_CHANNELS // len(self.threshold))

    def forward(self, blocks: Tensor) -> Tensor:
        return blocks @ (self._bytes().flatten(1).T / (self._WEIGHT_ONE * self._BYTE_ONE))

    def arrays(self) -> list[NDArray[np.generic]]:
        by_quad = self._bytes().view(WINDOW_CHANNELS, -1, 4).transpose(0, 1)
        return [integers(by_quad, 1, "i1"), integers(self.thresholds(), WINDOW_ONE, "<i2")]

    def adopt(self, arrays: Iterator[Tensor]) -> None:
        """The inverse of `arrays`. A network without windows leaves these random."""
        by_quad, thresholds = next(arrays), next(arrays)
        if by_quad.any():
            weight = by_quad.transpose(0, 1).reshape(-1, CHANNELS, 2) / self._WEIGHT_ONE
            self.weight.copy_(weight[: len(self.weight)])
            self.threshold.copy_(thresholds[: len(self.weight)] / WINDOW_ONE)


class Head(nn.Module):
    """The layers that see the position from the side to move."""

    def __init__(self) -> None:
        super().__init__()
        # The integer that the first layer sees as 1: in the board's sum, the windows' sum and their
        # maximum, for the mover and then for the waiter.
        half = WINDOW_CHANNELS // 2
        units = [256.0] * CHANNELS + [4.0 * WINDOW_ONE] * half + [1.0 * WINDOW_ONE] * half
        # After those come the lines' sum and maximum, in the same order.
        lines = [128.0] * LINK_CHANNELS + [32.0] * LINK_CHANNELS
        self.units = model.constant(torch.tensor(2 * units + 2 * lines))
        self.bits = model.constant(model.context_bits())
        self.first = nn.Linear(len(self.units), HIDDEN)
        self.by_bit = nn.Parameter(torch.zeros(self.bits.shape[1], HIDDEN))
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
        threats = self.bits[value_contexts] @ self.by_bit
        hidden = (self.first(inputs / self.units) + threats).clamp(0, _LARGEST)
        logits = self.output(self.second(hidden).clamp(0, _LARGEST))
        by_room = self.draw_steps.cumsum(0)[rooms, None] - _DRAWS_LOST_TO_WEAK_MOVES
        logits = logits + nn.functional.pad(by_room, (3, 0))
        bias = self.policy_bias.index_select(0, move_contexts)
        weights = (self.policy(hidden) + bias).clamp(-127 / _POLICY_ONE, 127 / _POLICY_ONE)
        return logits, _NATS_PER_PRODUCT * weights

    def constrain(self) -> None:
        most = _LARGEST * self.units / _ONE
        self.first.weight.clamp_(-most, most)
        for layer in (self.second, self.output, self.policy):
            layer.weight.clamp_(-_LARGEST, _LARGEST)

    def arrays(self) -> list[NDArray[np.generic]]:
        def matrix(weight: Tensor, scale: float) -> NDArray[np.generic]:
            return integers(weight.view(len(weight), -1, 2).transpose(0, 1), scale, "<i2")

        return [
            matrix(self.first.weight / self.units, _ONE**2),
            integers(self.first.bias + self.bits @ self.by_bit, _ONE**2, "<i4"),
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

    def adopt(self, arrays: Iterator[Tensor]) -> None:
        """The inverse of `arrays`."""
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
