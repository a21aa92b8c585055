"""The file beside the program."""

import sys

import pytest
from gomocup_manager import Manager, watch_play
from support import ROOT, run_python

from pyengine.gomocup.brain import session_options

NAME = "pbrain-pyengine.ini"
TEXT = "; уровень\nlevel = 3\nponder = yes\n"


@pytest.fixture
def options(tmp_path, monkeypatch):
    """What a program in an empty folder is started with, once the file is there."""

    def start(data, *arguments, name=NAME):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        monkeypatch.setattr(sys, "argv", [str(tmp_path / "engine"), *arguments])
        return session_options()

    return start


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.replace("\n", "\r\n").encode(name) for name in ("utf-8-sig", "utf-16", "cp1251")),
        "[pyengine]\rLevel=3 # easy\r\r  PONDER : True",
        "level = \"3\"\nponder\t=\t'on'\nlevel = 3",
        "level\u3000\uff1d\u3000\uff13\nponder =\xa01",  # as a Chinese keyboard types it
    ],
    ids=range(6),
)
def test_a_file_as_people_save_it(options, data):
    assert options(data) == {"level": 3, "ponder": True}


def test_the_file_that_is_shipped_changes_nothing(options):
    assert options((ROOT / "packaging" / NAME).read_bytes()) == {"level": 10, "ponder": False}


def test_the_command_line_has_the_last_word(options):
    assert options(TEXT, "--level", "5") == {"level": 5, "ponder": True}


def test_a_copy_that_notepad_has_renamed_is_not_overlooked(options):
    assert options("level = 3", name=f"{NAME}.txt") == {"level": 3}
    conflict = f"{NAME}.txt, line 1: level has another value in {NAME}, line 2"
    assert options("\nlevel = 10") == {"obstacle": conflict}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nlevel = 11", "line 2: cannot read 'level = 11': write 'level = N' with N from 1 to 10"),
        ("levle = 3", "cannot read 'levle = 3'"),
        ("ponder = maybe", "'ponder = yes' or"),
        ("level =", "line 1"),
        (" " * 70_000, "64 KB"),
    ],
    ids=range(5),
)
def test_a_mistake_is_named_at_every_request(options, text, cause):
    with Manager(**options(text)) as manager:
        first, second = manager.ask("START 15", "BEGIN", "TURN 7,7")
    assert first == second
    assert first.startswith(f"ERROR {NAME}")
    assert cause in first


def test_the_level_reaches_the_engine(options, monkeypatch):
    latest = watch_play(monkeypatch)
    with Manager(**options(TEXT)) as manager:
        manager.ask("START 15", "BEGIN")
    assert latest.engine.level == 3


def test_the_program_looks_beside_itself_and_not_in_the_working_folder(tmp_path):
    (tmp_path / NAME).write_text("level = 0")
    code = "import sys, pyengine.gomocup.brain as brain; sys.argv.pop(0); brain.main()"
    lines = "START 15\nINFO max_depth 1\nBEGIN\n"
    assert "ERROR" in run_python(code, tmp_path / "engine", input=lines)
    assert "7,7" in run_python(code, tmp_path / "bin" / "engine", input=lines, cwd=tmp_path)
