"""The manual's examples run, its links lead somewhere, and its signature is this build's."""

import doctest
import importlib
import re

import pytest
from support import ROOT

import pyengine as pe

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_its_links_exist(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(encoding="utf-8"), {}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("name", ["pyengine", "pyengine.classic", "pyengine.review"])
def test_the_docstrings_examples(name):
    module = importlib.import_module(name)
    finder, runner = doctest.DocTestFinder(), doctest.DocTestRunner()
    names = {**vars(module), **{name: getattr(pe, name) for name in pe.__all__}}
    tests = doctest.DocTestFinder(recurse=False).find(module)
    for public in module.__all__:
        tests += finder.find(getattr(module, public), public, module=False, globs=names)
    for test in tests:
        runner.run(test)
    assert runner.tries
    assert not runner.failures


def test_the_signature_is_the_published_one():
    """It changes with any change to the search or the weights, and with nothing else."""
    text = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
    assert pe.bench().signature == int(re.search(r"signature is \*\*(\d+)\*\*", text)[1])
