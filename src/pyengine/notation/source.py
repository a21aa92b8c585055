"""Where text comes from, in bounded pieces, and how its faults are reported."""

from __future__ import annotations

import codecs
import itertools
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from pyengine._util.checks import shown
from pyengine._util.text import decode
from pyengine.errors import FormatError, InvalidValueError

MAX_FILE_BYTES = 256 << 20
MAX_LINE_BYTES = 1 << 20
CHUNK_BYTES = 1 << 16
_SAMPLE_BYTES = 1 << 11
# Programs that name one of these write the Windows code page that extends it. Latin-1 is SGF's
# default, which they name without looking.
_MEANT = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
_MEANT |= {"big5": "cp950", "latin_1": ""}


class FormatWarning(UserWarning):
    """A game was read, but a detail of it could not be, or is in doubt."""

    __module__ = "pyengine.formats"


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


def _meant(name: str) -> str:
    """Python's name of the encoding that a program means by `name`."""
    from charset_normalizer.utils import iana_name

    codec = iana_name(name.strip(), strict=False)
    return _MEANT.get(codec, codec)


class Source:
    """A binary stream. It is decoded a game or a line at a time, so that it can be of any size."""

    def __init__(
        self,
        file: BinaryIO,
        name: str,
        encoding: str | None = None,
        on_warning: Callable[[FormatWarning], object] | None = None,
    ) -> None:
        self.name = printable(name)
        self.encoding = encoding
        """Of the text in `chunks`, if it is known."""
        self._on_warning = on_warning or warnings.warn
        self._guessed: set[str] = set()
        raw = self._read(file)
        self.start = next(raw, b"")
        """The first chunk, for telling the format."""
        self.is_long = len(self.start) == CHUNK_BYTES
        self.chunks: Iterator[bytes] = itertools.chain([self.start], raw)

    def as_text(self) -> None:
        """From now on `chunks` are bytes in which ASCII is ASCII, as it is not in UTF-16."""
        codec = self.encoding
        if codec is None and b"\0" in self.start:
            found = decode(self.start, wide=True).encoding
            codec = found if found.startswith(("utf_16", "utf_32")) else None
        if codec is not None:
            self.chunks, self.encoding = self._transcode(self.chunks, codec), "utf-8"
        self.start = next(self.chunks).removeprefix(codecs.BOM_UTF8)
        self.chunks = itertools.chain([self.start], self.chunks)

    def error(self, place: str, cause: object) -> FormatError:
        return FormatError(f"{self.name}{', ' * bool(place)}{place}: {cause}")

    def warn(self, place: str, cause: str) -> None:
        self._on_warning(FormatWarning(str(self.error(place, cause))))

    def texts(
        self, place: str, pieces: Iterable[bytes], stated: str = ""
    ) -> tuple[str, dict[bytes, str]]:
        """The encoding that some pieces share, such as one game's comments, and the text of each.
        The longest decide it, so that one damaged label does not spoil the rest."""
        longest = sorted(dict.fromkeys(pieces), key=len, reverse=True)
        if (codec := self.encoding) is None and not all(map(bytes.isascii, longest)):
            sample, foreign = b"", itertools.filterfalse(bytes.isascii, longest)
            while len(sample) < _SAMPLE_BYTES and (piece := next(foreign, b"")):
                sample += piece + b"\n"
            _, codec, is_guess = decode(sample, _meant(stated))
            codec = _meant(codec) or codec
            if is_guess and codec not in self._guessed:
                self._guessed.add(codec)
                self.warn(place, f"text was read as {codec}: if it looks wrong, name the encoding")
        codec = codec or "ascii"
        texts = {piece: piece.decode(codec, "replace") for piece in longest}
        for piece, text in texts.items():
            if "\ufffd" in text and text != piece.decode(codec, "ignore"):
                self.warn(place, f"some text is not valid {codec}, and shows as U+FFFD")
                break
        return codec, texts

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
            text = raw.decode() if raw.isascii() else self.texts(f"line {number}", [raw])[1][raw]
            # The marks of joined files, of the end of a DOS file, and padding.
            if line := text.strip("\ufeff\x1a\0").strip():
                yield number, line

    def _read(self, file: BinaryIO) -> Iterator[bytes]:
        total = 0
        while chunk := file.read(CHUNK_BYTES):
            if not isinstance(chunk, bytes):
                raise TypeError("open the file in binary mode, or pass its text to parse_games")
            while len(chunk) < CHUNK_BYTES and (more := file.read(CHUNK_BYTES - len(chunk))):
                chunk += more
            total += len(chunk)
            check_size(self.name, total)
            yield chunk

    def _transcode(self, chunks: Iterable[bytes], codec: str) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(codec)()
        try:
            for chunk in chunks:
                yield decoder.decode(chunk).encode()
            yield decoder.decode(b"", final=True).encode()
        except UnicodeError as error:
            raise self.error("", f"not valid {codec}: {getattr(error, 'reason', error)}") from None
