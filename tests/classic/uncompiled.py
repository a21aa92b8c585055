"""The classic players from their source files, beside the compiled ones."""

import functools
import importlib.util
import sys
from pathlib import Path
from unittest import mock

from support import unavailable

from pyengine import classic

_IN_ORDER_OF_IMPORT = ("grid", "evaluations", "search", "players", "__init__")


@functools.cache
def plain_classic():
    """A second `pyengine.classic`, interpreted, and loaded as if Cython were not installed."""
    with mock.patch.dict(sys.modules, {"cython": None, "Cython": None}):
        for stem in _IN_ORDER_OF_IMPORT:
            name = f"pyengine.classic.{stem}".removesuffix(".__init__")
            source = Path(classic.__file__).with_name(f"{stem}.py")
            spec = importlib.util.spec_from_file_location(name, source)
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
    return module


def compiled_classic():
    if not classic.COMPILED:
        unavailable("the classic players are not compiled: install the package")
    return classic
