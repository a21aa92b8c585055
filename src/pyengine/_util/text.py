"""Bytes as text."""

from __future__ import annotations

import codecs
import re

# Unicode, and the code pages that Windows saves in where the game is played. A few names are little
# evidence, and among all the encodings that chardet knows, a rare one often fits them by chance.
_ENCODINGS = (
    *("utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "koi8-r", "gb18030", "big5", "cp932", "cp949"),
)
# The middle of a stretch of ASCII, in pairs of bytes so that UTF-16 stays whole. It tells nothing,
# and a game's moves would outvote its names: to the library they look like Polish.
_FILLER = re.compile(rb"(?<=[\t-~]{4})(?:[\t-~]{2})+(?=[\t-~]{4})")


def guess_encoding(data: bytes) -> str:
    """Python's name of the encoding that `data` is most likely in."""
    import chardet

    data = _FILLER.sub(b"", data)
    found = chardet.detect(
        data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, compat_names=False
    )
    return codecs.lookup(found["encoding"] or "utf-8").name
