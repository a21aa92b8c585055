"""The manual's examples run, its links lead somewhere, and its signature is this build's."""

import ast
import doctest
import importlib
import re

import pytest
from support import ROOT

import pyengine as pe

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
SOURCES = ROOT / "src"
WITH_EXAMPLES = [
    path.relative_to(SOURCES)
    for path in sorted(SOURCES.rglob("*.py"))
    if b">>> " in path.read_bytes()
]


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


@pytest.mark.parametrize("source", WITH_EXAMPLES, ids=lambda source: source.as_posix())
def test_the_docstrings_examples(source):
    """They are taken from the source, since doctest skips a class that sets its `__module__`."""
    name = ".".join(source.with_suffix("").parts).removesuffix(".__init__")
    names = {each: getattr(pe, each) for each in pe.__all__} | vars(importlib.import_module(name))
    parser, runner = doctest.DocTestParser(), doctest.DocTestRunner()
    for node in ast.walk(ast.parse((SOURCES / source).read_bytes())):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            runner.run(parser.get_doctest(ast.get_docstring(node) or "", names, name, None, None))
    assert runner.tries
    assert not runner.failures


def test_the_signature_is_the_published_one():
    """It changes with any change to the search or the weights, and with nothing else."""
    text = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
    assert pe.bench().signature == int(re.search(r"signature is \*\*(\d+)\*\*", text)[1])
