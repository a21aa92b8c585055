"""Files: writes that leave either the old one or the whole new one, and bytes as text.

No library's atomic write also leaves nothing behind when its process is killed.
"""

from __future__ import annotations

import codecs
import contextlib
import errno
import glob
import os
import re
import stat
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

AnyPath = str | os.PathLike[str]

_OPEN_FILES = Path("/proc/self/fd")
_STALE_SECONDS = 24 * 3600
_FILE_IN_USE = (5, 32)  # Windows' errors: access denied, and sharing violation
_RETRY_SECONDS = (0.001, 0.01, 0.05, 0.2)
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


@contextlib.contextmanager
def open_atomic(path: AnyPath) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` when the block ends, and vanishes if the block raises.

    A symbolic link is followed, and an existing file keeps its permissions. A pipe or a device
    cannot be replaced, so it is written directly. Nor can Windows replace a file that a reader
    keeps open, so the finished draft is copied into it. An error names `path`.
    """
    given = Path(path)
    try:
        mode = given.stat().st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        with naming(path), given.open("wb") as direct:
            yield direct
        return
    if mode is not None and not os.access(given, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))
    target = given.resolve()
    stem = target.name[:40]
    draft = target.with_name(f"{stem}.{os.urandom(6).hex()}.partial")
    try:
        with naming(path, draft):
            if (unnamed := _open_unnamed(target.parent)) is None:
                _remove_stale(target.parent, f"{glob.escape(stem)}.{'[0-9a-f]' * 12}.partial")
            with unnamed or draft.open("xb") as file:
                if mode is not None:
                    os.chmod(file.fileno() if unnamed else draft, stat.S_IMODE(mode))  # noqa: PTH101
                yield file
                file.flush()
                os.fsync(file.fileno())
                if unnamed:
                    _give_name(unnamed, draft)
            if _replace(draft, target):
                return
            in_place = target.open("r+b")
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
    with naming(path), in_place:  # if this fails half way, the draft stays
        in_place.write(draft.read_bytes())
        in_place.truncate()
    draft.unlink()


def write_atomic(path: AnyPath, data: str | bytes) -> None:
    """Replace a file with `data`. Text is written as UTF-8, with its line ends as they are."""
    content = data.encode() if isinstance(data, str) else data
    with open_atomic(path) as file:
        file.write(content)


@contextlib.contextmanager
def naming(path: AnyPath, draft: Path | None = None) -> Iterator[None]:
    """Put `path` into an OSError that names no file, as those of write() and close() do not."""
    try:
        yield
    except OSError as error:
        is_draft = draft is not None and str(draft) in (error.filename, error.filename2)
        if error.errno and (error.filename is None or is_draft):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise


def _replace(draft: Path, target: Path) -> bool:
    """False if the target is still in use after a moment. Most readers are done by then."""
    for seconds in _RETRY_SECONDS:
        try:
            draft.replace(target)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _FILE_IN_USE:
                raise
            time.sleep(seconds)
        else:
            return True
    return False


def _open_unnamed(folder: Path) -> BinaryIO | None:
    """A file that the system deletes if we die before it has a name. Only Linux has those."""
    if (flag := getattr(os, "O_TMPFILE", None)) is not None and _OPEN_FILES.is_dir():
        with contextlib.suppress(OSError):
            return os.fdopen(os.open(folder, flag | os.O_WRONLY, 0o666), "wb")
    return None


def _give_name(file: BinaryIO, name: Path) -> None:
    folder = os.open(_OPEN_FILES, os.O_RDONLY)
    try:  # without a folder's descriptor, Python would link to the symbolic link itself
        os.link(str(file.fileno()), name, src_dir_fd=folder)
    finally:
        os.close(folder)


def _remove_stale(folder: Path, pattern: str) -> None:
    """Delete the drafts that killed saves have left."""
    with contextlib.suppress(OSError):
        for old in folder.glob(pattern):
            if time.time() - old.stat().st_mtime > _STALE_SECONDS:
                old.unlink()


def guess_encoding(data: bytes) -> str:
    """Python's name of the encoding that `data` is most likely in."""
    import chardet

    data = _FILLER.sub(b"", data)
    found = chardet.detect(
        data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, compat_names=False
    )
    return codecs.lookup(found["encoding"] or "utf-8").name
