"""Simple ways to try a level or a proof, for the tests and the scripts in bench."""

import random

import pyengine as pe

LIMIT = pe.Limit(nodes=100_000)


def extend_longest_line(board, rng):
    """A beginner who never blocks: the move that makes its own longest line."""
    own = {(move.x, move.y) for move in board.stones(board.turn)}

    def run(x, y, dx, dy):
        return 1 + run(x + dx, y + dy, dx, dy) if (x + dx, y + dy) in own else 0

    def length(move):
        lines = ((1, 0), (0, 1), (1, 1), (1, -1))
        return max(run(move.x, move.y, dx, dy) + run(move.x, move.y, -dx, -dy) for dx, dy in lines)

    def nearness(move):
        return -abs(2 * move.x + 1 - board.width) - abs(2 * move.y + 1 - board.height)

    merit = length if own else nearness
    return max(board.legal_moves, key=lambda move: merit(move) + rng.random())


def beginners_share(games, level=1):
    """Its share of the points against a level, from the empty board with each colour in turn."""
    rng, points = random.Random(0), 0
    for number in range(games):
        board, side = pe.Board(), list(pe.Color)[number % 2]
        engine = pe.Engine(level=level, seed=number)
        while not board.is_game_over():
            own = board.turn is side
            board.push(extend_longest_line(board, rng) if own else engine.play(board, LIMIT).move)
        points += ((board.outcome().winner or 0) * side + 1) / 2
    return points / games


def repeats(level, games=20, teacher_nodes=20_000):
    """Memorise a win as Black against the level, and replay it against new engines. Returns how
    many repeat it, move for move. Its first move leaves no symmetry to vary the replies."""
    for seed in range(games, games + 100):
        board = pe.Board("h9")
        players = {1: pe.Engine(seed=seed), -1: pe.Engine(level=level, seed=seed)}
        while not board.is_game_over():
            limit = pe.Limit(nodes=teacher_nodes) if board.turn == 1 else LIMIT
            board.push(players[board.turn].play(board, limit).move)
        if board.outcome().winner is pe.Color.BLACK:
            return sum(_follows(board.moves, pe.Engine(level=level, seed=n)) for n in range(games))
    raise AssertionError("the level was never beaten")


def _follows(line, engine):
    board = pe.Board()
    for move in line:
        if board.turn is pe.Color.WHITE and engine.play(board, LIMIT).move != move:
            return False
        board.push(move)
    return True


def far_move(board, rng):
    return rng.choice(board.legal_moves)


def spite(board, rng):
    """Plays a forced move; otherwise builds lines of its own, whose fours must be answered."""
    policy = pe.Engine().policy(board)
    return board.move_at(policy.argmax()) if policy.max() == 1 else extend_longest_line(board, rng)


def engine_move(board, rng, nodes=3_000):
    engine = pe.Engine(params=pe.Params(temperature=2), seed=rng.randrange(1 << 30))
    return engine.play(board, pe.Limit(nodes=nodes)).move


def any_of_them(board, rng):
    return rng.choice([far_move, spite, spite, engine_move, engine_move, engine_move])(board, rng)


def stubborn(board, rng):
    """Mostly the proof's own longest defences, and now and then a line of its own."""
    found = pe.Engine(hash_mb=1).solve(board, pe.Limit(time=0.0001))
    defences = found.proof.defences[:3] if found.proof and len(board.moves) > 1 else []
    return rng.choice(defences) if defences and rng.random() < 0.9 else any_of_them(board, rng)


def along_the_edge(board, rng):
    """Builds lines that the edge cuts short. On the unbounded board they would be threats."""
    corner = [move for move in board.legal_moves if move.x + move.y in (2, 3)]
    return rng.choice(corner) if corner and rng.random() < 0.8 else spite(board, rng)


PROOF_TESTERS = {
    "far": far_move,
    "spite": spite,
    "engine": engine_move,
    "mixed": any_of_them,
    "stubborn": stubborn,
    "edge": along_the_edge,
}


def without_order(board):
    stones = map(board.stones, (pe.Color.BLACK, pe.Color.WHITE))
    return pe.Board.setup(*stones, size=(board.width, board.height))


def play_from_proof(white, seed, size=18, bare=False):
    """The plies of a game, in which Black must follow the proof and keep every promise. With
    `bare`, Black is shown only the stones."""
    board, black, rng = pe.Board(size=size), pe.Engine(seed=seed), random.Random(seed)
    promised = board.width * board.height
    while not board.is_game_over():
        if board.turn is pe.Color.WHITE:
            board.push(white(board, rng))
            continue
        result = black.play(without_order(board) if bare else board, pe.Limit(time=0.001))
        assert result.stopped_by is pe.StoppedBy.PROOF, repr(board)
        assert len(board.moves) + result.score.mate_plies <= promised, repr(board)
        promised = len(board.moves) + result.score.mate_plies
        board.push(result.move)
    assert board.outcome().winner is pe.Color.BLACK
    assert len(board.moves) <= promised
    return len(board.moves)
