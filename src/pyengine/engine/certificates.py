"""BRIDGE: use pyengine.engine.proof."""

from pyengine.engine.proof import (
    SHIPPED,
    Claim,
    claims_of,
    open_certificate,
)
from pyengine.engine.proof import as_proof_error as blaming

__all__ = ["SHIPPED", "Claim", "blaming", "claims_of", "open_certificate"]
