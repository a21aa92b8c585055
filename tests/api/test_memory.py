from support import LINUX_MEMORY, QUIET, run_python

import pyengine as pe

RESIDENT = """
import resource, pyengine as pe
def resident_mb():
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * resource.getpagesize() >> 20
"""


@LINUX_MEMORY
def test_an_engine_takes_memory_only_as_its_searches_need_it():
    code = f"""{RESIDENT}
board, start = pe.Board("{QUIET}"), resident_mb()
engines = [pe.Engine(level=3) for _ in range(100)]
for engine in engines:
    engine.play(board, pe.Limit(time=1))
print(resident_mb() - start)
engines[0].analyse(board, pe.Limit(nodes=2_000))
print(resident_mb() - start)
engines[0].analyse(board, pe.Limit(depth=14))
print(resident_mb() - start)
"""
    many_weak, one_short, one_long = map(int, run_python(code).split())
    assert many_weak <= one_short < 30 < one_long


def test_a_weak_level_knows_nothing_of_other_searches():
    def answer(engine):
        result = engine.play(pe.Board(QUIET), pe.Limit(time=100))
        return result.pv, result.score.value, result.nodes

    expected, used = answer(pe.Engine(level=5, seed=1)), pe.Engine(level=5, seed=1)
    used.analyse(pe.Board(QUIET), pe.Limit(depth=10))
    assert answer(used) == expected
