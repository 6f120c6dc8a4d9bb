"""Reading a `.py` file or a notebook, and running just the statements that its functions need.

A game loop, a widget, a plot or a call of `check` defines nothing that they use, so it never runs.
"""

import __future__

import ast
import linecache
import re
import sys
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from ndttt._errors import BadInput
from ndttt._files import PathLike, parse_json, read_text
from ndttt._guard import cpu_limit, guarded
from ndttt.coursework._assignment import NAMES
from ndttt.coursework._calling import undisturbed
from ndttt.coursework._introspection import describe_error, found_in, is_unanswered, names_in, where

MAX_FILE = 50_000_000  # bytes; a notebook's pictures count
MAX_CODE = 1_000_000  # characters

_PYTHON_MAGICS = ("time", "timeit", "capture", "prun", "writefile", "file")
_PASTED = str.maketrans({"\xa0": " ", "\u200b": None, "\ufeff": None, "\x00": None, "\x1a": None})
_BLOCK_START = re.compile(r"(?![\s#)\]}]|$|(?:else|elif|except|finally)\b)")

LOADING_SECONDS = 20.0

_STATEMENT_SECONDS = 8.0
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_MUTATORS = {"append", "extend", "insert", "add", "update", "setdefault", "sort", "remove"}
_PLAYING = {"input", "check", "minimax", "alphabeta", "best_move"}
_MOST_NOTES = 5


class SourceCell(NamedTuple):
    label: str
    text: str


class Unparsed(NamedTuple):
    """A block with a syntax error; `defines` is the function that it was meant to be."""

    defines: str
    error: str
    where: str


def read_cells(path: PathLike) -> list[SourceCell]:
    """A notebook's code cells, or a Python file as one cell, whatever the file is called."""
    name, text = Path(path).name, read_text(path, limit=MAX_FILE)
    if name.lower().endswith(".ipynb") or re.match(r'\s*\{\s*"(cells|metadata|nbformat)', text):
        cells = _notebook_cells(parse_json(text, name), name)
    elif re.match(r"%PDF|PK\x03\x04|\{\\rtf|\s*<(!doctype|html)", text, re.IGNORECASE):
        raise BadInput(f"{name} is a document or an archive; give the .py or .ipynb file itself")
    else:
        cells = [SourceCell(name, text)]
    if sum(len(cell.text) for cell in cells) > MAX_CODE:
        raise BadInput(f"{name} has over {MAX_CODE:,} characters of code; give a smaller file")
    return cells


def _notebook_cells(notebook: Any, name: str) -> list[SourceCell]:
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise BadInput(f"{name} is not a notebook in Jupyter's format 4; open it and save it again")
    cells = []
    for number, cell in enumerate(notebook["cells"], 1):
        if isinstance(cell, dict) and cell.get("cell_type") == "code":
            source = cell.get("source") or ""
            text = "".join(map(str, source)) if isinstance(source, list) else str(source)
            magic = re.match(r"\s*%%(\w+)", text)
            if not magic or magic[1] in _PYTHON_MAGICS:
                cells.append(SourceCell(f"cell {number}", re.sub(r"\r\n?", "\n", text)))
    return cells


def statements(cell: SourceCell) -> Iterator[ast.stmt | Unparsed]:
    """Its top-level statements. A syntax error loses only the block that it is in."""
    lines = cell.text.split("\n")
    linecache.cache[cell.label] = (len(cell.text), None, lines, cell.label)
    if not isinstance(parsed := _parse(cell.text, cell.label), Unparsed):
        yield from parsed
        return
    text = re.sub(r"\A(\s*)%%.*", r"\1", cell.text.translate(_PASTED))  # as in `%%time`
    blocks = {first: _without_magics(block) for first, block in _blocks(text.split("\n"))}
    if not isinstance(parsed := _parse("\n".join(blocks.values()), cell.label), Unparsed):
        yield from parsed
        return
    for first, block in blocks.items():
        parsed = _parse(block, cell.label, first)
        yield from [parsed] if isinstance(parsed, Unparsed) else parsed


def _without_magics(block: str) -> str:
    """As many lines of Python, in which IPython has made `%time` and `!pip` into calls."""
    if not isinstance(_parse(block, ""), Unparsed):
        return block
    from IPython.core.inputtransformer2 import TransformerManager

    transformer = TransformerManager()
    transformer.cleanup_transforms = []  # they drop blank lines and indentation
    try:
        with warnings.catch_warnings(action="ignore"):
            python = str(transformer.transform_cell(block)).removesuffix("\n")
    except (SyntaxError, ValueError, RuntimeError):  # parsing will report what is wrong
        return block
    return python + "\n" * (block.count("\n") - python.count("\n"))


