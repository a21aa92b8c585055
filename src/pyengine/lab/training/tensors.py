"""The sparse half of the network's step in tensors, for a GPU. On a CPU, the core's is faster."""

from __future__ import annotations

import functools
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from pyengine._native import core

_SIDES = range(1, 33)
_JITTER = 2  # half a block's side
_MOST_BLOCKS = 9  # on a side
_BYTE = 127
_NEAR_INDICES = 256
_COPIES = 8  # of the table's gradient: most cells add to the same few rows, and would queue


@dataclass
class TensorSamples:
    """The fields of `training/samples.hpp`, with a row for each sample or cell."""

    cells: Tensor
    cell_counts: Tensor
    move_counts: Tensor
    sizes: Tensor
    movers: Tensor
    value_contexts: Tensor
    move_contexts: Tensor
    targets: Tensor

    @classmethod
    def of(cls, samples: core.Samples) -> TensorSamples:
        every = core.Batch(samples, np.arange(len(samples)))
        numbers = (
            every.cell_counts(),
            every.move_counts(),
            np.stack([every.widths(), every.heights()], 1),
            every.movers(),
            every.value_contexts(),
            every.move_contexts(),
        )
        columns = (torch.from_numpy(column).long() for column in numbers)
        cells = torch.from_numpy(samples.cell_bytes()).view(torch.int16)
        return cls(cells, *columns, torch.from_numpy(every.targets()))  # type: ignore[call-arg]

    def to(self, device: torch.device) -> TensorSamples:
        return TensorSamples(*(getattr(self, each.name).to(device) for each in fields(self)))

    def __len__(self) -> int:
        return len(self.targets)

    @functools.cached_property
    def first_cells(self) -> Tensor:
        return _starts(self.cell_counts)


class Runs(NamedTuple):
    """Items that lie sample by sample: the sample of each, and its number within that."""

    owners: Tensor
    ranks: Tensor

    @classmethod
    def of(cls, counts: Tensor) -> Runs:
        owners = torch.repeat_interleave(counts)
        places = torch.arange(len(owners), device=counts.device)
        return cls(owners, places - _starts(counts)[owners])


class TensorBatch:
    """As `core.NetworkBatch`, but autograd finds the gradients."""

    def __init__(self, samples: TensorSamples, indices: NDArray[np.int64], jitter: int) -> None:
        chosen = torch.from_numpy(indices).to(samples.cells.device)
        self.targets, self.movers = samples.targets[chosen], samples.movers[chosen]
        self.value_contexts = samples.value_contexts[chosen]
        self.move_contexts, self.sizes = samples.move_contexts[chosen], samples.sizes[chosen]
        counts, self.move_counts = samples.cell_counts[chosen], samples.move_counts[chosen]
        self.cells, self.moves = Runs.of(counts), Runs.of(self.move_counts)
        places = samples.first_cells[chosen][self.cells.owners] + self.cells.ranks
        self.move_cells = _starts(counts)[self.moves.owners] + self.moves.ranks
        self._most_moves = max(2, int(self.move_counts.max()))
        words = samples.cells.index_select(0, places)
        self.lines = words[:, :4].int()
        self.near, self.points = words[:, 4:].contiguous().view(torch.uint8).long().chunk(2, 1)
        shifts = np.random.default_rng(jitter).integers(-_JITTER, _JITTER, (len(indices), 2))
        self._shifts = torch.from_numpy(shifts * (jitter != 0)).to(chosen.device)

    def activations(self, rows: Tensor) -> Tensor:
        """Each cell's channels, from a table whose rows have both colours'."""
        sums: Tensor = _LineSums.apply(rows, self.lines)  # type: ignore[no-untyped-call]
        return nn.functional.hardtanh(sums, 0, _BYTE)

    def block_sums(self, activations: Tensor) -> Tensor:
        """[sample, row, column, channel]"""
        owners = self.cells.owners
        points = self.points + (self._shifts + _JITTER)[owners]
        column, row = _block_columns(owners.device)[self.sizes[owners] - 1, points].unbind(1)
        blocks = (owners * _MOST_BLOCKS + row) * _MOST_BLOCKS + column
        count = len(self.targets)
        sums = activations.new_zeros(count * _MOST_BLOCKS**2, activations.shape[1])
        return sums.index_add_(0, blocks, activations).view(count, _MOST_BLOCKS, _MOST_BLOCKS, -1)

    def pools(self, shares: Tensor, thresholds: Tensor) -> Tensor:
        """The windows' sum and maximum, from each block's share."""
        last = _block_columns(shares.device)[self.sizes - 1, -1]
        across, down = (torch.arange(_MOST_BLOCKS - 1).to(last) < last[..., None]).unbind(1)
        pairs = shares[:, 1:] + shares[:, :-1]
        windows = (pairs[:, :, 1:] + pairs[:, :, :-1] - thresholds).relu()
        windows = (windows * (down[:, :, None] & across[:, None])[..., None]).flatten(1, 2)
        return torch.cat([windows.sum(1), windows.max(1).values], 1)

    def move_scores(self, activations: Tensor, weights: Tensor, near: Tensor) -> Tensor:
        owners = self.moves.owners
        products = activations.index_select(0, self.move_cells) * weights.index_select(0, owners)
        nearness = near.flatten(1).index_select(0, self.move_contexts)
        nearness = nn.functional.pad(nearness, (0, _NEAR_INDICES - nearness.shape[1])).flatten()
        places = _NEAR_INDICES * owners[:, None] + self.near[self.move_cells]
        return products.sum(1) + nearness.index_select(0, places.flatten()).view(-1, 2).sum(1)

    def log_chances(self, scores: Tensor) -> Tensor:
        """[sample, move], with the search's choice first, from a score for each move."""
        table = scores.new_full((len(self.targets) * self._most_moves,), -1e4)
        places = self.moves.owners * self._most_moves + self.moves.ranks
        return table.index_copy(0, places, scores).view(-1, self._most_moves).log_softmax(1)

    def move_losses(self, log_chances: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The loss, the samples whose best move comes first, and those that have a choice."""
        has_choice = self.move_counts > 0
        best, rival = log_chances[:, 0], log_chances[:, 1:].amax(1)
        return -(best * has_choice).sum(), (best > rival).sum(), has_choice.sum()


class _LineSums(torch.autograd.Function):
    """`embedding_bag`, whose own gradient is slow where a few rows take nearly all of it."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, lines: Tensor) -> Tensor:
        ctx.lines, ctx.shape = lines, rows.shape
        return nn.functional.embedding_bag(lines, rows.detach(), mode="sum")

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor, None]:
        (slope,), (count, width) = slopes, ctx.shape
        copies = slope.new_zeros(_COPIES * count, width)
        offsets = torch.arange(len(slope), device=slope.device) % _COPIES * count
        for line in ctx.lines.unbind(1):
            copies.index_add_(0, offsets + line, slope)
        return copies.view(_COPIES, count, width).sum(0), None


def _starts(counts: Tensor) -> Tensor:
    return counts.cumsum(0) - counts


@functools.cache
def _block_columns(device: torch.device) -> Tensor:
    """[side - 1, x + _JITTER]"""
    points = range(-_JITTER, max(_SIDES) + _JITTER)
    return torch.tensor([core.block_columns(side, points) for side in _SIDES], device=device)
