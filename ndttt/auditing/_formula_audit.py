"""`audit_formula`: what a formula's letters mean, where it is wrong, and whether it is proved."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ndttt import counting
from ndttt._errors import BadInput, TooLarge, whole_number
from ndttt._formatting import digits, quoted
from ndttt.auditing._claims import Claim
from ndttt.auditing._judging import EVIDENCE, Checked, diagnose
from ndttt.auditing._reading import WrittenNumber
from ndttt.auditing._report import FormulaAudit, report_of
from ndttt.counting import (
    Calculator,
    Expression,
    RootError,
    closed_form,
    letters_in,
    parse,
    parts,
    substituted,
    without_remarks,
    written,
)

Boards = Sequence[tuple[int, int]]

_SMALL = [(n, d) for d, n in product(range(1, 8), range(2, 10))]
_LARGE = [(13, 11), (20, 17), (37, 24), (101, 31), (3, 40)]
_ONE_AXIS = range(1, 13)  # the values that are tried, if there is only one letter
_LARGEST = {"n": 10**9, "d": 1000}  # of the formula's own numbers that are tried
_MOST_SUSPECTS = 12
_BOUND = re.compile(r"\b(\w)(?:, ?(\w))? ?(>=?|≥|\\geq?) ?(\d)")
_ROOT = WrittenNumber(Fraction(-1, 2), "a root")
_NAMES = {"n": "the side n", "d": "the dimension d"}


class _Letters(NamedTuple):
    """Which of n and d each letter stands for, and the value of one that has no letter."""

    letters: dict[str, str]
    fixed: dict[str, int]

    def boards(self, boards: Boards, condition: str) -> Boards:
        """Those that meet the condition, moved to the one side or dimension if there is one."""
        least = {
            self.letters.get(letter): int(bound) + (sign == ">")
            for *letters, sign, bound in _BOUND.findall(condition.lower())
            for letter in letters
        }
        n, d = self.fixed.get("n"), self.fixed.get("d")
        return list(
            dict.fromkeys(
                (n or side, d or dimensions)
                for side, dimensions in boards
                if side >= least.get("n", 0) and dimensions >= least.get("d", 0)
            )
        )


def audit_formula(text: str, *, n: int | None = None, d: int | None = None) -> FormulaAudit:
    """Prove a formula for the number of lines of n^d, or find a board where it is wrong.

    It may use two letters, numbers, + - * / ^ !, C(d, i) and sum(term, i = 0..d-1), or the same in
    LaTeX. If it is for just one side or one dimension, `n` or `d` can say which.
    """
    typed, calculator = parse(text), Calculator()
    condition = without_remarks(text)[1]
    said = {name: int(value) for name, value in re.findall(r"\b([nd]) ?= ?(\d+)", condition)}
    fixed = _given(n, d) or _given(said.get("n"), said.get("d"))
    readings = list(_readings(typed, calculator, fixed))
    tried = [
        _try(substituted(typed, reading.letters), reading.boards(_SMALL, condition), calculator)
        for reading in readings
    ]
    best = min(range(len(readings)), key=lambda at: _misfit(tried[at]))
    reading, checked = readings[best], list(tried[best])
    tree = substituted(typed, reading.letters)
    if _all_right(checked):
        checked += _try(tree, _new(reading.boards(_LARGE, condition), checked), calculator)
    if any(claim.figure is _ROOT for claim, _ in checked):
        checked = [pair for pair in checked if pair[0].figure is not _ROOT]
        if _all_right(checked):
            raise BadInput("the formula has a fractional power; write it with whole powers only")
    steps = counting.prove(tree, **reading.fixed)
    if _all_right(checked) and not (steps and all(step.holds for step in steps)):
        steps = ()  # the steps do not fit this formula's terms, which is no fault of the formula
        checked += _hunt(tree, _new(reading.boards(_suspects(tree), condition), checked))
    notes = [f"Read as {written(tree)}"]
    if renamed := [f"{old} is {_NAMES[new]}" for old, new in reading.letters.items() if old != new]:
        notes.append(f"Assumed that your {', and that your '.join(renamed)}.")
    if condition and not said:
        notes.append(f"No board outside your condition {quoted(condition)} was tried.")
    table = report_of(checked, notes, diagnose(checked))
    return FormulaAudit(
        **vars(table), expression=counting.shown(tree), steps=steps, only_for=reading.fixed
    )


def _given(n: int | None, d: int | None) -> dict[str, int]:
    if n is not None and d is not None:
        raise BadInput("a formula needs a letter that can vary; give only one of n and d")
    if n is not None:
        return {"n": whole_number(n, "n", 2, _LARGEST["n"])}
    return {} if d is None else {"d": whole_number(d, "d", 1, _LARGEST["d"])}


def _readings(
    tree: Expression, calculator: Calculator, fixed: dict[str, int]
) -> Iterator[_Letters]:
    """What the letters could mean, with the plainest reading first."""
    letters = sorted(letters_in(tree), key=lambda letter: (letter == "d", letter != "n", letter))
    if len(letters) > 2:
        raise BadInput(
            f"the formula uses {', '.join(letters[:-1])} and {letters[-1]}; it can have only a "
            "side, a dimension and the index of a sum, so put numbers in place of the others"
        )
    if len(letters) == 2:
        for names in ["nd"] if letters == ["n", "d"] else ["nd", "dn"]:
            yield _Letters(dict(zip(letters, names, strict=True)), fixed)
    elif fixed or not letters:
        yield _Letters(dict.fromkeys(letters, "d" if "n" in fixed else "n"), fixed)
    else:
        yield _Letters({letters[0]: "d" if letters == ["d"] else "n"}, {})
        values = [_figure(tree, {letters[0]: at}, calculator).value for at in _ONE_AXIS]
        if values[1:] == [closed_form(at, at) for at in _ONE_AXIS[1:]]:
            raise BadInput(
                "the formula seems to be for the boards whose side equals their dimension, which "
                "cannot be audited on their own; give the dimension a letter of its own"
            )
        others = list(range(2, 101))
        side = int(values[1]) // 2 - 1  # if the letter is d, as n^2 has 2n + 2 lines
        if 100 < side <= _LARGEST["n"]:
            others.append(side)
        for other in others:
            rows = {"n": [closed_form(other, at) for at in _ONE_AXIS]}
            if letters != ["d"] and other <= 100:
                rows["d"] = [closed_form(at, other) for at in _ONE_AXIS]
            for name, row in rows.items():
                if _resembles(values, row):
                    yield _Letters({letters[0]: "d" if name == "n" else "n"}, {name: other})


def _resembles(values: Sequence[int | Fraction], row: Sequence[int]) -> bool:
    """Whether enough values are in the row, or miss their places in it by the same amount."""
    errors = Counter(value - right for value, right in zip(values, row, strict=True))
    return max(len({*values} & {*row}), *errors.values()) >= EVIDENCE


def _misfit(checked: Checked) -> float:
    """The share of the boards that are wrong, even after any slip is allowed for."""
    wrong = sum(claim.figure.value != right for claim, right in checked)
    found = diagnose(checked)
    return (found.unexplained + 0.5 if found and not found.transposed else wrong) / len(checked)


def _try(tree: Expression, boards: Boards, calculator: Calculator) -> Checked:
    """The formula's value beside the truth."""
    checked = []
    for n, d in boards:
        figure = _figure(tree, labels := {"n": n, "d": d}, calculator)
        checked.append((Claim(labels, "lines", figure, "", f"d={d}", f"n={n}"), closed_form(n, d)))
    return checked