def _blocks(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each unindented line with those that belong to it, and how many lines come before."""
    start, quotes = 0, 0
    for number, line in enumerate(lines):
        continues = quotes % 2 or lines[number - 1].startswith("@")
        if number and not continues and _BLOCK_START.match(line):
            yield start, "\n".join(lines[start:number])
            start = number
        quotes += line.count('"""') + line.count("'''")
    yield start, "\n".join(lines[start:])


def _parse(text: str, label: str, before: int = 0) -> list[ast.stmt] | Unparsed:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
        return ast.increment_lineno(tree, before).body if before else tree.body
    except SyntaxError as error:
        cause, line = f"{type(error).__name__}: {error.msg}", error.lineno or 1
    except (ValueError, RecursionError, MemoryError):
        cause, line = "SyntaxError: this is not Python that can be read", 1
    defined = re.search(r"^\s*def +(\w+)", text, re.MULTILINE)
    shown = "".join(text.split("\n")[line - 1 : line]).strip()[:120]
    cause = re.sub(r"(?<=line )\d+", lambda number: str(int(number[0]) + before), cause)
    return Unparsed(defined[1] if defined else "", cause, f"{label}, line {line + before}: {shown}")


@dataclass
class Loaded:
    space: dict[str, Any]
    unparsed: list[Unparsed] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class _Statement:
    node: ast.stmt
    code: CodeType
    uses: set[str]
    binds: set[str]
    changes: set[str]


class _NoShell:
    """Stands in for IPython, so that a magic or a shell command does nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *arguments: None


def load(path: Path, cells: list[SourceCell]) -> Loaded:
    """Run a file's cells as a new module."""
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__ = str(path)
    vars(module)["get_ipython"] = _NoShell
    loaded, steps = Loaded(vars(module)), []
    for cell in cells:
        for node in statements(cell):
            step = node if isinstance(node, Unparsed) else _compiled(node, cell.label)
            if isinstance(step, Unparsed):
                loaded.unparsed.append(step)
            else:
                steps.append(step)
    deadline = time.process_time() + LOADING_SECONDS - _STATEMENT_SECONDS
    for step in _needed(steps):
        _run(step, loaded, _STATEMENT_SECONDS if time.process_time() < deadline else 0.1)
    del loaded.notes[_MOST_NOTES:]
    return loaded


def _run(step: _Statement, loaded: Loaded, seconds: float) -> None:
    space = loaded.space
    answered = _answered(space)
    with undisturbed([space]):
        error = guarded(partial(exec, step.code, space), cpu_limit(seconds)).error
    # Neither an empty template further down nor an import of ndttt's own undoes an answer.
    space.update(answered | _answered(space))
    if error and isinstance(step.node, ast.FunctionDef):
        loaded.unparsed.append(Unparsed(step.node.name, describe_error(error), where(error)))
    elif error:
        loaded.notes.append(f"A statement {describe_error(error)}, at {where(error)}")
    elif isinstance(step.node, ast.Import | ast.ImportFrom) and "ndttt" in ast.unparse(step.node):
        loaded.notes.append(f"The code uses the course's package: {ast.unparse(step.node)}")


def _answered(space: dict[str, Any]) -> dict[str, Any]:
    return {name: f for name, f in found_in(space).items() if not is_unanswered(f)}


def _compiled(node: ast.stmt, label: str) -> _Statement | Unparsed:
    try:
        code = compile(ast.Module([node], []), label, "exec", __future__.annotations.compiler_flag)
    except (SyntaxError, ValueError, RecursionError) as error:
        line = getattr(error, "lineno", node.lineno)
        return Unparsed(getattr(node, "name", ""), describe_error(error), f"{label}, line {line}")
    uses, binds = set(names_in(code, "LOAD")), set(names_in(code, "STORE", nested=False))
    changes = set() if isinstance(node, _DEFINITIONS) else set(_changed(node))
    return _Statement(node, code, uses, binds, changes)


def _changed(tree: ast.AST) -> Iterator[str]:
    """The names whose objects this code changes, as in `LINES.append(x)` or `table[key] = x`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Global):
            yield from node.names
        elif isinstance(node, ast.Subscript | ast.Attribute) and (
            isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in _MUTATORS
        ):
            while isinstance(node, ast.Subscript | ast.Attribute):
                node = node.value
            if isinstance(node, ast.Name):
                yield node.id


def _needed(steps: list[_Statement]) -> list[_Statement]:
    provides = list(_provisions(steps))
    wanted, chosen = {*NAMES, "*"}, set[int]()
    while found := {i for i, names in enumerate(provides) if names & wanted} - chosen:
        chosen |= found
        wanted.update(*(steps[index].uses for index in found))
    return [steps[index] for index in sorted(chosen)]


def _provisions(steps: list[_Statement]) -> Iterator[set[str]]:
    """For each statement, the names that it is worth running for."""
    functions: dict[str, set[str]] = {}  # with the names that each changes
    bound: set[str] = set()
    for step in steps:
        node, names = step.node, step.binds
        if isinstance(node, _DEFINITIONS):
            functions[node.name] = set() if node.name in NAMES else set(_changed(node))
        elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            names = set() if (node.module or "").startswith("ndttt") and functions else {"*"}
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):  # fill_table()
            names = set() if "input" in step.uses else functions.get(_callee(node.value), set())
        elif not isinstance(node, ast.Assign | ast.AnnAssign) and step.uses & _PLAYING:
            names = names - bound - set(NAMES)  # a game or an experiment that reuses names
        elif not any(isinstance(part, ast.FunctionDef) for part in ast.walk(node)):
            names = names - (functions.keys() - _passed_on(node))
        bound |= step.binds
        yield names | step.changes


def _callee(call: ast.Call) -> str:
    return call.func.id if isinstance(call.func, ast.Name) else ""


def _passed_on(node: ast.stmt) -> set[str]:
    """`minimax = cache(minimax)` improves a function; `result = minimax(board)` destroys one."""
    if not isinstance(node, ast.Assign):
        return set()
    if isinstance(node.value, ast.Call):
        return {argument.id for argument in node.value.args if isinstance(argument, ast.Name)}
    is_alias = isinstance(node.value, ast.Name | ast.Lambda)
    return {target.id for target in node.targets if is_alias and isinstance(target, ast.Name)}
