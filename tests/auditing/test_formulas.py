import contextlib
from functools import cache

import pytest
from hypothesis import given, settings, strategies as st

from ndttt import BadInput, TooLarge
from ndttt.counting import Calculator, audit_formula, closed_form, parse, prove
from ndttt.counting._identities import is_identity
from ndttt.counting._induction import CLOSED_FORM

FACET_SUM = "sum(2^(d-i-1) n^i d! / (i! (d-i)!), i = 0 .. d-1)"


@pytest.mark.parametrize(
    "text",
    [
        FACET_SUM,
        "((n+2)^d - n^d)/2",
        "L(n, d) = ((N + 2)**D - N**D) // 2",
        "0.5[(n+2)ᵈ − nᵈ]",
        "Sum_{i=0..d-1} 2^(d-i-1)*binomial(d,i)*n^i",
        "Sum_{k=1..d} binomial(d,k)*2^(k-1)*n^(d-k).",
        r"sum_{i=0}^{d-1} 2^{d-i-1} C(d,i) n^i",
        r"L_{n,d} = \frac{(n+2)^d - n^d}{2}",
        r"\frac{(\ell+2)^{m}-\ell^{m}}{2}",
        "½((n+2)ᵈ − nᵈ)",
        "((n+2)^d - n^d) ⁄ 2",
        r"$\frac{1}{2}\sum_{i=0}^{d-1} 2^{d-i} \binom{d}{i} n^i$",
        "sum(C(d,j) 2^(j-1) n^(d-j), j = 1..d)",
        "(Sum(binomial(d, i) * 2**(d-i) * n**i, (i, 0, d)) - n**d) / 2",
        "((k+2)^n - k^n)/2.",
        r"\[ {(n+2)^d - n^d \over 2}, \]",
        r"{\displaystyle {\frac {\left(n+2\right)^{d}-n^{d}}{2}}.}",
        r"L_{n,d} = \sum_{i=0}^{d-1} {d \choose i} 2^{d-i-1} n^i",
        "T(n,k) = (1/2) * Sum_{i=0..k-1} 2^(k-i)*binomial(k,i)*n^i.",
        "sum(i=0, d-1, 2^(d-i-1)*binomial(d,i)*n^i)",
        "Sum[2^(d-i-1) Binomial[d,i] n^i, {i, 0, d-1}]",
        "n^d ((1 + 2/n)^d - 1)/2",
        "((N+2)^n - N^n)/2",
        "((d+2)^D - d^D)/2",
        "((n+2)^d - n^d)/2, n ≥ 2, d ≥ 1",
        r"\frac12 \sum_{i=0}^{d-1} \binom di 2^{d-i} n^i",
        r"\frac{(n+2)^{d} - n^d}2",
        "sum(comb(d, i) * 2**(d-i-1) * n**i for i in range(d))",
        "sum(comb(d, j) * 2**j * n**(d-j) for j in range(1, d+1)) // 2",
        "(2n+4)^d / 2^(d+1) - n^d/2",
    ],
)
def test_a_right_formula_is_proved_with_both_letters_symbolic(text):
    result = audit_formula(text)
    assert result.proved and not result.wrong
    sides = [side for step in result.steps for side in (step.left, step.right)]
    assert {"n", "d"} <= {str(letter) for side in sides for letter in side.free_symbols}


def test_the_misprint_is_refuted_by_the_same_steps():
    result = audit_formula(FACET_SUM.replace("(d-i)!", "(n-i)!"))
    given = {(f.labels["n"], f.labels["d"]): f.given for f in result.wrong}
    assert (given[3, 2], given[4, 3], given[3, 5]) == ("11/3", "33", "undefined")
    assert not [n for n, d in given if n == d]
    assert not result.passed and not result.proved
    assert [s.claim for s in result.steps] == [s.claim for s in audit_formula(FACET_SUM).steps]
    step = result.steps[2]
    values = {letter: step.counterexample[str(letter)] for letter in step.left.free_symbols}
    assert step.holds is False and step.left.subs(values) != step.right.subs(values)
    assert "3^2 has 8 lines, but the formula gives 11/3" in str(result)


def test_a_formula_is_diagnosed_like_a_table():
    assert audit_formula("(n+2)^d - n^d").diagnosis.factor == 2
    assert audit_formula("((n+2)^(d+1) - n^(d+1))/2").diagnosis.d_shift == 1


