import pytest
from support import QUIET

import pyengine as pe
from pyengine._native.weights import SHIPPED, Kind, encode_weights

NETWORK = (SHIPPED / "network.weights").read_bytes()
DAMAGE = {
    "not a pyengine weights file": b"PK\x03\x04" + NETWORK,
    "truncated, within its header": NETWORK[:12],
    "is truncated": NETWORK[:-1],
    "extra bytes": NETWORK + b"\n",
    "checksum": NETWORK[:-1] + bytes([NETWORK[-1] ^ 1]),
    "format 9 is unknown": NETWORK[:8] + b"\x09" + NETWORK[9:],
    "too few": encode_weights(Kind.NETWORK, b"1234"),
    "out of range": encode_weights(Kind.NETWORK, b"\x7f" * (len(NETWORK) - 20)),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_file_is_refused_with_its_cause(tmp_path, cause):
    (path := tmp_path / "bad.weights").write_bytes(DAMAGE[cause])
    with pytest.raises(pe.FormatError, match=f"bad.weights: .*{cause}"):
        pe.Engine(weights=path)


def test_own_weights_replace_the_shipped_ones(tmp_path):
    (zeros := tmp_path / "zeros").write_bytes(
        encode_weights(Kind.NETWORK, bytes(len(NETWORK) - 20))
    )
    board = pe.Board(QUIET)
    assert pe.Engine(1, 1, weights=zeros).evaluate(board) == 0 != pe.Engine(1, 1).evaluate(board)
    tables = pe.Engine(1, 1, pe.Params(evaluation="patterns")).evaluate(board)
    assert pe.Engine(1, 1, weights=SHIPPED / "patterns.weights").evaluate(board) == tables


def test_the_network_covers_only_five_in_a_row():
    engine = pe.Engine(1, 1, pe.Params(evaluation="network"))
    with pytest.raises(pe.InvalidValueError, match="five in a row"):
        engine.play(pe.Board(connect=4), pe.Limit(depth=1))
