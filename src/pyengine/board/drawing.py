"""Pictures of a board: one list of shapes that becomes an SVG or an image."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from pyengine._util.checks import import_extra, short_repr
from pyengine.board.types import Color, Move, column_name
from pyengine.errors import InvalidValueError

if TYPE_CHECKING:
    from PIL.Image import Image

_WOOD, _GRID, _DARK, _LIGHT = "#e3bc74", "#5c4420", "#1b1b1b", "#fafafa"
_RED = "#e03131"
# Each ink, for a light ground and for a black stone.
_PLAIN, _BLUE, _GREEN = (_DARK, _LIGHT), ("#1465c8", "#62b8ff"), ("#14772a", "#7df08f")
_LONGEST_MARK = 4
_SMOOTHING = 4  # a disc is drawn so many times as large, and then reduced


class Stroke(NamedTuple):
    start: tuple[int, int]
    end: tuple[int, int]
    width: int
    color: str

    def svg(self) -> str:
        (x, y), (end_x, end_y), width, color = self
        return f'<path d="M{x} {y}L{end_x} {end_y}" stroke="{color}" stroke-width="{width}"/>'


class Disc(NamedTuple):
    centre: tuple[int, int]
    radius: int
    color: str

    def svg(self) -> str:
        (x, y), radius, color = self
        return f'<circle cx="{x}" cy="{y}" r="{radius}.5" fill="{color}"/>'


class Text(NamedTuple):
    centre: tuple[int, int]
    size: int
    color: str
    text: str

    def svg(self) -> str:
        (x, y), size, color, text = self
        place = f'x="{x}" y="{y + round(0.35 * size)}" font-size="{size}"'
        return f'<text {place} fill="{color}">{escape(text)}</text>'


@dataclass
class Picture:
    """What is to be shown, which becomes shapes that are measured in pixels."""

    size: tuple[int, int]
    stones: Mapping[Move, Color]
    blocked: Sequence[Move]
    forbidden: Sequence[Move]
    winning_line: Sequence[Move]
    moves: Sequence[Move]
    marks: Mapping[Move, object]
    flip: bool
    numbers: bool

    def __post_init__(self) -> None:
        self._pitch = max(32, min(64, 480 // max(self.size)))  # from line to line
        self._radius = self._pitch // 2 - 1
        self.width, self.height = (round((side + 1.25) * self._pitch) for side in self.size)
        self._xs, ys = ([round((n + 1.5) * self._pitch) for n in range(side)] for side in self.size)
        self._ys = ys[::-1] if self.flip else ys
        # Each is painted over those before it.
        self.shapes = [*self._grid(), *self._stones(), *self._labels()]

    def svg(self) -> str:
        shapes = "".join([shape.svg() for shape in self.shapes])
        extent = f'width="{self.width}" height="{self.height}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {extent} font-family="sans-serif"'
            f' text-anchor="middle" viewBox="-0.5 -0.5 {self.width} {self.height}">'
            f'<rect x="-0.5" y="-0.5" {extent} fill="{_WOOD}"/>{shapes}</svg>'
        )

    def image(self) -> Image:
        image: Image = import_extra("PIL.Image", "image").new(
            "RGB", (self.width, self.height), _WOOD
        )
        from PIL import ImageDraw

        pen = ImageDraw.Draw(image)
        for shape in self.shapes:
            if isinstance(shape, Stroke):
                pen.line([shape.start, shape.end], shape.color, shape.width)
                continue
            mask = _disc(shape.radius) if isinstance(shape, Disc) else _text(shape.text, shape.size)
            x, y = shape.centre
            pen.bitmap((x - mask.width // 2, y - mask.height // 2), mask, shape.color)
        return image

    def _at(self, x: int, y: int) -> tuple[int, int]:
        return self._xs[x], self._ys[y]

    def _grid(self) -> Iterator[Stroke | Text]:
        margin, size = self._pitch // 2, round(0.45 * self._pitch)
        columns, rows = map(range, self.size)
        for x in columns:
            yield Stroke(top := self._at(x, 0), self._at(x, rows[-1]), 1, _GRID)
            yield Text((top[0], margin), size, _GRID, column_name(x))
        for y in rows:
            yield Stroke(left := self._at(0, y), self._at(columns[-1], y), 1, _GRID)
            yield Text((margin, left[1]), size, _GRID, str(y + 1))
        half = self._radius - 2
        for x, y in (self._at(move.x, move.y) for move in self.blocked):
            yield Stroke((x - half, y), (x + half, y), 2 * half + 1, _GRID)
        arm = self._pitch // 4
        for x, y in (self._at(move.x, move.y) for move in self.forbidden):
            yield Stroke((x - arm, y - arm), (x + arm, y + arm), 3, _RED)
            yield Stroke((x - arm, y + arm), (x + arm, y - arm), 3, _RED)

    def _stones(self) -> Iterator[Disc]:
        faces = {Color.BLACK: _DARK, Color.WHITE: _LIGHT}
        for move, color in self.stones.items():
            rim, thickness = (_RED, self._pitch // 10) if move in self.winning_line else (_DARK, 1)
            yield Disc(centre := self._at(move.x, move.y), self._radius, rim)
            yield Disc(centre, self._radius - thickness, faces[color])

    def _labels(self) -> Iterator[Disc | Text]:
        moves, numbers = self.moves, self.numbers
        labels = {move: (str(n), _PLAIN) for n, move in enumerate(moves, 1) if numbers}
        labels |= {move: (str(len(moves)) if numbers else "", _BLUE) for move in moves[-1:]}
        labels |= {move: (_mark(value), _GREEN) for move, value in self.marks.items()}
        for move, (text, inks) in labels.items():
            centre, stone = self._at(move.x, move.y), self.stones.get(move)
            ink = inks[stone is Color.BLACK]
            if stone is None:
                yield Disc(centre, self._radius - 1, ink)
                ink = _LIGHT
            if text:
                yield Text(centre, round(self._pitch * min(0.5, 1.25 / len(text))), ink, text)
            else:
                yield Disc(centre, self._pitch // 7, ink)


def _mark(value: object) -> str:
    if len(text := str(value)) > _LONGEST_MARK or not text.isprintable():
        raise InvalidValueError(
            f"a mark is up to {_LONGEST_MARK} printable characters, not {short_repr(text)}"
        )
    return text


@functools.cache
def _disc(radius: int) -> Image:
    from PIL import Image, ImageDraw

    side = (2 * radius + 1) * _SMOOTHING
    mask = Image.new("L", (side, side))
    ImageDraw.Draw(mask).ellipse((0, 0, side - 1, side - 1), 255)
    return mask.reduce(_SMOOTHING)


@functools.lru_cache(maxsize=2048)
def _text(text: str, size: int) -> Image:
    from PIL import Image, ImageDraw

    mask = Image.new("L", (size * len(text) + 1, 2 * size + 1))
    middle = mask.width / 2, size + 1 + round(0.35 * size)
    ImageDraw.Draw(mask).text(middle, text, 255, anchor="ms", font_size=size)
    return mask
