import errno
import itertools
from pathlib import Path

import pytest

import pyengine as pe

TEXT = "# Noël's\ncrop_margin = 3\nselective = false\n[tuning]\nwindow = 40\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n\r\n").encode(),
        TEXT.upper().replace("FALSE", "false").encode(),
        TEXT.replace("\n", "\r").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (path := tmp_path / "p.toml").write_bytes(data)
    assert pe.Params.load(path) == pe.Params(3, False, tuning={"window": 40})


def test_a_round_trip(tmp_path):
    params = pe.Params(None, False, 1.25, "patterns", {"window": 9})
    params.save(tmp_path / "p.toml")
    assert pe.Params.load(tmp_path / "p.toml") == params


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\ncrop_margn = 2", "line 2.*crop_margin"),
        ("[tuning]\nwindow = 0", "line 2.*window must be from"),
        ("[tuning]\nwindw = 9", "line 2.*windw"),
        ("defence = 'high'", "line 1.*defence"),
        ("defence = 1,5", "line 1"),
        ("\nselective = False", "line 2.*true, false"),
        ("evaluation = \u201cpatterns\u201d", "line 1.*straight quotes"),
        ("version = 2\nnew = 1", "newer"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_place_and_cause(tmp_path, text, cause):
    (path := tmp_path / "p.toml").write_bytes(text.encode())
    with pytest.raises(pe.FormatError, match=f"p.toml.*{cause}"):
        pe.Params.load(path)


@pytest.mark.parametrize("refusals", [2, 10**6])
def test_saving_over_a_file_that_a_reader_holds_open_on_windows(tmp_path, monkeypatch, refusals):
    replace, attempts = Path.replace, itertools.count()

    def windows_replace(draft, target):
        if next(attempts) < refusals:
            error = PermissionError(errno.EACCES, "Access is denied", str(draft))
            error.winerror = 5
            raise error
        return replace(draft, target)

    (path := tmp_path / "p.toml").write_text("# longer than the new one\n" * 99 + "broken")
    monkeypatch.setattr(Path, "replace", windows_replace)
    pe.Params(3).save(path)
    assert pe.Params.load(path) == pe.Params(3)
    assert list(tmp_path.iterdir()) == [path]
