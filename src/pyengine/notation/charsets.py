"""Finds the encoding of names and comments, whatever their file claims."""

from __future__ import annotations

import codecs
import re

# Programs that name one of these write its common superset.
_SUPERSETS = {
    "ascii": "utf-8",
    "big5": "cp950",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
    "utf-8-sig": "utf-8",
}
_DOUBLE_BYTE = ("gb18030", "cp932", "cp949", "cp950", "euc_jp")
_WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ASCII = bytes(range(32, 127))
_SAMPLE_BYTES = 1 << 16
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_PAIR = re.compile(rb"[\x81-\xfe][\x40-\xfe]")
_ACCENTS_IN_A_WORD = re.compile(rb"[a-zA-Z][\xc0-\xff]{2}[a-z]")
# Two-byte UTF-8 outside the everyday letters of Latin, Greek, Cyrillic, Hebrew and Arabic.
_RARE = re.compile(
    "[\u0180-\u0217\u021c-\u02ff\u0370-\u0385\u03cf-\u03ff"
    "\u0460-\u048f\u0492-\u05cf\u05eb-\u0620\u06d4-\u07ff]"
)


def codec_named(name: str) -> str | None:
    """Python's codec for a charset, if it is known and leaves ASCII as it is."""
    try:
        codec = codecs.lookup(name.strip()).name
        if _ASCII.decode(codec) != _ASCII.decode():
            return None
    except (LookupError, ValueError, Warning):
        return None
    return None if "escape" in codec or codec == "idna" else _SUPERSETS.get(codec, codec)


def wide_codec(start: bytes) -> str | None:
    """UTF-16 or UTF-32, if a file starts with their mark or with their zero bytes."""
    for mark, codec in _WIDE_MARKS:
        if start.startswith(mark):
            return codec
    for codec, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
        highs, lows = start[high:64:2], start[low:64:2]
        if 2 * highs.count(0) > len(highs) and 0 not in lows:
            return codec
    return None


def decodes(data: bytes, codec: str) -> bool:
    try:
        data.decode(codec)
    except UnicodeError:
        return False
    return True


def detect(data: bytes, declared: str | None = None) -> str | None:
    """The codec of `data`, or None if there is no telling.

    Valid UTF-8 is UTF-8. After that the `declared` codec is believed if it fits, unless it is one
    of the two that programs name without looking.
    """
    if decodes(data, "utf-8"):
        return "utf-8"
    if declared is not None and declared != "cp1252" and decodes(data, declared):
        return declared
    guess = _by_statistics(data[:_SAMPLE_BYTES])
    return next((codec for codec in (guess, declared) if codec and decodes(data, codec)), None)


def decode(data: bytes, codec: str, declared: str | None = None) -> str:
    """One piece of a text whose codec is `codec`. Bytes that do not fit become U+FFFD."""
    text = data.decode(codec, "replace")
    # A short Chinese or Japanese label is often valid UTF-8 by accident.
    accident = codec == "utf-8" and _RARE.search(text) and max(text) < "\u0800"
    if accident and declared in _DOUBLE_BYTE and decodes(data, declared):
        return data.decode(declared)
    return text


def _by_statistics(sample: bytes) -> str | None:
    runs = _HIGH_RUN.findall(sample)
    high = b"".join(runs)
    if not high:
        return None
    as_utf8 = sample.decode("utf-8", "ignore").encode()
    if 4 * (len(sample) - len(as_utf8)) < len(high):
        return None  # damaged UTF-8
    longest = max(map(len, runs))
    if longest > 2 and 5 * sum(byte >= 0xE0 for byte in high) >= 3 * len(high):
        return "cp1251"
    pairs = _PAIR.findall(_ACCENTS_IN_A_WORD.sub(b"", sample))
    if pairs and 4 * len(pairs) >= len(high) and decodes(sample, "gb18030"):
        common = sum(min(pair) >= 0xA1 for pair in pairs)
        if 2 * common >= len(pairs) and (longest > 2 or common == len(pairs)):
            return "gb18030"
    kana_or_kanji = sum(pair[0] <= 0x9F for pair in pairs)
    quotes = sum(0x91 <= pair[0] <= 0x97 and pair[1] < 0x80 for pair in pairs)
    if 2 * (kana_or_kanji - quotes) > len(pairs) > 1 and decodes(sample, "cp932"):
        return "cp932"
    return "cp1252" if longest <= 3 else None