def test_agreeing_on_every_board_tried_is_not_a_proof():
    hidden = "C(0, n - 3*3*3*3)"
    result = audit_formula(f"((n+2)^d - n^d)/2 + {hidden}")
    assert result.passed and not result.proved and "not proved" in str(result)


def test_a_right_formula_of_another_shape_is_passed_but_not_called_proved():
    result = audit_formula("sum((n+2)^i n^(d-1-i), i = 0..d-1)")
    assert result.passed and not result.proved and "not proved" in str(result)


def test_each_identity_is_really_checked():
    assert is_identity(parse("C(d+1, i)"), parse("C(d, i) + C(d, i-1)"))
    assert not is_identity(parse("C(d+1, i)"), parse("C(d, i) + C(d, i+1)"))
    assert not is_identity(parse("n^(d+1)"), parse("n^d + (n-3)(n-4)"))


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ("sum(2^(d-i-1) C(d,i) n^i + 0^i C(0,d-8), i = 0..d-1)", {"n": 2, "d": 8}),
        ("((n+2)^d - n^d)(n-10)/(2(n-10))", {"n": 10, "d": 2}),
        (f"{CLOSED_FORM} + C(d,d+10-n)*C(n,10)*C(10,n)", {"n": 10, "d": 2}),
        (f"{CLOSED_FORM} + C(0, n-500) C(0, d-70)", {"n": 500, "d": 70}),
    ],
)
def test_a_fault_near_one_of_the_formulas_numbers_is_found(text, board):
    assert [finding.labels for finding in audit_formula(text).wrong] == [board]


# Each is harmless except where {x} is 0, which is on one far-off board.
ADDED = ["C(0, {x})", "0^({x})", "0/({x})", "0 ({x})^-1", "0 ({x} - 1)!", "0 C({x} - 1, 2)"]
ADDED += ["sum(1, k = {x}..0)", "0/C({x}, 1)"]
FAULTS = ["{f} + " + fault for fault in ADDED]
FAULTS += ["{f} ({x})/({x})", "{f} ({x})^d / ({x})^d", "{f} (1 - C(0, {x}))", "{f} / (1 - 0^({x}))"]


@settings(max_examples=150)
@given(
    st.sampled_from(FAULTS),
    st.sampled_from(["({})", "sum({}, i = 0..d-1)", "sum({}, i = 0..d) - n^d/2"]),
    st.sampled_from(["(n-{n})^2 + (d-{d})^2", "(n + 99d - {s})^2", "(n-{n})", "({d}-d)"]),
    st.integers(41, 90),
    st.integers(41, 60),
)
def test_a_formula_with_a_fault_on_a_far_off_board_is_never_proved(fault, shape, zero, n, d):
    right = "2^(d-i-1) C(d,i) n^i" if "sum" in shape else CLOSED_FORM
    zero = zero.format(n=n, d=d, s=n + 99 * d)
    tree = parse(shape.format(fault.format(f=f"({right})", x=f"({zero})")))
    with contextlib.suppress(ArithmeticError):
        assert Calculator().value(tree, {"n": n, "d": d}) != closed_form(n, d)
    assert is_proved(parse(shape.format(right)))
    assert not is_proved(tree)


@cache
def is_proved(tree):
    steps = prove(tree)
    return bool(steps) and all(step.holds for step in steps)


def test_two_slashes_round_down():
    assert not audit_formula("1//2*((n+2)**d-n**d)").passed
    assert not audit_formula("((n+2)**d-n**d)//4*2").passed
    assert audit_formula("((n+2)^d-n^d+1)//2").passed


def test_a_sum_in_an_exponent_proves_nothing():
    assert not is_proved(parse(f"{CLOSED_FORM} + 0 * 2^sum(1/n, i = 0..d-1)"))


