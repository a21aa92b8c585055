"""What every reader starts from: a stream in bounded pieces, and what the caller said of it."""

from __future__ import annotations

import codecs
import itertools
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from pyengine._util.checks import require_int, short_repr
from pyengine._util.text import guess_encoding
from pyengine.board import Board, Rule, Size, as_rule, sides
from pyengine.errors import FormatError, InvalidValueError
from pyengine.game import Game

MAX_FILE_BYTES = 256 << 20
MAX_LINE_BYTES = 1 << 20
CHUNK_BYTES = 1 << 16
_SAMPLE_BYTES = 1 << 11
_SGF_DEFAULT = "iso8859-1"
_ASCII = rb"(;C[\u00e9 +a- ~{])"  # with the escapes of some encodings that are not plain ASCII
# Programs that name one of these write the Windows code page that extends it.
_SUPERSETS = {"gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}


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
        raise InvalidValueError(f"unknown encoding {short_repr(encoding)}") from None


def _valid_bytes(pieces: list[bytes], codec: str) -> int:
    """The length of those pieces that are text in that encoding."""
    total = 0
    for piece in pieces:
        try:
            piece.decode(codec)
        except UnicodeError:
            continue
        total += len(piece)
    return total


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
        self.unread: set[str] = set()
        """What the file holds that no game does: see `Game.unread`."""
        self._is_text = False
        self._guess = ""
        self._told: set[str] = set()
        raw = self._read(file)
        self.start = next(raw, b"")
        """The first chunk, for telling the format."""
        self.is_long = len(self.start) == CHUNK_BYTES
        self.chunks: Iterator[bytes] = itertools.chain([self.start], raw)

    def as_text(self) -> None:
        """From now on `chunks` are bytes in which ASCII is ASCII, as it is not in UTF-16."""
        codec, self._is_text = self.encoding, True
        if codec is None and b"\0" in self.start and not self.start.startswith(b"(;"):
            found = guess_encoding(self.start)
            codec = found if found.startswith(("utf-16", "utf-32")) else None
        if codec is not None:
            self.chunks, self.encoding = self._transcode(self.chunks, codec), "utf-8"
        self.start = next(self.chunks).removeprefix(codecs.BOM_UTF8)
        self.chunks = itertools.chain([self.start], self.chunks)

    def error(self, place: str, cause: object) -> FormatError:
        return FormatError(f"{self.name}{', ' * bool(place)}{place}: {cause}")

    def warn(self, place: str, cause: str) -> None:
        self._on_warning(FormatWarning(str(self.error(place, cause))))

    def warn_of_damage(self, place: str, codec: str) -> None:
        self.unread.add("bytes that are not text")
        self.warn(place, f"some text is not valid {codec}, and shows as U+FFFD")

    @staticmethod
    def codec_named(name: str) -> str:
        """Python's name of an encoding that a file names in ASCII, or nothing if it has none."""
        try:
            return (
                codecs.lookup(name).name
                if _ASCII.decode(name, "replace") == _ASCII.decode()
                else ""
            )
        except (LookupError, ValueError):
            return ""

    def texts(
        self, place: str, pieces: Iterable[bytes], stated: str = ""
    ) -> tuple[str, dict[bytes, str]]:
        """The encoding that some pieces share, such as one game's comments, and the text of each.
        `stated` is the encoding that the file names."""
        pieces = list(dict.fromkeys(pieces))
        foreign = [piece for piece in pieces if not piece.isascii()]
        codec = self.encoding or "utf-8"
        if foreign and not self.encoding:
            codec = self._codec_of(place, foreign, self.codec_named(stated.strip()))
        if _valid_bytes(foreign, codec) < sum(map(len, foreign)):
            self.warn_of_damage(place, codec)
        return codec, {piece: piece.decode(codec, "replace") for piece in pieces}

    def _codec_of(self, place: str, foreign: list[bytes], stated: str) -> str:
        """What the file names, or else UTF-8, which is what we write; but real files name the wrong
        one, so it is whichever more of the text is valid in. If neither fits, it is a guess."""
        order = [stated or "utf-8", "utf-8", _SUPERSETS.get(stated, "utf-8")]
        valid, total = {each: _valid_bytes(foreign, each) for each in order}, sum(map(len, foreign))
        codec = max(valid, key=valid.__getitem__)
        is_utf8 = valid["utf-8"] == total
        if 2 * valid[codec] < total:
            codec = self._guessed(foreign)
        elif codec == _SGF_DEFAULT:  # programs name it without looking, and any bytes fit it
            if is_utf8:
                codec = "utf-8"
            elif (text := b"".join(foreign)).decode(
                self._guessed(foreign), "replace"
            ) == text.decode(codec):
                return codec
        elif not stated or stated == "utf-8" or not is_utf8:
            return codec
        if codec not in self._told:
            self._told.add(codec)
            self.warn(place, f"text was read as {codec}: if it looks wrong, name the encoding")
        return codec

    def _guessed(self, foreign: list[bytes]) -> str:
        """One guess for the whole file, from its first lines that are not UTF-8. A binary file has
        none, and gives its longest texts: one damaged label would rule out the right encoding."""
        if self._guess:
            return self._guess
        lines = self.start.splitlines()[: -1 if self.is_long else None] if self._is_text else []
        sample = b"\n".join(line for line in lines if line and not _valid_bytes([line], "utf-8"))
        if not sample:
            for piece in sorted(foreign, key=len, reverse=True):
                sample += piece + b"\n"
                if len(sample) > _SAMPLE_BYTES:
                    break
        self._guess = guess_encoding(sample)
        return self._guess

    def _raw_lines(self) -> Iterator[tuple[int, bytes]]:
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
        for number, raw in self._raw_lines():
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


@dataclass(frozen=True)
class Options:
    """What the caller said. None leaves it to the file."""

    size: tuple[int, int] | None = None
    connect: int | None = None
    rule: Rule | None = None
    flip: bool = False
    on_error: Callable[[FormatError], object] | None = None
    defaults: Board | None = None
    """Its size and rule replace the defaults, and give way to the file's."""
    on_warning: Callable[[FormatWarning], object] | None = None

    @classmethod
    def checked(
        cls, size: Size | None, connect: int | None, rule: Rule | str | None, *others: Any
    ) -> Options:
        return cls(
            None if size is None else sides(size),
            None if connect is None else require_int("connect", connect, 3, 6),
            None if rule is None else as_rule(rule),
            *others,
        )

    def game(
        self,
        size: tuple[int, int] | None = None,
        rule: Rule | None = None,
        connect: int | None = None,
        default_side: int | None = None,
    ) -> Game:
        """A game on that `board`, which knows what was assumed."""
        game = Game(self.board(size, rule, connect, default_side))
        game.assumed = self.assumed(size is not None, rule is not None)
        return game

    def board(
        self,
        size: tuple[int, int] | None = None,
        rule: Rule | None = None,
        connect: int | None = None,
        default_side: int | None = None,
    ) -> Board:
        """The empty board of a file that states these. Only its rule can be overruled."""
        if size and self.size and size != self.size:
            raise InvalidValueError(
                "the file's board is {}x{}, not the {}x{} asked for".format(*size, *self.size)
            )
        if connect and self.connect and connect != self.connect:
            raise InvalidValueError(
                f"the file's game is {connect} in a row, not the {self.connect} asked for"
            )
        if (like := self.defaults) is not None:
            if size is None:
                size, connect = like.size, connect or like.connect
            rule = rule or (like.rule if connect in (None, 5) else None)
        return Board(
            size=size or self.size or default_side,
            connect=(self.connect or 5) if connect is None else connect,
            rule=self.rule or rule or Rule.FREESTYLE,
        )

    def assumed(self, has_size: bool, has_rule: bool) -> frozenset[str]:
        """What neither the file nor the caller has said: see `Game.assumed`."""
        known = {"size": has_size or self.size, "rule": has_rule or self.rule}
        return frozenset(name for name, given in known.items() if not given)

    def refuse(self, error: FormatError) -> None:
        """Give up on one game of several: raise, unless the caller wants to go on."""
        if self.on_error is None:
            raise error from None
        self.on_error(error)
