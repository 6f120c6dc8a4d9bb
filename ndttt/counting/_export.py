"""A table as CSV, Markdown, LaTeX, JSON or xlsx, with every digit kept."""

import csv
import io
import json
import math
import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ndttt._errors import BadInput, TooLarge
from ndttt._files import PathLike, write_whole
from ndttt._formatting import digits, quoted

if TYPE_CHECKING:
    from pandas import DataFrame

Rows = Sequence[Sequence[Any]]

TABLE_FORMATS = ("csv", "md", "tex", "json", "xlsx")
JSON_FORMAT, JSON_VERSION = "ndttt-table", 1
_SPELLINGS = {"markdown": "md", "latex": "tex", "excel": "xlsx"}
_LABELS = {"n", "d", "m", "k", "ply", "threshold"}  # numbers in JSON; every count is a string
_WIDEST_PADDING = 24
_LATEX = {c: "\\" + c for c in "&%$#_{}"} | {
    "\\": r"$\backslash$",
    "^": r"\^{}",
    "~": r"\~{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "[": "{[}",
    "*": "{*}",
}

_MAX_ROWS, _MAX_COLUMNS, _MAX_CHARACTERS = 1_048_576, 16_384, 32_767  # of a spreadsheet

SPREADSHEET_DIGITS = 15


class _Flag(str):
    """`True` or `False`, where other tables have yes or no."""


def export(table: "DataFrame", path: PathLike, *, format: str | None = None) -> Path:
    """Write a table to a file as csv, md, tex, json or xlsx. By default, the suffix decides."""
    chosen = format_name(format or Path(path).suffix)
    if chosen == "xlsx":
        return write_whole(path, write_workbook(rows_of(table)))
    return write_whole(path, format_table(table, chosen))


def format_table(table: "DataFrame", format: str = "md") -> str:
    """A table as text: csv, md, tex or json."""
    chosen = format_name(format)
    if chosen == "xlsx":
        raise BadInput("xlsx is not text; write it to a file, such as lines.xlsx")
    return {"csv": _csv, "md": markdown, "tex": _latex, "json": _json}[chosen](rows_of(table))


def format_name(given: str) -> str:
    """One of `FORMATS`, from a name or a suffix."""
    name = str(given).lower().removeprefix(".")
    if _SPELLINGS.get(name, name) not in TABLE_FORMATS:
        problem = f"{quoted(given)} is not a format" if name else "the file's name has no suffix"
        raise BadInput(f"{problem}; choose from {', '.join(TABLE_FORMATS)}")
    return _SPELLINGS.get(name, name)


def rows_of(table: "DataFrame") -> list[list[Any]]:
    """The header, then each row, with the index in front unless it only numbers the rows."""
    import pandas as pd

    if not isinstance(table, pd.DataFrame):
        raise BadInput(
            f"{quoted(table)} is not a DataFrame; make one with line_table() or .table()"
        )
    body = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    names = [name or "" for name in table.index.names]
    if "is_over" in table.columns:  # so that pandas reads the table of positions back as it was
        body = [[_Flag(cell) if isinstance(cell, bool) else cell for cell in row] for row in body]
    if names == [""] and not all(isinstance(c, int) or "=" in str(c) for c in table.columns):
        has_labels = any(isinstance(label, str) for label in table.index)
        if not has_labels and not all(str(column).isdigit() for column in table.columns):
            return [list(table.columns), *body]
    if table.columns.name and len(names) == 1:
        names = [f"{names[0]}\\{table.columns.name}"]
    labels = [list(label) if len(names) > 1 else [label] for label in table.index]
    return [[*names, *table.columns], *(a + b for a, b in zip(labels, body, strict=True))]


def as_text(value: Any) -> str:
    """A cell as it is written."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return digits(value)
    return "" if value is None else " ".join(str(value).split())


def _csv(rows: Rows) -> str:
    def inert(value: Any) -> str:  # a spreadsheet would run text that starts like a formula
        text = as_text(value)
        return f"'{text}" if isinstance(value, str) and text.startswith(tuple("=+-@")) else text

    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return out.getvalue()


def markdown(rows: Rows) -> str:
    """A pipe table, aligned so that it also reads well as plain text."""
    special = re.compile(r"[|*_`<>\[\]&$]|\\(?![a-z])")
    head, *body = _padded([[special.sub(r"\\\g<0>", as_text(v)) for v in row] for row in rows])
    rule = ["-" * (len(cell) - 1) + ":" for cell in head]
    return "".join(f"| {' | '.join(row)} |\n" for row in [head, rule, *body])


def _latex(rows: Rows) -> str:
    cells = _padded([[_latex_cell(as_text(value)) for value in row] for row in rows])
    head, *body = (" & ".join(row) + r" \\" for row in cells)
    begin = rf"\begin{{tabular}}{{{'r' * len(rows[0])}}}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def _latex_cell(text: str) -> str:
    if re.fullmatch(r"[nmd](\\[nmd])?( \(k=\d+\))?|\d+\^\d+", text):
        maths = text.replace("\\", r" \backslash ").replace(" (", r"\ (")
        return "$" + re.sub(r"\^(\d+)", r"^{\1}", maths) + "$"
    return text.translate(str.maketrans(_LATEX))


def _padded(rows: list[list[str]]) -> list[list[str]]:
    widths = [min(max(3, *map(len, c)), _WIDEST_PADDING) for c in zip(*rows, strict=True)]
    return [list(map(str.rjust, row, widths)) for row in rows]


def _json(rows: Rows) -> str:
    head, *body = rows
    if axes := re.fullmatch(r"(\w)\\(\w)(?: \(k=(\d+)\))?", as_text(head[0]) if head else ""):
        down, across, k = axes.groups()
        records = [
            {across: column, down: row[0], **({"k": int(k)} if k else {}), "lines": count}
            for row in body
            for column, count in zip(head[1:], row[1:], strict=True)
        ]
    else:
        records = [dict(zip(map(as_text, head), row, strict=True)) for row in body]
    lines = ",\n".join(
        "  "
        + json.dumps(
            {
                name: _json_value(name, value, is_position="p_draw" in record)
                for name, value in record.items()
            }
        )
        for record in records
    )
    return f'{{"format": "{JSON_FORMAT}", "version": {JSON_VERSION}, "rows": [\n{lines}\n]}}\n'


def _json_value(name: str, value: Any, *, is_position: bool) -> Any:
    if isinstance(value, _Flag):
        return value == "True"
    if value is None or isinstance(value, bool) or (is_position and "paths" not in name):
        return value
    is_label = name in _LABELS and isinstance(value, int) and abs(value) < 2**53
    return value if is_label else as_text(value)


def write_workbook(rows: Sequence[Sequence[Any]]) -> bytes:
    """One sheet. A number that a spreadsheet would round is stored as text."""
    import xlsxwriter

    if len(rows[0]) > _MAX_COLUMNS:
        raise TooLarge(f"a sheet has at most {_MAX_COLUMNS:,} columns; use csv, or fewer columns")
    if len(rows) > _MAX_ROWS:
        raise TooLarge(f"a sheet has at most {_MAX_ROWS:,} rows; use csv, or fewer rows")
    book = xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True})
    book.set_properties({"created": date(1980, 1, 1)})  # so the same table gives the same file
    sheet = book.add_worksheet("table")
    sheet.freeze_panes("B2")

    @cache
    def style(kind: str, is_heading: bool) -> Any:
        return book.add_format({"num_format": kind, "align": "right", "bold": is_heading})

    for across, column in enumerate(zip(*rows, strict=True)):
        texts = ["".join(filter(str.isprintable, as_text(value))) for value in column]
        if (longest := max(6, *map(len, texts))) > _MAX_CHARACTERS:
            raise TooLarge(f"a sheet's cell holds at most {_MAX_CHARACTERS:,} characters; use csv")
        sheet.set_column(across, across, min(longest + 2, 80))
        for down, (value, text) in enumerate(zip(column, texts, strict=True)):
            is_number = type(value) in (int, float, Decimal) and len(text) <= SPREADSHEET_DIGITS
            if is_number and math.isfinite(value):
                kind = "0" if isinstance(value, int) else "General"
                sheet.write_number(down, across, value, style(kind, down == 0))
            elif text.startswith("<r>"):  # in one piece, XlsxWriter would take this for markup
                sheet.write_rich_string(down, across, *text.partition("r"), style("@", down == 0))
            elif text:
                sheet.write_string(down, across, text, style("@", down == 0))
    book.close()
    return out.getvalue()
