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
from pyengine.lab.training.layers import WINDOW_CHANNELS, WINDOW_ONE, Head, Windows
from pyengine.lab.training.model import Losses, integers, like
from pyengine.lab.training.rows import CHANNELS, LINK_CHANNELS, Rows

_MOVE_SHARE = 0.06  # of the loss: value and policy compete for the channels
_SWING_SHARE = 0.02
_DRAW_SHARE = 0.02
_LINE_ONE = 32  # a line's threshold of 1, as a byte
_SWING_ODDS = 0.15  # how often a search moves a value further than its fall, or than its rise
_SUM_PER_BYTE = 2  # of a block


class Network(model.Model):
    """With `by_color`, as renju needs, each colour has a head and windows of its own. So it has if
    the network in the file `start` does."""

    kind = Kind.NETWORK

    def __init__(self, start: str | os.PathLike[str] | None = None, by_color: bool = False) -> None:
        super().__init__()
        self.rows = Rows()
        self.windows = Windows(1)
        self.line_threshold = nn.Parameter(torch.full((LINK_CHANNELS,), 0.5))
        self.heads = nn.ModuleList([Head()])
        stored = [] if start is None else self._read(start)
        shared = len(self._shared_arrays())
        per_head = len(self.arrays()) - shared
        if by_color or len(stored) > shared + per_head:
            self.windows = Windows(2)
            self.heads.append(Head())
        if stored:
            with torch.no_grad():
                self.rows.start_from(stored[0], stored[4])
                if stored[4].any():
                    self.line_threshold.copy_(stored[5][:, 0] / _LINE_ONE)
                self.windows.adopt(iter(stored[1:]))
                self.near_halves.copy_(stored[3] / model.SCORE_PER_NAT / 2)
                for head, first in zip(self.each_head(), (shared, -per_head), strict=False):
                    head.adopt(iter(stored[first:]))

    def step(
        self, samples: core.Samples, indices: NDArray[np.int64], learn: bool, seed: int = 0
    ) -> Losses:
        batch = core.NetworkBatch(samples, indices, seed)
        (rows, links), near, thresholds = self.rows(), self.near(), self.windows.thresholds()
        line_thresholds = self.line_thresholds()
        sums = batch.sums(_bytes(rows))
        boards, blocks = (_leaf(flat.reshape(-1, 2 * CHANNELS)) for flat in sums)
        lines = _leaf(batch.links(np.concatenate([_bytes(links), _bytes(line_thresholds)])))
        shares = self.windows(blocks)
        into_windows = shares.detach().numpy(), thresholds.detach().numpy()
        pooled = batch.windows(*into_windows)
        pools = _leaf(pooled)
        logits, weights = self._outputs(batch, boards, pools, lines)

        targets, draws = torch.from_numpy(batch.targets()), torch.from_numpy(batch.draws())
        loss = model.value_loss(logits[:, 0], targets)
        swing = _swing_loss(logits[targets >= 0], targets[targets >= 0])
        draw = model.value_loss(logits[:, 3], draws)
        factors = weights.detach().numpy()
        move_loss, hits, choices, by_weights, by_near = batch.moves(factors, near.detach().numpy())
        if learn:
            by_move = _MOVE_SHARE * like(by_weights, weights), _MOVE_SHARE * like(by_near, near)
            total = loss + _SWING_SHARE * swing + _DRAW_SHARE * draw
            torch.autograd.backward([total, weights, near], [torch.ones(()), *by_move])
            by_share, by_threshold = batch.windows_gradient(*into_windows, pooled, _slope(pools))
            torch.autograd.backward(
                [shares, thresholds], [like(by_share, shares), like(by_threshold, thresholds)]
            )
            by_block = np.divide(_slope(blocks), _SUM_PER_BYTE, dtype=np.float32)
            by_row = batch.rows_gradient(_slope(boards), by_block, _MOVE_SHARE * factors)
            by_link, by_line = batch.links_gradient(_slope(lines), _MOVE_SHARE * factors)
            by_links = self._for_black(by_link, 3 * LINK_CHANNELS).view(-1, 3, LINK_CHANNELS)
            torch.autograd.backward(
                [rows, links, line_thresholds],
                [
                    self._for_black(by_row, CHANNELS),
                    by_links.transpose(0, 1),
                    like(by_line, line_thresholds),
                ],
            )
        return Losses(
            loss.item(), int((targets >= 0).sum()), move_loss, hits, choices, swing.item()
        )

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
            *(WINDOW_ONE * pools.view(-1, 2, 2, WINDOW_CHANNELS // 2)).unbind(1),
        ]
        of_lines = lines.view(-1, 2 * LINK_CHANNELS, 2).transpose(1, 2)
        inputs = torch.cat(
            [turned(torch.cat(of_cells, 2)).flatten(1), turned(of_lines).flatten(1)], 1
        )
        contexts = batch.value_contexts(), batch.move_contexts(), batch.rooms()
        given = (inputs, *map(torch.from_numpy, contexts))
        logits, weights = self.heads[0](*given)
        for head in self.each_head()[1:]:
            own_logits, own_weights = head(*given)
            logits = torch.where(white, own_logits, logits)
            weights = torch.where(white, own_weights, weights)
        interleaved = [
            turned(part.view(len(part), 2, -1)).transpose(1, 2).flatten(1)
            for part in weights.split(2 * CHANNELS, 1)
        ]
        return logits, torch.cat(interleaved, 1)

    def each_head(self) -> list[Head]:
        return [head for head in self.heads if isinstance(head, Head)]

    def constrain(self) -> None:
        with torch.no_grad():
            for head in self.each_head():
                head.constrain()

    def scale_values(self, factor: float) -> None:
        """Multiply every value, fall and rise. The policy and the draws stay."""
        with torch.no_grad():
            for head in self.each_head():
                head.output.weight[:3].mul_(factor)
                head.output.bias[:3].mul_(factor)

    def _shared_arrays(self) -> list[NDArray[np.generic]]:
        near = integers(self.near(), model.SCORE_PER_NAT, "<i2")
        rows, links = (integers(table, 1, "i1") for table in self.rows())
        return [
            rows,
            *self.windows.arrays(),
            near,
            links,
            integers(self.line_thresholds(), 1, "i1"),
        ]

    def arrays(self) -> list[NDArray[np.generic]]:
        return self._shared_arrays() + [each for head in self.each_head() for each in head.arrays()]

    def _read(self, path: str | os.PathLike[str]) -> list[Tensor]:
        """A file's arrays, in the order of `arrays`."""
        if not isinstance(load_weights(path), core.NetworkWeights):
            raise InvalidValueError(f"{os.fspath(path)} holds pattern tables, not a network")
        payload = io.BytesIO(read_payload(path)[1])
        return [
            torch.from_numpy(np.frombuffer(data, each.dtype).reshape(each.shape).astype(np.float32))
            for each in self._shared_arrays() + 2 * self.each_head()[0].arrays()
            if (data := payload.read(each.nbytes))
        ]


def _bytes(values: Tensor) -> NDArray[np.int8]:
    return values.detach().round().to(torch.int8).flatten().numpy()


def _leaf(flat: NDArray[np.float32]) -> Tensor:
    return torch.from_numpy(flat).requires_grad_()


def _slope(leaf: Tensor) -> NDArray[np.float32]:
    assert leaf.grad is not None
    return leaf.grad.numpy()


def _swing_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Quantile regression of how far below and above the value the targets lie."""
    error = targets.logit() - logits[:, 0].detach()
    beyond = torch.stack([-error, error], 1) - logits[:, 1:3]
    return (beyond.relu() - _SWING_ODDS * beyond).sum()
