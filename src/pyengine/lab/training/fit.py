"""The training loop."""

from __future__ import annotations

import math
import os
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from pyengine._native import core
from pyengine._native.weights import NETWORKS, SHIPPED, load_weights, read_payload
from pyengine._util.checks import require_finite, require_int, require_positive
from pyengine._util.progress import progress_bar
from pyengine.errors import InvalidValueError
from pyengine.lab.training import checkpoint
from pyengine.lab.training.data import Lessons, find_games
from pyengine.lab.training.model import Losses, Model
from pyengine.lab.training.network import Network
from pyengine.lab.training.optimiser import Soap
from pyengine.lab.training.revival import revive
from pyengine.lab.training.tables import Tables

_CHUNK = 120  # batches of games that are laid out and shuffled together: 300 MB without walks
_WARM_UP = 0.02
_DECAY, _REST_DECAY = 0.01, 0.3
_ROWS_PACE = 0.5  # a trained table of lines has seen more games than the run at hand will show it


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
    """A network to go on from: a file, or a rule's name for the one that is shipped for it. Without
    one, training starts from random weights."""
    confidence: float = 1.0
    """A factor on the finished network's values. A search picks the best of many inexact values, so
    its scores overstate a lead, and the network learns from those."""
    walks: float = 0.0
    """The share of the games' level positions from which a walk leads into the search tree. Each
    epoch takes new walks, which the starting network scores by short searches."""

    def __post_init__(self) -> None:
        require_int("epochs", self.epochs, 1)
        require_int("batch", self.batch, 1)
        require_int("seed", self.seed, 0, 2**63 - 1)
        require_positive("rate", self.rate, 1)
        for name, share in ("foresight", self.foresight), ("walks", self.walks):
            if not 0 <= require_finite(name, share) <= 1:
                raise InvalidValueError(f"{name} must be from 0 to 1, not {share:g}")
        if self.start is not None and self.patterns:
            raise InvalidValueError("only the network can start from a file, not the tables")
        require_positive("confidence", self.confidence, 1)
        if self.confidence != 1 and self.patterns:
            raise InvalidValueError("only the network takes a confidence, not the tables")

    def run(
        self,
        folders: Sequence[str | os.PathLike[str]],
        checkpoint_file: str | os.PathLike[str] | None = None,
    ) -> Iterator[Progress]:
        """Train on the games of self-play runs, epoch by epoch.

        With a `checkpoint_file`, the same call goes on where a killed one stopped, even if the
        runs have grown since. It ends with the same weights.
        Delete the file once the weights are saved.
        """
        path = None if checkpoint_file is None else Path(checkpoint_file)
        settings = self._settings(folders)
        saved = {} if path is None else checkpoint.load(path, settings)
        games = find_games(zip(folders, saved.get("counts", [None] * len(folders)), strict=True))
        lessons = Lessons(self.foresight, not self.patterns)
        checks = lessons.samples(games.held_out)
        with torch.random.fork_rng():
            torch.manual_seed(self.seed)
            model = Tables() if self.patterns else Network(self._start_file(), games.has_renju)
            if isinstance(model, Network) and self.start is not None and len(checks):
                revive(model, checks)
        teacher = None if (start := self._start_file()) is None else load_weights(start)
        lessons = replace(lessons, walks=self.walks, teacher=teacher)
        optimiser = self._optimiser(model)
        if saved:
            model.load_state_dict(saved["model"])
            optimiser.load_state_dict(saved["optimiser"])
        chunks = math.ceil(len(games.taught) / _CHUNK)
        done, losses = saved.get("chunks", 0), Losses(*saved.get("losses", ()))

        with progress_bar("Training", self.epochs * chunks, done) as advance:
            for epoch in range(max(0, done - 1) // chunks, self.epochs):
                order = np.random.default_rng([self.seed, epoch]).permutation(len(games.taught))
                for chunk in np.array_split(order, chunks)[done - epoch * chunks :]:
                    samples = lessons.samples([games.taught[i] for i in chunk], self.seed + done)
                    losses += self._learn(model, optimiser, samples, done, self.epochs * chunks)
                    del samples  # before the next chunk is laid out
                    done += 1
                    if path is not None:
                        state = {"model": model.state_dict(), "optimiser": optimiser.state_dict()}
                        place = {"counts": games.counts, "chunks": done, "losses": astuple(losses)}
                        checkpoint.save(path, settings, state | place)
                    advance(1, str(losses))
                with torch.no_grad():
                    batches = self._batches(np.arange(len(checks)))
                    checked = sum((model.step(checks, i, False) for i in batches), Losses())
                if epoch + 1 == self.epochs and isinstance(model, Network):
                    model.scale_values(self.confidence)
                yield Progress(epoch + 1, losses, checked, model)
                losses = Losses()

    def _learn(
        self,
        model: Model,
        optimiser: torch.optim.Optimizer,
        samples: core.Samples,
        chunk: int,
        chunks: int,
    ) -> Losses:
        rng = np.random.default_rng([self.seed, chunks, chunk])
        batches, losses = self._batches(rng.permutation(len(samples))), Losses()
        for number, indices in enumerate(batches):
            rate = self.rate * _schedule((chunk + (number + 0.5) / len(batches)) / chunks)
            for group in optimiser.param_groups:
                group["lr"] = rate * group["pace"]
            optimiser.zero_grad()
            losses += model.step(samples, indices, True, int(rng.integers(1, 2**62)))
            optimiser.step()
            model.constrain()
        return losses

    def _start_file(self) -> Path | None:
        if self.start is None:
            return None
        shipped = isinstance(self.start, str) and self.start in NETWORKS
        if shipped and not Path(self.start).is_file():
            return SHIPPED / NETWORKS[str(self.start)]
        return Path(self.start)

    def _settings(self, folders: Sequence[str | os.PathLike[str]]) -> dict[str, Any]:
        """What a resumed run must share with the first."""
        start = self._start_file()
        digest = None if start is None else f"{zlib.crc32(read_payload(start)[1]):08x}"
        return {
            **vars(self),
            "start": digest,
            "runs": [Path(run).resolve().name for run in folders],
        }

    def _batches(self, order: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        return np.array_split(order, math.ceil(len(order) / self.batch)) if len(order) else []

    def _optimiser(self, model: Model) -> torch.optim.Optimizer:
        groups = [
            {
                "params": [parameter],
                "weight_decay": _REST_DECAY if name.endswith("rest") else _DECAY,
                "pace": _ROWS_PACE if self.start is not None and _makes_rows(name) else 1,
            }
            for name, parameter in model.named_parameters()
        ]
        return Soap(groups)


def _makes_rows(name: str) -> bool:
    return name.startswith("rows.") and not name.startswith("rows.link_")


def _schedule(progress: float) -> float:
    """A short warm-up, then a straight fall to zero."""
    return max(0.0, min(progress / _WARM_UP, 1 - progress))
