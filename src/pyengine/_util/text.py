"""Bytes as text."""

from __future__ import annotations

from pyengine.errors import FormatError


def decode(data: bytes, name: str) -> str:
    """The text of the file called `name`, in whatever encoding it was saved."""
    from charset_normalizer import from_bytes

    if (guess := from_bytes(data).best()) is None:
        raise FormatError(f"{name}: this is not text in any known encoding")
    return str(guess)
