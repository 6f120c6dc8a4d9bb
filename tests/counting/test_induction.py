import pytest

from ndttt import Game, counting
from ndttt.counting import Calculator, _induction, parse
from ndttt.counting._induction import CLOSED_FORM, FACET_SUM


def test_the_facet_formula_is_verified_with_symbols():
    proof = counting.verify_facet_formula()
    assert proof
    assert [step.holds for step in proof.steps] == [True] * 6
    assert {"n", "d", "i"} <= {
        str(symbol) for step in proof.steps for symbol in step.left.free_symbols
    }


@pytest.mark.parametrize("board", [(2, 1), (3, 2), (4, 3), (3, 4), (2, 5)])
def test_the_formulas_that_are_verified_are_those_that_the_package_uses(board):
    at = dict(zip("nd", board, strict=True))
    listed = len(list(Game.cube(*board).lines()))
    assert Calculator().value(parse(FACET_SUM), at) == counting.facet_sum(*board) == listed
    assert Calculator().value(parse(CLOSED_FORM), at) == counting.closed_form(*board) == listed


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("FACET_SUM", FACET_SUM.replace("C(d,", "C(n,")),
        ("FACET_SUM", FACET_SUM.replace("C(d,", "(d +")),
        ("FACET_SUM", FACET_SUM.replace("..d-1", "..d")),
        ("FACET_SUM", FACET_SUM.replace("..d-1", "..2d")),
        ("FACET_SUM", FACET_SUM.replace("n^j", "n^j + 0^j C(0, d-8)")),
        ("CLOSED_FORM", "(n+2)^d - n^d"),
        ("CLOSED_FORM", f"{CLOSED_FORM} * (n-10)/(n-10)"),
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