def _figure(tree: Expression, letters: dict[str, int], calculator: Calculator) -> WrittenNumber:
    try:
        value = calculator.value(tree, letters)
    except RootError:
        return _ROOT
    except ArithmeticError:
        return WrittenNumber(Fraction(-1, 2), "undefined")  # equal to no count
    top, bottom = value.as_integer_ratio()
    if bottom == 1:
        return WrittenNumber(top, digits(top))
    return WrittenNumber(value, f"{digits(top)}/{digits(bottom)}")


def _suspects(tree: Expression) -> Boards:
    """Boards near the formula's own numbers, which is where a fault is likely to be."""
    numbers = sorted({int(p) for p in parts(tree) if isinstance(p, Fraction) and p > 3})
    near = sorted({number + step for number in numbers[-_MOST_SUSPECTS:] for step in (0, -1, 1)})
    sides, dimensions = ([2, 3, *(x for x in near if x <= _LARGEST[name])] for name in "nd")
    return sorted(product(sides, dimensions), key=min)


def _hunt(tree: Expression, boards: Boards) -> Checked:
    """The first of these boards on which the formula is wrong, as far as the work allows."""
    calculator = Calculator()
    for board in boards:
        with suppress(TooLarge):
            checked = _try(tree, [board], calculator)
            if not _all_right(checked) and checked[0][0].figure is not _ROOT:
                return checked
    return []


def _new(boards: Boards, checked: Checked) -> Boards:
    known = {(claim.labels["n"], claim.labels["d"]) for claim, _ in checked}
    return [board for board in boards if board not in known]


def _all_right(checked: Checked) -> bool:
    return all(claim.figure.value == right for claim, right in checked)
