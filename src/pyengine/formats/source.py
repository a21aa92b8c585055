"""What every reader starts from: a file as bytes, text or lines, and what the caller said of it."""

from __future__ import annotations

import codecs
import contextlib
import functools
import io
import itertools
import re
import warnings
from collections.abc import Callable, Iterator
from typing import BinaryIO

from pyengine._util.checks import require_int, short_repr
from pyengine._util.files import guess_encoding
from pyengine.board import Board, Rule, Size, as_rule, sides
from pyengine.errors import Error, FormatError, InvalidValueError
from pyengine.game import Game

MAX_FILE_BYTES = 256 << 20
MAX_LINE_BYTES = 1 << 20
CHUNK_BYTES = 1 << 16

_SAMPLE_CHUNKS = 16  # the encoding of a longer file is told from this much, so that it can stream
_XML_ENCODING = re.compile(rb"\A\s*<\?xml[^>]{0,99}encoding\s*=\s*[\"']([-\w]{1,40})")
_SGF_ENCODING = re.compile(rb"[(;\]]\s{0,99}(?i:CA)\s{0,9}\[\s{0,9}([-\w]{1,40})\s{0,9}\]")
_SGF_DEFAULT = "iso8859-1"
_NAMED_BY_HABIT = (_SGF_DEFAULT, "gb2312")  # real files in UTF-8 name these
# Programs that name one of these write the Windows code page that extends it.
_SUPERSETS = {"gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}
_ASCII = rb"(;C[\u00e9 +a- ~{])"  # with the escapes of some encodings that are not plain ASCII

_empty_board = functools.lru_cache(maxsize=16)(Board)


class FormatWarning(UserWarning):
    """A game was read, but a detail of it could not be, or is in doubt."""

    __module__ = "pyengine.formats"


def _error(name: str, place: str, cause: object) -> FormatError:
    """One line, whatever the file is called."""
    name = "".join(char if char.isprintable() else "?" for char in name)
    return FormatError(f"{name}, {place}: {cause}" if place else f"{name}: {cause}")


def check_size(name: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise _error(name, "", f"larger than the limit of {limit >> 20} MB")


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise InvalidValueError(f"unknown encoding {short_repr(encoding)}") from None


def _named_encoding(names: list[bytes]) -> str:
    """Python's name of the encoding that a file names in ASCII, if it names just one."""
    with contextlib.suppress(LookupError, ValueError):
        (codec,) = {codecs.lookup(name.decode()).name for name in set(names)}
        if _ASCII.decode(codec, "replace") == _ASCII.decode():
            return codec
    return ""


def _is_plain_utf8(data: bytes) -> bool:
    """As we write it. That needs no guess, and so no wait for the library to load."""
    is_other_unicode = b"\0" in data or data.startswith(codecs.BOM_UTF8)
    return not is_other_unicode and data.decode(errors="ignore").encode() == data


def _fits(sample: bytes, codec: str) -> bool:
    """Is it text in that encoding, but for a few bad bytes?"""
    lost = len(sample) - len(sample.decode(codec, "ignore").encode(codec, "ignore"))
    return 4 * lost < len(sample) - len(sample.decode("ascii", "ignore")) or not lost


class Source:
    """A file, and the arguments of `read_games`. None leaves a matter to the file."""

    def __init__(
        self,
        name: str,
        size: Size | None,
        connect: int | None,
        rule: Rule | str | None,
        flip: bool,
        encoding: str | None = None,
        defaults: Board | None = None,
        on_error: Callable[[FormatError], object] | None = None,
        on_warning: Callable[[FormatWarning], object] | None = None,
        wants_list: bool = False,
    ) -> None:
        check_encoding(encoding)
        self.name, self.flip, self.encoding, self.defaults = name, flip, encoding, defaults
        self.size = None if size is None else sides(size)
        self.connect = None if connect is None else require_int("connect", connect, 3, 6)
        self.rule = None if rule is None else as_rule(rule)
        self.on_error, self.on_warning = on_error, on_warning
        self.wants_list = wants_list
        """The caller expects one position a line."""
        self.unread: set[str] = set()
        """What the file holds that no game does: see `Game.unread`."""

    # The contents

    def open(self, file: BinaryIO) -> bytes:
        """Make `chunks` the file's bytes, and return the first."""
        chunks = self._read(file)
        start = next(chunks, b"")
        self.chunks: Iterator[bytes] = itertools.chain([start], chunks)
        return start

    def decode(self, start: bytes) -> str:
        """Make `texts` the file's text, with LF for every line end, and return the first piece."""
        if start.startswith((b"\x1f\x8b", b"PK\x03\x04")):
            raise self.error("", "this is a zip or gzip file: unpack it first")
        line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        texts = map(line_ends.decode, self._decoded(start))
        first = next(texts, "").removeprefix("\ufeff")
        self.texts: Iterator[str] = itertools.chain([first], texts)
        return first

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, trimmed, each with its number."""
        number, rest = 0, ""
        for text in itertools.chain(self.texts, "\n"):
            *whole, rest = (rest + text).split("\n")
            for line in whole:
                number += 1
                if "\0" in line.rstrip("\0"):
                    raise self.error(f"line {number}", "this is binary data, not text")
                # The marks of joined files, of the end of a DOS file, and padding.
                if trimmed := line.strip("\ufeff\x1a\0").strip():
                    yield number, trimmed
            if len(rest) > MAX_LINE_BYTES:
                raise self.error(f"line {number + 1}", "longer than the limit of 1 MB")

    def encoding_of(self, sample: bytes, named: str = "", enough: int | None = None) -> str:
        """The one that is `named`, or else the library's guess from `enough` bytes. Real SGF files
        name wrong ones."""
        found = "utf-8" if _is_plain_utf8(sample) else guess_encoding(sample[:enough])
        is_stale = found == "utf-8-sig" or (found == "utf-8" and named in _NAMED_BY_HABIT)
        if named and not is_stale and _fits(sample, codec := _SUPERSETS.get(named, named)):
            is_doubted = found != "cp1252" if named == _SGF_DEFAULT else found == "utf-8" != named
        else:
            codec = found
            is_doubted = not found.startswith("utf") or (found == "utf-8" and named != "")
        if is_doubted:
            self.warn("", f"text was read as {codec}: if it looks wrong, name the encoding")
        return codec

    def warn_of_damage(self, codec: str) -> None:
        self.unread.add("bytes that are not text")
        self.warn("", f"some text is not valid {codec}, and shows as U+FFFD")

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

    def _decoded(self, start: bytes) -> Iterator[str]:
        """The whole file has one encoding, which is not needed for as long as it is ASCII."""
        codec = self.encoding or _named_encoding(_XML_ENCODING.findall(start))
        for chunk in self.chunks:
            if codec or not chunk.isascii() or b"\0" in chunk:
                break
            yield chunk.decode()
        else:
            return
        if not codec:
            chunk += b"".join(itertools.islice(self.chunks, _SAMPLE_CHUNKS - 1))
            codec = self.encoding_of(chunk, _named_encoding(_SGF_ENCODING.findall(start + chunk)))
        decoder = codecs.getincrementaldecoder(codec)()
        for piece in itertools.chain([chunk], self.chunks, [b""]):
            try:
                yield decoder.decode(piece, final=not piece)
            except UnicodeError as error:
                if self.encoding:
                    cause = getattr(error, "reason", error)
                    raise self.error("", f"not valid {codec}: {cause}") from None
                self.warn_of_damage(codec)
                decoder.errors = "replace"
                yield decoder.decode(piece, final=not piece)

    # Faults and doubts

    def error(self, place: str, cause: object) -> FormatError:
        return _error(self.name, place, cause)

    def warn(self, place: str, cause: str) -> None:
        (self.on_warning or warnings.warn)(FormatWarning(str(self.error(place, cause))))

    def refuse(self, error: FormatError) -> None:
        """Give up on one game of several: raise, unless the caller wants to go on."""
        if self.on_error is None:
            raise error from None
        self.on_error(error)

    @contextlib.contextmanager
    def at(self, place: str, may_skip: bool = False) -> Iterator[None]:
        """An error in the block is the file's, at that place. With `may_skip` it is one game's."""
        try:
            yield
        except Error as error:
            if not may_skip:
                raise self.error(place, error) from None
            self.refuse(self.error(place, error))

    # The board

    def game(
        self,
        size: tuple[int, int] | None = None,
        rule: Rule | None = None,
        connect: int | None = None,
        default_side: int | None = None,
    ) -> Game:
        """The empty game of a file that states these. Only its rule can be overruled."""
        if size and self.size and size != self.size:
            raise InvalidValueError(
                "the file's board is {}x{}, not the {}x{} asked for".format(*size, *self.size)
            )
        if connect and self.connect and connect != self.connect:
            raise InvalidValueError(
                f"the file's game is {connect} in a row, not the {self.connect} asked for"
            )
        known = {"size": size or self.size, "rule": self.rule or rule}
        like, rule = self.defaults, self.rule or rule
        connect = self.connect if connect is None else connect
        if like is not None and connect is None and size is None:
            connect = like.connect  # a file with a size would state any length of line but five
        if like is not None and rule is None and connect in (None, 5):
            rule = like.rule
        size = size or self.size or (None if like is None else like.size)
        connect = 5 if connect is None else connect
        game = Game(_empty_board("", size or default_side, connect, rule or Rule.FREESTYLE))
        game.assumed = frozenset(name for name, given in known.items() if not given)
        return game
