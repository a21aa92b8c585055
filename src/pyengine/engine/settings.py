"""The core's form of an engine's parameters and weights."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyengine._native import core
from pyengine._native.weights import NETWORKS, shipped_network, shipped_patterns
from pyengine.engine.params import Params

if TYPE_CHECKING:
    from pyengine._native.weights import Weights


def native_settings(params: Params, own: Weights | None = None) -> core.Settings:
    """`own` replaces the shipped weights of its kind, under every rule. Own pattern tables are
    used unless the parameters ask for the network."""
    evaluation = params.evaluation
    if isinstance(own, core.PatternWeights) and evaluation == "auto":
        evaluation = "patterns"
    patterns = own if isinstance(own, core.PatternWeights) else shipped_patterns()
    networks = [own if isinstance(own, core.NetworkWeights) else None] * len(NETWORKS)
    if networks[0] is None and evaluation != "patterns":
        networks = [shipped_network(name) for name in NETWORKS.values()]
    return core.Settings(
        params.crop_margin or 32,
        params.selective,
        params.defence,
        evaluation,
        dict(params.tuning),
        patterns,
        networks,
    )
