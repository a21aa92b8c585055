"""Players written in Python, named as `module:callable` or `file.py:callable`."""

from __future__ import annotations

import contextlib
import functools
import importlib
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyengine.engine import Player
from pyengine.engine.adapters import as_player, failure
from pyengine.errors import PlayerError
from pyengine.players.entrants import Entrant

TARGET = re.compile(r"(?P<module>[^\W\d][\w.]*|[^,=]+\.py):(?P<callable>[^\W\d][\w.]*)")


@dataclass(frozen=True, kw_only=True)
class PythonEntrant(Entrant):
    """Anything that `as_player` takes, by its name. Each worker imports it for itself."""

    target: str
    folder: Path = field(default_factory=Path.cwd)
    """Where the module is looked for first, and where a file's path starts."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._load()  # so that a mistake is found before the first game

    def default_name(self) -> str:
        return self.target

    def _load(self) -> Any:
        name, _, attributes = self.target.rpartition(":")
        file = self.folder / Path(name).expanduser() if name.endswith(".py") else None
        if file is not None and not file.is_file():
            raise PlayerError(f"{self.target}: there is no file {file}")
        folder, module = (self.folder, name) if file is None else (file.parent, file.stem)
        if str(folder) not in sys.path:
            sys.path.insert(0, str(folder))
        try:
            found = importlib.import_module(module)
        except Exception as error:
            if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
                problem = f"there is no module {module}, in {folder} or installed"
                raise PlayerError(f"{self.target}: {problem}") from None
            raise PlayerError(f"importing {name} {failure(error)}") from error
        if file is not None and Path(getattr(found, "__file__", "")).resolve() != file.resolve():
            raise PlayerError(f"{self.target}: another module is called {module}: rename the file")
        try:
            return functools.reduce(getattr, attributes.split("."), found)
        except AttributeError:
            raise PlayerError(f"{self.target}: {found!r} has no {attributes}") from None

    @contextlib.contextmanager
    def seated(self, seat: int, seed: int) -> Iterator[Player]:
        yield as_player(self._load(), self.name, seed % 2**32)  # as NumPy's seeds must be

    def settings(self) -> dict[str, Any]:
        return {**super().settings(), "kind": "python", "target": self.target}
