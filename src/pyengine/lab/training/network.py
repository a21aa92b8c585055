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
from pyengine.lab.training.rows import CHANNELS, Rows
from pyengine.lab.training.tensors import TensorBatch, TensorSamples

_MOVE_SHARE = 0.06  # of the loss: value and policy compete for the channels
_SWING_SHARE = 0.02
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
        self.heads = nn.ModuleList([Head()])
        stored = [] if start is None else self._read(start)
        shared = len(self._shared_arrays())
        per_head = len(self.arrays()) - shared
        if by_color or len(stored) > shared + per_head:
            self.windows = Windows(2)
            self.heads.append(Head())
        if stored:
            with torch.no_grad():
                self.rows.start_from(stored[0])
                self.windows.adopt(iter(stored[1:]))
                self.near_halves.copy_(stored[shared - 1] / model.SCORE_PER_NAT / 2)
                for head, first in zip(self.each_head(), (shared, -per_head), strict=False):
                    head.adopt(iter(stored[first:]))

    def step(
        self, samples: core.Samples, indices: NDArray[np.int64], learn: bool, seed: int = 0
    ) -> Losses:
        batch = core.NetworkBatch(samples, indices, seed)
        rows, near, thresholds = self.rows(), self.near(), self.windows.thresholds()
        sums = batch.sums(rows.detach().round().to(torch.int8).numpy())
        boards, blocks = (_leaf(flat.reshape(-1, 2 * CHANNELS)) for flat in sums)
        shares = self.windows(blocks)
        into_windows = shares.detach().numpy(), thresholds.detach().numpy()
        pooled = batch.windows(*into_windows)
        pools = _leaf(pooled)
        columns = batch.targets(), batch.movers(), batch.value_contexts(), batch.move_contexts()
        targets, movers, *contexts = map(torch.from_numpy, columns)
        logits, weights = self._outputs(boards, pools, movers, contexts)
        loss, swing = model.value_loss(logits[:, 0], targets), _swing_loss(logits, targets)
        factors = weights.detach().numpy()
        move_loss, hits, choices, by_weights, by_near = batch.moves(factors, near.detach().numpy())
        if learn:
            by_move = _MOVE_SHARE * like(by_weights, weights), _MOVE_SHARE * like(by_near, near)
            torch.autograd.backward(
                [loss + _SWING_SHARE * swing, weights, near], [torch.ones(()), *by_move]
            )
            by_share, by_threshold = batch.windows_gradient(*into_windows, pooled, _slope(pools))
            torch.autograd.backward(
                [shares, thresholds], [like(by_share, shares), like(by_threshold, thresholds)]
            )
            by_block = np.divide(_slope(blocks), _SUM_PER_BYTE, dtype=np.float32)
            both = batch.rows_gradient(_slope(boards), by_block, _MOVE_SHARE * factors)
            black, white = torch.from_numpy(both).view(-1, CHANNELS, 2).unbind(2)
            torch.autograd.backward(rows, black + white[self.rows.swapped])
        return Losses(loss.item(), len(indices), move_loss, hits, choices, swing.item())

    def forward(self, batch: TensorBatch) -> tuple[Tensor, Tensor]:
        """Each sample's value, fall and rise in logits, and the logs of its moves' chances."""
        rows = self.rows()
        rows = model.straight_through(rows, rows.round())
        cells = batch.activations(torch.stack([rows, rows[self.rows.swapped]], 2).flatten(1))
        sums = batch.block_sums(cells)
        halves = sums / _SUM_PER_BYTE
        blocks = model.straight_through(halves, halves.floor().clamp(max=127))
        pools = batch.pools(self.windows(blocks), self.windows.thresholds())
        contexts = [batch.value_contexts, batch.move_contexts]
        logits, weights = self._outputs(sums.sum((1, 2)), pools, batch.movers, contexts)
        return logits, batch.log_chances(batch.move_scores(cells, weights, self.near()))

    def tensor_step(
        self, samples: TensorSamples, indices: NDArray[np.int64], learn: bool, seed: int = 0
    ) -> Losses:
        """The same as `step`, on the device of the samples."""
        batch = TensorBatch(samples, indices, seed)
        logits, log_chances = self(batch)
        loss = model.value_loss(logits[:, 0], batch.targets)
        swing = _swing_loss(logits, batch.targets)
        move_loss, hits, choices = batch.move_losses(log_chances)
        if learn:
            torch.autograd.backward(loss + _SWING_SHARE * swing + _MOVE_SHARE * move_loss)
        return Losses(
            loss.item(), len(indices), move_loss.item(), int(hits), int(choices), swing.item()
        )

    def _outputs(
        self, boards: Tensor, pools: Tensor, movers: Tensor, contexts: list[Tensor]
    ) -> tuple[Tensor, Tensor]:
        """The core has Black's and White's channels, and a head the mover's and the waiter's."""
        white = (movers == 1)[:, None]

        def turned(by_color: Tensor) -> Tensor:
            return torch.where(white[:, None], by_color.flip(1), by_color)

        by_color = [
            boards.view(-1, CHANNELS, 2).transpose(1, 2),
            *(WINDOW_ONE * pools.view(-1, 2, 2, WINDOW_CHANNELS // 2)).unbind(1),
        ]
        inputs = turned(torch.cat(by_color, 2)).flatten(1)
        given = (inputs, *contexts)
        logits, weights = self.heads[0](*given)
        for head in self.each_head()[1:]:
            own_logits, own_weights = head(*given)
            logits = torch.where(white, own_logits, logits)
            weights = torch.where(white, own_weights, weights)
        return logits, turned(weights.view(-1, 2, CHANNELS)).transpose(1, 2).flatten(1)

    def each_head(self) -> list[Head]:
        return [head for head in self.heads if isinstance(head, Head)]

    def constrain(self) -> None:
        with torch.no_grad():
            for head in self.each_head():
                head.constrain()

    def scale_values(self, factor: float) -> None:
        """Multiply every value, fall and rise. The policy stays."""
        with torch.no_grad():
            for head in self.each_head():
                head.output.weight.mul_(factor)
                head.output.bias.mul_(factor)

    def _shared_arrays(self) -> list[NDArray[np.generic]]:
        near = integers(self.near(), model.SCORE_PER_NAT, "<i2")
        return [integers(self.rows(), 1, "i1"), *self.windows.arrays(), near]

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


def _leaf(flat: NDArray[np.float32]) -> Tensor:
    return torch.from_numpy(flat).requires_grad_()


def _slope(leaf: Tensor) -> NDArray[np.float32]:
    assert leaf.grad is not None
    return leaf.grad.numpy()


def _swing_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Quantile regression of how far below and above the value the targets lie."""
    error = targets.logit() - logits[:, 0].detach()
    beyond = torch.stack([-error, error], 1) - logits[:, 1:]
    return (beyond.relu() - _SWING_ODDS * beyond).sum()
