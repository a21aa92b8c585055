"""The file from which a killed training run goes on. It is deleted when the run ends."""

from __future__ import annotations

import pickle
from pathlib import Path
from typing import Any

import torch

from pyengine._util import VERSION
from pyengine._util.files import open_atomic
from pyengine.errors import FormatError, InvalidValueError


def save(path: Path, settings: dict[str, Any], state: dict[str, Any]) -> None:
    with open_atomic(path) as file:
        torch.save({"settings": {**settings, "pyengine": VERSION}, "state": state}, file)


def load(path: Path, settings: dict[str, Any]) -> dict[str, Any]:
    """The saved state, or nothing. That of a run with other settings is refused."""
    if not path.exists():
        return {}
    try:
        stored = torch.load(path, map_location="cpu", weights_only=True)
        saved, state = dict(stored["settings"]), dict(stored["state"])
    except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError, TypeError, ValueError):
        raise FormatError(f"{path} is not a training checkpoint: move it, or delete it") from None
    for name, value in {**settings, "pyengine": VERSION}.items():
        if saved.get(name) != value:
            raise InvalidValueError(
                f"{path} is from an unfinished run whose {name} was {saved.get(name)}, not {value}:"
                " repeat its settings, or delete the file"
            )
    return state
