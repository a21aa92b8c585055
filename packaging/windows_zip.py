"""Makes the zip with pbrain-pyengine.exe, which runs on a Windows that has no Python.

Run it on Windows, in a Python that has pyengine's wheel and PyInstaller installed.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import PyInstaller.__main__

import pyengine
from pyengine._native import ALL_LEVELS
from pyengine.gomocup import brain

NAME = "pbrain-pyengine"
HERE = Path(__file__).parent
# PyInstaller follows every import, even those that the brain never reaches.
UNUSED = [f"pyengine.{part}" for part in ("classic", "formats", "game", "lab", "review")]
UNUSED += ["PIL", "loky", "numpy", "psutil", "rich", "setuptools", "_distutils_hack", "distutils"]
UNUSED += ["asyncio", "multiprocessing", "pydoc", "ssl", "urllib.request", "_hashlib"]


def freeze(scratch: Path) -> Path:
    """Returns the program's folder. A single file would unpack itself at every start, and would
    run as two processes, of which a manager suspends, measures and kills only the first."""
    PyInstaller.__main__.run(
        [
            brain.__file__,
            f"--name={NAME}",
            "--contents-directory=pyengine-files",  # other brains may share the folder
            "--collect-data=pyengine.data",
            *(f"--hidden-import=pyengine._native._core_{level}" for level in ALL_LEVELS),
            *(f"--exclude-module={module}" for module in UNUSED),
            *(f"--{kind}path={scratch / kind}" for kind in ("dist", "work", "spec")),
            "--noupx",
            "--log-level=WARN",
        ]
    )
    return scratch / "dist" / NAME


def check(program: Path, scratch: Path) -> None:
    """Have it do each thing that loads more files: Swap2, a proof, each network, the other dialect
    and a parameter file."""
    pyengine.Params().save(params := scratch / "params.toml")
    lines = ["ABOUT", "START 15", "INFO timeout_turn 50", "SWAP2BOARD", "DONE"]
    for rule in (0, 1, 4, 9):
        lines += ["RESTART", f"INFO rule {rule}", "BEGIN"]
    lines += ["YXSHOWINFO", "YXBALANCEONE 0"]
    command = [str(program), "--params", str(params)]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
    if done.returncode or done.stderr or "ERROR" in done.stdout or "proved" not in done.stdout:
        sys.exit(f"{program.name} does not work:\n{done.stdout}{done.stderr}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to put the zip")
    name = parser.parse_args().folder / f"{NAME}-{pyengine.__version__}-windows"
    with tempfile.TemporaryDirectory() as scratch:
        folder = freeze(Path(scratch))
        shutil.copy(HERE / f"{NAME}.ini", folder)
        shutil.copy(HERE.parent / "LICENSE", folder / "LICENSE-pyengine.txt")
        shutil.copy(next(Path(sys.base_prefix).glob("LICENSE*")), folder / "LICENSE-Python.txt")
        check(folder / f"{NAME}.exe", Path(scratch))
        print(shutil.make_archive(str(name), "zip", folder))


if __name__ == "__main__":
    main()
