"""Puts a network's dead units back to work.

A unit that is zero in every position gets no gradient, so it stays dead through every later round,
and still costs its time in the search. Each becomes a mix of two live ones that nothing reads yet,
which leaves the network's outputs as they were.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from pyengine._native import core
from pyengine.lab.training.layers import WINDOW_CHANNELS, Head
from pyengine.lab.training.network import Network
from pyengine.lab.training.rows import CHANNELS

_MOST_SAMPLES = 8_000
_RARELY = 0.002  # a unit that is above zero in fewer positions is dead
_MIX = 0.6
_WINDOWS = WINDOW_CHANNELS // 2  # of one colour
_CELL_INPUTS = 2 * (CHANNELS + WINDOW_CHANNELS)


@torch.no_grad()
def revive(network: Network, samples: core.Samples) -> None:
    """The mixes come from PyTorch's random numbers."""
    seen = layer_inputs(network, samples)
    heads = network.each_head()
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
        for head in network.each_head()
        for layer in (head.first, head.second, head.output)
    ]
    network.step(samples, np.arange(0, len(samples), len(samples) // _MOST_SAMPLES + 1), False)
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
