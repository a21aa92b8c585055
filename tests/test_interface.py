"""The names that a released manual shows keep working, with their arguments.

At a release, run this file to add those that the new manual shows. Remove none.
"""

import importlib
import inspect
import re

from support import FIXTURES, ROOT

from pyengine.cli import COMMANDS, find_command

RELEASED = FIXTURES / "interface.txt"
MODULES = ("", ".classic", ".formats", ".gomocup", ".review", ".tictactoe")
INTERNAL = (
    "Search.__init__",
    "Analysis.__init__",
    "Job.__init__",
    "Proof.__init__",
    "Evaluation.on_grid",
)


def arguments(function):
    """Each name, with its place if it can be given by place, and `=` if it can be left out."""
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name not in ("self", "cls"):
            text = each.name if each.kind is each.KEYWORD_ONLY else f"{place}:{each.name}"
            yield from [text] if each.default is each.empty else [f"{text}=", text]


def entries(name, value):
    if not name.endswith(INTERNAL):
        yield name, set(arguments(value)) if hasattr(value, "__code__") else set()
    if not inspect.isclass(value):
        return
    for kind in value.__mro__:
        if kind.__module__.startswith(("pyengine", "concurrent")):
            for member in {*vars(kind), *inspect.get_annotations(kind)}:
                found = getattr(value, member, None)
                if not member.startswith("_"):
                    yield from entries(f"{name}.{member}", getattr(found, "__func__", found))
    if getattr(value.__init__, "__module__", "").startswith("pyengine"):
        yield from entries(f"{name}.__init__", value.__init__)


def interface():
    found = {}
    for module in (importlib.import_module(f"pyengine{part}") for part in MODULES):
        own = [
            name
            for name, value in vars(module).items()
            if getattr(value, "__module__", "") == module.__name__ and not name.startswith("_")
        ]
        for name in getattr(module, "__all__", own):
            found.update(entries(f"{module.__name__}.{name}", getattr(module, name)))
    for name in COMMANDS:
        options = find_command(name).params
        words = {word for each in options for word in (*each.opts, *each.secondary_opts)}
        found[f"command:{name}"] = {word for word in words if word.startswith("-")}
    return found


def shown_in(manual):
    """The names that the manual has as words, with the flags that it has."""
    words = set(re.findall(r"--[\w-]+|\w+", manual.lower()))
    return {
        name: {each for each in taken if not each.startswith("-") or each in words}
        for name, taken in interface().items()
        if re.split("[.:]", name.lower().removesuffix(".__init__"))[-1] in words
    }


def released():
    rows = (line.split() for line in RELEASED.read_text().splitlines())
    return {name: set(words) for name, *words in rows}


def test_every_released_name_argument_and_flag_is_still_there():
    now, then = interface(), released()
    assert sorted(then.keys() - now.keys()) == []
    assert {name: lost for name, words in then.items() if (lost := words - now[name])} == {}


if __name__ == "__main__":
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    whole = released()
    for name, words in shown_in("".join(page.read_text("utf-8") for page in pages)).items():
        words |= whole.get(name, set())
        whole[name] = {word for word in words if f"{word}=" not in words}
    lines = (" ".join([name, *sorted(whole[name])]) + "\n" for name in sorted(whole))
    RELEASED.write_text("".join(lines), newline="\n")
