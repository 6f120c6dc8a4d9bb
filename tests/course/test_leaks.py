"""A student's copy must not give away an answer, or the way to work it out.

A check may test a property of the answer, compare its fingerprint, or get the truth from the
package or from code that the lesson has taught. A function may also be held to recorded results.
But an exercise's own cells may not work the truth out, and the worked answer may not be quoted.
"""

import ast
import re
from difflib import SequenceMatcher

import nbformat
import pytest

from tools.build_notebooks import SOURCES, copies

BLANK = "...  # your answer"
WORKING = (ast.BinOp, ast.AugAssign, ast.comprehension, ast.For, ast.While, ast.If, ast.IfExp)
DISTINCTIVE = 8  # characters; a shorter answer, such as 4, is bound to turn up in a lesson


def names(node):
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def definitions(code):
    found = {}
    for node in code.body:
        if isinstance(node, ast.FunctionDef):
            found[node.name] = node
        elif isinstance(node, ast.Assign):
            found |= {name: node.value for target in node.targets for name in names(target)}
        elif isinstance(node, ast.For | ast.While | ast.AugAssign):
            found |= dict.fromkeys(names(node) & found.keys(), node)
    return found


def resolved(node, defined):
    return defined.get(node.id, node) if isinstance(node, ast.Name) else node


def is_working(node):
    """Arithmetic, a loop or a branch; but `(0,) * d` only spells a cell."""
    return isinstance(node, WORKING) and not isinstance(getattr(node, "left", None), ast.Tuple)


def is_worked_out(node, defined):
    """Whether this, or anything of the exercise's that it uses, has any working in it."""
    if any(map(is_working, ast.walk(node))):
        return True
    used = names(node) & defined.keys()
    rest = {name: value for name, value in defined.items() if name not in used}
    return any(is_worked_out(defined[name], rest) for name in used)


def is_written_out(node, defined):
    return names(resolved(node, defined)) <= {"Fraction"}


def compared_with(predicate):
    """Each (side, other) of an `==` or an `in` in which only `side` depends on the answer."""
    derived = {argument.arg for argument in predicate.args.args}
    for node in ast.walk(predicate):
        if isinstance(node, ast.Assign) and names(node.value) & derived:
            derived |= set().union(*map(names, node.targets))
        elif isinstance(node, ast.For | ast.comprehension) and names(node.iter) & derived:
            derived |= names(node.target)
    for node in ast.walk(predicate):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.In):
            pair = node.left, node.comparators[0]
            for side, other in [pair, pair[::-1]] if isinstance(node.ops[0], ast.Eq) else [pair]:
                if names(side) & derived and not names(other) & derived:
                    yield side, other


def gives_away(call, defined):
    """Whether a call of `expect` or `expect_function` shows its truth, or how to get it."""
    given = dict(enumerate(call.args)) | {word.arg: word.value for word in call.keywords}
    truth = resolved(given.get(1) or given["truth"], defined)
    if call.func.id == "expect_function":
        cases = ast.unparse(given.get(2) or given["cases"])
        return is_worked_out(truth, {name: defined[name] for name in defined.keys() - {cases}})
    if isinstance(truth, ast.Lambda | ast.FunctionDef):
        if isinstance(truth, ast.FunctionDef):
            defined = defined | definitions(truth)
        answer = truth.args.args[0].arg
        bare = answer, f"list({answer})", f"tuple({answer})"
        return any(
            is_worked_out(other, defined)
            or (ast.unparse(side) in bare and is_written_out(other, defined))
            for side, other in compared_with(truth)
        )
    if isinstance(truth, ast.ListComp) and [loop.ifs for loop in truth.generators] == [[]]:
        truth = truth.elt  # the same question, asked about each of several things
    return is_worked_out(truth, defined) or is_written_out(truth, defined)


def exercises(student):
    """The cells of each exercise: from the text that sets it to the text after its check."""
    runs = []
    for cell in student.cells:
        if cell.cell_type == "markdown" or not runs:
            runs.append([])
        runs[-1].append(cell)
    return [run for run in runs if any(BLANK in cell.source for cell in run)]


