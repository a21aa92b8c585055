"""Mutates good input for one of our parsers.

    fuzz.py moves|protocol|games|renlib|rif|playok|links|diagram|params|weights|proof [SECONDS]

Anything but a result or one of pyengine's own errors is a fault. An input that reaches new lines of
the package joins the pool.
"""

import contextlib
import faulthandler
import io
import itertools
import random
import sys
import tempfile
import threading
import time
import warnings
import zlib
from pathlib import Path

import pyengine as pe
from pyengine._native.weights import Kind, encode_weights
from pyengine.formats import FormatWarning, format_games, games_bytes, parse_games
from pyengine.gomocup.brain import Brain

STORED = Path(__file__).parents[1] / "fixtures"
FIXTURES = STORED / "v1"
PACKAGE = str(Path(pe.__file__).parent)
HANG_SECONDS = 60
PIECES = [bytes([byte]) for byte in b"\0\r\n \t,;:()[]\\-+.=\"'#019az\xff\x1a"]
PIECES += [b"9" * 30, b"1e999", b"nan", b"\xef\xbb\xbf", b"\xff\xfe", "\u0663\u00b2".encode()]
PIECES += b"AB[ AE[ SZ[ RE[ CA[ PL[ BL[ PYTIME[ PYEND[ aa:cc] tt] ;B[ ;W[ (; DONE\n -1\n".split(
    b" "
)
PIECES += [b"\0\0", b"\0\x80", b"\x78\x40", b"\x69\xc0", b"\x11\x82", b"\x12\x14", b"\b", b";W[]"]
TREE = """(;SZ[15]C[Top\n花月];B[hh]LB[ii:a][aa:直](;W[aa]MA[aa];B[ih];W[ac];B[jg];W[ae];B[jf];W[ag]
(;B[jh]C[Foul])(;B[];W[jh]))(;W[ii]PYRENLIB[start])(;W[]C[If];B[gg](;W[aa])(;W[bb])))"""
RIF = """<?xml version="1.0" encoding="UTF-8"?><database><rules><rule id="1" category="1"/></rules>
<players><player id="1" name="Zoë" surname="A"/></players><tournament id="1" start="2003-05-00"/>
<games><game id="1" tournament="1" rule="1" black="1" bresult="0" round="2" swap="R">
<move>h8 a1 i8 a3 j7 a5 j6 a7 j8</move><info>&amp;</info></game><game bresult="0.5"/></games>
</database>"""
PLAYOK = """[Date "2025.01.02"]\n[Black "a"]\n[White "b"]\n[GameType "61,15"]\n
1. c4 e5 2. f3 white 3. -- g6\n4. h5 f6 0-1\n"""
PASTED = [
    "h8i9j8\nhttps://www.gomocalc.com/#/h8g9i9\nsee https://www.playok.com/p/?g=gm+c3l7f8#22",
    "https://renjuportal.com/board?mvs=7776 https://www.renju.net/game/1/",
    "黒1 H8 白2 I9\nBlack: g9, W a1 1-0",
    "START 15\nh8 \u04356\n. X O . .\nCup=[A,B,+,8889,?,-,]",
]


def read_moves(data, _scratch):
    board = pe.Board(data.decode(errors="replace"), size=32)
    assert pe.Board(" ".join(map(str, board.moves)), size=32) == board


def talk(data, _scratch):
    # END bounds the searches; level 1 and the memory keep each run quick.
    text = b"INFO max_memory 60000000\n" + data.replace(b"thread_num", b"") + b"\nEND\n"
    Brain(io.BytesIO(text), io.BytesIO(), level=1).run()


def read_games(data, _scratch):
    for game in parse_games(data):
        try:
            (again,) = parse_games(game.to_sgf())
        except pe.Error as error:
            raise AssertionError("what was written cannot be read") from error
        assert (again.board, again.to_sgf()) == (game.board, game.to_sgf())


def read_renlib(data, _scratch):
    (game,) = parse_games(data, "input.lib", rule="renju" if len(data) % 4 else None)
    library = library_of(game, "utf-8")
    try:
        (through_sgf,) = parse_games(game.to_sgf())
        (again,) = parse_games(library, rule=game.board.rule, encoding="utf-8")
    except pe.Error as error:
        raise AssertionError("what was written cannot be read") from error
    assert library_of(through_sgf, "utf-8") == library
    assert [node.move for node in again.root.walk()] == [node.move for node in game.root.walk()]


def library_of(game, encoding):
    return games_bytes([game], "renlib", encoding=encoding)


def read_params(data, scratch):
    scratch.write_bytes(data)
    pe.Engine(1, 1, pe.Params.load(scratch)).play(pe.Board("j10"), pe.Limit(nodes=200))


def read_weights(data, scratch):
    # Half the time the checksum is mended, so that the damaged numbers get to play.
    if sum(data[-99:]) % 2 or data[10:11] not in (b"\1", b"\2"):
        scratch.write_bytes(data)
    else:
        scratch.write_bytes(encode_weights(list(Kind)[data[10] - 1], data[20:]))
    board = pe.Board("j10 k11 l10 k9 k10 i10")
    assert board.is_legal(pe.Engine(1, 1, weights=scratch).play(board, pe.Limit(nodes=300)).move)


