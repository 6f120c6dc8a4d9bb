"""Each call on the page about the OEIS gives the terms that stand beside it."""

import re

import pytest

from tools.build_notebooks import ROOT

PAGE = (ROOT / "docs/oeis.md").read_text(encoding="utf-8")
ROWS = re.findall(r"(?m)^\| \[?(A\d{6}).* \| ([\d, ]+) \| `(.*)` \|$", PAGE)


@pytest.fixture(scope="module")
def names():
    space = {}
    exec(re.search(r"(?s)```python(.*?)```", PAGE)[1], space)  # noqa: S102
    return space


def test_every_row_is_read():
    assert len(ROWS) == len(re.findall(r"(?m)^\| \[?A\d", PAGE)) > 0


@pytest.mark.parametrize(("sequence", "terms", "call"), ROWS, ids=[row[0] for row in ROWS])
def test_the_call_gives_the_terms(names, sequence, terms, call):
    assert eval(call, names) == [int(term) for term in terms.split(",")], sequence  # noqa: S307