@pytest.mark.parametrize(
    ("text", "only_for"),
    [
        ("(5^d - 3^d)/2", {"n": 3}),
        ("a(n) = 2^(n-1)*(3^n - 2^n). - _A. Name_, Jan 02 2003", {"n": 4}),
        ("a(n) = Sum_{k=0..n-1} 2^(n-k-1)*binomial(n,k)*5^k.", {"n": 5}),
        ("3n^2+6n+4", {"d": 3}),
        ("2k + 2", {"d": 2}),
        ("L(n,2) = 2n+2 for d=2", {"d": 2}),
        ("%F A000000 a(n) = 7^n/2 - 5^n/2, with a(0)=0.", {"n": 5}),
        ("(1002^d - 1000^d)/2", {"n": 1000}),
        ("sum(2^(3-i) C(4,i) n^i, i = 0..3)", {"d": 4}),
    ],
)
def test_a_formula_for_one_side_or_one_dimension(text, only_for):
    result = audit_formula(text)
    assert (result.passed, result.proved, result.only_for) == (True, False, only_for)
    ((name, value),) = only_for.items()
    assert f"Right for {name} = {value}, and proved" in str(result)
    assert not audit_formula(text, **{name: value + 1}).passed


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2n+2 for d = 3", "Wrong: 3^3"),
        ("3n^2+6n+5", "d = 3 is too high by 1"),
        ("(5^(d+1) - 3^(d+1))/2", "The dimension is shifted by 1"),
        ("T(n,k) = ((n+1)^k - (n-1)^k)/2.", "every cell is right"),
        ("((n-1)^d - (n-3)^d)/2", "every cell is right"),
        ("(5^d - 3^d)/2 + C(0, d-20)", "Wrong: 3^20"),
    ],
)
def test_a_near_miss_is_explained(text, words):
    result = audit_formula(text)
    assert not result.passed and words in str(result)


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        ("__import__('os').getcwd()", BadInput, "unknown word 'import'"),
        ("a(n) = 8*a(n-1) - 15*a(n-2).", BadInput, "a recurrence"),
        (f"{CLOSED_FORM} for d < 50, and 7 after", BadInput, "unknown word 'for'"),
        ("n.real", BadInput, "unknown word"),
        ("(n+2", BadInput, r"at its end; it needs '\)'"),
        ("n + * d", BadInput, "a number, n, d"),
        ("x n^d", BadInput, "uses n, x and d"),
        ("sum(n^i, i = 0..i)", BadInput, "uses i"),
        ("", BadInput, "at its end"),
        ("9^9^9^9", TooLarge, "thousands of digits"),
        ("(n^d)!!", TooLarge, "thousands of digits"),
        ("sum(1, i = 0..10^9)", TooLarge, "steps"),
        ("(" * 100 + "n" + ")" * 100, TooLarge, "nested"),
        ("n+" * 300, TooLarge, "400 characters"),
    ],
)
def test_refusals(text, error, words):
    with pytest.raises(error, match=words):
        audit_formula(text)


@pytest.mark.parametrize(
    "text", ["1/0", "sum(9^9^9, i = 1..0)", "n^(1/2)", "(-n)!", "0^-1", "n" * 399, "1" + "!" * 399]
)
def test_odd_formulas_are_wrong_and_no_worse(text):
    with contextlib.suppress(BadInput):
        assert not audit_formula(text).passed


@pytest.mark.parametrize("text", ["n/0", "n/(d-d) + 1", "n + (n-n)^(-d)", "(n-n)/(d-d)"])
def test_a_division_by_zero_is_called_undefined_and_nothing_else(text):
    assert repr(audit_formula(text)).startswith("Wrong: 3^2 has 8 lines, but the formula is undef")


LEAVES = st.sampled_from(["n", "d", "0", "1", "2", "i", "", "é"])
SHAPES = ["{}+{}", "{}-{}", "({})/({})", "{} {}", "({})^({})", "C({},{})", "({})!{}"]
SHAPES += ["sum({}, i=0..d-1)+{}", "sum({}, i={}..d)", "{}){}"]


@settings(max_examples=60)
@given(
    st.recursive(
        LEAVES, lambda f: st.builds(str.format, st.sampled_from(SHAPES), f, f), max_leaves=6
    )
)
def test_any_text_gives_a_result_or_a_message(text):
    with contextlib.suppress(BadInput):
        result = audit_formula(text)
        assert not result.proved and str(result) and result._repr_html_()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(25^(d/2)-9^(d/2))/2", "fractional power"),
        ("((n+2)^d-n^d)/2*4^(1/2)/2", "fractional power"),
        ("((n+2)^n-n^n)/2", "side equals their dimension"),
    ],
)
def test_a_right_formula_that_cannot_be_audited_is_not_called_wrong(text, cause):
    with pytest.raises(BadInput, match=cause):
        audit_formula(text)


@pytest.mark.parametrize(
    ("fault", "condition"), [("+ C(2,d+1)", "for d >= 2"), ("* (n-2)/(n-2)", "for n > 2")]
)
def test_a_formula_is_not_wrong_outside_its_own_condition(fault, condition):
    assert audit_formula(f"((n+2)^d-n^d)/2 {fault}").wrong
    report = audit_formula(f"((n+2)^d-n^d)/2 {fault} {condition}")
    assert not report.wrong
    assert not report.proved
