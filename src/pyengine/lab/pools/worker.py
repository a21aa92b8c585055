"""A local worker process: pickled calls come in on stdin, and their results go out on stdout."""

from __future__ import annotations

import io
import os
import pickle
import queue
import runpy
import sys
import threading
import time
import traceback
import types
from pathlib import Path
from typing import IO, Any

from pyengine.lab.pools import WorkerError

SCRIPT_MODULE = "__pyengine_script__"
"""The name under which a worker imports the caller's script, if a job refers to it."""
_LENGTH_BYTES = 8
_TIDY_SECONDS = 1.0


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(_LENGTH_BYTES, "little"))
    stream.write(message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes | None:
    """The next message, or None if the other side has gone."""
    length = int.from_bytes(stream.read(_LENGTH_BYTES), "little")
    message = stream.read(length)
    return message if 0 < length == len(message) else None


def unpack(answer: bytes) -> Any:
    """The result in a worker's answer. Raises what the call raised."""
    value, trace = pickle.loads(answer)
    if trace is not None:
        raise value from WorkerError(f"in a worker:\n{trace}")
    return value


def refuse_unguarded_script() -> None:
    """Stop a script that a worker is importing from starting workers of its own, without end."""
    if sys.modules["__main__"].__name__ == SCRIPT_MODULE:
        raise WorkerError(
            "a script that defines its own jobs must run them under `if __name__ == '__main__':`"
        )


class _Loader(pickle.Unpickler):
    def __init__(self, message: bytes, script: str) -> None:
        super().__init__(io.BytesIO(message))
        self._script = script

    def find_class(self, module: str, name: str) -> Any:
        if module != "__main__":
            return super().find_class(module, name)
        if SCRIPT_MODULE not in sys.modules:
            if not Path(self._script).is_file():
                raise WorkerError(f"workers cannot import {name}: define it in a file")
            script = types.ModuleType(SCRIPT_MODULE)
            boot, sys.modules["__main__"] = sys.modules["__main__"], script
            try:
                vars(script).update(runpy.run_path(self._script, run_name=SCRIPT_MODULE))
            finally:
                sys.modules["__main__"] = boot
            sys.modules[SCRIPT_MODULE] = script
        return super().find_class(SCRIPT_MODULE, name)


def _answer(message: bytes, script: str) -> bytes:
    try:
        return pickle.dumps((_Loader(message, script).load()(), None))
    except Exception as error:
        trace = traceback.format_exc()
        try:
            answer = pickle.dumps((error, trace))
            pickle.loads(answer)
        except Exception:
            return pickle.dumps((WorkerError(f"{type(error).__name__}: {error}"), trace))
        return answer


def serve(script: str) -> None:
    """Answer calls until the parent closes the pipe or dies, even in the middle of one."""
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # a job's print() must not end up in the pipe
    calls: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
    busy = threading.Event()

    def listen() -> None:
        with source:
            while (message := receive(source)) is not None:
                busy.set()
                calls.put(message)
        calls.put(None)
        if not busy.is_set():
            time.sleep(_TIDY_SECONDS)  # for an ordinary exit, which closes engines and peers
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while (call := calls.get()) is not None:
        answer = _answer(call, script)
        busy.clear()
        try:
            send(sink, answer)
        except OSError:
            os._exit(0)
    sink.close()
