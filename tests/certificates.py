"""Real proofs, damaged copies of them, and a walk through a proof that uses no zones."""

import random
import zlib

from reference import Reference
from support import clustered_game

import pyengine as pe

SIDES = pe.Color.BLACK, pe.Color.WHITE


def check(proof, reference, winner, plies, ours=frozenset(), theirs=frozenset()):
    """Walks a proof against every defence, by the reference's rules alone.

    `ours` and `theirs` hold the points where each side may have a five.
    """
    assert proof.plies <= plies
    if proof.move is None:
        return _check_defences(proof, reference, winner, plies, ours, theirs)
    point = proof.move.x, proof.move.y
    assert plies >= 1
    assert reference.is_legal(point, winner)
    if not reference.wins(point, winner):
        with reference.placed(point, winner):
            ours |= reference.threats(point, winner)
            _check_defences(proof, reference, winner, plies - 1, ours, theirs)
    return None


def _check_defences(proof, reference, winner, plies, ours, theirs):
    def fives(points, color):
        return {at for at in points if at not in reference.stones and reference.wins(at, color)}

    assert plies >= 2
    assert not fives(theirs, -winner)
    ours = fives(ours, winner)

    def stops_every_five(point):
        with reference.placed(point, -winner):
            return not fives(ours, winner)

    # Against a four, any other stone lets the five be made.
    points = ours if ours and not reference.rule.startswith("caro") else reference.empty()
    defences = [at for at in points if reference.is_legal(at, -winner) and stops_every_five(at)]
    assert defences or ours
    for point in defences:
        with reference.placed(point, -winner):
            fours = reference.threats(point, -winner)
            check(proof.after(pe.Move(*point)), reference, winner, plies - 1, frozenset(), fours)


def check_proof(proof):
    reference = Reference(proof.board)
    everywhere = frozenset(reference.empty())
    check(proof, reference, int(proof.winner), proof.plies, everywhere, everywhere)


def small_wins(count, rule="freestyle", shortest=7, blocked=0):
    """Proofs on a board that is small enough to walk them against every reply."""
    engine, found = pe.Engine(hash_mb=4), []
    for seed in range(2000):
        board = clustered_game(seed, 14 + seed % 10, size=7, rule=rule)
        if blocked:
            points = random.Random(seed).sample(board.legal_moves, blocked)
            board = pe.Board.setup(*map(board.stones, SIDES), board.turn, 7, 5, rule, "", points)
        proof = engine.solve(board, pe.Limit(nodes=2_000)).proof
        if proof and proof.plies >= shortest:
            found.append(proof)
            if len(found) == count:
                return found
    raise AssertionError("too few long wins")


def sealed(body):
    """With a right checksum, so that only the checker itself can refuse it."""
    return bytes(body) + zlib.crc32(body).to_bytes(4, "little")


def mutated(data, rng):
    body = bytearray(data[:-4])
    at = rng.randrange(9, len(body))
    match rng.randrange(6):
        case 0:
            del body[at]
        case 1:
            body.insert(at, rng.randrange(256))
        case 2:
            body[at] = (body[at] + rng.randrange(1, 256)) % 256
        case 3:
            body[at] ^= 1 << rng.randrange(8)
        case _:  # a neighbouring point, or a slightly different count or link
            body[at] = (body[at] + rng.choice([-15, -2, -1, 1, 2, 15])) % 256
    return sealed(body)
