from random import Random

import pytest

from ndttt import data_path
from ndttt.counting import audit, facet_sum

PUBLISHED = data_path("published_table.csv")


def table(count, sides=range(3, 9), dimensions=range(2, 7)):
    rows = [["d\\n", *sides], *([d, *(count(n, d) for n in sides)] for d in dimensions)]
    return "\n".join(",".join(map(str, row)) for row in rows)


def slips(text):
    """The diagnosis, without what is as it should be."""
    found = audit(text).to_dict()["diagnosis"]
    return found and {k: v for k, v in found.items() if v and (k, v) != ("factor", 1)}


def test_the_published_table():
    result = audit(PUBLISHED)
    assert (result.cells, result.right, len(result.wrong)) == (90, 0, 90)
    expected = {"d_shift": 1, "still_wrong": 27, "row_offsets": {2: -2, 4: -4, 8: -7}}
    assert slips(PUBLISHED) == expected
    assert {"n": 3, "d": 2, "given": "47", "expected": "8"} in result.to_dict()["wrong"]
    assert result.after_diagnosis().right == 63
    assert result.after_diagnosis().diagnosis.row_offsets == expected["row_offsets"]
    rows = [line.split(",") for line in PUBLISHED.read_text(encoding="utf-8").split()]
    turned = "\n".join(map(",".join, zip(*rows, strict=True)))
    assert slips(turned.replace("d\\n", "n\\d")) == expected


@pytest.mark.parametrize(
    ("count", "found"),
    [
        (facet_sum, None),
        (lambda n, d: facet_sum(n, d - 1), {"d_shift": -1}),
        (lambda n, d: facet_sum(n + 2, d), {"n_shift": 2}),
        (lambda n, d: facet_sum(n - 1, d + 1), {"n_shift": -1, "d_shift": 1}),
        (lambda n, d: facet_sum(d, n), {"transposed": True}),
        (lambda n, d: facet_sum(d + 1, n), {"transposed": True, "n_shift": 1}),
        (lambda n, d: 2 * facet_sum(n, d), {"factor": 2}),
        (lambda n, d: 2 * facet_sum(n, d + 1), {"factor": 2, "d_shift": 1}),
        (lambda n, d: facet_sum(n, d) + 5 * (d == 4), {"still_wrong": 6, "row_offsets": {4: 5}}),
        (lambda n, d: facet_sum(n, d) - 2 * (d == 2), {"still_wrong": 6, "row_offsets": {2: -2}}),
        (lambda n, d: facet_sum(n, d) - (n == 5), {"still_wrong": 5, "column_offsets": {5: -1}}),
        (
            lambda n, d: facet_sum(n, d + 1) + (n == d == 3),
            {"d_shift": 1, "still_wrong": 1, "unexplained": 1},
        ),
        (lambda n, d: facet_sum(n, d) + (n == d == 3), None),
        (lambda n, d: facet_sum(n, d) * (1 + (n == d == 3)), None),
        (lambda n, d: f"{2 * facet_sum(n, d + 3):.2E}", {"factor": 2, "d_shift": 3}),
        (lambda n, d: 1, None),
        (lambda n, d: 0, None),
        (lambda n, d: n**d, None),
    ],
)
def test_each_slip_is_named(count, found):
    assert slips(table(count)) == found


def test_an_mnk_table_counted_twice():
    assert slips("m\\n (k=3),3,4\n3,16,28\n4,28,48") == {"factor": 2}


@pytest.mark.parametrize("seed", range(6))
def test_noise_gets_no_diagnosis(seed):
    random = Random(seed)
    noises = [
        lambda n, d: random.randrange(100_000),
        lambda n, d: random.randrange(30),
        lambda n, d: facet_sum(n, d) + random.choice([-3, -2, -1, 1, 2, 3]),
        lambda n, d: facet_sum(n, d) + random.choice([0, 0, 0, -1, 1]),
        lambda n, d: facet_sum(random.randrange(3, 9), random.randrange(2, 7)),
        lambda n, d: round(facet_sum(n, d) * random.uniform(0.5, 2)),
    ]
    for noise in noises:
        assert slips(table(noise)) is None
        assert slips(table(noise, range(3, 7), range(2, 6))) is None


def test_the_report_marks_a_wrong_cell_beside_the_right_value():
    result = audit("n,d,lines\n3,2,8\n4,3,77")
    assert "<s>77</s><br><b>76</b>" in result._repr_html_()
    assert "wrong: n=4 d=3 (row 3, column 3): given 77, expected 76" in str(result)
