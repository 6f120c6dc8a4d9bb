"""`audit`, which checks a table.

That takes four steps. The table is read into cells (`_reading`), understood as claims about boards
(`_headers` and `_claims`, or else `_unlabelled`), judged against the true counts (`_judging`) and
reported (`_report`).
"""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice, tee
from typing import Any

from ndttt._errors import BadInput, whole_number
from ndttt._formatting import quoted
from ndttt.auditing._claims import read_claims
from ndttt.auditing._headers import Table, find_table, is_named, table_of_rows
from ndttt.auditing._judging import judge_claims
from ndttt.auditing._reading import read_grids
from ndttt.auditing._report import Audit, report_of
from ndttt.auditing._unlabelled import SpoiltFigure, infer_claims
from ndttt.counting import MAX_TABLE_CELLS


def audit(
    source: Any,
    *,
    rows: str | None = None,
    sheet: str | None = None,
    n: int | Iterable[int] | None = None,
    d: int | Iterable[int] | None = None,
) -> Audit:
    """Check a table of line counts: a path, pasted text, a file's bytes, a list or a DataFrame.

    `rows` says what a wide table's rows are, "n", "d" or "m"; `sheet` names a workbook's sheet.
    `n` and `d` are the labels of a table that has none, if its figures do not show them.
    """
    if rows not in (None, "n", "d", "m"):
        raise BadInput(f'rows cannot be {quoted(rows)}; give "n", "d" or "m"')
    if sheet is not None and not isinstance(sheet, str):
        raise BadInput(f"sheet cannot be {quoted(sheet)}; give a sheet's name")
    sides, dimensions = _labels(n, "n", -1), _labels(d, "d", 0)
    first, again = tee(read_grids(source))
    table = find_table(first, sheet)

    def without_header() -> Audit:
        grids = [grid for grid in again if not sheet or grid.sheet.casefold() == sheet.casefold()]
        try:
            return report_of(*judge_claims(infer_claims(grids, sides, dimensions, rows)))
        except BadInput:
            with suppress(BadInput):
                if not (sides or dimensions) and (long := table_of_rows(grids)):
                    return _with_header(long, rows)
            raise

    def if_figures_fit() -> Audit | None:
        try:
            return without_header()
        except SpoiltFigure:
            raise
        except BadInput:
            return None

    if table and is_named(table.header):
        if sides or dimensions:
            raise BadInput("the table's header already gives its labels; leave out --n and --d")
        return _with_header(table, rows)
    if not table or sides or dimensions:
        return without_header()
    # What looked like a header may have been the first row of counts.
    try:
        report = _with_header(table, rows)
    except BadInput:
        if (unlabelled := if_figures_fit()) is None:
            raise
        return unlabelled
    if 2 * len(report.wrong) > report.cells and not report.diagnosis:
        return report if (unlabelled := if_figures_fit()) is None else unlabelled
    return report


def _with_header(table: Table, rows: str | None) -> Audit:
    return report_of(*judge_claims(read_claims(table, rows)))


def _labels(given: int | Iterable[int] | None, name: str, least: int) -> list[int] | None:
    if given is None:
        return None
    labels = islice(given, MAX_TABLE_CELLS + 1) if isinstance(given, Iterable) else [given]
    return [whole_number(label, name, least) for label in labels]
