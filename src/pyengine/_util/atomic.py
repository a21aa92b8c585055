"""Writes that leave either the old file or the whole new one, whatever happens."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

AnyPath = str | os.PathLike[str]


@contextlib.contextmanager
def open_atomic(path: AnyPath) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` when the block ends, and vanishes if the block raises.

    A symbolic link is followed, and an existing file keeps its permissions. A pipe or a device
    cannot be replaced, so it is written directly.
    """
    given = Path(path)
    try:
        mode = given.stat().st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        with given.open("wb") as direct:
            yield direct
        return
    if mode is not None and not os.access(given, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))
    target = given.resolve()
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if mode is not None:
                draft.chmod(stat.S_IMODE(mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except BaseException as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError) and error.errno and error.filename in (None, str(draft)):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise


def write_atomic(path: AnyPath, data: str | bytes) -> None:
    """Replace a file with `data`. Text is written as UTF-8, with its line ends as they are."""
    content = data.encode() if isinstance(data, str) else data
    with open_atomic(path) as file:
        file.write(content)
