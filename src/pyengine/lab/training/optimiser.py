"""SOAP (Vyas and others, 2024): AdamW in the eigenbasis of each matrix's gradients.

The network's inputs are sums over one board, so they rise and fall together. Plain AdamW is slow to
learn from their differences.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _MEMORY = 0.95, 0.99
_STEPS_PER_BASIS = 20
_LONGEST_AXIS = 256  # a longer one keeps its own basis, as a vector does
_FLOOR = 1e-6


class Soap(torch.optim.Optimizer):
    """Each group has `params`, `lr` and `weight_decay`."""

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
            covariances={axis: gradient.new_zeros(size, size) for axis, size in axes.items()},
            bases={axis: torch.eye(size).to(gradient) for axis, size in axes.items()},
        )
    steps = state["steps"] = state["steps"] + 1
    bases = state["bases"]
    for axis, covariance in state["covariances"].items():
        rows = gradient.movedim(axis, 0)
        covariance.addmm_(rows, rows.T, beta=_MEMORY, alpha=1 - _MEMORY)
        if steps < _STEPS_PER_BASIS or steps % _STEPS_PER_BASIS == 0:
            # Matrices this small are solved faster by a CPU.
            basis = torch.linalg.eigh(covariance.cpu().double()).eigenvectors.to(gradient)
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
