"""The pattern tables, as a linear model."""

from __future__ import annotations

import itertools

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from pyengine._native import core
from pyengine._native.weights import Kind
from pyengine.engine import POINTS_PER_LOGIT
from pyengine.lab.training import model
from pyengine.lab.training.model import MOVE_CONTEXTS, PATTERNS, Arrays, Losses, integers

_OPEN_ONE = 3  # the best pattern on a line without stones
_VALUE_SCALE = 0.03  # logits per unit: a position has some hundred cells
_EIGHTHS = 8
_LINE_PAIRS = list(itertools.combinations(range(4), 2))


class CodeTable(nn.Module):
    """Numbers for each code: a sum over its lines, its pairs of lines and a small rest of its own,
    so that rare codes borrow from common ones."""

    def __init__(self, codes: Tensor, width: int) -> None:
        super().__init__()
        pairs = [PATTERNS * (1 + codes[:, a]) + codes[:, b] for a, b in _LINE_PAIRS]
        terms = torch.cat([codes, torch.stack(pairs, 1)], 1)
        self.counts = nn.functional.one_hot(terms, PATTERNS * (1 + PATTERNS)).sum(1).float()
        self.shared = nn.Parameter(torch.zeros(self.counts.shape[1], width))
        self.rest = nn.Parameter(torch.zeros(len(codes), width))

    def forward(self) -> Tensor:
        return self.counts @ self.shared + self.rest


class Tables(model.Model):
    kind = Kind.PATTERNS

    def __init__(self) -> None:
        super().__init__()
        codes = torch.tensor(core.pattern_codes())
        # Cells far from every stone are worth nothing, so that the board's size does not matter.
        self.touched = (codes.amax(1, keepdim=True) > _OPEN_ONE).float()
        self.value_table = CodeTable(codes, 2)
        self.move_table = CodeTable(codes, 2 * (1 + MOVE_CONTEXTS))
        self.by_bit = nn.Linear(model.CONTEXT_BITS.shape[1], 1)
        self.by_context = nn.Parameter(torch.zeros(len(model.CONTEXT_BITS)))

    def values(self) -> Tensor:
        values: Tensor = _VALUE_SCALE * self.touched * self.value_table()
        return values

    def moves(self) -> Tensor:
        parts: Tensor = self.move_table().view(-1, 1 + MOVE_CONTEXTS, 2).transpose(0, 1)
        return (parts[:1] + parts[1:]).contiguous()

    def contexts(self) -> Tensor:
        values: Tensor = self.by_bit(model.CONTEXT_BITS)[:, 0] + self.by_context
        return values

    def step(
        self, samples: core.Samples, indices: NDArray[np.int64], learn: bool, seed: int = 0
    ) -> Losses:
        batch = core.PatternBatch(samples, indices)
        values, moves, near = self.values(), self.moves(), self.near()
        sums = model.leaf(batch.values(values.detach().numpy()))
        targets = torch.from_numpy(batch.targets())
        loss = model.value_loss(sums + self.contexts()[batch.value_contexts()], targets)
        move_loss, hits, choices, by_moves, by_near = batch.moves(
            moves.detach().numpy(), near.detach().numpy()
        )
        if learn:
            torch.autograd.backward(loss)
            by_values = batch.values_gradient(model.slope(sums))
            model.backward((values, by_values), (moves, by_moves), (near, by_near))
        return Losses(loss.item(), int((targets >= 0).sum()), move_loss, hits, choices)

    def arrays(self) -> Arrays:
        return [
            integers(self.values(), POINTS_PER_LOGIT * _EIGHTHS, "<i2"),
            integers(self.moves(), model.SCORE_PER_NAT, "<i2"),
            integers(self.contexts(), POINTS_PER_LOGIT, "<i2"),
            integers(self.near(), model.SCORE_PER_NAT, "<i2"),
        ]
