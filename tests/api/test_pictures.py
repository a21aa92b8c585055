"""The diagram, the SVG and the image."""

import sys
from xml.etree import ElementTree

import pytest
from support import require

import pyengine as pe
from pyengine import Board

FOULED = Board.setup(blocked="c2", rule="renju", moves="f8 a1 g8 a2 h6 o2 h7 k11")
WON = Board("b2 a1 c1 a3 a2 b1 c2", size=3, connect=3)


def drawn(svg, tag):
    return list(ElementTree.fromstring(svg).iterfind(f"{{*}}{tag}"))


def centres(board, **options):
    """Each point's pixel, as the SVG's own coordinates give it."""
    names = {each.text: each for each in drawn(board.svg(**options), "text")}
    rows = sorted(
        int(path.get("d").split()[-1])
        for path in drawn(Board(size=board.size, connect=3).svg(), "path")[board.width :]
    )
    rows = rows[::-1] if options.get("flip") else rows
    return lambda point: (int(names[point[0]].get("x")), rows[int(point[1:]) - 1])


def test_a_diagram_shows_blocked_points():
    board = Board.setup("a1", "c2", size=(3, 3), connect=3, blocked="b1")
    assert board.diagram(flip=True) == "   a b c\n 3 . . .\n 2 . . O\n 1 X # ."


def test_numbers_and_marks_are_text_on_their_points():
    at = centres(FOULED)
    texts = drawn(FOULED.svg(numbers=True, marks={"j10": "<b>&", pe.Move(0, 0): 53}), "text")[30:]
    found = {each.text: int(each.get("x")) for each in texts}
    assert list(found) == ["1", "53", "3", "4", "5", "6", "7", "8", "<b>&"]
    assert (found["1"], found["<b>&"]) == (at("f8")[0], at("j10")[0])
    assert len(drawn(FOULED.svg(), "text")) == 30


@pytest.mark.parametrize(
    ("marks", "error", "cause"),
    [
        ({"z1": "A"}, pe.IllegalMoveError, "off the 15x15"),
        ({(1, 2): "A"}, pe.InvalidMoveError, "not a move"),
        ({"a1": "seven"}, pe.InvalidValueError, "up to 4"),
        ({"a1": "\0"}, pe.InvalidValueError, "printable"),
        (["a1"], TypeError, "marks must be"),
    ],
)
def test_bad_marks(marks, error, cause):
    with pytest.raises(error, match=cause):
        FOULED.svg(marks=marks)


def hue(image, centre, right=0):
    red, green, blue = image.getpixel((centre[0] + right, centre[1] + (4 if right else 0)))
    if max(red, green, blue) - min(red, green, blue) < 20:
        return "black" if red < 128 else "white"
    if red > green > blue + 20:
        return "wood" if red > 128 else "brown"
    return max([(red, "red"), (green, "green"), (blue, "blue")])[1]


@pytest.mark.parametrize("flip", [False, True])
def test_the_image_is_the_svgs_picture(flip):
    require("PIL")
    image, at = FOULED.image(flip, marks={"j10": "A"}), centres(FOULED, flip=flip)
    root = ElementTree.fromstring(FOULED.svg(flip))
    assert (image.mode, image.size) == ("RGB", (int(root.get("width")), int(root.get("height"))))
    beside = {
        "f8": "black",
        "a1": "white",
        "k11": "white",
        "c2": "brown",
        "j10": "green",
        "d5": "wood",
    }
    assert {point: hue(image, at(point), 9) for point in beside} == beside
    assert [hue(image, at(point)) for point in ("k11", "h8", "h7")] == ["blue", "red", "black"]
    image, at = WON.image(flip), centres(WON, flip=flip)
    assert [hue(image, at(point), 28) for point in ("a2", "b2", "c2", "c1")] == ["red"] * 3 + [
        "black"
    ]


def test_an_image_without_pillow_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL.Image", None)
    with pytest.raises(pe.MissingExtraError, match="'image'"):
        WON.image()
