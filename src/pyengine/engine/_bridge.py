# type: ignore
"""BRIDGE: use Engine.play and Engine.analyse with progress=. Only gomocup/minds.py needs this."""

from pyengine.engine.engine import Engine

RETIRED = frozenset()


class Analysis:
    def __init__(self, real, *unused):
        self.real, self.result = real, real.result

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.real.stop()

    def __iter__(self):
        return self.real


def _play(engine, board, limit, blocking, root_moves, stream):
    if not stream:
        result = engine.play(board, limit, root_moves)
        return type("Done", (), {"result": lambda: result})
    from pyengine.engine import job

    real = job.Analysis(job.Search())
    real.job.follow(engine._start_play(board, limit, root_moves, True), real._report)
    return Analysis(real)


def _start(engine, board, limit, multipv, root_moves, **unused):
    return engine.analysis(board, limit, multipv, root_moves)


Search = Analysis
Engine._play, Engine._start, Engine._guarded = _play, _start, lambda engine, search: search()
