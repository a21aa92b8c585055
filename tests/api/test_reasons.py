"""Threats, keys, and the sentences of `why_illegal` and `explain`."""

import re

import pytest
from reference import DIRECTIONS, Reference
from support import BLOCKED, QUIET, VARIANTS, clustered_game

import pyengine as pe
from pyengine import Board, Color

BLACK, WHITE = Color


def position(black, white="", turn=BLACK, **variant):
    return Board.setup(black, white, turn, **variant)


def words(moves):
    return " ".join(map(str, moves))


@pytest.mark.parametrize(
    ("board", "expected"),
    [
        (position("h8 i8 j8"), ["open three: h8 i8 j8: g8 k8"]),
        (position("h8 i8 j8", "f8"), ["open three: h8 i8 j8: g8 k8 l8"]),
        (position("h8 i8 j8", "f8 l8"), []),
        (position("h8 i9 k11"), ["open three: h8 i9 k11: g7 j10 l12"]),
        (position("h8 i8 j8 l8"), ["four: h8 i8 j8 l8: k8"]),
        (position("a8 b8 c8 d8"), ["four: a8 b8 c8 d8: e8"]),
        (position("h8 i8 j8 k8 m8"), ["open four: h8 i8 j8 k8: "]),
        (position("h8 i8 j8 k8 m8", rule="standard"), ["four: h8 i8 j8 k8: g8"]),
        (position("f8 h8 i8 j8 l8"), ["four: f8 h8 i8 j8: g8", "four: h8 i8 j8 l8: k8"]),
        (
            position("c3 c4 c5 h8 i8 j8 k8"),
            ["open four: h8 i8 j8 k8: ", "open three: c3 c4 c5: c2 c6"],
        ),
        (position("h8 i8 j8 k8", blocked="g8"), ["four: h8 i8 j8 k8: l8"]),
        (position("h8 i8 j8 k8", "g8", rule="caro"), ["four: h8 i8 j8 k8: l8 m8"]),
        (position("h8 i8 j8 k8", "f8", rule="caro"), ["four: h8 i8 j8 k8: l8"]),
        (position("h8 i8 j8 k8", "g8 m8", rule="caro6"), []),
        (position("h8 i8 j8", rule="caro"), ["open three: h8 i8 j8: f8 g8 k8 l8"]),
        (position("a1 c3", size=3, connect=3), ["four: a1 c3: b2"]),
        (position("h8 i8 j8 k8", connect=6), ["open three: h8 i8 j8 k8: g8 l8"]),
        (position("h8 i8 j8 k8 l8 c3 c4 c5"), []),
        # k8 would be a double four, so the three is false.
        (position("h8 i8 j8 k9 k10 k11", "f8 k12", rule="renju"), []),
    ],
)
def test_threats(board, expected):
    threats = board.threats(BLACK)
    assert [f"{t.kind}: {words(t.stones)}: {words(t.defences)}" for t in threats] == expected


def test_a_foul_is_no_defence():
    board = position("f8 g8 h6 h7 m13", "i9 j10 k11 l12", rule="renju")
    assert [(threat.kind, threat.defences) for threat in board.threats(WHITE)] == [("four", [])]
    with pytest.raises(TypeError, match="Color"):
        board.threats("white")


def points(moves):
    return [(move.x, move.y) for move in moves]


def can_win(reference, color):
    return any(reference.wins(point, color) for point in reference.empty())


def can_open(reference, stone, direction, color):
    """Can one legal move give the stone an unbroken open four along this line?"""
    for point in reference.openings(stone, direction, color):
        with reference.placed(point, color):
            unbroken = reference.run(stone, direction, color) == reference.connect - 1
        if unbroken and reference.is_legal(point, color):
            return True
    return False


