"""Checking other people's tables and formulas of line counts."""

from ndttt.auditing._audit import audit
from ndttt.auditing._formula_audit import audit_formula
from ndttt.auditing._report import Audit, FormulaAudit

# isort: split
# These are for the audit widget. Only the names in `__all__` are public.
from ndttt.auditing._reading import (
    LIST_OF_FIGURES as LIST_OF_FIGURES,
    MAX_FILE_BYTES as MAX_FILE_BYTES,
)
from ndttt.auditing._report import headline as headline

__all__ = ["Audit", "FormulaAudit", "audit", "audit_formula"]
