"""What the network and the pattern tables share as things to train."""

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

VALUE_CONTEXTS, MOVE_CONTEXTS = 128, 4
PATTERNS = 15
SCORE_PER_NAT = 64 / math.log(2)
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
    def arrays(self) -> list[NDArray[np.generic]]:
        """The payload, in the order in which the core reads it."""

    def export(self) -> bytes:
        """A weights file's bytes."""
        with torch.no_grad():
            return encode_weights(self.kind, b"".join(array.tobytes() for array in self.arrays()))


def constant(values: Tensor) -> Tensor:
    """An attribute that is no part of a checkpoint."""
    return nn.Buffer(values, persistent=False)


def straight_through(exact: Tensor, rounded: Tensor) -> Tensor:
    """The rounded values, with the gradient of the exact ones."""
    return exact + (rounded - exact).detach()


def value_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """A negative target is unknown, and is left out."""
    logits, targets = logits[targets >= 0], targets[targets >= 0]
    entropy = nn.functional.binary_cross_entropy(targets, targets, reduction="sum")
    loss = nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
    return loss - entropy


def context_bits() -> Tensor:
    """[context, bit]: a context's weights are sums over its bits, so that rare ones stay sane."""
    contexts = torch.arange(VALUE_CONTEXTS)
    return ((contexts[:, None] >> torch.arange(7)) & 1).float()


def integers(values: Tensor, scale: float, kind: str) -> NDArray[np.generic]:
    limits = np.iinfo(kind)
    scaled = values.detach().cpu().double().numpy() * scale
    return np.asarray(np.clip(np.rint(scaled), limits.min, limits.max).astype(kind))


def like(flat: NDArray[np.float32], shape_of: Tensor) -> Tensor:
    return torch.from_numpy(flat).view(shape_of.shape)
