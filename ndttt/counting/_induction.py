"""A proof by induction on d, with n and d left as symbols, that a formula counts the lines.

Stack n copies of n^d. A line lies in one of the n slices, or climbs through them along a line of
n^d in one of two directions, or stands on one cell. So the count is fixed by

    L(n, 1) = 1        L(n, d + 1) = (n + 2) L(n, d) + n^d

and any formula that obeys both is right. A sum is shown to obey them term by term.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Any

import sympy

from ndttt._errors import TooLarge
from ndttt.counting._expressions import (
    Calculator,
    Expression,
    letters_in,
    substituted,
    sums_in,
    symbolic,
)
from ndttt.counting._identities import Range, is_identity, is_regular, is_whole
from ndttt.counting._parsing import parse

Identity = tuple[str, Expression, Expression]  # what it claims, and its two sides

FACET_SUM = "sum(2^(d-j-1) C(d, j) n^j, j = 0..d-1)"
CLOSED_FORM = "((n+2)^d - n^d)/2"

_SYMBOLS = {name: sympy.Symbol(name, integer=True, positive=True) for name in "ndi"}
_NEXT, _ZERO = parse("d+1"), Fraction(0)
_MOST_TERMS = 30  # of a sum that is written out
# Letters that are not of the alphabet stand for any of 0, 1, 2 and so on.
_EVERYWHERE = {"n": ("+", Fraction(2), "#"), "d": ("+", Fraction(1), ("+", "<", ">"))}


@dataclass(frozen=True)
class Step:
    """One identity of a proof, with its sides in SymPy. `holds` is None if it is not settled."""

    claim: str
    left: Any
    right: Any
    holds: bool | None
    counterexample: dict[str, int] | None = None

    def __str__(self) -> str:
        at = ", ".join(f"{name}={value}" for name, value in (self.counterexample or {}).items())
        verdicts = {True: "holds", None: "not settled", False: f"fails at {at}" if at else "fails"}
        return f"{self.claim}: {verdicts[self.holds]}"

    def _repr_markdown_(self) -> str:
        sign, relation = {True: ("✔", "="), None: ("?", r"\overset{?}{=}"), False: ("✘", r"\ne")}[
            self.holds
        ]
        left, right = (sympy.latex(side, mul_symbol="dot") for side in (self.left, self.right))
        return f"{sign} `{self}`\n\n$${left} {relation} {right}$$"


class Steps(tuple[Step, ...]):
    """The steps of a proof, which a notebook shows one under another."""

    def __repr__(self) -> str:
        return "\n".join(map(str, self))

    def _repr_markdown_(self) -> str:
        return "\n\n".join(step._repr_markdown_() for step in self)


@dataclass(frozen=True, repr=False)
class Verification:
    """What `verify_facet_formula` found. It is true if every one of its `steps` holds."""

    steps: Steps

    def __bool__(self) -> bool:
        return bool(self.steps) and all(step.holds for step in self.steps)

    def __repr__(self) -> str:
        return f"{self._verdict()}\n{self.steps!r}"

    def _repr_markdown_(self) -> str:
        return f"{self._verdict()}\n\n{self.steps._repr_markdown_()}"

    def _verdict(self) -> str:
        if not self:
            return "Not verified: some step could not be confirmed."
        return f"Verified for every n and d: all {len(self.steps)} steps hold."


def verify_facet_formula() -> Verification:
    """Check, with n and d as symbols, that the facet sum equals the closed form.

    Both formulas satisfy the recurrence for the number of lines, so both count the lines. Algebra
    cannot check the recurrence itself. It comes from stacking boards, as lesson 02 shows.
    """
    steps = [
        replace(step, claim=f"{name}, {step.claim}")
        for name, formula in (("facet sum", FACET_SUM), ("closed form", CLOSED_FORM))
        for step in prove(parse(formula))
        or [Step("it equals the number of lines", formula, sympy.Symbol("L"), None)]
    ]
    return Verification(Steps(steps))


def shown(formula: Expression) -> Any:
    """The formula in SymPy; None if it is too large, or if part of it never has a value."""
    with suppress(ArithmeticError, TooLarge):
        return symbolic(formula, {name: _SYMBOLS[name] for name in "nd"})
    return None


def prove(formula: Expression, *, n: int | None = None, d: int | None = None) -> tuple[Step, ...]:
    """Try to prove that a formula counts the lines of n^d, perhaps for only one n or one d.

    The result is the steps of the attempt that got furthest. They are a proof if they all hold.
    """
    best: tuple[Step, ...] = ()
    if shown(formula) is None:
        return best
    with suppress(ArithmeticError, TooLarge):
        for identities, is_sound in _attempts(formula, n, d):
            steps = tuple(_checked(*identity, is_sound=is_sound) for identity in identities)
            if all(step.holds for step in steps):
                return steps
            best = max(best, steps, key=lambda s: (len(s), sum(x.holds is not False for x in s)))
    return best


def _checked(claim: str, left: Expression, right: Expression, *, is_sound: bool) -> Step:
    sides = symbolic(left, _SYMBOLS), symbolic(right, _SYMBOLS)
    if (values := _counterexample(left, right)) is not None:
        return Step(claim, *sides, False, values)
    return Step(claim, *sides, (is_sound and is_identity(left, right)) or None)


def _attempts(
    formula: Expression, n: int | None, d: int | None
) -> Iterator[tuple[list[Identity], bool]]:
    """Each set of identities that would prove the formula, and whether it is regular."""
    formula = _written_out(substituted(formula, {"d": d or "d"}))
    if isinstance(formula, tuple) and formula[0] == "//":  # a count is whole, so nothing is lost
        formula = ("/", *formula[1:])
    totals = sums_in(formula)
    if d is not None:
        closed = substituted(parse(CLOSED_FORM), {"d": d})
        claim = f"F(n) = ((n+2)^{d} - n^{d})/2"
        yield [(claim, formula, closed)], is_regular(formula, [_EVERYWHERE])
    elif not totals:
        yield _with_side(_for_closed_form(formula), n), is_regular(formula, [_EVERYWHERE])
    elif len(totals) == 1:
        _, term, index, first, last = totals[0]
        outer, rest, once = (substituted(formula, {totals[0]: at}) for at in ("$", 0, 1))
        weight = ("-", once, rest)
        has_extra = is_identity(("-", last, first), "d")
        if not (has_extra or is_identity(("-", last, first), parse("d-1"))):
            return
        places = [("+", first, "<"), *[last] * has_extra]  # d - 1 is "<" plus ">"
        inside: list[Range] = [_EVERYWHERE | {index: substituted(p, _EVERYWHERE)} for p in places]
        is_sound = (
            all(is_regular(part, [_EVERYWHERE]) for part in (first, last))
            and is_whole(first)
            and is_regular(term, inside)
            and _is_linear(outer, weight, rest)
        )
        for at in (("+", first, "i"), ("-", last, "i")):
            one = ("*", weight, substituted(term, {index: at}))
            others = ("+", rest, substituted(one, {"i": "d"})) if has_extra else rest
            yield _with_side(_for_sum(one, others), n), is_sound


def _written_out(formula: Expression) -> Expression:
    """The formula with each sum of a few terms replaced by those terms."""
    for total in sums_in(formula):
        _, term, index, *ends = total
        if not sums_in(term) and not any(map(letters_in, ends)):
            first, last = (Calculator().value(end, {}) for end in ends)
            if first.denominator == last.denominator == 1 and last - first < _MOST_TERMS:
                terms: Expression = _ZERO
                for number in range(int(first), int(last) + 1):
                    terms = ("+", terms, substituted(term, {index: number}))
                formula = substituted(formula, {total: terms})
    return formula


def _is_linear(outer: Expression, weight: Expression, rest: Expression) -> bool:
    """Whether the formula is the weight times its sum, which is "$", plus the rest."""
    anything = substituted(outer, {"$": ("*", "$", "%")})  # which has no sign, and is not whole
    return is_regular(anything, [_EVERYWHERE]) and is_identity(
        outer, ("+", ("*", weight, "$"), rest)
    )


def _with_side(identities: list[Identity], n: int | None) -> list[Identity]:
    if n is None:
        return identities
    return [
        (claim, substituted(left, {"n": n}), substituted(right, {"n": n}))
        for claim, left, right in identities
    ]


def _for_closed_form(formula: Expression) -> list[Identity]:
    return [
        ("F(1) = 1", substituted(formula, {"d": 1}), Fraction(1)),
        (
            "F(d+1) = (n+2) F(d) + n^d",
            substituted(formula, {"d": _NEXT}),
            _filled("(n+2) a + n^d", a=formula),
        ),
    ]


def _for_sum(term: Expression, rest: Expression) -> list[Identity]:
    """For F(d) = t(d, 0) + ... + t(d, d-1) + R(d). The last three add up to the recurrence."""

    def t(dimensions: str, index: str) -> Expression:
        return substituted(term, {"d": parse(dimensions), "i": parse(index)})

    last = "t(d+1, d) + R(d+1) = n t(d, d-1) + (n+2) R(d) + n^d"
    if is_identity(rest, _ZERO):
        last = "t(d+1, d) = n t(d, d-1) + n^d"
    return [
        ("F(1) = 1", ("+", t("1", "0"), substituted(rest, {"d": 1})), Fraction(1)),
        ("t(d+1, 0) = 2 t(d, 0)", t("d+1", "0"), _filled("2 a", a=t("d", "0"))),
        (
            "t(d+1, i) = 2 t(d, i) + n t(d, i-1), for 0 < i < d",
            t("d+1", "i"),
            _filled("2 a + n b", a=t("d", "i"), b=t("d", "i-1")),
        ),
        (
            last,
            ("+", t("d+1", "d"), substituted(rest, {"d": _NEXT})),
            _filled("n a + (n+2) b + n^d", a=t("d", "d-1"), b=rest),
        ),
    ]


def _filled(text: str, **parts: Expression) -> Expression:
    return substituted(parse(text), parts)


def _counterexample(left: Expression, right: Expression) -> dict[str, int] | None:
    """Small values for which two sides are numbers that differ."""
    letters, calculator = letters_in(left) | letters_in(right), Calculator()
    for values in product((3, 4, 5), (2, 3), (1,)):
        at = dict(zip("ndi", values, strict=True))
        with suppress(ArithmeticError):
            if calculator.value(left, at) != calculator.value(right, at):
                return {letter: at[letter] for letter in at if letter in letters}
    return None
