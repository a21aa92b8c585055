import functools
import pickle

import pytest
from certificates import check, check_proof
from labelled import labelled_positions
from reference import Reference
from support import QUIET, clustered_game

import pyengine as pe

ENOUGH = pe.Limit(nodes=50_000_000)


def check_solution(board, solution):
    winner = board.turn if solution.verdict is pe.Verdict.WIN else board.turn.opponent
    assert solution.proof.board == board
    check_proof(solution.proof)
    (claim,) = pe.verify(solution.proof, threads=1)
    assert (claim.board, claim.winner, claim.plies) == (board, winner, solution.proof.plies)
    end = board.copy()
    for move in solution.pv:
        end.push(move)
    assert end.outcome().winner is winner is solution.proof.winner


@pytest.mark.parametrize(
    ("width", "height", "connect", "verdict"),
    [
        (3, 3, 3, "draw"),
        (4, 4, 4, "draw"),
        (5, 5, 4, "draw"),
        (6, 6, 5, "draw"),
        (7, 7, 5, "draw"),
        (4, 3, 3, "win"),
        (6, 5, 4, "win"),
    ],
)
def test_known_values(engine, width, height, connect, verdict):
    board = pe.Board(size=(width, height), connect=connect)
    solution = engine.solve(board, ENOUGH)
    assert solution.verdict == verdict
    if verdict == "win":
        check_solution(board, solution)
    else:
        board.push(solution.move)
        assert engine.solve(board, ENOUGH).verdict is pe.Verdict.DRAW


def brute_force(board):
    reference = Reference(board)

    @functools.cache
    def value(_stones, color):
        best = None
        for point in reference.empty():
            if reference.is_legal(point, color):
                if reference.wins(point, color):
                    return 1
                with reference.placed(point, color):
                    reply = value(frozenset(reference.stones.items()), -color)
                best = -reply if best is None else max(best, -reply)
        return best or 0

    return value(None, int(board.turn))


@pytest.mark.parametrize(
    "variant",
    [
        {"size": (4, 3), "connect": 3},
        {"size": (5, 4), "connect": 4},
        {"size": 6},
        {"size": 6, "rule": "standard"},
        {"size": 6, "rule": "renju"},
    ],
    ids=str,
)
def test_endings_have_the_value_that_brute_force_gives(engine, variant):
    seen = set()
    area = len(pe.Board(**variant).legal_moves)
    for seed in range(25):
        board = clustered_game(seed, area - 7, spread=3, **variant)
        solution = engine.solve(board, ENOUGH)
        assert solution.verdict == ("draw", "win", "loss")[brute_force(board)], board
        seen.add(solution.verdict)
        if solution.proof:
            check_solution(board, solution)
    assert len(seen) > 1


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju"])
def test_proofs_by_fours_and_threes_hold_against_every_defence(engine, rule):
    checked = 0
    for seed in range(300):
        board = clustered_game(seed, 18 + seed % 10, size=8, rule=rule)
        solution = engine.solve(board, pe.Limit(nodes=2_000))
        if solution.proof and solution.proof.plies >= 7:
            check_solution(board, solution)
            if (checked := checked + 1) == 6:
                return
    pytest.fail("too few long wins")


def test_a_proof_on_the_large_board_holds(engine):
    boards = (row["board"] for row in labelled_positions("forced-wins-18.tsv"))
    solved = ((board, engine.solve(board, pe.Limit(nodes=1_500))) for board in boards)
    check_solution(*next(pair for pair in solved if pair[1].proof))


def test_the_checker_catches_a_false_proof(engine):
    board = pe.Board("d4 a1 e4 a8 f4 h1", size=8)
    proof = engine.solve(board, ENOUGH).proof
    reference = Reference(board)
    reference.stones |= {(1, 3): -1, (7, 3): -1}
    with pytest.raises(AssertionError):
        check(proof, reference, 1, proof.plies)


def test_the_crop_and_the_style_do_not_reach_the_solver():
    params = pe.Params(crop_margin=1, selective=False, defence=3)
    board = pe.Board(size=(6, 5), connect=4)
    odd, plain = (pe.Engine(1, 4, each).solve(board, ENOUGH) for each in (params, None))
    assert odd.proof == plain.proof


@pytest.mark.parametrize(
    ("limit", "reason"),
    [({"nodes": 5_000}, "nodes"), ({"time": 0.02}, "time"), ({"depth": 3}, "depth")],
)
@pytest.mark.parametrize("board", [pe.Board("a1 j10 r18 a18"), pe.Board(size=8)], ids=repr)
def test_a_limit_gives_unknown(engine, board, limit, reason):
    solution = engine.solve(board, pe.Limit(**limit))
    assert (solution.verdict, solution.stopped_by) == (pe.Verdict.UNKNOWN, reason)
    assert (solution.proof, solution.move) == (None, None)
    assert engine.play(pe.Board(QUIET), pe.Limit(depth=2)).depth == 2


def test_a_proof_that_outgrows_its_memory_gives_unknown():
    # Each quiet move of the winner has a thousand defences on this board.
    engine, rows = pe.Engine(hash_mb=1), labelled_positions("forced-wins-18.tsv")
    boards = (pe.Board(row["position"], size=32) for row in rows)
    solutions = (engine.solve(board, pe.Limit(nodes=1_000_000)) for board in boards)
    stopped = next(solution for solution in solutions if solution.stopped_by == "memory")
    assert (stopped.verdict, stopped.proof) == (pe.Verdict.UNKNOWN, None)


def test_a_solution_pickles(engine):
    board = pe.Board(size=(4, 3), connect=3)
    solution = engine.solve(board, ENOUGH)
    copy = pickle.loads(pickle.dumps(solution))
    assert copy == solution
    check_solution(board, copy)
