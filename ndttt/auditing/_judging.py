"""The true count for each claim, and why a table is wrong.

A diagnosis is the simplest slip that explains most of the wrong cells, if one does.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product
from random import Random
from typing import Any

from ndttt._errors import BadInput, whole_number
from ndttt._formatting import amount, counted
from ndttt.auditing._claims import Claim, ClaimedCounts, Labels
from ndttt.counting import (
    MAX_COUNT_DIGITS,
    class_size,
    digits_at_most,
    facet_lines,
    limit_digits,
    pairing_threshold,
    unchecked_closed_form,
)
from ndttt.rules import MAX_DIMENSIONS, MAX_SIDE, Game, parse_moves

_threshold = lru_cache(maxsize=1024)(pairing_threshold)
_game = lru_cache(maxsize=16)(Game.parse)

Checked = Sequence[tuple[Claim, int]]  # each claim with its truth

_SHIFTS = range(-5, 6)
EVIDENCE = 3  # cells that must agree before a pattern is more than chance
_SAMPLE, _SHORTLIST = 60, 4


@dataclass(frozen=True)
class Diagnosis:
    """A slip that explains a table.

    A true n or d is its label plus its shift; if `transposed`, n's label is the one marked d.
    The table gives `factor` times the truth. `still_wrong` cells are wrong even so. Of those, the
    offsets (given less expected, by the label of d for a row and of n for a column) explain all
    but `unexplained`.
    """

    n_shift: int = 0
    d_shift: int = 0
    transposed: bool = False
    factor: int = 1
    still_wrong: int = 0
    row_offsets: dict[int, int] = field(default_factory=dict)
    column_offsets: dict[int, int] = field(default_factory=dict)
    unexplained: int = 0

    def __str__(self) -> str:
        slips = ["the axes are swapped"] if self.transposed else []
        for name, label, shift in zip(
            "nd", "dn" if self.transposed else "nd", (self.n_shift, self.d_shift), strict=True
        ):
            if shift:
                what = "the dimension" if name == "d" else "the side"
                true = f"the {label} label {'+' if shift > 0 else '-'} {abs(shift)}"
                slips.append(f"{what} is shifted by {abs(shift)} (the true {name} is {true})")
        if self.factor == 2:
            slips.append("every line is counted twice")
        parts = []
        if slips:
            left = counted(self.still_wrong, "cell is", "cells are")
            rest = f"{left} still wrong" if self.still_wrong else "every cell is right"
            parts.append(f"{' and '.join(slips)}. Read that way, {rest}")
        offsets = [
            f"{name} = {label} is too {'high' if offset > 0 else 'low'} by {amount(abs(offset))}"
            for name, found in (("d", self.row_offsets), ("n", self.column_offsets))
            for label, offset in found.items()
        ]
        if offsets:
            parts.append(
                f"off by a constant: {'; '.join(offsets[:12])}{'; ...' * (len(offsets) > 12)}"
            )
            parts.append(f"that leaves {counted(self.unexplained, 'cell')} unexplained")
        return " ".join(f"{part[0].upper()}{part[1:]}." for part in parts)


def judge_claims(claimed: ClaimedCounts) -> tuple[Checked, list[str], Diagnosis | None]:
    """Each claim beside its truth, notes of all that was assumed, and any diagnosis."""
    claims, notes = claimed.claims, list(claimed.notes)
    if claimed.axes_unnamed:
        claims, down, across = _better_way_round(claims)
        if claimed.has_other_letters and 2 * _misfit(claims)[0] >= len(claims):
            raise BadInput(
                "the table's axes are not n and d, and its figures do not show which is the side; "
                "use --rows n or --rows d"
            )
        notes.append(
            f"The axes are not named. Assumed that rows are {down} and columns are {across}. If "
            f"that is wrong, use --rows {across}."
        )
    if any(claim.is_cube_count and claim.labels["n"] < 2 for claim in claims):
        notes.append(
            "For n < 2, the table is compared with the formula, although the formula does not "
            "count distinct lines there."
        )
    checked = _with_truths(claims)
    return checked, notes, diagnose(checked)


def length_of_truth(claim: Claim) -> int:
    """A bound on the digits of the right answer, found without computing it."""
    if "d" in claim.labels:
        d = whole_number(claim.labels["d"], "d", 0, MAX_DIMENSIONS)
        return digits_at_most(whole_number(claim.labels["n"], "n", -1), d)
    shape = _board_of(claim.labels).shape
    return digits_at_most(max(shape), len(shape))


def truth(claim: Claim) -> int:
    """The right answer."""
    labels, quantity = claim.labels, claim.quantity
    if labels.keys() == {"n", "d"}:
        n, d = labels["n"], labels["d"]
        if quantity.endswith("-facets"):
            return facet_lines(n, d, int(quantity.partition("-")[0]))
        if quantity == "threshold":
            return _threshold(d)
        return unchecked_closed_form(n, d) if quantity == "lines" else int(n**d)
    game = _board_of(labels)
    if quantity == "cells":
        return game.cell_count
    if "cell" not in labels:
        return game.line_count
    cell = game._checked(parse_moves(labels["cell"].replace(",)", ")"))[0])
    return class_size(game, cell) if quantity == "cells like it" else game.line_count_through(cell)


def _board_of(labels: Labels) -> Game:
    if "board" in labels:
        game = _game(labels["board"])
        return Game(game.shape, labels.get("k", game.k))
    if "m" in labels:
        return Game.mnk(labels["m"], labels["n"], labels["k"])
    return Game((labels["n"],) * labels["d"], labels.get("k", labels["n"]))


def _with_truths(claims: Sequence[Claim]) -> Checked:
    def at_its_place(work: Any, claim: Claim) -> int:
        try:
            return int(work(claim))
        except BadInput as error:
            raise type(error)(f"{claim.place}: {error}") from None

    limit_digits(at_its_place(length_of_truth, claim) for claim in claims)
    return [(claim, at_its_place(truth, claim)) for claim in claims]


def _better_way_round(claims: list[Claim]) -> tuple[list[Claim], str, str]:
    """Claims read with d down the side, or turned if more of them then make sense."""
    swap = str.maketrans("nd", "dn")
    turned = [
        replace(
            claim,
            labels={"n": claim.labels["d"], "d": claim.labels["n"]},
            row=claim.row.translate(swap),
            column=claim.column.translate(swap),
        )
        for claim in claims
    ]
    return min((claims, "d", "n"), (turned, "n", "d"), key=lambda way: _misfit(way[0]))


def _misfit(claims: list[Claim]) -> tuple[int, int]:
    try:
        checked = _with_truths(claims)
    except BadInput:
        return len(claims) + 1, 0
    wrong = sum(not claim.figure.fits(right) for claim, right in checked)
    found = diagnose(checked)
    return (found.unexplained, 1 + found.transposed) if found else (wrong, 0)


def diagnose(checked: Checked) -> Diagnosis | None:
    """The best explanation, or None unless one accounts for over half of the wrong cells."""
    wrong = sum(not claim.figure.fits(truth) for claim, truth in checked)
    if wrong < EVIDENCE:
        return None
    tried = [_measured(slip, checked) for slip in [Diagnosis(), *_shortlist(checked)]]
    best = min(tried, key=_cost)
    return best if 2 * best.unexplained < wrong else None


def predicted(slip: Diagnosis, claim: Claim, truth: int) -> int | None:
    """What a cell would hold after this slip; None if the formula has no whole value there."""
    if not claim.is_cube_count:
        return slip.factor * truth if claim.quantity != "cells" else truth
    n, d = (claim.labels[name] for name in ("dn" if slip.transposed else "nd"))
    count = formula_at(n + slip.n_shift, d + slip.d_shift)
    return None if count is None else slip.factor * count


def formula_at(n: int, d: int) -> int | None:
    """The closed form, which has a value for n < 0 too; None if it is too large or not whole."""
    if n > MAX_SIDE or not 0 <= d <= MAX_DIMENSIONS or digits_at_most(abs(n), d) > MAX_COUNT_DIGITS:
        return None
    return unchecked_closed_form(n, d)


def _shortlist(checked: Checked) -> list[Diagnosis]:
    """The slips that fix the most different counts in a sample of the smaller wrong cells."""
    wrong = [(claim, truth) for claim, truth in checked if not claim.figure.fits(truth)]
    small = sorted(wrong, key=lambda pair: pair[1])[: max(_SAMPLE, len(wrong) // 2)]
    sample = Random(0).sample(small, min(_SAMPLE, len(small)))
    sample = [pair for pair in sample if pair[1] < 10**1000] or small[:EVIDENCE]
    scores = []
    for slip in _slips(any(claim.is_cube_count for claim, _ in checked)):
        counts = ((claim, predicted(slip, claim, truth)) for claim, truth in sample)
        fixed = {count for claim, count in counts if count and claim.figure.fits(count)}
        if len(fixed) >= EVIDENCE:
            scores.append((-len(fixed), _cost(slip), slip))
    return [slip for *_, slip in sorted(scores, key=lambda score: score[:2])[:_SHORTLIST]]


def _slips(cubes: bool) -> Iterator[Diagnosis]:
    if cubes:
        yield from (Diagnosis(*slip) for slip in product(_SHIFTS, _SHIFTS, (False, True), (1, 2)))
    else:
        yield Diagnosis(factor=2)


def _cost(slip: Diagnosis) -> tuple[int, int, int]:
    """How much has to be said to describe the table this way."""
    slips = bool(slip.n_shift) + bool(slip.d_shift) + slip.transposed + (slip.factor != 1)
    offsets = len(slip.row_offsets) + len(slip.column_offsets)
    return slip.unexplained + offsets + slips, offsets, abs(slip.n_shift) + abs(slip.d_shift)


def _measured(slip: Diagnosis, checked: Checked) -> Diagnosis:
    """The slip, with what it leaves wrong and the offsets that explain some of that."""
    errors: list[tuple[Claim, int | None]] = []  # None: wrong by no whole amount
    for claim, truth in checked:
        count, value = predicted(slip, claim, truth), claim.figure.value
        if count is not None and claim.figure.fits(count):
            errors.append((claim, 0))
        else:
            errors.append(
                (claim, value - count if count is not None and type(value) is int else None)
            )
    wrong = sum(error != 0 for _, error in errors)
    (rows, by_rows), (columns, by_columns) = _offsets(errors, "d"), _offsets(errors, "n")
    slip = replace(slip, still_wrong=wrong, unexplained=wrong - max(by_rows, by_columns))
    if by_rows >= by_columns:
        return replace(slip, row_offsets=rows)
    return replace(slip, column_offsets=columns)


def _offsets(errors: list[tuple[Claim, int | None]], axis: str) -> tuple[dict[int, int], int]:
    """The labels where four cells in five share one error, and how many cells those are."""
    groups: dict[int, Counter[int | None]] = defaultdict(Counter)
    for claim, error in errors:
        if claim.is_cube_count:
            groups[claim.labels[axis]][error] += 1
    offsets, explained = {}, 0
    for label, group in sorted(groups.items()):
        [(error, cells)] = group.most_common(1)
        strays = group.total() - cells - group[0]
        is_pattern = 5 * cells >= 4 * group.total() and 8 * strays <= group.total()
        if error and abs(error) < 2**53 and cells >= EVIDENCE and is_pattern:
            offsets[label] = error
            explained += cells
    return offsets, explained
