"""The training loop."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from pyengine._native import core
from pyengine._util.checks import finite, whole
from pyengine._util.progress import progress_bar
from pyengine.errors import InvalidValueError
from pyengine.lab.training.data import Lesson, load_lessons, make_samples
from pyengine.lab.training.model import Losses, Model
from pyengine.lab.training.network import Network
from pyengine.lab.training.tables import Tables

_CHUNK = 6_000  # games laid out and shuffled together: about 300 MB
_WARM_UP = 0.02
_DECAY, _REST_DECAY = 0.01, 0.3


@dataclass(frozen=True)
class Progress:
    """The end of an epoch."""

    epoch: int
    taught: Losses
    held_out: Losses
    model: Model

    def __str__(self) -> str:
        return f"epoch {self.epoch}: {self.taught}; held out: {self.held_out}"


@dataclass(frozen=True)
class Training:
    """The settings of a run."""

    patterns: bool = False
    """Fit the pattern tables, and not the network."""
    epochs: int = 8
    batch: int = 2_048
    rate: float = 0.006
    foresight: float = 0.4
    """The lambda of `value_targets`: 0 learns the search's scores, and 1 the games' results."""
    seed: int = 0
    start: str | os.PathLike[str] | None = None
    """A network to go on from. Without one, training starts from random weights."""

    def __post_init__(self) -> None:
        whole("epochs", self.epochs, 1)
        whole("batch", self.batch, 1)
        whole("seed", self.seed, 0, 2**63 - 1)
        if not 0 < finite("rate", self.rate) <= 1:
            raise InvalidValueError(f"rate must be above 0 and at most 1, not {self.rate:g}")
        if not 0 <= finite("foresight", self.foresight) <= 1:
            raise InvalidValueError(f"foresight must be from 0 to 1, not {self.foresight:g}")
        if self.start is not None and self.patterns:
            raise InvalidValueError("only the network can start from a file, not the tables")

    def run(self, folders: Sequence[str | os.PathLike[str]]) -> Iterator[Progress]:
        """Train on the games of self-play runs, epoch by epoch."""
        with torch.random.fork_rng():
            torch.manual_seed(self.seed)
            model = Tables() if self.patterns else Network(self.start)
        taught, held_out = load_lessons(folders, self.foresight)
        checks = make_samples(held_out, not self.patterns)
        optimiser = _optimiser(model)
        rng = np.random.default_rng(self.seed)
        total = self.epochs * len(taught)
        done = 0.0

        with progress_bar("Training, games", total) as advance:
            for epoch in range(1, self.epochs + 1):
                losses = Losses()
                for games, samples in self._chunks(taught, rng):
                    for indices in self._batches(rng.permutation(len(samples))):
                        done += games * len(indices) / len(samples)
                        for group in optimiser.param_groups:
                            group["lr"] = self.rate * _schedule(done / total)
                        optimiser.zero_grad()
                        losses += model.step(samples, indices, learn=True)
                        optimiser.step()
                        model.constrain()
                    advance(games, str(losses))
                with torch.no_grad():
                    batches = self._batches(np.arange(len(checks)))
                    checked = sum((model.step(checks, i, learn=False) for i in batches), Losses())
                yield Progress(epoch, losses, checked, model)

    def _chunks(
        self, lessons: list[Lesson], rng: np.random.Generator
    ) -> Iterator[tuple[int, core.Samples]]:
        order = rng.permutation(len(lessons))
        for part in np.array_split(order, math.ceil(len(order) / _CHUNK)):
            yield len(part), make_samples([lessons[i] for i in part], not self.patterns)

    def _batches(self, order: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        return np.array_split(order, math.ceil(len(order) / self.batch)) if len(order) else []


def _optimiser(model: Model) -> torch.optim.Optimizer:
    groups = [
        {"params": [parameter], "weight_decay": _REST_DECAY if name.endswith("rest") else _DECAY}
        for name, parameter in model.named_parameters()
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)


def _schedule(progress: float) -> float:
    """A short warm-up, then a straight fall to zero."""
    return max(0.0, min(progress / _WARM_UP, 1 - progress))