def worked_answers(blank, answered):
    """The pieces of code that the answered copy of a cell has in place of the blanks."""
    old, new = (re.sub(r"(?m)^ *#.*\n?", "", text).splitlines() for text in (blank, answered))
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "replace":
            start = "\n".join(old[a:b]).partition(BLANK)[0]
            yield "\n".join(new[c:d]).removeprefix(start).strip().removeprefix("return ")


def quotes(text, answer):
    """Whether the text has the answer, however it is spaced and whatever its brackets."""
    tokens = re.findall(r"\w+|\S", answer)
    pattern = r"\s*".join(
        r"[(\[]" if token in "([" else r"[)\]]" if token in ")]" else re.escape(token)
        for token in tokens
    )
    return bool(re.search(rf"(?<![\w.]){pattern}(?!\w|\.\d)", text))


def readable(cell):
    shown = [
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for output in cell.get("outputs", [])
    ]
    return "\n".join([cell.source, *shown])


def leaks(student, solution):
    """What a student's copy gives away."""
    answered = {cell.id: cell.source for cell in solution.cells}
    everything = "\n".join(map(readable, student.cells))
    found = []
    for cells in exercises(student):
        cells = [cell for cell in cells if cell.cell_type == "code"]
        code = ast.parse("\n".join(cell.source for cell in cells))
        defined = definitions(code)
        checks = [
            node
            for node in ast.walk(code)
            if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("expect")
        ]
        found += [
            f"the check of {ast.unparse(call.args[0])} shows how to get the answer"
            for call in checks
            if gives_away(call, defined)
        ]
        first = next(index for index, cell in enumerate(cells) if BLANK in cell.source)
        below = "\n".join(map(readable, cells[first:]))
        found += [
            f"the answer {answer} is quoted"
            for cell in cells
            for answer in worked_answers(cell.source, answered[cell.id])
            if quotes(everything if len(answer) >= DISTINCTIVE else below, answer)
        ]
    return found


@pytest.mark.parametrize(
    "source", [s for s in SOURCES if "ANSWER" in s.read_text("utf-8")], ids=lambda s: s.stem
)
def test_a_students_copy_gives_no_answer_away(source):
    (path, student), (_, solution) = copies(source).items()
    assert exercises(student)
    saved = {cell.source: cell.get("outputs", []) for cell in nbformat.read(path, 4).cells}
    for cell in student.cells:
        if cell.cell_type == "code":
            cell.outputs = saved.get(cell.source, [])
    found = leaks(student, solution)
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("check", "leaky"),
    [
        ("expect(count, game.line_count)", False),
        ("expect(count, [Game.parse(name).line_count for name in boards])", False),
        ("expect(count, lambda n: fingerprint(n) == 123456)", False),
        ("expect(count, lambda n: sum(range(n)) == 1176)", False),
        ("expect_function(lines, lambda n: Game.cube(n, 2).line_count, cases)", False),
        ("known = {3: 8, 4: 10}\nexpect_function(lines, known.get, [(3,), (4,)])", False),
        ("expect(count, 49)", True),
        ("right = Fraction(98, 2)\nexpect(count, right)", True),
        ("expect(count, lambda n: n == 0x31)", True),
        ("expect(count, game.line_count, hint='It is 49.')", True),
        ("expect(count, truth=(5**3 - 3**3) // 2)", True),
        ("expect(count, lambda n: n == sum(1 for line in game.lines()))", True),
        ("def ok(n):\n    right = 7 * 7\n    return right == n\nexpect(count, ok)", True),
        ("n = 0\nfor line in game.lines():\n    n += 1\nexpect(count, n)", True),
        ("def slow(n):\n    return n + n + 2\nexpect_function(lines, slow, cases)", True),
        ("def slow(n):\n    return n + n + 2\nexpect(count, slow(3))", True),
        ("# %% [markdown]\n# So a square has 2*n+2 lines.", True),
    ],
)
def test_a_planted_leak_is_found_and_a_fair_check_is_not(tmp_path, check, leaky):
    source = tmp_path / "lesson.py"
    source.write_text(
        "# %%\ncount = 49  # ANSWER\n\n"
        "# %%\ndef lines(n):\n    # BEGIN ANSWER\n    return 2 * n + 2\n    # END ANSWER\n\n"
        f"# %%\n{check}\n"
    )
    assert bool(leaks(*copies(source).values())) is leaky