def read_proof(data, scratch):
    # The checksum is mended, so that the damage reaches the checker and the player.
    scratch.write_bytes(data[:-4] + zlib.crc32(data[:-4]).to_bytes(4, "little"))
    with contextlib.suppress(pe.ProofError):
        pe.verify(scratch, threads=1)
    proof = pe.Proof.load(scratch)
    pe.Engine(1, 1, book=scratch).play(proof.board, pe.Limit(time=0.001))
    proof.mainline()


def game_seeds():
    game = pe.Game(pe.Board("h8 i9 j10 c2", size=20, rule="renju"), black_name="A", white_name="B")
    texts = [format_games([game], name) for name in ("sgf", "psq", "rec", "moves", "offsets")]
    return [
        *map(str.encode, texts),
        (FIXTURES / "game.sgf").read_bytes(),
        texts[0].encode("utf-16"),
        (FIXTURES.parent / "piskvork_note_v1.rec").read_bytes(),
        TREE.encode("gbk"),
        rb"(;RU[Swap2]AP[a\:b:1];QPR[hh,ii,ih];W[];B[aa](;W[bb]PB[a[1]])(;W[cc]N[a];N[b]))",
        b"1. h8 i9 2. pass j10-k11 1-0\n",
        b'["h8i9",\n["g7", "i7"], [[7, 7]]]',
        b"7,7\n8,8\n#REF!,1\n",
    ]


def diagram_seeds():
    small, wide = pe.Board("a1 b2 c3", size=5), pe.Board("aa1", size=(27, 5))
    marked = small.diagram(flip=True).replace(" O ", "(O)") + "\nBlack to move\n"
    return [small.diagram().encode(), (marked + wide.diagram()).encode()]


def renlib_seeds():
    (game,) = parse_games(TREE, on_warning=str)
    return [library_of(game, "gbk"), library_of(game, "utf-8"), b"\x78\x20O\xeb\x69\x40"]


TARGETS = {
    "moves": (read_moves, [b"h8 i9,J10\naf32a1"]),
    "protocol": (
        talk,
        [
            b"START 15\nINFO rule 4\nINFO timeout_turn 9\nBEGIN\nTURN 1,1\nTAKEBACK 1,1\nRESTART",
            b"RECTSTART 9,7\nINFO time_left 99\nBOARD\n1,1,1\n2,2,2\nDONE\nYXSTOP\nABOUT",
            b"yxshowinfo\nstart 9 7\nINFO max_node 9\nyxboard\n1,1,2\ndone\n"
            b"yxnbest 3\nyxshowforbid",
            b"start 9 9\nINFO max_node 9\nyxblock\n4,4\ndone\nyxbalancetwo 5\nyxswap2step1",
            b"START 9\nINFO max_node 9\nSWAP2BOARD\n1,1\n2,2\n3,3\nDONE\nINFO max_depth 1",
        ],
    ),
    "games": (read_games, game_seeds()),
    "rif": (read_games, [RIF.encode(), RIF.replace("UTF-8", "cp1252").encode("cp1252")]),
    "playok": (read_games, [PLAYOK.encode(), 2 * PLAYOK.replace("white", "black").encode()]),
    "links": (read_games, [text.encode() for text in PASTED]),
    "diagram": (read_games, diagram_seeds()),
    "renlib": (read_renlib, renlib_seeds()),
    "params": (read_params, [(FIXTURES / "params.toml").read_bytes()]),
    "weights": (read_weights, [path.read_bytes() for path in sorted(STORED.glob("*/*.weights"))]),
    "proof": (read_proof, [(STORED / "1.1" / "small.proof").read_bytes()]),
}


def mutated(rng, pool):
    data = bytearray(rng.choice(pool))
    for _ in range(rng.choice([1, 1, 2, 4, 8])):
        at = rng.choice([rng.randint(0, len(data)), max(0, len(data) - rng.randrange(40_000))])
        other = rng.choice(pool)
        start = rng.randint(0, len(other))
        piece = rng.choice(
            [rng.choice(PIECES), rng.randbytes(2), other[start:][: rng.randrange(24)]]
        )
        if len(data) > 10_000 and rng.random() < 0.9:  # keep a binary file's length
            piece = (piece * rng.choice([1, 999]))[: len(data) - at]
            data[at : at + len(piece)] = piece
        else:
            data[at : at + rng.choice([0, 1, len(piece), 9])] = piece
    return bytes(data)


def main(target, seconds=600):
    (parse, pool), rng, lines = TARGETS[target], random.Random(0), set()

    def trace(frame, _event, _argument):
        if frame.f_code.co_filename.startswith(PACKAGE):
            lines.add((frame.f_code, frame.f_lineno))
            return trace
        return None

    warnings.simplefilter("ignore", FormatWarning)
    thread_faults = []
    threading.excepthook = thread_faults.append
    deadline = time.monotonic() + float(seconds)
    with tempfile.TemporaryDirectory() as folder:
        for count in itertools.count():
            if time.monotonic() > deadline:
                print(f"{target}: {count:,} inputs, {len(lines)} lines reached, no fault")
                return
            data, known = mutated(rng, pool), len(lines)
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            sys.settrace(trace)
            try:
                with contextlib.suppress(pe.Error):
                    parse(data, Path(folder) / "input")
                assert not thread_faults, thread_faults
            except Exception:
                print(f"A fault, on input {count}: {data[:2000]!r}", file=sys.stderr)
                raise
            finally:
                sys.settrace(None)
            if len(lines) > known:
                pool.append(data)


if __name__ == "__main__":
    main(*sys.argv[1:])
