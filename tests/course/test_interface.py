"""The public interface is a promise, so `interface.txt` pins it. Run this module to refresh it."""

import argparse
import dataclasses
import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import ndttt
from ndttt.cli import _COMMANDS

PINNED = Path(__file__).with_name("interface.txt")
PACKAGES = [
    "ndttt",
    *(f"ndttt.{m.name}" for m in pkgutil.iter_modules(ndttt.__path__) if m.name[0] != "_"),
]
# The other classes are results: their members are public, but not their constructors.
MADE_BY_USERS = {"Auditor", "Board", "Choice", "Game", "Position", "Sliders", "Stepper", "Tree"}


class Computed:
    def __repr__(self):
        return "..."


def signature(function):
    """Without annotations, and without defaults whose text could vary."""

    def bare(parameter):
        plain = isinstance(parameter.default, str | int | float | None)
        keep = plain or parameter.default is parameter.empty
        return parameter.replace(
            annotation=parameter.empty, default=parameter.default if keep else Computed()
        )

    return str(
        inspect.Signature([bare(p) for p in inspect.signature(function).parameters.values()])
    )


def members(name, kind):
    own = [base for base in kind.__mro__ if base.__module__.startswith("ndttt")]
    fields = (
        [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    )
    for member in sorted({*fields, *(key for base in own for key in vars(base))}):
        if not member.startswith("_"):
            thing = getattr(kind, member, None)
            callable_ = inspect.isfunction(thing) or inspect.ismethod(thing)
            yield f"{name}.{member}{signature(thing) if callable_ else ''}"


def python_names():
    for package in map(importlib.import_module, PACKAGES):
        for short in package.__all__:
            name, thing = f"{package.__name__}.{short}", getattr(package, short)
            if inspect.isfunction(inspect.unwrap(thing)):
                yield name + signature(thing)
            elif inspect.isclass(thing) and thing.__module__.startswith("ndttt"):
                made = short in MADE_BY_USERS
                yield name + (signature(thing.__init__) if made else "")
                yield from members(name, thing)
            else:
                yield name


def commands():
    for name, (file, _) in _COMMANDS.items():
        parser = argparse.ArgumentParser(add_help=False)
        getattr(importlib.import_module(f"ndttt.cli.{file}"), f"configure_{name}")(parser)
        for action in parser._actions:
            yield f"ndttt {name} {' '.join(action.option_strings) or action.metavar or action.dest}"


def interface():
    return [*python_names(), *commands()]


def test_the_interface_is_as_pinned():
    assert interface() == PINNED.read_text(encoding="utf-8").splitlines()


def unexplained(names, docs):
    """The names that stand whole in no piece of code in the docs."""
    code = " ".join(re.findall(r"(?s)```.*?```|`[^`]+`", docs))
    return sorted(set(names) - set(re.findall(r"[\w-]+", code)))


def test_every_public_name_is_explained(root):
    docs = "".join(page.read_text(encoding="utf-8") for page in root.glob("docs/*.md"))
    public = [(p, name) for p in map(importlib.import_module, PACKAGES) for name in p.__all__]
    assert unexplained([name for _, name in public], docs) == []
    for package, name in public:
        thing = getattr(package, name)
        assert thing.__doc__ or not callable(thing), name


def test_part_of_another_name_or_an_everyday_word_explains_nothing():
    docs = "Call `audit_formula(text)` to solve it, or `Auditor()`.\n```\n>>> census(game)\n```"
    names = ["Audit", "audit", "audit_formula", "census", "solve"]
    assert unexplained(names, docs) == ["Audit", "audit", "solve"]


def loaded_by(code):
    """The subpackages, and the libraries, that a new Python has after running this."""
    script = f"import sys; before = set(sys.modules); {code}; print(*set(sys.modules) - before)"
    names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    libraries = {name.partition(".")[0] for name in names} - sys.stdlib_module_names - {"ndttt"}
    return {name.removeprefix("ndttt.") for name in names if name in PACKAGES[1:]} | libraries


def test_the_helper_loads_no_tool_and_no_library():
    assert loaded_by("import ndttt") == {"rules", "search", "drawing"}
    assert loaded_by("import ndttt.counting") == {"rules", "counting", "search", "drawing"}
    assert "auditing" in loaded_by("from ndttt.counting import audit")


def test_no_two_classes_have_the_same_name(root):
    source = "".join(file.read_text(encoding="utf-8") for file in root.glob("ndttt/**/*.py"))
    names = Counter(re.findall(r"(?m)^class _?(\w+)", source))
    assert "Position" in names
    assert [name for name, uses in names.items() if uses > 1] == []


if __name__ == "__main__":
    PINNED.write_text("\n".join(interface()) + "\n", encoding="utf-8", newline="\n")
