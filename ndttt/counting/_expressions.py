"""A formula as a tree: its exact value with a limit on the work, and how it is shown."""

import operator
from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import comb, factorial, log2
from typing import Any

from ndttt._errors import TooLarge
from ndttt._formatting import digits

# A number, a letter, or (operator, *operands). A sum is ("sum", term, letter, first, last).
Expression = Fraction | str | tuple[Any, ...]

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_ARITHMETIC["//"] = operator.floordiv
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "^": 3, "!": 4}
_MAX_BITS = 20_000
_MAX_STEPS = 500_000
_MAX_SYMBOLIC_BITS = 200  # past this, SymPy could take minutes just to build an expression


def parts(tree: Expression) -> Iterator[Expression]:
    """The tree, and every tree inside it."""
    yield tree
    for operand in tree[1:] if isinstance(tree, tuple) else ():
        yield from parts(operand)


def sums_in(tree: Expression) -> list[tuple[Any, ...]]:
    return [part for part in parts(tree) if isinstance(part, tuple) and part[0] == "sum"]


def letters_in(tree: Expression) -> set[str]:
    """The letters that need a value, which the index of a sum does not."""
    if not isinstance(tree, tuple):
        return {tree} if isinstance(tree, str) else set()
    if tree[0] == "sum":
        return letters_in(tree[1]) - {tree[2]} | letters_in(tree[3]) | letters_in(tree[4])
    return {letter for operand in tree[1:] for letter in letters_in(operand)}


def substituted(tree: Expression, values: Mapping[Any, Any]) -> Expression:
    """The tree with some letters or sums replaced, all at once. Nothing is simplified."""
    if isinstance(tree, Fraction):
        return tree
    if tree in values:
        return Fraction(value) if isinstance(value := values[tree], int) else value
    if isinstance(tree, str):
        return tree
    if tree[0] == "sum":
        inside = {name: value for name, value in values.items() if name != tree[2]}
        ends = (substituted(end, values) for end in tree[3:])
        return "sum", substituted(tree[1], inside), tree[2], *ends
    return tree[0], *(substituted(operand, values) for operand in tree[1:])


def written(tree: Expression, around: float = 0) -> str:
    """The tree as text, with every operator shown. `around` is the precedence of what holds it."""
    if isinstance(tree, str):
        return tree
    if isinstance(tree, Fraction):
        top, bottom = map(digits, tree.as_integer_ratio())
        return top if bottom == "1" else f"({top}/{bottom})"
    name, first, *others = tree
    if name == "sum":
        return f"sum({written(first)}, {others[0]} = {written(others[1])}..{written(others[2])})"
    if name == "C":
        return f"C({written(first)}, {written(others[0])})"
    level = _PRECEDENCE[name]
    left = "" if name == "-" and first == 0 else written(first, level + (level > 2))
    right = written(others[0], level + 0.5) if others else ""
    text = f"{left} {name} {right}" if level == 1 and left else f"{left}{name}{right}"
    return f"({text})" if level < around else text


class RootError(ArithmeticError):
    """A power has a fraction as its exponent. The value may exist, but we do not compute it."""


class Calculator:
    """Evaluates trees. A value that is undefined, or not rational, is an `ArithmeticError`."""

    def __init__(self) -> None:
        self.steps = 0

    def value(self, tree: Expression, letters: Mapping[str, int]) -> Fraction:
        self.steps += 1
        if self.steps > _MAX_STEPS:
            raise TooLarge(
                f"the formula takes over {_MAX_STEPS:,} steps to check; shorten its sums"
            )
        if not isinstance(tree, tuple):
            return Fraction(letters[tree]) if isinstance(tree, str) else tree
        if tree[0] == "sum":
            first, last = (_whole(self.value(end, letters)) for end in tree[3:])
            total = Fraction(0)
            for index in range(first, last + 1):
                total = calculate("+", total, self.value(tree[1], {**letters, tree[2]: index}))
            return total
        result = calculate(tree[0], *(self.value(operand, letters) for operand in tree[1:]))
        self.steps += _bits(result) // 200
        return result


def calculate(name: str, left: Fraction, right: Fraction = Fraction(0)) -> Fraction:
    """One operation."""
    if name in _ARITHMETIC:
        _limit(_bits(left) + _bits(right))
        return Fraction(_ARITHMETIC[name](left, right))
    if name == "^":
        if right.denominator != 1:
            raise RootError
        _limit((_bits(left) - 1) * abs(_whole(right)))
        return left ** _whole(right)
    top = _whole(left)
    if top < 0:
        raise ArithmeticError
    _limit(top * top.bit_length())
    if name == "!":
        return Fraction(factorial(top))
    return Fraction(comb(top, _whole(right)) if right >= 0 else 0)


def _whole(number: Fraction) -> int:
    if number.denominator != 1:
        raise ArithmeticError
    return number.numerator


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _limit(bits: int) -> None:
    if bits > _MAX_BITS:
        raise TooLarge(
            "the formula reaches numbers of thousands of digits on a small board; "
            "check its powers and factorials"
        )


def symbolic(tree: Expression, symbols: Mapping[str, Any]) -> Any:
    """A tree as a SymPy expression, to be shown. No proof relies on what SymPy simplifies."""
    import sympy

    def built(tree: Expression) -> Any:
        if isinstance(tree, Fraction):
            return sympy.Rational(tree.numerator, tree.denominator)
        if isinstance(tree, str):
            return symbols.get(tree, sympy.Symbol(tree, integer=True))
        operands = [built(operand) for operand in tree[1:]]
        if tree[0] == "sum":
            return sympy.Sum(operands[0], tuple(operands[1:]))
        if all(operand.is_Rational for operand in operands):
            return built(calculate(tree[0], *(Fraction(x.p, x.q) for x in operands)))
        functions = {**_ARITHMETIC, "^": sympy.Pow, "!": sympy.factorial, "C": sympy.binomial}
        result = functions[tree[0]](*operands)
        if result.has(sympy.zoo, sympy.nan):  # SymPy's values for n/0 and 0/0
            raise ArithmeticError
        return result

    _size(tree)
    return built(tree)


def _size(tree: Expression) -> float:
    """Roughly the most bits that the tree could need if each letter were 4."""
    if not isinstance(tree, tuple):
        size = 2 if isinstance(tree, str) else log2(max(*map(abs, tree.as_integer_ratio())))
    else:
        first, *others = map(_size, tree[1:])
        last = others[-1] if others else 0
        size = {
            "+": log2(2**first + 2**last),
            "-": log2(2**first + 2**last),
            "^": max(first, 1) * 2**last,
            "!": first * 2**first,
            "C": 2**first,
        }.get(tree[0], first + last)
    if size > _MAX_SYMBOLIC_BITS:
        raise OverflowError
    return size
