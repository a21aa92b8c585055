"""What the network and the pattern tables share as things to train.

The sums over a board's cells, and their gradients, run in the core. PyTorch does the rest.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import astuple, dataclass
from typing import ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from pyengine._native import core
from pyengine._native.weights import Kind, encode_weights

MOVE_CONTEXTS = 4
PATTERNS = 15
SCORE_PER_NAT = 64 / math.log(2)
CONTEXT_BITS = ((torch.arange(128)[:, None] >> torch.arange(7)) & 1).float()
"""[value context, bit]: a context's weights are sums over its bits, so that rare ones stay sane."""
Arrays = list[NDArray[np.generic]]
_NEAR_SPAN = 5


@dataclass(frozen=True)
class Losses:
    """Sums over samples, in nats. The value loss is the excess over a perfect prediction."""

    value: float = 0
    samples: int = 0
    move: float = 0
    hits: int = 0
    choices: int = 0
    swing: float = 0

    def __add__(self, other: Losses) -> Losses:
        return Losses(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def __str__(self) -> str:
        choices = max(1, self.choices)
        samples = max(1, self.samples)
        swing = f", swing {self.swing / samples:.3f}" if self.swing else ""
        return (
            f"value {self.value / samples:.4f}{swing}, move {self.move / choices:.3f},"
            f" first choice {self.hits / choices:.1%}"
        )


class Model(nn.Module, ABC):
    kind: ClassVar[Kind]

    def __init__(self) -> None:
        super().__init__()
        self.near_halves = nn.Parameter(torch.zeros(MOVE_CONTEXTS, 2, _NEAR_SPAN, _NEAR_SPAN))

    def near(self) -> Tensor:
        """Move scores by distance from the last two stones: the same across as down."""
        return self.near_halves + self.near_halves.transpose(2, 3)

    @abstractmethod
    def step(
        self, samples: core.Samples, indices: NDArray[np.int64], learn: bool, seed: int = 0
    ) -> Losses:
        """The losses of a batch. With `learn`, their gradients go to the parameters. A `seed` other
        than zero may vary the samples a little."""

    def constrain(self) -> None:
        """Bring the parameters back to what the file can hold."""

    @abstractmethod
    def arrays(self) -> Arrays:
        """The payload, in the order in which the core reads it."""

    def export(self) -> bytes:
        """A weights file's bytes."""
        with torch.no_grad():
            return encode_weights(self.kind, b"".join(array.tobytes() for array in self.arrays()))


def value_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """A negative target is unknown, and is left out."""
    logits, targets = logits[targets >= 0], targets[targets >= 0]
    entropy = nn.functional.binary_cross_entropy(targets, targets, reduction="sum")
    loss = nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
    return loss - entropy


def integers(values: Tensor, scale: float, kind: str) -> NDArray[np.generic]:
    limits = np.iinfo(kind)
    scaled = values.detach().double().numpy() * scale
    return np.asarray(np.clip(np.rint(scaled), limits.min, limits.max).astype(kind))


def backward(*slopes: tuple[Tensor, Tensor | NDArray[np.float32]]) -> None:
    """Carry the loss's gradient by each tensor on to the parameters. The core's are flat."""
    gradients = [torch.as_tensor(flat).reshape(tensor.shape) for tensor, flat in slopes]
    torch.autograd.backward([tensor for tensor, _ in slopes], gradients)


def leaf(values: NDArray[np.float32]) -> Tensor:
    """A result of the core's, as a tensor that collects the gradient for its way back."""
    return torch.from_numpy(values).requires_grad_()


def slope(leaf: Tensor) -> NDArray[np.float32]:
    assert leaf.grad is not None
    return leaf.grad.numpy()
