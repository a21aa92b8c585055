"""How long the solver's wins are, and how the loser defends in their main lines."""

import pytest
from certificates import check_proof
from labelled import labelled_positions
from support import clustered_game

import pyengine as pe

ENOUGH = pe.Limit(nodes=5_000_000)
SHORT_ANALYSIS = pe.Limit(nodes=20_000)

# White has a four-three at n3. But i7 is faster, since Black may not block it at h8.
BY_A_FOUL = pe.Board.setup(
    "f8 g8 h6 h7 d12 j3",
    "e11 f10 g9 k3 l3 m3 n4 n5",
    turn=pe.Color.WHITE,
    size=15,
    rule="renju",
)


def middlegames(rule, count):
    return [clustered_game(seed, 20 + seed % 9, size=15, rule=rule) for seed in range(count)]


@pytest.mark.parametrize("method", ["any", "fours"])
def test_a_short_win_is_preferred_to_the_first_one_found(engine, method):
    solution = engine.solve(BY_A_FOUL, ENOUGH, method)
    assert (str(solution.move), solution.proof.plies) == ("i7", 3)
    check_proof(solution.proof)


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju", "forced wins"])
def test_no_win_or_loss_is_longer_than_a_short_analysis_finds(rule):
    if rule == "forced wins":
        boards = [row["board"] for row in labelled_positions("forced-wins-18.tsv")[:40]]
    else:
        boards = middlegames(rule, 60)
    engine, long_wins = pe.Engine(), 0
    for board in boards:
        engine.new_game()
        if mate := engine.analyse(board, SHORT_ANALYSIS).score.mate_plies:
            assert engine.solve(board, pe.Limit(nodes=500_000)).proof.plies <= abs(mate), board
            long_wins += abs(mate) >= 7
    assert long_wins >= 5


@pytest.mark.parametrize("limit", [ENOUGH, pe.Limit(depth=100)], ids=["nodes", "depth"])
def test_a_wider_limit_looks_further_for_a_faster_win(limit):
    engine, gains = pe.Engine(), []
    for row in labelled_positions("forced-wins-18.tsv")[:20]:
        if (quick := engine.solve(row["board"], pe.Limit(nodes=100_000)).proof) is not None:
            engine.new_game()
            mate = engine.analyse(row["board"], pe.Limit(nodes=200_000)).score.mate_plies
            if mate and mate < quick.plies:
                gains.append(engine.solve(row["board"], limit).proof.plies <= mate)
        if len(gains) == 2:
            break
    assert gains == [True, True]


def test_a_win_in_five_plies_ends_the_look_at_once(engine):
    solution = engine.solve(pe.Board("h8 a1 i8 a3 j10 r1 j11 r3"), ENOUGH)
    assert solution.proof.plies == 5
    assert solution.nodes < 20_000


@pytest.mark.parametrize("rule", ["freestyle", "renju"])
def test_a_win_by_fours_is_as_fast_in_every_mirror_image(engine, rule):
    """The fours are tried in reading order, so the first win found differs between the images."""
    long_wins = 0
    for board in middlegames(rule, 600):
        if proof := engine.solve(board, ENOUGH, "fours").proof:
            images = (engine.solve(image, ENOUGH, "fours") for image, _ in board.symmetries())
            assert {solution.proof.plies for solution in images} == {proof.plies}, board
            long_wins += proof.plies >= 7
    assert long_wins >= 5


def test_a_limit_that_ends_the_look_for_a_faster_win_keeps_the_proof(engine):
    board = pe.Board(size=(6, 5), connect=4)
    solutions = [engine.solve(board, pe.Limit(nodes=nodes)) for nodes in range(250, 15_000, 250)]
    first = next(at for at, solution in enumerate(solutions) if solution.proof)
    for solution in solutions[first:]:
        assert (solution.verdict, solution.stopped_by) == (pe.Verdict.WIN, pe.StoppedBy.MATE)
        assert pe.verify(solution.proof, threads=1)[0].plies == solution.proof.plies


def distance(one, other):
    return max(abs(one.x - other.x), abs(one.y - other.y))


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(
    "board",
    [pe.Board("i10 a18 j10 r1 k10 r18"), pe.Board("j10 a18 k10 r1 l11 r18 l12 r9"), BY_A_FOUL],
    ids=["open three", "double three", "forbidden block"],
)
def test_the_loser_blocks_or_else_plays_beside_the_threat(engine, board, saved, tmp_path):
    proof = engine.solve(board, ENOUGH).proof
    if saved:
        proof.save(tmp_path / "a.proof")
        proof = pe.Proof.load(tmp_path / "a.proof")
    line = proof.mainline()
    assert len(line) == proof.plies
    # The last defence is one end of an open four, or is next to the point that it may not take.
    assert distance(line[-2], line[-1]) == (1 if board is BY_A_FOUL else 5), line
