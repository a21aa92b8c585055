"""Text that breaks between words."""

from __future__ import annotations

import shutil
import sys
import textwrap


def wrapped(text: str, width: int) -> list[str]:
    """Each line of the text, as lines of at most `width`."""
    return [
        part
        for line in text.splitlines()
        for part in textwrap.wrap(line, max(width, 1), break_on_hyphens=False)
    ]


def say(text: str) -> None:
    """Print sentences: wrapped for a terminal, and whole for a program that reads them."""
    if sys.stdout.isatty():
        text = "\n".join(wrapped(text, shutil.get_terminal_size().columns))
    print(text, flush=True)
