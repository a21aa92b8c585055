"""Bytes as text."""

from __future__ import annotations

import math
from typing import NamedTuple

# What players' files come in. A name of a few bytes often fits several of them equally well, so
# the strictest stand first.
_ENCODINGS = ["utf_8", "gb2312", "cp1252", "gb18030", "cp1251", "cp932", "latin_1"]
_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_UTF16_CHAOS = 3.0  # the library scores UTF-16 that is read byte by byte at about 4


class Decoded(NamedTuple):
    text: str
    encoding: str
    is_guess: bool
    """Other encodings would have fitted too, and nothing speaks for this one."""


def decode(data: bytes, stated: str = "", *, wide: bool = False) -> Decoded:
    """`data` as text. `stated` is the encoding that its file names; `wide` allows UTF-16 and 32.

    charset-normalizer lists the encodings that fit. Its own first choice can be a code page even
    for a short name in valid UTF-8, which is what we write: so UTF-8 and `stated` rank first.
    """
    from charset_normalizer import from_bytes

    names = [_ENCODINGS[0], *[stated] * bool(stated), *_ENCODINGS[1:], *_WIDE * wide]
    matches = from_bytes(data, cp_isolation=names, threshold=_UTF16_CHAOS if wide else math.inf)
    fits = [
        (name not in ("utf_8", stated), 0 if name == "utf_8" else match.chaos, rank, str(match))
        for match in matches
        for rank, name in enumerate(names)
        if name in match.could_be_from_charset
    ]
    *_, rank, text = min(fits, default=(0, data.decode(errors="replace")))
    name = names[rank]
    return Decoded(text, name, name not in ("utf_8", stated, "gb2312", *_WIDE))
