"""What an audit found, as an object, as text for a terminal and as HTML for a notebook."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ndttt import counting
from ndttt._formatting import counted, digits, escape
from ndttt.auditing._claims import Claim
from ndttt.auditing._judging import EVIDENCE, Checked, Diagnosis, predicted
from ndttt.drawing import PALETTE

_MOST_ROWS, _MOST_COLUMNS, _LONGEST = 40, 16, 44
_CELL = "padding:2px 5px;text-align:right;white-space:nowrap"
_ARGUMENTS = 'call audit with rows="{}"', "give audit a sheet's name as sheet=..."


@dataclass(frozen=True)
class Finding:
    """A cell that is not exactly right: its labels, what it says, and what it should say."""

    labels: Mapping[str, Any]
    given: str
    expected: int
    quantity: str = "lines"
    place: str = ""

    def _as_dict(self) -> dict[str, Any]:
        quantity = {} if self.quantity == "lines" else {"quantity": self.quantity}
        return {**self.labels, **quantity, "given": self.given, "expected": digits(self.expected)}


@dataclass(frozen=True, repr=False)
class Audit:
    """The result of checking a table.

    It says how many `cells` were checked, which are `wrong` or `rounded`, the likely cause, and
    what was assumed in reading the table.
    """

    cells: int
    wrong: tuple[Finding, ...]
    rounded: tuple[Finding, ...]
    diagnosis: Diagnosis | None
    notes: tuple[str, ...]
    _checked: Checked = field(compare=False)

    @property
    def right(self) -> int:
        """How many cells are exactly right."""
        return self.cells - len(self.wrong) - len(self.rounded)

    @property
    def passed(self) -> bool:
        """Whether no cell is wrong. A rounded cell is neither wrong nor exact."""
        return not self.wrong

    def after_diagnosis(self) -> "Audit":
        """The audit again, allowing for the diagnosed mistake, to show which cells stay wrong."""
        slip = self.diagnosis or Diagnosis()
        counts = ((claim, predicted(slip, claim, right)) for claim, right in self._checked)
        checked = [(claim, count) for claim, count in counts if count is not None]
        rest = replace(slip, n_shift=0, d_shift=0, transposed=False, factor=1)
        note = "The labels are the table's own; the expected values follow the diagnosis."
        return report_of(checked, [note], rest if rest.row_offsets or rest.column_offsets else None)

    def to_dict(self) -> dict[str, Any]:
        """What `ndttt audit --json` prints. Counts of lines are decimal strings."""
        return {
            "passed": self.passed,
            "cells": self.cells,
            "right": self.right,
            "wrong": [finding._as_dict() for finding in self.wrong],
            "rounded": [finding._as_dict() for finding in self.rounded],
            "diagnosis": self.diagnosis and dict(vars(self.diagnosis)),
            "notes": list(self.notes),
        }

    def _summary(self) -> list[str]:
        tally = f"{self.right:,} of {counted(self.cells, 'cell')} right"
        tally += f", {len(self.wrong):,} wrong" if self.wrong else ""
        tally += f", {len(self.rounded):,} rounded" if self.rounded else ""
        lines = [f"{tally}."]
        if self.diagnosis:
            lines.append(f"Diagnosis: {self.diagnosis}")
        elif len(self.wrong) >= EVIDENCE:
            lines.append(
                "No diagnosis: most of the wrong cells are not explained by shifted labels, "
                "swapped axes, double counting or a constant error."
            )
        if self.rounded:
            lines.append("A rounded cell has the right first digits, but has lost its last digits.")
        return lines

    def _reworded(self, rows: str, sheet: str) -> Self:
        """The same audit, with other advice in its notes than the command's two flags."""
        notes = (re.sub(r"use --rows (\w)(?=\.$)", rows.format(r"\1"), note) for note in self.notes)
        return replace(self, notes=tuple(re.sub(r"use --sheet(?=\.$)", sheet, n) for n in notes))

    def __str__(self) -> str:
        return "\n".join([*listing(self._checked), *self.notes, *self._summary()])

    def __repr__(self) -> str:
        return "\n".join([*self._summary(), *self._reworded(*_ARGUMENTS).notes])

    def _repr_html_(self) -> str:
        notes = self._reworded(*_ARGUMENTS).notes
        return headline(self.passed, self._summary(), notes) + marked_table(self._checked)


def report_of(checked: Checked, notes: Iterable[str], diagnosis: Diagnosis | None = None) -> Audit:
    """Sort claims into the right, the rounded and the wrong."""
    wrong: list[Finding] = []
    rounded: list[Finding] = []
    for claim, right in checked:
        if claim.figure.value != right:
            finding = Finding(claim.labels, claim.figure.text, right, claim.quantity, claim.place)
            (rounded if claim.figure.fits(right) else wrong).append(finding)
    return Audit(len(checked), tuple(wrong), tuple(rounded), diagnosis, tuple(notes), checked)


