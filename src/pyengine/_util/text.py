"""Bytes as text."""

from __future__ import annotations

import codecs

# Unicode, and the code pages that Windows saves in where the game is played. A few names are little
# evidence, and among all the encodings that chardet knows, a rare one often fits them by chance.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "koi8-r", "gb18030", "big5", "cp932", "cp949"),
)


def guess_encoding(data: bytes) -> str:
    """Python's name of the encoding that `data` is most likely in."""
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    return codecs.lookup(found or "cp1252").name
