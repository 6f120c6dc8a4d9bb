"""Deciding identities between formulas, in a way that allows no exceptions.

Computer algebra simplifies for generic values: it cancels (n - 10)/(n - 10), although that has no
value at n = 10. So there are two parts here. `is_regular` shows that a formula is defined on the
whole range, with no denominator and no base of a power that could be 0. `is_identity` then writes
each power and factorial in terms of a few unknowns, by rules that hold wherever a regular formula
is defined, and compares two polynomials in those. If in doubt, both answer False.
"""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from math import factorial
from typing import Any

import sympy

from ndttt.counting._expressions import Expression, substituted

Ratio = tuple[Any, Any]  # of two polynomials with whole coefficients
Range = Mapping[str, Expression]  # each letter, in terms of others that take the values 0, 1, 2...

_RING, *_UNKNOWNS = sympy.ring("x:24", sympy.ZZ)
_MOST_PRODUCTS = 30_000  # of two terms, for one question
_LARGEST_BASE = 10**6


class _Undecided(Exception):
    """The formula is not of a kind that is handled, or it is too large."""


def is_identity(left: Expression, right: Expression) -> bool:
    """Whether two regular formulas without sums are equal wherever both are regular."""
    with suppress(_Undecided):
        return not _Algebra().ratio(("-", left, right))[0]
    return False


def is_regular(tree: Expression, ranges: Sequence[Range]) -> bool:
    """Whether a formula without sums is defined in these ranges, and safe for `is_identity`."""
    algebra = _Algebra()
    with suppress(_Undecided):
        algebra.ratio(tree)  # so its exponents and factorials are whole, and linear in the letters
        return all(algebra.is_defined(tree, within) for within in ranges)
    return False


def is_whole(tree: Expression) -> bool:
    """Whether a regular formula is linear in its letters, with whole coefficients."""
    with suppress(_Undecided):
        _Algebra().linear(tree)
        return True
    return False


