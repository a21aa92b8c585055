"""Bytes as text."""

from __future__ import annotations

import math
from typing import NamedTuple

# What players' files come in, besides UTF-8 and GB2312. Of two that score alike, the first wins.
_CODE_PAGES = ["cp1252", "gb18030", "cp1251", "cp932", "latin_1"]
_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_UTF16_CHAOS = 3.0  # the library scores UTF-16 that is read byte by byte at about 4


class Decoded(NamedTuple):
    text: str
    encoding: str
    is_guess: bool
    """Nothing speaks for this one, or the file names another."""


def decode(data: bytes, stated: str = "", *, wide: bool = False) -> Decoded:
    """`data` as text. `stated` is the encoding that its file names; `wide` allows UTF-16 and 32.

    charset-normalizer lists the encodings that fit, and scores how garbled each reading looks.
    On a short name its first choice is often wrong, even for valid UTF-8, which is what we write.
    So the score decides only among encodings that almost any bytes fit.
    """
    from charset_normalizer import from_bytes

    sure = ["utf_8", *[stated] * bool(stated), "gb2312"]
    names = sure + _CODE_PAGES + _WIDE * wide
    matches = from_bytes(data, cp_isolation=names, threshold=_UTF16_CHAOS if wide else math.inf)
    fits = [
        (-1 if name in sure else round(match.chaos, 1), rank, str(match))
        for match in matches
        for rank, name in enumerate(names)
        if name in match.could_be_from_charset
    ]
    _, rank, text = min(fits, default=(0, 0, data.decode(errors="replace")))
    return Decoded(
        text, names[rank], stated not in ("", names[rank]) or names[rank] not in sure + _WIDE
    )
