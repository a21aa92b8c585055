"""The core's form of an engine's parameters and weights."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyengine._native import core
from pyengine._native.weights import shipped_network, shipped_patterns
from pyengine.engine.params import Params

if TYPE_CHECKING:
    from pyengine._native.weights import Weights


def native_settings(params: Params, own: Weights | None = None) -> core.Settings:
    """`own` replaces the shipped weights of its kind, and own
    pattern tables are used unless the parameters ask for the network."""
    evaluation = params.evaluation
    if isinstance(own, core.PatternWeights) and evaluation == "auto":
        evaluation = "patterns"
    patterns = own if isinstance(own, core.PatternWeights) else shipped_patterns()
    network = own if isinstance(own, core.NetworkWeights) else None
    if network is None and evaluation != "patterns":
        network = shipped_network()
    return core.Settings(
        params.crop_margin or 32,
        params.selective,
        params.defence,
        evaluation,
        dict(params.tuning),
        patterns,
        network,
    )
