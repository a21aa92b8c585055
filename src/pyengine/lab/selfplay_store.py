"""How a self-play run stores its games: a batch to each entry of its journal.

In version 2, an entry's `packed` is Base64 of zlib of little-endian 16-bit words: about 5 bytes a
position. Each game is its width, height and rule (0 to 2), the lengths of its opening and of the
rest, the opening, the search's moves, the moves played less those, and the scores. In version 1,
`games` has the fields of each Record as JSON.
"""

from __future__ import annotations

import base64
import dataclasses
import os
import struct
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pyengine.board import Board, Rule, as_rule
from pyengine.engine import MATE
from pyengine.lab.journal import Place, read_journal

KIND = "self-play"
_RULES = list(Rule)
_MOST_BYTES = 1 << 20  # of one batch, unpacked


@dataclass(frozen=True)
class Record:
    """One game. Points are board indices, and scores are for the side to move."""

    width: int
    height: int
    rule: Rule
    opening: list[int]
    played: list[int]
    best: list[int]
    """The search's choice at each move. Where another was played, the game strayed on purpose."""
    scores: list[int]

    def board(self) -> Board:
        """The position after the opening."""
        board = Board(size=(self.width, self.height), rule=self.rule)
        for index in self.opening:
            board.push(board.move_at(index))
        return board


def entry_of(batch: int, records: Sequence[Record], version: int) -> dict[str, Any]:
    if version == 1:
        return {"batch": batch, "games": [dataclasses.asdict(record) for record in records]}
    words: list[int] = []
    for game in records:
        words += [game.width, game.height, _RULES.index(game.rule)]
        words += [len(game.opening), len(game.best), *game.opening, *game.best]
        words += [played - best for played, best in zip(game.played, game.best, strict=True)]
        words += game.scores
    packed = zlib.compress(struct.pack(f"<{len(words)}h", *words), 9)
    return {"batch": batch, "packed": base64.b64encode(packed).decode()}


def records_in(entry: dict[str, Any]) -> list[Record]:
    """The inverse of `entry_of`. Raises ValueError, LookupError or TypeError for a damaged one."""
    if "packed" in entry:
        records = list(_unpacked(entry["packed"]))
    else:
        records = [Record(**{**game, "rule": as_rule(game["rule"])}) for game in entry["games"]]
    for record in records:
        if not len(record.played) == len(record.best) == len(record.scores):
            raise ValueError("a game's lists differ in length")
        numbers = record.opening + record.played + record.best + record.scores
        if set(map(type, numbers)) - {int} or max(map(abs, numbers), default=0) > MATE:
            raise ValueError("a move or a score is out of range")
        record.board()
    return records


def _unpacked(text: str) -> Iterator[Record]:
    unzip = zlib.decompressobj()
    try:
        data = unzip.decompress(base64.b64decode(text, validate=True), _MOST_BYTES)
        words = iter(struct.unpack(f"<{len(data) // 2}h", data))
    except (zlib.error, struct.error) as error:
        raise ValueError(error) from None
    if not unzip.eof:
        raise ValueError("its games are cut short")
    for width in words:
        height, rule, stones, plies = islice(words, 4)
        opening, best, offsets, scores = (list(islice(words, n)) for n in (stones, *[plies] * 3))
        played = [move + offset for move, offset in zip(best, offsets, strict=True)]
        yield Record(width, height, _RULES[rule], opening, played, best, scores)


def batch_places(folder: str | os.PathLike[str]) -> dict[int, Place]:
    """Where each batch of a run is, in the order of their numbers. The run may be going on."""
    found = read_journal(KIND, folder, lambda entry: int(entry["batch"]))
    return dict(sorted((number, place) for place, number in found))


def read_records(folder: str | os.PathLike[str]) -> Iterator[Record]:
    """The games of a run, in the order of their numbers. Only one batch is in memory at a time."""
    for place in batch_places(folder).values():
        yield from place.read(records_in)
