import pytest

import pyengine as pe
from pyengine.engine.benchmark import middlegames


def pytest_benchmark_update_machine_info(machine_info):
    machine_info["pyengine"] = pe.build_info()


@pytest.fixture(scope="session")
def boards():
    return middlegames()[:6]
