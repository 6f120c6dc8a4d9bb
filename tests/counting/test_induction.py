import pytest
import sympy

from ndttt import Game, counting
from ndttt.counting import _induction
from ndttt.counting._induction import d, i, j, n


def test_the_facet_formula_is_verified_with_symbols():
    proof = counting.verify_facet_formula()
    assert proof
    assert [step.holds for step in proof.steps] == [True] * 6
    assert {n, d, i} <= {symbol for step in proof.steps for symbol in step.left.free_symbols}


@pytest.mark.parametrize("board", [(2, 1), (3, 2), (4, 3), (3, 4), (2, 5)])
def test_the_formulas_that_are_verified_are_those_that_the_package_uses(board):
    at = dict(zip((n, d), board, strict=True))
    listed = len(list(Game.cube(*board).lines()))
    assert _induction.FACET_SUM.subs(at).doit() == counting.facet_sum(*board) == listed
    assert _induction.CLOSED_FORM.subs(at) == counting.closed_form(*board) == listed


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        (
            "FACET_SUM",
            _induction.FACET_SUM.replace(sympy.binomial, lambda _, k: sympy.binomial(n, k)),
        ),
        ("FACET_SUM", _induction.FACET_SUM.replace(sympy.binomial, lambda a, b: a + b)),
        ("FACET_SUM", sympy.Sum(_induction.FACET_SUM.function, (j, 0, d))),
        ("FACET_SUM", sympy.Sum(_induction.FACET_SUM.function, (j, 0, 2 * d))),
        ("CLOSED_FORM", (n + 2) ** d - n**d),
    ],
)
def test_a_wrong_formula_is_not_verified(monkeypatch, name, wrong):
    monkeypatch.setattr(_induction, name, wrong)
    proof = counting.verify_facet_formula()
    assert not proof
    assert repr(proof).startswith("Not verified")
    assert proof._repr_markdown_().count("✔") < len(proof.steps)


def test_the_steps_draw_themselves():
    steps = counting.verify_facet_formula().steps
    assert r"{\binom{d + 1}{i}} = " in steps[2]._repr_markdown_()
    assert steps._repr_markdown_().count("$$") == 2 * len(steps)
