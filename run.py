#!/usr/bin/env python3
"""Runs pyengine from this folder. It is installed in `.venv`, editable, and rebuilt as needed.

python3 run.py play [OPTIONS]     or any other pyengine command
python3 run.py test [OPTIONS]     pytest; `-n auto` runs the tests in parallel

The build is for this CPU alone, one C++ folder at a time. CMAKE_ARGS can say otherwise.
"""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
BUILD = VENV / "build"
CMAKE_ARGS = "-DPYENGINE_LEVELS=native -DPYENGINE_INCREMENTAL=ON"
COMPILED = ("CMakeLists.txt", "cmake/*", "src/cpp/**/*", "src/pyengine/classic/*.py")
EXTRAS = {"test": "test", "serve": "web", "train": "train", "tune": "plot"}
EXTRAS |= {"--plot": "plot", "--scheduler": "cluster"}


def digest(*parts: str) -> str:
    return hashlib.sha256(repr((str(ROOT), parts)).encode()).hexdigest()


def once(name: str, state: str, action: Callable[[], None]) -> None:
    """Does something, unless it was last done in this same state."""
    mark = VENV / "done" / name
    if mark.exists() and mark.read_text() == state:
        return
    mark.unlink(missing_ok=True)
    action()
    mark.parent.mkdir(exist_ok=True)
    mark.write_text(state)


def pip_install(*words: str) -> None:
    command = [str(PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check", *words]
    settings = {
        "PATH": f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}",
        "CMAKE_ARGS": f"{CMAKE_ARGS} {os.environ.get('CMAKE_ARGS', '')}",
    }
    environment = {**os.environ, **settings}
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=environment):
        sys.exit("run.py: the installation failed: see above. The build needs a C++20 compiler.")


def prepare(project: str) -> None:
    """The build tools stay installed: in a new place each time, they would force a full build."""
    if not any(PROGRAMS.glob("pip*")):
        import venv

        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    tools = re.findall(r'"(.+?)"', project.partition("requires = ")[2].partition("\n")[0])
    pip_install(*tools, "cmake>=3.21", "ninja")


def build(extras: set[str]) -> None:
    first = not BUILD.exists()
    print("Building pyengine: a minute or two, once." if first else "Updating.", file=sys.stderr)
    target = f"{ROOT}[{','.join(sorted(extras))}]" if extras else str(ROOT)
    pip_install("--no-build-isolation", f"--config-settings=build-dir={BUILD}", "-e", target)


def install(extras: set[str]) -> None:
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    once("tools", digest(project.partition("[project]")[0]), lambda: prepare(project))
    # CMake would remember an option that is no longer given.
    options = digest(os.environ.get("CMAKE_ARGS", ""))
    once("options", options, lambda: shutil.rmtree(BUILD, ignore_errors=True))

    extras |= {mark.suffix[1:] for mark in VENV.glob("done/extra.*")}
    paths = sorted(path for pattern in COMPILED for path in ROOT.glob(pattern) if path.is_file())
    sources = [f"{path} {path.read_bytes()!r}" for path in paths]
    modules = sorted(map(str, ROOT.glob("src/pyengine/**/*.py")))  # the installation lists them
    state = digest(project, options, *sorted(extras), *sources, *modules)
    once("build", state, lambda: build(extras))
    for extra in extras:
        (VENV / "done" / f"extra.{extra}").touch()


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