class _Algebra:
    def __init__(self) -> None:
        self.unknowns: dict[Hashable, Any] = {}
        self.products = 0

    def is_defined(self, tree: Expression, within: Range) -> bool:
        if not isinstance(tree, tuple):
            return True
        name, first, last = tree[0], tree[1], tree[-1]
        if not all(self.is_defined(operand, within) for operand in tree[1:]):
            return False
        if name == "/":
            return self.is_never_zero(last, within)
        if name == "^":
            constant, slopes = self.linear(last)
            return (constant >= 0 and not slopes) or self.is_never_zero(first, within)
        counts = {"!": [first], "C": [first, last]}.get(name, [])
        if name == "C" and self.linear(last)[1]:  # otherwise it is a polynomial
            counts.append(("-", first, last))
        return all(self.sign(("+", count, Fraction(1)), within) > 0 for count in counts)

    def is_never_zero(self, tree: Expression, within: Range) -> bool:
        """For a formula that is known to be defined."""
        if isinstance(tree, tuple) and tree[0] in "*/^":
            factors = tree[1:] if tree[0] == "*" else tree[1:2]
            return all(self.is_never_zero(factor, within) for factor in factors)
        if isinstance(tree, tuple) and tree[0] in "!C":
            return tree[0] == "!" or bool(self.linear(tree[2])[1])
        return self.sign(tree, within) != 0

    def sign(self, tree: Expression, within: Range) -> int:
        """1 or -1 if the coefficients show that it always has that sign, and otherwise 0."""
        tree, sign = substituted(tree, within), 1
        for side in self.ratio(tree):
            constant = side.coeff(1)
            if not constant or any(c * constant < 0 for c in side.coeffs()):
                return 0
            if any(side.degree(x) for key, x in self.unknowns.items() if not isinstance(key, str)):
                return 0
            sign *= 1 if constant > 0 else -1
        return sign

    def ratio(self, tree: Expression) -> Ratio:
        if isinstance(tree, Fraction):
            return _RING(tree.numerator), _RING(tree.denominator)
        if isinstance(tree, str):
            return self.unknown(tree), _RING.one
        name, first, last = tree[0], tree[1], tree[-1]
        if name in ("+", "-"):
            (a, b), (c, d) = self.ratio(first), self.ratio(last)
            ad, cb = self.times(a, d), self.times(c, b)
            return ad + cb if name == "+" else ad - cb, self.times(b, d)
        if name in ("*", "/"):
            return self.product(self.ratio(first), self.ratio(last), 1 if name == "*" else -1)
        if name == "^":
            return self.power(first, last)
        if name == "!":
            return self.factorial(first)
        if name == "C":
            return self.binomial(first, last)
        raise _Undecided

    def power(self, base: Expression, exponent: Expression) -> Ratio:
        """b^(a d + c) is b^c times a power of f^d, which is an unknown, for each factor f of b."""
        (constant, slopes), value = self.linear(exponent), self.ratio(base)
        result = self.product((_RING.one, _RING.one), value, constant)
        for side, sign in zip(value, (1, -1), strict=True) if slopes else ():
            if not side or set(side.monoms()) - {(self.unknown("n") ** k).LM for k in range(5)}:
                raise _Undecided  # it is not a short polynomial in n
            content, factors = side.factor_list()
            if abs(content) > _LARGEST_BASE:
                raise _Undecided
            for factor, count in [*sympy.factorint(int(content)).items(), *factors]:
                for letter, slope in slopes.items():
                    unknown = self.unknown((str(factor), letter)), _RING.one
                    result = self.product(result, unknown, sign * count * slope)
        return result

    def factorial(self, tree: Expression) -> Ratio:
        """(d + 2)! is d! (d + 1) (d + 2), where d! is an unknown."""
        constant, slopes = self.linear(tree)
        if not slopes:
            if constant < 0:
                raise _Undecided
            return _RING(factorial(constant)), _RING.one
        result = self.unknown(frozenset(slopes.items())), _RING.one
        start = sum(slope * self.unknown(letter) for letter, slope in slopes.items())
        for step in range(min(constant, 0) + 1, max(constant, 0) + 1):
            result = self.product(result, (start + step, _RING.one), 1 if constant > 0 else -1)
        return result

    def binomial(self, top: Expression, bottom: Expression) -> Ratio:
        self.linear(top)
        constant, slopes = self.linear(bottom)
        if slopes:
            return self.ratio(("/", ("!", top), ("*", ("!", bottom), ("!", ("-", top, bottom)))))
        result = self.ratio(("/", Fraction(1), ("!", bottom)))
        for step in range(constant):
            result = self.product(result, self.ratio(("-", top, Fraction(step))), 1)
        return result

    def linear(self, tree: Expression) -> tuple[int, dict[str, int]]:
        """The constant, and the coefficient of each letter. They must be whole numbers."""
        top, bottom = self.ratio(tree)
        if not bottom or not bottom.is_ground or top.content() % bottom.LC:
            raise _Undecided
        top = top.quo_ground(bottom.LC)
        letters = {key: x for key, x in self.unknowns.items() if isinstance(key, str)}
        slopes = {letter: int(top.coeff(x)) for letter, x in letters.items() if top.coeff(x)}
        if len(top) != len(slopes) + bool(top.coeff(1)):
            raise _Undecided
        return int(top.coeff(1)), slopes

    def product(self, one: Ratio, other: Ratio, exponent: int) -> Ratio:
        """The first ratio, times a power of the second."""
        top, bottom = other if exponent > 0 else other[::-1]
        for _ in range(abs(exponent)):
            one = self.times(one[0], top), self.times(one[1], bottom)
        if not one[1]:
            raise _Undecided
        return one

    def times(self, one: Any, other: Any) -> Any:
        self.products += 1 + len(one) * len(other)
        if self.products > _MOST_PRODUCTS:
            raise _Undecided
        return one * other

    def unknown(self, key: Hashable) -> Any:
        if key not in self.unknowns:
            if len(self.unknowns) == len(_UNKNOWNS):
                raise _Undecided
            self.unknowns[key] = _UNKNOWNS[len(self.unknowns)]
        return self.unknowns[key]