@pytest.mark.parametrize("variant", VARIANTS + BLOCKED, ids=str)
def test_threats_agree_with_the_reference(variant):
    for seed in range(6):
        board = clustered_game(seed, 14 + 4 * seed, **variant)
        reference = Reference(board)
        for color in Color:
            threats, listed = board.threats(color), {}
            for threat in threats:
                first, *others = points(threat.stones)
                assert len(others) == board.connect - (3 if threat.kind == "open three" else 2)
                for direction in DIRECTIONS:
                    (dx, dy), (x, y) = direction, first
                    if all(
                        (a - x) * dy == (b - y) * dx for a, b in [*others, *points(threat.defences)]
                    ):
                        for stone in (first, *others):
                            listed.setdefault((stone, direction), []).append(threat)
            assert can_win(reference, color) == any("four" in threat.kind for threat in threats)
            for stone in points(board.stones(color)):
                for direction in DIRECTIONS:
                    is_four = bool(reference.completions(stone, direction, color))
                    is_threat = is_four or can_open(reference, stone, direction, color)
                    found = listed.get((stone, direction), [])
                    if board.connect > 3 and not (
                        is_four and not found
                    ):  # beyond an overline's five
                        assert bool(found) == is_threat
                    if len(found) == 1 and found[0].kind == "four":
                        for defence in points(found[0].defences):
                            with reference.placed(defence, -color):
                                ends = reference.completions(stone, direction, color)
                            assert not ends or board.rule in ("freestyle", "caro6")


@pytest.mark.parametrize(
    ("board", "move", "expected"),
    [
        (Board("h8"), "i9", None),
        (Board("h8"), "h8", "h8 is occupied by a black stone"),
        (Board("af32 aa1", size=32), "aa1", "aa1 is occupied by a white stone"),
        (Board(size=(6, 5)), "g1", "that point is off the board, which runs from a1 to f5"),
        (Board(), pe.Move(10**30, -1), "that point is off the board, which runs from a1 to r18"),
        (position("", blocked="c3"), "c3", "c3 is blocked: neither side may play there"),
        (position("", "a1 a2 a3 a4 a5"), "h8", "the game is over: White has won"),
        (position("f8 g8 h6 h7", rule="renju"), "h8", "two open threes at once (a double three)"),
        (position("e8 g8 i8 k8", rule="renju"), "h8", "two fours at once (a double four)"),
        (position("e8 f8 g8 i8 j8", rule="renju"), "h8", "more than five in a row (an overline)"),
    ],
)
def test_why_illegal(board, move, expected):
    foul = "h8 is forbidden to Black in renju: it would make " if board.rule == "renju" else ""
    assert board.why_illegal(move) == (expected and foul + expected)
    assert board.is_legal(move) == (expected is None)


@pytest.mark.parametrize(
    ("board", "move", "expected"),
    [
        (Board(), "j10", "opens the game"),
        (position("h8 i8 j8 l8 m8"), "k8", "makes six in a row and wins"),
        (position("h8 i8 j8"), "k8", "makes an open four and wins in 2 moves"),
        (position("h8 i8 j8 k9 k10", "g8"), "k8", "makes a four-three and wins in 3 moves"),
        (position("f8 g8 h6 h7"), "h8", "makes two open threes at once and wins in 3 moves"),
        (position("a1 b1 c1"), "d1", "makes a four, which White must block at e1"),
        (
            position("b1 c1 d1", "a1", rule="caro"),
            "e1",
            "makes a four, which White must block at f1 or g1",
        ),
        (position("", "b1 c1 d1"), "e1", "blocks an open three"),
        (position("", "a1 b1 c1 d1"), "e1", "blocks a four"),
        (
            position("a1 b1 c1 d1"),
            "r18",
            "neither builds nor blocks a line, but misses the win at e1",
        ),
        (
            position("a18", "a1 b1 c1 d1"),
            "b18",
            "lines up with a18, but White can win at once with e1",
        ),
        (
            position("", "b1 c1 d1 e1"),
            "a1",
            "takes one of White's winning points, but White can win at once with f1",
        ),
        (
            position("f8 g8 h6 h7 m13", "j10 k11 l12", WHITE, rule="renju"),
            "i9",
            "makes a four that Black is forbidden to block and wins in 2 moves",
        ),
        (
            Board("b2 b1 a1 c3", size=3, connect=3),
            "a3",
            "makes two lines of two at once and wins in 2 moves",
        ),
        (
            Board("b2", size=3, connect=3),
            "a1",
            "stops Black from making a line of two there; with best play the game is a draw",
        ),
        (
            Board("b2 a1 c1 a3 a2 c2 b1 b3", size=3, connect=3),
            "c3",
            "fills the board, so the game is a draw",
        ),
    ],
)
def test_explain(engine, board, move, expected):
    assert engine.explain(board, move) == expected


