"""Talks to our brain line by line, as a manager or a GUI does."""

import io
import queue
import threading
from types import SimpleNamespace

from support import PATIENCE

import pyengine as pe
from pyengine.gomocup.brain import Brain


def watch_play(monkeypatch):
    """The `engine`, `board` and `limit` of the latest call of `Engine.play`."""
    latest, play = SimpleNamespace(), pe.Engine.play

    def noted(engine, board, limit, *rest, **options):
        latest.engine, latest.board, latest.limit = engine, board, limit
        return play(engine, board, limit, *rest, **options)

    monkeypatch.setattr(pe.Engine, "play", noted)
    return latest


class Manager(io.RawIOBase):
    """The brain runs on a thread, with this as both of its streams."""

    def __init__(self, **options):
        self._sent, self._said = queue.Queue(), queue.Queue()
        self._thread = threading.Thread(target=Brain(self, self, **options).run, daemon=True)
        self._thread.start()

    def read(self, size):
        return self._sent.get()

    def write(self, data):
        for line in data.decode().splitlines():
            self._said.put(line)

    def send(self, *lines):
        self._sent.put("".join(f"{line}\n" for line in lines).encode())

    def until(self, start):
        """What the brain says, up to the first line that starts so."""
        lines = []
        while not lines or not lines[-1].startswith(start):
            lines.append(self._said.get(timeout=PATIENCE))
        return lines

    def move(self):
        return self.until(tuple("-0123456789"))

    def ask(self, *lines):
        """All that the brain says to these lines, but for OK."""
        self.send(*lines, "ABOUT")
        return [line for line in self.until("name=")[:-1] if line != "OK"]

    def __exit__(self, *exception):
        self.send("YXSTOP", "DONE", "END")
        self._thread.join(PATIENCE)
        assert not self._thread.is_alive()
