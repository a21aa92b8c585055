"""Checks what the wheel and the source archive hold, and plays a game from the installed wheel."""

import subprocess
import sys
import tarfile
import tempfile
import venv
import zipfile
from pathlib import Path

GAME = """
import pyengine as pe
from pyengine import classic
game = pe.Game(pe.Board(), pe.Engine(), classic.MinimaxPlayer.connect5(), pe.Limit(nodes=5000))
assert classic.COMPILED and game.play().winner is pe.Color.BLACK
"""


def tracked(*paths: str) -> set[str]:
    return set(subprocess.check_output(["git", "ls-files", *paths], text=True).split())


def require(wanted: set[str], held: set[str], package: str) -> None:
    if missing := wanted - held:
        sys.exit(f"{package} lacks {', '.join(sorted(missing))}")


def main(wheel: Path, scratch: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        held = {f"src/{name}" for name in archive.namelist()}
    require(tracked("src/pyengine"), held, "the wheel")
    modules = {Path(name).name.split(".")[0] for name in held if name.endswith(".so")}
    require({"_core_baseline", "_core_avx2", "_core_avx512"}, modules, "the wheel")

    build = [sys.executable, "-m", "build", "--sdist", "--no-isolation", "--outdir", str(scratch)]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    with tarfile.open(next(scratch.glob("*.tar.gz"))) as source:
        held = {name.partition("/")[2] for name in source.getnames()}
    require(tracked("src", "cmake", "CMakeLists.txt", "LICENSE"), held, "the source archive")

    venv.create(scratch / "venv", with_pip=True)
    programs = scratch / "venv" / "bin"
    subprocess.run([programs / "pip", "install", "-q", wheel], check=True)
    subprocess.run([programs / "python", "-c", GAME], check=True, cwd=scratch)
    subprocess.run([programs / "pyengine", "bench"], check=True, cwd=scratch)
    if subprocess.check_output([programs / "pbrain-pyengine"], input=b"START 20\n") != b"OK\n":
        sys.exit("the installed brain does not answer")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder))
