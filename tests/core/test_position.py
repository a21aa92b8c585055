"""The search's incremental board against the reference, and against itself from scratch."""

import random

import pytest
from reference import DIRECTIONS, Reference
from support import BLOCKED, VARIANTS, clustered_game, probe

import pyengine as pe
from pyengine.board import symmetries

THREATS = "double", "four", "four-three", "unstoppable", "win"
DOUBLE, FOUR, FOUR_THREE, UNSTOPPABLE, WIN = THREATS


def threats_at(reference, point, color):
    fives = fours = threes = ends = 0
    with reference.placed(point, color):
        for direction in DIRECTIONS:
            if reference.wins_along(point, direction, color):
                fives += 1
            elif completions := reference.completions(point, direction, color):
                fours += 1
                ends += 1 + reference.is_open(point, direction, color, completions)
            elif reference.openings(point, direction, color):
                threes += 1
    double = fours + threes > 1
    holds = (double, fours, double and fours, ends > 1, fives)
    return {threat for threat, true in zip(THREATS, holds, strict=True) if true}


def snapshot(position):
    moves = position.region()
    threats = [position.threats(white, kind) for white in (False, True) for kind in THREATS]
    return position.key(), threats, moves, position.value(), position.move_scores(moves)


@pytest.mark.parametrize("variant", VARIANTS + BLOCKED, ids=str)
@pytest.mark.parametrize("seed", range(5))
def test_threats_after_incremental_moves_are_the_references(variant, seed):
    board = clustered_game(seed, 8 + 8 * seed, **variant)
    position = probe(board.root())
    for move in board.moves:
        position.make(board.index(move))
    reference = Reference(board)
    for color in (color for color in pe.Color if not reference.has_fouls(color)):
        found = {at: threats_at(reference, at, color) for at in reference.empty()}
        for threat in THREATS:
            expected = [board.index(pe.Move(*at)) for at in found if threat in found[at]]
            assert position.threats(color is pe.Color.WHITE, threat) == expected


@pytest.mark.parametrize("evaluation", ["auto", "patterns"])
@pytest.mark.parametrize("variant", VARIANTS + BLOCKED, ids=str)
def test_moves_and_undos_leave_what_a_fresh_start_gives(variant, evaluation):
    rng = random.Random(1)
    board = clustered_game(1, 2, **variant)
    position = probe(board, evaluation=evaluation)
    for _ in range(250):
        if len(board.moves) > 2 and (rng.random() < 0.4 or not board.legal_moves):
            board.pop()
            position.unmake()
        else:
            index = rng.choice(position.region())
            board.push(board.move_at(index))
            if board.is_game_over():
                board.pop()
                continue
            position.make(index)
        # The evaluation is lazy, so it must also catch up with moves that it never saw.
        if rng.random() < 0.3:
            assert snapshot(position) == snapshot(probe(board, evaluation=evaluation))


@pytest.mark.parametrize("evaluation", ["auto", "patterns"])
@pytest.mark.parametrize("variant", VARIANTS[1:], ids=str)
def test_every_symmetry_has_the_same_threats_value_and_move_scores(variant, evaluation):
    board = clustered_game(2, 15, **variant)
    _, threats, moves, value, scores = snapshot(probe(board, evaluation=evaluation))
    for image in symmetries(*board.size):
        twin = pe.Board([board.move_at(image[board.index(m)]) for m in board.moves], **variant)
        position = probe(twin, evaluation=evaluation)
        _, twin_threats, _, twin_value, _ = snapshot(position)
        assert twin_threats == [sorted(image[index] for index in kind) for kind in threats]
        assert twin_value == value
        assert position.move_scores([image[index] for index in moves]) == scores


@pytest.mark.parametrize("margin", [1, 2, 4, None])
@pytest.mark.parametrize("size", [18, (32, 7)])
def test_the_region_is_the_cells_within_the_margin_of_a_stone(margin, size):
    board = clustered_game(3, 9, spread=5, size=size)
    near = [
        move
        for move in board.legal_moves
        if any(max(abs(move.x - s.x), abs(move.y - s.y)) <= (margin or 32) for s in board.moves)
    ]
    assert pe.Engine(hash_mb=1, params=pe.Params(crop_margin=margin)).move_region(board) == near


def test_one_central_stone_leaves_323_moves_uncropped_and_24_cropped():
    board = pe.Board("j10")
    assert [len(probe(board, crop_margin=m).region()) for m in (None, 2)] == [323, 24]
