"""Lays the games out as samples, a chunk at a time, in bounded memory."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from pyengine._native import core
from pyengine.lab.selfplay import Batch
from pyengine.lab.training.data import make_samples
from pyengine.lab.training.tensors import TensorSamples

_CHUNK = 200  # batches of games that are laid out and shuffled together: about 400 MB
_GPU_CHUNK = 600
_GPU_RESERVE = 12 << 30  # bytes that kept chunks leave free: for a step, and the chunk at hand


class CoreSupply:
    """Each epoch cuts the games into other chunks."""

    def __init__(self, places: list[Batch], foresight: float, for_network: bool, seed: int) -> None:
        self._places, self._seed = places, seed
        self._foresight, self._for_network = foresight, for_network
        self.chunks = math.ceil(len(places) / _CHUNK)

    def epoch(self, number: int, skip: int) -> Iterator[core.Samples]:
        for places in _cut(self._places, self.chunks, [self._seed, number])[skip:]:
            yield make_samples(places, self._foresight, self._for_network)


class TensorSupply(Dataset[TensorSamples]):
    """A GPU learns faster than one core lays games out. So each of PyTorch's further threads is a
    process that does that, and the chunks stay the same, and are kept as far as there is room."""

    def __init__(self, places: list[Batch], foresight: float, device: torch.device, seed: int):
        self._foresight, self._device, self._seed = foresight, device, seed
        self.chunks = math.ceil(len(places) / _GPU_CHUNK)
        self._parts = _cut(places, self.chunks, [seed])
        self._kept: dict[int, TensorSamples] = {}

    def __getitem__(self, index: int) -> TensorSamples:
        return TensorSamples.of(make_samples(self._parts[index], self._foresight, True))

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_kept": {}}

    def epoch(self, number: int, skip: int) -> Iterator[TensorSamples]:
        order = np.random.default_rng([self._seed, number]).permutation(self.chunks)[skip:].tolist()
        missing = [index for index in order if index not in self._kept]
        workers = min(torch.get_num_threads() - 1, len(missing))
        fresh = iter(DataLoader(self, None, sampler=missing, num_workers=workers))
        for index in order:
            samples = next(fresh).to(self._device) if index in missing else self._kept[index]
            if self._device.type == "cuda" and torch.cuda.mem_get_info()[0] > _GPU_RESERVE:
                self._kept[index] = samples
            yield samples


def _cut(places: list[Batch], chunks: int, seed: list[int]) -> list[list[Batch]]:
    order = np.random.default_rng(seed).permutation(len(places))
    return [[places[i] for i in part] for part in np.array_split(order, chunks)]
