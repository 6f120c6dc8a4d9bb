"""Counting lines, positions and games, exactly.

Importing this loads none of NumPy, pandas and SymPy: each function loads what it needs. The
auditor's four names can be imported from here as well as from `ndttt.auditing`.
"""

from typing import TYPE_CHECKING

from ndttt._lazy import load_when_used
from ndttt.counting._census import Census, census
from ndttt.counting._export import export, format_table
from ndttt.counting._formulas import closed_form, facet_count, facet_sum, pairing_threshold
from ndttt.counting._tables import cell_table, facet_table, line_table, mnk_table, pairing_table

# isort: split
# These are for the auditor and the commands. Only the names in `__all__` are public.
from ndttt.counting._census import CENSUS_COLUMNS as CENSUS_COLUMNS
from ndttt.counting._export import (
    JSON_FORMAT as JSON_FORMAT,
    JSON_VERSION as JSON_VERSION,
    SPREADSHEET_DIGITS as SPREADSHEET_DIGITS,
    TABLE_FORMATS as TABLE_FORMATS,
    as_text as as_text,
    format_name as format_name,
    markdown as markdown,
    rows_of as rows_of,
    write_workbook as write_workbook,
)
from ndttt.counting._expressions import (
    Calculator as Calculator,
    Expression as Expression,
    RootError as RootError,
    letters_in as letters_in,
    parts as parts,
    substituted as substituted,
    written as written,
)
from ndttt.counting._formulas import (
    digits_at_most as digits_at_most,
    facet_lines as facet_lines,
    unchecked_closed_form as unchecked_closed_form,
)
from ndttt.counting._parsing import parse as parse, without_remarks as without_remarks
from ndttt.counting._tables import (
    MAX_COUNT_DIGITS as MAX_COUNT_DIGITS,
    MAX_TABLE_CELLS as MAX_TABLE_CELLS,
    class_size as class_size,
    limit_cells as limit_cells,
    limit_digits as limit_digits,
)

if TYPE_CHECKING:
    from ndttt.auditing import Audit, FormulaAudit, audit, audit_formula
    from ndttt.counting._induction import (
        Step as Step,
        Verification,
        prove as prove,
        shown as shown,
        verify_facet_formula,
    )
    from ndttt.counting._positions import positions
else:
    __getattr__, __dir__ = load_when_used(
        __name__,
        {
            "ndttt.auditing": ["Audit", "FormulaAudit", "audit", "audit_formula"],
            "ndttt.counting._positions": ["positions"],
            "ndttt.counting._induction": [
                "Step",
                "Verification",
                "prove",
                "shown",
                "verify_facet_formula",
            ],
        },
    )

__all__ = [
    "Audit",
    "Census",
    "FormulaAudit",
    "Verification",
    "audit",
    "audit_formula",
    "cell_table",
    "census",
    "closed_form",
    "export",
    "facet_count",
    "facet_sum",
    "facet_table",
    "format_table",
    "line_table",
    "mnk_table",
    "pairing_table",
    "pairing_threshold",
    "positions",
    "verify_facet_formula",
]