@dataclass(frozen=True, repr=False)
class FormulaAudit(Audit):
    """An audit of a formula's values, with the SymPy `expression` read and the proof's `steps`.

    If the formula is for one side or one dimension, `only_for` says which, as in `{"n": 3}`.
    """

    expression: Any
    steps: tuple["counting.Step", ...]
    only_for: Mapping[str, int] = field(default_factory=dict)

    @property
    def proved(self) -> bool:
        """Whether it is proved right for every n >= 2 and d >= 1."""
        return self._steps_hold() and not self.only_for

    def _steps_hold(self) -> bool:
        return self.passed and bool(self.steps) and all(step.holds for step in self.steps)

    def to_dict(self) -> dict[str, Any]:
        """What `ndttt audit --formula --json` prints."""
        steps = [
            {"claim": step.claim, "holds": step.holds, "counterexample": step.counterexample}
            for step in self.steps
        ]
        more = {"proved": self.proved, "steps": steps, "only_for": dict(self.only_for)}
        return super().to_dict() | more

    def _summary(self) -> list[str]:
        if self.proved:
            return ["Proved for every n >= 2 and d >= 1, by induction on d."]
        only = "".join(f"{name} = {value}" for name, value in self.only_for.items())
        others = "d >= 1" if "n" in self.only_for else "n >= 2"
        if self._steps_hold():
            return [f"Right for {only}, and proved for every {others}."]
        if self.passed and only:
            return [
                f"Right for {only} on all {self.cells} boards tried, but not proved for every "
                f"{others}."
            ]
        if self.passed:
            return [f"Right on all {self.cells} boards tried, but not proved for every n and d."]
        first = min(self.wrong, key=lambda f: f.labels["n"] < 3 or f.labels["d"] < 2)
        board = "{n}^{d}".format(**first.labels)
        value = "is undefined" if first.given == "undefined" else f"gives {_cut(first.given)}"
        lines = [
            f"Wrong: {board} has {counted(first.expected, 'line')}, but the formula {value}.",
            f"It is right on {self.right} of the {self.cells} boards tried"
            f"{f', which all have {only}' * bool(only)}.",
        ]
        return lines + ([f"Diagnosis: {self.diagnosis}"] if self.diagnosis else [])

    def __str__(self) -> str:
        return "\n".join([*self.notes, *map(str, self.steps), *self._summary()])

    def _repr_html_(self) -> str:
        signs = {True: "✔", False: "✘", None: "?"}
        steps = "<br>".join(f"{signs[s.holds]} <code>{escape(s)}</code>" for s in self.steps)
        corner = [(c, right) for c, right in self._checked if max(c.labels.values()) <= 6]
        return (
            headline(self.passed, self._summary(), self.notes)
            + f"<p>{steps}</p>"
            + (marked_table(corner) if self.wrong else "")
        )


def listing(checked: Checked) -> Iterator[str]:
    """A line for each cell that is not exactly right."""
    for claim, right in checked:
        if claim.figure.value != right:
            verdict = "rounded" if claim.figure.fits(right) else "wrong"
            yield f"{verdict}: {_name(claim)}: given {claim.figure.text}, expected {digits(right)}"


def _name(claim: Claim) -> str:
    words = [f"{name}={value}" for name, value in claim.labels.items()]
    words += [claim.quantity] * (claim.quantity != "lines")
    return " ".join(words) + (f" ({claim.place})" if claim.place else "")


def headline(passed: bool, summary: Sequence[str], notes: Sequence[str] = ()) -> str:
    """The verdict in a coloured bar, with the small print under it."""
    sign, colour = ("✔", PALETTE["green"]) if passed else ("✘", PALETTE["O"])
    lines = [f"<b>{sign} {escape(summary[0])}</b>", *map(escape, summary[1:])]
    lines += [f"<small>{escape(note)}</small>" for note in notes]
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="border-left:5px solid {colour};'
        f'padding:4px 10px;margin-bottom:8px">{"<br>".join(lines)}</div>'
    )


def marked_table(checked: Checked) -> str:
    """The table, with the right value under each wrong one. A large one shows its worst part."""
    heads = {claim.row for claim, _ in checked}, {claim.column for claim, _ in checked}
    if len(heads[0]) * len(heads[1]) > 3 * len(checked):  # scattered boards read better as a list
        checked = [
            (replace(c, row=f"{c.column}, {c.row}", column=c.quantity), r) for c, r in checked
        ]
    by_merit = sorted(checked, key=lambda pair: pair[0].figure.value != pair[1])
    cells = {(claim.row, claim.column): (claim, right) for claim, right in by_merit}
    faulty = [place for place, (claim, right) in cells.items() if claim.figure.value != right]
    rows = _chosen([claim.row for claim, _ in checked], [row for row, _ in faulty], _MOST_ROWS)
    columns = _chosen([c.column for c, _ in checked], [c for _, c in faulty], _MOST_COLUMNS)
    lines = ["<th></th>" + "".join(map(_heading, columns))]
    for row in rows:
        marked = (_cell(*cells[row, c]) if (row, c) in cells else "<td></td>" for c in columns)
        lines.append(_heading(row) + "".join(marked))
    shown = sum((row, column) in cells for row in rows for column in columns)
    rest = f"<small>{shown:,} of {len(checked):,} cells are shown; print(audit(...)) lists every "
    return (
        '<div style="overflow-x:auto"><table style="border-collapse:collapse;margin-left:0">'
        + "".join(f"<tr>{line}</tr>" for line in lines)
        + "</table></div>"
        + (f"{rest}wrong one.</small>" if shown < len(checked) else "")
    )


def _chosen(heads: list[str], faulty: list[str], most: int) -> list[str]:
    kept = set(list(dict.fromkeys(faulty + heads))[:most])
    return [head for head in dict.fromkeys(heads) if head in kept]


def _heading(text: str) -> str:
    return f'<th style="{_CELL}">{_short(text)}</th>'


def _cell(claim: Claim, right: int) -> str:
    given = _short(claim.figure.text)
    if claim.figure.value == right:
        return f'<td style="{_CELL}">{given}</td>'
    mark, tint = (
        (f"≈ {given}", "#fdf3c4") if claim.figure.fits(right) else (f"<s>{given}</s>", "#fbdccb")
    )
    style = f"{_CELL};background-color:{tint};color:{PALETTE['ink']}"
    return f'<td style="{style}">{mark}<br><b>{_short(digits(right))}</b></td>'


def _short(text: str) -> str:
    return escape(_cut(text))


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:20]}…{text[-20:]}"
