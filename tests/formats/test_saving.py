"""A save that fails or is killed loses nothing, leaves nothing, and names its file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import pyengine as pe
from pyengine._util.files import open_atomic, write_atomic


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files without a name")
def test_a_killed_save_leaves_only_the_old_file(tmp_path):
    (path := tmp_path / "game.sgf").write_text("old")
    code = f"""
import os
from pyengine._util.files import open_atomic
with open_atomic({str(path)!r}) as file:
    file.write(bytes(99_999))
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == -9
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_elsewhere_a_draft_is_visible_and_an_old_one_is_removed(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    stale, fresh = (tmp_path / f"a[1].sgf.{digit * 12}.partial" for digit in "01")
    stale.touch()
    fresh.touch()
    os.utime(stale, (0, 0))
    with open_atomic(path := tmp_path / "a[1].sgf"):
        assert len(list(tmp_path.glob("a*.partial"))) == 2
    assert set(tmp_path.iterdir()) == {path, fresh}


def test_a_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "a").touch(0o600)
    mode = path.stat().st_mode
    write_atomic(path, "new")
    assert (path.read_text(), path.stat().st_mode) == ("new", mode)


@pytest.mark.parametrize("name", ["no/such/game.sgf", "/dev/full"])
def test_a_failed_write_names_its_path(name, tmp_path):
    if name == "/dev/full" and not Path(name).exists():
        pytest.skip("needs a device that is always full")
    with pytest.raises(OSError, match="No s") as raised:
        pe.Game().save(tmp_path / name)
    assert raised.value.filename == str(tmp_path / name)
