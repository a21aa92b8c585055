#!/usr/bin/env python3
"""Runs pyengine from this folder, building it into `.venv` first if the source has changed.

python3 run.py play [OPTIONS]     or any other pyengine command
python3 run.py test [OPTIONS]     pytest
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SOURCES = ("pyproject.toml", "CMakeLists.txt", "cmake/*", "src/**/*")
EXTRAS = {"test": "test", "serve": "web", "train": "train", "tune": "plot"}
EXTRAS |= {"--plot": "plot", "--scheduler": "cluster"}


def source_digest() -> str:
    digest = hashlib.sha256(os.environ.get("CMAKE_ARGS", "").encode())
    for path in sorted(path for pattern in SOURCES for path in ROOT.glob(pattern)):
        if path.is_file() and path.suffix not in (".pyc", ".so", ".pyd"):
            digest.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def pip(*words: str | Path) -> None:
    command: list[str | Path] = [PYTHON, "-m", "pip", "-q", "--disable-pip-version-check", *words]
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit("run.py: the installation failed. It needs a C++20 compiler: see above.")


def install(extras: set[str]) -> None:
    """Keeps the wheel, and beside it a mark for each thing that is installed from it."""
    if not any(PYTHON.parent.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    built = VENV / "built" / source_digest()
    if not (built / "installed").exists():
        print("Building pyengine: about a minute, once.", file=sys.stderr)
        shutil.rmtree(built.parent, ignore_errors=True)
        pip("wheel", "--no-deps", "--wheel-dir", built, ROOT)
        pip("install", "--force-reinstall", "--no-deps", *built.glob("*.whl"))
        pip("install", *built.glob("*.whl"))
        (built / "installed").touch()
    for extra in extras:
        if not (built / extra).exists():
            pip("install", f"{next(built.glob('*.whl'))}[{extra}]")
            (built / extra).touch()


def main(words: list[str]) -> int:
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("run.py: pyengine needs Python 3.10 or later.")
    names = [*words[:1], *(word.partition("=")[0] for word in words if word.startswith("--"))]
    install({EXTRAS[name] for name in names if name in EXTRAS})
    if words[:1] == ["test"]:
        os.chdir(ROOT)
    module = ["pytest", *words[1:]] if words[:1] == ["test"] else ["pyengine", *words]
    command = [str(PYTHON), "-m", *module]
    if os.name != "nt":
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
