"""Checks that each folder of the C++ includes only from itself and the folders before it."""

import re
import sys
from pathlib import Path

LAYERS = [
    "base",
    "board",
    "eval",
    "search",
    "proof",
    "solver",
    "engine",
    "training",
    "verify",
    "bindings",
]
ALONE = {"verify"}  # the proof checker shares no code with what it checks
SOURCE = Path(__file__).resolve().parents[1] / "src" / "cpp"


def faults() -> list[str]:
    found = []
    for path in sorted(SOURCE.glob("*/**/*.*")):
        folder = path.relative_to(SOURCE).parts[0]
        allowed = [folder] if folder in ALONE else LAYERS[: LAYERS.index(folder) + 1]
        for included in re.findall(r'^#include "(.*)"', path.read_text("utf-8"), re.MULTILINE):
            beside = (path.parent / included).resolve()
            target = beside if beside.exists() else SOURCE / included
            if target.relative_to(SOURCE).parts[0] not in allowed:
                found.append(f"{folder}/{path.name} may not include {included}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
