import csv
import io
import json

import openpyxl
import pandas as pd
import pytest

from ndttt import BadInput, counting
from ndttt.counting import audit, export, format_table, line_table

FORMATS = ["csv", "md", "tex", "json", "xlsx"]
TABLES = {
    "usual": line_table,
    "one cell": lambda: line_table(3, 2),
    "from zero": lambda: line_table(range(4), range(4)),
    "only zeros": lambda: line_table(0, 0),
    "falling": lambda: line_table([9, 4], [100, 25, 2]),
    "past str's limit": lambda: line_table([3, 10**18], 300),
    "mnk": lambda: counting.mnk_table(range(1, 5), range(3, 9), k=4),
    "facets": lambda: counting.facet_table([3, 4], [1, 2, 40]),
    "pairing": lambda: counting.pairing_table([2, 5, 8], [1, 2, 100]),
    "cells": lambda: counting.cell_table("4^3", "6,7,4", "5^1", "2x3x4k3", "3^40"),
}


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("kind", TABLES)
def test_everything_exported_audits_clean_and_whole(kind, suffix, tmp_path):
    table = TABLES[kind]()
    counts = sum(
        isinstance(cell, int) and not isinstance(cell, bool) for cell in table.to_numpy().flat
    )
    for source in (table, export(table, tmp_path / f"table.{suffix}")):
        result = audit(source)
        assert result.right == result.cells == counts
        assert not any("Assumed" in note for note in result.notes)


@pytest.mark.parametrize("kind", TABLES)
def test_a_changed_cell_is_found_in_each_kind_of_table(kind):
    table = TABLES[kind]()
    column = table.columns.get_loc("lines") if "lines" in table else -1
    truth = table.iloc[-1, column]
    table.iloc[-1, column] = truth + 1
    assert [finding.expected for finding in audit(format_table(table, "csv")).wrong] == [truth]


def test_other_programs_read_every_digit(tmp_path):
    table, truth = line_table(3, [2, 21, 22, 100]), [(5**d - 3**d) // 2 for d in (2, 21, 22, 100)]
    rows = list(csv.reader(io.StringIO(format_table(table, "csv"))))
    assert rows[0] == ["d\\n", "3"] and [int(row[1]) for row in rows[1:]] == truth
    records = json.loads(format_table(table, "json"))["rows"]
    assert records[3] == {"n": 3, "d": 100, "lines": str(truth[3])}
    sheet = openpyxl.load_workbook(export(table, tmp_path / "t.xlsx")).active
    assert len(str(truth[1])) == 15 and len(str(truth[2])) == 16
    assert [cell.value for cell in sheet["B"][1:]] == [*truth[:2], *map(str, truth[2:])]


def test_text_stays_text(tmp_path):
    table = pd.DataFrame({"name": ["=1+1", r"a|b <i> & \input{x} 5%"]})
    assert "'=1+1" in format_table(table, "csv")
    assert r"a\|b \<i\> \&" in format_table(table, "md")
    assert r"\& $\backslash$input\{x\} 5\%" in format_table(table, "tex")
    cell = openpyxl.load_workbook(export(table, tmp_path / "t.xlsx")).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_workbook_keeps_text_that_looks_like_markup_and_refuses_what_it_would_cut(tmp_path):
    texts = ["<r><t>a</t> & b</r>", "{=1+1}", "mailto:a", "inf"]
    table = pd.DataFrame({"name": [*texts[:3], float("inf")]})
    column = openpyxl.load_workbook(export(table, tmp_path / "t.xlsx")).active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in column] == [(text, "s") for text in texts]
    with pytest.raises(BadInput, match="32,767 characters; use csv"):
        export(pd.DataFrame({"name": ["9" * 40_000]}), tmp_path / "t.xlsx")


def test_the_stored_json_format(root):
    sample = (root / "tests/formats/table-1.json").read_text(encoding="utf-8")
    assert audit(sample).right == 4
    with pytest.raises(BadInput, match=r"version 2.*upgrade"):
        audit(sample.replace('"version": 1', '"version": 2'))


def test_an_unknown_format_writes_nothing(tmp_path):
    with pytest.raises(BadInput, match="csv, md, tex, json, xlsx"):
        export(line_table(), tmp_path / "lines.doc")
    assert not list(tmp_path.iterdir())