def test_explain_without_a_search_names_no_forced_win(engine):
    board = Board("h8 g8 i8 a1 j8 a3 k9 a5 k10 a7")
    assert engine.explain(board, "k8") == "makes a four-three and wins in 3 moves"
    assert engine.explain(board, "k8", search=False) == "makes a four-three"


def test_explain_names_a_fork_that_a_move_stops_or_prepares(engine):
    board = position("", "a1 b1 c1 e2 e3 e4", blocked="e6")
    assert engine.explain(board, "e1").startswith("stops White from making two fours at once there")
    board = position("a1 b1 c1 e2 e3", blocked="e6")
    assert engine.explain(board, "e4").startswith("prepares to make two fours at once with e1")


@pytest.mark.parametrize("variant", [VARIANTS[3], *VARIANTS[-4::2], BLOCKED[0]], ids=str)
def test_what_explain_says_of_wins_is_so(engine, variant):
    claims = 0
    for plies in range(8, 24, 2):
        board = clustered_game(plies, plies, **variant)
        move = engine.play(board, pe.Limit(nodes=300)).move
        sentence = engine.explain(board, move)
        board.push(move)
        assert sentence.endswith("in a row and wins") == bool(
            board.outcome() and board.outcome().winner
        )
        if found := re.search(r"(wins|can win) (?:in|within) (\d+) moves", sentence):
            plies = 2 * int(found[2]) - 1
            score = engine.analyse(board, pe.Limit(nodes=50_000)).score.mate_plies
            assert score == (1 - plies if found[1] == "wins" else plies) or plies > 5
            assert (score < 0) == (found[1] == "wins")
            claims += 1
    assert claims


def test_explain_refuses_an_illegal_move_and_leaves_a_search_alone(engine):
    with pytest.raises(pe.IllegalMoveError, match="j10 is occupied"):
        engine.explain(Board(QUIET), "j10")
    with engine.analysis(Board(QUIET)) as analysis:
        assert engine.explain(Board(QUIET), "k10")
        assert not analysis.done()


KEYED = [
    Board(),
    Board("h8 i9 j10"),
    *(
        Board("h8 i9", size=15, rule=rule)
        for rule in ("freestyle", "standard", "renju", "caro", "caro6")
    ),
    Board("b1 af7", size=(32, 7), connect=6),
    position("b1", "c2", WHITE, size=3, connect=3, blocked="a3"),
]


def test_keys_are_the_same_in_every_release():
    assert [(board.key(), board.key(symmetric=True)) for board in KEYED] == [
        (6105313478820047950, 6105313478820047950),
        (5760834903193695891, 6427490950383951683),
        (1268552680043307566, 8757665799304907666),
        (6368695523739834412, 6047785627061149990),
        (5432532031838092219, 6243158736381652677),
        (4456042643877981764, 4180301491068738452),
        (4759009008796446751, 6136323619193885349),
        (1911064881098345517, 2526138244222162485),
        (4125529866379976982, 7725789967508187876),
    ]


def test_a_key_is_the_positions_alone():
    assert Board("h8 i9 j10 k11").key() == Board("j10 k11 h8 i9").key()
    others = [
        position("h8"),
        position("h8", turn=WHITE),
        position("", "h8"),
        position("", blocked="h8"),
    ]
    others += [position("h8", connect=4), position("h8", size=(18, 17)), position("i8")]
    assert len({board.key() for board in others}) == len(others)
    for board in KEYED[1:]:
        images = [image for image, _ in board.symmetries()]
        assert {image.key(symmetric=True) for image in images} == {board.key(symmetric=True)}
        assert len({image.key() for image in images}) == len(set(map(str, images))) > 1
    assert Board("b1", size=(5, 6)).key(True) != Board("a2", size=(5, 6)).key(True)
