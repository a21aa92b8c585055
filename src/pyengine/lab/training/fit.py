"""The training loop, with its checkpoints and its optimiser."""

from __future__ import annotations

import math
import os
import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pyengine._native import core
from pyengine._native.weights import NETWORKS, SHIPPED, load_weights, read_payload
from pyengine._util import VERSION
from pyengine._util.checks import require_finite, require_int, require_positive
from pyengine._util.files import open_atomic
from pyengine._util.progress import progress_bar
from pyengine.errors import FormatError, InvalidValueError
from pyengine.lab.run import fingerprint, stored_header
from pyengine.lab.training.data import Lessons, find_games
from pyengine.lab.training.model import Losses, Model
from pyengine.lab.training.network import Network, revive
from pyengine.lab.training.tables import Tables

_CHUNK = 120  # batches of games that are laid out and shuffled together: 300 MB without walks
_WARM_UP = 0.02
_DECAY, _REST_DECAY = 0.01, 0.3
_ROWS_PACE = 0.5  # a trained table of lines has seen more games than the run at hand will show it
_MOMENTUM, _MEMORY = 0.95, 0.99
_STEPS_PER_BASIS = 20
_LONGEST_AXIS = 256  # a longer one keeps its own basis, as a vector does
_FLOOR = 1e-6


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
        start, settings = self._start_file(), self._settings(folders)
        saved = {} if path is None else _load_checkpoint(path, settings)
        games = find_games(zip(folders, saved.get("counts", [None] * len(folders)), strict=True))
        lessons = Lessons(self.foresight, not self.patterns)
        checks = lessons.samples(games.held_out)
        with torch.random.fork_rng():
            torch.manual_seed(self.seed)
            model = Tables() if self.patterns else Network(start, games.has_renju)
            if isinstance(model, Network) and start is not None and len(checks):
                revive(model, checks)
        teacher = None if start is None else load_weights(start)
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
                        with open_atomic(path) as file:
                            torch.save({"settings": settings, "state": state | place}, file)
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
        file = Path(self.start)
        is_rule = self.start in NETWORKS and not file.is_file()
        return SHIPPED / NETWORKS[str(self.start)] if is_rule else file

    def _settings(self, folders: Sequence[str | os.PathLike[str]]) -> dict[str, Any]:
        """What a resumed run must share with the first."""
        start = self._start_file()
        return vars(self) | {
            "start": None if start is None else f"{zlib.crc32(read_payload(start)[1]):08x}",
            "runs": [Path(run).resolve().name for run in folders],
            "games' digest": fingerprint([stored_header(run)["settings"] for run in folders]),
            "pyengine": VERSION,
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


def _load_checkpoint(path: Path, settings: dict[str, Any]) -> dict[str, Any]:
    """The saved state, or nothing. That of another release, or of other settings, is refused."""
    if not path.exists():
        return {}
    try:
        stored = torch.load(path, map_location="cpu", weights_only=True)
        saved, state = dict(stored["settings"]), dict(stored["state"])
    except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError, TypeError, ValueError):
        raise FormatError(f"{path} is not a training checkpoint: move it, or delete it") from None
    if (release := saved.get("pyengine")) != VERSION:
        problem = f"{path} is from an unfinished run of pyengine {release}"
        raise InvalidValueError(f"{problem}: finish it with that release, or delete the file")
    for name, value in settings.items():
        if saved.get(name, value) != value:
            raise InvalidValueError(
                f"{path} is from an unfinished run whose {name} was {saved[name]}, not {value}:"
                " repeat its settings, or delete the file"
            )
    return state


class Soap(torch.optim.Optimizer):
    """SOAP (Vyas and others, 2024): AdamW in the eigenbasis of each matrix's gradients.

    The network's inputs are sums over one board, so they rise and fall together. Plain AdamW is
    slow to learn from their differences. Each group has `params`, `lr` and `weight_decay`.
    """

    def __init__(self, groups: Iterable[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 0.0, "weight_decay": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for parameter in group["params"]:
                if parameter.grad is not None:
                    gradient = parameter.grad.reshape(len(parameter), -1)
                    change = _direction(gradient, self.state[parameter]).view_as(parameter)
                    parameter.mul_(1 - group["lr"] * group["weight_decay"])
                    parameter.sub_(change, alpha=group["lr"])


def _direction(gradient: Tensor, state: dict[str, Any]) -> Tensor:
    """Adam's step. The mean is kept in the parameter's basis, and the square in the eigenbasis."""
    if not state:
        sizes = gradient.shape if gradient.shape[1] > 1 else ()
        axes = {axis: size for axis, size in enumerate(sizes) if size <= _LONGEST_AXIS}
        state.update(
            steps=0,
            mean=torch.zeros_like(gradient),
            square=torch.zeros_like(gradient),
            covariances={axis: torch.zeros(size, size) for axis, size in axes.items()},
            bases={axis: torch.eye(size) for axis, size in axes.items()},
        )
    steps = state["steps"] = state["steps"] + 1
    bases = state["bases"]
    for axis, covariance in state["covariances"].items():
        rows = gradient.movedim(axis, 0)
        covariance.addmm_(rows, rows.T, beta=_MEMORY, alpha=1 - _MEMORY)
        if steps < _STEPS_PER_BASIS or steps % _STEPS_PER_BASIS == 0:
            basis = torch.linalg.eigh(covariance.double()).eigenvectors.float()
            state["square"] = _turned(state["square"], {axis: (bases[axis].T @ basis).square()})
            bases[axis] = basis
    mean = state["mean"].lerp_(gradient, 1 - _MOMENTUM) / (1 - _MOMENTUM**steps)
    square = state["square"].lerp_(_turned(gradient, bases).square(), 1 - _MEMORY)
    scaled = _turned(mean, bases) / ((square / (1 - _MEMORY**steps)).sqrt() + _FLOOR)
    return _turned(scaled, {axis: basis.T for axis, basis in bases.items()})


def _turned(matrix: Tensor, bases: dict[int, Tensor]) -> Tensor:
    for axis, basis in bases.items():
        matrix = matrix @ basis if axis else basis.T @ matrix
    return matrix
