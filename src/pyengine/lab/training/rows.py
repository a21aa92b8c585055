"""The network's table of lines."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from pyengine._native import core
from pyengine.lab.training.model import PATTERNS, constant

CHANNELS = 32
_ROW_LIMIT = 63


class Rows(nn.Module):
    """Makes the table of lines from a small network, since free rows would overfit rare lines.

    The table has the rows of straight lines, and then those of diagonals.
    """

    _WIDTH = 192
    _SCALE = 16
    _REST = 3  # the pace of each row's own part, whose steps are noisy

    def __init__(self) -> None:
        super().__init__()
        cells, swapped, patterns = map(torch.tensor, core.network_rows())
        self.swapped = constant(torch.cat([swapped, swapped + len(swapped)]))
        # Both sides are read from the centre outwards, so a line and its reverse are the same.
        sides = torch.cat([cells[:, :4].flip(1), cells[:, 4:]])
        shapes, side = torch.unique(sides, dim=0, return_inverse=True)
        self.side_cells = constant(nn.functional.one_hot(shapes, 4).flatten(1).float())
        self.before, self.after = map(constant, side.view(2, -1))
        self.classes = constant(PATTERNS * (patterns & 15) + (patterns >> 4))
        pairs = torch.arange(PATTERNS**2)
        self.class_parts = constant(
            nn.functional.one_hot(torch.stack([pairs // PATTERNS, PATTERNS + pairs % PATTERNS], 1))
            .sum(1)
            .float()
        )
        # Cells far from every stone must come out as zero, or the board's size would matter.
        stones = ((cells == 1) | (cells == 2)).any(1, keepdim=True)
        self.highest = constant(stones * float(_ROW_LIMIT))

        self.by_cell = nn.Linear(self.side_cells.shape[1], self._WIDTH)
        self.by_side = nn.Parameter(torch.zeros(len(shapes), self._WIDTH))
        self.by_class = nn.Parameter(0.3 * torch.randn(2 * PATTERNS, self._WIDTH))
        # What both kinds of line share, and how they differ.
        self.out = nn.Linear(self._WIDTH, 2 * CHANNELS)
        self.by_base = nn.Parameter(torch.zeros(2 * CHANNELS, CHANNELS))
        self.rest = nn.Parameter(torch.zeros(len(cells), CHANNELS))
        self.base = constant(torch.zeros(2 * len(cells), CHANNELS))

    def start_from(self, rows: Tensor) -> None:
        """From here on, the small network makes only the changes to these rows."""
        self.base.copy_(rows)
        self.out.weight.zero_()
        self.out.bias.zero_()

    def forward(self) -> Tensor:
        sides = self.by_cell(self.side_cells) + self.by_side
        classes = (self.class_parts @ self.by_class).index_select(0, self.classes)
        mixed = sides.index_select(0, self.before) + sides.index_select(0, self.after) + classes
        base = self.base.view(2, -1, CHANNELS)
        changes = self._SCALE * self.out(mixed.relu_()) + base[0] @ self.by_base.T
        shared, apart = changes.chunk(2, 1)
        shared = shared + self._REST * self.rest
        rows = base + torch.stack([shared.add(apart, alpha=0.5), shared.sub(apart, alpha=0.5)])
        return torch.minimum(rows.clamp(min=-_ROW_LIMIT), self.highest).flatten(0, 1)
