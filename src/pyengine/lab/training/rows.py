"""The network's tables, which have a row for each shape of a line."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from pyengine._native import core
from pyengine.lab.training.model import PATTERNS, constant

CHANNELS = 32
LINK_CHANNELS = 16
_ROW_LIMIT = 63
_LINK_LIMITS = [(-8, 24), (-96, 31), (0, 127)]  # of a source, a gate and a bar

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
        self.link_out = nn.Linear(self._WIDTH, 3 * LINK_CHANNELS)
        nn.init.zeros_(self.link_out.weight)
        nn.init.zeros_(self.link_out.bias)
        self.link_base = constant(_first_links(patterns & 15))
        lowest, highest = torch.tensor(_LINK_LIMITS, dtype=torch.float).T[..., None, None]
        self.link_lowest = constant(lowest)
        self.link_highest = constant(highest * (stones | (lowest == 0)))

    def start_from(self, rows: Tensor, links: Tensor) -> None:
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
