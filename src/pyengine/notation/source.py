"""Where text comes from, in bounded pieces, and how its faults are reported."""

from __future__ import annotations

import codecs
import itertools
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from pyengine._util.checks import shown
from pyengine.errors import FormatError, InvalidValueError
from pyengine.notation import charsets

MAX_FILE_BYTES = 256 << 20
MAX_LINE_BYTES = 1 << 20
CHUNK_BYTES = 1 << 16


class FormatWarning(UserWarning):
    """A game was read, but a detail of it could not be."""


def printable(name: str | os.PathLike[str]) -> str:
    """A file's name, fit for a one-line message."""
    return "".join(char if char.isprintable() else "?" for char in os.fspath(name))


def check_size(name: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise FormatError(f"{printable(name)}: larger than the limit of {limit >> 20} MB")


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise InvalidValueError(f"unknown encoding {shown(encoding)}") from None


class Source:
    """A binary stream, as bytes in which ASCII is ASCII: UTF-16 and UTF-32 arrive as UTF-8."""

    def __init__(
        self,
        file: BinaryIO,
        name: str,
        encoding: str | None = None,
        on_warning: Callable[[FormatWarning], object] | None = None,
    ) -> None:
        self.name = printable(name)
        self._on_warning = on_warning or warnings.warn
        raw = self._read(file, MAX_FILE_BYTES)
        start = next(raw, b"")
        marked = start.startswith(codecs.BOM_UTF8)
        codec = None if marked else charsets.wide_codec(start) or encoding
        self.is_utf8 = marked or codec is not None
        """Known to be, whatever the text itself declares."""
        chunks: Iterator[bytes] = itertools.chain([start.removeprefix(codecs.BOM_UTF8)], raw)
        if codec is not None:
            chunks = self._transcode(chunks, codec)
        self.start = next(chunks).removeprefix(codecs.BOM_UTF8)
        """The first chunk, for telling the format."""
        self.chunks = itertools.chain([self.start], chunks)

    def error(self, place: str, cause: object) -> FormatError:
        return FormatError(f"{self.name}{', ' * bool(place)}{place}: {cause}")

    def warn(self, place: str, cause: str) -> None:
        self._on_warning(FormatWarning(str(self.error(place, cause))))

    def codec(self, place: str, text: bytes, declared: str | None = None) -> str:
        """The codec of `text`, which is all that belongs together; warns if nothing fits."""
        found = charsets.detect(text, declared)
        if found is None or (self.is_utf8 and found != "utf-8"):
            self.warn(place, "some text is in no known encoding, and shows as U+FFFD: name one")
            return "utf-8" if self.is_utf8 else declared or "utf-8"
        return found

    def raw_lines(self) -> Iterator[tuple[int, bytes]]:
        """Every line with its number. LF, CRLF and CR all end one."""
        number, rest = 0, b""
        for chunk in self.chunks:
            *whole, rest = (rest + chunk).splitlines(keepends=True) or [b""]
            for line in whole:
                number += 1
                yield number, line.rstrip(b"\r\n")
            if len(rest) > MAX_LINE_BYTES:
                raise self.error(f"line {number + 1}", "longer than the limit of 1 MB")
        if rest:
            yield number + 1, rest.rstrip(b"\r\n")

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, decoded and trimmed."""
        for number, raw in self.raw_lines():
            if not raw:
                continue
            if b"\0" in raw.rstrip(b"\0"):
                raise self.error(f"line {number}", "this is binary data, not text")
            codec = "ascii" if raw.isascii() else self.codec(f"line {number}", raw)
            # The marks of joined files, of the end of a DOS file, and padding.
            if line := raw.decode(codec, "replace").strip("\ufeff\x1a\0").strip():
                yield number, line

    def _read(self, file: BinaryIO, limit: int) -> Iterator[bytes]:
        total = 0
        while chunk := file.read(CHUNK_BYTES):
            if not isinstance(chunk, bytes):
                raise TypeError("open the file in binary mode, or pass its text to parse_games")
            while len(chunk) < CHUNK_BYTES and (more := file.read(CHUNK_BYTES - len(chunk))):
                chunk += more
            total += len(chunk)
            check_size(self.name, total, limit)
            yield chunk

    def _transcode(self, chunks: Iterable[bytes], codec: str) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(codec)()
        try:
            for chunk in chunks:
                yield decoder.decode(chunk).encode()
            yield decoder.decode(b"", final=True).encode()
        except UnicodeError as error:
            raise self.error("", f"not valid {codec}: {getattr(error, 'reason', error)}") from None
